"""The lab's scene."""

import math
from typing import Any

import numpy as np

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
from cart.figures.lab.own import Applied
from cart.figures.lab.settings import (
    FOR_SAMPLES,
    FOR_TABLES,
    GROUPS,
    MODELS,
    REMEDY_LABELS,
    SAMPLE,
    unused,
)
from cart.figures.lab.setup import Setup, Undecided, fingerprint, set_up
from cart.figures.lab.work import Pinned, Work
from cart.figures.maps import View, class_points, map_legend, points
from cart.figures.registry import FIGURES, figure
from cart.metrics import Payoffs, interval
from cart.metrics.confusion import CELLS
from cart.scene import Chip, Mark, Panel, Plot, Scene, markup
from cart.scene.formats import share, whole
from cart.steps import Steps

CALLS = ("recall", "precision", "specificity", "f1", "g_mean", "mcc", "accuracy", "baseline")
NO_WORK = Work()


@figure(
    *(setting for group in GROUPS.values() for setting in group), shows=[prepare, model_for, run]
)
def lab(context: Context, work: Work = NO_WORK, **settings: Any) -> Steps[Scene]:
    """Any data, any remedy, any model."""
    extras: dict[str, Any] = {"unused": unused(settings)}
    try:
        setup = set_up(context, settings, work)
    except Undecided as reason:
        panel = Panel("Nothing to train on yet", html=markup.paragraphs([str(reason)]), name="wait")
        return Scene([panel], str(reason), extras=extras | {"chooser": reason.chooser})
    cache, words, _ = context = context._replace(view=setup.view)
    rows = cache.call(fingerprint, cache, setup.source)
    extras |= {"chooser": setup.chooser, "rows": rows, "notRun": setup.not_run}
    extras["picks"] = setup.picks and setup.picks._asdict()
    X, y = setup.source.holdout(cache).train
    if (one_class := y.all() or not y.any()) or setup.not_run:
        plot = setup.view.blank._replace(marks=class_points(setup.view.place(X), y))
        note = (
            f"Draw at least one {words.case} of each class, and the model will train."
            if one_class
            else "Press Run: your code, as it now stands, has not been applied to these rows."
        )
        panels = [Panel("Training rows", plot, name="map")]
        legend = map_legend(plot, setup.classes)
        return Scene(panels, note, legend=legend, notes=[note], extras=extras)

    result = yield from run(cache, setup.source, setup.pipeline)
    threshold, classes = settings["threshold"], setup.classes
    reliability, score_chips = cache.call(_whatever_the_threshold, result)
    own = setup.applied if settings["strategy"] == "own" else None
    marks = cache.call(_own_points, own, setup.view) if own else None
    count = len(own.rows.y if own else y)
    sweep = result.test.sweep
    calls = result.test.calls(threshold)
    payoffs = Payoffs(**{cell: settings[cell] for cell in CELLS})
    chips = [_with_interval(chip, result, threshold) for chip in metric_chips(calls, *CALLS)]
    chips += [*score_chips, payoff_chip(payoffs, calls)]

    plot = context.score_map(result, threshold, settings["raw"], settings["best"], marks)
    legend = map_legend(plot, classes)
    old_roc, old_precision, comparison = [], [], []
    if pinned := work.pinned:
        alarms, recall, precision = pinned.curves
        old_roc = [Mark("line", "ghost", alarms, recall)]
        old_precision = [Mark("steps", "ghost", recall, precision)]
        comparison, legend["line ghost"] = [_beside(pinned, chips)], "Pinned"
    return Scene(
        [
            Panel(f"{count:,} training rows, and what is flagged", plot, name="map"),
            Panel("ROC curve", charts.roc_plot(sweep, threshold, *old_roc)),
            Panel("Precision–recall", charts.precision_plot(sweep, threshold, *old_precision)),
            Panel("Reliability", reliability),
            charts.matrix_panel(f"Of {whole(calls.total)} test cases", calls, classes),
            *comparison,
        ],
        spoken(chips),
        chips,
        legend,
        [*setup.notes, *result.prepared.notes],
        about=setup.about | ({"code": work.code} if own else {}),
        extras=extras | {"pin": _pin(_name(settings, setup), result, chips)},
    )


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
        return chip._replace(label="Baseline")
    low, high = interval(result.test.counted.at(threshold), chip.name, result.data.prevalence)
    if math.isnan(low + high):
        return chip
    span = f"{shown(chip.name, low).removesuffix('%')} to {shown(chip.name, high)}"
    return chip._replace(aside=span, formula=f"{chip.formula}. Its 95% interval is {span}.")


def _name(settings: dict[str, Any], setup: Setup) -> str:
    """The experiment in one line: its main settings, and any other that is not at its default."""
    s, about, on_sample = settings, setup.about, settings["source"] == SAMPLE
    data = (
        f"{s['shape']} at {share(s['prevalence'])}"
        if isinstance(setup.source, Sample)
        else f"{setup.file} ({about['target']} = {about['positive class']}, "
        f"from {len(setup.source.columns)} columns)"
    )
    words = [MODELS[s["model"]], REMEDY_LABELS[s["strategy"]], data]
    words.append(f"threshold {s['threshold']:g}")
    told = ("source", "model", "strategy", "shape", "prevalence", "threshold", "drawn", "use")
    ignored = (*told, "raw", "best", *(FOR_TABLES if on_sample else FOR_SAMPLES))
    for setting in FIGURES["lab"].settings:
        if setting.name not in ignored and (value := s[setting.name]) != setting.default:
            words.append(setting.name if value is True else f"{setting.name} {value:g}")
    if marks := about.get("drawn marks"):
        words.append(f"{marks} drawn marks")
    return ", ".join(words)


def _pin(label: str, result: Run, chips: list[Chip]) -> dict[str, Any]:
    """What the page keeps if this result is pinned."""
    sweep, at = result.test.sweep, charts.thinned(result.test.sweep, 40)
    curves = sweep.false_positive_rate[at], sweep.recall[at], sweep.precision[np.maximum(at, 1)]
    return {
        "label": label,
        "numbers": {chip.name: None if math.isnan(chip.value) else chip.value for chip in chips},
        "curves": np.round(curves, 3).tolist(),
    }


def _beside(pinned: Pinned, chips: list[Chip]) -> Panel:
    compared = [
        c for c in chips if c.name in ("recall", "precision", "g_mean", "average_precision")
    ]
    rows = [
        ["", *(chip.label for chip in compared)],
        ["Pinned", *(shown(c.name, pinned.numbers.get(c.name, math.nan)) for c in compared)],
        ["Now", *(chip.text for chip in compared)],
    ]
    html = markup.table(rows, "The pinned result beside this one")
    return Panel(f"Pinned: {pinned.label}", html=html, name="pinned")
