"""Weka's ARFF files and KEEL's, which declare their columns above the data."""

import csv
import re
from collections.abc import Iterator

from cart.data.table.errors import TableError
from cart.data.table.records import Record

_WORD = r"""'[^']*'|"[^"]*"|[^\s{},]+"""
_DECLARATION = re.compile(rf"@(attribute|outputs?|data)\s*({_WORD})?\s*(?:{{\s*({_WORD}))?", re.I)


def is_arff(lines: list[str]) -> bool:
    """Whether the first line that is no comment is a declaration."""
    return next(_content(lines), (0, ""))[1].lower().startswith(("@relation", "@attribute"))


def read_arff(lines: list[str]) -> tuple[list[str], str, Iterator[Record]]:
    """The columns' names, the target's name, and the rows."""
    names: list[str] = []
    zeros: list[str] = []  # what a sparse row leaves out: 0, or a category's first value
    target = ""
    content = _content(lines)
    for _, line in content:
        keyword, name, first = m.groups("") if (m := _DECLARATION.match(line)) else ("", "", "")
        if keyword.lower() == "attribute":
            names.append(name.strip("'\""))
            zeros.append(first.strip("'\"") or "0")
        elif keyword.lower().startswith("output"):
            target = name.strip("'\"")
        elif keyword and names:
            return names, target, ((at, _cells(at, row, zeros)) for at, row in content)
    raise TableError("The file begins like ARFF or KEEL, but lacks its @attribute or @data lines.")


def _content(lines: list[str]) -> Iterator[tuple[int, str]]:
    stripped = enumerate(map(str.strip, lines), 1)
    return ((at, line) for at, line in stripped if line and not line.startswith("%"))


def _cells(at: int, line: str, zeros: list[str]) -> list[str]:
    try:
        if line.startswith("{"):
            cells = list(zeros)
            for position, value in re.findall(rf"(\d+)\s+({_WORD})", line):
                cells[int(position)] = value.strip("'\"")
            return cells
        quote = found[0] if (found := re.search("['\"]", line)) else '"'
        separator = "," if "," in line else "\t" if "\t" in line else " "
        rows = csv.reader(
            [line], delimiter=separator, quotechar=quote, escapechar="\\", skipinitialspace=True
        )
        return next(rows)
    except IndexError, csv.Error:
        raise TableError(f"Line {at} does not fit the file's @attribute lines.") from None
