"""The text of a scene as HTML, for the build and the live page alike. All text is escaped here."""

import math
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import count

from cart.scene.parts import Chip, Panel, Scene

OUTCOMES = {"tp": "found", "fn": "missed", "fp": "false alarms", "tn": "rightly passed"}


def regions(scene: Scene) -> dict[str, str]:
    """The contents of each `data-region` of a figure."""
    plots = count()
    return {
        "panels": "".join(_panel(p, next(plots) if p.plot else 0) for p in scene.panels),
        "legend": _legend(scene.legend),
        "chips": "".join(map(_chip, scene.chips)),
        "notes": paragraphs(scene.notes),
        "summary": escape(scene.summary),
    }


def paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts)


def listing(title: str, code: str) -> str:
    text = f'<summary>{escape(title)}</summary><pre tabindex="0"><code>{escape(code)}</code></pre>'
    return f'<details class="source">{text}</details>'


def table(rows: Sequence[Sequence[str]], caption: str, style: str = "") -> str:
    """The first row heads the columns, and each row's first cell heads the row."""
    head = "".join(f'<th scope="col">{escape(c)}</th>' if c else "<td></td>" for c in rows[0])
    body = "".join(
        f'<tr><th scope="row">{escape(first)}</th>'
        + "".join(f"<td>{escape(cell)}</td>" for cell in rest)
        + "</tr>"
        for first, *rest in rows[1:]
    )
    html = (
        f'<table class="{style}"><caption class="unseen">{escape(caption)}</caption>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )
    if style == "wide":
        label = escape(caption)
        return f'<div class="scroller" tabindex="0" role="group" aria-label="{label}">{html}</div>'
    return html


def matrix(cells: Mapping[str, str], positive: str, negative: str, opens: bool = False) -> str:
    """A confusion matrix, from the text of its cells. If it `opens`, each cell is a button."""
    on, off = ('<button type="button">', "</button>") if opens else ("", "")
    words = OUTCOMES | ({"fp": "false alarm"} if cells["fp"] == "1" else {})
    tp, fn, fp, tn = (
        f'<td class="{cell}" data-cell="{cell}">{on}<b>{escape(cells[cell])}</b> {word}{off}</td>'
        for cell, word in words.items()
    )
    return (
        '<table class="matrix"><thead><tr><td></td><th scope="col">Flagged</th>'
        '<th scope="col">Passed</th></tr></thead><tbody>'
        f'<tr><th scope="row" class="positive">{escape(positive)}</th>{tp}{fn}</tr>'
        f'<tr><th scope="row" class="negative">{escape(negative)}</th>{fp}{tn}</tr></tbody></table>'
    )


def _panel(panel: Panel, number: int) -> str:
    html = f'<div class="panel-title">{escape(panel.title)}</div>'
    if plot := panel.plot:
        label = escape(": ".join(filter(None, [panel.title, plot.y.label, plot.x.label])))
        access = f'role="img" aria-label="{label}"'
        if plot.probe and plot.shading:
            access = f'role="group" tabindex="0" aria-label="{label}. Arrow keys read its scores."'
        html += (
            f'<div class="plot" data-plot="{number}" {access} style="--aspect:{plot.aspect}"></div>'
        )
    if panel.chips:
        html += f'<div class="chips">{"".join(map(_chip, panel.chips))}</div>'
    return f'<div class="panel" data-panel="{panel.name}">{html}{panel.html}</div>'


def _chip(chip: Chip) -> str:
    undefined = " undefined" if math.isnan(chip.value) else ""
    return (
        f'<button type="button" class="chip{undefined}" data-metric="{chip.name}"'
        f' data-value="{float(chip.value)!r}"><span class="chip-label">{escape(chip.label)}</span> '
        f'<b>{escape(chip.text)}</b> <span class="chip-aside">{escape(chip.aside)}</span> '
        f'<span class="formula">{escape(chip.formula)}</span></button>'
    )


def _legend(legend: Mapping[str, str]) -> str:
    return "".join(
        f'<span><i class="key {style}"></i>{escape(text)}</span> ' for style, text in legend.items()
    )
