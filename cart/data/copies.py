"""Tell rows that were copied from rows that are equal by chance.

Two passengers may well share a deck and a sex. Two patients do not share five blood tests to the
last digit. So equal rows count as copies only if the table's values make such a match unlikely.
"""

import numpy as np

from cart.checks import Flags, Floats, Ints

COMMON = 5  # a row that chance alone would repeat this often is never taken for a copy
MANY_VALUES = 50


def find_copies(X: Floats) -> Ints:
    """(rows,) for each row, the first row that it is a copy of, or itself. X may hold NaN."""
    cells = np.ascontiguousarray(np.where(np.isnan(X), np.inf, X + 0.0))  # one NaN, one zero
    as_bytes = cells.view(np.dtype((np.void, cells[0].nbytes)))[:, 0]
    _, first, which, counts = np.unique(as_bytes, True, True, True)
    itself = np.arange(len(X))
    if len(first) in (1, len(X)):
        return itself
    expected = len(X) * _match_probability(cells[first], counts)
    if expected.mean() > 0.5:  # chance repeats many rows, and the typical row shows how often
        expected = np.maximum(expected, np.sort(counts)[len(counts) // 2] - 1)
    # A row that fills a fifth of the table is a default, such as all zeros.
    suspect = (counts > 1) & (expected < COMMON) & (counts <= max(10, len(X) / 5))
    p_values = np.ones(len(first))
    p_values[suspect] = _poisson_tail(expected[suspect], counts[suspect] - 1)
    return np.where(_significant(p_values)[which], first[which], itself)


def _match_probability(distinct: Floats, counts: Ints) -> Floats:
    """How likely a new row is to equal each of these, judged from the other rows alone."""

    def others(codes: Ints) -> Floats:
        return np.asarray(np.bincount(codes, weights=counts)[codes] - counts, dtype=np.float64)

    columns: dict[bytes | int, tuple[Floats, Ints]] = {}
    for j, column in enumerate(distinct.T):
        values, first, codes = np.unique(column, return_index=True, return_inverse=True)
        # A category that is there twice, by code and by name, counts once.
        is_category = 2 * len(values) <= len(distinct)
        columns.setdefault(first[codes].tobytes() if is_category else j, (values, codes))

    probability = np.ones(len(distinct))
    prefix = np.zeros(len(distinct), dtype=np.intp)  # equal for rows that match so far
    everyone = matching = others(prefix)
    for values, codes in sorted(columns.values(), key=lambda column: len(column[0])):
        _, prefix = np.unique(prefix.astype(np.int64) * len(values) + codes, return_inverse=True)
        before, matching = matching, others(prefix)
        overall = np.maximum(others(codes) / everyone, _occupancy(values) / len(distinct))
        # Columns may go together, so a value can be commoner among the rows that match so far.
        probability *= np.maximum(overall, matching / np.maximum(before, 1))
    return probability


def _occupancy(values: Floats) -> float:
    """Roughly what share of the values that a column's precision allows do occur in it."""
    if len(values) < MANY_VALUES:
        return 1.0
    gaps = np.sort(np.diff(values))
    return float(gaps[0] / gaps[len(gaps) // 2])


def _poisson_tail(mean: Floats, least: Ints) -> Floats:
    """P(N >= least), where N is a Poisson count with a mean below COMMON."""
    tail, term = np.zeros(len(mean)), np.exp(-mean)
    for n in range(1, 10 * COMMON):
        term = term * mean / n
        tail += term * (n >= least)
    return tail


def _significant(p_values: Floats) -> Flags:
    """The least likely matches, as long as they are clearly twice as many as chance would give."""
    ranked = np.sort(p_values)
    by_chance = ranked * len(ranked)
    passing = np.arange(1, len(ranked) + 1) >= 2 * by_chance + 3 * np.sqrt(by_chance)
    return np.asarray(p_values <= ranked[passing].max(initial=-1.0))
