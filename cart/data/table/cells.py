"""What cells mean: nothing, a number, or a word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from math import isfinite, nan

import numpy as np

from cart.checks import Floats

MISSING = frozenset({"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "<null>", "#n/a", "\\n"})
# These can be real categories ("none", "-"), so they mean missing only among numbers.
NO_NUMBER = MISSING | {
    *("nat", "-", "--", "–", "—", ".", "..", "none", "nil", "missing", "unknown"),
    *("inf", "-inf", "+inf", "infinity", "-infinity"),
    *("#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
}

_DECORATION = re.compile(r"^([-+]?)[$€£¥₹] ?|\s?[$€£¥₹%]$")
_LETTER = re.compile("[a-df-zA-DF-Z]")  # e may begin an exponent
_LIMIT = re.compile(r"\s*([<>≤≥])=?(.+)")
_DIGITS = str.maketrans("0123456789", "1" * 10)
_NUMBER = {
    decimal: re.compile(
        # Digits in groups (1,234,567, or the Indian 12,34,567) or not, a fraction, an exponent.
        rf"([-+]?)([1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}})*[{group} '’]\d{{3}}|\d*)"
        rf"(?:[{decimal}](\d*))?([eE][-+]?\d{{1,3}})?"
    )
    for decimal, group in (".,", ",.")
}


def tidy(cell: str) -> str:
    """The cell with single spaces inside and none around."""
    return " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())


def fold(cell: str) -> str:
    """One spelling for cells that differ only in case, spacing or letter width."""
    if cell.isascii():
        return " ".join(cell.lower().split())
    return unicodedata.normalize("NFKC", tidy(cell)).casefold()


def tidy_all(cells: list[str]) -> list[str]:
    """`tidy` for every cell of a column. Most columns are tidy already."""
    return cells if _is_plain("\0".join(cells)) else [*map(tidy, cells)]


def fold_all(cells: Sequence[str]) -> list[str]:
    """`fold` for every cell of a column."""
    joined = "\0".join(cells)
    folded = joined.lower().split("\0") if _is_plain(joined) else []
    return folded if len(folded) == len(cells) else [*map(fold, cells)]


def _is_plain(joined: str) -> bool:
    spaced = f" {joined} ".replace("\0", " ")  # an empty cell only makes this take the long way
    return spaced.isascii() and spaced.isprintable() and "  " not in spaced


def _written(cell: str, decimal: str) -> float:
    """A number as a spreadsheet shows it, such as '$1,200.50', '(3)' or '12 %'; else NaN."""
    text = fold(cell).replace("−", "-").removeprefix("'")
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    match = _NUMBER[decimal].fullmatch(_DECORATION.sub(r"\1", text))
    if not match or not (match[2] or match[3]):
        return nan
    sign, whole, fraction, exponent = match.groups("")
    power = int(exponent[1:] or 0) - (2 if text.endswith("%") else 0)
    return float(f"{sign}{''.join(filter(str.isdigit, whole))}.{fraction}e{power}")


def number(cell: str, decimal: str = ".") -> float:
    """The cell's finite value, or NaN. `decimal` settles '1,234', which can be read both ways."""
    if _LETTER.search(cell):
        return nan
    other = "," if decimal == "." else "."
    value = nan
    if other not in cell and "_" not in cell:  # float() would accept 1_0
        try:
            value = float(cell.replace(",", "."))
        except ValueError:
            value = _written(cell, decimal)
    elif not isfinite(value := _written(cell, decimal)):
        value = _written(cell, other)
    return value if isfinite(value) else nan


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark."""
    return isfinite(number(cell))


def numbers(cells: list[str], decimal: str) -> Floats:
    """`number` for every cell of a column. Plain numbers, by far the most, go straight to float."""
    if cells and _LETTER.search(cells[-1]) and all(map(_LETTER.search, cells)):
        return np.full(len(cells), nan)
    joined = "\0".join(cells).replace("_", "!").replace("," if decimal == "." else ".", "!")
    plain = iter(joined.replace(",", ".").split("\0"))
    found: list[float] = []
    while len(found) < len(cells):
        try:
            found.extend(map(float, plain))
        except ValueError:
            found.append(number(cells[len(found)], decimal))
    values = np.array(found)
    return np.where(np.isfinite(values), values, nan)


def beyond_limit(cell: str, decimal: str) -> float:
    """A number for '<0.5' (half the limit, as laboratories take it) or '>90' (1% more); or NaN."""
    match = _LIMIT.fullmatch(cell)
    if not match:
        return nan
    limit = number(match[2], decimal)
    size = abs(limit) or 1
    return limit - size / 2 if match[1] in "<≤" else limit + size / 100


def decimal_mark(cells: list[str]) -> str | None:
    """The decimal mark that most of a column's cells prove, if any: '1,5' does, '1,500' not."""
    joined = "\0".join(["", *cells])
    if "," not in joined and "." not in joined:
        return None
    # Only the places of the digits matter, and a column has few such shapes. A leading zero goes
    # first, because '0,125' is proof where '1,125' is not.
    joined = joined.replace("\0" + "0", "\0").replace("-0", "-")
    lead = 0
    for shape, count in Counter(joined.translate(_DIGITS).split("\0")).items():
        if "," in shape or "." in shape:
            shape = shape.lstrip("<>≤≥= ")
            lead += count * (isfinite(_written(shape, ".")) - isfinite(_written(shape, ",")))
    return None if lead == 0 else "." if lead > 0 else ","


def reads_two_ways(cell: str) -> bool:
    """Whether the cell's value depends on which mark is the decimal one."""
    marked = "," in cell or "." in cell
    return marked and abs(_written(cell, ".") - _written(cell, ",")) > 0
