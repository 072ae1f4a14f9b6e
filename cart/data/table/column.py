"""Decide whether a column holds dates, numbers or categories. All of its cells have a say."""

from dataclasses import dataclass, field, replace

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.data.table import cells
from cart.data.table.categories import categorise
from cart.data.table.dates import ANY_ORDER, ORDERS, as_written, read_dates
from cart.data.table.errors import Question, TableError
from cart.data.table.layout import Grid
from cart.data.table.wording import counted, named, on_lines, quoted

MOST_STRAY_SHARE = 0.05  # of a column's cells may be words where numbers or dates belong
FEW_VALUES = 10


@dataclass(frozen=True, eq=False)
class Column:
    """One column of the file, both as written and as numbers."""

    name: str
    header: str  # the name as written, which may be blank
    texts: list[str]  # its distinct cells
    codes: Ints  # (rows,) which of `texts` each row has
    decimal: str
    values: Floats  # (rows,) numbers, days or category codes; NaN where missing
    notes: list[str]  # worth saying if it is used
    labels: list[str] | None = None  # by code, if it holds categories
    readings: dict[str, Column] = field(default_factory=dict)  # of dates, by order, while in doubt
    is_date: bool = False
    order: str = ANY_ORDER  # of day and month

    def in_order(self, order: str | None) -> Column:
        """The column with its dates read in this order, if that is in doubt."""
        if order is not None and order not in ORDERS:
            raise TableError(f"dates must be one of {named(list(ORDERS))}, not {order!r}.")
        return self.readings.get(order or "", self)

    def check_settled(self) -> None:
        """Ask for the order of day and month, if it is still in doubt."""
        if self.readings:
            days = np.array([reading.values for reading in self.readings.values()])
            row = int(np.argmax(np.ptp(days, axis=0) > 0))
            options = dict(zip(self.readings, map(as_written, days[:, row]), strict=True))
            ways = " or ".join(f"{day} ({order})" for order, day in options.items())
            raise Question(
                f"In {quoted(self.name)}, {quoted(self.texts[self.codes[row]])} could be {ways}. "
                "Choose the order of the dates.",
                "dates",
                options,
            )


def read_columns(grid: Grid, notes: list[str]) -> list[Column]:
    """Type every column. One that shows no decimal mark, or order of dates, follows the others."""
    marks = [cells.decimal_mark(texts) for texts in grid.texts]
    # In a workbook or an ARFF file, numbers have a point whatever the text beside them has.
    lead = marks.count(".") - marks.count(",") if grid.separator else 1
    if "," in marks:
        notes.append("Numbers are written with decimal commas.")
    columns = []
    for i, (name, texts, mark) in enumerate(zip(grid.names, grid.texts, marks, strict=True)):
        said = []
        if mark is None:
            unsure = next(filter(cells.reads_two_ways, texts), "")
            # With nothing else to go on: a comma groups thousands in a comma-separated file.
            commas = lead < 0 or (lead == 0 and "," in unsure and grid.separator != ",")
            mark = "," if commas else "."
            if unsure and (lead == 0 or mark not in unsure):
                said.append(_read_as(name, unsure, cells.number(unsure, mark)))
        untyped = Column(name, grid.header[i], texts, grid.codes[i], mark, np.empty(0), said)
        columns.append(_as_dates(untyped, grid.lines) or _typed(untyped, grid.lines))
    proven = {column.order for column in columns if not column.readings} - {ANY_ORDER}
    return [column.in_order(*proven) for column in columns] if len(proven) == 1 else columns


def _read_as(name: str, text: str, value: float) -> str:
    return f"In {quoted(name)}, {quoted(text)} is read as {value:.15g}."


def _words(column: Column, values: Floats) -> Flags:
    """Which of the texts have no value, and do not say that it is missing either."""
    words = np.isnan(values)
    folded = cells.fold_all([column.texts[i] for i in np.flatnonzero(words).tolist()])
    words[words] = [word not in cells.NO_NUMBER for word in folded]
    return words


def _filled_with(column: Column, values: Floats, kind: str, lines: Ints) -> Column | None:
    """The column with these values, one for each text, unless too many of its cells have none."""
    words, counts = _words(column, values), np.bincount(column.codes)
    n_words, n_values = counts[words].sum(), counts[~np.isnan(values)].sum()
    # One word is a slip. A word that recurs among a few values, like "3+", is a category.
    strays = MOST_STRAY_SHARE * (n_words + n_values) if len(values) > FEW_VALUES else 0
    if n_words > max(1, strays) or n_values <= n_words:
        return None
    notes = list(column.notes)
    if n_words:
        shown = named([cells.tidy(column.texts[i]) for i in np.flatnonzero(words)], 3)
        notes.append(
            f"{quoted(column.name)} holds {kind}, so {shown} on "
            f"{on_lines(lines[words[column.codes]].tolist())} is taken as missing."
        )
    return replace(column, values=values[column.codes], notes=notes)


def _as_dates(column: Column, lines: Ints) -> Column | None:
    # A few cells spread over the column show whether it is worth trying them all.
    some = column.texts[:: len(column.texts) // 20 + 1]
    some = [text for text in some if cells.fold(text) not in cells.NO_NUMBER]
    if not some or all(2 * np.isnan(days).sum() > len(some) for days in read_dates(some).values()):
        return None
    days = read_dates(column.texts)
    dated = ~np.isnan(np.array([*days.values()]))
    # Numbers such as 20191231 are dates only if all of them are.
    undated = (column.texts[i] for i in np.flatnonzero(~dated.any(axis=0)))
    if all(map(cells.is_number, some)) and any(map(cells.is_number, undated)):
        return None
    # An order is ruled out by a cell that it cannot read, unless every order is.
    orders = [o for o, ok in zip(days, dated, strict=True) if (ok == dated.any(axis=0)).all()]
    column = replace(column, is_date=True, notes=[])
    readings = {
        order: replace(reading, order=order)
        for order in orders or days
        if (reading := _filled_with(column, days[order], "dates", lines))
    }
    if not readings and not orders:
        day, month = (column.texts[(dated[i] > dated[1 - i]).argmax()] for i in (0, 1))
        if _filled_with(column, np.fmax.reduce(list(days.values())), "dates", lines):
            raise TableError(
                f"{quoted(column.name)} mixes dates like {quoted(day)} with dates like "
                f"{quoted(month)}. Write them all in one order."
            )
    first = next(iter(readings.values()), None)
    if first and len(readings) > 1:
        same = all(np.array_equal(first.values, r.values, True) for r in readings.values())
        return replace(first, order=ANY_ORDER, readings={} if same else readings)
    return first


def _typed(column: Column, lines: Ints) -> Column:
    name, texts, decimal = column.name, column.texts, column.decimal
    plain = cells.numbers(texts, decimal)
    values, words = plain.copy(), _words(column, plain)
    n_numbers = int(np.count_nonzero(~np.isnan(plain)[column.codes]))
    if n_numbers:
        values[words] = [cells.beyond_limit(texts[i], decimal) for i in np.flatnonzero(words)]
    if n_numbers and (numeric := _filled_with(column, values, "numbers", lines)):
        limits = np.flatnonzero(words & ~np.isnan(values))[:1].tolist()
        marked = (i for i, t in enumerate(texts[:300]) if t.rstrip().endswith(("%", ")", "-")))
        for i in limits + [i for i in marked if not np.isnan(plain[i])][:1]:
            numeric.notes.append(_read_as(name, texts[i], values[i]))
        return numeric
    if n_numbers:
        shown = named([cells.tidy(texts[i]) for i in np.flatnonzero(words)[:3]])
        column.notes.append(
            f"{quoted(name)} mixes {counted(n_numbers, 'number')} with text such as {shown}, "
            "so all of it is read as text."
        )
    codes, labels = categorise(name, texts, column.codes, decimal, column.notes)
    return replace(column, values=codes, labels=labels)
