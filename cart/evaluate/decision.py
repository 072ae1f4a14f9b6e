"""From scores to a decision: the threshold that costs least, and what it can be expected to cost.

The cheapest threshold on some rows has been fitted to their luck, so it costs more on new ones.
The cost that is quoted therefore calls each fold by a threshold that other rows chose.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Flags, Floats, Ints, Label, number
from cart.data.splits import Split, stratified_folds
from cart.metrics import Confusion, Payoffs, Sweep, wilson
from cart.metrics.confusion import Cells
from cart.metrics.inputs import scored

LARGEST_COST = 1e12
FOLDS = 5


@dataclass(frozen=True)
class Costs:
    """What each error costs, in any one unit, and the most of the cases that may be flagged."""

    miss: float
    false_alarm: float
    capacity: float = 1.0

    def __post_init__(self) -> None:
        share = number("the capacity", self.capacity)
        if not 0 < share <= 1:
            raise ValueError(
                f"The capacity is a share of the cases, above 0% and up to 100%. "
                f"It cannot be {100 * share:g}%."
            )
        for name, cost in {"a miss": self.miss, "a false alarm": self.false_alarm}.items():
            if not 0 <= number(f"the cost of {name}", cost) <= LARGEST_COST:
                raise ValueError(
                    f"The cost of {name} must be from 0 to {LARGEST_COST:,.0f}, not {cost:,.15g}."
                )
        if self.miss == 0:
            raise ValueError("A miss must cost more than 0, or there is no reason to flag a case.")
        if self.false_alarm == 0 and share == 1:
            raise ValueError(
                "A false alarm must cost more than 0, or there is no reason to pass a case. "
                "If reviews are free but few, give a capacity."
            )

    @property
    def payoffs(self) -> Payoffs:
        return Payoffs(tp=0, fn=-self.miss, fp=-self.false_alarm, tn=0)

    def per_case[Value: (float, Floats)](self, cells: Cells[Value]) -> Value:
        """The mean cost, of a `Confusion` or at each threshold of a `Sweep`."""
        return 0.0 - self.payoffs.expected(cells)


class Interval(NamedTuple):
    """An estimate, and the ends of its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Decision:
    """Flag a case when `score >= threshold`. Costs and savings are per case."""

    costs: Costs
    threshold: float  # inf to flag none, -inf to flag all
    about_as_good: tuple[float, float]  # the lowest and the highest such threshold
    sweep: Sweep  # of all the rows
    held_out: Confusion  # each fold, called by a threshold that it did not choose
    cost: Interval  # of `held_out`, like the savings
    saving_on_none: Interval
    saving_on_all: Interval

    @property
    def calls(self) -> Confusion:
        """All the rows at the threshold, which they chose."""
        return self.sweep.at(self.threshold)

    @property
    def cost_of_none(self) -> float:
        return self.costs.miss * self.held_out.prevalence

    @property
    def cost_of_all(self) -> float:
        return self.costs.false_alarm * (1 - self.held_out.prevalence)


def decide(
    y: ArrayLike,
    score: ArrayLike,
    costs: Costs,
    splits: Sequence[Split] | None = None,
    groups: Ints | None = None,
    *,
    positive: Label | None = None,
) -> Decision:
    """The decision for scores, on any scale, of rows that their model was not trained on.

    Each of `splits` is the rows that choose a threshold, then the rows that it is tried on; by
    default, five stratified folds. Rows that share a number in `groups` may err together, which
    widens the intervals.
    """
    actual, scores, _ = scored(y, score, None, positive)
    sweep = Sweep.of(actual, scores)
    splits = stratified_folds(actual, FOLDS) if splits is None else splits
    tried = np.concatenate([test for _, test in splits])
    threshold = cheapest_threshold(sweep, costs)
    if math.isinf(threshold):  # flagging none or all has nothing to fit to luck
        cuts = [threshold] * len(splits)
    else:
        cuts = [
            cheapest_threshold(_among(sweep, actual, scores, rows), costs) for rows, _ in splits
        ]
    called = scores[tried] >= np.repeat(cuts, [len(test) for _, test in splits])
    truth, together = actual[tried], None if groups is None else groups[tried]
    tp, fn, fp, tn = truth & called, truth & ~called, ~truth & called, ~truth & ~called
    miss, alarm = costs.miss, costs.false_alarm
    return Decision(
        costs,
        threshold,
        _about_as_good(sweep, costs),
        sweep,
        Confusion.at(truth, called, 1),
        cost=_priced((fn, miss), (fp, alarm), together),
        saving_on_none=_priced((tp, miss), (fp, -alarm), together),
        saving_on_all=_priced((tn, alarm), (fn, -miss), together),
    )


def cheapest_threshold(sweep: Sweep, costs: Costs) -> float:
    """The threshold that costs least within the capacity; of equals, the one that flags fewest.

    It is a round number between the lowest score that is flagged and the highest that is not.
    """
    return _threshold_at(sweep, int(_affordable(sweep, costs).argmin()))


def _affordable(sweep: Sweep, costs: Costs) -> Floats:
    """The cost per case at each of the sweep's thresholds, down to the last within the capacity."""
    within = (sweep.tp + sweep.fp) / sweep.total <= costs.capacity
    return costs.per_case(sweep)[within]


def _among(sweep: Sweep, y: Flags, score: Floats, kept: Ints) -> Sweep:
    """The sweep of the `kept` rows alone, with no second sort."""
    place = len(sweep.thresholds) - 1 - sweep.thresholds[::-1].searchsorted(score[kept])
    tp, fp = (np.bincount(place[side], minlength=len(sweep.tp)) for side in (y[kept], ~y[kept]))
    used = np.append(0, np.flatnonzero(tp + fp))
    tp, fp = tp.cumsum()[used], fp.cumsum()[used]
    counts = {"tp": 1.0 * tp, "fn": 1.0 * (tp[-1] - tp), "fp": 1.0 * fp, "tn": 1.0 * (fp[-1] - fp)}
    return Sweep(thresholds=sweep.thresholds[used], **counts)


def _threshold_at(sweep: Sweep, place: int) -> float:
    if place in (0, len(sweep.thresholds) - 1):
        return -math.inf if place else math.inf
    flagged, passed = sweep.thresholds[place : place + 2].tolist()
    middle, gap = flagged / 2 + passed / 2, flagged - passed
    # Near the middle, so that new cases which score a little differently get the same call.
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return next((t for t in rounded if abs(t - middle) <= gap / 4 and t > passed), float(flagged))


def _about_as_good(sweep: Sweep, costs: Costs) -> tuple[float, float]:
    """The lowest and highest thresholds that cost within one standard error of the least."""
    cost = _affordable(sweep, costs)
    best, rows = int(cost.argmin()), sweep.total[0]
    mean_square = (sweep.fn[best] * costs.miss**2 + sweep.fp[best] * costs.false_alarm**2) / rows
    error = math.sqrt(max(mean_square - cost[best] ** 2, 0) / rows)
    near = np.flatnonzero(cost <= cost[best] + error)
    return _threshold_at(sweep, int(near[-1])), _threshold_at(sweep, int(near[0]))


def _priced(one: tuple[Flags, float], other: tuple[Flags, float], groups: Ints | None) -> Interval:
    """The mean per row of two outcomes, each given as the rows that had it and its price.

    A handful of misses is far from normal, so each outcome's share gets Wilson's interval, and the
    two are combined by their distances from the estimate (Zou and Donner's MOVER).
    """
    values = one[0] * float(one[1]) + other[0] * float(other[1])
    rows, mean = len(values) / _design_effect(values, groups), float(values.mean())
    reach, odds = [], 1.0
    for had, price in (one, other):
        share = float(had.mean())
        reach.append(sorted(price * (end - share) for end in wilson(share * rows, rows)))
        odds *= share / (1 - share) if share < 1 else 0
    correlation = -math.copysign(math.sqrt(odds), one[1] * other[1])  # no row has both outcomes
    down, up = (
        math.sqrt(max(a * a + b * b + 2 * correlation * a * b, 0))
        for a, b in zip(*reach, strict=True)
    )
    return Interval(mean, mean - down, mean + up)


def _design_effect(values: Floats, groups: Ints | None) -> float:
    """How many rows it takes to say as much as one independent row."""
    spread = values - values.mean()
    if groups is None or not spread.any():
        return 1.0
    return max(1.0, float((np.bincount(groups, spread) ** 2).sum() / (spread**2).sum()))
