"""A decision's results, split by the values of any column that has few of them."""

import numpy as np

from cart.data.table import Sheet, Table, TableError
from cart.data.table.wording import quoted
from cart.evaluate.decision import Decision
from cart.figures.decision.study import Study
from cart.metrics import Confusion, by_group, interval
from cart.scene.formats import amount, percent, whole

MOST_VALUES = 100
MOST_SHOWN = 12


def splitting_columns(study: Study) -> list[str]:
    """Those that hold text come first. A score, or a detail of the outcome, is no category."""
    sheet, table = study.sheet, study.table
    left_out = [table.target, *(table.giveaways if study.pipeline else study.columns)]
    most = {name: MOST_VALUES if name in sheet.text_columns else MOST_SHOWN for name in sheet.names}
    names = [n for n in most if n not in left_out and 2 <= len(sheet.written(n)[0]) <= most[n]]
    return sorted(names, key=lambda name: -most[name])


def checked(sheet: Sheet, table: Table, column: str) -> str:
    """The exact name of a column that someone wants the results split by."""
    if (name := sheet.name_of(column)) == table.target:
        raise TableError(f"{quoted(name)} is the target, so the results cannot be split by it.")
    return name


def calls_by(study: Study, decision: Decision, column: str) -> list[tuple[str, Confusion]]:
    """The commonest values first. Past a dozen, the rest are taken together."""
    scored, (labels, codes) = study.scored, study.sheet.categories(column)
    codes = codes[study.table.rows[scored.rows]]
    counts = np.bincount(codes)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    names = [labels[code] for code in order]
    if len(names) > MOST_SHOWN:
        names[MOST_SHOWN - 1 :] = [f"{len(names) - MOST_SHOWN + 1} others"]
    rank = np.zeros(len(counts), np.intp)
    rank[order] = np.arange(len(order)).clip(max=len(names) - 1)
    y, score = scored.y[scored.rows], scored.score[scored.rows]
    groups = by_group(y, score, decision.threshold, rank[codes])
    return [(names[place], calls) for place, calls in groups.items()]


def by_category(study: Study, decision: Decision, column: str) -> list[list[str]]:
    """The same as text, under a header."""
    head = ["Rows", "Positives", "Flagged", "Recall", "Precision"]
    rows = [[column, *head, "Cost per case"]]
    for value, calls in calls_by(study, decision, column):
        flagged = percent((calls.tp + calls.fp) / calls.total)
        rates = _rate(calls, "recall"), _rate(calls, "precision")
        cost = amount(decision.costs.per_case(calls))
        rows.append([value, whole(calls.total), whole(calls.positives), flagged, *rates, cost])
    return rows


def _rate(calls: Confusion, metric: str) -> str:
    value, (low, high) = getattr(calls, metric), interval(calls, metric)
    return "–" if np.isnan(value) else f"{value:.0%} ({100 * low:.0f} to {high:.0%})"
