"""Test cases along the score axis, and the same cases sorted into the confusion matrix."""

import numpy as np

from cart.checks import Floats
from cart.evaluate import Scores
from cart.figures import charts
from cart.scene import Axis, Drag, Mark, Plot
from cart.scene.formats import whole
from cart.scene.markup import OUTCOMES

DOTS = 1000
AXIS_AT, CELL_WIDTH = 0.65, 0.49
TICKS = (0, 0.01, 0.05, 0.15, 0.3, 0.5, 0.75, 1)
# For each class: its colour, its symbol, and its span of height on the axis and in the matrix.
POSITIVES = "positive", "gem", (0.785, 0.85), (0.34, 0.51)
NEGATIVES = "negative", "dot", (0.66, 0.77), (0.05, 0.325)


def outcomes(test: Scores, threshold: float) -> Plot:
    """The axis has a square-root scale, since most scores are small."""
    calls, cut = test.calls(threshold), threshold**0.5
    positives = round(DOTS * calls.prevalence)
    marks = [
        Mark("boxes", "region", cut, AXIS_AT, 1, 0.865),
        Mark("line", "ghost thin", [0, 1], AXIS_AT),
        Mark("text", "muted small below", np.sqrt(TICKS), AXIS_AT, text=[f"{t:g}" for t in TICKS]),
        Mark("text", "muted strong", [0.245, 0.755], 0.54, text=["Passed", "Flagged"]),
    ]
    for is_positive, dots in ((True, positives), (False, DOTS - positives)):
        style, symbol, band, (bottom, top) = POSITIVES if is_positive else NEGATIVES
        score = _quantiles(test.score[test.y == is_positive], dots)
        number, flagged = np.arange(dots), score >= threshold
        across, up = np.sqrt(score), band[0] + (number * 0.618 % 1) * (band[1] - band[0])
        marks.append(Mark("points", f"{style} small", across, up, key=f"{style}s"))

        columns = 25 if dots <= 125 else 50
        pitch = (CELL_WIDTH - 0.02) / columns
        cells = ("fn", "tp") if is_positive else ("tn", "fp")
        for cell, left, (these,) in zip(
            cells, (0, 1 - CELL_WIDTH), map(np.nonzero, (~flagged, flagged)), strict=True
        ):
            # A cell fills from the score furthest from the threshold, so that the others stay put.
            row, column = np.divmod(dots - 1 - these if left else these, columns)
            x, y = left + 0.01 + (column + 0.5) * pitch, top - 0.062 - (row + 0.5) * pitch
            text = f"{whole(getattr(calls, cell))} {OUTCOMES[cell]}"
            marks += [
                Mark(
                    "boxes",
                    "region" if left else "wash",
                    left,
                    bottom,
                    left + CELL_WIDTH,
                    top,
                    key=cell,
                ),
                Mark(
                    "points",
                    f"{style} {symbol}",
                    x,
                    y,
                    across[these],
                    up[these],
                    0.78 * pitch,
                    key=f"in {cell}",
                    ids=these,
                ),
                Mark("text", f"{style} strong after bare", left, top - 0.03, text=[text]),
            ]
    marks += [
        Mark("segments", "handle", cut, AXIS_AT, cut, 0.865, key="line"),
        Mark("points", "handle", cut, 0.865, key="handle"),
    ]
    marks.sort(key=lambda mark: mark.kind != "boxes")  # dots cross other cells on their way
    drag = Drag("threshold", np.sqrt(charts.STOPS), values=charts.STOPS.tolist())
    across_axis, up_axis = Axis("", -0.012, 1.012, ticks={}), Axis("", 0.045, 0.885, ticks={})
    return Plot(across_axis, up_axis, marks, drag=drag, aspect=1.22, framed=False)


def _quantiles(score: Floats, count: int) -> Floats:
    """So many of the scores, evenly spaced in rising order."""
    return np.sort(score)[((np.arange(count) + 0.5) / count * len(score)).astype(np.intp)]
