"""The standard pictures of a classifier: its matrix, its scores and its curves."""

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.evaluate import Scores
from cart.evaluate.report import LABELS
from cart.metrics import Confusion, Sweep, reliability
from cart.metrics.confusion import CELLS
from cart.scene import Axis, Drag, Mark, Panel, Plot, markup
from cart.scene.formats import tally, whole

STOPS = np.arange(201) / 200  # where the threshold's slider can stand


def unit_axis(label: str) -> Axis:
    return Axis(label, 0, 1, ticks={0: "0", 0.5: "50%", 1: "100%"})


def rule_at(x: float, axis: Axis, style: str = "handle") -> Mark:
    """An upright line across a plot whose y axis is `axis`."""
    return Mark("segments", style, x, axis.low, x, axis.high)


def matrix_panel(title: str, confusion: Confusion, classes: tuple[str, str]) -> Panel:
    cells = {cell: tally(getattr(confusion, cell)) for cell in CELLS}
    return Panel(title, html=markup.matrix(cells, *classes), name="matrix")


def histogram(scores: Scores, threshold: float, cases: str) -> Plot:
    """Positives above the line and negatives below, solid where they are flagged."""
    y, score, weight, bins = scores.y, scores.score, scores.weight, 40
    cell = np.minimum(score * bins, bins - 1).astype(np.intp) + bins * y
    negatives, positives = np.bincount(cell, weight, 2 * bins).reshape(2, bins)
    flagged = np.bincount(cell, weight * (score >= threshold), 2 * bins).reshape(2, bins)
    left, right = np.arange(bins) / bins, (np.arange(bins) + 0.92) / bins
    top = 1.3 * max(positives.max(), 40)
    depth = min(max(5 * top, 1.2 * negatives[1:].max()), 1.1 * negatives.max())
    ticks = {
        sign * n: whole(n)
        for n in (0.0, 25, 100, 400, 1600)
        for sign in (-1, 1)
        if not 0 < n < top / 20
    }
    up = Axis(cases, -depth, top, scale="sqrt", ticks=ticks)
    marks = [
        Mark("boxes", "negative pale", left, 0, right, -negatives.clip(max=depth)),
        Mark("boxes", "positive pale", left, 0, right, positives),
        Mark("boxes", "negative", left, 0, right, -flagged[0].clip(max=depth)),
        Mark("boxes", "positive", left, 0, right, flagged[1]),
        rule_at(threshold, up),
    ]
    if negatives[0] > depth:
        marks.append(
            Mark("text", "after", 0.4, -0.8 * depth, text=[f"First bar: {tally(negatives[0])}"])
        )
    return Plot(Axis("Score", 0, 1), up, marks, drag=Drag("threshold"), aspect=1.55)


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
    return Mark("steps", style, sweep.recall[at], sweep.precision[np.maximum(at, 1)])


def roc_plot(sweep: Sweep, threshold: float, *behind: Mark) -> Plot:
    at = thinned(sweep)
    curve = Mark("line", "main", sweep.false_positive_rate[at], sweep.recall[at])
    marks = [Mark("line", "guide", [0, 1], [0, 1]), *behind, curve]
    return _with_handle(sweep, threshold, "false_positive_rate", "recall", marks)


def precision_plot(sweep: Sweep, threshold: float, *behind: Mark) -> Plot:
    guessing = Mark("line", "guide", [0, 1], sweep.at(threshold).prevalence)
    marks = [guessing, *behind, precision_line(sweep)]
    return _with_handle(sweep, threshold, "recall", "precision", marks)


def _with_handle(sweep: Sweep, threshold: float, x: str, y: str, marks: list[Mark]) -> Plot:
    """One metric against another, with a point at the threshold that can be dragged."""
    now, stops = sweep.at(threshold), sweep.along(STOPS)
    handle = Mark("points", "handle", getattr(now, x), getattr(now, y))
    drag = Drag("threshold", getattr(stops, x), getattr(stops, y), STOPS.tolist())
    return Plot(unit_axis(LABELS[x]), unit_axis(LABELS[y]), [*marks, handle], drag=drag)


def reliability_plot(y: Flags, score: Floats, weight: Floats) -> Plot:
    """Each dot is a tenth of the scores' range. Larger dots hold more rows."""
    top = next(end for end in (0.1, 0.2, 0.5, 1) if score.max() <= end)  # or low scores share a dot
    curve = reliability(y, score / top, 10, weight)
    size = 0.55 + (curve.weight / curve.weight.sum()) ** 0.33
    marks = [
        Mark("line", "guide", [0, top], [0, top]),
        Mark("line", "main", curve.score * top, curve.observed),
        Mark("points", "main", curve.score * top, curve.observed, size=size),
    ]
    up = Axis("Truly positive", 0, max(top, curve.observed.max()), ".0%")
    return Plot(Axis("Score", 0, top), up, marks)


def row_axis(labels: list[str]) -> Axis:
    """An axis with a row for each label: the first at the top, at y = 0, the next at -1."""
    return Axis("", 0.5 - len(labels), 0.5, ticks={-i: label for i, label in enumerate(labels)})
