"""Tomek links: the places where the two classes touch."""

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Ints
from cart.resample.space import Space


def tomek_links(
    X: ArrayLike, y: ArrayLike, *, categorical: ArrayLike | None = None, standardise: bool = False
) -> Ints:
    """Pairs of a negative and a positive that are each other's nearest neighbour.

    X is (rows, columns); y is (rows,), True for a positive. The result is (links, 2): the row of
    the negative, then the row of the positive. Of equally near rows, the earlier is the neighbour.
    """
    space = Space(X, y, categorical, standardise)
    if len(space.positives) in (0, len(space.X)):
        return np.empty((0, 2), dtype=np.intp)

    neighbour = space.neighbours(space.positives, k=1)[:, 0]
    across = ~space.is_positive[neighbour]
    negative, positive = neighbour[across], space.positives[across]

    mutual = space.neighbours(negative, k=1)[:, 0] == positive
    return np.column_stack([negative[mutual], positive[mutual]])
