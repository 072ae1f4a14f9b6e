"""Exact weighted trees, and tools for judging them when one class is rare."""

from typing import TYPE_CHECKING, Any

from cart import metrics, resample
from cart.models import AdaBoost, DecisionTree, GradientBoosting, LogisticRegression, RandomForest

if TYPE_CHECKING:
    from cart.data.table import read_table
else:

    def __getattr__(name: str) -> Any:
        # A browser fetches the table reader only when someone opens a table.
        if name != "read_table":
            raise AttributeError(f"module 'cart' has no attribute {name!r}")
        from cart.data.table import read_table

        return read_table


__all__ = [
    "AdaBoost",
    "DecisionTree",
    "GradientBoosting",
    "LogisticRegression",
    "RandomForest",
    "metrics",
    "read_table",
    "resample",
]
