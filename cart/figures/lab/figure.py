"""The lab's scene."""

import math
from typing import Any

from cart.evaluate import Run, Sample, run
from cart.evaluate.remedies import model_for, prepare
from cart.figures import charts
from cart.figures.chips import (
    average_precision_chip,
    brier_chip,
    metric_chips,
    payoff_chip,
    roc_auc_chip,
    shown,
    spoken,
)
from cart.figures.context import Context
from cart.figures.lab import pins
from cart.figures.lab.own import Applied
from cart.figures.lab.settings import (
    SETTINGS,
    unused,
)
from cart.figures.lab.setup import Setup, Undecided, fingerprint, set_up
from cart.figures.lab.tables import Ranked
from cart.figures.lab.work import Work
from cart.figures.maps import View, class_points, map_legend, points, training_points
from cart.figures.registry import figure
from cart.figures.vocabulary import BELLS, Vocabulary
from cart.metrics import Payoffs, interval
from cart.metrics.confusion import CELLS
from cart.scene import Chip, Mark, Panel, Plot, Scene, markup
from cart.scene.formats import whole
from cart.steps import Steps

CALLS = ("recall", "precision", "specificity", "f1", "g_mean", "mcc", "accuracy", "baseline")
LEADING = ("recall", "precision", "accuracy", "baseline")
NO_WORK = Work()


@figure(*SETTINGS, shows=[prepare, model_for, run])
def lab(context: Context, work: Work = NO_WORK, **settings: Any) -> Steps[Scene]:
    """Any data, any remedy, any model."""
    extras: dict[str, Any] = {"unused": unused(settings)}
    try:
        setup = set_up(context, settings, work)
    except Undecided as reason:
        title = "Nothing is fitted" if reason.has_scores else "Nothing to train on yet"
        panels = [
            Panel(title, html=markup.paragraphs([str(reason)]), name="wait"),
            *_pins(work, []),
        ]
        stage = "scores" if reason.has_scores else "choosing" if reason.chooser else "empty"
        return Scene(
            panels, str(reason), extras=extras | {"chooser": reason.chooser, "stage": stage}
        )
    cache, words, *_ = context = context._replace(view=setup.view)
    rows = cache.call(fingerprint, cache, setup.source)
    extras |= {"chooser": setup.chooser, "rows": rows, "notRun": setup.not_run}
    extras["stage"] = "sample" if isinstance(setup.source, Sample) else "table"
    extras["picks"] = setup.picks and setup.picks._asdict()
    X, y = setup.source.holdout(cache).train
    if (one_class := y.all() or not y.any()) or setup.not_run:
        plot = setup.view.blank._replace(marks=class_points(setup.view.place(X), y))
        note = (
            f"Draw at least one {words.case} of each class, and the model will train."
            if one_class
            else "Press Run: your code, as it now stands, has not been applied to these rows."
        )
        panels = [Panel("Training rows", plot, name="map"), *_pins(work, [])]
        legend = map_legend(plot, _classes(setup, words))
        return Scene(panels, note, legend=legend, notes=[note], extras=extras)

    result = yield from run(cache, setup.source, setup.pipeline)
    threshold, classes = settings["threshold"], _classes(setup, words)
    reliability, score_chips = cache.call(_whatever_the_threshold, result)
    own = setup.applied if settings["strategy"] == "own" else None
    marks = cache.call(_own_points, own, setup.view) if own else None
    count = len(own.rows.y if own else y)
    sweep = result.test.sweep
    calls = result.test.calls(threshold)
    payoffs = Payoffs(**{cell: settings[cell] for cell in CELLS})
    chips = [_with_interval(chip, result, threshold) for chip in metric_chips(calls, *CALLS)]
    chips += [*score_chips, payoff_chip(payoffs, calls)]

    if isinstance(view := setup.view, Ranked):
        marks = marks or cache.call(training_points, result, view)
        context = context._replace(view=cache.call(view.through, result))
    plot = context.score_map(result, threshold, settings["raw"], settings["best"], marks)
    legend = map_legend(plot, classes) | ({"line ghost": "Pinned"} if work.pinned else {})
    old_roc, old_precision = pins.ghosts(work.pinned)
    precision = charts.precision_plot(sweep, threshold, *old_precision)
    title = f"Of {whole(calls.total)} test cases"
    return Scene(
        [
            Panel(f"{count:,} training rows, and what is flagged", plot, name="map"),
            charts.matrix_panel(title, calls, classes, opens=isinstance(view, Ranked)),
            Panel("Precision–recall", precision, name="precision"),
            *_pins(work, chips),
            Panel("ROC curve", charts.roc_plot(sweep, threshold, *old_roc), name="roc"),
            Panel("Reliability curve", reliability, name="reliability"),
            Panel("More metrics", chips=[chip for chip in chips if chip.name not in LEADING]),
        ],
        spoken(chips),
        [chip for chip in chips if chip.name in LEADING],
        legend,
        [*setup.notes, *result.prepared.notes],
        about=setup.about | ({"code": work.code} if own else {}),
        extras=extras | {"pin": pins.pin(pins.name(settings, setup), result, chips)},
    )


def _classes(setup: Setup, words: Vocabulary) -> tuple[str, str]:
    """A lesson's words stand in for labels that say nothing, such as 1 and 0."""
    is_bare = setup.classes[0].lower() in ("1", "true", "yes")
    return words.classes if is_bare and words != BELLS else setup.classes


def _pins(work: Work, chips: list[Chip]) -> list[Panel]:
    return [pins.pinned_panel(work.pinned, chips)] if work.pinned else []


def _own_points(own: Applied, view: View) -> list[Mark]:
    at, real = view.place(own.rows.X), ~own.synthetic
    negatives, positives = class_points(at[real], own.rows.y[real])
    return [negatives, points("synthetic", at[~real]), positives]


def _whatever_the_threshold(result: Run) -> tuple[Plot, list[Chip]]:
    test, weight = result.test, result.test.weight
    chips = [average_precision_chip(test.sweep, short=True), roc_auc_chip(test.sweep)]
    chips.append(brier_chip(test.y, test.score, weight))
    return charts.reliability_plot(test.y, test.score, weight), chips


def _with_interval(chip: Chip, result: Run, threshold: float) -> Chip:
    if chip.name == "baseline":
        return chip._replace(label="Baseline", aside="with no model")
    low, high = interval(result.test.counted.at(threshold), chip.name, result.data.prevalence)
    if math.isnan(low + high):
        return chip
    span = f"{shown(chip.name, low).removesuffix('%')} to {shown(chip.name, high)}"
    return chip._replace(aside=span, formula=f"{chip.formula}. Its 95% interval is {span}.")
