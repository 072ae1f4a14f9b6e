"""A decision's pictures: cost against threshold, the curves, and bars."""

import math
from collections.abc import Sequence
from html import escape

import numpy as np

from cart.checks import Floats
from cart.evaluate.decision import Decision
from cart.figures import charts
from cart.figures.decision.study import Study
from cart.scene import Axis, Mark, Plot
from cart.scene.formats import decimal
from cart.scene.svg import svg

POINTS = 240
MOST_BARS = 10


def cost_chart(study: Study, decision: Decision) -> str:
    """The curve of all the rows, near enough to its lowest point to see its shape."""
    sweep, costs, sign = decision.sweep, decision.costs, study.scored.sign
    across = _score_axis(study, decision)
    chosen = float(np.clip(sign * decision.threshold, across.low, across.high))
    even = np.linspace(0, 1, POINTS) ** (2 if across.scale == "sqrt" else 1)
    grid = np.sort(np.append(across.low + even * (across.high - across.low), chosen))
    cells = sweep.along(sign * grid)
    cost, least = costs.per_case(cells), costs.per_case(decision.calls)
    plain = {"Flag none": costs.per_case(sweep.at(math.inf))}
    plain["Flag all"] = costs.per_case(sweep.at(-math.inf))
    top = 1.15 * min(max(plain.values()), max(2 * min(plain.values()), 2.5 * least))

    low, high = np.clip(sign * np.array(decision.about_as_good), across.low, across.high)
    marks = [Mark("boxes", "handle", low, 0, high, top)]
    for (label, level), end in zip(plain.items(), (sign > 0, sign < 0), strict=True):
        if 0 < level <= top:
            style, x = ("muted before", across.high) if end else ("muted after", across.low)
            marks.append(Mark("line", "guide", [across.low, across.high], level))
            marks.append(Mark("text", style, x, level, text=[label]))
    # The line stops where it leaves the top of the plot.
    seen, over = cost <= top, (cells.tp + cells.fp) / cells.total > costs.capacity
    seen = seen | np.append(seen[1:], False) | np.append(False, seen[:-1])
    for style, part in {"ghost": seen & over, "main": seen & ~over}.items():
        for run in np.split(
            np.flatnonzero(part), np.flatnonzero(np.diff(part.nonzero()[0]) > 1) + 1
        ):
            marks.append(Mark("line", style, grid[run], cost[run]))
    marks.append(Mark("points", "handle", chosen, least))
    plot = Plot(across, Axis("Cost per case", 0, top), marks, aspect=1.55)
    return svg(plot, "Cost per case against the threshold", 420)


def _score_axis(study: Study, decision: Decision) -> Axis:
    """All but the most extreme scores. Where most are crowded near zero, they are spread out."""
    scored = study.scored
    score = scored.sign * scored.score[scored.rows]
    ranked, cut = np.sort(score), len(score) // 500
    middle = np.sort(score[scored.y[scored.rows]])[scored.y[scored.rows].sum() // 2]
    marked = scored.sign * np.array([decision.threshold, *decision.about_as_good])
    ends = [ranked[cut], ranked[-1 - cut], middle, *marked[np.isfinite(marked)]]
    low, high = float(min(ends)), float(max(ends))
    if study.is_probability:
        low, high = 0, 1 if high > 0.6 else high
    if low == high:
        low, high = low - max(1, abs(low)), high + max(1, abs(high))
    if low >= 0 and ranked[len(ranked) // 2] < high / 10:
        return Axis("Threshold (square-root scale)", 0, high, scale="sqrt")
    return Axis("Threshold", low, high)


def curves(study: Study, decision: Decision) -> dict[str, str]:
    """Each chart, by its title."""
    sweep, threshold, rows = decision.sweep, decision.threshold, study.scored.rows
    plots = {
        "Precision–recall": charts.precision_plot(sweep, threshold),
        "ROC curve": charts.roc_plot(sweep, threshold),
    }
    if study.is_probability:
        y, score = study.scored.y[rows], study.scored.score[rows]
        plot = charts.reliability_plot(y, score, np.ones(len(y)))
        plots["Reliability curve"] = plot._replace(
            marks=[m for m in plot.marks if m.kind != "text"]
        )
    return {title: svg(plot._replace(aspect=1.25), title, 300) for title, plot in plots.items()}


def importance(study: Study) -> list[tuple[str, float, float]]:
    """Each column with its mean and its standard deviation between folds, the highest first."""
    folds = study.scored.importance
    found = zip(study.columns, folds.mean(0).tolist(), folds.std(0, ddof=1).tolist(), strict=True)
    return sorted(found, key=lambda column: -column[1])


def importance_bars(study: Study) -> str:
    names, means, spreads = zip(*importance(study)[:MOST_BARS], strict=True)
    texts = [f"{decimal(m)} ± {decimal(s)}" for m, s in zip(means, spreads, strict=True)]
    return bars("Importance of each column", names, np.array(means), texts, np.array(spreads))


def bars(
    caption: str,
    names: Sequence[str],
    values: Floats,
    texts: Sequence[str],
    spreads: Floats | None = None,
) -> str:
    """A table with a bar from zero in each row, and perhaps a whisker on either side of its end."""
    reach = np.zeros(len(values)) if spreads is None else spreads
    low, high = min(0, (values - reach).min()), max(0, (values + reach).max())

    def piece(style: str, *ends: float) -> str:
        start, end = sorted(100 * (at - low) / (high - low or 1) for at in ends)
        return f'<i class="{style}" style="left:{start:.1f}%;width:{end - start:.1f}%"></i>'

    rows = "".join(
        f'<tr><th scope="row">{escape(name)}</th><td class="bar"><div>'
        + piece("up" if value > 0 else "down", 0, value)
        + (piece("whisker", value - spread, value + spread) if spread else "")
        + f"</div></td><td>{escape(text)}</td></tr>"
        for name, value, text, spread in zip(names, values, texts, reach, strict=True)
    )
    return f'<table class="bars"><caption class="unseen">{escape(caption)}</caption>{rows}</table>'
