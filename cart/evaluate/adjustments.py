"""From a model's own scores to those that are reported. No adjustment changes the rows' order."""

from collections.abc import Callable
from functools import partial

import numpy as np

from cart.checks import Flags, Floats
from cart.evaluate.remedies import Remedy
from cart.evaluate.sources import Holdout
from cart.metrics import correct_prior
from cart.models import LogisticRegression
from cart.models.classifier import sigmoid

type Adjust = Callable[[Floats], Floats]
MARGIN = 0.001  # keeps the log-odds of a score of 0 or 1 finite


def undo_thinning(data: Holdout, remedy: Remedy, ratio: float, resampled: Flags) -> Adjust:
    """Restate scores at the balance that the remedy would have left had no row been thinned."""
    if data.unthinned is None or remedy.class_weight:
        return np.asarray
    trained, actual = float(data.train.y.mean()), data.unthinned
    if remedy.uses_ratio:
        least = ratio / (1 + ratio)
        trained, actual = (min(max(share, least), 1 - least) for share in (trained, actual))
    elif abs(resampled.mean() / trained - 1) > 0.2:  # someone's own code has set the balance
        return np.asarray
    return partial(correct_prior, trained=trained, actual=actual)


def calibrated(adjust: Adjust, y: Flags, score: Floats) -> Adjust:
    """`adjust`, then Platt's scaling: a logistic regression of unseen labels on their log-odds."""
    line = LogisticRegression().fit(_log_odds(score)[:, None], y)
    slope, intercept = float(line.coef_[0, 0]), float(line.intercept_[0])
    if slope < MARGIN:  # the scores said nothing, so every row gets about the prevalence
        slope, intercept = MARGIN, float(np.log(y.sum() / (~y).sum()))
    return lambda raw: sigmoid(slope * _log_odds(adjust(raw)) + intercept)


def _log_odds(score: Floats) -> Floats:
    return np.asarray(np.log((score + MARGIN) / (1 - score + MARGIN)))
