"""Pinned runs: what each is called, what is kept of it, and their list."""

import math
from binascii import crc32
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np

from cart.evaluate import Run, Sample
from cart.figures import charts
from cart.figures.chips import shown
from cart.figures.lab.settings import MODELS, REMEDY_LABELS, unused
from cart.figures.lab.setup import Setup
from cart.figures.lab.work import Pinned
from cart.figures.registry import FIGURES
from cart.metrics.confusion import CELLS
from cart.scene import Chip, Mark, Panel
from cart.scene.formats import decimal, exact, share

COMPARED = ("recall", "precision", "g_mean", "average_precision", "payoff")
MOST_NAMED = 8


def name(s: Mapping[str, Any], setup: Setup) -> str:
    """The experiment in one line: its main settings, and any other that is not at its default."""
    remedy = REMEDY_LABELS[s["strategy"]]
    if s["strategy"] == "own" and setup.applied:
        remedy += f" {_digest(setup.applied.code)}"
    words = [MODELS[s["model"]], remedy, _data(s, setup), f"threshold {s['threshold']:g}"]
    told = ("source", "model", "strategy", "shape", "prevalence", "threshold", "drawn", "use")
    ignored = (*told, *CELLS, "capacity", "raw", "best", *unused(s))
    changed = [each.name for each in FIGURES["lab"].settings if s[each.name] != each.default]
    words += [n if s[n] is True else f"{n} {s[n]:g}" for n in changed if n not in ignored]
    if set(changed) & set(CELLS):
        words.append(f"payoffs {' / '.join(exact(s[cell]) for cell in CELLS)}")
    return ", ".join(words)


def _data(s: Mapping[str, Any], setup: Setup) -> str:
    source = setup.source
    if isinstance(source, Sample):
        drawn = f" with {len(source.edits)} drawn marks {_digest(source.edits)}"
        return f"{s['shape']} at {share(s['prevalence'])}{drawn * bool(source.edits)}"
    table, columns = source.table, ", ".join(source.names)
    if len(source.names) > MOST_NAMED:
        columns = f"{len(source.names)} columns {_digest(columns)}"
    parts = {"sheet": setup.about.get("sheet"), "grouped by": table.group, "ordered by": table.time}
    more = "".join(f"; {role} {column}" for role, column in parts.items() if column)
    return f"{setup.file} ({table.target} = {table.positive}, from {columns}{more})"


def _digest(thing: object) -> str:
    """Tells apart two things that are too long to spell out."""
    return f"#{crc32(repr(thing).encode()) % 16**4:04x}"


def pin(label: str, result: Run, chips: Sequence[Chip]) -> dict[str, Any]:
    """What the page keeps if this result is pinned. It adds what would restore it."""
    sweep, at = result.test.sweep, charts.thinned(result.test.sweep, 40)
    curves = sweep.false_positive_rate[at], sweep.recall[at], sweep.precision[np.maximum(at, 1)]
    return {
        "label": label,
        "numbers": {chip.name: None if math.isnan(chip.value) else chip.value for chip in chips},
        "curves": np.round(curves, 3).tolist(),
    }


def ghosts(pins: Sequence[Pinned]) -> tuple[list[Mark], list[Mark]]:
    """The pins' ROC curves, and their precision-recall curves."""
    curves = [pinned.curves for pinned in pins]
    roc = [Mark("line", "ghost", alarms, recall) for alarms, recall, _ in curves]
    return roc, [Mark("steps", "ghost", recall, precision) for _, recall, precision in curves]


def pinned_panel(pins: Sequence[Pinned], chips: Sequence[Chip]) -> Panel:
    """Each pinned run, and then the present one if there is one."""
    now = {chip.name: chip.value for chip in chips}
    rows = ""
    for i, pinned in enumerate(pins):
        actions = ["Restore"] * bool(pinned.settings) + ["Remove"]
        buttons = "".join(
            f'<button type="button" class="quiet" data-{action.lower()}="{i}"'
            f' aria-label="{action} run {i + 1}">{action}</button>'
            for action in actions
        )
        rows += _row(f"{i + 1}. {pinned.label}", pinned.numbers, buttons)
    export = '<button type="button" class="quiet" data-export>Save as CSV</button>'
    labels = ["Run", "Recall", "Precision", "G-mean", "Avg. precision", "Payoff per case"]
    head = "".join(f'<th scope="col">{label}</th>' for label in labels)
    html = (
        '<div class="scroller" tabindex="0" role="group" aria-label="Pinned runs"><table>'
        f"<thead><tr>{head}<td>{export}</td></tr></thead>"
        f"<tbody>{rows}{_row('Now', now, '') if now else ''}</tbody></table></div>"
    )
    return Panel("Pinned runs", html=html, name="pinned")


def _row(label: str, numbers: Mapping[str, float], buttons: str) -> str:
    values = [(metric, numbers.get(metric, math.nan)) for metric in COMPARED]
    texts = [decimal(v, 3) if metric == "payoff" else shown(metric, v) for metric, v in values]
    cells = "".join(f"<td>{cell}</td>" for cell in [*texts, buttons])
    return f'<tr><th scope="row">{escape(label)}</th>{cells}</tr>'
