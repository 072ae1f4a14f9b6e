"""Sort the training table once. After that, the grower compares ranks in place of values."""

from functools import cached_property

import numpy as np

from cart.checks import Floats, Ints
from cart.models.vectorised.arrays import Workspace, look_up
from cart.models.vectorised.features import FeatureSampler

MAX_ROWS = 2_000_000  # a row's number, rank and count in a bag must share 64 bits (see `samples`)


def sorted_rows(column: Floats) -> Ints:
    """The rows by rising value. Tied rows may come in any order: no cut ever parts them."""
    is_lowest = column == column.min()  # most of a column of flags or counts, and needs no sorting
    (lowest,), (others,) = is_lowest.nonzero(), (~is_lowest).nonzero()
    return np.concatenate([lowest, others[column[others].argsort()]])


class Training:
    """What all the trees of one fit share: the options, and the table as (columns, rows)."""

    def __init__(
        self, X: Floats, max_depth: float, min_samples_leaf: int, max_features: int, seed: int
    ) -> None:
        if len(X) > MAX_ROWS:
            raise ValueError(f"X has {len(X):,} rows; the limit is {MAX_ROWS:,}")
        self.X, (self.rows, self.columns) = np.ascontiguousarray(X), X.shape
        self.max_depth, self.min_samples_leaf = max_depth, min_samples_leaf
        self.max_features, self.seed = max_features, seed
        self.features = FeatureSampler(seed, self.columns, max_features)
        self.workspace = Workspace()
        self.every_row = np.ones((1, self.rows), np.intp)  # one bag, which holds each row once
        self.every_row_packed: Ints | None = None  # every round of boosting starts from these
        self.root_cuts: Ints | None = None

        self.order = np.empty(X.T.shape, np.intp)
        self.sorted_rank, self.rank = np.zeros((2, *X.T.shape), np.int32)  # equal values share one
        for j, column in enumerate(map(np.ascontiguousarray, X.T)):
            self.order[j] = order = sorted_rows(column)
            in_order = look_up(column, order)
            (in_order[1:] != in_order[:-1]).cumsum(dtype=np.int32, out=self.sorted_rank[j, 1:])
            self.rank[j][order] = self.sorted_rank[j]
        self.distinct = self.sorted_rank[:, -1] + 1  # (columns,)
        self.has_ties = bool(self.distinct.min() < self.rows)

    @cached_property
    def row_of_rank(self) -> Ints:
        """For each rank, a row that has it: (columns, ranks)."""
        rows = np.zeros((self.columns, self.distinct.max()), np.int32)
        np.put_along_axis(rows, self.sorted_rank, self.order, axis=1)
        return rows
