"""Logistic regression on a table's columns as they come, in any units and with categories."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Flags, Floats, column_mask
from cart.models import LogisticRegression
from cart.models.classifier import ClassWeight, sigmoid
from cart.steps import Steps

MOST_INDICATORS = 200  # the commonest categories of the whole table; the time grows as the square


@dataclass(eq=False)
class ScaledLogistic:
    """Standardises each column of numbers, and gives each category a column of 0 and 1."""

    categorical: ArrayLike | None = None
    class_weight: ClassWeight = None

    def fit_steps(self, X: Floats, y: Flags) -> Steps[Self]:
        is_category = column_mask(self.categorical, X.shape[1])
        self.numbers = np.flatnonzero(~is_category)
        self.centre = X[:, self.numbers].mean(axis=0)
        spread = (X[:, self.numbers] - X[0, self.numbers]).std(axis=0)  # exactly 0 if constant
        self.spread = np.where(spread > 0, spread, 1)
        levels = [
            (-rows, j, code)
            for j in np.flatnonzero(is_category).tolist()
            for code, rows in zip(*np.unique(X[:, j].round(), return_counts=True), strict=True)
        ]
        kept = sorted(levels)[:MOST_INDICATORS]
        self.columns = np.array([j for _, j, _ in kept], dtype=np.intp)
        self.codes = np.array([code for *_, code in kept])
        model = LogisticRegression(class_weight=self.class_weight)
        self.model = yield from model.fit_steps(self._design(X), y)
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return self.model.predict_proba(self._design(X))

    def paint(
        self, xs: Floats, ys: Floats, columns: tuple[int, int] = (0, 1), others: ArrayLike = (0, 0)
    ) -> Floats:
        """As `Model.paint`. Each column adds its own part to the log-odds."""

        def log_odds(column: int, values: Floats) -> Floats:
            rows = np.tile(np.ravel(others).astype(float), (len(values), 1))
            rows[:, column] = values
            return self.model.decision_function(self._design(rows))

        held = log_odds(0, np.ravel(others)[:1])
        return sigmoid(log_odds(columns[0], xs) + (log_odds(columns[1], ys) - held)[:, None])

    def _design(self, X: Floats) -> Floats:
        standardised = (X[:, self.numbers] - self.centre) / self.spread
        return np.hstack([standardised, X[:, self.columns].round() == self.codes])
