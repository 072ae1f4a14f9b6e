"""Part 3: every remedy, cross-validated on real patients."""

from cart.evaluate import Cache
from cart.evaluate.comparison import compare_steps
from cart.evaluate.report import LABELS, Comparison
from cart.evaluate.validation import fold_steps
from cart.figures.charts import fold_plot
from cart.figures.chips import spoken
from cart.figures.context import Context
from cart.figures.controls import CUT, TREES, metric_choice
from cart.figures.registry import figure
from cart.scene import Axis, Chip, Panel, Scene
from cart.scene.formats import decimal
from cart.steps import Steps

METRIC = metric_choice("g_mean", "recall", "precision", "brier", "average_precision")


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
    comparison = yield from context.cache.steps(_compare_on_thyroid, context.cache, trees, seed)
    estimates = {name: getattr(r, cut)[metric] for name, r in comparison.remedies.items()}
    rows = {comparison.remedies[name].label: (e.folds, e.pooled) for name, e in estimates.items()}

    values = [value for estimate in estimates.values() for value in estimate.defined]
    low, high = (0, 1.1 * max(values)) if metric == "brier" else (max(0, min(values) - 0.1), 1)
    plot = fold_plot(rows, Axis(LABELS[metric], low, high), "Plain")._replace(aspect=2)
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
        [Panel(title, plot)],
        f"{title}. {spoken(chips)}",
        chips,
        {"fold": "One fold", "line main": "All five together", "line handle": "Plain forest"},
        [comparison.against_plain(cut, metric)],
        facts,
    )


def _compare_on_thyroid(cache: Cache, trees: int, seed: int) -> Steps[Comparison]:
    from cart.data.thyroid import thyroid  # a browser fetches the table reader on first use

    table = cache.call(thyroid)
    return compare_steps(table.X, table.y, table.categorical, trees=trees, seed=seed)
