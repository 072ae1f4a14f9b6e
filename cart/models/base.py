"""What the models made of trees share."""

import copy
import math
from abc import abstractmethod
from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from cart import checks
from cart.checks import Flags, Floats
from cart.models.classifier import Classifier, weigh_classes
from cart.models.paint import total_at_rows, total_on_grid
from cart.models.trees import Router, Trees
from cart.models.vectorised.arrays import below_one
from cart.models.vectorised.training import Training
from cart.steps import Steps

type MaxFeatures = int | float | str | None


class Model(Classifier):
    """A sum of trees. A subclass says how to grow them and how their total becomes a score."""

    max_depth: int | None
    min_samples_leaf: int
    max_features: MaxFeatures
    random_state: int | None

    @abstractmethod
    def _grow(self, training: Training, y: Flags, weight: Floats) -> Steps[Trees]: ...

    def _link(self, total: Floats) -> Floats:
        """The score, from the total of the trees' leaf values."""
        return total / len(self.trees_.roots)

    def _largest_total(self) -> float:
        return len(self.trees_.roots)

    def fit_steps(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Steps[Self]:
        table = checks.as_features(X)
        classes, positive = checks.two_classes(y, len(table))
        weight = checks.as_weights(sample_weight, len(table))
        weight = weigh_classes(self.class_weight, classes, positive, below_one(weight))
        training = Training(
            table,
            math.inf if self.max_depth is None else checks.whole("max_depth", self.max_depth),
            checks.whole("min_samples_leaf", self.min_samples_leaf),
            _count_features(self.max_features, table.shape[1]),
            checks.seed(self.random_state),
        )
        self.trees_ = yield from self._grow(training, positive, weight)
        return self._fitted_to(X, table, classes)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """(rows, 2): the scores of `classes_[0]` and of `classes_[1]`."""
        table = self._check_rows(X)
        score = self._link(total_at_rows(self.trees_, self._largest_total(), table))
        return np.column_stack([1 - score, score])

    def staged_predict_proba(self, X: ArrayLike) -> Iterator[Floats]:
        """`predict_proba` after the first tree, the first two, and so on."""
        table, trees, total = self._check_rows(X), self.trees_, np.zeros(1)
        router = Router(trees)
        for count, root in enumerate(trees.roots[:, None], 1):
            total = total + trees.value[router.leaves(root, table)[0]]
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
