"""Trees, forests and boosters, all on one grower. To see how a tree grows, start at `grow`."""

from cart.models.base import Model
from cart.models.boosting import AdaBoost, GradientBoosting
from cart.models.conventions import NotFittedError
from cart.models.forest import DecisionTree, RandomForest

__all__ = [
    "AdaBoost",
    "DecisionTree",
    "GradientBoosting",
    "Model",
    "NotFittedError",
    "RandomForest",
]
