"""Find the best cut of every open node at once.

The arrays here run along the segments (see `samples`), laid end to end. A cut at a sample sends
it, and the samples before it in its segment, to the left.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.models.vectorised.arrays import look_up, repeat
from cart.models.vectorised.samples import Samples

BLOCK = 8_000  # a dozen arrays of so many floats fit the processor's cache
ROUNDING = 1e-14  # rounding moves a gain by less than a tenth of this
Criterion = Callable[[Floats, Floats, Floats, Floats], Floats]


class Cuts(NamedTuple):
    """Candidate cuts. Each segment's last stands for "no cut", so that none is without one."""

    samples: Samples
    at: Ints  # (cuts,)
    sums: list[Ints]  # the weight and target on the left, then on the right: each (cuts,)
    last: Ints  # (segments,): each one's last cut, and how many it has
    counts: Ints

    def evaluate(self, criterion: Criterion) -> Floats:
        """The gain of every cut, and -1 for "no cut"."""
        gain = self.samples.space.empty(self.at.shape, np.float64)
        with np.errstate(invalid="ignore"):  # an empty side's share of positives is 0 / 0
            for start in range(0, len(gain), BLOCK):
                block = slice(start, start + BLOCK)
                gain[block] = criterion(*[side[block].astype(np.float64) for side in self.sums])
        gain[self.last] = -1
        return gain


class BestCuts(NamedTuple):
    """One cut for each node. Where none is `found`, the whole node is on the left."""

    found: Flags  # (nodes,)
    column: Ints
    at: Ints
    size: Ints  # (left and right, nodes)
    weight: Ints
    target: Ints


def candidate_cuts(samples: Samples) -> Cuts:
    """Every cut that could be the best, with the sums on each side of it."""
    (at,) = _could_be_best(samples).nonzero()
    last = at.searchsorted(samples.last)
    counts, lefts, rights = last - np.concatenate([[-1], last[:-1]], dtype=np.intp), [], []
    for values, totals in zip(samples.weights_and_targets(), samples.totals, strict=True):
        flat, total = values.ravel(), np.concatenate([totals] * len(values), dtype=values.dtype)
        flat[samples.first[1:]] -= total[:-1]  # so that the running sum restarts in each segment
        left = look_up(flat.cumsum(dtype=flat.dtype, out=flat), at, samples.space)
        lefts.append(left)
        rights.append(np.subtract(repeat(total, counts), left, out=flat[: len(at)]))
    return Cuts(samples, at, lefts + rights, last, counts)


def _could_be_best(samples: Samples) -> Flags:
    first, last, min_leaf = samples.first, samples.last, samples.training.min_samples_leaf
    allowed = np.ones(last[-1] + 1, np.bool_)
    if samples.positive is not None:
        # Along a run of one class the gain has no peak. So try only the ends of runs:
        # where the class changes, at the leaf-size limit, and beside tied values.
        _changes(samples.positive, out=allowed[:-1])
        if min_leaf > 1:
            allowed[first + min_leaf - 1] = allowed[last - min_leaf] = True
    if samples.rank is not None:
        rises = _changes(samples.rank)
        allowed[1:-2] |= ~(rises[:-2] & rises[2:])
        allowed[0] = allowed[-2] = True
        allowed[:-1] &= rises  # a cut cannot part equal values
    if min_leaf > 1:
        too_near = np.arange(min_leaf - 1)
        allowed[first[:, None] + too_near] = allowed[last[:, None] - 1 - too_near] = False
    allowed[last] = True
    return allowed


def _changes(values: Ints, out: Flags | None = None) -> Flags:
    """Whether each value differs from the next."""
    flat = values.ravel()
    return np.not_equal(flat[:-1], flat[1:], out=out)


def best_cuts(cuts: Cuts, gain: Floats, tie_break: Criterion) -> BestCuts:
    """Each node's cut of highest gain.

    Gains within rounding of it are measured again by `tie_break`. Those still equal go to the
    column of highest priority, and then to the lowest cut.
    """
    samples, (lines, nodes) = cuts.samples, cuts.samples.tried.shape
    top = np.maximum.reduceat(gain, cuts.last + 1 - cuts.counts).reshape(lines, nodes).max(axis=0)
    enough = np.concatenate([top - ROUNDING] * lines).view(np.int64)  # `repeat` takes whole numbers
    (close,) = (gain >= repeat(enough, cuts.counts).view(np.float64)).nonzero()
    segment, sums = cuts.last.searchsorted(close), np.array([side[close] for side in cuts.sums])
    node, winner = segment % nodes, np.empty(nodes, np.intp)
    chosen: Ints = np.arange(len(close))
    if len(close) > nodes:
        again = tie_break(*np.where(top[node] > -1, sums, 1.0))
        chosen = _highest(again, node, nodes)
        merit = samples.priority.ravel()[segment[chosen]] * float(len(close)) - chosen
        chosen = chosen[_highest(merit, node[chosen], nodes)]
    winner[node[chosen]] = chosen
    at, segment, sums = cuts.at[close[winner]], segment[winner], sums.take(winner, axis=1)
    size = np.array([at + 1 - samples.first[segment], samples.last[segment] - at])
    return BestCuts(top > -1, samples.tried.ravel()[segment], at, size, sums[::2], sums[1::2])


def _highest(values: Floats, node: Ints, nodes: int) -> Ints:
    """The positions of each node's highest values."""
    highest = np.full(nodes, -np.inf)
    np.maximum.at(highest, node, values)
    at_top: Flags = values == highest[node]
    return at_top.nonzero()[0]
