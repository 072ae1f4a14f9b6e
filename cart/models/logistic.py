"""Logistic regression: the log-odds of the positive class are a weighted sum of the columns."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from cart import checks
from cart.checks import Flags, Floats
from cart.models.classifier import Classifier, ClassWeight, sigmoid, weigh_classes
from cart.steps import Steps


@dataclass(eq=False)
class LogisticRegression(Classifier):
    """Minimises `C` times the log loss, plus half the sum of the squared coefficients.

    The penalty treats all columns alike, so standardise them if their units differ.
    """

    C: float = 1.0  # inf for no penalty
    fit_intercept: bool = True
    class_weight: ClassWeight = None
    max_iter: int = 100

    def fit_steps(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Steps[Self]:
        table = np.ascontiguousarray(checks.as_features(X))  # sums round alike in any layout
        classes, positive = checks.two_classes(y, len(table))
        given = checks.as_weights(sample_weight, len(table))
        weight = weigh_classes(self.class_weight, classes, positive, given)
        if self.class_weight == "balanced":  # the total decides how much the penalty counts
            weight *= given.sum() / weight.sum()
        if checks.number("C", self.C, finite=False) <= 0:
            raise ValueError(f"C must be above 0, not {self.C!r}")
        has_intercept = checks.flag("fit_intercept", self.fit_intercept)

        # Centred and scaled columns pose the same problem, and lose fewer digits in solving it.
        centre = (table[0] + (table - table[0]).mean(axis=0)) * has_intercept
        scale = np.abs(table - centre).max(axis=0).clip(min=1e-100)
        design = np.column_stack([(table - centre) / scale, np.full(len(table), has_intercept)])
        penalty = np.append(1 / (self.C * scale * scale), 0)
        most = checks.whole("max_iter", self.max_iter)
        beta, steps = yield from newton(design, positive, weight, penalty, most)

        self.coef_ = (beta[:-1] / scale)[None]
        self.intercept_ = beta[-1:] - self.coef_ @ centre
        self.n_iter_ = np.array([steps])
        return self._fitted_to(X, table, classes)

    def decision_function(self, X: ArrayLike) -> Floats:
        """(rows,): the log-odds of `classes_[1]`."""
        # Not a matrix product, whose rounding depends on the other rows.
        return np.asarray(
            np.multiply(self._check_rows(X), self.coef_, order="C").sum(axis=1) + self.intercept_
        )

    def predict_proba(self, X: ArrayLike) -> Floats:
        score = sigmoid(self.decision_function(X))
        return np.column_stack([1 - score, score])


def newton(
    X: Floats, y: Flags, weight: Floats, penalty: Floats, most: int
) -> Steps[tuple[Floats, int]]:
    """The coefficients, and how many steps they took. Each goes to the bottom of a parabola."""

    def loss(beta: Floats) -> float:
        log_odds = X @ beta
        return float(
            weight @ np.logaddexp(0, np.where(y, -log_odds, log_odds)) + penalty @ beta**2 / 2
        )

    beta = np.zeros(X.shape[1])
    now, enough = loss(beta), 1e-12 * weight.sum()
    for steps in range(1, most + 1):
        yield 1 - 0.8**steps
        score = sigmoid(X @ beta)
        slope = X.T @ (weight * (score - y)) + penalty * beta
        curvature = (X.T * (weight * score * (1 - score))) @ X + np.diag(penalty)
        # A touch more on the diagonal settles columns that are empty, or copies of each other.
        step = np.linalg.solve(curvature + np.diag(1e-12 * curvature.diagonal() + 1e-300), slope)
        if slope @ step <= enough:
            return beta - step, steps
        while (after := loss(beta - step)) > now:  # far from the bottom, a full step can overshoot
            step = step / 2
        beta, now = beta - step, after
    warnings.warn(f"LogisticRegression did not converge in max_iter={most} steps", stacklevel=2)
    return beta, most
