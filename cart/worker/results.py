"""Results as a CSV file."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence

from cart.evaluate.report import VIEWS, Comparison
from cart.figures.lab.work import Pinned
from cart.scene import Scene

BYTE_ORDER_MARK = "\ufeff"  # tells spreadsheets that a file is UTF-8
SIGNED_NUMBER = re.compile(r"[+-]\d*[.,]?\d+([eE][+-]?\d+)?")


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


def pins_csv(pins: Sequence[Pinned]) -> str:
    """A row for each pinned run: its name, its results and its settings."""
    runs = [{"run": pinned.label, **pinned.numbers, **pinned.settings} for pinned in pins]
    names = list({name: None for run in runs for name in run})
    return _csv([names, *([run.get(name, "") for name in names] for run in runs)])


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def as_text(text: str) -> str:
    """A cell that a spreadsheet will not run as a formula."""
    runs = text.lstrip().startswith(("=", "+", "-", "@")) and not SIGNED_NUMBER.fullmatch(text)
    return "'" * runs + text


def _csv(rows: Iterable[Sequence[object]]) -> str:
    return BYTE_ORDER_MARK + csv_lines(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, float) and math.isnan(value):
        return "undefined"
    return as_text(value) if isinstance(value, str) else value
