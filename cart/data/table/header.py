"""Tell the header from titles above it and from the data below."""

from collections import Counter
from itertools import pairwise, zip_longest

import numpy as np

from cart.data.table.cells import (
    MISSING,
    NO_NUMBER,
    fold,
    fold_all,
    is_number,
    number,
    numbers,
    tidy,
)
from cart.data.table.errors import TableError
from cart.data.table.records import Record, filled, usual
from cart.data.table.wording import named, quoted

MOST_TITLE_LINES = 50


class Shape:
    """What the first rows of a file look like, column by column."""

    def __init__(self, rows: list[list[str]]) -> None:
        counts = [*map(filled, rows)]
        wide = [row for row, count in zip(rows, counts, strict=True) if count > 1] or rows
        self.width = usual(map(len, wide))
        self.filled = usual([count for count in counts if count > 1] or counts)
        # A header repeated further down must not make its names look like common values.
        body = [row for row in wide[1:] if row != wide[0] or any(map(is_number, row))]
        columns = list(zip_longest(wide[0], *body, fillvalue=""))
        self.seen = [Counter(fold_all(column)) for column in columns]
        self.numeric = []
        for column in columns:
            cells = [cell for cell in fold_all(column[1:][-100:]) if cell not in NO_NUMBER]
            self.numeric.append(bool(2 * np.isfinite(numbers(cells, ".")).sum() > len(cells)))

    def is_sparse(self, row: list[str]) -> bool:
        """Whether the row is too empty to be one of the table's."""
        has_both_ends = is_number(row[0]) and filled(row[self.filled - 1 :])
        return 2 * filled(row) <= self.filled and not has_both_ends

    def name_votes(self, row: list[str]) -> float:
        """Above 0 if the cells look like names of their columns, below if like values in them."""
        votes = 0.0
        for cell, seen, numeric in zip(map(fold, row), self.seen, self.numeric, strict=False):
            if cell in NO_NUMBER:
                continue
            if numeric and not is_number(cell):
                votes += 1
            elif seen[cell] > 1:
                votes -= 1
            elif numeric:
                votes -= 0.25 if cell.isdigit() else 1  # years make plausible names
            elif not is_number(cell) and 2 * len(seen) <= seen.total():
                votes += 1  # a word seen once in a column of repeating words
        return votes

    def is_units(self, row: list[str]) -> bool:
        """Whether the row has words where the numbers belong, and no number at all."""
        words = any(n and fold(c) not in MISSING for c, n in zip(row, self.numeric, strict=False))
        return words and not any(map(is_number, row)) and self.name_votes(row) >= 0

    def is_series(self, row: list[str]) -> bool:
        """Whether the row names its columns by numbers in order: 0, 1, 2, years or wavelengths."""
        cells = [fold(cell) for cell in row]
        named = [number(cell) for cell in cells[:-1] if is_number(cell)]
        steps = {round(b - a, 6) for a, b in pairwise(named)}
        if not steps or min(steps) <= 0 <= max(steps):
            return False
        # A row of data may be in order too, but its label is one that other rows have.
        new = [s for c, s in zip(cells, self.seen, strict=False) if s[c] == 1 and c not in MISSING]
        new_label = any(len(seen) <= min(6, seen.total() / 3) for seen in new)
        if named == list(range(len(named))):
            return new_label or any(seen is self.seen[-1] for seen in new)
        return new_label and (
            len(named) >= 5 or len(steps) == 1 < len(named) - 1 or min(named) > 1900
        )


def find_header(sample: list[Record], shape: Shape) -> tuple[int | None, int]:
    """The positions in `sample` of the header, if there is one, and of the first row of data."""
    rows = [cells for _, cells in sample[:MOST_TITLE_LINES]]
    full = [i for i, row in enumerate(rows) if not shape.is_sparse(row)] or [0]
    if shape.is_series(rows[full[0]]):
        return full[0], full[0] + 1
    votes = [shape.name_votes(row) for row in rows]
    data = next((i for i in full if votes[i] < 0 and len(rows[i]) >= shape.filled), full[0] + 1)
    above = [i for i in range(min(data, len(rows))) if i in full or filled(rows[i]) > 1]
    above = [i for i in above if votes[i] >= 0 and (i in full or len(rows[i]) == shape.width)]
    if not above:
        return None, full[0]
    header = max(above, key=lambda i: (-abs(len(rows[i]) - shape.width), votes[i], -i))
    start = header + 1
    while start < data and shape.is_units(rows[start]):
        start += 1
    return header, start


def header_cells(record: Record, shape: Shape, body: list[Record], notes: list[str]) -> list[str]:
    """One cell for each column, from a header that may be shorter than the rows."""
    line, cells = record
    if cells[0] == "#" and len(cells) == shape.width + 1:  # as np.savetxt writes it
        cells = cells[1:]
    used = max((i + 1 for i, seen in enumerate(shape.seen[: shape.width]) if any(seen)), default=0)
    if len(cells) >= used:
        return cells + [""] * (shape.width - len(cells))
    first = [row[0] for _, row in body]
    # R names rows by words, or by their numbers before any sorting; a copy of row 7 is 7.1.
    whole = [int(cell) for cell in first if cell.isdecimal()]
    numbered = 4 * len(whole) > len(first) and (
        len(whole) >= 30 or 1 in whole or whole == sorted(whole)
    )
    if (
        len(cells) == used - 1
        and len(set(first)) == len(first)
        and (numbered or not shape.numeric[0])
    ):
        notes.append("The header is one name short, so the first column is taken as row names.")
        return ["", *cells] + [""] * (shape.width - used)
    raise TableError(
        f"The header on line {line} has {len(cells)} names but the rows have {used} cells. "
        "Name every column, and put quotes around cells that contain the separator."
    )


def unique_names(cells: dict[int, str], notes: list[str]) -> list[str]:
    """A distinct name for each column, given header cells by position."""
    given = {fold(cell) for cell in cells.values()}
    names: dict[str, str] = {}
    blank = []
    for position, cell in cells.items():
        name = base = tidy(cell) or f"column {position + 1}"
        copy = 1
        while fold(name) in names or (name != tidy(cell) and fold(name) in given):
            copy += 1
            name = f"{base} ({copy})"
        names[fold(name)] = name
        if not tidy(cell):
            blank.append(name)
        elif copy > 1:
            notes.append(f"The name {quoted(base)} is repeated; that column is {quoted(name)}.")
    if blank and len(blank) < len(names):
        notes.append(f"Columns without a name are called {named(blank)}.")
    return list(names.values())
