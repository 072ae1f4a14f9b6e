"""Every threshold at once: ROC and precision-recall curves, their areas, the best threshold."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Floats, Ints, Label, as_finite, number, one_of
from cart.metrics.confusion import METRICS, Confusion, Confusions
from cart.metrics.inputs import by_score
from cart.metrics.payoffs import Payoffs

# The two left out describe the cases, so no threshold changes them.
GOALS = tuple(name for name in METRICS if name not in ("baseline", "prevalence"))


@dataclass(frozen=True, kw_only=True, eq=False)
class Sweep(Confusions):
    """The confusion matrix at each distinct score. Every array is (thresholds,)."""

    thresholds: Floats  # falling; the first is inf, which calls nothing positive

    @classmethod
    def of(
        cls,
        y: ArrayLike,
        score: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        positive: Label | None = None,
    ) -> Self:
        """Lower the threshold past one score at a time. Tied scores cross it together."""
        scores, positives, negatives = by_score(y, score, sample_weight, positive)
        tp = np.append(0, np.cumsum(positives[::-1]))
        fp = np.append(0, np.cumsum(negatives[::-1]))
        thresholds = np.append(np.inf, scores[::-1])
        return cls(thresholds=thresholds, tp=tp, fn=tp[-1] - tp, fp=fp, tn=fp[-1] - fp)

    def at(self, threshold: float) -> Confusion:
        """The confusion matrix at any one threshold."""
        i: Any = self._place(number("threshold", threshold, finite=False))
        cells = Confusion(tp=self.tp[i], fn=self.fn[i], fp=self.fp[i], tn=self.tn[i])
        return cells if self.counted is self else cells._restating(self.counted.at(threshold))

    def along(self, thresholds: ArrayLike) -> Confusions:
        """The confusion matrices at thresholds of your choice, such as an even grid."""
        i = self._place(as_finite(thresholds, "thresholds", 1))
        return Confusions(tp=self.tp[i], fn=self.fn[i], fp=self.fp[i], tn=self.tn[i])

    def _place(self, threshold: float | Floats) -> Ints:
        """The index of the lowest of the sweep's own thresholds that reaches this one."""
        below = np.searchsorted(self.thresholds[::-1], threshold)
        return np.asarray(len(self.thresholds) - 1 - below)

    @property
    def roc_auc(self) -> float:
        """The chance that a positive outscores a negative, with a tie counting as half."""
        return float(np.trapezoid(self.recall, self.false_positive_rate))

    @property
    def average_precision(self) -> float:
        """Precision, averaged over the steps in recall. Trapezoids would flatter it."""
        step = np.diff(self.recall)
        return float((step * self.precision[1:])[step > 0].sum())

    def best_threshold(self, goal: str | Payoffs = "g_mean") -> float:
        """The threshold that does best by a metric, or by expected payoff; of equals, the highest.

        It is inf when no threshold does better than calling nothing positive.
        """
        if isinstance(goal, Payoffs):
            merit = goal.expected(self)
        elif one_of("goal", goal, GOALS) == "lr_negative":
            merit = -self.lr_negative  # the one metric where less is better
        else:
            merit = getattr(self, goal)
        return float(self.thresholds[np.argmax(np.where(np.isnan(merit), -np.inf, merit))])


def roc_auc(
    y: ArrayLike,
    score: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    positive: Label | None = None,
) -> float:
    """The area under the ROC curve. Chance is 0.5."""
    return Sweep.of(y, score, sample_weight, positive=positive).roc_auc


def average_precision(
    y: ArrayLike,
    score: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    positive: Label | None = None,
) -> float:
    """The area under the steps of the precision-recall curve. Chance is the prevalence."""
    return Sweep.of(y, score, sample_weight, positive=positive).average_precision


def roc_curve(
    y: ArrayLike,
    score: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    positive: Label | None = None,
) -> tuple[Floats, Floats, Floats]:
    """False positive rate, recall and threshold, from (0, 0) to (1, 1)."""
    sweep = Sweep.of(y, score, sample_weight, positive=positive)
    return sweep.false_positive_rate, sweep.recall, sweep.thresholds


def precision_recall_curve(
    y: ArrayLike,
    score: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    positive: Label | None = None,
) -> tuple[Floats, Floats, Floats]:
    """Precision, recall and threshold at each distinct score, from the highest down."""
    sweep = Sweep.of(y, score, sample_weight, positive=positive)
    return sweep.precision[1:], sweep.recall[1:], sweep.thresholds[1:]
