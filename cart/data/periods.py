"""Split a log by time, so that a model is tested only on rows later than all that it learnt from.

Throughout, `time` and `rare` are (rows,). A row whose time is NaN is on neither side of a split.
"""

from collections.abc import Callable

import numpy as np

from cart.checks import Flags, Floats, Ints

type Split = tuple[Ints, Ints]  # training rows and test rows, each in ascending order
# Drops rows from a fold's split until no group is on both sides. The number is the fold's.
type Separate = Callable[[Split, int], Split]

LEAST_TO_TRAIN = 4  # rows of each class: enough to hold some out again, for the threshold


def period_folds(time: Floats, rare: Flags, folds: int, separate: Separate) -> list[Split]:
    """Cut the log into `folds` + 1 periods, and test each but the first on all before it.

    Cuts avoid bursts, and a period that lacks a class joins the next: there may be fewer folds.
    """
    splits = _forward(time, rare, [*_quiet_cuts(time, rare, folds), np.inf], separate)
    if len(splits) < 2:  # too few rare rows or bursts to share out, so the periods are made equal
        cuts = {_cut_at(time, rare, k / (folds + 1)) for k in range(1, folds + 1)}
        splits = _forward(time, rare, sorted({*cuts, np.inf}), separate)
    return splits


def _forward(time: Floats, rare: Flags, cuts: list[float], separate: Separate) -> list[Split]:
    splits: list[Split] = []
    start = last_start = cuts[0]
    for end in cuts[1:]:
        train, test = separate(_between(time, start, end), len(splits))
        if _smaller_class(rare[train]) < LEAST_TO_TRAIN or not _can_part(time[train], rare[train]):
            start = end
        elif _smaller_class(rare[test]):
            splits.append((train, test))
            last_start, start = start, end
        elif end == np.inf and splits:  # the last period has no next, so it joins the one before
            longer = separate(_between(time, last_start, end), len(splits) - 1)
            if _smaller_class(rare[longer[0]]) >= LEAST_TO_TRAIN:
                splits[-1] = longer
    return splits


def period_hold_out(time: Floats, rare: Flags, share: float, separate: Separate) -> Split | None:
    """Hold out the latest `share` of the rows, or another share if a side would lack a class."""
    events = np.sort(time[rare & ~np.isnan(time)])
    # Failing the cut asked for, the longest quiet spells are tried, since they part no burst.
    spells = np.argsort(-np.diff(events), kind="stable")
    spells = spells[np.argsort(3 * (spells + 1) < len(events), kind="stable")]  # early ones last
    cuts = [_cut_at(time, rare, 1 - share), *(events[spells] + events[spells + 1]) / 2]
    for least in (2, 1):
        for cut in cuts[:100]:
            for fold in (0, 1):
                train, test = separate(_between(time, cut, np.inf), fold)
                if _smaller_class(rare[train]) >= least and _smaller_class(rare[test]):
                    return train, test
    return None


def bursts(time: Floats, rare: Flags) -> Ints:
    """(rows,) the number of the nearest burst: a run of rare rows with short spells between."""
    position = np.argsort(np.argsort(time, kind="stable"), kind="stable")
    events = np.sort(position[rare])
    is_long = np.diff(events) > len(time) / len(events) / 2
    return ((events[:-1] + events[1:]) / 2)[is_long].searchsorted(position)


def _in_order(time: Floats) -> Ints:
    return np.argsort(time, kind="stable")[: np.count_nonzero(~np.isnan(time))]


def _quiet_cuts(time: Floats, rare: Flags, count: int) -> list[float]:
    """Times that share out the rare rows about evenly, each amid the longest quiet spell nearby."""
    order = _in_order(time)
    events = np.flatnonzero(rare[order])
    # If the rare rows crowd into a third of the log, sharing them out would hide that.
    if len(set((6 * events // len(order)).tolist())) < 3:
        return []
    spells = np.diff(events)
    wanted = np.arange(1, len(events)) / len(events) * (count + 1)  # cut k belongs where this is k
    cuts = set()
    for k in range(1, count + 1):
        nearby = np.where(np.abs(wanted - k) <= 0.45, spells, 0)
        if nearby.max() > len(order) / len(events) / 2:  # or else they are all within a burst
            i = nearby.argmax()
            cuts.add(float(time[order[(events[i] + events[i + 1] + 1) // 2]]))
    return sorted(cuts)


def _cut_at(time: Floats, rare: Flags, share: float) -> float:
    """The time before which this share of the rows lie, moved on past any run of rare rows."""
    order = _in_order(time)
    at = max(1, round(share * len(order)))
    while at < len(order) and rare[order[at - 1]] and rare[order[at]]:
        at += 1
    return float(time[order[at]]) if at < len(order) else np.inf


def _between(time: Floats, start: float, end: float) -> Split:
    return np.flatnonzero(time < start), np.flatnonzero((time >= start) & (time < end))


def _smaller_class(rare: Flags) -> int:
    return min(int(rare.sum()), int((~rare).sum()))


def _can_part(time: Floats, rare: Flags) -> bool:
    """Whether some cut leaves both classes on both sides."""
    one, other = time[rare], time[~rare]
    return bool(max(one.min(), other.min()) < min(one.max(), other.max()))
