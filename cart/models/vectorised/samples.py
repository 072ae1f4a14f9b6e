"""Keep the rows of every open node sorted by each column that it tries.

A *sample* is one row in one tree's bag. It is packed into one whole number, whose bits hold

    rank of its value | times the bag drew the row | class | row

so that one NumPy call moves all four. They form an array (max_features, samples), each line of
which runs through the nodes in turn. A *segment* is one node's part of a line, sorted by a column.
"""

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.models.vectorised.arrays import look_up, repeat, select, sort_by_bits, whole_type
from cart.models.vectorised.training import MAX_ROWS, Training
from cart.models.vectorised.weights import Weights


class Samples:
    """The samples of one batch of trees. `sort` brings all these fields up to date."""

    kept: Ints  # what passes from level to level: every line if presorted, and otherwise one
    packed: Ints  # (max_features, samples)
    positive: Ints | None  # the same shape: 1 or 0; None if the targets are not classes
    rank: Ints | None  # the same shape; None if no two rows tie
    first: Ints  # (segments,): where each begins, with the lines laid end to end
    last: Ints

    def __init__(self, training: Training, bags: Ints, weights: Weights) -> None:
        """Start with one node for each tree. `bags` is (trees, rows)."""
        self.training, self.weights, self.space = training, weights, training.workspace
        self.presorted = training.max_features == training.columns  # each line keeps one column
        self.ranked = self.presorted and training.has_ties
        self.most_drawn = int(bags.max())
        self.class_bit = training.rows.bit_length()
        self.rank_bit = self.class_bit + 1 + self.most_drawn.bit_length()
        if bags is not training.every_row:
            self.kept = self._pack(bags)
        else:  # every round of boosting starts from the same samples
            known = training.every_row_packed
            self.kept = training.every_row_packed = self._pack(bags) if known is None else known
        self.space.reserve(training.max_features * self.kept.shape[1])

    def _pack(self, bags: Ints) -> Ints:
        training = self.training
        rank_bits = int(training.distinct.max()).bit_length() if self.ranked else 0
        row: Ints = np.arange(training.rows, dtype=whole_type(self.rank_bit + rank_bits))
        if self.weights.positive is not None:
            row[self.weights.positive] += 1 << self.class_bit
        packed: Ints = bags.astype(row.dtype) << self.class_bit + 1 | row
        if self.presorted:
            packed = packed[:, training.order].swapaxes(0, 1).copy()  # (columns, trees, rows)
        in_bag = packed >= 2 << self.class_bit
        if self.ranked:
            packed |= training.sorted_rank.astype(row.dtype)[:, None] << self.rank_bit
        packed = packed if in_bag.all() else select(packed, in_bag)
        return packed.reshape(training.columns if self.presorted else 1, -1)

    def sort(self, tried: Ints, priority: Ints, sizes: Ints, *totals: Ints) -> None:
        """Sort by the columns `tried`, given each node's size, weight and target."""
        self.space.clear()
        self.tried, self.priority, self.sizes, self.totals = tried, priority, sizes, totals
        segment_sizes = np.concatenate([sizes] * len(tried))
        self.last = segment_sizes.cumsum() - 1
        self.first = self.last + 1 - segment_sizes
        self.packed, self.rank, self.positive = self.kept, None, None
        if not self.presorted:
            self._sort_afresh()
        elif self.ranked:
            self.rank = self._unpack(self.rank_bit)
        if self.weights.positive is not None:
            self.positive = self._unpack(self.class_bit)
            self.positive &= 1

    def _sort_afresh(self) -> None:
        """Make the one line that was kept into one for each column drawn."""
        (kept,), sizes = self.kept, self.sizes
        rows, first = self._rows(kept), repeat(self.first[: len(sizes)], sizes)
        # Each node's ranks follow on from the node before, so one sort serves a whole line.
        distinct = self.training.distinct[self.tried].astype(np.int64)
        ends = distinct.cumsum(axis=1)
        low = int(sizes.max()).bit_length()
        high = low + int(ends.max()).bit_length()
        kind = whole_type(high)
        place: Ints = (np.arange(len(rows)) - first).astype(kind)
        codes = self.space.empty((len(self.tried), len(rows)), kind)  # rank | place in the node
        self.packed = self.space.empty(codes.shape, kept.dtype)
        starts = (ends - distinct).astype(kind)
        for line, column, start, packed in zip(codes, self.tried, starts, self.packed, strict=True):
            cell = repeat(column * self.training.rows, sizes) + rows
            np.add(repeat(start, sizes), look_up(self.training.rank, cell), out=line)
            line <<= low
            line |= place
            sort_by_bits(line, low, high)
            packed[:] = look_up(kept, np.asarray(first + (line & (1 << low) - 1), np.intp))
        if self.training.has_ties:
            self.rank = np.right_shift(codes, low, out=codes)

    def weights_and_targets(self) -> tuple[Ints, Ints]:
        """What each sample adds to its node's two sums: (max_features, samples)."""
        if self.weights.only_counts:
            weight = self._times_drawn()
        else:
            rows = self._rows(self.packed)
            weight = self._weigh(self.weights.weight, rows)
        if self.positive is None:
            return weight, self._weigh(self.weights.target, rows)
        target = self.space.empty(weight.shape, weight.dtype)
        return weight, np.multiply(weight, self.positive, out=target)

    def cut(self, column: Ints, at: Ints) -> Floats:
        """Cut each node after its sample `at`. The thresholds lie midway to the next samples."""
        rows = self.packed.take([at, at + 1], mode="clip") & (1 << self.class_bit) - 1
        self.cut_column, self.cut_rank = column, self.training.rank[column, rows[0]]
        below, above = self.training.X[rows, column]
        middle: Floats = below / 2 + above / 2
        return np.where(middle < above, middle, below)  # neighbouring floats have no middle

    def partition(self, is_open: Flags) -> None:
        """Hand each node's samples to its open children: all left ones, then all right ones."""
        self.space.clear()
        left_open, right_open = is_open.reshape(2, -1)
        cell = self._rows(self.kept)
        cell += repeat(self.cut_column * self.training.rows, self.sizes)
        rank = look_up(self.training.rank, cell, self.space)
        goes_left = rank <= repeat(np.where(left_open, self.cut_rank, -1), self.sizes)
        goes_right = rank > repeat(np.where(right_open, self.cut_rank, MAX_ROWS), self.sizes)
        # Taking samples out of a sorted line leaves it sorted, so nothing is sorted twice.
        sides = [select(self.kept, goes, self.space) for goes in (goes_left, goes_right)]
        self.kept = np.concatenate([side.reshape(len(rank), -1) for side in sides], axis=1)

    def _unpack(self, bit: int) -> Ints:
        """The bits of each sample from this one up."""
        field: Ints = self.space.empty(self.packed.shape, self.packed.dtype)
        return np.right_shift(self.packed, bit, out=field)

    def _rows(self, packed: Ints) -> Ints:
        rows: Ints = self.space.empty(packed.shape, np.intp)
        np.bitwise_and(packed, (1 << self.class_bit) - 1, out=rows)
        return rows

    def _times_drawn(self) -> Ints:
        times = self._unpack(self.class_bit + 1)
        if self.ranked:
            times &= (1 << self.most_drawn.bit_length()) - 1
        return times

    def _weigh(self, each_row: Ints, rows: Ints) -> Ints:
        once = look_up(each_row, rows, self.space)
        return once if self.most_drawn == 1 else np.multiply(once, self._times_drawn(), out=once)
