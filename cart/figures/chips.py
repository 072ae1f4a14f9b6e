"""Metrics as chips: a label, a value and its formula with the present counts in it."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from cart.checks import Flags, Floats
from cart.evaluate.report import LABELS
from cart.metrics import Confusion, Payoffs, Sweep, brier
from cart.metrics.confusion import CELLS
from cart.scene import Chip
from cart.scene.formats import decimal, exact, percent, whole


class Wording(NamedTuple):
    formula: str
    is_share: bool = False
    undefined: str = "there is nothing to measure it on"


ONE_CALL = "every case got the same call"
WORDING = {
    "accuracy": Wording("right calls ÷ all cases = ({tp} + {tn}) ÷ {all}", True),
    "baseline": Wording("the commoner class ÷ all cases = {most} ÷ {all}", True),
    "prevalence": Wording("positives ÷ all cases = ({tp} + {fn}) ÷ {all}", True),
    "recall": Wording("found ÷ (found + missed) = {tp} ÷ ({tp} + {fn})", True),
    "specificity": Wording("rightly passed ÷ all negatives = {tn} ÷ ({tn} + {fp})", True),
    "precision": Wording("found ÷ all flagged = {tp} ÷ ({tp} + {fp})", True, "nothing was flagged"),
    "npv": Wording(
        "rightly passed ÷ all passed = {tn} ÷ ({tn} + {fn})", True, "nothing was passed"
    ),
    "f1": Wording("2·found ÷ (2·found + missed + false alarms) = 2·{tp} ÷ (2·{tp} + {fn} + {fp})"),
    "g_mean": Wording("√(recall × specificity) = √({recall} × {specificity})"),
    "balanced_accuracy": Wording(
        "(recall + specificity) ÷ 2 = ({recall} + {specificity}) ÷ 2", True
    ),
    "mcc": Wording(
        "({tp}·{tn} − {fp}·{fn}) ÷ √(({tp} + {fp})({tp} + {fn})({tn} + {fp})({tn} + {fn}))",
        undefined=ONE_CALL,
    ),
    "informedness": Wording("recall + specificity − 1 = {recall} + {specificity} − 1"),
    "markedness": Wording("precision + NPV − 1 = {precision} + {npv} − 1", undefined=ONE_CALL),
    "lr_positive": Wording(
        "recall ÷ false alarm rate = {tp} ÷ ({tp} + {fn}) ÷ ({fp} ÷ ({fp} + {tn}))",
        undefined="there are no false alarms",
    ),
    "lr_negative": Wording(
        "(1 − recall) ÷ specificity = (1 − {recall}) ÷ {specificity}",
        undefined="no negative was passed",
    ),
}


def shown(name: str, value: float) -> str:
    """A metric's value as its chip shows it."""
    return percent(value) if name in WORDING and WORDING[name].is_share else decimal(value)


def metric_chips(c: Confusion, *names: str) -> list[Chip]:
    counts = {"tp": c.tp, "fn": c.fn, "fp": c.fp, "tn": c.tn, "all": c.total}
    terms = {name: whole(value) for name, value in counts.items()}
    terms["most"] = whole(max(c.positives, c.negatives))
    terms |= {n: decimal(getattr(c, n), 6) for n in ("recall", "specificity", "precision", "npv")}
    chips = []
    for name in names:
        words, value = WORDING[name], getattr(c, name)
        formula = words.formula.format_map(terms)
        if math.isnan(value):
            formula = f"Undefined, because {words.undefined}: {formula}"
        chips.append(Chip(name, LABELS[name], value, shown(name, value), formula))
    return chips


def average_precision_chip(sweep: Sweep, short: bool = False) -> Chip:
    value, prevalence = sweep.average_precision, sweep.at(0).prevalence
    formula = (
        f"Precision averaged over every step in recall, across {len(sweep.thresholds) - 1:,} "
        f"thresholds. Guessing scores the prevalence, {decimal(prevalence, 3)}."
    )
    label = "Avg. precision" if short else LABELS["average_precision"]
    return Chip("average_precision", label, value, decimal(value), formula)


def roc_auc_chip(sweep: Sweep) -> Chip:
    value = sweep.roc_auc
    formula = (
        f"The area under the ROC curve: a positive outscores a negative in {percent(value)} of "
        "pairs, with ties as half. Guessing scores 0.5."
    )
    return Chip("roc_auc", LABELS["roc_auc"], value, decimal(value), formula)


def brier_chip(y: Flags, score: Floats, weight: Floats) -> Chip:
    value = brier(y, score, weight)
    formula = f"The mean of (score − truth)² over {len(y):,} cases. Less is better."
    return Chip("brier", f"{LABELS['brier']} score", value, decimal(value, 4), formula)


def payoff_chip(payoffs: Payoffs, calls: Confusion) -> Chip:
    value = payoffs.expected(calls)
    terms = " + ".join(f"{whole(getattr(calls, c))} × {exact(getattr(payoffs, c))}" for c in CELLS)
    formula = f"({terms}) ÷ {whole(calls.total)}"
    return Chip("payoff", "Payoff per case", value, decimal(value, 3), formula)


def spoken(chips: Iterable[Chip]) -> str:
    return " ".join(f"{chip.label}: {chip.text}." for chip in chips)
