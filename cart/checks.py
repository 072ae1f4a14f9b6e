"""Turn what callers pass into clean arrays, or say exactly what is wrong with it.

Some messages include scikit-learn's phrase for the fault, which its estimator checks look for.
"""

import math
import sys
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.signedinteger[Any]]
type Flags = NDArray[np.bool_]
Label = str | int | float | np.generic

# Pairs of labels that say which of them is positive: the second. Letter case does not matter.
OBVIOUS = [
    *((0, 1), (-1, 1), ("0", "1"), ("-1", "1"), ("false", "true")),
    *(("no", "yes"), ("n", "y"), ("negative", "positive"), ("neg", "pos")),
]


class NotNumbersError(ValueError, TypeError):
    """An array holds something other than real numbers."""


def as_floats(values: ArrayLike, name: str) -> Floats:
    """A float64 array of any shape, with NaN for None and for pandas' missing values."""
    if hasattr(type(values), "toarray"):
        raise NotNumbersError(f"{name} is sparse, which is not supported: pass {name}.toarray()")
    if getattr(getattr(values, "dtype", None), "kind", None) == "c":
        raise NotNumbersError(f"{name} must hold only real numbers. Complex data not supported")
    try:
        try:
            return np.asarray(values, dtype=np.float64)
        except TypeError:
            cells, pandas = np.asarray(values, dtype=object), sys.modules.get("pandas")
            return np.where(pandas.isna(cells) if pandas else False, np.nan, cells).astype(float)
    except (TypeError, ValueError) as error:
        raise NotNumbersError(f"{name} must hold only numbers: {error}") from None


def as_finite(values: ArrayLike, name: str, ndim: int) -> Floats:
    """A float64 array with `ndim` axes, at least one value, and no NaN or infinity."""
    array = as_floats(values, name)
    if array.shape[:1] == (0,):
        raise ValueError(f"{name} has no rows")
    if array.ndim != ndim:
        wanted = "(rows, columns)" if ndim == 2 else "(rows,)"
        advice = ". Reshape your data: reshape(-1, 1) makes one column, reshape(1, -1) one row"
        raise ValueError(
            f"{name} must have shape {wanted}, not {array.shape}{advice * (0 < array.ndim < ndim)}"
        )
    if array.size == 0:
        found = f"0 feature(s) (shape={array.shape}) while a minimum of 1 is required."
        raise ValueError(f"{name} has no columns: {found}")
    if not np.isfinite(array).all():
        at = tuple(int(i) for i in np.argwhere(~np.isfinite(array))[0])
        value = "NaN (missing)" if np.isnan(array[at]) else f"{array[at]} (infinity)"
        raise ValueError(f"{name}{list(at)} is {value}; every value must be finite")
    return array


def as_features(X: ArrayLike) -> Floats:
    """X as (rows, columns)."""
    return as_finite(X, "X", 2)


def as_labels(y: ArrayLike, rows: int, name: str = "y") -> NDArray[Any]:
    """y as (rows,), all text or all numbers, with nothing missing."""
    labels = np.asarray(y)
    if labels.ndim != 1:
        raise ValueError(f"{name} should be a 1d array, (rows,), not {labels.shape}")
    if len(labels) != rows:
        raise ValueError(f"{name} has {len(labels)} labels for {rows} rows")
    if labels.dtype.kind == "f":
        as_finite(labels, name, 1)
    elif labels.dtype.kind in "OMm":
        for row, label in enumerate(labels):
            if not isinstance(label, Label) or label != label:
                raise ValueError(f"{name}[{row}] is {label!r}; every row needs a label")
            if isinstance(label, str) != isinstance(labels[0], str):
                raise ValueError(f"{name} mixes text and numbers: {[labels[0], label]}")
    return labels


def two_classes(y: ArrayLike, rows: int) -> tuple[NDArray[Any], Flags]:
    """The two labels in sorted order, and which rows have the second."""
    labels = as_labels(y, rows)
    classes = _classes(labels)
    if len(classes) < 2:
        raise ValueError(f"y must have two classes, but has only one class: {classes.tolist()}")
    return classes, labels == classes[1]


def positive_rows(y: ArrayLike, rows: int, positive: Label | None = None) -> Flags:
    """Which rows have the label `positive`. It may be left out only where it is `OBVIOUS`.

    A sample may hold just one of the two classes.
    """
    labels = as_labels(y, rows)
    if positive is None and labels.dtype.kind in "biuf" and ((labels == 0) | (labels == 1)).all():
        return labels.astype(bool)  # the usual case needs no sorting
    classes = _classes(labels).tolist()
    if positive is None:
        plain = [label.lower() if isinstance(label, str) else label for label in classes]
        pair = next((pair for pair in OBVIOUS if set(plain) <= set(pair)), None)
        if pair is None or len(set(plain)) < len(plain):
            found = "only one class" if len(classes) == 1 else "the classes"
            choices = " or ".join(f"positive={label!r}" for label in classes)
            raise ValueError(f"y has {found} {classes}; name the positive label, as in {choices}")
        chosen = [label == pair[1] for label in plain]
    elif not isinstance(positive, Label) or (len(classes) == 2 and positive not in classes):
        raise ValueError(f"positive must be one of y's labels {classes}, not {positive!r}")
    else:
        chosen = [label == positive for label in classes]
    return np.where(labels == classes[0], chosen[0], chosen[-1])


def _classes(labels: NDArray[Any]) -> NDArray[Any]:
    classes, _ = np.unique(labels, return_counts=True)  # this form loads no numpy.ma
    if len(classes) > 2:
        continuous = classes.dtype.kind == "f" and (classes % 1).any()
        raise ValueError(
            f"y must have two classes, but has {len(classes)} "
            f"{'continuous values' if continuous else 'classes'}: {classes[:5].tolist()}. "
            "Only binary classification is supported."
        )
    return classes


def column_mask(categorical: ArrayLike | None, columns: int) -> Flags:
    """Which columns `categorical` picks, by index or by a mask of booleans: (columns,)."""
    chosen = np.asarray([] if categorical is None else categorical)
    if chosen.dtype.kind == "b" and chosen.shape == (columns,):
        return chosen
    indices = chosen.dtype.kind in "iu" and ((chosen >= -columns) & (chosen < columns)).all()
    if chosen.ndim != 1 or (chosen.size and not indices):
        raise ValueError(
            f"categorical must be a list of indices into the {columns} columns, "
            f"or a mask of {columns} booleans, not {categorical!r}"
        )
    mask = np.zeros(columns, dtype=bool)
    mask[chosen.astype(np.intp)] = True
    if mask.sum() < len(chosen) or (len(chosen) == columns and set(chosen.tolist()) <= {0, 1}):
        raise ValueError(
            f"categorical={categorical!r} could be a mask or indices. Write a mask as True or "
            f"False for each of the {columns} columns, and give an index only once"
        )
    return mask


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
        raise ValueError("sample_weight is 0 for every row; some weight must be above zero")
    return weight


def whole(name: str, value: object, least: int = 1) -> int:
    """An option that must be a whole number."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def seed(random_state: object) -> int:
    """A whole number as it is. None gives a fresh one, and a NumPy generator draws one."""
    if random_state is None or isinstance(
        random_state, np.random.Generator | np.random.RandomState
    ):
        source: Any = random_state
        return int(np.random.default_rng(source).integers(2**31))
    return whole("random_state", random_state, least=0)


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


def ratio(value: object) -> float:
    """How many rare rows a sampler leaves for each common one."""
    if not 0 < (share := number("ratio", value)) <= 1:
        raise ValueError(f"ratio must be above 0 and at most 1, not {share!r}")
    return share


def sizes_at(wanted: object, rare: int, common: int) -> tuple[int, int]:
    """The rare rows after oversampling to a ratio, and the common ones after undersampling.

    Rows that are at that ratio already, or above it, stay as they are.
    """
    share = ratio(wanted)
    return max(rare, int(share * common + 1e-9)), int(min(common, rare / share + 1e-9))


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
