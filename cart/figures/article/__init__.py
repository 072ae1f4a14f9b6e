"""The article's figures. Importing a module lists its figures."""

from cart.figures.article import (
    payoffs,
    rebalance,
    scores,
    split,
    thresholds,
    uncertainty,
    validation,
)

__all__ = ["payoffs", "rebalance", "scores", "split", "thresholds", "uncertainty", "validation"]
