"""What a figure is handed besides its settings, and the steps that most figures take with it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from cart.checks import Floats
from cart.evaluate import Cache, Pipeline, Run, Sample, Source, run
from cart.evaluate.jobs import Queue
from cart.evaluate.remedies import Remedy
from cart.figures.controls import BOOSTERS
from cart.figures.maps import CELLS, Plane, View, centres, flagged_spot, training_points
from cart.figures.vocabulary import BELLS, Vocabulary
from cart.scene import Mark, Plot, Scene, Shading, Voters
from cart.steps import Steps

# The lab's settings that a Pipeline has under the same names.
IN_PIPELINE = ("trees", "depth", "leaf", "model", "k", "tomek", "ratio", "calibrate")


class Context(NamedTuple):
    cache: Cache
    words: Vocabulary = BELLS
    view: View | None = None  # by default, a population's own two measurements
    show_so_far: Callable[[Scene], None] = lambda scene: None  # while a long figure is at work
    workers: int | Queue = 1  # for the folds of a comparison

    def run(self, source: Source, remedy: str | Remedy = "plain", **options: Any) -> Steps[Run]:
        return run(self.cache, source, Pipeline(remedy, **options))

    def paint(self, result: Run, cells: int = CELLS) -> Floats:
        return self.cache.call(_paint, result, self.view or Plane(self.words), cells)

    def score_map(
        self,
        result: Run,
        threshold: float,
        raw: bool = False,
        best: bool = False,
        marks: Sequence[Mark] | None = None,
        score: Floats | None = None,
        best_at: float | None = None,
    ) -> Plot:
        """By default, the model's own scores under its training rows.

        The best boundary is where the true probability equals `best_at`, or else the threshold.
        """
        view, truth = self.view or Plane(self.words), None
        if best and isinstance(result.source, Sample):
            truth = result.source.population.best_score(centres(96), centres(96))
        score = self.paint(result) if score is None else score
        marks = self.cache.call(training_points, result, view) if marks is None else marks
        voters, boosted = None, result.pipeline.model in BOOSTERS
        if result.pipeline.model != "logistic" and not result.pipeline.calibrate:
            voters = Voters(result.model.trees_, view.columns, view.typical, boosted)
        best_at = threshold if best_at is None else best_at
        shading = Shading(score, threshold, raw, truth, best_at, voters)
        marks = [*marks, *flagged_spot(view.blank, score >= threshold)]
        return view.blank._replace(marks=marks, shading=shading)


def _paint(result: Run, view: View, cells: int) -> Floats:
    return result.adjust(view.paint(result.model, cells))


def sample_settings(sample: Sample) -> dict[str, Any]:
    return asdict(sample.population) | {"rows": sample.rows, "seed": sample.seed}


def lab_settings(result: Run, threshold: float = 0.5, **more: Any) -> dict[str, Any]:
    assert isinstance(result.source, Sample), "a link never carries a table"
    model = {name: getattr(result.pipeline, name) for name in IN_PIPELINE}
    chosen = {"strategy": result.pipeline.remedy, **model, "threshold": threshold}
    return sample_settings(result.source) | chosen | more
