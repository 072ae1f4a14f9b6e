"""The HTML for a table's preview, the reader's notes, and the choice of target and columns."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING

from cart.figures.lab.tables import OpenTable, Picks
from cart.scene import markup

if TYPE_CHECKING:
    from cart.data.table import Sheet, Table


def chooser(
    opened: OpenTable, picks: Picks, table: Table | None, axes: Sequence[str], wanted: str = ""
) -> str:
    """Two steps: the target, and a check of the rest. `wanted` says what is still missing."""
    selects, size, check, preview = "", "", "", ""
    if opened.sheets:
        sizes = {name: f"{name} ({size})" for name, size in opened.sheets.items()}
        selects = _select("sheet", "Sheet", sizes, picks.sheet)
    try:
        sheet = opened.sheet(picks)
    except ValueError:
        pass
    else:
        selects += _target(sheet, picks, table)
        size = f"{sheet.rows:,} rows, {len(sheet.names)} columns"
        check = _check(sheet, picks, table, axes)
        preview = markup.table([sheet.names, *sheet.preview(5)], "The first rows", "wide")
    return (
        '<div data-step="target" tabindex="-1"><h2>What should be found?</h2>'
        f'<h3>{escape(opened.name)} <small>{size}</small></h3><div class="picks">{selects}</div>'
        f'<p class="message">{escape(wanted)}</p>{preview}</div>{check}'
    )


def _target(sheet: Sheet, picks: Picks, table: Table | None) -> str:
    orders = sheet.date_orders()
    selects = _select("dates", "Dates", orders, picks.dates) if orders else ""
    targets, target = sheet.choices(), table.target if table else picks.target
    selects += _select("target", "Target", {name: name for name in targets}, target)
    if not target:
        return selects
    values = {v: f"{v} ({rows:,} rows)" for v, rows in targets.get(target, {}).items()}
    positive = table.positive if table else picks.positive
    scores = {"": "A model trained here"} | _numeric(sheet, target)
    selects += _select("positive", "Positive value", values, positive)
    return selects + _select("score", "Scores come from", scores, picks.score or "")


def _check(sheet: Sheet, picks: Picks, table: Table | None, axes: Sequence[str]) -> str:
    if not (target := table.target if table else picks.target):
        return ""
    others = {name: name for name in sheet.names if name != target}
    group, time = (
        (table.group or "none", table.time or "none") if table else (picks.group, picks.time)
    )
    selects = _select("group", "Keep together by", {"none": "Nothing"} | others, group)
    ordered = {"none": "Nothing"} | _numeric(sheet, target)
    selects += _select("time", "Test on later rows, by", ordered, time)
    used = table.columns if table else picks.columns or ()
    for name, label, chosen in zip("xy", ("Across the map", "Up the map"), axes, strict=False):
        selects += _select(name, label, {column: column for column in used}, chosen)
    columns = "" if picks.score else _columns(others, used, table.giveaways if table else [])
    notes = table.notes_for(has_model=not picks.score) if table else sheet.notes
    return (
        '<div data-step="check" tabindex="-1"><h2>Check how it was read</h2>'
        f'{columns}<div class="picks">{selects}</div>'
        f"<ul data-table-notes>{''.join(f'<li>{escape(note)}</li>' for note in notes)}</ul></div>"
    )


def _columns(names: Iterable[str], used: Sequence[str], giveaways: Sequence[str]) -> str:
    boxes = "".join(
        f'<label><input type="checkbox" data-pick="columns" value="{escape(name)}"'
        f"{' checked' * (name in used)}{' data-leaks' * (name in giveaways)}> "
        f"{escape(name)}</label>"
        for name in names
    )
    # The same elements whatever is ticked, so that the focus stays where it is.
    return (
        f'<div class="notice"{" hidden" * (not giveaways)}><p class="message">The label is given '
        f"away by {escape(', '.join(giveaways))}. Would that be known before the outcome?</p>"
        '<button type="button" class="primary" data-drop-leaks>No: leave out</button></div>'
        f'<fieldset class="columns"><legend>Columns to use</legend><div>{boxes}</div></fieldset>'
    )


def _numeric(sheet: Sheet, target: str) -> dict[str, str]:
    left_out = {target, *sheet.text_columns}
    return {name: name for name in sheet.names if name not in left_out}


def _select(name: str, label: str, options: Mapping[str, str], chosen: str | None) -> str:
    items = "" if chosen in options else '<option value="" selected>Choose…</option>'
    items += "".join(
        f'<option value="{escape(value)}"{" selected" * (value == chosen)}>{escape(text)}</option>'
        for value, text in options.items()
    )
    return f'<label>{label} <select data-pick="{name}">{items}</select></label>'
