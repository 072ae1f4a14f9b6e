"""From a file to named columns, leaving out what surrounds the table."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, chain, count, islice

import numpy as np

from cart.checks import Ints
from cart.data.table.arff import is_arff, read_arff
from cart.data.table.cells import NO_NUMBER, fold, is_number, tidy
from cart.data.table.errors import TableError
from cart.data.table.header import Shape, find_header, header_cells, unique_names
from cart.data.table.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, check_size
from cart.data.table.records import SEPARATORS, Record, filled, find_separator, records, usual
from cart.data.table.text import read_lines
from cart.data.table.wording import counted, on_lines, quoted
from cart.data.table.workbook import is_workbook, read_workbook

SAMPLE_ROWS = 500
BATCH_ROWS = 500  # few enough that a batch's cells are still in the processor's cache
MOST_FOOTER_LINES = 20
SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average|count)\W*(\(.*\))?")


@dataclass(frozen=True)
class Grid:
    """The table's cells. A column is its distinct texts and, for each row, which one it has."""

    names: list[str]
    header: list[str]  # as written; all blank if the file has none
    texts: list[list[str]]
    codes: list[Ints]  # each (rows,)
    lines: Ints  # (rows,) where each row is in the file
    separator: str = ""  # none in a workbook
    target: str = ""  # if the file declares one
    sheets: tuple[str, ...] = ()


def read_grid(data: bytes, sheet: str | int | None, notes: list[str]) -> Grid:
    """Find the table in a file of any kind."""
    check_size(len(data), MAX_BYTES, "bytes")
    if is_workbook(data):
        rows, name, sheets = read_workbook(data, sheet)
        grid = _grid(*_find_table(rows, notes), f"from the sheet {quoted(name)}", notes)
        return replace(grid, sheets=tuple(sheets))
    if sheet is not None:
        raise TableError("The file is not a workbook, so it has no sheet to choose.")
    lines = read_lines(data, notes)
    if is_arff(lines):
        header, target, rows = read_arff(lines)
        check_size(len(header), MAX_COLUMNS, "columns")
        grid = _grid(header, rows, "as its @attribute lines name them", notes)
        return replace(grid, target=tidy(target) or grid.names[-1])

    _check_rows(lines)
    if declared := re.fullmatch(r'"?sep=([^"\w])"?[,;\s]*', lines[0], re.IGNORECASE):
        separator, lines = declared[1], ["", *lines[1:]]
    else:
        separator = find_separator(lines)
    how = f"separated by {SEPARATORS.get(separator, quoted(separator))}"
    grid = _grid(*_find_table(records(lines, separator), notes), how, notes)
    return replace(grid, separator=separator)


def _check_rows(lines: list[str]) -> None:
    """Counting is quick, so a file far past the limit is refused before it is parsed."""
    if not any(line.strip(' \t,;|"') for line in lines):
        raise TableError("The file is empty.")
    if len(lines) > MAX_ROWS + SAMPLE_ROWS:
        # After an odd number of quotes, a line break is inside a cell.
        quotes = accumulate(line.count('"') for line in lines)
        ends = (line for line, n in zip(lines, quotes, strict=True) if n % 2 == 0)
        if (rows := sum(1 for line in ends if line.strip(' \t,;|"'))) > MAX_ROWS + SAMPLE_ROWS:
            check_size(rows, MAX_ROWS, "rows")


def _find_table(rows: Iterator[Record], notes: list[str]) -> tuple[list[str], Iterator[Record]]:
    """The header's cells, and the rows between any titles and any remarks at the end."""
    sample = list(islice(rows, SAMPLE_ROWS))
    if len(sample) < 2:
        raise TableError("The file has no rows of data below its first line.")
    check_size(usual(filled(cells) for _, cells in sample), MAX_COLUMNS, "columns")
    shape = Shape([cells[: 2 * MAX_COLUMNS] for _, cells in sample])
    at, start = find_header(sample, shape)
    header = [""] * shape.width
    if at is None:
        notes.append("There is no header, so the columns are called 'column 1' and so on.")
    else:
        header = header_cells(sample[at], shape, sample[start:], notes)
    _note_skipped([r for i, r in enumerate(sample[:start]) if i != at], "above the data", notes)
    return header, _without_footer(chain(sample[start:], rows), shape, notes)


def _grid(header: list[str], rows: Iterator[Record], how: str, notes: list[str]) -> Grid:
    texts, codes, lines = _encode(_rectangular(rows, header, notes), len(header))
    while len(lines) > 1 and _ends_in_summary(texts, codes):
        last = [column[code[-1]] for column, code in zip(texts, codes, strict=True)]
        _note_skipped([(int(lines[-1]), last)], "below the data", notes)
        codes, lines = [code[:-1] for code in codes], lines[:-1]
        texts = [column[: code.max() + 1] for column, code in zip(texts, codes, strict=True)]
    check_size(len(lines), MAX_ROWS, "rows")
    kept = [i for i, cell in enumerate(header) if cell.strip() or any(map(str.strip, texts[i]))]
    check_size(len(kept), MAX_COLUMNS, "columns")
    if len(kept) < 2:
        raise TableError("The file has only one column. A table needs a label and a feature.")
    if len(kept) < len(header):
        notes.append(f"Ignored {counted(len(header) - len(kept), 'empty column')} with no name.")
    notes.insert(0, f"Read {counted(len(lines), 'row')} and {len(kept)} columns, {how}.")
    names = unique_names({i: header[i] for i in kept}, notes)
    header = [tidy(header[i]) for i in kept]
    return Grid(names, header, [texts[i] for i in kept], [codes[i] for i in kept], lines)


def _ends_in_summary(texts: list[list[str]], codes: list[Ints]) -> bool:
    """Whether the last row begins 'total' or the like, and has a label that no other row has."""
    last = [fold(column[code[-1]]) for column, code in zip(texts, codes, strict=True)]
    first = next(i for i, cell in enumerate([*last, "end"]) if cell)
    if first == len(last) or not SUMMARY.fullmatch(last[first]):
        return False
    # Texts are in order of first appearance, so one that is new in the last row comes last.
    new = [code[-1] > code[:-1].max() for code in codes]
    few = [i for i, column in enumerate(texts) if len(column) <= min(6, len(codes[i]) / 2 + 1)]
    return new[first] and any(new[i] for i in few if i != first)


def _note_skipped(skipped: list[Record], where: str, notes: list[str]) -> None:
    if skipped:
        text = quoted(" ".join(filter(None, skipped[0][1])))
        notes.append(f"Skipped {on_lines([line for line, _ in skipped])} {where}: {text}.")


def _is_footer(cells: list[str], shape: Shape) -> bool:
    """Whether one of the last rows is a remark or a total."""
    first = fold(next(cell for cell in cells if cell.strip()))
    if is_number(first) or first in NO_NUMBER or shape.seen[0][first] > 1:
        return False
    remark = (shape.is_sparse(cells) or shape.numeric[0]) and not filled(cells[shape.filled - 1 :])
    # Where words belong in the first column, 'total' may be one: see `_ends_in_summary`.
    total = SUMMARY.fullmatch(first) and (shape.numeric[0] or len(cells) != shape.width)
    return remark or bool(total) or (shape.numeric[0] and shape.is_units(cells))


def _without_footer(rows: Iterator[Record], shape: Shape, notes: list[str]) -> Iterator[Record]:
    held: list[Record] = []
    while batch := list(islice(rows, BATCH_ROWS)):
        held += batch
        yield from held[:-MOST_FOOTER_LINES]
        held = held[-MOST_FOOTER_LINES:]
    end = len(held)
    while end and _is_footer(held[end - 1][1], shape):
        end -= 1
    yield from held[:end]
    _note_skipped(held[end:], "below the data", notes)


def _rectangular(rows: Iterator[Record], header: list[str], notes: list[str]) -> Iterator[Record]:
    """Rows as wide as the header. A longer one has slipped, and nobody can say where."""
    width = len(header)
    used = max((i + 1 for i, cell in enumerate(header) if cell.strip()), default=width)
    short: list[int] = []
    skipped: list[Record] = []
    for line, cells in rows:
        if cells == header or (len(cells) != width and cells[0].startswith("#")):
            skipped.append((line, cells))
        elif len(cells) == width:
            yield line, cells
        elif filled(cells[width:]):
            raise TableError(
                f"Line {line} has {len(cells)} cells where the table has {width} columns. "
                "Put quotes around any cell that contains the separator."
            )
        else:
            if len(cells) < used:
                short.append(line)
            yield line, (cells + [""] * width)[:width]
    _note_skipped(skipped, "as a comment or a repeated header", notes)
    if short:
        notes.append(f"Too few cells on {on_lines(short)}; the last ones are taken as missing.")


def _encode(rows: Iterator[Record], width: int) -> tuple[list[list[str]], list[Ints], Ints]:
    """Keep each distinct text once: millions of separate strings would not fit in a browser."""
    known: list[dict[str, int]] = [defaultdict(count().__next__) for _ in range(width)]
    parts: list[list[Ints]] = [[] for _ in range(width)]
    lines: list[int] = []
    while batch := list(islice(rows, BATCH_ROWS)):
        lines += [line for line, _ in batch]
        if len(lines) > MAX_ROWS + MOST_FOOTER_LINES:
            check_size(len(lines) + sum(1 for _ in rows), MAX_ROWS, "rows")
        flat = [*chain.from_iterable([cells for _, cells in batch])]
        for j, (code_of, part) in enumerate(zip(known, parts, strict=True)):
            part.append(np.fromiter(map(code_of.__getitem__, flat[j::width]), np.int32, len(batch)))
    if not lines:
        raise TableError("The file has no rows of data below its header.")
    return [list(texts) for texts in known], [np.concatenate(p) for p in parts], np.array(lines)
