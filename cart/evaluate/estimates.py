"""Metrics on the test rows of all the folds together, and how far each might be from the truth.

The error comes from a jackknife: leave out one block of rows at a time, and see how much the metric
moves. A block holds whole subjects, so five visits of one patient are not five pieces of evidence.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.data.splits import rarer
from cart.evaluate.validation import Pooled
from cart.metrics import Confusions, wilson
from cart.metrics.intervals import Z

BLOCKS = 40
# Stricter than the usual 0.05, because every remedy gets a chance to look special.
SIGNIFICANCE = 0.01


class Blocks(NamedTuple):
    """Tested rows, dealt into blocks that each have their share of the rare class."""

    block: Ints  # (rows,)
    blocks: int
    rare_units: int  # subjects, bursts or rows: how many separate pieces of evidence there are
    units: int

    @classmethod
    def of(cls, units: Ints, y: Flags, seed: int) -> Self:
        _, unit = np.unique(units, return_inverse=True)
        rare = np.bincount(unit, rarer(y))
        order = np.random.default_rng([seed, 6]).permutation(len(rare))
        block = np.empty(len(rare), dtype=np.intp)
        block[order[np.argsort(rare[order], kind="stable")]] = np.arange(len(rare)) % BLOCKS
        return cls(block[unit], min(BLOCKS, len(rare)), int(np.count_nonzero(rare)), len(rare))

    def totals(self, values: Floats | Flags, bins: Ints | int = 0, width: int = 1) -> Floats:
        """(1 + blocks, width): each bin's sum over all the rows, then without each block."""
        each = np.bincount(self.block * width + bins, values, self.blocks * width)
        total = each.reshape(-1, width).sum(axis=0)
        return np.vstack([total, total - each.reshape(-1, width)])

    def mean(self, values: Floats, among: Flags) -> Floats:
        """(1 + blocks,): the mean of some rows' values, then without each block."""
        return _divide(self.totals(values * among), self.totals(among))[:, 0]

    def confusions(self, y: Flags, called: Floats | Flags) -> Confusions:
        """(1 + blocks,). `called` may be the probability of a positive call."""
        fp, tp = self.totals(called, y.astype(np.intp), 2).T
        tn, fn = self.totals(np.subtract(1.0, called), y.astype(np.intp), 2).T
        return Confusions(tp=tp, fn=fn, fp=fp, tn=tn)

    def average_precision(self, y: Flags, score: Floats) -> Floats:
        """(1 + blocks,). Precision matters only at the scores of positives."""
        cuts, _ = np.unique(-score[y], return_counts=True)
        bins, width = cuts.searchsorted(-score), len(cuts) + 1
        found, rows = self.totals(y, bins, width), self.totals(np.ones(len(y)), bins, width)
        precision = found.cumsum(axis=1) / np.maximum(rows.cumsum(axis=1), 1)
        return _divide((found * precision).sum(axis=1), found.sum(axis=1))

    def roc_auc(self, tested: Pooled) -> Floats:
        """(1 + blocks,). Only rows of one fold are paired, since one model scored them both."""
        right = np.zeros(len(tested.y))  # the share of a row's pairs that are in the right order
        for k in range(tested.fold.max() + 1):
            positive, negative = (
                np.flatnonzero((tested.fold == k) & c) for c in (tested.y, ~tested.y)
            )
            right[positive] = share_below(tested.score[positive], tested.score[negative])
            right[negative] = 1 - share_below(tested.score[negative], tested.score[positive])
        of_positives, of_negatives = self.mean(right, tested.y), self.mean(right, ~tested.y)
        return np.asarray(of_positives + (of_negatives - of_negatives[0]))


def share_below(values: Floats, others: Floats) -> Floats:
    """For each value, the share of the others that are lower, with a tie counting as half."""
    ranked = np.sort(others)
    return (ranked.searchsorted(values) + ranked.searchsorted(values, "right")) / (2 * len(ranked))


def _divide(top: Floats, bottom: Floats) -> Floats:
    return np.asarray(top / np.where(bottom > 0, bottom, np.nan))


def standard_error(left_out: Floats) -> float:
    """The jackknife's, from a metric's value without each block."""
    known = left_out[np.isfinite(left_out)]
    return float(np.sqrt((len(known) - 1) * known.var())) if len(known) > 1 else math.inf


@cache
def critical_t(freedom: int, significance: float) -> float:
    """The size that Student's t exceeds, either way, with this probability."""
    # As an angle, atan(t / sqrt(freedom)), t has a density proportional to cos^(freedom - 1).
    angles = (np.arange(20_000) + 0.5) * (math.pi / 40_000)
    within = np.cumsum(np.cos(angles) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(
        angles[within.searchsorted((1 - significance) * within[-1])]
    )


def _plain(value: float) -> float | None:
    return value if math.isfinite(value) else None


@dataclass(frozen=True)
class Estimate:
    """One metric: in each fold, and on all their test rows together. nan where it is undefined."""

    folds: tuple[float, ...]
    pooled: float
    low: float  # of a 95% interval
    high: float
    # (1 + blocks,) on all the rows and without each block, on a scale where errors are about normal
    jackknife: Floats = field(compare=False, repr=False)
    freedom: int = field(compare=False, repr=False)

    @classmethod
    def of(
        cls, metric: str, folds: Sequence[float], values: Floats, blocks: Blocks, most: float = 1.0
    ) -> Self:
        """`values` is (1 + blocks,). `most` is the highest that the metric can be."""
        # G-mean is a root, which leaps at the first hit. Its square moves evenly.
        steady = values**2 if metric == "g_mean" else values
        freedom = max(1, min(blocks.blocks, blocks.rare_units) - 1)
        pooled, error = float(steady[0]), standard_error(steady[1:]) * critical_t(freedom, 0.05) / Z
        cases = (
            blocks.units
            if metric in ("specificity", "accuracy", "brier", "cost")
            else blocks.rare_units
        )
        if metric == "mcc":
            low, high = (2 * end - 1 for end in _interval((pooled + 1) / 2, error / 2, cases))
        elif metric == "g_mean":
            low, high = map(math.sqrt, _interval(pooled, error, cases))
        else:
            low, high = (most * end for end in _interval(pooled / most, error / most, cases))
        return cls(tuple(map(float, folds)), float(values[0]), low, high, steady, freedom)

    @classmethod
    def of_folds(cls, folds: Sequence[float]) -> Self:
        """What each fold has for itself, such as a threshold: their median, lowest and highest."""
        ranked = sorted(map(float, folds))
        median = ranked[(len(ranked) - 1) // 2]
        return cls(tuple(map(float, folds)), median, ranked[0], ranked[-1], np.array([median]), 1)

    @property
    def exact(self) -> Self:
        """The same with no interval, for a baseline whose value is known beforehand."""
        return replace(self, low=self.pooled, high=self.pooled)

    @property
    def defined(self) -> list[float]:
        return [value for value in self.folds if math.isfinite(value)]

    @property
    def mean(self) -> float:
        return float(np.mean(self.defined)) if self.defined else math.nan

    @property
    def spread(self) -> float:
        """The standard deviation between folds."""
        return float(np.std(self.defined, ddof=1)) if len(self.defined) > 1 else math.nan

    def noise(self, other: Estimate) -> float:
        """The largest gap to another model that the luck of their test rows would explain."""
        gaps = np.nan_to_num(self.jackknife) - np.nan_to_num(other.jackknife)
        return standard_error(gaps[1:]) * critical_t(self.freedom, SIGNIFICANCE)

    def beats(self, other: Estimate) -> bool:
        """Whether this is higher by more than noise. An undefined value counts as 0."""
        mine, theirs = np.nan_to_num([self.jackknife[0], other.jackknife[0]])
        return bool(mine - theirs > self.noise(other) + 1e-12)

    def as_dict(self) -> dict[str, Any]:
        named = {n: _plain(getattr(self, n)) for n in ("pooled", "low", "high", "mean", "spread")}
        return named | {"folds": [_plain(value) for value in self.folds]}

    def text(self, value: float, fewer: int = 0) -> str:
        """A number of this estimate's size, to three decimals or, if it is large, four digits."""
        if math.isnan(value):
            return "undefined"
        decimals = 3 - sum(abs(self.pooled) >= size for size in (10, 100, 1000))
        return f"{value:,.{max(0, decimals - fewer)}f}"

    def __str__(self) -> str:
        low, high = (self.text(end, self.high - self.low >= 0.05) for end in (self.low, self.high))
        return self.text(self.pooled) + f" ({low}–{high})" * (self.low < self.high)


def _interval(share: float, error: float, cases: int) -> tuple[float, float]:
    """Wilson's interval for as many independent cases as would give this standard error."""
    if math.isnan(share):
        return math.nan, math.nan
    share = min(max(share, 0.0), 1.0)
    # A metric that no block moves, such as a recall of 1, is still only as sure as its cases.
    trials = share * (1 - share) / error**2 if error > 1e-9 and 0 < share < 1 else cases
    return wilson(share * trials, trials) if trials else (0.0, 1.0)
