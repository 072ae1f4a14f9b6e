"""Why one row got its score: each column's Shapley value, for any model."""

from typing import NamedTuple

import numpy as np

from cart.checks import Floats
from cart.evaluate.importance import Predict
from cart.steps import Steps

WALKS = 400
STEPS = 6000  # in all the walks together, so a wide table gets fewer


class Contributions(NamedTuple):
    """`typical + columns.sum()` is the row's score."""

    typical: float  # the mean score of the rows that it is compared with
    columns: Floats  # (columns,)


def contributions(
    predict: Predict, row: Floats, others: Floats, seed: int = 0
) -> Steps[Contributions]:
    """Walk from other rows to this one, a column at a time, and credit each with what it changed.

    The order of the columns matters, so it is random, and each order is also walked backwards.
    """
    rng, columns = np.random.default_rng(seed), len(row)
    pairs = max(8, min(WALKS, STEPS // columns) // 2)
    # Evenly through their scores, so that a few starting rows have the mean score of them all.
    others = others[rng.permutation(len(others))[: 10 * pairs]]
    even = ((np.arange(pairs) + 0.5) * len(others) / pairs).astype(np.intp)
    starts = others[np.argsort(predict(others), kind="stable")[even]].repeat(2, axis=0)
    forwards = rng.permuted(np.tile(np.arange(columns), (pairs, 1)), axis=1)
    turn = np.stack([forwards, columns - 1 - forwards], axis=1).reshape(-1, columns)

    batch, scores = max(1, 1000 // columns), []
    for first in range(0, len(turn), batch):
        yield first / len(turn)
        some = slice(first, first + batch)
        changed = turn[some, None, :] < np.arange(columns + 1)[:, None]  # (walks, steps, columns)
        walked = np.where(changed, row, starts[some, None, :])
        scores.append(predict(walked.reshape(-1, columns)).reshape(-1, columns + 1))
    score = np.concatenate(scores)  # (walks, steps)
    credit = np.take_along_axis(np.diff(score), turn, axis=1)
    return Contributions(float(score[:, 0].mean()), credit.mean(axis=0))
