"""The rows to resample, and what it means for two of them to be near."""

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Flags, Floats, Ints, as_features, as_labels, column_mask, flag, sizes_at
from cart.resample.neighbours import nearest


class Space:
    """Distance is Euclidean, and each category that differs adds one typical column's variance."""

    def __init__(
        self, X: ArrayLike, y: ArrayLike, categorical: ArrayLike | None, standardise: bool
    ) -> None:
        self.X = as_features(X)  # (rows, columns)
        labels = as_labels(y, len(self.X))
        other = labels[(labels != 0) & (labels != 1)]
        if other.size:
            raise ValueError(f"y must hold only True and False, not {other.item(0)!r}")
        self.is_positive: Flags = labels == 1
        self.positives = np.flatnonzero(labels)  # row indices
        self.is_category = column_mask(categorical, self.X.shape[1])  # (columns,)
        self.standardise = flag("standardise", standardise)

    def shortfall(self, ratio: float) -> int:
        """How many more positives it takes to have `ratio` of them for each negative."""
        positives = len(self.positives)
        return sizes_at(ratio, positives, len(self.X) - positives)[0] - positives

    def neighbours(self, rows: Ints, k: int) -> Ints:
        """The k nearest other rows to each of `rows`, nearest first: (len(rows), k)."""
        return self._search(self.X, self.positives, rows, k)

    def positive_neighbours(self, k: int) -> Ints:
        """The k nearest other positives to each positive, nearest first: (positives, k)."""
        each = np.arange(len(self.positives))
        return self.positives[self._search(self.X[self.positives], each, each, k)]

    def _search(self, among: Floats, positives: Ints, rows: Ints, k: int) -> Ints:
        numbers = np.compress(~self.is_category, among, axis=1)
        if self.standardise:
            spread = np.compress(~self.is_category, self.X, axis=1)
            spread -= spread[0].copy()  # so that a constant column has no spread, not nearly none
            spread = spread.std(axis=0)
            numbers /= np.where(spread > 0, spread, 1)
        mismatch = _typical_variance(numbers[positives]) if self.is_category.any() else 0.0
        return nearest(numbers, among[:, self.is_category], mismatch, rows, k)


def _typical_variance(numbers: Floats) -> float:
    """The squared median standard deviation of the columns that vary; 1 if none does."""
    spread = np.sort((numbers - numbers[0]).std(axis=0))
    spread = spread[spread > 0]
    if not spread.size:
        return 1.0
    median = float(spread[(len(spread) - 1) // 2] + spread[len(spread) // 2]) / 2
    return median * median
