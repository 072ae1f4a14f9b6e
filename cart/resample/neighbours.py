"""Exact nearest neighbours, in three steps that each leave less for the next to do.

1. Take the rows a compact block at a time, and set aside whatever is too far from the block.
2. Estimate the remaining distances with one matrix product, and keep a shortlist.
3. Measure the shortlist exactly.

A matrix product rounds differently on different machines. The shortlist has room for any such
error, so the answer does not depend on it.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cart.checks import Floats, Ints

BLOCK = 128  # rows searched for together
PAIRS = 2**21  # distances held at once

type Rough = NDArray[np.float32]


def nearest(numbers: Floats, categories: Floats, mismatch: float, rows: Ints, k: int) -> Ints:
    """The k nearest other rows to each of `rows`, nearest first: (len(rows), k).

    `numbers` and `categories` have one row for each point, and more than k points. A category that
    differs adds `mismatch` to the squared distance. Of equally near rows, the earlier comes first.
    """
    if len(numbers) < 4 * BLOCK or not _many_copies(numbers, categories):
        return _nearest(numbers, categories, mismatch, rows, k)
    # Copies all tie, which would flood the shortlist. Only the first k + 1 can be neighbours.
    representative = _representatives(numbers, categories, k + 1)
    kept = np.flatnonzero(representative == np.arange(len(numbers)))
    asked = np.searchsorted(kept, representative[rows])
    return kept[_nearest(numbers[kept], categories[kept], mismatch, asked, k)]


def _many_copies(numbers: Floats, categories: Floats) -> bool:
    """Whether over a fifth of a sample of the rows repeat an earlier one."""
    step = len(numbers) // BLOCK
    first = _representatives(numbers[::step], categories[::step], 1)
    return bool(np.mean(first != np.arange(len(first))) > 0.2)


def _representatives(numbers: Floats, categories: Floats, keep: int) -> Ints:
    """Of identical rows, the first `keep` stand for themselves, and the last kept for the rest."""
    points = np.hstack([numbers, categories])
    order, place = np.lexsort(points.T), np.arange(len(points))
    is_new = np.append(True, (points[order[1:]] != points[order[:-1]]).any(axis=1))
    first = np.maximum.accumulate(place * is_new)
    representative: Ints = np.empty_like(order)
    representative[order] = order[np.minimum(place, first + keep - 1)]
    return representative


def _nearest(numbers: Floats, categories: Floats, mismatch: float, rows: Ints, k: int) -> Ints:
    search = _Search(numbers, categories, mismatch, k)
    found = np.empty((len(numbers), k), dtype=np.intp)
    distinct = np.flatnonzero(np.bincount(rows))  # a repeat would count as its own neighbour
    for block in _blocks(search.widest, distinct, max(BLOCK, 2 * k + 2)):
        near = search.within_reach(block)
        targets = search.targets if len(near) == len(numbers) else search.targets.take(near, axis=1)
        step = max(1, PAIRS // len(near))
        for start in range(0, len(block), step):
            some = block[start : start + step]
            found[some] = search.closest(some, near, targets)
    return found[rows]


def _blocks(widest: Rough, rows: Ints, size: int) -> Iterator[Ints]:
    """Halve the rows across their widest column until each part has at most `size`."""
    if len(rows) > size:
        place = widest.take(rows, axis=1)
        order = np.argpartition(place[np.ptp(place, axis=1).argmax()], len(rows) // 2)
        yield from _blocks(widest, rows[order[: len(rows) // 2]], size)
        yield from _blocks(widest, rows[order[len(rows) // 2 :]], size)
    elif len(rows):
        yield rows


class _Search:
    def __init__(self, numbers: Floats, categories: Floats, mismatch: float, k: int) -> None:
        if not numbers.shape[1]:
            numbers = np.zeros((len(numbers), 1))
        # Scaling by a power of two is exact, and keeps every square in range.
        exponent = int(np.frexp(max(numbers.max(), -numbers.min()))[1])
        self.numbers = np.ldexp(numbers, -exponent)  # (points, columns)
        with np.errstate(over="ignore"):
            self.mismatch = min(float(np.ldexp(mismatch, -2 * exponent)), 2.0**60)
        self.codes = np.array(
            [np.unique(column, return_inverse=True)[1] for column in categories.T], dtype=np.int32
        ).reshape(-1, len(numbers))  # (categorical columns, points)
        self.k = k
        # Every block's distances go here: getting fresh memory would take as long as filling it.
        self.buffer = np.empty(max(len(numbers), min(PAIRS, len(numbers) ** 2)), np.float32)

        sample = np.sort(self.numbers[:: len(numbers) // 256 + 1], axis=0)
        # Each point as (x, |x|², 1), so that (-2q, 1, |q|²) times it is the squared distance to q.
        self.targets = np.ones((numbers.shape[1] + 2, len(numbers)), dtype=np.float32)
        centred = self.targets[:-2]
        centred[:] = (self.numbers - sample[len(sample) // 2]).T
        self.targets[-2] = (centred * centred).sum(axis=0)
        self.widest = centred[np.argsort(sample.std(axis=0))[-3:]]  # the three widest columns
        self.error = 16 * (len(self.targets) + 4) * float(np.finfo(np.float32).eps)

    def within_reach(self, block: Ints) -> Ints:
        """The points in a box that must hold every neighbour of the block."""
        if len(block) <= self.k:
            return np.arange(len(self.numbers))
        rough = self._estimate(block, block, self.targets.take(block, axis=1))
        reach = np.sqrt(self._limit(block, rough))
        place = self.widest.take(block, axis=1)
        low = (place - reach).min(axis=1, keepdims=True)
        high = (place + reach).max(axis=1, keepdims=True)
        return np.flatnonzero(((self.widest >= low) & (self.widest <= high)).all(axis=0))

    def closest(self, rows: Ints, near: Ints, targets: Rough) -> Ints:
        """The k of `near` that are nearest to each row: (len(rows), k)."""
        out = self.buffer[: len(rows) * len(near)].reshape(len(rows), -1)
        rough = self._estimate(rows, near, targets, out)
        shortlist = np.flatnonzero(rough <= self._limit(rows, rough)[:, None])
        which, among = np.divmod(shortlist, len(near))
        row, other = rows[which], near[among]
        distance = np.empty(len(row))
        step = PAIRS // self.numbers.shape[1] + 1  # many ties make a long shortlist
        for start in range(0, len(row), step):
            part = slice(start, start + step)
            gap = self.numbers.take(row[part], axis=0) - self.numbers.take(other[part], axis=0)
            distance[part] = (gap * gap).sum(axis=1)
        for codes in self.codes:
            distance += self.mismatch * (codes[row] != codes[other])
        distance[row == other] = np.inf
        # The sort is stable and `near` is in order, so ties go to the earlier row.
        ranked = other[np.lexsort((distance, which.astype(np.min_scalar_type(len(rows)))))]
        first = np.searchsorted(which, np.arange(len(rows)))
        return np.asarray(ranked[first[:, None] + np.arange(self.k)])

    def _estimate(self, rows: Ints, near: Ints, targets: Rough, out: Rough | None = None) -> Rough:
        """Rough squared distances: (len(rows), len(near))."""
        own = self.targets.take(rows, axis=1)
        rough: Rough = np.matmul(np.vstack([-2 * own[:-2], own[-1], own[-2]]).T, targets, out=out)
        if len(self.codes):
            differ = np.zeros(rough.shape, dtype=np.min_scalar_type(len(self.codes)))
            for codes in self.codes:
                differ += (codes[rows, None] != codes[near]).view(np.uint8)
            rough += differ * np.float32(self.mismatch)
        return rough

    def _limit(self, rows: Ints, rough: Rough) -> Rough:
        """For each row, a squared distance that holds itself and k others, rounding and all."""
        # The least of each of many groups is far cheaper than a full ranking, and nearly as tight.
        groups = min(rough.shape[1], max(rough.shape[1] // 64, 64, 4 * self.k))
        even = rough[:, : rough.shape[1] // groups * groups]
        least = even.reshape(len(rows), -1, groups).min(axis=1)
        bound = np.abs(np.partition(least, self.k, axis=1)[:, self.k])
        limit: Rough = bound + self.error * (bound + self.targets[-2, rows]) + np.float32(1e-35)
        return limit
