"""A file is parsed once, into a Sheet. Each choice of target and features then gives a Table."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.data.table.cells import tidy
from cart.data.table.column import Column, read_columns
from cart.data.table.errors import TableError
from cart.data.table.layout import read_grid
from cart.data.table.limits import MAX_BYTES, check_size
from cart.data.table.screening import find_leaks, reason_to_set_aside
from cart.data.table.target import (
    Choices,
    choose_positive,
    choose_target,
    find_choices,
    find_column,
)
from cart.data.table.text import read_lines
from cart.data.table.wording import counted, listed, named, on_lines, quoted

Name = str | int  # a column's name, or its position counted from 1


@dataclass(frozen=True, eq=False)
class Table:
    """Features and labels ready for a model, and how they were got from the file."""

    X: Floats  # (rows, columns); NaN where missing; a category is one column of codes
    y: Ints  # (rows,) 1 for the positive class, else 0
    columns: list[str]
    categories: dict[str, list[str]]  # for each categorical column, its labels by code
    target: str
    positive: str
    negative: str
    set_aside: list[str]  # columns that the reader left out
    giveaways: list[str]  # columns of X that give away the label
    notes: list[str]

    @property
    def categorical(self) -> Flags:
        """(columns,) which columns of X hold category codes."""
        return np.array([name in self.categories for name in self.columns])


class Sheet:
    """A parsed file whose target is not chosen yet."""

    def __init__(self, data: bytes) -> None:
        self.notes: list[str] = []
        grid = read_grid(read_lines(data, self.notes), self.notes)
        self.names = grid.names
        self.rows = len(grid.lines)
        self._lines = grid.lines
        self._columns = read_columns(grid, self.notes)
        self._choices = find_choices(self._columns)

    def preview(self, n: int = 5) -> list[list[str]]:
        """The first n rows of data, as written."""
        rows = range(min(n, self.rows))
        return [[tidy(c.texts[c.codes[row]]) for c in self._columns] for row in rows]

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
    ) -> Table:
        """By default: the last column, its rarer value, and every other useful column."""
        notes = list(self.notes)
        classes = choose_target(self._columns, self.choices(), target, notes)
        name, labels = classes.column.name, list(classes.counts)
        label = choose_positive(classes, self.choices(), positive, notes)
        others = [other for other in labels if other != label]
        if len(others) > 1:
            notes.append(f"The other values, {named(others)}, together make the negative class.")

        kept = ~np.isnan(classes.codes)
        if not kept.all():
            lines = self._lines[~kept].tolist()
            notes.append(f"Left out {counted(len(lines), 'row')} with no label: {on_lines(lines)}.")
        y = classes.codes[kept] == labels.index(label)
        notes.append(
            f"{quoted(name)} is {quoted(label)} in {y.sum():,} of {len(y):,} rows ({y.mean():.2%})."
        )

        features, set_aside = self._features(name, columns, kept, notes)
        X = np.column_stack([column.values[kept] for column in features])
        _describe(features, X, notes)
        after = [c.name for c in features if self.names.index(c.name) > self.names.index(name)]
        leaks = find_leaks(features, after, X, y, notes)
        return Table(
            X=X,
            y=y.astype(np.intp),
            columns=[column.name for column in features],
            categories={c.name: list(c.labels) for c in features if c.labels is not None},
            target=name,
            positive=label,
            negative=others[0] if len(others) == 1 else f"not {label}",
            set_aside=set_aside,
            giveaways=leaks,
            notes=notes,
        )

    def _features(
        self, target: str, wanted: Sequence[Name] | None, kept: Flags, notes: list[str]
    ) -> tuple[list[Column], list[str]]:
        """The feature columns, and the names of those set aside."""
        features = [column for column in self._columns if column.name != target]
        reasons = {c.name: reason_to_set_aside(c, kept, self._columns) for c in features}
        aside = {name: reason for name, reason in reasons.items() if reason}
        if wanted is None:
            features = [column for column in features if column.name not in aside]
            if not features:
                why = listed([f"{quoted(name)} ({reason})" for name, reason in aside.items()])
                raise TableError(f"No feature is left after setting aside {why}.")
        else:
            features = self._named(wanted, target)
        for column in features:
            if reason := aside.pop(column.name, None):
                notes.append(f"Using {quoted(column.name)} as asked, although {reason}.")
        for column in self._columns:
            if column.name in aside:
                notes += column.notes
                notes.append(f"Set aside {quoted(column.name)}: {aside[column.name]}.")
        return features, list(aside)

    def _named(self, wanted: Sequence[Name], target: str) -> list[Column]:
        if isinstance(wanted, str) or len(wanted) == 0:
            raise TableError(f"columns must be a list of at least one name, not {wanted!r}.")
        found = {c.name: c for c in (find_column(self._columns, name) for name in wanted)}
        if target in found:
            raise TableError(f"{quoted(target)} is the target, so it cannot be a feature too.")
        return list(found.values())


def _describe(features: list[Column], X: Floats, notes: list[str]) -> None:
    for column in features:
        notes += column.notes
    if categorical := [column.name for column in features if column.labels is not None]:
        notes.append(f"Read as categories: {named(categorical, 30)}.")
    gaps = np.isnan(X).sum(axis=0)
    if missing := [f"{quoted(c.name)} ({n:,})" for c, n in zip(features, gaps, strict=True) if n]:
        notes.append(f"Values are missing in {listed(missing, 30)}.")


def read_sheet(data: bytes) -> Sheet:
    """Parse the bytes of a CSV or TSV file, leaving the choice of target for later."""
    return Sheet(data)


def open_sheet(path: str | os.PathLike[str]) -> Sheet:
    """`read_sheet` for a file on disk. One that is too large is refused unread."""
    check_size(os.path.getsize(path), MAX_BYTES, "bytes")
    with open(path, "rb") as file:
        return Sheet(file.read(MAX_BYTES + 1))  # a pipe has no size to check beforehand


def parse_table(
    data: bytes,
    target: Name | None = None,
    positive: object = None,
    columns: Sequence[Name] | None = None,
) -> Table:
    """The table in the bytes of a CSV or TSV file. See `Sheet.table` for the defaults."""
    return Sheet(data).table(target, positive, columns)


def read_table(
    path: str | os.PathLike[str],
    target: Name | None = None,
    positive: object = None,
    columns: Sequence[Name] | None = None,
) -> Table:
    """The table in a CSV or TSV file. See `Sheet.table` for the defaults."""
    return open_sheet(path).table(target, positive, columns)
