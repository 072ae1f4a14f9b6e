"""Find the columns that describe the rows and not the cases: an index, the subjects, the time."""

import re

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.data.table.column import Column
from cart.data.table.likeness import FEWEST_SUBJECTS, behaves_like_id
from cart.data.table.target import Classes, words_in

MOST_CATEGORIES = 100
FEW_LEVELS = 20
ENOUGH_SUBJECTS = 10

# What pandas, R, readr and Spark call an index that was saved and read back.
_SAVED_INDEX = re.compile(r"unnamed: ?\d.*|row\.?names|\.\.\.\d+|__index_level_\d+__")
_INDEX = re.compile(r"index|idx|level_[01]|row(.?(no|num|number))?|_c0")  # if it seldom repeats
_ID_WORDS = frozenset({"id", "uid", "udi", "uuid", "guid", "identifier", "mrn", "pid"})
_SUBJECT = re.compile(
    r"(patient|subject|subj|participant|respondent|person|individual|customer|client|user|member"
    r"|account|student|employee|household|animal|mouse|player|speaker|driver|vehicle|machine"
    r"|device|engine|sensor(?=.)|serial|case)(id|no|nr|nbr|num|number|code|key|name)?"
)
_TIME_WORDS = frozenset(
    {"time", "timestamp", "date", "datetime", "epoch", "ts", "t", "elapsed", "step", "cycle"}
    | {"seconds", "second", "minute", "hour", "day", "week", "month", "year", "period"}
)
_RAW_DATES = ((40_000, 50_000), (1.2e9, 2.1e9), (1.2e12, 2.1e12))  # about 2009 to 2036


def _present(column: Column) -> Floats:
    return column.values[~np.isnan(column.values)]


def _is_whole(column: Column) -> bool:
    """Whether the column holds text or whole numbers, as a name for something would."""
    return not column.is_date and bool((_present(column) % 1 == 0).all())


def is_named_id(column: Column) -> bool:
    """Whether the column is called something like 'customer_id', and could be one."""
    words = words_in(column.name) or [""]
    subject = _SUBJECT.fullmatch("".join(words))
    named = words[0] in _ID_WORDS or words[-1] in _ID_WORDS or bool(subject and subject[2])
    return named and _is_whole(column)


def is_index(column: Column, columns: list[Column]) -> bool:
    """Whether the column is a data frame's saved index, or numbers the rows in some other way."""
    names, headers = [c.name for c in columns], [c.header for c in columns]
    position = names.index(column.name)
    unnamed = any(headers) and not any(headers[: position + 1])
    if unnamed or _SAVED_INDEX.fullmatch(column.name.lower()):
        return True
    if column.labels is not None or len(columns) <= 2 or not _is_whole(column):
        return False
    values = _present(column)
    rows, distinct, span = len(values), len(np.unique(values)), np.ptp(values) + 1
    if _INDEX.fullmatch(column.name.lower()):
        return 5 * distinct > rows
    if distinct < rows:
        return False
    if (
        re.fullmatch(r"X(\.\d)?", column.name) and "Y" not in names[:-1]
    ):  # R's, read and saved again
        return position <= 2 and rows > FEW_LEVELS
    if position == 0 and span == rows and values.min() in (0, 1):
        return True
    # So many measurements in so small a range would have had ten ties or more.
    return bool(rows * rows > 20 * span) and (position == 0 or rows >= 100)


def find_group(columns: list[Column]) -> Column | None:
    """The ID-like column that repeats. Of several: one named for a subject, with larger groups."""
    ranks = {}
    for column in filter(_is_whole, columns):
        words = words_in(column.name)
        subject = _SUBJECT.fullmatch("".join(words))
        if column.labels is None and not subject and not is_named_id(column):
            continue
        _, sizes = np.unique(_present(column), return_counts=True)
        levels, rows = len(sizes), int(sizes.sum())
        if not 1 < levels < rows:
            continue
        coded = all(re.search(r"\d", label) for label in (column.labels or ["no"])[:100])
        if subject or words == ["id"]:
            # On its own, 'device' may be a kind of device.
            found = is_named_id(column) or coded or levels >= ENOUGH_SUBJECTS
        elif is_named_id(column):
            found = levels >= ENOUGH_SUBJECTS
        else:  # names or codes like 'P125', each on only a few rows
            signs = (
                (rows <= 12 * levels) + (rows <= 6 * levels) + (levels > MOST_CATEGORIES) + coded
            )
            found = levels > FEW_LEVELS and signs >= 2 and 10 * int(sizes.max()) <= rows
        if found:
            ranks[column] = (levels < ENOUGH_SUBJECTS, not subject, not is_named_id(column), levels)
    return min(ranks, key=ranks.__getitem__, default=None)


def find_unnamed_group(features: list[Column], kept: Flags, y: Flags) -> Column | None:
    """Failing a telling name: the finest of the features that behave like an ID."""
    values = {column: column.values[kept] for column in features}
    found = [
        column
        for column in features
        if len(column.texts) >= FEWEST_SUBJECTS
        and _is_whole(column)
        and behaves_like_id(
            values[column],
            column.labels is not None,
            [v for c, v in values.items() if c is not column],
            y,
        )
    ]
    return max(found, key=lambda column: len(column.texts), default=None)


def subject_numbers(column: Column, kept: Flags) -> Ints:
    """(kept rows,) each subject's first row. A row with no ID is a subject of its own."""
    # Read as labels, a stray 'A12' among numbers is an ID like any other.
    ids = Classes.of(column).codes[kept]
    _, first, which = np.unique(ids, return_index=True, return_inverse=True)
    return np.where(np.isnan(ids), np.arange(len(ids)), first[which])


def find_time(columns: list[Column]) -> Column | None:
    """The column of dates that the rows are in the order of, oldest or newest first."""
    dates = [column for column in columns if column.is_date]
    counters = [c for c in columns if c.labels is None and not c.is_date and _may_be_clock(c)]
    # A time of day, which is below 1, starts again each morning: dates come before it.
    for column in sorted(dates, key=lambda c: bool(_present(c).max() <= 1)) + counters:
        if any(_in_order(_present(c)) for c in (column, *column.readings.values())):
            return column
    return None


def _may_be_clock(column: Column) -> bool:
    """Whether numbers are named like a time, or are dates as a spreadsheet or Unix keeps them."""
    words, values = words_in(column.name), _present(column)
    if not _TIME_WORDS.isdisjoint(words):
        return "of" not in words  # the day of the week comes round again
    if len(values) == 0 or is_named_id(column) or not column.header:
        return False
    return any(low <= values.min() and values.max() < high for low, high in _RAW_DATES)


def _in_order(times: Floats) -> bool:
    """Whether nearly every step goes one way, or the whole does, give or take late entries."""
    _, first, rank = np.unique(times, return_index=True, return_inverse=True)
    if len(times) < 10 or len(first) < 3:
        return False
    if len(first) >= 10 and 3 * first.max() > len(rank):
        rank = rank[: first.max() + 1]  # rows below the last new time may be copies, added later
    steps = np.sign(np.diff(rank))
    one_way = abs(steps.sum()) >= 0.9 * np.count_nonzero(steps)
    return bool(one_way or abs(np.corrcoef(rank, np.arange(len(rank)))[0, 1]) >= 0.99)
