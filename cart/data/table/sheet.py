"""A file is parsed once, into a Sheet. Each choice of target and features then gives a Table."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.data.labels import Labels
from cart.data.splits import Splitter
from cart.data.table.cells import tidy
from cart.data.table.column import Column, read_columns
from cart.data.table.errors import Question, TableError
from cart.data.table.layout import read_grid
from cart.data.table.limits import MAX_BYTES, check_size
from cart.data.table.roles import find_group, find_time, find_unnamed_group, subject_numbers
from cart.data.table.screening import find_leaks, reason_to_set_aside
from cart.data.table.target import (
    Choices,
    Classes,
    choose_positive,
    choose_target,
    find_choices,
    find_column,
)
from cart.data.table.wording import counted, listed, named, on_lines, quoted

type Name = str | int  # a column's name, or its position counted from 1
type Role = Name | Literal[False] | None  # a column; False for none; None to have it found


@dataclass(frozen=True, eq=False)
class Table:
    """Features and labels ready for a model, and how they were got from the file."""

    X: Floats  # (rows, columns); NaN where missing; a category is one column of codes
    y: Labels  # (rows,) 1 for the positive class, else 0
    columns: list[str]
    categories: dict[str, list[str]]  # for each categorical column, its labels by code
    target: str
    positive: str
    negative: str
    set_aside: list[str]  # columns that the reader left out
    giveaways: list[str]  # columns of X that give away the label
    notes: list[str]
    date_columns: list[str]  # columns of X that hold days since 1970
    group: str | None  # the column that says whose each row is
    groups: Ints | None  # (rows,) a number for each subject
    time: str | None  # the column that orders the rows
    times: Floats | None  # (rows,) NaN where missing
    rows: Ints  # (rows,) positions among the sheet's rows
    unlabelled: Floats  # (other rows, columns) the sheet's rows that have no label
    _splitter: Callable[[bool, bool], Splitter] = field(repr=False)

    @property
    def categorical(self) -> Flags:
        """(columns,) which columns of X hold category codes."""
        return np.array([name in self.categories for name in self.columns])

    def notes_for(self, has_model: bool) -> list[str]:
        """With no model to fit, what was decided about features is beside the point."""
        on_features = ("Set aside ", "Using ", "The label is given away", "Check ")
        return [note for note in self.notes if has_model or not note.startswith(on_features)]

    @property
    def splitter(self) -> Splitter:
        """How these rows may be split, so that test rows are new."""
        return self._splitter(True, True)


class Sheet:
    """A parsed file whose target is not chosen yet."""

    def __init__(self, data: bytes, sheet: Name | None = None) -> None:
        self.notes: list[str] = []
        grid = read_grid(data, sheet, self.notes)
        self.names = grid.names
        self.rows = len(grid.lines)
        self.sheets = list(grid.sheets)  # of a workbook
        self.lines = grid.lines  # (rows,) where each is in the file
        self._declared_target = grid.target or None
        self._columns = read_columns(grid, self.notes)
        self._choices = find_choices(self._columns)

    def preview(self, n: int = 5) -> list[list[str]]:
        """The first n rows of data, as written."""
        rows = range(min(n, self.rows))
        return [[tidy(c.texts[c.codes[row]]) for c in self._columns] for row in rows]

    @property
    def text_columns(self) -> list[str]:
        return [column.name for column in self._columns if column.labels is not None]

    def date_orders(self) -> dict[str, str]:
        """The answers to `dates`, each with an example, if some dates can be read either way."""
        try:
            for column in self._columns:
                column.check_settled()
        except Question as question:
            return {order: f"{order}, as in {day}" for order, day in question.options.items()}
        return {}

    def written(self, name: str) -> tuple[list[str], Ints]:
        """A column's distinct cells as they are written, and which of them each row has."""
        column = self._columns[self.names.index(name)]
        return column.texts, column.codes

    def categories(self, name: str) -> tuple[list[str], Ints]:
        """The same, with the spellings of one value joined. The last value is for a gap."""
        classes = Classes.of(self._columns[self.names.index(name)])
        codes = np.nan_to_num(classes.codes, nan=len(classes.counts)).astype(np.intp)
        return [*classes.counts, "(missing)"], codes

    def name_of(self, column: Name) -> str:
        """The exact name of a column given in any case, or by position."""
        return find_column(self._columns, column).name

    def choices(self) -> Choices:
        """Each column that could be the target, with the number of rows for each of its values."""
        return {name: dict(counts) for name, counts in self._choices.items()}

    def table(
        self,
        target: Name | None = None,
        positive: object = None,
        columns: Sequence[Name] | None = None,
        *,
        drop: Sequence[Name] = (),
        group: Role = None,
        time: Role = None,
        dates: str | None = None,
    ) -> Table:
        """By default: the last column, its rarer value, and every useful column not in `drop`.

        `group` and `time` name the columns of subjects and of time; False means that there is none.
        `dates` is "day-first" or "month-first", for dates that can be read either way.
        """
        notes = list(self.notes)
        if isinstance(columns, str) or (columns is not None and len(columns) == 0):
            raise TableError(f"columns must be a list of at least one name, not {columns!r}.")
        wanted = [] if columns is None else list(dict.fromkeys(map(self.name_of, columns)))
        target = self._declared_target if target is None else target
        classes = choose_target(self._columns, self.choices(), target, wanted, notes)
        name, labels = classes.column.name, list(classes.counts)
        label = choose_positive(classes, self.choices(), positive, notes)
        others = [other for other in labels if other != label]
        if len(others) > 1:
            notes.append(f"The other values, {named(others)}, together make the negative class.")

        kept = ~np.isnan(classes.codes)
        if not kept.all():
            lines = self.lines[~kept].tolist()
            notes.append(f"Left out {counted(len(lines), 'row')} with no label: {on_lines(lines)}.")
        y = classes.codes[kept] == labels.index(label)
        notes.append(
            f"{quoted(name)} is {quoted(label)} in {y.sum():,} of {len(y):,} rows ({y.mean():.2%})."
        )

        if name in wanted:
            raise TableError(f"{quoted(name)} is the target, so it cannot be a feature too.")
        rest = {c.name: c.in_order(dates) for c in self._columns if c.name != name}
        ordering = self._role("time", time, rest, find_time)
        subjects = self._role("group", group, rest, find_group)
        if ordering and ordering.labels is not None:
            raise TableError(
                f"{quoted(ordering.name)} holds text, not dates or numbers to order by."
            )

        reasons = {n: reason_to_set_aside(c, kept, self._columns) for n, c in rest.items()}
        if ordering:
            reasons[ordering.name] = "it puts the rows in order of time"
        if group is None and not subjects:
            subjects = find_unnamed_group([c for n, c in rest.items() if not reasons[n]], kept, y)
        if subjects and subjects is not ordering:
            reasons[subjects.name] = "it says which rows belong together"
        dropped = {self.name_of(column) for column in drop}
        usable = [n for n in rest if not reasons[n]]
        if dropped and not (wanted := [n for n in wanted or usable if n not in dropped]):
            raise TableError("Dropping those columns leaves no feature.")
        features, set_aside = _features(rest, reasons, wanted, notes)
        for column in [*features, *filter(None, [ordering])]:
            column.check_settled()
        X = np.column_stack([column.values[kept] for column in features])
        _describe(features, X, notes)
        after = [c.name for c in features if self.names.index(c.name) > self.names.index(name)]
        negative = others[0] if len(others) == 1 else f"not {label}"
        rules = Splitter(
            subject_numbers(subjects, kept) if subjects else None,
            ordering.values[kept] if ordering else None,
            group_name=quoted(subjects.name) if subjects else "",
            time_name=quoted(ordering.name) if ordering else "",
            class_names=(
                f"{quoted(negative)} in {quoted(name)}",
                f"{quoted(label)} in {quoted(name)}",
            ),
        )
        every = [rest[n].values[kept] for n in usable if wanted]
        labelled = y.astype(np.intp).view(Labels)
        labelled.splitter = splitter = partial(_splitter, rules, X, every, {})
        return Table(
            X=X,
            y=labelled,
            columns=[column.name for column in features],
            categories={c.name: list(c.labels) for c in features if c.labels is not None},
            target=name,
            positive=label,
            negative=negative,
            set_aside=set_aside,
            giveaways=find_leaks(features, after, X, y, notes),
            notes=notes,
            date_columns=[column.name for column in features if column.is_date],
            group=subjects.name if subjects else None,
            groups=rules.groups,
            time=ordering.name if ordering else None,
            times=rules.time,
            rows=np.flatnonzero(kept),
            unlabelled=np.column_stack([column.values[~kept] for column in features]),
            _splitter=splitter,
        )

    def _role(
        self,
        role: str,
        given: Role,
        rest: dict[str, Column],
        find: Callable[[list[Column]], Column | None],
    ) -> Column | None:
        """The column named for a role, or else the one found."""
        if given is None or given is False:
            return None if given is False else find(list(rest.values()))
        name = self.name_of(given)
        if name not in rest:
            raise TableError(f"{quoted(name)} is the target, so it cannot be the {role} column.")
        if np.isnan(rest[name].values).all():
            raise TableError(f"{quoted(name)} is empty, so it cannot be the {role} column.")
        return rest[name]


def _splitter(
    rules: Splitter,
    X: Floats,
    usable: list[Floats],  # each (rows,): every feature, chosen for X or not
    known: dict[tuple[bool, bool], Splitter],
    by_group: bool,
    by_time: bool,
) -> Splitter:
    """The rules with the copies added, which are looked for only when rows are first split."""
    if (by_group, by_time) not in known:
        rules = rules if by_group else replace(rules, groups=None, group_name="")
        rules = rules if by_time else replace(rules, time=None, time_name="")
        # A few chosen columns may be too coarse to show copies that the whole file proves.
        if len(usable) > X.shape[1]:
            rules = rules.with_copies(np.column_stack(usable))
        known[by_group, by_time] = rules.with_copies(X)
    return known[by_group, by_time]


def _features(
    columns: dict[str, Column], reasons: dict[str, str | None], wanted: list[str], notes: list[str]
) -> tuple[list[Column], list[str]]:
    """The feature columns, and the names of those set aside."""
    aside = {name: reason for name, reason in reasons.items() if reason}
    names = wanted or [name for name in columns if name not in aside]
    if not names:
        why = listed([f"{quoted(name)} ({reason})" for name, reason in aside.items()])
        raise TableError(f"No feature is left after setting aside {why}.")
    for name, reason in aside.items():
        if name in names:
            notes.append(f"Using {quoted(name)} as asked, although {reason}.")
        else:
            notes += [*columns[name].notes, f"Set aside {quoted(name)}: {reason}."]
    return [columns[name] for name in names], [name for name in aside if name not in names]


def _describe(features: list[Column], X: Floats, notes: list[str]) -> None:
    for column in features:
        notes += column.notes
    if categorical := [column.name for column in features if column.labels is not None]:
        notes.append(f"Read as categories: {named(categorical, 30)}.")
    if dates := [column.name for column in features if column.is_date]:
        notes.append(f"Read as dates or times: {named(dates, 30)}.")
    gaps = np.isnan(X).sum(axis=0)
    if missing := [f"{quoted(c.name)} ({n:,})" for c, n in zip(features, gaps, strict=True) if n]:
        notes.append(f"Values are missing in {listed(missing, 30)}.")


def role(typed: str | None) -> Role:
    """What a person gave as the column of subjects or of time, where "none" turns it off."""
    return False if typed is not None and typed.lower() in ("none", "") else typed


def read_sheet(data: bytes, sheet: Name | None = None) -> Sheet:
    """Parse a file's bytes, leaving the choice of target for later. `sheet` is a workbook's."""
    return Sheet(data, sheet)


def open_sheet(path: str | os.PathLike[str], sheet: Name | None = None) -> Sheet:
    """`read_sheet` for a file on disk. One that is too large is refused unread."""
    check_size(os.path.getsize(path), MAX_BYTES, "bytes")
    with open(path, "rb") as file:
        return Sheet(file.read(MAX_BYTES + 1), sheet)  # a pipe has no size to check beforehand


def parse_table(
    data: bytes,
    target: Name | None = None,
    positive: object = None,
    columns: Sequence[Name] | None = None,
    *,
    sheet: Name | None = None,
    group: Role = None,
    time: Role = None,
    dates: str | None = None,
) -> Table:
    """The table in a file's bytes. See `Sheet.table` for the arguments."""
    return Sheet(data, sheet).table(target, positive, columns, group=group, time=time, dates=dates)


def read_table(
    path: str | os.PathLike[str],
    target: Name | None = None,
    positive: object = None,
    columns: Sequence[Name] | None = None,
    *,
    sheet: Name | None = None,
    group: Role = None,
    time: Role = None,
    dates: str | None = None,
) -> Table:
    """The table in a file. See `Sheet.table` for the arguments."""
    opened = open_sheet(path, sheet)
    return opened.table(target, positive, columns, group=group, time=time, dates=dates)
