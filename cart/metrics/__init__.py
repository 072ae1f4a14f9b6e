"""Ways to judge a classifier. A case is called positive when `score >= threshold`.

Whatever takes labels takes `positive=`, the label that a high score stands for. It may be left out
where that is obvious, as with 0 and 1 or "no" and "yes".
A metric that divides by zero is undefined, and comes back as nan.
"""

from cart.metrics.calibration import Isotonic, Reliability, brier, correct_prior, reliability
from cart.metrics.confusion import METRICS, Confusion, Confusions
from cart.metrics.curves import (
    GOALS,
    Sweep,
    average_precision,
    precision_recall_curve,
    roc_auc,
    roc_curve,
)
from cart.metrics.groups import average, by_group
from cart.metrics.intervals import interval, wilson
from cart.metrics.payoffs import Payoffs, net_benefit

__all__ = [
    "GOALS",
    "METRICS",
    "Confusion",
    "Confusions",
    "Isotonic",
    "Payoffs",
    "Reliability",
    "Sweep",
    "average",
    "average_precision",
    "brier",
    "by_group",
    "correct_prior",
    "interval",
    "net_benefit",
    "precision_recall_curve",
    "reliability",
    "roc_auc",
    "roc_curve",
    "wilson",
]
