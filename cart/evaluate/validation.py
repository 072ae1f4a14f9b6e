"""Cross-validation that cannot leak.

Filling gaps, resampling, fitting and tuning the threshold all happen inside `fold_steps`,
after the split. A fold needs nothing from any other, so folds can run in any order.
"""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Flags, Floats, Ints, as_features, one_of, two_classes
from cart.data.populations import Rows
from cart.data.splits import Split, stratified_folds, stratified_split
from cart.evaluate.cache import Cache
from cart.evaluate.experiment import Pipeline, run
from cart.evaluate.remedies import Options, Prepared, Remedy
from cart.evaluate.sources import Holdout
from cart.metrics import GOALS, Confusion
from cart.steps import Steps, finish, part

TUNING_SHARE = 0.3  # of a fold's training rows are held out to choose its threshold


class Dataset(NamedTuple):
    """Labelled rows that may have gaps. Every split of them is made here."""

    X: Floats
    y: Flags
    categorical: ArrayLike | None
    seed: int

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike, categorical: ArrayLike | None, seed: int) -> Self:
        features = as_features_with_gaps(X)
        return cls(features, two_classes(y, len(features))[1], categorical, seed)

    def folds(self, count: int) -> list[Split]:
        return stratified_folds(self.y, count, self.seed)

    def split(self, share: float, among: Ints | None = None) -> Split:
        """Hold out a share of the rows, or of those `among` them."""
        rows = np.arange(len(self.y)) if among is None else among
        kept, held_out = stratified_split(self.y[rows], share, self.seed)
        return rows[kept], rows[held_out]

    def ready(self, split: Split) -> Holdout:
        """Whatever must be learnt to make the rows ready is learnt from the training rows."""
        train, test = split
        X, test_X = impute(self.X[train], self.X[test], categorical=self.categorical)
        rows = Rows(X, self.y[train]), Rows(test_X, self.y[test])
        return Holdout(*rows, self.seed, self.categorical)


def as_features_with_gaps(X: ArrayLike) -> Floats:
    """X as (rows, columns), where NaN may mark a missing value."""
    try:
        array = np.asarray(X, dtype=np.float64)
    except (TypeError, ValueError):
        return as_features(X)  # which says what is wrong
    as_features(np.where(np.isnan(array), 0, array))
    return array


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
    is_category = np.zeros(width, dtype=bool)
    if categorical is not None and np.size(categorical):
        try:
            is_category[np.asarray(categorical)] = True
        except IndexError:
            raise ValueError(f"categorical does not fit {width} columns: {categorical!r}") from None
    fill = np.zeros(width)  # stays 0 in a column that the training rows leave empty
    for j in np.flatnonzero(np.any([np.isnan(X).any(axis=0) for X in arrays], axis=0)):
        known = arrays[0][~np.isnan(arrays[0][:, j]), j]
        if len(known):
            values, counts = np.unique(known, return_counts=True)
            fill[j] = values[counts.argmax()] if is_category[j] else np.median(known)
    return tuple(np.where(np.isnan(X), fill, X) for X in arrays)


@dataclass(frozen=True, eq=False)
class Fold:
    """What a model made of rows that it had not seen."""

    rows: Ints  # (test rows,) positions in X
    y: Flags  # (test rows,)
    score: Floats  # (test rows,)
    threshold: float  # tuned on training rows, or else 0.5
    notes: tuple[str, ...] = ()  # from the remedy

    @property
    def confusion(self) -> Confusion:
        return Confusion.at(self.y, self.score, self.threshold)


def fold_steps(data: Dataset, split: Split, pipeline: Pipeline, tune: str | None) -> Steps[Fold]:
    """Learn from the split's training rows and score its test rows, yielding progress."""
    train, test = split
    threshold, done = 0.5, 0.0
    notes: tuple[str, ...] = ()
    if tune is not None:
        # A model's scores on rows it was fitted to are too good to choose a threshold by.
        one_of("tune", tune, GOALS)
        inner = data.split(TUNING_SHARE, among=train)
        done = len(inner[0]) / (len(inner[0]) + len(train))
        tuned = yield from part(run(Cache(), data.ready(inner), pipeline), 0, done)
        threshold, notes = tuned.test.tuned_threshold(tune, margin=True), tuned.prepared.notes
        del tuned  # one model in memory at a time
    result = yield from part(run(Cache(), data.ready(split), pipeline), done, 1)
    return Fold(test, result.test.y, result.test.score, threshold, notes or result.prepared.notes)


def cross_validate(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    sampler: Callable[[Floats, Ints], tuple[ArrayLike, ArrayLike]] | None = None,
    *,
    folds: int = 5,
    tune: str | None = None,
    categorical: ArrayLike | None = None,
    random_state: int = 0,
) -> list[Fold]:
    """Fit a copy of `model` (anything with `fit` and `predict_proba`) in each stratified fold.

    `sampler(X, y) -> X, y` resamples training rows. `tune` names a metric, such as "g_mean", to
    choose each fold's threshold by. X may hold NaN. The label that sorts later is the positive
    one; the model and the sampler see labels 0 and 1.
    """

    def resample(X: Floats, y: Flags, _: Options) -> Prepared:
        rows: Any = sampler(X, y.astype(np.intp)) if sampler else (X, y.astype(np.intp))
        return Prepared(*rows)

    data = Dataset.of(X, y, categorical, random_state)
    pipeline = Pipeline(Remedy("sampler", "Your sampler", resample), lambda: deepcopy(model))
    return [finish(fold_steps(data, split, pipeline, tune)) for split in data.folds(folds)]
