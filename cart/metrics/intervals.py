"""How far a metric might be from the truth, given how few cases it was measured on."""

import math
from functools import cache
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cart.checks import Floats, one_of
from cart.metrics.confusion import CELLS, METRICS, Confusion, Confusions, ratio

Z = 1.959963984540054  # 95% of a normal distribution lies within this many standard deviations


@overload
def wilson(successes: float, trials: float) -> tuple[float, float]: ...
@overload
def wilson(successes: NDArray[Any], trials: ArrayLike) -> tuple[Floats, Floats]: ...
def wilson(successes: ArrayLike, trials: ArrayLike) -> tuple[Any, Any]:
    """Wilson's 95% interval for a proportion, as (low, high); nan with no trials."""
    k, n = np.broadcast_arrays(np.asarray(successes, float), np.asarray(trials, float))
    bad = ~((k >= 0) & (k <= n) & np.isfinite(n))
    if bad.any():
        raise ValueError(f"cannot have {k[bad][0]:g} successes in {n[bad][0]:g} trials")
    low, high = _rate(k, n, -Z), _rate(k, n, Z)
    return (low, high) if k.ndim else (float(low), float(high))


def interval(
    confusion: Confusion, metric: str, prevalence: float | None = None
) -> tuple[float, float]:
    """A 95% interval for a metric, as (low, high); nan where the metric is undefined.

    The cells must be counts of cases. With `prevalence`, or after `at_prevalence`, the interval is
    for the metric restated there, and is as wide as the original counts leave it.

    A plain proportion gets Wilson's interval. Every other metric depends on three rates that are
    measured independently: recall, specificity and prevalence. Its interval is the range it takes
    as those three stray together by a total of Z standard errors.
    """
    c = confusion.counted
    if prevalence is None and c is not confusion:
        prevalence = confusion.prevalence
    if any(getattr(c, cell) % 1 for cell in CELLS):
        raise ValueError(
            f"an interval needs whole counts of cases, not weights or shares as in {c}. "
            "Count without weights, and pass prevalence= to restate the result"
        )
    one_of("metric", metric, METRICS)
    estimate = getattr(c if prevalence is None else c.at_prevalence(prevalence), metric)
    if math.isnan(estimate):
        return math.nan, math.nan
    proportions = {
        "accuracy": (c.tp + c.tn, c.total),
        "prevalence": (c.positives, c.total),
        "recall": (c.tp, c.positives),
        "specificity": (c.tn, c.negatives),
        "precision": (c.tp, c.tp + c.fp),
        "npv": (c.tn, c.tn + c.fn),
    }
    if prevalence is None and metric in proportions:
        return wilson(*proportions[metric])

    z = Z * _directions()
    # A class with no cases could have any rate at all.
    recall = _rate(c.tp, c.positives, z[0]) if c.positives else z[0] > 0
    specificity = _rate(c.tn, c.negatives, z[1]) if c.negatives else z[1] > 0
    share = _rate(c.positives, c.total, z[2]) if prevalence is None else prevalence
    plausible = Confusions(
        tp=share * recall,
        fn=share * (1.0 - recall),
        fp=(1 - share) * (1.0 - specificity),
        tn=(1 - share) * specificity,
    )
    values = np.append(getattr(plausible, metric), estimate)
    return float(np.fmin.reduce(values)), float(np.fmax.reduce(values))


def _rate[Value: (float, Floats)](successes: Value, trials: Value, z: float | Floats) -> Any:
    """The true rate that lies z of its own standard errors above the measured one."""
    spread = np.sqrt(ratio(successes * (trials - successes), trials) + z * z / 4)
    rate = (successes + (z * z / 2 + z * spread)) / (trials + z * z)
    # Rounding must not leave 1 out of the interval when every trial succeeded.
    return np.where((successes == trials) & (trials > 0) & (z >= 0), 1.0, np.clip(rate, 0, 1))


@cache
def _directions() -> Floats:
    """Unit vectors in every direction, (3, 866): a grid on a cube, drawn in to the sphere."""
    grid = np.indices((13, 13, 13)).reshape(3, -1) - 6.0
    surface = grid[:, np.abs(grid).max(axis=0) == 6]
    return np.asarray(surface / np.sqrt((surface**2).sum(axis=0)))
