"""Cross-validation that cannot leak.

Filling gaps, resampling, fitting and tuning the threshold all happen inside `fold_steps`,
after the split. A fold needs nothing from any other, so folds can run in any order.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Flags, Floats, Ints, Label, column_mask, one_of
from cart.data.splits import Split, rarer
from cart.evaluate.cache import Cache
from cart.evaluate.dataset import Dataset, Role
from cart.evaluate.decision import Costs, cheapest_threshold
from cart.evaluate.encoding import as_features_with_gaps, typical_row
from cart.evaluate.experiment import Pipeline, Scores, run
from cart.evaluate.remedies import Options, Prepared, Remedy
from cart.evaluate.sources import TUNING_SHARE
from cart.metrics import GOALS, Confusion, Payoffs
from cart.steps import Steps, finish, part

__all__ = ["Dataset", "Fold", "Pooled", "cross_validate", "fold_steps", "impute", "out_of_fold"]

TUNING_TREES = 30
type Goal = str | Payoffs | Costs | None  # what a threshold is tuned for; None leaves it at 0.5


def impute(
    train_X: ArrayLike, *others: ArrayLike, categorical: ArrayLike | None = None
) -> tuple[Floats, ...]:
    """Copies of train_X and the others, with each NaN filled in from train_X alone.

    A gap gets its column's median or, in the `categorical` columns (a mask or indices), the
    commonest code.
    """
    arrays = [as_features_with_gaps(X) for X in (train_X, *others)]
    width = arrays[0].shape[1]
    if other := [X.shape[1] for X in arrays if X.shape[1] != width]:
        raise ValueError(f"the training rows have {width} columns, but others have {other[0]}")
    fill = typical_row(arrays[0], column_mask(categorical, width))
    return tuple(np.where(np.isnan(X), fill, X) for X in arrays)


@dataclass(frozen=True, eq=False)
class Fold:
    """What a model made of rows that it had not seen."""

    rows: Ints  # (test rows,) positions in X
    y: Flags  # (test rows,)
    score: Floats  # (test rows,)
    threshold: float  # tuned on training rows, or else 0.5
    notes: tuple[str, ...] = ()  # from the remedy
    tuning: Scores | None = None  # of the training rows that chose the threshold

    @property
    def confusion(self) -> Confusion:
        return Confusion.at(self.y, self.score, self.threshold)


class Pooled(NamedTuple):
    """The test rows of all the folds, one fold after another. Every array is (tested rows,)."""

    rows: Ints  # positions in X
    y: Flags
    score: Floats
    threshold: Floats  # of the row's fold
    fold: Ints

    @classmethod
    def of(cls, folds: Sequence[Fold]) -> Self:
        fold = np.repeat(np.arange(len(folds)), [len(each.y) for each in folds])
        rows, y, score = map(
            np.concatenate, zip(*[(f.rows, f.y, f.score) for f in folds], strict=True)
        )
        return cls(rows, y, score, np.array([each.threshold for each in folds])[fold], fold)


def fold_steps(data: Dataset, split: Split, pipeline: Pipeline, tune: Goal) -> Steps[Fold]:
    """Learn from the split's training rows and score its test rows, yielding progress."""
    train, test = split
    threshold, done, tuning = 0.5, 0.0, None
    notes: tuple[str, ...] = ()
    if tune is not None:
        # A model's scores on rows it was fitted to are too good to choose a threshold by.
        if not isinstance(tune, Payoffs | Costs):
            one_of("tune", tune, GOALS)
        inner = data.split(TUNING_SHARE, among=train)
        trees = _trees_to_tune(pipeline, data.y[data.thinned(inner[0])])
        work = (1 - TUNING_SHARE) * trees / pipeline.trees
        done, smaller = work / (1 + work), pipeline._replace(trees=trees)
        tuned = yield from part(run(Cache(), data.ready(inner), smaller), 0, done)
        tuning, notes = tuned.test, tuned.prepared.notes
        if isinstance(tune, Costs):
            threshold = cheapest_threshold(tuning.sweep, tune)
        else:
            threshold = tuning.tuned_threshold(tune, margin=True)
        del tuned  # one model in memory at a time
    result = yield from part(run(Cache(), data.ready(split), pipeline), done, 1)
    notes = notes or result.prepared.notes
    return Fold(test, result.test.y, result.test.score, threshold, notes, tuning)


def _trees_to_tune(pipeline: Pipeline, y: Flags) -> int:
    """A small forest chooses as good a threshold, if one vote is as fine as the prevalence."""
    enough = max(TUNING_TREES, len(y) // int(rarer(y).sum()))
    return min(pipeline.trees, enough) if pipeline.model == "forest" else pipeline.trees


def out_of_fold(
    data: Dataset, pipeline: Pipeline, folds: int = 5, tune: Goal = None
) -> Steps[list[Fold]]:
    """Every fold in turn, yielding progress."""
    splits, tested = data.folds(folds), []
    for k, split in enumerate(splits):
        steps = fold_steps(data, split, pipeline, tune)
        tested.append((yield from part(steps, k / len(splits), (k + 1) / len(splits))))
    return tested


def cross_validate(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    sampler: Callable[[Floats, Ints], tuple[ArrayLike, ArrayLike]] | None = None,
    *,
    folds: int = 5,
    tune: Goal = None,
    categorical: ArrayLike | None = None,
    positive: Label | None = None,
    groups: Role = None,
    time: Role = None,
    random_state: int | None = 0,
) -> list[Fold]:
    """Fit a copy of `model` (anything with `fit` and `predict_proba`) in each stratified fold.

    `sampler(X, y) -> X, y` resamples training rows. `tune` names a metric, such as "g_mean", to
    choose each fold's threshold by. X may hold NaN. The model and the sampler see labels 0 and 1.
    Copies of a row and the rows of each of `groups` stay on one side, and test rows are later in
    `time`. A table's `y` brings its own groups and time, unless they are given or False.
    """

    def resample(X: Floats, y: Flags, _: Options) -> Prepared:
        rows: Any = sampler(X, y.astype(np.intp)) if sampler else (X, y.astype(np.intp))
        return Prepared(*rows)

    data = Dataset.of(X, y, categorical, random_state, positive=positive, groups=groups, time=time)
    pipeline = Pipeline(Remedy("sampler", "Your sampler", resample), lambda: deepcopy(model))
    return finish(out_of_fold(data, pipeline, folds, tune))
