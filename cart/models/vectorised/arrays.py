"""Array idioms that let one NumPy call do the work of a loop over nodes."""

import math
import sys
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from cart.checks import Flags, Floats, Ints

IN_BROWSER = sys.platform == "emscripten"
SMALL = 4096  # the allocator itself reuses arrays of fewer numbers


class Workspace:
    """Memory for one level's large arrays, which the next level writes over.

    Fresh arrays would come as new pages from the system, and getting those takes as long as
    filling them. A browser has no such cost. What does not fit here is allocated as usual.
    """

    def __init__(self) -> None:
        self.memory, self.used = np.empty(0, np.uint8), 0

    def reserve(self, samples: int) -> None:
        if not len(self.memory) and not IN_BROWSER:
            self.memory = np.empty(min(56 * samples, 24 * 2**20), np.uint8)  # 7 numbers a sample

    def clear(self) -> None:
        self.used = 0

    def empty(self, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
        size = math.prod(shape)
        if size < SMALL or (end := self.used + size * np.dtype(dtype).itemsize) > len(self.memory):
            return np.empty(shape, dtype)
        start, self.used = self.used, end + -end % 64
        return np.ndarray(shape, dtype, self.memory, start)


def look_up[Item: np.generic](
    table: NDArray[Item], index: Ints, space: Workspace | None = None
) -> NDArray[Item]:
    """`table.ravel()[index]`. Every index is in range, so the quickest mode of checking will do."""
    out = space.empty(index.shape, table.dtype) if space else None
    return table.take(index, mode="clip" if IN_BROWSER else "wrap", out=out)


def whole_type(bits: int) -> type[np.int32 | np.int64]:
    """The narrower type that holds so many bits. Narrow numbers move and sort twice as fast."""
    return np.int32 if bits < 32 else np.int64


def repeat(values: Ints, sizes: Ints) -> Ints:
    """Each whole number `size` times over, for sizes of at least 1."""
    if not IN_BROWSER:
        return values.repeat(sizes)
    # There, NumPy's own takes six times as long as adding up the steps from one value to the next.
    ends = sizes.cumsum()
    steps = np.zeros(ends[-1], values.dtype)
    steps[0], steps[ends[:-1]] = values[0], values[1:] - values[:-1]
    return steps.cumsum(dtype=steps.dtype, out=steps)


def select(values: Ints, chosen: Flags, space: Workspace | None = None) -> Ints:
    """`values[chosen]`, which on its own is slow when True and False are well mixed."""
    return look_up(values, chosen.ravel().nonzero()[0], space)


def below_one(weight: Floats) -> Floats:
    """The same weights scaled by a power of two, which loses no bits, so that none reaches 1."""
    return np.ldexp(weight, -math.frexp(weight.max())[1])


def fixed_point_bits(largest_sum: float) -> int:
    """How many binary places fit in 64-bit whole numbers that add up to `largest_sum`.

    Sums of whole numbers do not depend on their order, so a tree is the same whichever trees
    grow beside it, and a painted map equals the predictions to the last bit.
    """
    return 62 - math.frexp(largest_sum)[1]


def sort_with(keys: Ints, key_bits: int, load: Ints, load_bits: int, out: Ints) -> None:
    """Fill `out` with `key | load`, side by side in one whole number, in order of the keys."""
    np.left_shift(keys, load_bits, out=out, dtype=out.dtype)
    out |= load
    if IN_BROWSER:
        # WebAssembly NumPy has no vector sort. Sorting 16 bits at a time is ten times quicker.
        digits = [keys] + [keys >> shift for shift in range(16, key_bits, 16)]
        out[:] = look_up(out, np.lexsort([digit.astype(np.uint16) for digit in digits]))
    else:
        out.sort()
