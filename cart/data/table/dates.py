"""Read a column as dates, times or both, in days since 1970. The column has one order of fields."""

import re
from collections.abc import Callable
from datetime import date, datetime
from functools import cache, partial
from math import nan

import numpy as np

from cart.checks import Floats
from cart.data.table.cells import fold

# Where the year, the month and the day stand in 01/02/03.
ORDERS = {"day-first": (2, 1, 0), "month-first": (2, 0, 1), "year-first": (0, 1, 2)}
ANY_ORDER = ""  # the key of a reading that needs no order
EPOCH = date(1970, 1, 1).toordinal()

_CLOCK = re.compile(
    r"(?:^|[t_]|(?<=/\d{4}):|,? (?:at |- )?)(\d{1,5})"
    r"(?::([0-5]\d)(?::([0-6]\d(?:[.,]\d+)?))?|(?= ?[ap]\.?m))(?: ?([ap])\.?m\.?)?"
    r"(?: ?(?:z|utc|gmt|[a-z]{1,3}[sde]t)\b)?(?: ?([-+])(\d\d):?(\d\d)?)?(?= |$)"
)
# A clock without colons, after a date: 20260313T143000 or 13/03/2026 14.30.00.
_BARE_CLOCK = re.compile(
    r"(^(?:19|20)\d{6}|\d[-/.]\d+(?= ))[t_ ]?([0-2]\d)[-.]?(\d\d)[-.]?(\d\d)?(?=z?$)"
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* ")
_YEAR = r"(?:1[6-9]|2[01])\d\d"
_YEAR_FIRST = re.compile(rf"({_YEAR})(?:[-/年]|\.(?=.*\.)) ?(\d\d?)(?:[-/.月] ?(\d\d?)[.日]?)?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
_MONTH_YEAR = re.compile(rf"(\d\d?)[-/]({_YEAR})")
_THREE_FIELDS = re.compile(rf"(\d\d?)([-/]|\. ?)(\d\d?)\2({_YEAR}|\d\d)")
_MONTH_NAMES = [  # in English, German, French, Spanish, Italian, Portuguese and Dutch
    "jan january januar jänner janv janvier ene enero gen gennaio janeiro januari",
    "feb february februar févr février febrero febbraio fev fevereiro februari",
    "mar march mär mrz märz mars marzo março mrt maart",
    "apr april avr avril abr abril aprile",
    "may mai mayo mag maggio maio mei",
    "jun june juni juin junio giu giugno junho",
    "jul july juli juil juillet julio lug luglio julho",
    "aug august août ago agosto augustus",
    "sep sept september septembre septiembre set settembre setembro",
    "oct october okt oktober octobre octubre ott ottobre out outubro",
    "nov november novembre noviembre novembro",
    "dec december dez dezember déc décembre dic diciembre dicembre dezembro",
]
_MONTHS = {name: names[:3] for names in _MONTH_NAMES for name in names.split()}
_WORD = re.compile(r"[^\W\d_]+")


def read_dates(texts: list[str]) -> dict[str, Floats]:
    """The values of `texts` (NaN for what is no date) under each order that fits some of them."""
    days, seconds = zip(*(_without_clock(fold(text)) for text in texts), strict=True)
    fields = [m.groups() for day in set(days) if (m := _THREE_FIELDS.fullmatch(day))]
    orders = ["day-first", "month-first"] if fields else [ANY_ORDER]
    # In 26-03-13 the year could lead, and then it is the field that varies less.
    firsts, lasts = {f[0] for f in fields}, {f[3] for f in fields}
    if len(firsts) < len(lasts) and {len(field) for field in firsts | lasts} == {2}:
        orders.append("year-first")
    readings = {}
    for order in orders:
        read: Callable[[str], float] = cache(partial(_day, order=order))
        values = (np.array([*map(read, days)]) * 86400 + seconds) / 86400
        readings[order] = np.where([*map(bool, map(str.strip, texts))], values, nan)
    return readings


def _without_clock(text: str) -> tuple[str, float]:
    """The text less its time of day, and that time in seconds, moved to UTC if it has an offset."""
    if ":" not in text and (bare := _BARE_CLOCK.search(text)):
        text = text[: bare.start()] + "{} {}:{}:{}".format(*bare.groups("00"))
    clock = _CLOCK.search(text)
    if not clock:
        return _WEEKDAY.sub("", text), 0.0
    hours, minutes, seconds, half, sign, zone_hours, zone_minutes = clock.groups("0")
    hour = int(hours) if half == "0" else int(hours) % 12 + 12 * (half == "p")
    offset = (int(zone_hours) * 60 + int(zone_minutes)) * (-1 if sign == "-" else 1)
    elapsed = (hour * 60 + int(minutes) - offset) * 60 + float(seconds.replace(",", "."))
    return _WEEKDAY.sub("", text[: clock.start()] + text[clock.end() :]).strip(), elapsed


def _day(text: str, order: str) -> float:
    """Days since 1970, or NaN. A time with no date is on day 0."""
    try:
        if not text:
            return 0
        if match := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
            year, month, day = map(int, match.groups("1"))
        elif match := _MONTH_YEAR.fullmatch(text):
            year, month, day = int(match[2]), int(match[1]), 1
        elif match := _THREE_FIELDS.fullmatch(text):
            year, month, day = (int(match.group(1, 3, 4)[i]) for i in ORDERS[order])
        elif len(text) < 50 and not _MONTHS.keys().isdisjoint(_WORD.findall(text)):
            year, month, day = _in_words(text)
        else:
            return nan
        if year < 100:
            year += 2000 if year < 50 else 1900
        return date(year, month, day).toordinal() - EPOCH
    except ValueError, ArithmeticError:
        return nan


def _in_words(text: str) -> tuple[int, int, int]:
    from dateutil.parser import parse  # slow to import, and few tables need it

    if re.fullmatch(r"...-\d\d", text) and text[:3] in _MONTHS.values():
        text = f"01-{text}"  # Mar-26 is how spreadsheets show a month
    text = _WORD.sub(lambda word: _MONTHS.get(word[0], word[0]), text.replace(" de ", " "))
    found = parse(text, default=datetime(4, 1, 1), ignoretz=True)
    if found.year == 4:
        raise ValueError("no year")
    return found.year if str(found.year) in text else found.year % 100, found.month, found.day


def as_written(days: float) -> str:
    """'13 March 2026'."""
    if days != days:
        return "no date"
    day = date.fromordinal(EPOCH + int(days // 1))
    return f"{day.day} {day:%B %Y}"
