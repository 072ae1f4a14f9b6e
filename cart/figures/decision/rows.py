"""The rows behind a cell of the confusion matrix, and why one of them got its score."""

from html import escape

import numpy as np

from cart.checks import Ints
from cart.evaluate.contributions import contributions
from cart.figures.decision.charts import MOST_BARS, bars
from cart.figures.decision.study import Study
from cart.scene import markup
from cart.scene.formats import decimal, readable
from cart.steps import Steps

PAGE = 8
MOST_COLUMNS = 30
TITLES = {"tp": "Found", "fn": "Missed", "fp": "False alarms", "tn": "Rightly passed"}


def rows_in(study: Study, threshold: float, cell: str) -> Ints:
    """The likeliest positives first."""
    scored, rows = study.scored, study.scored.rows
    flagged, positive = cell in ("tp", "fp"), cell in ("tp", "fn")
    rows = rows[((scored.score[rows] >= threshold) == flagged) & (scored.y[rows] == positive)]
    return np.asarray(rows[np.argsort(-scored.score[rows], kind="stable")])


def cell_html(study: Study, threshold: float, cell: str, place: int) -> Steps[str]:
    """A page of the cell's rows. The one at this place among them is explained."""
    rows = rows_in(study, threshold, cell)
    place = max(0, min(place, len(rows) - 1))
    first = place - place % PAGE
    page = rows[first : first + PAGE]
    count = f"{first + 1:,} to {first + len(page):,} of {len(rows):,}" if len(rows) else "no rows"
    turns = {"Previous": first - PAGE, "Next": first + PAGE} if len(rows) > PAGE else {}
    buttons = "".join(
        f'<button type="button" data-place="{to}">{label}</button>'
        if 0 <= to < len(rows)
        else f'<button type="button" aria-disabled="true">{label}</button>'
        for label, to in turns.items()
    )
    head = (
        f'<div class="toolbar"><h3>{TITLES[cell]} <small>{count}</small></h3>{buttons}'
        '<button type="button" class="quiet" data-close>Close</button></div>'
    )
    if not len(rows):
        return head
    why = (yield from _why(study, int(rows[place]))) if study.pipeline else ""
    return f'{head}<div class="row-list">{_listing(study, page, first, place)}{why}</div>'


def _listing(study: Study, page: Ints, first: int, chosen: int) -> str:
    sheet, at = study.sheet, study.table.rows[page]
    names = [n for i, n in enumerate(sheet.names) if i < 2 or n in study.columns][:MOST_COLUMNS]
    names += [name for name in sheet.names if name not in names][: MOST_COLUMNS - len(names)]
    columns = [
        [texts[code][:60] for code in codes[at]] for texts, codes in map(sheet.written, names)
    ]
    body = ""
    for i, row in enumerate(page):
        line = f"{sheet.lines[at[i]]:,}"
        if study.pipeline:
            state = f'data-place="{first + i}" aria-pressed="{str(first + i == chosen).lower()}"'
            line = f'<button type="button" {state}>{line}</button>'
        cells = [_score(study, study.scored.score[row]), *(column[i] for column in columns)]
        body += f'<tr><th scope="row">{line}</th>'
        body += "".join(f"<td>{escape(cell)}</td>" for cell in cells) + "</tr>"
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in ["Line", "Score", *names])
    return (
        '<div class="scroller" tabindex="0" role="group" aria-label="Rows of the table">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _score(study: Study, score: float) -> str:
    return decimal(score, 3) if study.pipeline else readable(study.in_own_units(score), 6)


def explain(study: Study, row: int) -> Steps[tuple[float, dict[str, float]]]:
    """A typical row's score, and what each column adds to make this row's. The largest is first."""
    fold = next(fold for fold in study.scored.folds if row in fold.rows)
    data = fold.run.data
    ready = data.test.X[np.flatnonzero(fold.rows == row)[0]]
    typical, added = yield from contributions(fold.run.score, ready, data.train.X, study.seed)
    order = np.argsort(-np.abs(added), kind="stable")
    return typical, {study.columns[j]: float(added[j]) for j in order}


def _why(study: Study, row: int) -> Steps[str]:
    typical, added = yield from explain(study, row)
    at, names, values = study.table.rows[row], [], list(added.values())
    for name in list(added)[:MOST_BARS]:
        texts, codes = study.sheet.written(name)
        names.append(f"{name} = {texts[codes[at]].strip()[:30] or 'missing'}")
    if len(values) > MOST_BARS:
        names[-1] = f"{len(values) - MOST_BARS + 1} other columns"
        values[MOST_BARS - 1 :] = [sum(values[MOST_BARS - 1 :])]
    # Running totals are rounded, so that the numbers add up as they are printed.
    totals = np.append(np.cumsum([typical, *values[:-1]]), study.scored.score[row]).round(3)
    texts = ["+" * (step > 0) + decimal(step, 3) for step in np.diff(totals).tolist()]
    start, end = decimal(totals[0], 3), decimal(totals[-1], 3)
    title = f"Why line {study.sheet.lines[at]:,} scores {end}"
    return (
        f'<div data-why><div class="panel-title">{title}</div>'
        + markup.paragraphs([f"A typical training row scores {start}. Each column then adds:"])
        + bars(title, names, np.array(values), texts)
        + "</div>"
    )
