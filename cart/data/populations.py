"""Made-up populations in two measurements. Their densities are known, and so is the best score."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cart.checks import Flags, Floats, number, one_of, whole


class Blobs(NamedTuple):
    """A mixture of round normal distributions, equally likely and equally wide."""

    centres: tuple[tuple[float, float], ...]
    spread: float

    def place(self, choice: Floats, offset: Floats) -> Floats:
        """Points from uniform numbers (rows,) and standard normal ones (rows, 2)."""
        which = (choice * len(self.centres)).astype(np.intp)
        return np.asarray(np.array(self.centres)[which] + self.spread * offset)

    def density(self, x: Floats, y: Floats) -> Floats:
        """At every (x, y) of two axes: (len(y), len(x))."""
        centres = np.array(self.centres)
        across, up = (
            np.exp(-0.5 * ((axis[:, None] - centres[:, i]) / self.spread) ** 2)
            for i, axis in enumerate([x, y])
        )
        return np.asarray(up @ across.T / (2 * np.pi * self.spread**2 * len(centres)))


NEGATIVES = Blobs(((5, 5),), 1.7)
SHAPES = {
    "island": Blobs(((6.9, 3.1),), 0.75),
    "clusters": Blobs(((7.2, 3.0), (7.2, 3.0), (7.2, 3.0), (2.8, 7.0)), 0.5),
    "overlap": Blobs(((5.9, 4.2),), 1.3),
    "curve": Blobs(tuple((5 + i / 2, 2.1 + i * i / 14) for i in range(-6, 7)), 0.35),
    "apart": Blobs(((8.9, 1.1),), 0.3),
}
PURPOSES = ("training", "test", "tuning")
HELD_OUT_ROWS, HELD_OUT_POSITIVES = 10_000, 1_000


class Rows(NamedTuple):
    X: Floats  # (rows, columns)
    y: Flags  # (rows,)


@dataclass(frozen=True)
class Population:
    """`overlap` widens the positives. `noise` of them swap labels with as many negatives."""

    shape: str = "island"
    prevalence: float = 0.02
    overlap: float = 1.0
    noise: float = 0.0

    def __post_init__(self) -> None:
        one_of("shape", self.shape, SHAPES)
        for name, most in {"prevalence": 0.5, "overlap": 10}.items():
            number(name, number(name, getattr(self, name), 0, strict=True), 0, most)
        number("noise", self.noise, 0, 0.5)

    def sample(self, rows: int, seed: int = 0) -> Rows:
        """Training rows. A higher prevalence swaps some for positives and leaves the rest be."""
        positives = max(1, round(whole("rows", rows, 2) * self.prevalence))
        return self._draw(rows, positives, seed, "training")

    def held_out(self, seed: int = 0, purpose: str = "test") -> Rows:
        """Fresh rows, a tenth of them positive so that rates are steady at any prevalence.

        Restate what is measured on them with `at_prevalence`. The "tuning" rows are another set.
        """
        return self._draw(HELD_OUT_ROWS, HELD_OUT_POSITIVES, seed, purpose)

    def best_score(self, x: Floats, y: Floats) -> Floats:
        """The true probability of a positive at every (x, y) of two axes, by Bayes' rule."""
        shaped, ordinary = self._positives.density(x, y), NEGATIVES.density(x, y)
        p, swapped = self.prevalence, self.prevalence * self.noise
        return ((p - swapped) * shaped + swapped * ordinary) / (p * shaped + (1 - p) * ordinary)

    @property
    def _positives(self) -> Blobs:
        blobs = SHAPES[self.shape]
        return blobs._replace(spread=blobs.spread * self.overlap)

    def _draw(self, rows: int, positives: int, seed: int, purpose: str) -> Rows:
        stream = [whole("seed", seed, 0), 2, PURPOSES.index(one_of("purpose", purpose, PURPOSES))]
        offset = np.random.default_rng([*stream, 1]).standard_normal((rows, 2))
        choice, luck = np.random.default_rng([*stream, 2]).random((rows, 2)).T
        y = np.arange(rows) < positives
        odds = self.prevalence / (1 - self.prevalence)
        shaped = np.flatnonzero(y != (luck < np.where(y, self.noise, self.noise * odds)))
        X = NEGATIVES.centres[0] + NEGATIVES.spread * offset
        X[shaped] = self._positives.place(choice[shaped], offset[shaped])
        return Rows(X.round(9), y)  # machines differ in the last bit of a normal's far tail
