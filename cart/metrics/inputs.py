"""The checks that the metrics share."""

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Flags, Floats, as_finite, as_labels, as_weights, two_classes


def scored(
    y: ArrayLike, score: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[Flags, Floats, Floats]:
    """Which rows are positive, their scores and their weights, each (rows,)."""
    scores = as_finite(score, "score", 1)
    labels = as_labels(y, len(scores))
    # With 0 and 1 the positive class is known, even in a sample that has only one of them.
    if labels.dtype.kind in "biufO" and ((labels == 0) | (labels == 1)).all():
        positive = labels.astype(bool)
    else:
        _, positive = two_classes(labels, len(scores))
    return positive, scores, as_weights(sample_weight, len(scores))


def by_score(
    y: ArrayLike, score: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[Floats, Floats, Floats]:
    """The distinct scores, rising, and the weight of the positives and negatives at each."""
    positive, scores, weight = scored(y, score, sample_weight)
    rows = np.flatnonzero(weight > 0)
    if positive[rows].all() or not positive[rows].any():
        label = np.asarray(y)[rows[:1]].tolist()
        where = "" if len(rows) == len(weight) else " with weight above 0"
        raise ValueError(f"y must have two classes, but has only one class{where}: {label}")
    rows = rows[np.argsort(scores[rows], kind="stable")]
    positive, scores, weight = positive[rows], scores[rows], weight[rows]
    first = np.flatnonzero(np.append(True, scores[1:] != scores[:-1]))
    return (
        scores[first],
        np.add.reduceat(weight * positive, first),
        np.add.reduceat(weight * ~positive, first),
    )


def probabilities(score: Floats) -> Floats:
    """Scores that must lie between 0 and 1."""
    outside = score[(score < 0) | (score > 1)]
    if outside.size:
        raise ValueError(f"score must be a probability from 0 to 1, not {outside[0]}")
    return score
