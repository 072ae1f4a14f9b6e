"""Whether scores can be read as probabilities, and two ways to mend them."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Floats, Label, as_finite, number, whole
from cart.metrics.inputs import by_score, probabilities, scored


class Reliability(NamedTuple):
    """One entry for each bin that holds any weight."""

    score: Floats  # the mean score
    observed: Floats  # the share that is positive
    weight: Floats  # the number of rows, or the sum of their weights


def brier(
    y: ArrayLike,
    score: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    positive: Label | None = None,
) -> float:
    """The mean squared gap between the score and what happened. Less is better."""
    actual, scores, weight = scored(y, score, sample_weight, positive)
    return float((weight * (probabilities(scores) - actual) ** 2).sum() / weight.sum())


def reliability(
    y: ArrayLike,
    score: ArrayLike,
    bins: int = 10,
    sample_weight: ArrayLike | None = None,
    *,
    positive: Label | None = None,
) -> Reliability:
    """Mean score beside the share of positives, in bins of equal width from 0 to 1."""
    actual, scores, weight = scored(y, score, sample_weight, positive)
    edges = np.linspace(0, 1, whole("bins", bins) + 1)
    which = np.searchsorted(edges[1:-1], probabilities(scores))
    total = np.bincount(which, weight).astype(np.float64)
    used = total > 0
    return Reliability(
        score=np.bincount(which, weight * scores)[used] / total[used],
        observed=np.bincount(which, weight * actual)[used] / total[used],
        weight=total[used],
    )


def correct_prior(score: ArrayLike, *, trained: float, actual: float) -> Floats:
    """Restate scores learnt at prevalence `trained` for prevalence `actual`, by Bayes' rule."""
    trained = number("trained", trained, 0, 1, strict=True)
    actual = number("actual", actual, 0, 1, strict=True)
    scores = probabilities(as_finite(score, "score", np.ndim(score)))
    positive = scores * (actual / trained)
    negative = (1 - scores) * ((1 - actual) / (1 - trained))
    return positive / (positive + negative)


class Isotonic:
    """The closest map from score to probability that never falls.

    Fit it on rows that the model was not trained on.
    """

    scores_: Floats
    probabilities_: Floats

    def fit(
        self,
        score: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        positive: Label | None = None,
    ) -> Self:
        """Pool neighbouring scores until the share of positives rises from pool to pool."""
        scores, positives, negatives = by_score(y, score, sample_weight, positive)
        first = np.arange(len(scores))  # where each pool starts
        while True:
            share = positives / (positives + negatives)
            rises = np.flatnonzero(np.append(True, share[1:] > share[:-1]))
            if len(rises) == len(first):
                break
            first = first[rises]
            positives = np.add.reduceat(positives, rises)
            negatives = np.add.reduceat(negatives, rises)
        last = np.append(first[1:], len(scores)) - 1
        self.scores_ = scores[np.column_stack([first, last]).ravel()]
        self.probabilities_ = np.repeat(share, 2)
        return self

    def predict(self, score: ArrayLike) -> Floats:
        """Probabilities, shaped like `score`: level in a pool, a straight line between pools."""
        if not hasattr(self, "scores_"):
            raise ValueError("this Isotonic is not fitted yet; call fit first")
        scores = as_finite(score, "score", np.ndim(score))
        return np.interp(scores, self.scores_, self.probabilities_)
