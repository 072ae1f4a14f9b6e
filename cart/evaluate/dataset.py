"""Labelled rows that may have gaps and categories. Every split of them is made here."""

from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from cart import checks
from cart.checks import Flags, Floats, Ints, Label
from cart.data.labels import splitter_for
from cart.data.populations import Rows
from cart.data.splits import Split, Splitter, rarer
from cart.evaluate.encoding import Encoding, as_features_with_gaps
from cart.evaluate.sources import TUNING_SHARE, Holdout

type Role = ArrayLike | Literal[False] | None  # (rows,); False for none; None for the table's own
MAX_ROWS = 10_000
COMMON_PER_RARE = 4  # thinning leaves at least this many


class Dataset(NamedTuple):
    X: Floats
    y: Flags
    categorical: ArrayLike | None
    seed: int
    splitter: Splitter = Splitter()
    max_rows: int | None = None  # above this many training rows, the common class is thinned

    @classmethod
    def of(
        cls,
        X: ArrayLike,
        y: ArrayLike,
        categorical: ArrayLike | None = None,
        seed: int | None = 0,
        *,
        positive: Label | None = None,
        groups: Role = None,
        time: Role = None,
        max_rows: int | None = None,
    ) -> Self:
        """Check the rows, and find their copies. A table's `y` brings its subjects and time."""
        features = as_features_with_gaps(X)
        checks.two_classes(y, len(features))
        return cls(
            features,
            checks.positive_rows(y, len(features), positive),
            checks.column_mask(categorical, features.shape[1]),
            checks.seed(seed),
            splitter_for(features, y, positive, groups, time),
            None if max_rows is None else checks.whole("max_rows", max_rows, 100),
        )

    def folds(self, count: int) -> list[Split]:
        """A log may give fewer than `count`, and never tests its earliest rows."""
        return self.splitter.folds(self.y, count, self.seed)

    def split(self, share: float, among: Ints | None = None) -> Split:
        """Hold out a share of the rows, or of those `among` them."""
        rows = np.arange(len(self.y)) if among is None else among
        kept, held_out = self.splitter.subset(rows).hold_out(self.y[rows], share, self.seed)
        return rows[kept], rows[held_out]

    def thinned(self, train: Ints) -> Ints:
        """Every rare row, and as many common ones, drawn at random, as `max_rows` has room for."""
        is_rare = rarer(self.y[train])
        rare, common = train[is_rare], train[~is_rare]
        room = max((self.max_rows or len(train)) - len(rare), COMMON_PER_RARE * len(rare))
        if room >= len(common):
            return train
        drawn = np.random.default_rng([self.seed, 5]).permutation(common)[:room]
        return np.sort(np.append(rare, drawn))

    def ready(self, split: Split) -> Holdout:
        """Whatever must be learnt to make the rows ready is learnt from the training rows."""
        train, test = split
        used = self.thinned(train)
        encoding = Encoding.learn(self.X[used], self.y[used], self.categorical)
        return Holdout(
            Rows(encoding.apply(self.X[used]), self.y[used]),
            Rows(encoding.apply(self.X[test]), self.y[test]),
            self.seed,
            self.categorical,
            encoding=encoding,
            unthinned=float(self.y[train].mean()) if len(used) < len(train) else None,
            split_again=lambda: self.ready(self.split(TUNING_SHARE, among=train)),
        )
