"""What each row adds to a node's two sums, as whole numbers so that the sums are exact."""

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.models.vectorised.arrays import below_one, fixed_point_bits


class Weights:
    """A node's *weight* is that of all its rows. Its *target* is the weight of its positives or,
    in gradient boosting, the sum of weight times residual. Target over weight is its value.
    """

    def __init__(self, y: Flags | Floats, weight: Floats) -> None:
        self.positive = y > 0 if y.dtype == np.bool_ else None
        self.all_equal = bool(weight.min() == weight.max())
        self.only_counts = self.positive is not None and self.all_equal
        if self.only_counts:
            weight = np.ones(len(weight))
        else:
            bits = fixed_point_bits(2 * len(weight))  # no bag holds more than twice the rows
            weight = np.maximum(np.ceil(np.ldexp(below_one(weight), bits)), 1)
        self.weight = weight.astype(np.int64)  # (rows,)
        self.target = np.rint(weight * y).astype(np.int64)

    def of_bags(self, bags: Ints) -> tuple[Ints, Ints]:
        """The weight and target of each whole bag: (trees,)."""
        # Unlike `@`, einsum makes no 64-bit copy of the bags.
        return np.einsum("ij,j", bags, self.weight), np.einsum("ij,j", bags, self.target)

    def mixed(self, weight: Ints, target: Ints) -> Flags:
        """Whether nodes with these sums hold both classes, or any residuals."""
        return weight > 0 if self.positive is None else (target > 0) & (target < weight)
