"""A map has room for two columns. Choose the two, and where to hold all the others."""

from itertools import combinations

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.evaluate import Run

BINS = 6
MOST_PAIRED = 24  # columns that are tried in every pair
CANDIDATES = 6


def some_of_each(y: Flags, most: int) -> tuple[Ints, Ints]:
    """Up to so many positives and so many negatives, evenly through the rows."""
    positives, negatives = np.flatnonzero(y), np.flatnonzero(~y)
    return positives[:: len(positives) // most + 1], negatives[:: len(negatives) // most + 1]


def telling_columns(X: Floats, y: Flags) -> list[int]:
    """The pair whose grid best parts the classes, and then the rest by what each does alone.

    A grid also finds what a single cut misses: positives at both ends, or in one corner.
    """
    positives, negatives = some_of_each(y, 2500)
    rows = np.append(positives, negatives)
    truth, weight = (
        y[rows],
        np.where(y[rows], y.sum() / len(positives), (~y).sum() / len(negatives)),
    )
    # Half of the edges come from the positives, who would otherwise share one bin.
    fewer = min(len(positives), len(negatives), 300)
    even = [side[np.arange(fewer) * len(side) // fewer] for side in (positives, negatives)]
    edges = np.sort(X[np.concatenate(even)], axis=0)[np.arange(1, BINS) * 2 * fewer // BINS]
    bins = [
        cuts.searchsorted(column) + cuts.searchsorted(column, "right")  # a tie is a bin of its own
        for cuts, column in zip(edges.T, X[rows].T, strict=True)
    ]

    def purity(cell: Ints) -> float:
        """Higher as Gini impurity is lower. A few more negatives in each cell discount luck."""
        found, total = np.bincount(cell, weight * truth), np.bincount(cell, weight)
        return round(float((found**2 / (total + 5 * weight[-1])).sum()), 6)

    order = sorted(range(X.shape[1]), key=lambda j: -purity(bins[j]))
    pairs = combinations(order[:MOST_PAIRED], 2)
    best = max(pairs, key=lambda p: purity(bins[p[0]] * 2 * BINS + bins[p[1]]), default=())
    return [*best, *(j for j in order if j not in best)]


def truest_slice(result: Run, columns: tuple[int, int], typical: Floats) -> Floats:
    """The row to hold the other columns at, so that the map is most like the rows' own scores.

    A typical row is usually so safe that no two columns can get it flagged, and its map is blank.
    """
    X, y = result.data.train
    positives, negatives = some_of_each(y, 100)
    rows, middle = X[np.append(positives, negatives)], len(positives) // 2
    examples = X[positives[:: len(positives) // CANDIDATES + 1]]
    candidates = np.vstack([typical, np.sort(X[positives], axis=0)[middle], examples])
    held = candidates[:, None, :].repeat(len(rows), axis=1)  # (candidates, rows, columns)
    held[:, :, columns] = rows[:, columns]
    # Square roots, because thresholds are low and so differences between low scores matter.
    score = np.sqrt(result.score(np.vstack([rows, *held]))).reshape(-1, len(rows))
    return np.asarray(candidates[((score[1:] - score[0]) ** 2).sum(axis=1).round(6).argmin()])
