"""Which columns a node tries. It must not matter which other trees are growing at the time."""

import numpy as np

from cart.checks import Ints

SHUFFLES = 1024


def scramble(seed: Ints) -> Ints:
    """Hash numbers into unrelated ones from 0 to 2**31."""
    mixed = seed.astype(np.int64) * 0x5851F42D4C957F2D
    return ((mixed ^ mixed >> 32) * 0x2545F4914F6CDD1D >> 33 & 2**31 - 1).astype(np.intp)


class FeatureSampler:
    """Each node has its own seed, which `random_state`, its tree and its path from the root fix."""

    def __init__(self, random_state: int, columns: int, max_features: int) -> None:
        rng, self.draws = np.random.default_rng([random_state, 1]), np.arange(max_features)[:, None]
        self.salt = int(rng.integers(2**31))
        self.shuffles = None
        if max_features < columns:
            self.shuffles = rng.permuted(np.tile(np.arange(columns), (SHUFFLES, 1)), axis=1)

    def root_seeds(self, tree: Ints) -> Ints:
        return scramble(scramble(tree) ^ self.salt)

    def draw(self, seed: Ints, already: Ints) -> tuple[Ints, Ints]:
        """Each node's next columns, and their priority in a tie: both (max_features, nodes)."""
        priority = (seed // SHUFFLES + self.draws) % len(self.draws)
        if self.shuffles is None:
            return self.draws.repeat(len(seed), axis=1), priority
        place = (already + self.draws) % self.shuffles.shape[1]
        return self.shuffles[seed % SHUFFLES, place], priority
