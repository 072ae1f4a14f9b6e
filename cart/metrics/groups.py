"""Splitting a confusion matrix by group, and averaging several into one number."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Label, as_labels, one_of
from cart.metrics.confusion import CELLS, METRICS, Confusion, ratio
from cart.metrics.inputs import scored


def average(confusions: Iterable[Confusion], metric: str, how: str) -> float:
    """One number for several classes or groups.

    "micro" adds the matrices up first, "macro" counts each one equally, and "weighted" counts each
    by its positives. To average over the two classes, pass `[confusion, confusion.flipped]`.
    """
    one_of("metric", metric, METRICS)
    one_of("how", how, ("micro", "macro", "weighted"))
    parts = list(confusions)
    if not parts:
        raise ValueError("confusions is empty; there is nothing to average")
    if how == "micro":
        pooled = Confusion(**{cell: sum(getattr(part, cell) for part in parts) for cell in CELLS})
        return float(getattr(pooled, metric))
    values = np.array([getattr(part, metric) for part in parts])
    weight = np.array([1 if how == "macro" else part.positives for part in parts], dtype=float)
    return float(ratio((weight * values)[weight > 0].sum(), weight.sum()))


def by_group(
    y: ArrayLike,
    score: ArrayLike,
    threshold: float,
    groups: ArrayLike,
    *,
    positive: Label | None = None,
) -> dict[Any, Confusion]:
    """The confusion matrix of each group, in sorted order. y, score and groups are (rows,)."""
    actual, scores, _ = scored(y, score, None, positive)
    member = as_labels(groups, len(scores), "groups")
    order = np.argsort(member, kind="stable")
    starts = np.flatnonzero(member[order[1:]] != member[order[:-1]]) + 1
    return {
        member.item(rows[0]): Confusion.at(actual[rows], scores[rows], threshold)
        for rows in np.split(order, starts)
    }
