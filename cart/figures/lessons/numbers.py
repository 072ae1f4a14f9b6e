"""Numbers as people type them, in a task's key and in a student's answer."""

import math
import re
from decimal import Decimal

from cart.figures.lessons.lesson import Key

NUMBER = re.compile(r"[-+]?(?:\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})(?:e[-+]?\d{1,2})?")
WITHHELD = "a number"


def readings(text: str) -> list[Decimal]:
    """What a text may mean: nothing, one number, or two if its comma is in doubt, as in 1,250."""
    typed = re.sub(r"\s", "", text.lower()).replace("−", "-")
    digits, shift = typed.removesuffix("%"), -2 if typed.endswith("%") else 0
    spellings = [digits.replace(",", ".")]
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", digits):
        spellings.insert(0, digits.replace(",", ""))
    return [Decimal(each).scaleb(shift) for each in spellings if NUMBER.fullmatch(each)]


def read_key(line: int, text: str) -> Key:
    """Such as "16% ± 1", "recall" or "a number". Raises ValueError."""
    value, *margin = (part.strip() for part in re.split(r"±|\+/?-", text, maxsplit=1))
    if value.lower() == WITHHELD:
        return Key(line, None)
    numbers, margins = readings(value), readings(margin[0]) if margin else []
    is_name, is_percent = re.fullmatch(r"[a-z]\w*", value), value.endswith("%")
    if not (numbers or is_name) or (margin and not (margins and margins[0] >= 0)):
        raise ValueError(
            "An answer is a number, such as “16% ± 1”, or the name of one in the task’s figure, "
            "such as “recall”. For a written answer, leave this line out."
        )
    tolerance = float(margins[0]) if margins else None
    if tolerance is not None and is_percent and not margin[0].endswith("%"):
        tolerance /= 100
    if tolerance is None and numbers:  # whatever rounds to it
        tolerance = 10.0 ** int(numbers[0].as_tuple().exponent) / 2
    return Key(line, float(numbers[0]) if numbers else value, tolerance, is_percent)


def is_right(answer: str, right: float, tolerance: float | None, is_share: bool) -> bool:
    """A share may be given in per cent without the sign. By default, two digits must be right."""
    if tolerance is None:
        tolerance = 10 ** math.floor(math.log10(abs(right))) / 20 if right else 0
    numbers = [float(number) for number in readings(answer)]
    numbers += [number / 100 for number in numbers if is_share and "%" not in answer and number > 1]
    return any(abs(number - right) <= tolerance * (1 + 1e-9) + 1e-12 for number in numbers)
