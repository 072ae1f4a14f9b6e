"""Numbers as text."""

import math


def percent(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value:.1%}"


def share(value: float) -> str:
    """A percentage without trailing zeros, for a share that someone chose."""
    return f"{100 * value:.3g}%"


def decimal(value: float, places: int = 2) -> str:
    if math.isnan(value):
        return "undefined"
    return f"{round(value, places) + 0.0:,.{places}f}".replace("-", "−")


def whole(value: float) -> str:
    return f"{value:,.0f}"


def significant(value: float, digits: int = 2) -> str:
    """Two decimals, or as many more as a small number needs."""
    small = -math.floor(math.log10(abs(value))) if math.isfinite(value) and value else 0
    return decimal(value, max(2, small + digits - 1))


def exact(value: float) -> str:
    """A number that someone typed."""
    return f"{value + 0.0:,.10g}".replace("-", "−")
