"""From lines to rows of cells: find the separator and undo the quoting."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat
from operator import add
from typing import TYPE_CHECKING

from cart.data.table.cells import is_number
from cart.data.table.errors import TableError

if TYPE_CHECKING:
    from _csv import Reader

# In order of trust: commas and spaces also turn up inside numbers and words.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}

type Record = tuple[int, list[str]]  # the line a row starts on, counted from 1, and its cells


def filled(cells: Sequence[str]) -> int:
    """How many cells hold something."""
    return sum(map(bool, map(str.strip, cells)))


def usual(counts: Iterable[int]) -> int:
    """The commonest count; the larger one on a tie."""
    tally = Counter(counts)
    return max(tally, key=lambda count: (tally[count], count))


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Reader:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    ended = map(add, lines, repeat("\n"))
    return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)


def records(lines: list[str], separator: str) -> Iterator[Record]:
    """Every row that is not blank."""
    reader = _split(lines, separator)
    start = done = 0
    try:
        for cells in reader:
            start, done = done, reader.line_num
            if done > start + 1:
                # A cell may hold line breaks, but a stray quote must not swallow the rows below.
                list(_split(lines[start:done], separator, strict=True))
            if cells and (cells[0].strip() or filled(cells)):
                yield start + 1, cells
            start = done
    except csv.Error as error:
        raise TableError(
            f"Line {start + 1} has a quote that is not closed, or a huge cell ({error})."
        ) from None


def find_separator(lines: list[str]) -> str:
    """The separator that cuts the most of the first lines into the same number of cells."""
    # Only the start of each line is needed, and a file may be one enormous line.
    sample = [line[:20_000] for line in islice(filter(str.strip, lines), 200)]
    best, best_share, best_filled = "", 0.0, 0
    for separator in SEPARATORS:
        try:
            rows = list(_split(sample, separator))
        except csv.Error:
            continue
        widths = [len(row) for row in rows if len(row) > 1]
        if not widths:
            continue
        share = widths.count(usual(widths)) / len(rows)
        # To win, a less trusted separator must find as many cells, or fit far more lines.
        cells = usual(filled(row) for row in rows if len(row) > 1)
        if share > best_share and (cells >= best_filled or share > 2 * best_share):
            best, best_share, best_filled = separator, share, cells
        elif separator == " " and best == "," and share == best_share:
            with_commas = (cell for row in rows for cell in row if "," in cell)
            if all(map(is_number, with_commas)):  # 1,5 2,5 0
                best = separator
    if best_share < 0.2:
        raise TableError(
            "The file has only one column. A table needs a label and at least one feature, "
            "separated by commas, semicolons, tabs, bars or spaces."
        )
    return best
