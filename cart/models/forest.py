"""One tree, and a forest of trees that each see their own bag of rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from cart import checks
from cart.checks import Flags, Floats, Ints
from cart.models.base import MaxFeatures, Model
from cart.models.classifier import ClassWeight
from cart.models.grow import grow
from cart.models.trees import Trees
from cart.models.vectorised.arrays import IN_BROWSER
from cart.models.vectorised.training import Training
from cart.steps import Steps

SAMPLINGS = ("bootstrap", "stratified", "ros", "rus")
# Rows times columns grown together: enough to share out Python's overhead. A page can pause a fit
# only between batches, so there they are smaller.
BATCH = 400_000 if IN_BROWSER else 800_000


def draw_bags(y: Flags, sampling: str, seed: int, ratio: float = 1.0) -> Iterator[Ints]:
    """One bag after another, each as the number of times it holds every row: (rows,)."""
    rng = np.random.Generator(np.random.SFC64([seed, 0]))  # the quickest generator in a browser
    rare, common = sorted([np.flatnonzero(y), np.flatnonzero(~y)], key=len)
    more_rare, fewer_common = checks.sizes_at(ratio, len(rare), len(common))
    count = max(1, min(20, 40_000 // len(y)))  # small bags are drawn several at a time

    def with_replacement(draws: int, rows: int) -> Ints:
        drawn = rng.integers(rows, size=(count, draws)).astype(np.intp, copy=False)
        drawn += np.arange(0, count * rows, rows)[:, None]  # each bag has its own tally
        return np.bincount(drawn.ravel(), minlength=count * rows).reshape(count, rows)

    while True:
        bags: Ints = np.zeros((count, len(y)), np.intp)
        if sampling == "bootstrap":  # any rows
            bags = with_replacement(len(y), len(y))
        elif sampling == "stratified":  # the same within each class, so that none is missed
            bags[:, rare] = with_replacement(len(rare), len(rare))
            bags[:, common] = with_replacement(len(common), len(common))
        elif sampling == "ros":  # draw the rare class up to `ratio` times the common one
            bags[:, rare] = with_replacement(more_rare, len(rare))
            bags[:, common] = with_replacement(len(common), len(common))
        else:  # "rus": all of the rare class, and few of the common one
            bags[:, rare] = 1
            for bag in bags:
                bag[rng.choice(common, fewer_common, replace=False)] = 1
        yield from bags


@dataclass(eq=False)
class DecisionTree(Model):
    """An exact weighted CART. A row's score is the weighted share of positives in its leaf."""

    max_depth: int | None = None
    min_samples_leaf: int = 1
    max_features: MaxFeatures = None
    class_weight: ClassWeight = None
    random_state: int | None = 0

    def _grow(self, training: Training, y: Flags, weight: Floats) -> Steps[Trees]:
        yield 0
        return grow(training, y, weight, training.every_row)


@dataclass(eq=False)
class RandomForest(Model):
    """The mean score of many trees. Tree k depends only on the data, the seed and k.

    With `warm_start`, fitting again on the same data keeps the trees already grown.
    """

    n_estimators: int = 100
    max_depth: int | None = None
    min_samples_leaf: int = 1
    max_features: MaxFeatures = "sqrt"
    class_weight: ClassWeight = None
    random_state: int | None = 0
    sampling: str = "bootstrap"
    warm_start: bool = False
    ratio: float = 1.0  # rare rows for each common one, in a bag of "ros" or "rus"

    def _grow(self, training: Training, y: Flags, weight: Floats) -> Steps[Trees]:
        wanted = checks.whole("n_estimators", self.n_estimators)
        sampling = checks.one_of("sampling", self.sampling, SAMPLINGS)
        batches, grown = [], 0
        if checks.flag("warm_start", self.warm_start) and hasattr(self, "trees_"):
            batches, grown = [self.trees_], len(self.trees_.roots)
            if training.columns != self.n_features_in_:
                raise ValueError(
                    f"warm_start needs the {self.n_features_in_} columns of the last fit, "
                    f"not {training.columns}"
                )
        counted = np.flatnonzero(weight)  # a row without weight is in no bag
        bags = islice(draw_bags(y[counted], sampling, training.seed, self.ratio), grown, None)
        bag_size = min(y.sum(), (~y).sum()) * (1 + 1 / checks.ratio(self.ratio))
        bag_size = min(bag_size, len(y)) if sampling == "rus" else len(y)
        step = max(1, BATCH // max(len(y), int(bag_size) * training.max_features))
        for first in range(grown, wanted, step):
            yield first / wanted
            batch = np.fromiter(bags, (np.int32, (len(counted),)), min(step, wanted - first))
            if len(counted) < len(y):
                batch, drawn = np.zeros((len(batch), len(y)), np.int32), batch
                batch[:, counted] = drawn
            batches.append(grow(training, y, weight, batch, first))
        return Trees.join(batches).only(0, wanted)
