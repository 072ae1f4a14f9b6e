"""A table, with a score for each row that it can be judged on."""

from dataclasses import dataclass, replace

import numpy as np

from cart.checks import Floats
from cart.data.table import Sheet, Table, TableError
from cart.data.table.wording import quoted
from cart.evaluate import Cache, Pipeline, run
from cart.evaluate.dataset import MAX_ROWS, Dataset
from cart.evaluate.scoring import Scored, model_scores, own_scores
from cart.steps import Steps, part


@dataclass(frozen=True, eq=False)
class Study:
    file: str
    sheet: Sheet
    table: Table
    columns: list[str]  # that the model uses, or else the one that holds the scores
    pipeline: Pipeline | None  # None if nothing is fitted
    seed: int
    scored: Scored
    unlabelled: Floats  # the scores of the sheet's rows that have no label
    max_rows: int | None = None

    def in_own_units(self, score: float) -> float:
        return self.scored.sign * score + 0.0

    @property
    def is_probability(self) -> bool:
        """Whether the scores could be read as chances. Calls of 0 and 1 could not."""
        score = self.scored.score[self.scored.rows]
        return bool(score.min() >= 0 and score.max() <= 1 and (score % 1).any())


def study_model(
    cache: Cache,
    file: str,
    sheet: Sheet,
    table: Table,
    columns: tuple[str, ...],
    pipeline: Pipeline,
    seed: int,
    max_rows: int | None = MAX_ROWS,
) -> Steps[Study]:
    scores = yield from cache.steps(_fitted, cache, table, columns, pipeline, seed, max_rows)
    return Study(file, sheet, table, list(columns), pipeline, seed, *scores, max_rows)


def _fitted(
    cache: Cache,
    table: Table,
    columns: tuple[str, ...],
    pipeline: Pipeline,
    seed: int,
    max_rows: int | None,
) -> Steps[tuple[Scored, Floats]]:
    """Out-of-fold scores. Rows with no label are scored by a model of all the others."""
    used = [table.columns.index(name) for name in columns]
    data = Dataset.of(table.X[:, used], table.y, table.categorical[used], seed, max_rows=max_rows)
    new, share = table.unlabelled[:, used], 0.85 if len(table.unlabelled) else 1
    steps = model_scores(cache, data, pipeline, (table, columns, seed, max_rows))
    scored, scores = (yield from part(steps, 0, share)), np.empty(0)
    if len(new):
        whole = data.ready((np.arange(len(data.y)), scored.splits[-1][1]))
        result = yield from part(run(Cache(), whole, pipeline), share, 1)
        scores = result.score(whole.encoding.apply(new) if whole.encoding else new)
    return scored, scores


def study_scores(cache: Cache, file: str, sheet: Sheet, table: Table, seed: int) -> Study:
    """The table's one column is the score."""
    scored = cache.call(_given, table, seed)
    unlabelled = scored.sign * table.unlabelled[:, 0]
    return Study(file, sheet, table, table.columns, None, seed, scored, unlabelled)


def _given(table: Table, seed: int) -> Scored:
    (name,), score = table.columns, table.X[:, 0]
    if table.categorical[0] or table.date_columns:
        kind = "dates" if table.date_columns else "text"
        raise TableError(f"{quoted(name)} holds {kind}, but a score must be a number.")
    known, y = ~np.isnan(score), np.asarray(table.y) == 1
    for label, rows in {table.positive: y, table.negative: ~y}.items():
        if not known[rows].any():
            raise TableError(f"{quoted(name)} has no score for any row of {quoted(label)}.")
    # Rows that tie on a score are no copies of each other.
    splitter = replace(table.splitter, groups=table.groups, copies=0)
    return own_scores(y, score, splitter, seed)
