"""The confusion matrix, and every metric that is a formula in its four cells."""

import math
from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Floats, Label, number
from cart.metrics.inputs import scored

METRICS = (
    "accuracy",
    "baseline",
    "prevalence",
    "recall",
    "specificity",
    "precision",
    "npv",
    "f1",
    "g_mean",
    "balanced_accuracy",
    "mcc",
    "informedness",
    "markedness",
    "lr_positive",
    "lr_negative",
)
CELLS = ("tp", "fn", "fp", "tn")


def ratio[Value: (float, Floats)](top: Value, bottom: Value) -> Value:
    """top / bottom, for numbers or arrays; nan where bottom is 0."""
    if isinstance(bottom, np.ndarray):
        return top / np.where(bottom == 0, np.nan, bottom)
    else:
        return float(top / bottom) if bottom else math.nan


def _root[Value: (float, Floats)](value: Value) -> Value:
    if isinstance(value, np.ndarray):
        return np.sqrt(value)
    else:
        return math.sqrt(value)


@dataclass(frozen=True, kw_only=True, eq=False)
class Cells[Value: (float, Floats)]:
    """The formulas. They serve one matrix (`Confusion`) and arrays of them (`Confusions`)."""

    tp: Value  # positives found
    fn: Value  # positives missed
    fp: Value  # false alarms
    tn: Value  # negatives left alone

    @property
    def counted(self) -> Self:
        """The cells as they were measured, before any `at_prevalence`."""
        return cast(Self, vars(self).get("_counted", self))

    def _restating(self, counted: Self) -> Self:
        """A copy which knows that its evidence is the cells of `counted`, and not its own."""
        restated = replace(self)
        vars(restated)["_counted"] = counted
        return restated

    @property
    def positives(self) -> Value:
        return self.tp + self.fn

    @property
    def negatives(self) -> Value:
        return self.fp + self.tn

    @property
    def total(self) -> Value:
        return self.positives + self.negatives

    @property
    def prevalence(self) -> Value:
        """The share of cases that are positive."""
        return ratio(self.positives, self.total)

    @property
    def accuracy(self) -> Value:
        """The share of calls that are right."""
        return ratio(self.tp + self.tn, self.total)

    @property
    def baseline(self) -> Value:
        """The accuracy of always calling the commoner class."""
        commoner = cast(Value, np.maximum(self.positives, self.negatives))
        return ratio(commoner, self.total)

    @property
    def recall(self) -> Value:
        """The share of positives that are found; also called sensitivity."""
        return ratio(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> Value:
        """The share of negatives that are left alone."""
        return ratio(self.tn, self.tn + self.fp)

    @property
    def false_negative_rate(self) -> Value:
        """The share of positives that are missed."""
        return ratio(self.fn, self.tp + self.fn)

    @property
    def false_positive_rate(self) -> Value:
        """The share of negatives that raise a false alarm."""
        return ratio(self.fp, self.tn + self.fp)

    @property
    def precision(self) -> Value:
        """The share of positive calls that are right."""
        return ratio(self.tp, self.tp + self.fp)

    @property
    def npv(self) -> Value:
        """Negative predictive value: the share of negative calls that are right."""
        return ratio(self.tn, self.tn + self.fn)

    @property
    def f1(self) -> Value:
        """The harmonic mean of precision and recall. True negatives play no part."""
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def g_mean(self) -> Value:
        """The geometric mean of recall and specificity."""
        return _root(self.recall * self.specificity)

    @property
    def balanced_accuracy(self) -> Value:
        """The accuracy there would be if the classes were equally common."""
        return (self.recall + self.specificity) / 2

    @property
    def informedness(self) -> Value:
        """Youden's J: 0 for any guess that ignores the case, 1 for no errors."""
        return self.recall + self.specificity - 1

    @property
    def markedness(self) -> Value:
        """How much a call says about the truth: 0 for nothing, 1 for everything."""
        return self.precision + self.npv - 1

    @property
    def mcc(self) -> Value:
        """Matthews' coefficient: the correlation between the calls and the truth."""
        tp, fn, fp, tn = self.tp, self.fn, self.fp, self.tn
        return ratio(tp * tn - fp * fn, _root(1.0 * (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))

    @property
    def lr_positive(self) -> Value:
        """What a positive call multiplies the odds by."""
        return ratio(self.recall, self.false_positive_rate)

    @property
    def lr_negative(self) -> Value:
        """What a negative call multiplies the odds by."""
        return ratio(self.false_negative_rate, self.specificity)

    def at_prevalence(self, prevalence: float) -> Self:
        """The same recall, specificity and total, where this share of the cases is positive."""
        prevalence = number("prevalence", prevalence, 0, 1)
        for name in ("positives", "negatives"):
            if np.any(getattr(self, name) == 0):
                raise ValueError(f"cannot restate at prevalence {prevalence}: there are no {name}")
        positives, negatives = prevalence * self.total, (1 - prevalence) * self.total
        return replace(
            self,
            tp=positives * self.recall,
            fn=positives * self.false_negative_rate,
            fp=negatives * self.false_positive_rate,
            tn=negatives * self.specificity,
        )._restating(self.counted)


@dataclass(frozen=True, kw_only=True)
class Confusion(Cells[float]):
    """One confusion matrix. The cells are counts, or sums of weights."""

    def __post_init__(self) -> None:
        for cell in CELLS:
            object.__setattr__(self, cell, number(cell, getattr(self, cell), least=0))

    @classmethod
    def at(
        cls,
        y: ArrayLike,
        score: ArrayLike,
        threshold: float,
        sample_weight: ArrayLike | None = None,
        *,
        positive: Label | None = None,
    ) -> Self:
        """Call a case positive when `score >= threshold`, and count. y and score are (rows,)."""
        actual, scores, weight = scored(y, score, sample_weight, positive)
        called = scores >= number("threshold", threshold, finite=False)
        cell = 2 * actual + called
        counts = np.bincount(cell, None if sample_weight is None else weight, minlength=4)
        tn, fp, fn, tp = counts.tolist()
        return cls(tp=tp, fn=fn, fp=fp, tn=tn)

    @property
    def flipped(self) -> Self:
        """The same calls, with the other class as the positive one."""
        flipped = replace(self, tp=self.tn, fn=self.fp, fp=self.fn, tn=self.tp)
        return flipped if self.counted is self else flipped._restating(self.counted.flipped)


@dataclass(frozen=True, kw_only=True, eq=False)
class Confusions(Cells[Floats]):
    """Many confusion matrices: each cell is an array, and so is each metric."""

    def __post_init__(self) -> None:
        # In floats, because products of counts overflow the browser's 32-bit integers.
        for cell in CELLS:
            object.__setattr__(self, cell, np.asarray(getattr(self, cell), dtype=np.float64))
