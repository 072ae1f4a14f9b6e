"""The article's figures. Importing a module lists its figures."""

from cart.figures.article import (  # noqa: F401
    forest,
    leakage,
    opening,
    payoffs,
    real,
    rebalance,
    scores,
    smote,
    split,
    thresholds,
    uncertainty,
)
