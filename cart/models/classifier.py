"""What every model shares: input checks, class weights, and calls from scores."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cart import checks
from cart.checks import Flags, Floats
from cart.models.conventions import Estimator, flattened, not_fitted
from cart.steps import Steps, finish

type ClassWeight = str | dict[Any, float] | None


def sigmoid(log_odds: Floats) -> Floats:
    odds_against: Floats = np.exp(-log_odds.clip(-700, 700))
    return 1 / (1 + odds_against)


class Classifier(Estimator, ABC):
    """A model of two classes. A subclass says how it learns and how it scores a row."""

    class_weight: ClassWeight

    @abstractmethod
    def fit_steps(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Steps[Self]:
        """`fit` as a generator that yields its progress."""

    @abstractmethod
    def predict_proba(self, X: ArrayLike) -> Floats:
        """(rows, 2): the scores of `classes_[0]` and of `classes_[1]`."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from X (rows, columns) and y (rows,). `classes_` gets the labels, sorted."""
        return finish(self.fit_steps(X, flattened(y), sample_weight))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """`classes_[1]` where its score is at least 0.5, and `classes_[0]` elsewhere."""
        called = self.predict_proba(X)[:, 1] >= 0.5
        return np.asarray(self.classes_[called.astype(np.intp)])

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Accuracy, as scikit-learn expects. With a rare class, look at `cart.metrics` too."""
        called = self.predict(X)
        right = called == checks.as_labels(flattened(y), len(called))
        return float(np.average(right, weights=checks.as_weights(sample_weight, len(called))))

    def _fitted_to(self, X: ArrayLike, table: Floats, classes: NDArray[Any]) -> Self:
        self.classes_, self.n_features_in_ = classes, table.shape[1]
        self._column_names = _column_names(X)
        return self

    def _check_rows(self, X: ArrayLike) -> Floats:
        if not hasattr(self, "classes_"):
            raise not_fitted(f"this {type(self).__name__} is not fitted yet: call fit first")
        table, names = checks.as_features(X), _column_names(X)
        if table.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {table.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input"
            )
        if names and self._column_names and names != self._column_names:
            raise ValueError(
                f"X has the columns {names}, but the model was fitted on {self._column_names}"
            )
        return table


def _column_names(X: ArrayLike) -> list[str]:
    return [name for name in getattr(X, "columns", []) if isinstance(name, str)]


def weigh_classes(
    class_weight: ClassWeight, classes: NDArray[Any], positive: Flags, weight: Floats
) -> Floats:
    """Multiply each row's weight by that of its class."""
    labels = classes.tolist()
    totals = np.bincount(positive, weight)
    if totals.min() == 0:
        raise ValueError(f"sample_weight is 0 for every row of class {labels[totals.argmin()]!r}")
    if class_weight is None:
        return weight
    if not isinstance(class_weight, dict):
        checks.one_of("class_weight (if not None or a dict)", class_weight, ["balanced"])
        return np.where(positive, weight * (totals[0] / totals[1]), weight)
    for label, value in class_weight.items():
        if label not in labels:
            raise ValueError(f"class_weight names {label!r}, but the classes are {labels}")
        checks.number(f"class_weight[{label!r}]", value, 0, strict=True)
    return weight * np.where(positive, *(class_weight.get(label, 1) for label in labels[::-1]))
