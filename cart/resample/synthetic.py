"""SMOTE and ADASYN: new positives on the segments between neighbouring ones."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Floats, Ints, seed, whole
from cart.resample.space import Space


class Synthetic(NamedTuple):
    """New points, and the two rows of X that each lies between."""

    points: Floats  # (new, columns)
    parent: Ints  # (new,)
    partner: Ints  # (new,)
    notes: tuple[str, ...]  # whatever was not done as asked


def smote_points(
    X: ArrayLike,
    y: ArrayLike,
    *,
    ratio: float = 1.0,
    k_neighbors: int = 5,
    random_state: int | None = 0,
    categorical: ArrayLike | None = None,
    standardise: bool = False,
) -> Synthetic:
    """Enough new positives to reach the ratio, with an equal share from every positive.

    X is (rows, columns); y is (rows,), True for the class to grow.
    """
    space = Space(X, y, categorical, standardise)
    k = whole("k_neighbors", k_neighbors)
    equal_shares = np.ones(len(space.positives))
    return interpolate(space, equal_shares, space.shortfall(ratio), k, random_state)


def adasyn_points(
    X: ArrayLike,
    y: ArrayLike,
    *,
    ratio: float = 1.0,
    k_neighbors: int = 5,
    random_state: int | None = 0,
    categorical: ArrayLike | None = None,
    standardise: bool = False,
) -> Synthetic:
    """Like SMOTE, but a positive's share is the number of negatives among its k neighbours.

    X is (rows, columns); y is (rows,), True for the class to grow.
    """
    space = Space(X, y, categorical, standardise)
    k = whole("k_neighbors", k_neighbors)
    hardness = np.ones(len(space.positives))
    notes: tuple[str, ...] = ()
    if space.shortfall(ratio) > 0 and len(space.positives) > 1:
        neighbours = space.neighbours(space.positives, min(k, len(space.X) - 1))
        hardness = (~space.is_positive[neighbours]).sum(axis=1, dtype=np.float64)
        if not hardness.any():
            hardness += 1
            notes = ("No positive has a negative neighbour, so the new points are spread evenly.",)
    new = interpolate(space, hardness, space.shortfall(ratio), k, random_state)
    return new._replace(notes=new.notes + notes)


def interpolate(
    space: Space, shares: Floats, new: int, k: int, random_state: int | None
) -> Synthetic:
    """Put each new point a random way from a positive to one of its k nearest positives."""
    rng = np.random.default_rng(seed(random_state))
    X, positives = space.X, space.positives
    notes: tuple[str, ...] = ()
    if new <= 0:
        return Synthetic(X[:0].copy(), positives[:0], positives[:0], notes)
    if len(positives) < 2:
        notes = (f"A new point needs two positives to lie between, not {len(positives)}.",)
        return Synthetic(X[:0].copy(), positives[:0], positives[:0], notes)
    if k >= len(positives):
        notes = (f"With {len(positives)} positives, k={len(positives) - 1} is used, not k={k}.",)
        k = len(positives) - 1

    neighbours = space.positive_neighbours(k)  # (positives, k)
    source = np.repeat(np.arange(len(positives)), quotas(shares, new, rng))  # (new,)
    parent = positives[source]
    partner = neighbours[source, rng.integers(k, size=new)]
    start, end = X.take(parent, axis=0), X.take(partner, axis=0)
    points = start + rng.random((new, 1)) * (end - start)

    # There is nothing between two categories, so the parent's neighbours vote.
    for column in np.flatnonzero(space.is_category):
        points[:, column] = commonest(X[neighbours, column])[source]
    return Synthetic(points, parent, partner, notes)


def quotas(shares: Floats, total: int, rng: np.random.Generator) -> Ints:
    """Whole numbers in proportion to `shares` that add up to exactly `total`.

    Each is rounded down, and what is left goes to the largest remainders; ties are drawn by lot.
    """
    quota, remainder = np.divmod(shares * total, shares.sum())
    order = np.lexsort((rng.random(len(shares)), -remainder))
    quota[order[: total - int(quota.sum())]] += 1
    return np.asarray(quota, dtype=np.intp)


def commonest(values: Floats) -> Floats:
    """The most frequent value in each row of (rows, k); of equals, the first."""
    votes = np.column_stack([(values == value[:, None]).sum(axis=1) for value in values.T])
    return np.asarray(values[np.arange(len(values)), votes.argmax(axis=1)])
