"""Turn what callers pass into clean arrays, or say exactly what is wrong with it."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]


def as_finite(values: ArrayLike, name: str, ndim: int) -> Floats:
    """A float64 array with `ndim` axes, at least one value, and no NaN or infinity."""
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold only numbers: {error}") from None
    if array.shape[:1] == (0,):
        raise ValueError(f"{name} has no rows")
    if array.ndim != ndim:
        wanted = "(rows, columns)" if ndim == 2 else "(rows,)"
        raise ValueError(f"{name} must have shape {wanted}, not {array.shape}")
    if array.size == 0:
        raise ValueError(f"{name} has no columns")
    if not np.isfinite(array).all():
        at = tuple(int(i) for i in np.argwhere(~np.isfinite(array))[0])
        value = "NaN" if np.isnan(array[at]) else f"{array[at]} (infinity)"
        raise ValueError(f"{name}{list(at)} is {value}; every value must be finite")
    return array


def as_features(X: ArrayLike) -> Floats:
    """X as (rows, columns)."""
    return as_finite(X, "X", 2)


def as_labels(y: ArrayLike, rows: int, name: str = "y") -> NDArray[Any]:
    """y as (rows,), all text or all numbers, with nothing missing."""
    labels = np.asarray(y)
    if labels.ndim != 1:
        raise ValueError(f"{name} must have shape (rows,), not {labels.shape}")
    if len(labels) != rows:
        raise ValueError(f"{name} has {len(labels)} labels for {rows} rows")
    if labels.dtype.kind == "f":
        as_finite(labels, name, 1)
    elif labels.dtype.kind in "OMm":
        for row, label in enumerate(labels):
            if not isinstance(label, str | int | float | np.generic) or label != label:
                raise ValueError(f"{name}[{row}] is {label!r}; every row needs a label")
            if isinstance(label, str) != isinstance(labels[0], str):
                raise ValueError(f"{name} mixes text and numbers: {[labels[0], label]}")
    return labels


def two_classes(y: ArrayLike, rows: int) -> tuple[NDArray[Any], Flags]:
    """The two labels in sorted order, and which rows have the second."""
    labels = as_labels(y, rows)
    classes, _ = np.unique(labels, return_counts=True)  # this form loads no numpy.ma
    if len(classes) != 2:
        found = "only one class" if len(classes) == 1 else f"{len(classes)} classes"
        raise ValueError(f"y must have two classes, but has {found}: {classes[:5].tolist()}")
    return classes, labels == classes[1]


def as_weights(sample_weight: ArrayLike | None, rows: int) -> Floats:
    """One weight for each row: none negative, not all zero. None means all equal."""
    if sample_weight is None:
        return np.ones(rows)
    weight = as_finite(sample_weight, "sample_weight", 1)
    if len(weight) != rows:
        raise ValueError(f"sample_weight has {len(weight)} weights for {rows} rows")
    if weight.min() < 0:
        row = int(weight.argmin())
        raise ValueError(f"sample_weight[{row}] is {weight[row]}; weights cannot be negative")
    if weight.max() == 0:
        raise ValueError("sample_weight is 0 for every row")
    return weight


def whole(name: str, value: object, least: int = 1) -> int:
    """An option that must be a whole number."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def number(
    name: str,
    value: object,
    least: float = -math.inf,
    most: float = math.inf,
    *,
    strict: bool = False,  # the bounds themselves are not allowed
    finite: bool = True,
) -> float:
    """An option that must be one number. It comes back as Python's, which cannot overflow."""
    plain = value.item() if isinstance(value, np.generic) else value
    if not isinstance(plain, int | float) or math.isnan(plain):
        raise ValueError(f"{name} must be a number, not {plain!r}")
    if finite and math.isinf(plain):
        raise ValueError(f"{name} must be finite, not {plain}")
    if not (least < plain < most if strict else least <= plain <= most):
        wanted = f"at least {least}" if most == math.inf else f"from {least} to {most}"
        inside = f"above {least}" + ("" if most == math.inf else f" and below {most}")
        raise ValueError(f"{name} must be {inside if strict else wanted}, not {plain!r}")
    return plain


def flag(name: str, value: object) -> bool:
    """An option that must be True or False."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    """An option that must be one of a few words."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value
