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
STRETCH = 32  # neighbouring cuts that are ruled out together
MANY = 5_000  # fewer cuts are quicker to measure than to rule out
ROUNDING = 1e-14  # rounding moves a gain by less than a tenth of this
type Criterion = Callable[[Floats, Floats, Floats, Floats], Floats]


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


def candidate_cuts(samples: Samples, criterion: Criterion) -> Cuts:
    """Every cut that could be the best, with the sums on each side of it."""
    at = samples.training.root_cuts if samples.same_each_round else None
    if at is None:
        at = _could_be_best(samples)
        if samples.same_each_round:
            samples.training.root_cuts = at
    running = samples.running_sums()
    if samples.positive is None and len(at) > MANY + 4 * STRETCH * len(samples.last):
        at = _within_reach(samples, at, running, criterion)
    last = at.searchsorted(samples.last)
    counts = last - np.concatenate([[-1], last[:-1]], dtype=np.intp)
    lefts = [look_up(sums, at, samples.space) for sums in running]
    rights = [
        np.subtract(repeat(left[last], counts), left, out=spent[: len(at)])
        for left, spent in zip(lefts, running, strict=True)
    ]
    return Cuts(samples, at, lefts + rights, last, counts)


def _within_reach(samples: Samples, at: Ints, running: list[Ints], criterion: Criterion) -> Ints:
    """Measure the first cut of each stretch, and drop the stretches that cannot match the best.

    Along a stretch the left weight and target stay inside a box. The gain is convex in those two,
    so no cut there gains more than the box's best corner would.
    """
    probe, (weight, target) = at[::STRETCH], running
    segment = samples.last.searchsorted(probe)
    node, end = segment % len(samples.sizes), samples.last[segment]
    weights = weight[np.array([probe, np.append(probe[1:], at[-1])])][:, None]
    extremes = np.minimum.reduceat(target, probe), np.maximum.reduceat(target, probe)
    targets = np.array([target[probe], *extremes])
    sums = weights, targets, weight[end] - weights, target[end] - targets
    best = np.zeros(len(samples.sizes))
    with np.errstate(invalid="ignore", divide="ignore"):  # at the end of a segment
        gain = criterion(*[side.astype(np.float64) for side in sums])  # (2, 3, stretches)
        np.maximum.at(best, node, np.where(probe < end, gain[0, 0], 0))
    hopeless = gain.max(axis=(0, 1)) < best[node] - ROUNDING
    hopeless &= np.append(segment[:-1] == segment[1:], False)
    kept: Ints = (np.flatnonzero(~hopeless)[:, None] * STRETCH + np.arange(STRETCH)).ravel()
    return at[kept[: kept.searchsorted(len(at))]]


def _could_be_best(samples: Samples) -> Ints:
    first, last, min_leaf = samples.first, samples.last, samples.training.min_samples_leaf
    allowed = np.ones(last[-1] + 1, np.bool_)
    if samples.positive is not None:
        # Along a run of one class the gain has no peak. So try only the ends of runs:
        # where the class changes, at the leaf-size limit, and beside tied values.
        _changes(samples.positive, out=allowed[:-1])
        if min_leaf > 1:
            allowed[first + min_leaf - 1] = allowed[last - min_leaf] = True
    if samples.training.has_ties:
        rises = _changes(samples.ranks())
        if samples.positive is not None:
            allowed[1:-2] |= ~(rises[:-2] & rises[2:])
            allowed[0] = allowed[-2] = True
        allowed[:-1] &= rises  # a cut cannot part equal values
    if min_leaf > 1:
        too_near = np.arange(min_leaf - 1)
        allowed[first[:, None] + too_near] = allowed[last[:, None] - 1 - too_near] = False
    allowed[last] = True
    return allowed.nonzero()[0]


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
    # Floats above 0 are in the same order as their bits, and whole numbers are quicker here.
    bits = np.add(gain, 1, out=gain).view(np.int64)
    top = np.maximum.reduceat(bits, cuts.last + 1 - cuts.counts).reshape(lines, nodes).max(axis=0)
    enough, found = (top.view(np.float64) - ROUNDING).view(np.int64), top > 0
    (close,) = (bits >= repeat(np.concatenate([enough] * lines), cuts.counts)).nonzero()
    segment, sums = cuts.last.searchsorted(close), np.array([side[close] for side in cuts.sums])
    node, winner = segment % nodes, np.empty(nodes, np.intp)
    chosen: Ints = np.arange(len(close))
    if len(close) > nodes:
        again = tie_break(*np.where(found[node], sums, 1.0))
        chosen = _highest(again, node, nodes)
        merit = samples.priority.ravel()[segment[chosen]] * float(len(close)) - chosen
        chosen = chosen[_highest(merit, node[chosen], nodes)]
    winner[node[chosen]] = chosen
    at, segment, sums = cuts.at[close[winner]], segment[winner], sums.take(winner, axis=1)
    size = np.array([at + 1 - samples.first[segment], samples.last[segment] - at])
    return BestCuts(found, samples.tried.ravel()[segment], at, size, sums[::2], sums[1::2])


def _highest(values: Floats, node: Ints, nodes: int) -> Ints:
    """The positions of each node's highest values."""
    highest = np.full(nodes, -np.inf)
    np.maximum.at(highest, node, values)
    at_top: Flags = values == highest[node]
    return at_top.nonzero()[0]
