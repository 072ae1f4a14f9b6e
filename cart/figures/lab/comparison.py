"""A comparison as HTML: the verdict, dots and intervals for one metric, then the full table."""

import json
import math
from collections.abc import Mapping
from html import escape
from typing import Any

from cart.evaluate.estimates import Estimate
from cart.evaluate.report import LABELS, LOWER_IS_BETTER, SCORE_METRICS, Comparison, Result
from cart.figures.lab.settings import DEEPEST
from cart.scene import markup

VIEWS = {"half": "at a threshold of 0.5", "tuned": "at tuned thresholds"}


def comparison_html(comparison: Comparison, subject: str, columns: list[str], code: str) -> str:
    """The lab may have moved on by the time this is read, so it names its data and settings."""
    s, (lead, *findings) = comparison.settings, comparison.findings
    method = [
        f"On {subject}: {s['rows']:,} rows, {s['positives']:,} positive, seed {s['seed']}. "
        f"Columns used: {', '.join(columns)}.",
        comparison.method,
    ]
    tables = "".join(
        f"<h3>{title.capitalize()}</h3>" + markup.table(comparison.as_rows(view), title, "wide")
        for view, title in VIEWS.items()
    )
    return (
        f'<div class="comparison"><div class="verdict"><p><b>{escape(lead)}</b></p>'
        f"{markup.paragraphs(findings)}</div>{_charts(comparison)}"
        f'<div class="method">{markup.paragraphs([*method, *comparison.notes])}</div>'
        f"<details><summary>The full table: 95% intervals, and each threshold’s range</summary>"
        f"{tables}</details>"
        f"{markup.listing('Your code, as it was compared', code) if code else ''}</div>"
    )


def progress_html(so_far: Mapping[str, list[float]]) -> str:
    """Each model's average precision in the folds that have ended. It is too early to judge."""
    rows = "".join(
        f'<div><span>{escape(label)}</span><span class="track" aria-hidden="true">'
        + "".join(f'<i style="--at:{value:.1%}"></i>' for value in values)
        + f"</span><span>{f'{sum(values) / len(values):.3f}' if values else '…'}</span></div>"
        for label, values in so_far.items()
    )
    axis = '<div aria-hidden="true"><span></span><span class="axis"><b>0</b><b>1</b></span></div>'
    return (
        '<div class="comparison so-far"><div class="verdict"><p>The verdict comes when every fold '
        'has ended.</p></div><div class="dots">Average precision so far, with a dot for each fold'
        f'<div class="models">{rows}{axis}</div></div></div>'
    )


def _charts(comparison: Comparison) -> str:
    goal = comparison.settings["goal"]
    shown = [(view, metric) for metric in (goal, "recall", "precision") for view in reversed(VIEWS)]
    shown[2:2] = [("tuned", metric) for metric in SCORE_METRICS]
    options = charts = ""
    for i, (view, metric) in enumerate(shown):
        title = LABELS[metric] + f" {VIEWS[view]}" * (metric not in SCORE_METRICS)
        options += f'<option value="{i}">{title}</option>'
        charts += (
            f'<div data-chart="{i}"{" hidden" * (i > 0)}>{_chart(comparison, view, metric)}</div>'
        )
    choice = f"<label>Show <select data-charts>{options}</select></label>"
    return f'<div class="dots">{choice}{charts}</div>'


def _chart(comparison: Comparison, view: str, metric: str) -> str:
    results = comparison.remedies | comparison.baselines
    estimates: dict[str, Estimate] = {n: getattr(r, view)[metric] for n, r in results.items()}
    # A guess may lie far from every model, and would squeeze them into a corner.
    models = [e for name, e in estimates.items() if name not in ("majority", "coin")]
    ends = [end for e in models for end in (e.low, e.high) if math.isfinite(end)] or [0, 1]
    low, high = min(ends), max(ends)

    def at(value: float) -> str:
        return f"{100 * (value - low) / (high - low or 1):.1f}%"

    rows, plain = "", estimates["plain"]
    for name, e in estimates.items():
        dot = f'<i style="--at:{at(e.pooled)}"></i>' * (low <= e.pooled <= high)
        span = f'<s style="--from:{at(e.low)};--to:{at(e.high)}"></s>' * (e.low < e.high)
        differs = name not in ("majority", "coin") and (e.beats(plain) or plain.beats(e))
        verdict = "better" if e.beats(plain) != (metric in LOWER_IS_BETTER) else "worse"
        cells = (
            f"<span>{escape(results[name].label)}</span>"
            f'<span class="track" aria-hidden="true">{span}{dot}</span>'
            f"<span>{e.text(e.pooled)}<small>{str(e).removeprefix(e.text(e.pooled))}</small></span>"
            f"<em>{verdict * differs}</em>"
        )
        if opens := _settings(comparison, name, results[name], view):
            rows += (
                f'<button type="button" data-opens="{escape(json.dumps(opens))}">{cells}</button>'
            )
        else:
            rows += f"<div>{cells}</div>"
    guide = f' style="--plain:{at(plain.pooled)}"' * math.isfinite(plain.pooled)
    axis = f'<span class="axis"><b>{plain.text(low, 1)}</b><b>{plain.text(high, 1)}</b></span>'
    return (
        f'<div class="models"{guide}>{rows}<div aria-hidden="true"><span></span>{axis}</div></div>'
        f"<p>{'Lower' if metric in LOWER_IS_BETTER else 'Higher'} is better. Lines are 95% "
        "intervals; a word marks a clear difference from Plain. "
        "Press a row to open it in the lab.</p>"
    )


def _settings(comparison: Comparison, name: str, result: Result, view: str) -> dict[str, Any]:
    """The lab's settings for a row's model. A guess has none."""
    if name in ("majority", "coin"):
        return {}
    s, threshold = comparison.settings, getattr(result, view)["threshold"].pooled
    shared = {"threshold": float(f"{min(max(threshold, 0), 1):.3g}"), "tomek": False}
    if name == "logistic":
        return shared | {"model": "logistic", "strategy": "plain", "calibrate": False}
    forest = {option: s[option] for option in ("trees", "leaf", "k", "ratio", "calibrate")}
    return shared | forest | {"model": "forest", "strategy": name, "depth": DEEPEST}
