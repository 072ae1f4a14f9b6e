"""Numbers as text."""

import math

import numpy as np


def percent(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value:.1%}"


def share(value: float) -> str:
    """A percentage without trailing zeros, for a share that someone chose."""
    return f"{100 * value:.3g}%"


def decimal(value: float, places: int = 2) -> str:
    if math.isnan(value):
        return "undefined"
    return f"{round(value, places) + 0.0:,.{places}f}".replace("-", "−")


def readable(value: float, digits: int = 4) -> str:
    """So many digits at most, with separators and, short of extremes, no exponent."""
    number = float(f"{value:.{digits}g}")
    if number and not 1e-7 <= abs(number) < 1e15:
        return repr(number).replace("-", "−")
    units, point, fraction = np.format_float_positional(abs(number), trim="-").partition(".")
    return f"{'−' * (number < 0)}{int(units):,}{point}{fraction}"


def amount(value: float) -> str:
    """A sum in anyone's units: whole if it is large, and otherwise to three digits."""
    return decimal(value, 0) if abs(value) >= 100 else readable(value, 3)


def whole(value: float) -> str:
    return f"{value:,.0f}"


def significant(value: float, digits: int = 2) -> str:
    """Two decimals, or as many more as a small number needs."""
    small = -math.floor(math.log10(abs(value))) if math.isfinite(value) and value else 0
    return decimal(value, max(2, small + digits - 1))


def exact(value: float) -> str:
    """A number that someone typed."""
    return f"{value + 0.0:,.10g}".replace("-", "−")
