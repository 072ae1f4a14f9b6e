"""Add up the trees' leaf values: over a whole map at once, or at given rows.

On two columns a leaf is a rectangle. To add its value to every cell inside, mark only its four
corners (+, -, -, +) and take running sums along both axes. Thousands of leaves then cost the same
two passes over the map as one.
"""

from typing import NamedTuple

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.models.trees import Router, Trees
from cart.models.vectorised.arrays import fixed_point_bits

LEAVES_PER_MAP = 1200  # larger maps cost more to paint than smaller ones do to look up
PAIRS = 60_000  # (tree, row) pairs that fit the processor's cache


class Boxes(NamedTuple):
    """Nodes as rectangles: x0 < x <= x1 and y0 < y <= y1. Every field is (nodes,)."""

    tree: Ints
    node: Ints
    x0: Floats
    x1: Floats
    y0: Floats
    y1: Floats

    def where(self, chosen: Flags) -> Boxes:
        (index,) = chosen.nonzero()
        return Boxes._make([field[index] for field in self])


def leaf_boxes(trees: Trees, value: Ints) -> Boxes:
    """Hand the plane down each tree, cutting it at every node. Keep the leaves that add to it."""
    far = np.full(len(trees.roots), np.inf)
    levels = [Boxes(np.arange(len(far)), trees.roots, -far, far, -far, far)]
    is_leaf = trees.left == np.arange(len(trees.left))
    while len(levels[-1].node):
        tree, node, x0, x1, y0, y1 = levels[-1].where(~is_leaf[levels[-1].node])
        left, cut, on_x = trees.left[node], trees.threshold[node], trees.column[node] == 0
        x, y = np.minimum(np.maximum(cut, x0), x1), np.minimum(np.maximum(cut, y0), y1)
        low = Boxes(tree, left, x0, np.where(on_x, x, x1), y0, np.where(on_x, y1, y))
        high = Boxes(tree, left + 1, np.where(on_x, x, x0), x1, np.where(on_x, y0, y), y1)
        levels.append(Boxes._make(map(np.concatenate, zip(low, high, strict=True))))
    nodes = Boxes._make(map(np.concatenate, zip(*levels, strict=True)))
    adds = is_leaf & (value != 0)
    return nodes.where(adds[nodes.node] & (nodes.x0 < nodes.x1) & (nodes.y0 < nodes.y1))


def _paint(leaves: Boxes, value: Ints, xs: Floats, ys: Floats) -> Ints:
    """The sum of the rectangles' values at each point of a grid: (len(ys), len(xs))."""
    x0, x1 = xs.searchsorted([leaves.x0, leaves.x1], side="right")
    y0, y1 = ys.searchsorted([leaves.y0, leaves.y1], side="right")
    grid = np.zeros((len(ys) + 1, len(xs) + 1), np.int64)
    corners = np.concatenate([y0, y0, y1, y1]) * grid.shape[1] + np.concatenate([x0, x1, x0, x1])
    own = value[leaves.node]
    np.add.at(grid.ravel(), corners, np.concatenate([own, -own, -own, own]))
    grid.cumsum(axis=0, out=grid)
    grid.cumsum(axis=1, out=grid)
    return grid[:-1, :-1]


def _fixed_point(trees: Trees, largest_sum: float) -> tuple[Ints, float]:
    """Node values as whole numbers, and what one unit is worth."""
    bits = fixed_point_bits(largest_sum)
    # Trees left out by `only` may hold larger values. They are never read, but must fit.
    value = trees.value.clip(-largest_sum, largest_sum)
    return np.rint(np.ldexp(value, bits)).astype(np.int64), 2.0**-bits


def total_on_grid(trees: Trees, largest_sum: float, xs: Floats, ys: Floats) -> Floats:
    """The trees' total at every (x, y) of two rising axes: (len(ys), len(xs))."""
    value, unit = _fixed_point(trees, largest_sum)
    return _paint(leaf_boxes(trees, value), value, xs, ys).astype(np.float64) * unit


def total_at_rows(trees: Trees, largest_sum: float, X: Floats) -> Floats:
    """The trees' total at each row of X: (rows,)."""
    value, unit = _fixed_point(trees, largest_sum)
    count, total = len(trees.roots), np.zeros(len(X), np.int64)
    if X.shape[1] == 2 and count * len(X) > PAIRS / 4:
        leaves = leaf_boxes(trees, value)
        per_tree = np.bincount(leaves.tree)
        if per_tree.max(initial=0) < min(LEAVES_PER_MAP, len(X)):
            # The total changes only at thresholds, so a map with those as its axes is exact.
            group = (per_tree.cumsum() // LEAVES_PER_MAP)[leaves.tree]
            for number in np.flatnonzero(np.bincount(group)):
                some = leaves.where(group == number)
                xs, ys = _edges(some.x0, some.x1), _edges(some.y0, some.y1)
                painted = _paint(some, value, xs, ys)
                total += painted[ys.searchsorted(X[:, 1]), xs.searchsorted(X[:, 0])]
            return total.astype(np.float64) * unit
    rows = min(len(X), PAIRS // 10)
    step, router = PAIRS // rows, Router(trees)
    for start in range(0, len(X), rows):
        block = np.ascontiguousarray(X[start : start + rows])
        for first in range(0, count, step):
            reached = router.leaves(trees.roots[first : first + step], block)
            total[start : start + rows] += value[reached].sum(axis=0)
    return total.astype(np.float64) * unit


def _edges(low: Floats, high: Floats) -> Floats:
    """The distinct sides of some rectangles along one axis, in rising order."""
    edges: Floats = np.concatenate([low, high, [np.inf]])
    edges.sort(kind="stable")  # the quicker kind in a browser
    return edges.compress(np.append(True, edges[1:] != edges[:-1]))
