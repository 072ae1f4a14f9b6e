"""The lab's scene."""

import math
from typing import Any

import numpy as np

from cart.evaluate.remedies import model_for, prepare
from cart.figures import charts, markup
from cart.figures.article.stakes import payoff_chip
from cart.figures.cache import CACHE
from cart.figures.chips import (
    average_precision_chip,
    brier_chip,
    metric_chips,
    roc_auc_chip,
    share,
    shown,
    spoken,
)
from cart.figures.experiment import Run, prepared, run
from cart.figures.lab.own import Resampled
from cart.figures.lab.settings import FOR_BELLS, FOR_TABLES, GROUPS, MODELS, STRATEGIES
from cart.figures.lab.setup import Setup, Undecided, set_up
from cart.figures.lab.work import Pinned, Work
from cart.figures.maps import class_points, map_legend, points, score_map, training_points
from cart.figures.registry import FIGURES, figure
from cart.figures.scene import Chip, Mark, Panel, Plot, Scene
from cart.metrics import Payoffs, interval
from cart.steps import Steps

CALLS = ("recall", "precision", "specificity", "f1", "g_mean", "mcc", "accuracy", "baseline")
NO_WORK = Work()


@figure(
    *(setting for group in GROUPS.values() for setting in group), shows=[prepare, model_for, run]
)
def lab(work: Work = NO_WORK, **settings: Any) -> Steps[Scene]:
    """Any data, any remedy, any model."""
    extras: dict[str, Any] = {"unused": FOR_TABLES if settings["source"] == "bells" else FOR_BELLS}
    try:
        setup = set_up(settings, work)
    except Undecided as reason:
        panel = Panel("Nothing to train on yet", html=markup.paragraphs([str(reason)]), name="wait")
        return Scene([panel], str(reason), extras=extras | {"chooser": reason.chooser})
    extras |= {"chooser": setup.chooser, "rows": setup.fingerprint, "notRun": setup.not_run}
    extras["picks"] = setup.picks and setup.picks._asdict()
    X, y = setup.source.training()
    if (one_class := y.all() or not y.any()) or setup.not_run:
        plot = Plot(*setup.view.axes, class_points(setup.view.place(X), y))
        note = (
            "Draw at least one bell of each class, and the model will train."
            if one_class
            else "Press Run: your code, as it now stands, has not been applied to these rows."
        )
        panels = [Panel("Training rows", plot, name="map")]
        legend = map_legend(plot, setup.source.classes)
        return Scene(panels, note, legend=legend, notes=[note], extras=extras)

    result = yield from run(setup.source, setup.recipe)
    threshold, classes = settings["threshold"], setup.source.classes
    marks, reliability, score_chips = CACHE.recall(
        ("lab", result.key, setup.view), lambda: _whatever_the_threshold(setup, result)
    )
    calls = result.sweep.at(threshold)
    payoffs = Payoffs(**{cell: settings[cell] for cell in ("tp", "fn", "fp", "tn")})
    chips = [_with_interval(chip, result, threshold) for chip in metric_chips(calls, *CALLS)]
    chips += [*score_chips, payoff_chip(payoffs, calls)]

    plot = score_map(result, threshold, settings["raw"], settings["best"], marks, setup.view)
    legend = map_legend(plot, classes)
    old_roc, old_precision, comparison = [], [], []
    if pinned := work.pinned:
        alarms, recall, precision = pinned.curves
        old_roc = [Mark("line", "ghost", alarms, recall)]
        old_precision = [Mark("steps", "ghost", recall, precision)]
        comparison, legend["line ghost"] = [_beside(pinned, chips)], "Pinned"
    return Scene(
        [
            Panel(f"{len(y):,} training rows, and what is flagged", plot, name="map"),
            Panel("ROC curve", charts.roc_plot(result.sweep, threshold, *old_roc)),
            Panel(
                "Precision–recall", charts.precision_plot(result.sweep, threshold, *old_precision)
            ),
            Panel("Reliability", reliability),
            charts.matrix_panel(f"Of {calls.total:,.0f} test cases", calls, classes),
            *comparison,
        ],
        spoken(chips),
        chips,
        legend,
        [*setup.notes, *prepared(*result.key).notes],
        about=setup.about | ({"code": work.code} if settings["strategy"] == "own" else {}),
        extras=extras | {"pin": _pin(_name(settings, setup), result, chips)},
    )


def _whatever_the_threshold(setup: Setup, result: Run) -> tuple[list[Mark], Plot, list[Chip]]:
    if isinstance(source := setup.source, Resampled):
        at, real = setup.view.place(source.rows.X), ~source.invented
        marks = class_points(at[real], source.rows.y[real])
        marks.insert(1, points("synthetic", at[~real]))
    else:
        marks = training_points(result, setup.view)
    scored = result.y, result.score, result.weight
    chips = [
        average_precision_chip(result.sweep, "Avg. precision"),
        roc_auc_chip(result.sweep),
        brier_chip(*scored),
    ]
    return marks, charts.reliability_plot(*scored), chips


def _with_interval(chip: Chip, result: Run, threshold: float) -> Chip:
    if chip.name == "baseline":
        return chip._replace(label="Baseline")
    low, high = interval(result.counted.at(threshold), chip.name, result.source.prevalence)
    if math.isnan(low + high):
        return chip
    span = f"{shown(chip.name, low).removesuffix('%')} to {shown(chip.name, high)}"
    return chip._replace(aside=span, formula=f"{chip.formula}. Its 95% interval is {span}.")


def _name(settings: dict[str, Any], setup: Setup) -> str:
    """The experiment in one line: its main settings, and any other that is not at its default."""
    s, about, on_bells = settings, setup.about, settings["source"] == "bells"
    data = (
        f"{s['shape']} at {share(s['prevalence'])}"
        if on_bells
        else f"{setup.file} ({about['target']} = {about['positive class']}, "
        f"from {setup.source.training().X.shape[1]} columns)"
    )
    words = [MODELS[s["model"]], STRATEGIES[s["strategy"]], data, f"threshold {s['threshold']:g}"]
    told = ("source", "model", "strategy", "shape", "prevalence", "threshold", "drawn", "use")
    ignored = (*told, "raw", "best", *(FOR_TABLES if on_bells else FOR_BELLS))
    for setting in FIGURES["lab"].settings:
        if setting.name not in ignored and (value := s[setting.name]) != setting.default:
            words.append(setting.name if value is True else f"{setting.name} {value:g}")
    if marks := about.get("drawn marks"):
        words.append(f"{marks} drawn marks")
    return ", ".join(words)


def _pin(label: str, result: Run, chips: list[Chip]) -> dict[str, Any]:
    """What the page keeps if this result is pinned."""
    sweep, at = result.sweep, charts.thinned(result.sweep, 40)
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
