"""A decision in words: the rule, its figures, how they were got, and what to beware of."""

import math
import shlex
from collections.abc import Mapping

import numpy as np

from cart.data.table.wording import counted, named, quoted
from cart.evaluate import Pipeline
from cart.evaluate.decision import Decision, Interval
from cart.evaluate.remedies import REMEDIES, as_remedy
from cart.figures.decision.study import Study
from cart.figures.lab.settings import MODELS, REMEDY_LABELS
from cart.metrics import brier, interval
from cart.scene import Chip
from cart.scene.formats import amount, decimal, percent, readable, share, whole

FEW_POSITIVES = 50


def threshold_text(study: Study, threshold: float) -> str:
    """Every digit, so that the rule as it is written makes the same calls."""
    return readable(study.in_own_units(threshold), 17)


def rule(study: Study, decision: Decision) -> str:
    if math.isinf(decision.threshold):
        return "Flag no case." if decision.threshold > 0 else "Flag every case."
    score = "its score" if study.pipeline else quoted(study.columns[0])
    way = "more" if study.scored.sign > 0 else "less"
    return f"Flag a case when {score} is {threshold_text(study, decision.threshold)} or {way}."


def question(study: Study, decision: Decision) -> str:
    costs, table = decision.costs, study.table
    limit = f" At most {share(costs.capacity)} of cases can be reviewed." * (costs.capacity < 1)
    return (
        f"A case is positive when {quoted(table.target)} is {quoted(table.positive)}. A miss costs "
        f"{readable(costs.miss, 15)} and a false alarm {readable(costs.false_alarm, 15)}."
        f"{limit}"
    )


def outlook(study: Study, decision: Decision) -> str:
    """What to expect of new cases, and how much the threshold matters."""
    calls = decision.held_out
    per = 1000 if calls.prevalence >= 0.01 else 10 ** math.ceil(1 - math.log10(calls.prevalence))
    found, missed, alarms = (round(per * n / calls.total) for n in (calls.tp, calls.fn, calls.fp))
    expected = (
        f"In {per:,} new cases, expect to flag {found + alarms:,}: {found:,} of the "
        f"{found + missed:,} positives, and {counted(alarms, 'false alarm')}."
    )
    low, high = decision.about_as_good
    if decision.threshold == math.inf:
        allowed = " within the capacity" * (decision.costs.capacity < 1)
        return f"At these costs, no threshold{allowed} does better than passing every case."
    if decision.threshold == -math.inf:
        return "At these costs, no threshold does better than flagging every case."
    if low == high:
        return expected
    known = decision.sweep.thresholds[[-1, 1]]
    low, high = sorted(study.in_own_units(float(np.clip(end, *known))) for end in (low, high))
    digits = next(n for n in range(2, 18) if 10.0 ** (1 - n) * abs(high) <= (high - low) or n == 17)
    span = f"{readable(low, digits + 1)} to {readable(high, digits + 1)}"
    return f"{expected} Thresholds from {span} are about as good."


def chips(decision: Decision) -> list[Chip]:
    """Each is measured on rows that did not choose their threshold."""
    calls, costs = decision.held_out, decision.costs
    cost = (
        f"({whole(calls.fn)} missed × {readable(costs.miss, 15)} + {whole(calls.fp)} false "
        f"alarms × {readable(costs.false_alarm, 15)}) ÷ {whole(calls.total)} cases, each called "
        "by a threshold that other rows chose."
    )
    none = f"Flagging no case costs {amount(decision.cost_of_none)} per case."
    every = f"Flagging every case costs {amount(decision.cost_of_all)} per case"
    every += ", and is beyond the capacity." if costs.capacity < 1 else "."
    made = [
        _money("cost_per_case", "Cost per case", decision.cost, cost),
        _money("saving_on_none", "Saved per case vs. flagging none", decision.saving_on_none, none),
        _money("saving_on_all", "Saved per case vs. flagging all", decision.saving_on_all, every),
    ]
    for name, label, whole_of in [
        ("recall", "Recall: positives found", calls.positives),
        ("precision", "Precision: right flags", calls.tp + calls.fp),
    ]:
        value, formula = (
            getattr(calls, name),
            f"{name.title()}: {calls.tp:,.0f} of {whole_of:,.0f}.",
        )
        made.append(Chip(name, label, value, percent(value), formula, span(*interval(calls, name))))
    return made


def span(low: float, high: float) -> str:
    return "" if math.isnan(low) else f"{100 * low:.1f} to {percent(high)}"


def _money(name: str, label: str, estimate: Interval, formula: str) -> Chip:
    value, low, high = estimate
    return Chip(name, label, value, amount(value), formula, f"{amount(low)} to {amount(high)}")


def warnings(study: Study, decision: Decision) -> list[str]:
    """What must be read before the rule is acted on."""
    said, scored = [], study.scored
    if study.pipeline and (leaks := [n for n in study.columns if n in study.table.giveaways]):
        said.append(
            f"The label is given away by {named(leaks)}. Unless they are known before the outcome, "
            "leave them out: new cases will do far worse than this."
        )
    if scored.sign < 0:
        said.append(
            f"{quoted(study.columns[0])} runs the wrong way: positives score lower, so low scores "
            "are flagged. If that is a surprise, check which value is the positive one."
        )
    if not scored.beats_chance:
        said.append(
            "The scores do not rank these rows clearly better than chance, so no threshold on "
            "them can be relied on."
        )
    elif math.isfinite(decision.threshold):
        savings = {"no case": decision.saving_on_none}
        savings |= {"every case": decision.saving_on_all} if decision.costs.capacity == 1 else {}
        said += [
            f"At these costs the rule is not clearly cheaper than flagging {what}."
            for what, saving in savings.items()
            if saving.low <= 0
        ]
    return said


def scores(study: Study, decision: Decision) -> list[str]:
    """A sentence for each curve: precision and recall, ROC and, for probabilities, calibration."""
    sweep, rows, rate = decision.sweep, study.scored.rows, decision.calls.prevalence
    said = [
        f"Average precision is {decimal(sweep.average_precision)}; guessing gets "
        f"{readable(rate, 2)}.",
        f"ROC AUC is {decimal(sweep.roc_auc)}; guessing gets 0.5.",
    ]
    if study.is_probability:
        y, score = study.scored.y[rows], study.scored.score[rows]
        said.append(
            f"The mean score is {percent(score.mean())}, and {percent(rate)} are positive. "
            f"The Brier score is {readable(brier(y, score), 3)}."
        )
    return said


def method(study: Study, decision: Decision) -> list[str]:
    scored, table = study.scored, study.table
    y, folds = scored.y, len(scored.splits)
    said = [
        f"{quoted(study.file)} has {len(y):,} labelled rows, of which {y.sum():,} are positive."
    ]
    if pipeline := study.pipeline:
        said[0] += f" The model uses {named(study.columns, 40)}."
        unused = [name for name in study.sheet.names if name not in (table.target, *study.columns)]
        said[0] += f" It does not use {named(unused, 12)}." * bool(unused)
        said.append(
            f"{_model(pipeline)} Each row is scored by a model that did not train on it, in "
            f"{folds} folds. {scored.splitter.description}"
        )
    else:
        said.append(
            f"The scores are those in {quoted(study.columns[0])}; nothing is fitted. The threshold "
            f"is tried in {folds} folds. {scored.splitter.description}"
        )
    if left := len(y) - len(scored.rows):
        why = "could only be trained on" if pipeline else "with no score are left out"
        said[-1] += f" {left:,} of the rows {why}."
    said.append(
        f"The threshold is the cheapest on all {len(scored.rows):,} scores, where it costs "
        f"{amount(decision.costs.per_case(decision.calls))} per case. That flatters it, so the "
        f"figures quoted are for {whole(decision.held_out.total)} rows, each called by a threshold "
        "that other folds chose. Ranges are 95% intervals. “About as good” is within one standard "
        "error of the least cost."
    )
    if new := int((~np.isnan(study.unlabelled)).sum()):
        said.append(
            f"Of the {counted(new, 'row')} with no label in {quoted(table.target)}, the rule flags "
            f"{np.count_nonzero(study.unlabelled >= decision.threshold):,}: see the CSV of rows."
        )
    return said


def _model(pipeline: Pipeline) -> str:
    remedy, kind = as_remedy(pipeline.remedy).name, str(pipeline.model)
    words = [MODELS[kind]]
    if kind != "logistic":
        words += [counted(pipeline.trees, "tree")] * (kind != "tree")
        words += [
            f"depth {pipeline.depth or 'unlimited'}",
            f"leaves of {pipeline.leaf} rows or more",
        ]
    words.append("no remedy" if remedy == "plain" else f"remedy: {REMEDY_LABELS[remedy]}")
    words += [f"ratio {pipeline.ratio:g}"] * as_remedy(pipeline.remedy).uses_ratio
    words += ["Tomek links removed"] * pipeline.tomek + ["calibrated"] * pipeline.calibrate
    return f"{', '.join(words)}."


def caveats(study: Study, decision: Decision) -> list[str]:
    scored, positives = study.scored, int(decision.held_out.positives)
    said = [
        "The figures hold for new cases that are like these, with "
        f"{percent(decision.held_out.prevalence)} positive. A case that is caught, or rightly "
        "passed, is taken to cost nothing."
    ]
    if positives < FEW_POSITIVES:
        said.append(f"With only {positives} positives to test on, every figure is rough.")
    if study.pipeline is None:
        return [*said, "If the scores' own model was trained on these rows, they flatter it."]
    said.append(
        "The threshold belongs to this model's scores. To call new cases, add them to the table "
        "with the label left empty: the CSV of rows then has their calls."
    )
    said.append(
        "Importance says what the model leans on, not what causes a positive. Columns that say the "
        "same thing cover for each other."
    )
    if any(fold.run.data.unthinned for fold in scored.folds):
        said.append(
            f"To save time, each model trains on every rare row but only some common ones, aiming "
            f"at {study.max_rows:,} rows in all."
        )
    return [*said, *next(filter(None, (fold.run.prepared.notes for fold in scored.folds)), ())]


def command(study: Study, decision: Decision, reading: Mapping[str, str | None]) -> str:
    """What gives the same numbers in a terminal, if anything can. `reading` has sheet and dates."""
    table, costs, pipeline = study.table, decision.costs, study.pipeline
    if pipeline and as_remedy(pipeline.remedy).name not in REMEDIES:
        return ""
    options: dict[str, object] = {"target": table.target, "positive": table.positive}
    options |= {"miss": f"{costs.miss:.15g}", "false-alarm": f"{costs.false_alarm:.15g}"}
    options |= {"capacity": costs.capacity} if costs.capacity < 1 else {}
    options |= {"group": table.group or "none", "time": table.time or "none", "seed": study.seed}
    words = ["cart-lab", "decide", "./" * study.file.startswith("-") + study.file]
    options |= {name: value for name, value in reading.items() if value}
    if pipeline is None:
        options["score"] = study.columns[0]
    else:
        options |= pipeline._asdict() | {"remedy": as_remedy(pipeline.remedy).name}
        options["max-rows"] = study.max_rows or 0
        del options["max_features"]  # it follows from the columns
    for name, value in options.items():
        if value is not False:
            text = str(value)
            joined = value is not True and text.startswith("-")  # or it would pass for an option
            words += (
                [f"--{name}={text}"] if joined else [f"--{name}", *[text] * (value is not True)]
            )
    if pipeline:
        place = {name: str(i + 1) for i, name in enumerate(study.sheet.names)}
        words += ["--columns", *(place[n] if n.startswith("-") else n for n in study.columns)]
    return shlex.join(words)
