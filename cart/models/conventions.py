"""What scikit-learn asks of an estimator, met without importing it."""

import copy
import sys
import warnings
from dataclasses import fields
from importlib import import_module
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import one_of

type Request = bool | str | None  # pass it on, do not, the name that it goes by, or refuse it


class NotFittedError(ValueError, AttributeError):
    """A model was asked for scores before `fit`."""

    def __reduce__(self) -> tuple[Any, ...]:
        return not_fitted, self.args


def not_fitted(message: str) -> NotFittedError:
    """The error to raise. In a program that uses scikit-learn, it is also that library's."""
    if theirs := sys.modules.get("sklearn.exceptions"):
        both = type("NotFittedError", (NotFittedError, theirs.NotFittedError), {})
        error: NotFittedError = both(message)
        return error
    return NotFittedError(message)


def flattened(y: ArrayLike) -> ArrayLike:
    """y as it is or, with a warning, the one column that it has."""
    labels = np.asarray(y)
    if labels.shape[1:] != (1,):
        return labels
    kind = getattr(sys.modules.get("sklearn.exceptions"), "DataConversionWarning", UserWarning)
    warnings.warn("A column-vector y was passed when a 1d array was expected", kind, stacklevel=3)
    return labels[:, 0]


class Estimator:
    """A binary classifier whose options are the fields of a dataclass."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    _fit_request: Request = None
    _score_request: Request = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        for name in params:
            one_of("an option's name", name, self.get_params())
        vars(self).update(params)
        return self

    def set_fit_request(self, *, sample_weight: Request) -> Self:
        """With scikit-learn's metadata routing on, say whether `fit` gets the weights."""
        self._fit_request = sample_weight
        return self

    def set_score_request(self, *, sample_weight: Request) -> Self:
        """The same for `score`."""
        self._score_request = sample_weight
        return self

    # Only scikit-learn calls the rest, so it is already loaded.

    def get_metadata_routing(self) -> Any:
        routing = import_module("sklearn.utils.metadata_routing").MetadataRequest(owner=self)
        routing.fit.add_request(param="sample_weight", alias=self._fit_request)
        routing.score.add_request(param="sample_weight", alias=self._score_request)
        return routing

    def __sklearn_clone__(self) -> Self:
        fresh = type(self)(**copy.deepcopy(self.get_params()))
        vars(fresh).update({k: v for k, v in vars(self).items() if k.endswith("_request")})
        return fresh

    def __sklearn_tags__(self) -> Any:
        utils = import_module("sklearn.utils")
        binary = utils.ClassifierTags(multi_class=False)
        return utils.Tags("classifier", utils.TargetTags(required=True), classifier_tags=binary)
