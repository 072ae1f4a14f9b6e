"""The one path: rows -> remedy -> fit -> scores. With a cache, a threshold never refits a model."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from cart.checks import Flags, Floats
from cart.data.populations import Rows
from cart.evaluate.adjustments import Adjust, calibrated, undo_thinning
from cart.evaluate.cache import Cache
from cart.evaluate.remedies import Prepared, Remedy, as_remedy, model_for, prepare
from cart.evaluate.sources import Holdout, Sample, Source
from cart.metrics import Confusion, Payoffs, Sweep
from cart.models import Model
from cart.steps import Steps, finish, part


class Pipeline(NamedTuple):
    """A remedy and the model that follows it."""

    remedy: str | Remedy = "plain"
    model: str | Callable[[], Any] = "forest"  # or what makes a model of your own, unfitted
    trees: int = 30
    depth: int | None = 5
    leaf: int = 5
    max_features: str | None = None
    k: int = 5
    tomek: bool = False  # remove Tomek links after the remedy
    ratio: float = 1.0  # rare rows for each common one, after a sampler
    calibrate: bool = False

    def on_columns(self, count: int) -> Pipeline:
        """On more than two columns, a forest tries the square root of them at each node."""
        return self._replace(max_features="sqrt") if count > 2 and self.model == "forest" else self


class Scores(NamedTuple):
    """What a model made of rows that it has never seen."""

    y: Flags
    score: Floats
    counted: Sweep  # of the rows as they are
    sweep: Sweep  # restated at the source's prevalence
    prevalence: float | None = None

    @classmethod
    def of(cls, model: Model, adjust: Adjust, rows: Rows, prevalence: float | None) -> Scores:
        score = _score(model, adjust, rows.X)
        counted = Sweep.of(rows.y, score)
        sweep = counted if prevalence is None else counted.at_prevalence(prevalence)
        return cls(rows.y, score, counted, sweep, prevalence)

    def calls(self, threshold: float, prevalence: float | None = None) -> Confusion:
        """Whole counts: every positive, and as many negatives as go with them at the prevalence."""
        counted, prevalence = self.counted.at(threshold), prevalence or self.prevalence
        if prevalence is None:
            return counted
        negatives = round(counted.positives * (1 - prevalence) / prevalence)
        alarms = round(negatives * counted.false_positive_rate)
        return Confusion(tp=counted.tp, fn=counted.fn, fp=alarms, tn=negatives - alarms)

    @property
    def weight(self) -> Floats:
        """What each row stands for at the source's prevalence."""
        restated, counted = self.sweep.at(0), self.counted.at(0)
        return np.where(self.y, restated.tp / counted.tp, restated.fp / counted.fp)

    def tuned_threshold(self, goal: str | Payoffs, margin: bool = False) -> float:
        """The best threshold for these rows or, with a `margin`, halfway down to the next score.

        Both make the same calls here, but the margin catches new positives that score a little
        lower, which matters when there are few rows to tune on.
        """
        best = self.sweep.best_threshold(goal)
        below = self.score[self.score < best] if margin else self.score[:0]
        return float(best + below.max()) / 2 if len(below) else best


@dataclass(frozen=True)
class Run:
    """Every stage of one experiment. Two runs are equal if they ask for the same thing."""

    source: Source
    pipeline: Pipeline
    data: Holdout = field(compare=False)
    prepared: Prepared = field(compare=False)
    model: Model = field(compare=False)
    adjust: Adjust = field(compare=False)
    test: Scores = field(compare=False)

    def score(self, X: Floats) -> Floats:
        """(rows,) for rows that are ready for the model, as those in `data` are."""
        return _score(self.model, self.adjust, X)


def _score(model: Model, adjust: Adjust, X: Floats) -> Floats:
    return adjust(np.asarray(model.predict_proba(X), dtype=np.float64)[:, 1].copy())


def run(cache: Cache, source: Source, pipeline: Pipeline) -> Steps[Run]:
    """Apply the remedy to the training rows, fit the model, and score the test rows."""
    pipeline = _without_unused(pipeline)
    rows = _prepare(cache, source, pipeline)
    try:
        if pipeline.calibrate:
            cache.call(source.holdout(cache).inner)
    except ValueError:
        note = "The scores are not calibrated: there are too few rare rows to hold some out."
        pipeline, rows = (
            pipeline._replace(calibrate=False),
            rows._replace(notes=(*rows.notes, note)),
        )
    model, adjust, test = yield from cache.steps(_fit_and_score, cache, source, pipeline)
    return Run(source, pipeline, source.holdout(cache), rows, model, adjust, test)


def _without_unused(pipeline: Pipeline) -> Pipeline:
    """A setting that is not used must not refit."""
    remedy = as_remedy(pipeline.remedy)
    unused = ["k"] * (not remedy.uses_k) + ["ratio"] * (not remedy.uses_ratio)
    unused += ["trees", "depth", "leaf", "max_features"] * (pipeline.model == "logistic")
    return pipeline._replace(**{name: Pipeline._field_defaults[name] for name in unused})


def scores(source: Source, pipeline: Pipeline) -> Scores:
    """`run`, for a script that wants only the scores."""
    return finish(run(Cache(), source, pipeline)).test


def tuning(cache: Cache, sample: Sample, result: Run) -> Scores:
    """Scores on a third set of a sample's rows, for choosing thresholds and for calibrating."""
    known: Scores | None = cache.get(key := (tuning, result.source, result.pipeline))
    rows, prevalence = sample.held_out(cache, "tuning"), result.data.prevalence
    return known or cache.put(key, Scores.of(result.model, result.adjust, rows, prevalence))


def _prepare(cache: Cache, source: Source, pipeline: Pipeline) -> Prepared:
    remedy = as_remedy(pipeline.remedy)
    model = "forest" if remedy.sampling and pipeline.model == "forest" else "tree"  # bags or none
    options = pipeline.k, pipeline.ratio, pipeline.tomek
    return cache.call(_resample, cache, source, remedy, model, *options)


def _resample(
    cache: Cache, source: Source, remedy: Remedy, model: str, k: int, ratio: float, tomek: bool
) -> Prepared:
    data = source.holdout(cache)
    if not tomek:
        return prepare(remedy, *data.train, k, data.seed, data.categorical, model, ratio)
    first = cache.call(_resample, cache, source, remedy, model, k, ratio, False)
    cleaned = prepare("tomek", first.X, first.y, categorical=data.categorical)
    return cleaned._replace(notes=first.notes, synthetic=first.synthetic)


def _fit_and_score(
    cache: Cache, source: Source, pipeline: Pipeline
) -> Steps[tuple[Model, Adjust, Scores]]:
    data, raw = source.holdout(cache), pipeline._replace(calibrate=False)
    share = 0.6 if pipeline.calibrate else 1.0
    model = yield from part(fitted(cache, source, raw), 0, share)
    adjust = undo_thinning(data, as_remedy(raw.remedy), raw.ratio, _prepare(cache, source, raw).y)
    if pipeline.calibrate:  # on rows that a second model has not seen
        unseen = (yield from part(run(cache, cache.call(data.inner), raw), share, 1)).test
        adjust = calibrated(adjust, unseen.y, unseen.score)
    return model, adjust, Scores.of(model, adjust, data.test, data.prevalence)


def fitted(cache: Cache, source: Source, pipeline: Pipeline) -> Steps[Any]:
    """Fewer trees are the first few of those grown already; a forest grows only the rest."""
    rows, seed = _prepare(cache, source, pipeline), source.holdout(cache).seed
    remedy, kind, trees, depth, leaf, max_features, *_ = pipeline
    if callable(kind):
        own = kind()
        own.fit(rows.X, rows.y)
        return own
    if kind == "logistic":
        linear = model_for(remedy, kind, categorical=source.holdout(cache).categorical)
        return (yield from linear.fit_steps(rows.X, rows.y))
    grown, model = cache.get(key := (fitted, source, pipeline._replace(trees=0))) or (0, None)
    if model is None or (grown < trees and kind != "tree"):
        if model is not None and kind == "forest":
            model = copy.copy(model).set_params(n_estimators=trees, warm_start=True)
        else:
            options = {"max_depth": depth, "min_samples_leaf": leaf, "max_features": max_features}
            options |= {} if kind == "tree" else {"n_estimators": trees}
            model = model_for(remedy, kind, pipeline.ratio, random_state=seed, **options)
        yield from model.fit_steps(rows.X, rows.y)
        cache.put(key, (trees, model))
    return model.first(trees)
