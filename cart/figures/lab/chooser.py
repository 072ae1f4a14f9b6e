"""The HTML for a table's preview, the reader's notes, and the choice of target and columns."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING

from cart.figures.lab.tables import OpenTable, Picks
from cart.scene import markup

if TYPE_CHECKING:
    from cart.data.table import Table


def chooser(opened: OpenTable, picks: Picks, table: "Table | None", axes: Sequence[str]) -> str:
    """Without a `table`, the picks so far are not enough to make one."""
    selects = []
    if opened.sheets:
        sizes = {name: f"{name} ({size})" for name, size in opened.sheets.items()}
        selects.append(_select("sheet", "Sheet", sizes, picks.sheet))
    try:
        sheet = opened.sheet(picks)
    except ValueError:
        return f'<h3>{escape(opened.name)}</h3><div class="picks">{"".join(selects)}</div>'
    if orders := sheet.date_orders():
        selects.append(_select("dates", "Dates", orders, picks.dates))
    targets, target = sheet.choices(), table.target if table else picks.target
    values = {v: f"{v} ({rows:,} rows)" for v, rows in targets.get(target or "", {}).items()}
    selects += [
        _select("target", "Target", {name: name for name in targets}, target),
        _select("positive", "Positive value", values, table.positive if table else picks.positive),
    ]
    if target:
        others = {name: name for name in sheet.names if name != target}
        ordered = {name: name for name in others if name not in sheet.text_columns}
        group, time = (
            (table.group or "none", table.time or "none") if table else (picks.group, picks.time)
        )
        selects += [
            _select("group", "Keep together by", {"none": "Nothing"} | others, group),
            _select("time", "Test on later rows, by", {"none": "Nothing"} | ordered, time),
        ]
    used = table.columns if table else picks.columns or ()
    for name, label, chosen in zip("xy", ("Across the map", "Up the map"), axes, strict=False):
        selects.append(_select(name, label, {column: column for column in used}, chosen))
    boxes = "".join(
        f'<label><input type="checkbox" data-pick="columns" value="{escape(name)}"'
        f"{' checked' * (name in used)}> {escape(name)}"
        f"{' <em>gives the label away</em>' if table and name in table.giveaways else ''}</label>"
        for name in sheet.names
        if name != target
    )
    notes = "".join(f"<li>{escape(note)}</li>" for note in (table or sheet).notes)
    return (
        f"<h3>{escape(opened.name)} "
        f"<small>{sheet.rows:,} rows, {len(sheet.names)} columns</small></h3>"
        f'<div class="picks">{"".join(selects)}</div>'
        f'<fieldset class="columns"{" hidden" * (target is None)}>'
        f"<legend>Columns to use</legend>{boxes}</fieldset>"
        + markup.table([sheet.names, *sheet.preview(5)], "The first rows of the table", "wide")
        + f"<ul data-table-notes>{notes or '<li>Choose a target to go on.</li>'}</ul>"
    )


def _select(name: str, label: str, options: Mapping[str, str], chosen: str | None) -> str:
    items = "" if chosen in options else '<option value="" selected>Choose…</option>'
    items += "".join(
        f'<option value="{escape(value)}"{" selected" * (value == chosen)}>{escape(text)}</option>'
        for value, text in options.items()
    )
    return f'<label>{label} <select data-pick="{name}">{items}</select></label>'
