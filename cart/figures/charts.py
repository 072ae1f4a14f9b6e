"""The standard pictures of a classifier: its matrix, its scores and its curves."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Flags, Floats, Ints
from cart.evaluate.report import LABELS
from cart.metrics import Confusion, Sweep, reliability
from cart.metrics.confusion import CELLS
from cart.scene import Axis, Drag, Mark, Panel, Plot, markup
from cart.scene.formats import whole

STOPS = np.arange(201) / 200  # where the threshold's slider can stand


def unit_axis(label: str) -> Axis:
    return Axis(label, 0, 1, ticks={0: "0", 0.5: "50%", 1: "100%"})


def rule_at(x: float, axis: Axis, style: str = "handle") -> Mark:
    """An upright line across a plot whose y axis is `axis`."""
    return Mark("segments", style, x, axis.low, x, axis.high, key=style)


def line_labels(x: float, axis: Axis, labels: Mapping[str, tuple[float, str]]) -> list[Mark]:
    """Name lines where they are: for each style, a height and a text. Close ones move apart."""
    gap, marks, ceiling = 0.075 * (axis.high - axis.low), [], axis.high
    for i, (style, (y, text)) in enumerate(sorted(labels.items(), key=lambda item: -item[1][0])):
        y = max(min(y, ceiling), axis.low + gap * (len(labels) - i - 0.5))
        marks.append(Mark("text", f"{style} strong", x, y, text=[text]))
        ceiling = y - gap
    return marks


def matrix_panel(
    title: str, confusion: Confusion, classes: tuple[str, str], opens: bool = False
) -> Panel:
    cells = {cell: whole(getattr(confusion, cell)) for cell in CELLS}
    return Panel(title, html=markup.matrix(cells, *classes, opens), name="matrix")


def thinned(sweep: Sweep, most: int = 200) -> Ints:
    """Enough of a sweep's thresholds to draw it: some by recall, some by false alarms."""
    levels = np.linspace(0, 1, most)
    kept = np.zeros(len(sweep.thresholds), np.bool_)
    kept[sweep.recall.searchsorted(levels).clip(max=len(kept) - 1)] = True
    kept[sweep.false_positive_rate.searchsorted(levels[::4]).clip(max=len(kept) - 1)] = True
    kept[:-1] |= kept[1:]  # both ends of a jump
    return np.flatnonzero(kept)


def precision_line(sweep: Sweep, style: str = "main") -> Mark:
    at = thinned(sweep)
    return Mark("steps", style, sweep.recall[at], sweep.precision[np.maximum(at, 1)], key=style)


def roc_plot(sweep: Sweep, threshold: float, *behind: Mark) -> Plot:
    at = thinned(sweep)
    curve = Mark("line", "main", sweep.false_positive_rate[at], sweep.recall[at], key="roc")
    marks = [Mark("line", "guide", [0, 1], [0, 1]), *behind, curve]
    return _with_handle(sweep, threshold, "false_positive_rate", "recall", marks)


def precision_plot(sweep: Sweep, threshold: float, *behind: Mark) -> Plot:
    guessing = Mark("line", "guide", [0, 1], sweep.at(threshold).prevalence)
    marks = [guessing, *behind, precision_line(sweep)]
    return _with_handle(sweep, threshold, "recall", "precision", marks)


def _with_handle(sweep: Sweep, threshold: float, x: str, y: str, marks: list[Mark]) -> Plot:
    """One metric against another, with a point at the threshold that can be dragged."""
    now, stops = sweep.at(threshold), sweep.along(STOPS)
    handle = Mark("points", "handle", getattr(now, x), getattr(now, y), key="handle")
    drag = Drag("threshold", getattr(stops, x), getattr(stops, y), STOPS.tolist())
    return Plot(unit_axis(LABELS[x]), unit_axis(LABELS[y]), [*marks, handle], drag=drag)


def reliability_plot(y: Flags, score: Floats, weight: Floats) -> Plot:
    """Each dot is a tenth of the scores' range. Larger dots hold more rows."""
    top = next(end for end in (0.1, 0.2, 0.5, 1) if score.max() <= end)  # or low scores share a dot
    curve = reliability(y, score / top, 10, weight)
    size = 0.55 + (curve.weight / curve.weight.sum()) ** 0.33
    marks = [
        Mark("line", "guide", [0, top], [0, top]),
        Mark("text", "muted before above", 0.6 * top, 0.6 * top, text=["Calibrated"]),
        Mark("line", "main", curve.score * top, curve.observed),
        Mark("points", "main", curve.score * top, curve.observed, size=size),
        Mark("points", "spot", curve.score[-1] * top, curve.observed[-1], key="highest"),
    ]
    up = Axis("Truly positive", 0, max(top, curve.observed.max()), ".0%")
    return Plot(Axis("Score", 0, top), up, marks)


def row_axis(labels: list[str]) -> Axis:
    """An axis with a row for each label: the first at the top, at y = 0, the next at -1."""
    return Axis("", 0.5 - len(labels), 0.5, ticks={-i: label for i, label in enumerate(labels)})


def fold_plot(rows: Mapping[str, tuple[ArrayLike, float]], across: Axis, lit: str) -> Plot:
    """A row for each method: a dot for each fold's value, and a bar at their summary."""
    marks, half = [], min(0.32, 0.05 * len(rows))
    for i, (label, (values, summary)) in enumerate(rows.items()):
        folds, key = np.array(values, dtype=float), label.split()[0].lower()
        style = "handle bold" if label == lit else "main bold"
        low, high = (end.reduce(folds, initial=np.nan) for end in (np.fmin, np.fmax))
        marks += [
            Mark("segments", "branch", low, -i, high, -i),
            Mark("points", "fold", folds, -i, key=key, ids=np.arange(len(folds))),
            Mark("segments", style, summary, -i - half, summary, half - i, key=key),
        ]
    return Plot(across, row_axis(list(rows)), marks)
