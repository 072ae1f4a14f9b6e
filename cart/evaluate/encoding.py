"""Make a table's rows ready for a model. Everything here is learnt from training rows alone."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Flags, Floats, as_features, as_floats, column_mask


class Encoding(NamedTuple):
    """What fills each column's gaps, and the order that its categories are put in."""

    fill: Floats  # (columns,)
    orders: dict[int, Floats]  # for a column that is renumbered, its codes in their new order

    @classmethod
    def learn(cls, X: Floats, y: Flags, categorical: ArrayLike | None) -> Self:
        is_category = column_mask(categorical, X.shape[1])
        fill = typical_row(X, is_category)
        orders = {}
        for j in np.flatnonzero(is_category).tolist():
            if (order := by_risk(np.where(np.isnan(X[:, j]), fill[j], X[:, j]), y)) is not None:
                orders[j] = order
        return cls(fill, orders)

    def apply(self, X: Floats) -> Floats:
        """A copy of X with no gaps. A category that training never met is treated as a gap."""
        ready = np.where(np.isnan(X), self.fill, X)
        for j, order in self.orders.items():
            position = np.argsort(order)
            at = order.searchsorted(ready[:, j], sorter=position).clip(max=len(order) - 1)
            is_known = order[position[at]] == ready[:, j]
            ready[:, j] = np.where(is_known, position[at], np.argmax(order == self.fill[j]))
        return ready


def by_risk(codes: Floats, y: Flags) -> Floats | None:
    """The categories from the least often positive to the most, if they differ by more than luck.

    A tree cuts a column in two, and the best way to part categories is a cut in this order.
    """
    levels, level, rows = np.unique(codes, return_inverse=True, return_counts=True)
    if len(levels) <= 2:
        return None
    rate, freedom = y.mean(), len(levels) - 1
    excess = np.bincount(level, y) - rate * rows
    chi_squared = (excess**2 / rows).sum() / (rate * (1 - rate))
    if chi_squared <= freedom + np.sqrt(2 * freedom):  # an order fitted to luck would mislead
        return None
    # Each category starts with this many average rows, so that a small one stays near the middle.
    prior_rows = len(y) / (chi_squared - freedom)
    return levels[np.argsort((excess / (rows + prior_rows)).round(12), kind="stable")]


def typical_row(X: Floats, is_category: Flags) -> Floats:
    """Each column's median or commonest category, or 0 if it is empty: (columns,)."""
    typical = np.zeros(X.shape[1])
    for j, column in enumerate(X.T):
        if len(known := np.sort(column[~np.isnan(column)])) == 0:
            continue
        if is_category[j]:
            values, counts = np.unique(known, return_counts=True)
            typical[j] = values[counts.argmax()]
        else:
            typical[j] = (known[(len(known) - 1) // 2] + known[len(known) // 2]) / 2
    return typical


def as_features_with_gaps(X: ArrayLike) -> Floats:
    """X as (rows, columns), where NaN may mark a missing value."""
    array = as_floats(X, "X")
    as_features(np.where(np.isnan(array), 0, array))
    return array
