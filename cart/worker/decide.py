"""The lab's decision: the same job as `cart-lab decide`, and the rows behind a matrix."""

import io
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from cart.data.splits import Split
from cart.evaluate import run
from cart.evaluate.decision import Decision
from cart.evaluate.remedies import Remedy
from cart.evaluate.scoring import Scored, Tested
from cart.figures.context import Context
from cart.figures.decision import rows, sections
from cart.figures.decision.report import report
from cart.figures.decision.study import Study, study_model, study_scores
from cart.figures.lab.own import code_remedy
from cart.figures.lab.settings import costs_of
from cart.figures.lab.setup import Setup, chosen_table, set_up
from cart.figures.lab.tables import TEST_SHARE, TableRows
from cart.figures.lab.work import Work
from cart.steps import Steps
from cart.worker.decided_rows import rows_csv

type Json = dict[str, Any]


class Decider(NamedTuple):
    """Each public method answers one of the page's questions."""

    context: Context
    settings: Mapping[str, Any]
    work: Work

    def show(self, by: str | None = None) -> Steps[Json]:
        study, decision = yield from self._decide()
        on_slider = study.pipeline and 0 <= decision.threshold <= 1
        parts = sections.for_lab(study, decision, by)
        return {"parts": parts, "threshold": decision.threshold if on_slider else None}

    def report(self, by: str | None = None) -> Steps[Json]:
        study, decision = yield from self._decide()
        opened, picks = chosen_table(self.context.cache, self.settings, self.work)
        reading = {"sheet": picks.sheet if opened.sheets else None, "dates": picks.dates}
        return {"text": report(study, decision, by, reading)}

    def csv(self) -> Steps[Json]:
        study, decision = yield from self._decide()
        return {"text": (yield from rows_csv(study, decision.threshold))}

    def decided_cell(self, cell: str, place: int) -> Steps[Json]:
        study, decision = yield from self._decide()
        return {"html": (yield from rows.cell_html(study, decision.threshold, cell, place))}

    def tested_cell(self, cell: str, place: int) -> Steps[Json]:
        """Of the matrix beside the map: the lab's one split, at its own threshold."""
        cache, (setup, source) = self.context.cache, self._setup()
        result = yield from run(cache, source, setup.pipeline)
        opened, picks = chosen_table(cache, self.settings, self.work)
        y, split = np.asarray(source.table.y) == 1, cache.call(_split, source)
        score, nothing = np.full(len(y), np.nan), np.empty(0)
        score[split[1]] = result.test.score
        scored = Scored(
            y, score, [split], source.table.splitter, (Tested(split[1], result, nothing),)
        )
        model = source.names, setup.pipeline, source.seed
        study = Study(opened.name, opened.sheet(picks), source.table, *model, scored, nothing)
        return {"html": (yield from rows.cell_html(study, self.settings["threshold"], cell, place))}

    def _decide(self) -> Steps[tuple[Study, Decision]]:
        costs = costs_of(self.settings)  # before the wait
        study = yield from self._study()
        return study, self.context.cache.call(study.scored.decide, costs)

    def _study(self) -> Steps[Study]:
        cache, seed = self.context.cache, self.settings["seed"]
        opened, picks = chosen_table(cache, self.settings, self.work)
        file = opened.name, opened.sheet(picks), opened.table(cache, picks)
        if picks.score:
            return study_scores(cache, *file, seed)
        setup, source = self._setup()
        pipeline = setup.pipeline
        if setup.applied and self.settings["strategy"] == "own":  # afresh on each fold's rows
            pipeline = pipeline._replace(remedy=cache.call(_remedy, setup.applied.code))
        return (yield from study_model(cache, *file, tuple(source.names), pipeline, seed))

    def _setup(self) -> tuple[Setup, TableRows]:
        setup = set_up(self.context, self.settings, self.work)
        if not isinstance(setup.source, TableRows):
            raise ValueError("This needs a table.")
        if setup.not_run:
            raise ValueError("Press Run first: your code has not been applied to these rows.")
        return setup, setup.source


def _split(source: TableRows) -> Split:
    return source.dataset().split(TEST_SHARE)


def _remedy(code: str) -> Remedy:
    return code_remedy(code, io.StringIO())
