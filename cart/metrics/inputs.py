"""The checks that the metrics share."""

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Flags, Floats, Label, as_finite, as_weights, positive_rows


def scored(
    y: ArrayLike, score: ArrayLike, sample_weight: ArrayLike | None, positive: Label | None
) -> tuple[Flags, Floats, Floats]:
    """Which rows are positive, their scores and their weights, each (rows,)."""
    scores = as_finite(score, "score", 1)
    return positive_rows(y, len(scores), positive), scores, as_weights(sample_weight, len(scores))


def by_score(
    y: ArrayLike, score: ArrayLike, sample_weight: ArrayLike | None, positive: Label | None
) -> tuple[Floats, Floats, Floats]:
    """The distinct scores, rising, and the weight of the positives and negatives at each."""
    actual, scores, weight = scored(y, score, sample_weight, positive)
    rows = np.flatnonzero(weight > 0)
    if actual[rows].all() or not actual[rows].any():
        label = np.asarray(y)[rows[:1]].tolist()
        where = "" if len(rows) == len(weight) else " with weight above 0"
        raise ValueError(f"y must have two classes, but has only one class{where}: {label}")
    rows = rows[np.argsort(scores[rows], kind="stable")]
    actual, scores, weight = actual[rows], scores[rows], weight[rows]
    first = np.flatnonzero(np.append(True, scores[1:] != scores[:-1]))
    return (
        scores[first],
        np.add.reduceat(weight * actual, first),
        np.add.reduceat(weight * ~actual, first),
    )


def probabilities(score: Floats) -> Floats:
    """Scores that must lie between 0 and 1."""
    outside = score[(score < 0) | (score > 1)]
    if outside.size:
        raise ValueError(f"score must be a probability from 0 to 1, not {outside[0]}")
    return score
