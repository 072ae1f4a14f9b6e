"""What all four models share: input checks, class weights and scoring."""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cart import checks
from cart.checks import Flags, Floats
from cart.models.conventions import Estimator, flattened, not_fitted
from cart.models.paint import total_at_rows, total_on_grid
from cart.models.trees import Trees
from cart.models.vectorised.arrays import below_one
from cart.models.vectorised.training import Training
from cart.steps import Steps, finish

ClassWeight = str | dict[Any, float] | None
MaxFeatures = int | float | str | None


class Model(Estimator, ABC):
    """A sum of trees. A subclass says how to grow them and how their total becomes a score."""

    max_depth: int | None
    min_samples_leaf: int
    max_features: MaxFeatures
    class_weight: ClassWeight
    random_state: int | None

    @abstractmethod
    def _grow(self, training: Training, y: Flags, weight: Floats) -> Steps[Trees]: ...

    def _link(self, total: Floats) -> Floats:
        """The score, from the total of the trees' leaf values."""
        return total / len(self.trees_.roots)

    def _largest_total(self) -> float:
        return len(self.trees_.roots)

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from X (rows, columns) and y (rows,). `classes_` gets the labels, sorted."""
        return finish(self.fit_steps(X, flattened(y), sample_weight))

    def fit_steps(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Steps[Self]:
        """`fit` as a generator that yields its progress."""
        table = checks.as_features(X)
        classes, positive = checks.two_classes(y, len(table))
        weight = checks.as_weights(sample_weight, len(table))
        weight = _weigh_classes(self.class_weight, classes, positive, below_one(weight))
        training = Training(
            table,
            math.inf if self.max_depth is None else checks.whole("max_depth", self.max_depth),
            checks.whole("min_samples_leaf", self.min_samples_leaf),
            _count_features(self.max_features, table.shape[1]),
            checks.seed(self.random_state),
        )
        self.trees_ = yield from self._grow(training, positive, weight)
        self.classes_, self.n_features_in_ = classes, table.shape[1]
        self._column_names = _column_names(X)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """(rows, 2): the scores of `classes_[0]` and of `classes_[1]`."""
        table = self._check_rows(X)
        score = self._link(total_at_rows(self.trees_, self._largest_total(), table))
        return np.column_stack([1 - score, score])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """`classes_[1]` where its score is at least 0.5, and `classes_[0]` elsewhere."""
        called = self.predict_proba(X)[:, 1] >= 0.5
        return np.asarray(self.classes_[called.astype(np.intp)])

    def staged_predict_proba(self, X: ArrayLike) -> Iterator[Floats]:
        """`predict_proba` after the first tree, the first two, and so on."""
        table, total = self._check_rows(X), np.zeros(1)
        for count in range(1, len(self.trees_.roots) + 1):
            newest = self.trees_.only(count - 1, count)
            total = total + newest.value[newest.leaves(table)[0]]
            score = self.first(count)._link(total)
            yield np.column_stack([1 - score, score])

    def paint(
        self,
        xs: ArrayLike,
        ys: ArrayLike,
        columns: tuple[int, int] = (0, 1),
        others: ArrayLike = (0, 0),
    ) -> Floats:
        """The positive score at every (x, y) of two rising axes: (len(ys), len(xs)).

        With more than two columns, `columns` says which two, and the row `others` fills the rest.
        """
        (row,) = self._check_rows(np.reshape(others, (1, -1)))
        if len(set(columns) & set(range(len(row)))) != 2:
            raise ValueError(f"columns must be two of the {len(row)} columns, not {columns}")
        trees = self.trees_.sliced(columns, row)
        across, up = checks.as_finite(xs, "xs", 1), checks.as_finite(ys, "ys", 1)
        if (np.diff(across) < 0).any() or (np.diff(up) < 0).any():
            raise ValueError("xs and ys must each be in rising order")
        return self._link(total_on_grid(trees, self._largest_total(), across, up))

    def first(self, count: int) -> Self:
        """The model as it stood after `count` trees."""
        shorter = copy.copy(self)
        shorter.trees_ = self.trees_.only(0, checks.whole("count", count))
        return shorter

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Accuracy, as scikit-learn expects. With a rare class, look at `cart.metrics` too."""
        called = self.predict(X)
        right = called == checks.as_labels(flattened(y), len(called))
        return float(np.average(right, weights=checks.as_weights(sample_weight, len(called))))

    def _check_rows(self, X: ArrayLike) -> Floats:
        if not hasattr(self, "trees_"):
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


def _weigh_classes(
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


def _count_features(option: MaxFeatures, columns: int) -> int:
    named = {None: columns, "sqrt": math.sqrt(columns), "log2": math.log2(columns)}
    if isinstance(option, str | None) and option in named:
        return max(1, int(named[option]))
    if isinstance(option, float) and 0 < option <= 1:
        return max(1, int(option * columns))
    if isinstance(option, int | np.integer) and option is not True and 1 <= option <= columns:
        return int(option)
    raise ValueError(
        f"max_features must be None, 'sqrt', 'log2', a share up to 1.0 or a count from 1 to "
        f"{columns}, not {option!r}"
    )
