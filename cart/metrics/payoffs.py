"""What the calls are worth, once each of the four outcomes has a price."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from cart.checks import Floats, number
from cart.metrics.confusion import CELLS, Cells, ratio


@dataclass(frozen=True, kw_only=True)
class Payoffs:
    """The gain from each outcome; a cost is negative. Accuracy is the table 1, 0, 0, 1."""

    tp: float
    fn: float
    fp: float
    tn: float

    def __post_init__(self) -> None:
        for cell in CELLS:
            object.__setattr__(self, cell, number(f"the payoff {cell}", getattr(self, cell)))

    def expected[Value: (float, Floats)](self, cells: Cells[Value]) -> Value:
        """The mean payoff per case, of a `Confusion` or at each threshold of a `Sweep`."""
        gain = self.tp * cells.tp + self.fn * cells.fn + self.fp * cells.fp + self.tn * cells.tn
        return ratio(gain, cells.total)

    @property
    def implied_threshold(self) -> float:
        """The probability from which a positive call pays. It holds for calibrated scores only.

        There is none (nan) if a wrong call pays more than the right one, or if no call matters.
        """
        cost_of_alarm = self.tn - self.fp
        cost_of_miss = self.tp - self.fn
        if cost_of_alarm < 0 or cost_of_miss < 0:
            return math.nan
        return ratio(cost_of_alarm, cost_of_alarm + cost_of_miss)


def net_benefit[Value: (float, Floats)](cells: Cells[Value], threshold: float | Floats) -> Value:
    """Positives found per case, less the false alarms, each priced at the threshold's odds.

    `threshold` is one number, or one for each matrix. From 1 up there are no odds, so it is nan.
    """
    risk = np.asarray(threshold, dtype=np.float64)
    if not (risk >= 0).all():
        raise ValueError(f"threshold must be at least 0, not {risk.min()}")
    if risk.ndim and risk.shape != np.shape(cells.tp):
        raise ValueError(
            f"{risk.size} thresholds for {np.size(cells.tp)} matrices; "
            "Sweep.along(thresholds) gives one matrix for each"
        )
    odds: Any = risk / np.where(risk < 1, 1 - risk, np.nan)
    return ratio(cells.tp - odds * cells.fp, cells.total)
