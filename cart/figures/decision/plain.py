"""A decision as plain data, for JSON and for a terminal."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from cart.evaluate.decision import Decision
from cart.figures.decision import charts, wording
from cart.figures.decision.categories import by_category, calls_by
from cart.figures.decision.study import Study
from cart.metrics import Confusion, brier, interval
from cart.metrics.confusion import CELLS
from cart.scene.formats import decimal


def as_dict(study: Study, decision: Decision, by: str | None) -> dict[str, Any]:
    """Thresholds are in the score's own units. An undefined value is None."""
    scored, threshold = study.scored, decision.threshold
    found: dict[str, Any] = {
        "rule": wording.rule(study, decision),
        "threshold": _usable(study, decision, threshold),
        "flag": {math.inf: "none", -math.inf: "all"}.get(threshold)
        or ("at or above" if scored.sign > 0 else "at or below"),
        "about_as_good": sorted(_usable(study, decision, end) for end in decision.about_as_good),
        "costs": asdict(decision.costs),
    }
    for name, (value, *ends) in {
        "cost_per_case": decision.cost,
        "saving_on_none": decision.saving_on_none,
        "saving_on_all": decision.saving_on_all,
    }.items():
        found |= {name: value, f"{name}_interval": ends}
    y, score = scored.y[scored.rows], scored.score[scored.rows]
    found |= {
        "cost_of_none": decision.cost_of_none,
        "cost_of_all": decision.cost_of_all,
        "held_out": _calls(decision.held_out),
        "at_threshold": _calls(decision.calls),
        "average_precision": decision.sweep.average_precision,
        "roc_auc": decision.sweep.roc_auc,
        "brier": brier(y, score) if study.is_probability else None,
    }
    if study.pipeline:
        columns = charts.importance(study)
        found["importance"] = {name: mean for name, mean, _ in columns}
        found["importance_spread"] = {name: spread for name, _, spread in columns}
    if by:
        found["by"] = {value: _calls(calls) for value, calls in calls_by(study, decision, by)}
    notes = wording.method(study, decision) + wording.caveats(study, decision)
    return found | {"warnings": wording.warnings(study, decision), "notes": notes}


def _usable(study: Study, decision: Decision, threshold: float) -> float:
    """JSON has no infinity, so flagging none or all is a threshold at the end of the scores."""
    lowest, highest = decision.sweep.thresholds[[-1, 1]]
    return study.in_own_units(float(np.clip(threshold, lowest, np.nextafter(highest, np.inf))))


def _calls(calls: Confusion) -> dict[str, Any]:
    found: dict[str, Any] = {cell: int(getattr(calls, cell)) for cell in CELLS}
    found["flagged"] = (calls.tp + calls.fp) / calls.total
    for name in ("recall", "precision"):
        is_defined = not math.isnan(getattr(calls, name))
        found[name] = getattr(calls, name) if is_defined else None
        found[f"{name}_interval"] = interval(calls, name) if is_defined else None
    return found


def as_tables(study: Study, decision: Decision, by: str | None) -> list[list[list[str]]]:
    """Each table starts with its header. Anything unprintable in users' text is spelt out."""
    figures = [[chip.label, chip.text, chip.aside] for chip in wording.chips(decision)]
    tables = [[["On rows that did not choose the threshold", "", "95% interval"], *figures]]
    if study.pipeline:
        columns = charts.importance(study)[: charts.MOST_BARS]
        falls = [[name, f"{decimal(mean, 3)} ± {decimal(sd, 3)}"] for name, mean, sd in columns]
        tables.append([["Column", "Fall in average precision when shuffled"], *falls])
    if by:
        tables.append(by_category(study, decision, by))
    return [[[_printable(cell) for cell in row] for row in rows] for rows in tables]


def _printable(text: str) -> str:
    return text if text.isprintable() else repr(text)
