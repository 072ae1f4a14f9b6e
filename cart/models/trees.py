"""Grown trees as flat arrays, and how a row finds its leaf."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cart.checks import Floats, Ints
from cart.models.vectorised.arrays import look_up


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
    def of(values: Sequence[Floats], splits: Sequence[tuple[Ints, Ints, Floats, Ints]]) -> "Trees":
        """From each level's node values, and its parents' numbers, columns, thresholds, lefts."""
        value = np.concatenate(values)
        nodes = len(value)
        column, threshold, left = np.zeros(nodes, np.intp), np.full(nodes, np.inf), np.arange(nodes)
        for parent, *split in splits:
            column[parent], threshold[parent], left[parent] = split
        return Trees(np.arange(len(values[0])), column, threshold, left, value)

    @staticmethod
    def join(batches: Sequence["Trees"]) -> "Trees":
        sizes = [len(batch.value) for batch in batches]
        moved = [
            batch._replace(roots=batch.roots + offset, left=batch.left + offset)
            for batch, offset in zip(batches, np.cumsum([0, *sizes[:-1]]), strict=True)
        ]
        return Trees(*map(np.concatenate, zip(*moved, strict=True)))

    def only(self, start: int, stop: int) -> "Trees":
        """Some of the trees, sharing the arrays of them all."""
        return self._replace(roots=self.roots[start:stop])

    def sliced(self, columns: tuple[int, int], others: Floats) -> "Trees":
        """The trees on two of the columns, with every other one held at its value in `others`."""
        held = (self.column != columns[0]) & (self.column != columns[1])
        always = np.where(others[self.column] <= self.threshold, np.inf, -np.inf)
        return self._replace(
            column=(self.column == columns[1]).astype(np.intp),
            threshold=np.where(held, always, self.threshold),
        )

    def leaves(self, X: Floats) -> Ints:
        """The leaf that each row of X reaches in each tree: (trees, rows)."""
        rows, columns = X.shape
        cells, root = X.ravel(), self.roots
        goes_right = X.T[self.column[root]] > self.threshold[root, None]  # all rows start together
        node, steps = (self.left[root, None] + goes_right).ravel(), 2
        row_start: Ints = np.tile(np.arange(0, rows * columns, columns), len(self.roots))
        leaf = np.empty_like(node)
        pending: Ints = np.arange(len(node))
        while len(node):
            for _ in range(steps):  # setting finished rows aside costs more than a step
                value = look_up(cells, row_start + look_up(self.column, node))
                goes_right = value > look_up(self.threshold, node)
                node = look_up(self.left, node) + goes_right
            leaf[pending], steps = node, 3
            going = np.flatnonzero(look_up(self.left, node) != node)
            node, row_start, pending = (look_up(a, going) for a in (node, row_start, pending))
        return leaf.reshape(-1, rows)
