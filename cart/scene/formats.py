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


def tally(value: float) -> str:
    """A count, which may be fractional once it is restated at another prevalence."""
    return whole(value) if value >= 100 else f"{value:.1f}".removesuffix(".0")
