"""Permutation importance: how much worse a model ranks new rows when one column is shuffled."""

from collections.abc import Callable

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.metrics import average_precision
from cart.steps import Steps

type Predict = Callable[[Floats], Floats]  # rows (rows, columns) to their scores (rows,)

REPEATS = 3
SHUFFLED_ROWS = 40_000  # scored in all. A wide table gets fewer repeats, then fewer rows.
FEWEST_ROWS = 300


def permutation_importance(predict: Predict, X: Floats, y: Flags, seed: int = 0) -> Steps[Floats]:
    """The fall in average precision when each column is shuffled among held-out rows: (columns,).

    Columns that say the same thing cover for each other, so each of them looks unimportant.
    """
    rng, columns, score = np.random.default_rng(seed), X.shape[1], predict(X)
    rows, weight = _telling_rows(y, score, max(FEWEST_ROWS, SHUFFLED_ROWS // columns), rng)
    repeats = min(REPEATS, max(1, SHUFFLED_ROWS // (columns * len(rows))))
    intact, fall = average_precision(y[rows], score[rows], weight), np.zeros(columns)
    for column in range(columns):
        shuffled = X[rows]
        for _ in range(repeats):
            shuffled[:, column] = X[rng.permutation(len(X))[: len(rows)], column]
            fall[column] += intact - average_precision(y[rows], predict(shuffled), weight)
            yield column / columns
    return fall / repeats


def _telling_rows(
    y: Flags, score: Floats, most: int, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """At most so many rows, and how many each stands for.

    Precision hangs on the positives and the highest negatives, so each get a third of the places.
    """
    if len(y) <= most:
        return np.arange(len(y)), np.ones(len(y))
    negatives = np.flatnonzero(~y)[np.argsort(-score[~y], kind="stable")]
    strata = [np.flatnonzero(y), *np.split(negatives, [most // 3])]
    rows, weights = [], []
    for stratum in filter(len, strata):
        rows.append(rng.permutation(stratum)[: most // 3])
        weights.append(np.full(len(rows[-1]), len(stratum) / len(rows[-1])))
    return np.concatenate(rows), np.concatenate(weights)
