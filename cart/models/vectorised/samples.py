"""Keep the rows of every open node sorted by each column that it tries.

A *sample* is one row in one tree's bag. It is packed into one whole number, whose bits hold

    rank of its value | times the bag drew the row | class | row

so that one NumPy call moves all four. They form an array (max_features, samples), each line of
which runs through the nodes in turn. A *segment* is one node's part of a line, sorted by a column.
"""

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.models.vectorised.arrays import look_up, repeat, select, sort_with, whole_type
from cart.models.vectorised.training import MAX_ROWS, Training
from cart.models.vectorised.weights import Weights


class Samples:
    """The samples of one batch of trees. `sort` brings all these fields up to date."""

    kept: Ints  # what passes from level to level: every line if presorted, and otherwise one
    packed: Ints  # (max_features, samples)
    positive: Ints | None  # the same shape: 1 or 0; None if the targets are not classes
    row_bits: int  # in `packed`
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
        self.same_each_round = self.presorted and bags is training.every_row  # until the first cut
        if bags is not training.every_row:
            self.kept = self._pack(bags)
        else:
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
        if self.presorted:
            self.packed, self.row_bits = self.kept, self.class_bit
        else:
            self._sort_afresh()
        self.positive = None
        if self.weights.positive is not None:
            self.positive = self._unpack(0, 1)

    def _sort_afresh(self) -> None:
        """Make the one line that was kept into one for each column drawn."""
        (kept,), sizes, training = self.kept, self.sizes, self.training
        # Unless rows have their own weights, leave out the row: a narrow number sorts faster.
        self.row_bits = 0 if self.weights.only_counts else self.class_bit
        rows, spare = self._rows(kept), self.class_bit - self.row_bits
        load, load_bits = kept >> spare, self.rank_bit - spare
        # Each node's ranks follow on from the node before, so one sort serves a whole line.
        distinct = training.distinct[self.tried]
        ends = distinct.cumsum(axis=1, dtype=np.int64)
        key_bits = int(ends.max()).bit_length()
        self.starts = (ends - distinct).astype(whole_type(key_bits))
        shape = len(self.tried), len(rows)
        self.packed = self.space.empty(shape, whole_type(key_bits + load_bits))
        for line, column, start in zip(self.packed, self.tried, self.starts, strict=True):
            cell, keys = repeat(column * training.rows, sizes), repeat(start, sizes)
            cell += rows
            keys += look_up(training.rank, cell)
            sort_with(keys, key_bits, load, load_bits, out=line)

    def ranks(self) -> Ints:
        """Numbers that rise with the values along each segment, if any two rows tie."""
        return self._unpack(self.rank_bit - self.class_bit)

    def running_sums(self) -> list[Ints]:
        """The weight, and the target, of each segment up to every sample: lines end to end."""
        sums = [values.ravel() for values in self._weights_and_targets()]
        for flat, totals in zip(sums, self.totals, strict=True):
            total = np.concatenate([totals] * len(self.tried), dtype=flat.dtype)
            flat[self.first[1:]] -= total[:-1]  # so that the sum restarts in each segment
            flat.cumsum(dtype=flat.dtype, out=flat)
        return sums

    def cut(self, column: Ints, at: Ints) -> Floats:
        """Cut each node after its sample `at`. The thresholds lie midway to the next samples."""
        training, beside = self.training, self.packed.take([at, at + 1], mode="clip")
        if self.row_bits:
            rows = beside & (1 << self.row_bits) - 1
        else:
            start = self.starts.take(self.last.searchsorted(at))
            rank = (beside >> self.rank_bit - self.class_bit) - start
            rows = training.row_of_rank[column, rank.clip(0, training.distinct[column] - 1)]
        self.cut_column, self.cut_rank = column, training.rank[column, rows[0]]
        below, above = training.X[rows, column]
        middle: Floats = below / 2 + above / 2
        return np.where(middle < above, middle, below)  # neighbouring floats have no middle

    def partition(self, is_open: Flags) -> None:
        """Hand each node's samples to its open children: all left ones, then all right ones."""
        self.space.clear()
        self.same_each_round = False
        left_open, right_open = is_open.reshape(2, -1)
        cell = self._rows(self.kept)
        cell += repeat(self.cut_column * self.training.rows, self.sizes)
        rank = look_up(self.training.rank, cell, self.space)
        goes_left = rank <= repeat(np.where(left_open, self.cut_rank, -1), self.sizes)
        goes_right = rank > repeat(np.where(right_open, self.cut_rank, MAX_ROWS), self.sizes)
        # Taking samples out of a sorted line leaves it sorted, so nothing is sorted twice.
        sides = [select(self.kept, goes, self.space) for goes in (goes_left, goes_right)]
        self.kept = np.concatenate([side.reshape(len(rank), -1) for side in sides], axis=1)

    def _weights_and_targets(self) -> tuple[Ints, Ints]:
        """What each sample adds to its node's two sums: (max_features, samples)."""
        weights = self.weights
        if weights.only_counts:
            weight = self._times_drawn()
        else:
            rows = self._rows(self.packed)
            weight = self._weigh(weights.weight[:1] if weights.all_equal else weights.weight, rows)
        if self.positive is None:
            return weight, self._weigh(weights.target, rows)
        target = self.space.empty(weight.shape, weight.dtype)
        return weight, np.multiply(weight, self.positive, out=target)

    def _unpack(self, bit: int, width: int | None = None) -> Ints:
        """A field of each sample, which begins so many bits above the row."""
        field: Ints = self.space.empty(self.packed.shape, self.packed.dtype)
        shift = self.row_bits + bit
        rest = np.right_shift(self.packed, shift, out=field) if shift else self.packed
        return rest if width is None else np.bitwise_and(rest, (1 << width) - 1, out=field)

    def _rows(self, packed: Ints) -> Ints:
        rows: Ints = self.space.empty(packed.shape, np.intp)
        np.bitwise_and(packed, (1 << self.class_bit) - 1, out=rows)
        return rows

    def _times_drawn(self) -> Ints:
        has_rank = self.ranked or not self.presorted
        return self._unpack(1, self.most_drawn.bit_length() if has_rank else None)

    def _weigh(self, each_row: Ints, rows: Ints) -> Ints:
        if len(each_row) > 1:
            once = look_up(each_row, rows, self.space)
        else:  # the same for all
            once = self.space.empty(rows.shape, each_row.dtype)
            once.fill(each_row[0])
        return once if self.most_drawn == 1 else np.multiply(once, self._times_drawn(), out=once)
