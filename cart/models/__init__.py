"""Trees, forests and boosters, all on one grower (start at `grow`), and logistic regression."""

from cart.models.base import Model
from cart.models.boosting import AdaBoost, GradientBoosting
from cart.models.conventions import NotFittedError
from cart.models.forest import DecisionTree, RandomForest
from cart.models.logistic import LogisticRegression

__all__ = [
    "AdaBoost",
    "DecisionTree",
    "GradientBoosting",
    "LogisticRegression",
    "Model",
    "NotFittedError",
    "RandomForest",
]
