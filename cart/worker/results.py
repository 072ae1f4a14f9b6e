"""Results as a CSV file."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence

from cart.evaluate.report import VIEWS, Comparison
from cart.scene import Scene


def scene_csv(settings: Mapping[str, object], scene: Scene) -> str:
    parts = {"result": scene.numbers, "data": scene.about, "setting": settings}
    rows = [[kind, *item] for kind, part in parts.items() for item in part.items()]
    return _csv([["kind", "name", "value"], *rows])


def comparison_csv(comparison: Comparison, about: Mapping[str, object]) -> str:
    """Every row names the data, so that files from several runs can be stacked."""
    figures = ("mean", "spread", "pooled", "low", "high")
    rows = [
        [result.label, view, metric, *(getattr(estimate, f) for f in figures), *about.values()]
        for result in (comparison.remedies | comparison.baselines).values()
        for view in VIEWS
        for metric, estimate in getattr(result, view).items()
    ]
    return _csv([["remedy", "threshold", "metric", *figures, *about], *rows])


def _csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([map(_cell, row) for row in rows])
    return "\ufeff" + text.getvalue()  # the mark tells spreadsheets that it is UTF-8


def _cell(value: object) -> object:
    if isinstance(value, float) and math.isnan(value):
        return "undefined"
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + value  # or a spreadsheet would run it as a formula
    return value
