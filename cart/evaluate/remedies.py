"""The remedies for imbalance. Some change the training rows, and some change the model.

One that is listed in REMEDIES appears in the lab, the comparison and the command.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cart import checks
from cart.checks import Flags, Floats
from cart.data.splits import rarer
from cart.evaluate.linear import ScaledLogistic
from cart.models import AdaBoost, DecisionTree, GradientBoosting, RandomForest
from cart.resample import (
    Synthetic,
    adasyn_points,
    oversample,
    smote_points,
    tomek_links,
    undersample,
)

MODELS: dict[str, Callable[..., Any]] = {
    "tree": DecisionTree,
    "forest": RandomForest,
    "adaboost": AdaBoost,
    "gradient": GradientBoosting,
    "logistic": ScaledLogistic,
}


class Prepared(NamedTuple):
    """The rows to train on, and how they differ from the ones given."""

    X: Floats
    y: Flags
    notes: tuple[str, ...] = ()
    synthetic: Synthetic | None = None
    removed: Floats | None = None  # (removed, columns)


class Options(NamedTuple):
    """What a remedy may need to know besides the rows."""

    k: int
    seed: int
    categorical: ArrayLike | None
    ratio: float = 1.0  # rare rows for each common one, afterwards


@dataclass(frozen=True, eq=False)
class Remedy:
    name: str  # in links, options and JSON
    label: str
    resample: Callable[[Floats, Flags, Options], Prepared] | None = None
    class_weight: str | None = None
    sampling: str | None = None  # how a forest draws its bags, in place of `resample`
    uses_k: bool = False
    any_model_label: str = ""  # where `label` would be true of a forest only
    uses_ratio: bool = False


def _balance(sampler: Callable[..., Any], X: Floats, y: Flags, options: Options) -> Prepared:
    return Prepared(*sampler(X, y, ratio=options.ratio, random_state=options.seed))


def _synthesise(make: Callable[..., Synthetic], X: Floats, y: Flags, options: Options) -> Prepared:
    k, seed, codes, ratio = options
    new = make(
        X,
        rarer(y),
        ratio=ratio,
        k_neighbors=k,
        random_state=seed,
        categorical=codes,
        standardise=True,
    )
    return Prepared(np.vstack([X, new.points]), np.append(y, y[new.parent]), new.notes, new)


def _remove_links(X: Floats, y: Flags, options: Options) -> Prepared:
    gone = tomek_links(X, rarer(y), categorical=options.categorical, standardise=True)[:, 0]
    return Prepared(np.delete(X, gone, 0), np.delete(y, gone), removed=X[gone])


_ROS, _RUS = partial(_balance, oversample), partial(_balance, undersample)
REMEDIES = {
    remedy.name: remedy
    for remedy in [
        Remedy("plain", "Plain"),
        Remedy("weights", "Class weights", class_weight="balanced"),
        Remedy(
            "ros",
            "ROS bagging",
            _ROS,
            sampling="ros",
            any_model_label="Oversample (ROS)",
            uses_ratio=True,
        ),
        Remedy(
            "rus",
            "RUS bagging",
            _RUS,
            sampling="rus",
            any_model_label="Undersample (RUS)",
            uses_ratio=True,
        ),
        Remedy("smote", "SMOTE", partial(_synthesise, smote_points), uses_k=True, uses_ratio=True),
        Remedy(
            "adasyn", "ADASYN", partial(_synthesise, adasyn_points), uses_k=True, uses_ratio=True
        ),
        Remedy("tomek", "Tomek links", _remove_links),
    ]
}


def own_remedy(resample: Callable[..., Any], name: str = "own", label: str = "Your code") -> Remedy:
    """A remedy from `resample(X, y, rng)`, which returns new `X, y`. y is True for positives."""

    def checked(X: Floats, y: Flags, options: Options) -> Prepared:
        result = resample(X.copy(), y.copy(), np.random.default_rng(options.seed))
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise ValueError(f"resample must return X, y, but it returned {type(result).__name__}.")
        new_X = checks.as_features(result[0])
        labels, new_y = checks.two_classes(result[1], len(new_X))
        if labels.tolist() != [0, 1]:
            raise ValueError(f"y must hold True and False, or 1 and 0, not {labels.tolist()}.")
        if new_X.shape[1] != X.shape[1]:
            raise ValueError(f"X must keep its {X.shape[1]} columns, but it has {new_X.shape[1]}.")
        return Prepared(new_X.copy(), new_y)

    return Remedy(name, label, checked)


def as_remedy(given: str | Remedy) -> Remedy:
    if isinstance(given, Remedy):
        return given
    return REMEDIES[checks.one_of("remedy", given, REMEDIES)]


def prepare(
    remedy: str | Remedy,
    X: ArrayLike,
    y: ArrayLike,
    k: int = 5,
    seed: int = 0,
    categorical: ArrayLike | None = None,
    model: str = "forest",
    ratio: float = 1.0,
) -> Prepared:
    """Do a remedy's work on training rows. Neighbours are found on standardised columns."""
    remedy, rows = as_remedy(remedy), checks.as_features(X)
    _, positive = checks.two_classes(y, len(rows))
    if remedy.resample is None or (remedy.sampling and model == "forest"):
        return Prepared(rows, positive)
    return remedy.resample(rows, positive, Options(k, seed, categorical, ratio))


def model_for(
    remedy: str | Remedy, model: str = "forest", ratio: float = 1.0, **options: Any
) -> Any:
    """An unfitted model that does a remedy's work on weights or bags."""
    remedy = as_remedy(remedy)
    if remedy.class_weight:
        options["class_weight"] = remedy.class_weight
    if remedy.sampling and model == "forest":
        options |= {"sampling": remedy.sampling, "ratio": ratio}
    return MODELS[checks.one_of("model", model, MODELS)](**options)
