"""Where an experiment's rows come from: a known population, or rows that are given."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, Self

from numpy.typing import ArrayLike

from cart.data.edits import Edit, edited
from cart.data.populations import Population, Rows
from cart.evaluate.cache import Cache
from cart.evaluate.encoding import Encoding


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
