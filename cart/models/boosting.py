"""Boosting: small trees grown one after another, each on what the ones before got wrong."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

import numpy as np

from cart import checks
from cart.checks import Flags, Floats
from cart.models.base import MaxFeatures, Model
from cart.models.classifier import ClassWeight, sigmoid
from cart.models.grow import grow, precise_gain
from cart.models.trees import Trees
from cart.models.vectorised.training import Training
from cart.steps import Steps


class Booster(Model):
    """A model whose trees add up to the log-odds of the positive class."""

    n_estimators: int
    learning_rate: float

    @abstractmethod
    def _rounds(self, training: Training, y: Flags, weight: Floats) -> Iterator[Trees]: ...

    def _grow(self, training: Training, y: Flags, weight: Floats) -> Steps[Trees]:
        wanted = checks.whole("n_estimators", self.n_estimators)
        checks.number("learning_rate", self.learning_rate, 0, strict=True)
        rounds = []
        for tree in islice(self._rounds(training, y, weight), wanted):
            rounds.append(tree)
            yield len(rounds) / wanted
        self._largest_totals = np.cumsum([np.abs(tree.value).max() for tree in rounds])
        return Trees.join(rounds)

    def _link(self, total: Floats) -> Floats:
        return sigmoid(total)

    def _largest_total(self) -> float:
        return max(1.0, float(self._largest_totals[len(self.trees_.roots) - 1]))


@dataclass(eq=False)
class AdaBoost(Booster):
    """Each round, the rows that the last tree got wrong gain weight."""

    n_estimators: int = 50
    learning_rate: float = 1.0
    max_depth: int | None = 1
    min_samples_leaf: int = 1
    max_features: MaxFeatures = None
    class_weight: ClassWeight = None
    random_state: int | None = 0

    def _rounds(self, training: Training, y: Flags, weight: Floats) -> Iterator[Trees]:
        for number in count():
            tree = grow(training, y, weight, training.every_row, number)
            votes_positive = tree.value >= 0.5
            wrong = votes_positive[tree.leaves(training.X)[0]] != y
            right_weight, wrong_weight = np.bincount(wrong, weight, minlength=2)
            odds = right_weight / max(wrong_weight, right_weight * 1e-10)
            estimator_weight = self.learning_rate * math.log(odds)  # more for an accurate tree
            yield tree._replace(value=np.where(votes_positive, estimator_weight, -estimator_weight))
            if wrong_weight == 0 or odds <= 1:  # nothing left to learn, or no way to learn it
                return
            weight = np.where(wrong, weight, weight * odds**-self.learning_rate)
            weight /= weight.max()


@dataclass(eq=False)
class GradientBoosting(Booster):
    """Each round, a tree is fitted to the residuals: the gradient of the log loss."""

    n_estimators: int = 100
    learning_rate: float = 0.1
    max_depth: int | None = 3
    min_samples_leaf: int = 1
    max_features: MaxFeatures = None
    class_weight: ClassWeight = None
    random_state: int | None = 0

    def _rounds(self, training: Training, y: Flags, weight: Floats) -> Iterator[Trees]:
        negatives, positives = np.bincount(y, weight)
        prior = math.log(positives / negatives)
        log_odds = np.full(len(y), prior)
        for number in count():
            # `exp` differs between machines in its last bit, which must not choose a cut.
            score = sigmoid(log_odds).round(10)
            residual = y - score
            tree = grow(training, residual, weight, training.every_row, number, precise_gain)
            leaf, nodes = tree.leaves(training.X)[0], len(tree.value)
            slope = np.bincount(leaf, weight * residual, nodes)
            curvature = np.bincount(leaf, weight * score * (1 - score), nodes)
            newton_step = np.divide(slope, curvature, out=np.zeros(nodes), where=curvature > 0)
            step = self.learning_rate * newton_step
            log_odds += step[leaf]
            yield tree._replace(value=step + prior if number == 0 else step)
