"""Where an experiment's rows come from: a known population, or rows that are given."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, Self

from numpy.typing import ArrayLike

from cart.data.edits import Edit, edited
from cart.data.populations import Population, Rows
from cart.data.splits import stratified_split
from cart.evaluate.cache import Cache
from cart.evaluate.encoding import Encoding

TUNING_SHARE = 0.3  # of the training rows are held out, to choose a threshold or to calibrate


@dataclass(frozen=True, eq=False)
class Holdout:
    """Rows to train on and rows to test on, both ready for a model."""

    train: Rows
    test: Rows
    seed: int = 0
    categorical: ArrayLike | None = None
    prevalence: float | None = None  # what test results are restated at, if not their own
    encoding: Encoding | None = None  # what made a table's rows ready
    unthinned: float | None = None  # the training rows' prevalence, before any were left out
    split_again: Callable[[], Holdout] | None = None  # where `inner` must not split at random

    def inner(self) -> Holdout:
        """The training rows, with some of them held out in turn."""
        if self.split_again:
            return self.split_again()
        (X, y), split = self.train, stratified_split(self.train.y, TUNING_SHARE, self.seed)
        train, test = (Rows(X[rows], y[rows]) for rows in split)
        return Holdout(train, test, self.seed, self.categorical)

    def holdout(self, cache: Cache) -> Self:
        return self


class Source(Hashable, Protocol):
    """Anything that can give a `Holdout`. Results are cached by it."""

    def holdout(self, cache: Cache) -> Holdout: ...


class Sample(NamedTuple):
    """Rows from a known population, perhaps with some drawn in or rubbed out by hand."""

    population: Population
    seed: int
    rows: int = 2000
    edits: tuple[Edit, ...] = ()

    def training(self) -> Rows:
        return edited(self.population.sample(self.rows, self.seed), self.edits)

    def held_out(self, cache: Cache, purpose: str = "test") -> Rows:
        # Without label noise the rows are the same at every prevalence.
        p = self.population
        alike = p if p.noise else replace(p, prevalence=0.5)
        return cache.call(Population.held_out, alike, self.seed, purpose)

    def holdout(self, cache: Cache) -> Holdout:
        return cache.call(Sample._holdout, self, cache)

    def _holdout(self, cache: Cache) -> Holdout:
        prevalence = self.population.prevalence
        return Holdout(self.training(), self.held_out(cache), self.seed, prevalence=prevalence)
