"""Split rows so that every part has its share of each class, and test rows are new to the model."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Flags, Floats, Ints, two_classes, whole
from cart.data.copies import find_copies
from cart.data.periods import LEAST_TO_TRAIN, Separate, Split, bursts, period_folds, period_hold_out

__all__ = [
    "Split",
    "Splitter",
    "rarer",
    "stratified_folds",
    "stratified_split",
]


def stratified_split(y: ArrayLike, test_share: float = 0.25, random_state: int = 0) -> Split:
    """Hold out `test_share` of each class, leaving at least one row of each on both sides."""
    return Splitter().hold_out(y, test_share, random_state)


def stratified_folds(y: ArrayLike, folds: int = 5, random_state: int = 0) -> list[Split]:
    """One split for each fold. Every row is a test row exactly once."""
    return Splitter().folds(y, folds, random_state)


@dataclass(frozen=True, eq=False)
class Splitter:
    """How a table's rows may be split. With no arguments: at random, class by class."""

    groups: Ints | None = None  # (rows,) rows with the same number stay on one side
    time: Floats | None = None  # (rows,) test rows are later than training rows
    # The rest is wording.
    copies: int = 0  # rows that are a copy of an earlier one
    group_name: str = ""
    time_name: str = ""
    class_names: tuple[str, str] | None = None  # in the order that y's labels sort

    @classmethod
    def of(
        cls, X: ArrayLike, groups: ArrayLike | None = None, time: ArrayLike | None = None
    ) -> Splitter:
        """Keep together the copies in X and the rows of each of `groups`; follow `time`."""
        features = np.asarray(X, dtype=np.float64)
        if features.ndim != 2 or features.size == 0:
            raise ValueError(f"X must have shape (rows, columns), not {features.shape}")
        return Splitter().with_copies(features).following(len(features), groups, time)

    def following(self, rows: int, groups: ArrayLike | None, time: ArrayLike | None) -> Splitter:
        """Also keep together the rows of each of `groups`, and follow `time`."""
        splitter = self if time is None else replace(self, time=_as_times(time, rows))
        if groups is None:
            return splitter
        named = _as_groups(groups, rows)
        joined = named if self.groups is None else _connected(self.groups, named)
        return replace(splitter, groups=joined, group_name="group")

    def with_copies(self, X: Floats) -> Splitter:
        """Also keep together the rows that are copies in X."""
        original = find_copies(X)
        copies = int(np.count_nonzero(original != np.arange(len(X))))
        if copies == 0:
            return self
        groups = original if self.groups is None else _connected(self.groups, original)
        return replace(self, groups=groups, copies=max(copies, self.copies))

    def subset(self, rows: Ints) -> Splitter:
        """The same rules for `y[rows]`, to split a fold's training rows again."""
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, groups=groups, time=None if self.time is None else self.time[rows])

    @property
    def description(self) -> str:
        """What the splits do, in one sentence."""
        kept = [f"rows with the same {self.group_name}"] if self.group_name else []
        if self.copies:
            kept.append(f"copies of a row ({self.copies:,} found)")
        together = f"{' and '.join(kept or ['rows of one group'])} stay on one side of every split"
        if self.time is None:
            if self.groups is None:
                return "Rows are split at random, with the same share of each class in every part."
            return f"{together[0].upper()}{together[1:]}."
        by = f", by {self.time_name}," if self.time_name else ""
        sentence = f"Test rows are later{by} than all their training rows"
        if undated := np.isnan(self.time).sum():
            sentence += f" (leaving out {undated:,} with no time)"
        return sentence + ("." if self.groups is None else f", and {together}.")

    def units(self, y: Flags) -> Ints:
        """(rows,) the same number for rows that are not separate pieces of evidence.

        Those are a group's rows or, if that leaves fewer pieces, the rows around a burst in a log.
        """
        rare = rarer(y)
        kinds = [np.arange(len(y)) if self.groups is None else self.groups]
        if self.time is not None:
            kinds.append(bursts(self.time, rare))
        return min(kinds, key=lambda unit: np.count_nonzero(np.bincount(unit[rare])))

    def folds(self, y: ArrayLike, folds: int = 5, random_state: int = 0) -> list[Split]:
        """One split for each fold. Every row is tested once, but for a log see `period_folds`."""
        folds = whole("folds", folds, 2)
        second, names = self._classes(y)
        purpose = f"making {folds} folds"
        if self.time is not None:
            separate = self._separate(second, names, purpose, random_state)
            splits = period_folds(self.time, rarer(second), folds, separate)
            if len(splits) < 2:
                need = (
                    f"{LEAST_TO_TRAIN} rows of each class to train on, then two periods with both"
                )
                raise self._no_period(second, names, need)
            return splits
        group, order, _ = self._shuffled(second, names, folds, purpose, random_state)
        # Dealing one class after the other, like cards, evens out both the classes and the sizes.
        fold_of = np.empty(len(order), dtype=np.intp)
        fold_of[order] = np.arange(len(order)) % folds
        return [_split(fold_of[group] == k) for k in range(folds)]

    def hold_out(self, y: ArrayLike, test_share: float = 0.25, random_state: int = 0) -> Split:
        """One split, with about `test_share` of the rows to test and both classes on both sides."""
        if not isinstance(test_share, float | np.floating) or not 0 < test_share < 1:
            raise ValueError(f"test_share must be between 0 and 1, not {test_share!r}")
        second, names = self._classes(y)
        purpose = "a stratified split"
        if self.time is not None:
            separate = self._separate(second, names, purpose, random_state)
            if split := period_hold_out(self.time, rarer(second), test_share, separate):
                return split
            raise self._no_period(second, names, "both classes before and after some time")
        group, order, has_class = self._shuffled(second, names, 2, purpose, random_state)
        has_rare = has_class[int(2 * second.sum() <= len(second))][order]
        held_out = np.zeros(len(order), dtype=bool)
        for stratum in (order[has_rare], order[~has_rare]):
            count = min(max(round(test_share * len(stratum)), 1), len(stratum) - 1)
            # Groups are in order of size, so even steps take large and small ones alike.
            step = 1 if self.groups is None else len(stratum) / max(count, 1)
            held_out[stratum[((np.arange(count) + 0.5) * step).astype(np.intp)]] = True
        for name, has in zip(names, has_class, strict=True):
            if held_out[has].all() or not held_out[has].any():
                raise ValueError(f"too few {self._unit_name} have {name} to put it on both sides")
        return _split(held_out[group])

    def _classes(self, y: ArrayLike) -> tuple[Flags, tuple[str, str]]:
        """Which rows have the label that sorts second, and what to call each class."""
        known = self.time if self.groups is None else self.groups
        labels, second = two_classes(y, len(np.atleast_1d(y) if known is None else known))
        low, high = labels.tolist()
        return second, self.class_names or (f"class {low!r}", f"class {high!r}")

    def _shuffled(
        self, second: Flags, names: tuple[str, str], least: int, purpose: str, random_state: int
    ) -> tuple[Ints, Ints, Flags]:
        """Each row's group; the groups, class by class; and (2, groups) which have each class."""
        group = np.arange(len(second))
        if self.groups is not None:
            _, group = np.unique(self.groups, return_inverse=True)
        sizes = np.bincount(group)
        seconds = np.bincount(group[second], minlength=len(sizes))
        has_class = np.array([seconds < sizes, seconds > 0])
        for name, count in zip(names, has_class.sum(axis=1), strict=True):
            if count < least:
                raise ValueError(
                    f"{purpose} needs at least {least} {self._unit_name} of each class, "
                    f"but {name} has {count}"
                )
        order = np.random.default_rng(whole("random_state", random_state, 0)).permutation(
            len(sizes)
        )
        # Groups with the first class only, then with both, then with the second only.
        kind = has_class[1].astype(int) - has_class[0]
        return group, order[np.lexsort((sizes[order], seconds[order], kind[order]))], has_class

    def _separate(
        self, second: Flags, names: tuple[str, str], purpose: str, random_state: int
    ) -> Separate:
        """In a log, a group on both sides of a cut keeps its rows on one: half of them on each."""
        group, order, _ = self._shuffled(second, names, 2, purpose, random_state)
        half = np.empty(len(order), dtype=np.intp)
        half[order] = np.arange(len(order)) % 2
        return partial(_one_side_each, group, half)

    @property
    def _unit_name(self) -> str:
        if self.group_name in ("", "group"):
            return (
                "rows" if self.groups is None else "groups" if self.group_name else "distinct rows"
            )
        return f"{self.group_name} groups"

    def _no_period(self, second: Flags, names: tuple[str, str], need: str) -> ValueError:
        assert self.time is not None
        rare = rarer(second)
        where = np.flatnonzero(rare[np.argsort(self.time, kind="stable")]) + 1
        return ValueError(
            f"too few periods have {names[int(second[rare][0])]}: in order of "
            f"{self.time_name or 'time'}, its {len(where):,} rows lie from row {where[0]:,} to row "
            f"{where[-1]:,} of {len(rare):,}, and testing on later rows needs {need}"
            + ("" if self.groups is None else f", in different {self._unit_name}")
        )


def _split(tested: Flags) -> Split:
    return np.flatnonzero(~tested), np.flatnonzero(tested)


def rarer(second: Flags) -> Flags:
    """The rows of the rarer class; of equals, those that are True."""
    return second if 2 * second.sum() <= len(second) else ~second


def _one_side_each(group: Ints, half: Ints, split: Split, fold: int) -> Split:
    train, test = split
    trained, tested = (np.bincount(group[rows], minlength=len(half)) > 0 for rows in split)
    to_test = tested & (~trained | (half == fold % 2))
    return train[~to_test[group[train]]], test[to_test[group[test]]]


def _connected(one: Ints, other: Ints) -> Ints:
    """The smallest groups that part no group of either kind, each numbered by its first row."""
    first = np.arange(len(one))
    while True:
        before = first
        for groups in (one, other):
            lowest = np.full(groups.max() + 1, len(first))
            np.minimum.at(lowest, groups, first)
            first = first[lowest[groups]]
        if (first == before).all():
            return first


def _as_groups(groups: ArrayLike, rows: int) -> Ints:
    """A number for each row's group. A row with None or NaN is a group of its own."""
    labels = np.asarray(groups, dtype=object)
    if labels.shape != (rows,):
        raise ValueError(f"groups must have shape ({rows},), one for each row, not {labels.shape}")
    first: dict[object, int] = {}
    missing = ("None", "nan", "<NA>", "NaT")
    return np.array(
        [
            i if str(label) in missing else first.setdefault(label, i)
            for i, label in enumerate(labels)
        ]
    )


def _as_times(time: ArrayLike, rows: int) -> Floats:
    """Numbers that sort as these numbers, dates or ISO strings do. NaN where there is none."""
    given = np.asarray(time)
    if given.shape != (rows,):
        raise ValueError(f"time must have shape ({rows},), one for each row, not {given.shape}")
    try:
        if given.dtype.kind in "iuf":
            return given.astype(np.float64)
        elapsed = given.astype("datetime64[us]") - np.datetime64(0, "us")
        return np.asarray(elapsed / np.timedelta64(1, "D"), dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"time must hold numbers or dates such as 2026-03-13: {error}") from None
