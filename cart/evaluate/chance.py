"""Whether out-of-fold scores rank the rows better than chance would."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cart.checks import Floats, Ints
from cart.evaluate.estimates import share_below
from cart.evaluate.validation import Pooled

# In standard errors of a rank test. That test takes the scores to be fixed, and would ask for 1.64.
# But each fold's model learnt from the other folds' labels, which can double the variance.
CRITICAL = 2.5
POWER = 0.84  # this many more standard errors, and a real effect is found four times in five
TINY = 1e-12  # stands in for a variance of 0, when all the scores are tied


class Chance(NamedTuple):
    z: float
    hidden_auc: float  # a model with less than this ROC AUC might well not show it on these rows

    @property
    def is_beaten(self) -> bool:
        return self.z > CRITICAL


def against_chance(families: Sequence[Sequence[Pooled]], units: Ints) -> Chance:
    """One rank test of all the models, on each row's mean rank within its fold.

    Each family of like models has an equal say. `units` is (tested rows,): rows with the same
    number are not independent.
    """
    y, fold = families[0][0].y, families[0][0].fold
    terms, variance, pairs, widest = np.zeros(len(y)), 0.0, 0.0, 0.0
    for k in range(fold.max() + 1):
        rows = np.flatnonzero(fold == k)
        rank = np.mean([_mean_rank(models, rows) for models in families], axis=0) - 0.5
        label = y[rows] - y[rows].mean()
        terms[rows] = label * rank
        variance += (label**2).sum() * (rank**2).sum() / (len(rows) - 1)
        pairs += (label**2).sum()  # the terms add up to this times (ROC AUC - 0.5)
        widest += (label**2).sum() / 12  # the variance if no scores are tied
    # A subject's rows tend to err together, which multiplies the variance.
    design_effect = max(1.0, (np.bincount(units, terms) ** 2).sum() / max((terms**2).sum(), TINY))
    z = terms.sum() / math.sqrt(max(variance, TINY) * design_effect)
    hidden = 0.5 + (CRITICAL + POWER) * math.sqrt(widest * design_effect) / pairs
    return Chance(float(z), min(1.0, float(hidden)))


def _mean_rank(models: Sequence[Pooled], rows: Ints) -> Floats:
    return np.asarray(np.mean([share_below(m.score[rows], m.score[rows]) for m in models], axis=0))
