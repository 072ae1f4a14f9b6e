"""A tree on two measurements, node by node. Each node is a rectangle of the map."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cart.checks import Flags, Floats
from cart.figures.maps import SIDE, centres
from cart.models.trees import Trees
from cart.scene import Mark


class Node(NamedTuple):
    """It holds the cases above `low` and up to `high`, on both axes."""

    number: int = 1  # its children are 2n and 2n + 1
    low: tuple[float, float] = (-np.inf, -np.inf)
    high: tuple[float, float] = (np.inf, np.inf)
    score: float = np.nan
    column: int = 0
    threshold: float | None = None  # None for a leaf

    @property
    def depth(self) -> int:
        return self.number.bit_length() - 1

    @property
    def corners(self) -> Floats:
        """x, y, x2 and y2, within the map."""
        return np.clip([*self.low, *self.high], 0, SIDE)

    def holds(self, X: Floats) -> Flags:
        return np.asarray(((self.low < X) & (self.high >= X)).all(axis=1))

    def sides(self, column: int, at: float) -> tuple[Node, Node]:
        """The two children that a cut would make."""
        low, high = list(self.low), list(self.high)
        low[column], high[column] = max(at, low[column]), min(at, high[column])
        left = Node(2 * self.number, self.low, (high[0], high[1]))
        return left, Node(2 * self.number + 1, (low[0], low[1]), self.high)

    def line(self, column: int, at: float) -> Floats:
        """The two ends of a cut across this node."""
        ends = self.corners
        ends[[column, column + 2]] = at
        return ends


def nodes_of(trees: Trees, tree: int = 0) -> list[Node]:
    """Level by level and from left to right, which is the order in which the tree grew."""
    nodes, waiting = [], [(trees.roots[tree], Node())]
    for at, node in waiting:
        node = node._replace(score=float(trees.value[at]))
        if (left := trees.left[at]) != at:
            column, threshold = int(trees.column[at]), round(float(trees.threshold[at]), 10)
            node = node._replace(column=column, threshold=threshold)
            waiting += zip((left, left + 1), node.sides(column, threshold), strict=True)
        nodes.append(node)
    return nodes


def score_grid(nodes: Sequence[Node], cells: int) -> Floats:
    """Each node paints over its parent, so the leaves are what is left."""
    axis, grid = centres(cells), np.empty((cells, cells))
    for node in nodes:
        (x, y), (x2, y2) = axis.searchsorted([node.low, node.high], side="right")
        grid[y:y2, x:x2] = node.score
    return grid


def rectangles(style: str, nodes: Sequence[Node], key: str = "") -> Mark:
    x, y, x2, y2 = np.transpose([node.corners for node in nodes])
    return Mark("boxes", style, x, y, x2, y2, key=key)


def cut_lines(style: str, nodes: Sequence[Node]) -> Mark:
    ends = [(n.number, *n.line(n.column, n.threshold)) for n in nodes if n.threshold is not None]
    number, x, y, x2, y2 = np.reshape(ends, (-1, 5)).T
    return Mark("segments", style, x, y, x2, y2, key="cuts", ids=number.astype(np.intp))
