"""Rows drawn in or rubbed out by hand."""

from collections.abc import Iterable

import numpy as np

from cart.data.populations import Rows

ERASER = 0.45  # radius
type Edit = tuple[str, float, float]  # "positive", "negative", "erase" or "clear", then x and y


def edited(rows: Rows, edits: Iterable[Edit]) -> Rows:
    """The rows after each edit in turn."""
    X, y = rows
    for tool, *point in edits:
        if tool in ("positive", "negative"):
            X, y = np.vstack([X, point]), np.append(y, tool == "positive")
        else:
            far = (X[:, 0] - point[0]) ** 2 + (X[:, 1] - point[1]) ** 2 > ERASER**2
            kept = np.flatnonzero(far & (tool == "erase"))
            X, y = X.take(kept, axis=0), y[kept]
    return Rows(X, y)
