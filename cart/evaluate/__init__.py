"""Judge models and remedies on rows that played no part in making them. Start at `experiment`."""

from cart.evaluate.cache import Cache
from cart.evaluate.experiment import Pipeline, Run, Scores, fitted, run, scores, tuning
from cart.evaluate.sources import Sample, Source

__all__ = [
    "Cache",
    "Pipeline",
    "Run",
    "Sample",
    "Scores",
    "Source",
    "fitted",
    "run",
    "scores",
    "tuning",
]
