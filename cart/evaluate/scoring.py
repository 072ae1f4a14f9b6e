"""Scores to decide on: out of fold from a model that is fitted here, or else someone's own."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.data.populations import Rows
from cart.data.splits import Split, Splitter
from cart.evaluate.cache import Cache
from cart.evaluate.chance import CRITICAL, against_chance
from cart.evaluate.dataset import Dataset
from cart.evaluate.decision import FOLDS, Costs, Decision, decide
from cart.evaluate.experiment import Pipeline, Run, run
from cart.evaluate.importance import permutation_importance
from cart.evaluate.remedies import Prepared
from cart.evaluate.validation import Fold, Pooled
from cart.metrics.intervals import Z
from cart.steps import Steps, part

TABLE_DEPTH = 20  # a table's many columns need deeper trees than a map's two
KEPT_ROWS = 2000  # of a fold's training rows, to compare a row with


class Tested(NamedTuple):
    """A fold's model, and what it made of the fold."""

    rows: Ints
    run: Run
    importance: Floats  # (columns,)


@dataclass(frozen=True, eq=False)
class Scored:
    """Rows whose scores owe nothing to their labels. A higher score is a likelier positive."""

    y: Flags  # (rows,)
    score: Floats  # (rows,) NaN for a row with none, such as the earliest in a log
    splits: list[Split]
    splitter: Splitter
    folds: tuple[Tested, ...] = ()  # none for someone's own scores
    sign: int = 1  # -1 if their scores run the other way, and have been negated

    @property
    def rows(self) -> Ints:
        """Those that have a score."""
        return np.flatnonzero(~np.isnan(self.score))

    @property
    def importance(self) -> Floats:
        """(folds, columns)"""
        return np.array([fold.importance for fold in self.folds])

    @cached_property
    def lead_over_chance(self) -> float:
        """In standard errors of a rank test within each fold."""
        tests = [test for _, test in self.splits]
        pooled = Pooled.of([Fold(test, self.y[test], self.score[test], 0.5) for test in tests])
        return against_chance([[pooled]], self.splitter.units(self.y)[pooled.rows]).z

    @property
    def beats_chance(self) -> bool:
        """Scores that were fitted here must clear a higher bar, as in a comparison."""
        return self.lead_over_chance > (CRITICAL if self.folds else Z)

    def decide(self, costs: Costs) -> Decision:
        """A fold's threshold is chosen by its training rows: in a log, by earlier rows only."""
        rows, has_score = self.rows, ~np.isnan(self.score)
        splits = [
            (rows.searchsorted(train[has_score[train]]), rows.searchsorted(test))
            for train, test in self.splits
            if has_score[train].any()
        ]
        units = self.splitter.units(self.y)[rows]
        return decide(self.y[rows], self.score[rows], costs, splits, units)


def model_scores(cache: Cache, data: Dataset, pipeline: Pipeline, key: object) -> Steps[Scored]:
    """Score each fold with a model of the others. `key` stands for the data in the cache."""
    splits, folds, score = data.folds(FOLDS), [], np.full(len(data.y), np.nan)
    for k, split in enumerate(splits):
        if (fold := cache.get(name := (_test, key, pipeline, k))) is None:
            steps = part(_test(data, split, pipeline), k / len(splits), (k + 1) / len(splits))
            fold = cache.put(name, (yield from steps))
        score[fold.rows] = fold.run.test.score
        folds.append(fold)
    return Scored(data.y, score, splits, data.splitter, tuple(folds))


def _test(data: Dataset, split: Split, pipeline: Pipeline) -> Steps[Tested]:
    result = yield from part(run(Cache(), data.ready(split), pipeline), 0, 0.6)
    shuffling = permutation_importance(result.score, *result.data.test, data.seed)
    return Tested(split[1], _lightened(result), (yield from part(shuffling, 0.6, 1)))


def _lightened(result: Run) -> Run:
    """The run with only a sample of its training rows, since every fold's is kept."""
    (X, y), rng = result.data.train, np.random.default_rng(result.data.seed)
    some = rng.permutation(len(y))[:KEPT_ROWS]
    data = replace(result.data, train=Rows(X[some], y[some]))
    prepared = Prepared(*data.train, result.prepared.notes)
    return replace(result, source=data, data=data, prepared=prepared)


def own_scores(y: Flags, score: Floats, splitter: Splitter, seed: int = 0) -> Scored:
    """Nothing is fitted. Scores that are clearly lower for the positives are turned round."""
    rows = np.flatnonzero(~np.isnan(score))
    splits = splitter.subset(rows).folds(y[rows], FOLDS, seed)
    splits = [(rows[train], rows[test]) for train, test in splits]
    given = Scored(y, score, splits, splitter)
    return replace(given, score=-score, sign=-1) if given.lead_over_chance < -Z else given
