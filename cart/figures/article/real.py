"""Part 3: every remedy, cross-validated on real patients."""

import math
from collections.abc import Callable

from cart.evaluate.comparison import compare_steps
from cart.evaluate.remedies import REMEDIES
from cart.evaluate.report import LABELS, Comparison
from cart.evaluate.validation import Fold, fold_steps
from cart.figures.charts import fold_plot
from cart.figures.chips import spoken
from cart.figures.context import Context
from cart.figures.controls import CUT, TREES, metric_choice
from cart.figures.registry import figure
from cart.metrics import Confusion, average_precision, brier
from cart.scene import Axis, Chip, Panel, Plot, Scene
from cart.scene.formats import decimal
from cart.steps import Steps

METRIC = metric_choice("g_mean", "recall", "precision", "brier", "average_precision")
OF_SCORES = {"brier": brier, "average_precision": average_precision}
LEGEND = {"fold": "One fold", "line main": "All five together", "line handle": "Plain forest"}
type Rows = dict[
    str, tuple[list[float], float]
]  # for each remedy, its folds' values and their summary


@figure(
    METRIC,
    CUT,
    TREES.but(default=20, low=5, high=50, step=5),
    shows=[fold_steps],
    reads_tables=True,
    ahead=[{"metric": metric, "cut": cut} for metric in METRIC.options for cut in CUT.options],
)
def real(context: Context, metric: str, cut: str, trees: int, seed: int) -> Steps[Scene]:
    """Cross-validate every remedy on the thyroid table, as `cart-lab compare` does."""
    so_far: Rows = {remedy.label: ([], math.nan) for remedy in REMEDIES.values()}

    def watch(label: str, fold: Fold) -> None:
        if label in so_far:
            so_far[label][0].append(_measure(fold, metric, cut))
            context.show_so_far(_unfinished(so_far, metric))

    comparison = yield from _compare_on_thyroid(context, trees, seed, watch)
    estimates = {name: getattr(r, cut)[metric] for name, r in comparison.remedies.items()}
    rows = {
        comparison.remedies[name].label: (list(e.folds), e.pooled) for name, e in estimates.items()
    }

    top = (min if metric == "brier" else max)(estimates, key=lambda name: estimates[name].pooled)
    plain, formula = estimates["plain"], "On all five folds’ test rows, with a 95% interval."
    chips = [
        Chip(name, label, e.pooled, decimal(e.pooled, 3), formula, f"{e.low:.3f} to {e.high:.3f}")
        for name, label, e in [
            ("plain", "Plain forest", plain),
            ("leader", f"Leader: {comparison.remedies[top].label}", estimates[top]),
        ]
    ]
    facts = {name: estimate.pooled for name, estimate in estimates.items()}
    facts |= {f"{name}_ahead": float(e.beats(plain)) for name, e in estimates.items()}
    facts["ahead"] = sum(estimate.beats(plain) for estimate in estimates.values())
    facts |= {name: comparison.settings[name] for name in ("rows", "positives")}
    title = f"{facts['rows']:,} patients, {facts['positives']} of them hypothyroid"
    return Scene(
        [Panel(title, _plot(rows, metric))],
        f"{title}. {spoken(chips)}",
        chips,
        LEGEND,
        [comparison.against_plain(cut, metric)],
        facts,
    )


def _compare_on_thyroid(
    context: Context, trees: int, seed: int, watch: Callable[[str, Fold], None]
) -> Steps[Comparison]:
    from cart.data.thyroid import thyroid  # a browser fetches the table reader on first use

    cache = context.cache
    known: Comparison | None = cache.get(key := (_compare_on_thyroid, trees, seed))
    if known:
        return known
    table = cache.call(thyroid)
    steps = compare_steps(
        table.X,
        table.y,
        table.categorical,
        trees=trees,
        seed=seed,
        workers=context.workers,
        watch=watch,
    )
    return cache.put(key, (yield from steps))


def _measure(fold: Fold, metric: str, cut: str) -> float:
    if metric in OF_SCORES:
        return OF_SCORES[metric](fold.y, fold.score)
    calls = fold.confusion if cut == "tuned" else Confusion.at(fold.y, fold.score, 0.5)
    return float(getattr(calls, metric))


def _unfinished(rows: Rows, metric: str) -> Scene:
    title, note = "The folds so far", "The result comes when every remedy has had all five."
    chips = [
        Chip(name, label, math.nan, "…", note)
        for name, label in {"plain": "Plain forest", "leader": "Leader"}.items()
    ]
    return Scene([Panel(title, _plot(rows, metric))], title, chips, LEGEND, [note])


def _plot(rows: Rows, metric: str) -> Plot:
    values = [v for folds, _ in rows.values() for v in folds if not math.isnan(v)] or [0.0]
    ends = (0, 1.1 * max(values)) if metric == "brier" else (max(0, min(values) - 0.1), 1)
    return fold_plot(rows, Axis(LABELS[metric], *ends), "Plain")._replace(aspect=2)
