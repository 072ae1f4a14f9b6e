"""The samplers: each takes X (rows, columns) and y (rows,), and returns new ones.

y may hold any two labels. The rarer is the positive class; if they are equally common, the later
in sorted order is. Rows keep their order, and new rows come after them. `ratio` is the
number of positives to end with for each negative; rows that have more already are left as they are.
"""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cart.checks import Flags, Floats, as_features, seed, sizes_at, two_classes
from cart.resample.links import tomek_links
from cart.resample.synthetic import Synthetic, adasyn_points, smote_points

type Resampled = tuple[Floats, NDArray[Any]]


class ResampleWarning(UserWarning):
    """A sampler could not do quite what was asked, and says what it did."""


def oversample(
    X: ArrayLike, y: ArrayLike, *, ratio: float = 1.0, random_state: int | None = 0
) -> Resampled:
    """Add copies of positives, drawn at random, up to the ratio."""
    X, y, positive = _checked(X, y)
    rng = np.random.default_rng(seed(random_state))
    positives = np.flatnonzero(positive)
    wanted, _ = sizes_at(ratio, len(positives), len(y) - len(positives))
    copies = positives[rng.integers(len(positives), size=wanted - len(positives))]
    rows = np.append(np.arange(len(y)), copies)
    return X.take(rows, axis=0), y[rows]


def undersample(
    X: ArrayLike, y: ArrayLike, *, ratio: float = 1.0, random_state: int | None = 0
) -> Resampled:
    """Keep every positive, and negatives for the ratio, drawn at random without replacement."""
    X, y, positive = _checked(X, y)
    rng = np.random.default_rng(seed(random_state))
    keep = positive.copy()
    _, wanted = sizes_at(ratio, int(positive.sum()), int((~positive).sum()))
    keep[rng.choice(np.flatnonzero(~positive), size=wanted, replace=False)] = True
    return X[keep], y[keep]


def smote(
    X: ArrayLike,
    y: ArrayLike,
    *,
    ratio: float = 1.0,
    k_neighbors: int = 5,
    random_state: int | None = 0,
    categorical: ArrayLike | None = None,
    standardise: bool = False,
) -> Resampled:
    """Add points between neighbouring positives up to the ratio.

    `categorical` picks columns, by index or by mask, whose values are codes for categories.
    `standardise` finds neighbours as if every other column had the same spread.
    """
    distance = {"categorical": categorical, "standardise": standardise}
    draws = {"ratio": ratio, "k_neighbors": k_neighbors, "random_state": random_state}
    return _extend("SMOTE", smote_points, X, y, **draws, **distance)


def adasyn(
    X: ArrayLike,
    y: ArrayLike,
    *,
    ratio: float = 1.0,
    k_neighbors: int = 5,
    random_state: int | None = 0,
    categorical: ArrayLike | None = None,
    standardise: bool = False,
) -> Resampled:
    """Like `smote`, with most of the new points beside positives that have negative neighbours."""
    distance = {"categorical": categorical, "standardise": standardise}
    draws = {"ratio": ratio, "k_neighbors": k_neighbors, "random_state": random_state}
    return _extend("ADASYN", adasyn_points, X, y, **draws, **distance)


def tomek(
    X: ArrayLike, y: ArrayLike, *, categorical: ArrayLike | None = None, standardise: bool = False
) -> Resampled:
    """Remove the negative of every Tomek link. This cleans the border; it does not balance."""
    X, y, positive = _checked(X, y)
    negatives = tomek_links(X, positive, categorical=categorical, standardise=standardise)[:, 0]
    return np.delete(X, negatives, axis=0), np.delete(y, negatives)


def _checked(X: ArrayLike, y: ArrayLike) -> tuple[Floats, NDArray[Any], Flags]:
    """X, y, and which rows are of the rarer class."""
    features = as_features(X)
    _, second = two_classes(y, len(features))
    return features, np.asarray(y), second if 2 * second.sum() <= len(second) else ~second


def _extend(
    name: str, points: Callable[..., Synthetic], X: ArrayLike, y: ArrayLike, **options: Any
) -> Resampled:
    X, y, positive = _checked(X, y)
    new = points(X, positive, **options)
    if positive.sum() == 1 and len(y) > 2:
        raise ValueError(
            f"{name} needs at least 2 rows of the rarer class, but {y[positive].item(0)!r} has "
            "only 1; oversample can copy it"
        )
    for note in new.notes:
        warnings.warn(f"{name}: {note}", ResampleWarning, stacklevel=3)
    return np.vstack([X, new.points]), np.append(y, y[new.parent])
