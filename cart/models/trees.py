"""Grown trees as flat arrays, and how a row finds its leaf."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cart.checks import Floats, Ints
from cart.models.vectorised.arrays import look_up

SPLIT = np.dtype([("threshold", np.float64), ("column", np.int32), ("left", np.int32)])


class Trees(NamedTuple):
    """Any number of trees. `roots` is (trees,) and the rest are (nodes,).

    A row goes to node `left` if its value in `column` is at most `threshold`, and otherwise to
    node `left + 1`. A leaf has an infinite threshold and is its own `left`, so rows stay there.
    """

    roots: Ints
    column: Ints
    threshold: Floats
    left: Ints
    value: Floats

    @staticmethod
    def of(values: Sequence[Floats], splits: Sequence[tuple[Ints, Ints, Floats, Ints]]) -> Trees:
        """From each level's node values, and its parents' numbers, columns, thresholds, lefts."""
        value = np.concatenate(values)
        nodes = len(value)
        column, threshold, left = np.zeros(nodes, np.intp), np.full(nodes, np.inf), np.arange(nodes)
        for parent, *split in splits:
            column[parent], threshold[parent], left[parent] = split
        return Trees(np.arange(len(values[0])), column, threshold, left, value)

    @staticmethod
    def join(batches: Sequence[Trees]) -> Trees:
        sizes = [len(batch.value) for batch in batches]
        moved = [
            batch._replace(roots=batch.roots + offset, left=batch.left + offset)
            for batch, offset in zip(batches, np.cumsum([0, *sizes[:-1]]), strict=True)
        ]
        return Trees(*map(np.concatenate, zip(*moved, strict=True)))

    def only(self, start: int, stop: int) -> Trees:
        """Some of the trees, sharing the arrays of them all."""
        return self._replace(roots=self.roots[start:stop])

    def sliced(self, columns: tuple[int, int], others: Floats) -> Trees:
        """The trees on two of the columns, with every other one held at its value in `others`."""
        held = (self.column != columns[0]) & (self.column != columns[1])
        always = np.where(others[self.column] <= self.threshold, np.inf, -np.inf)
        return self._replace(
            column=(self.column == columns[1]).astype(np.intp),
            threshold=np.where(held, always, self.threshold),
        )

    def leaves(self, X: Floats) -> Ints:
        """The leaf that each row of X reaches in each tree: (trees, rows)."""
        return Router(self).leaves(self.roots, X)


class Router:
    """Sends rows down trees. A node's fields lie side by side, so one look-up fetches all three."""

    def __init__(self, trees: Trees) -> None:
        self.splits = np.empty(len(trees.left), SPLIT)
        for field in SPLIT.fields or ():
            self.splits[field] = getattr(trees, field)

    def leaves(self, roots: Ints, X: Floats) -> Ints:
        """The leaf that each row of X reaches from each root: (roots, rows)."""
        rows, columns = X.shape
        cells, split = X.ravel(), self.splits[roots, None]
        goes_right = X.T[split["column"][:, 0]] > split["threshold"]  # all rows start together
        node: Ints = np.add(split["left"], goes_right, dtype=np.intp).ravel()
        leaf = node
        row_start: Ints = np.tile(np.arange(0, rows * columns, columns), len(roots))
        pending: Ints | None = None
        while True:
            split = look_up(self.splits, node)
            going = split["left"] != node
            if 2 * np.count_nonzero(going) <= len(node):  # worth setting the finished rows aside
                (index,) = going.nonzero()
                if pending is None:
                    leaf, pending = node, index
                else:
                    leaf[pending], pending = node, look_up(pending, index)
                if not len(index):
                    return leaf.reshape(-1, rows)
                split, row_start = look_up(split, index), look_up(row_start, index)
            goes_right = look_up(cells, row_start + split["column"]) > split["threshold"]
            node = np.add(split["left"], goes_right, dtype=np.intp)
