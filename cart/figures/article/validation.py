"""Part 3: cross-validation, done wrongly on noise and rightly on real patients."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from cart.checks import Floats
from cart.data.populations import Rows
from cart.evaluate import Cache, Pipeline, run
from cart.evaluate.comparison import compare_steps
from cart.evaluate.remedies import REMEDIES, prepare
from cart.evaluate.report import LABELS, Comparison
from cart.evaluate.validation import Dataset, fold_steps
from cart.figures import charts
from cart.figures.chips import spoken
from cart.figures.context import Context
from cart.figures.controls import CUT, REMEDY, TREES, metric_choice
from cart.figures.maps import class_points, points
from cart.figures.registry import figure
from cart.figures.settings import Choice
from cart.scene import Axis, Chip, Mark, Panel, Plot, Scene
from cart.scene.formats import decimal
from cart.steps import Steps, finish

ORDERS = {"before": "Before the split", "after": "After the split"}


def validate_on_noise(remedy: str, order: str, seed: int) -> tuple[Floats, Rows, Rows]:
    """The ROC AUC of each of five folds, and the first fold's training and test rows."""
    X, y = np.random.default_rng([seed, 3]).random((300, 2)), np.arange(300) < 30
    on_rows = replace(REMEDIES[remedy], sampling=None)  # real copies, not a forest's bags
    forest = Pipeline(on_rows, trees=15, depth=None, leaf=1, k=3)
    if order == "before":  # the mistake
        X, y = prepare(on_rows, X, y, forest.k, seed)[:2]
        forest = forest._replace(remedy="plain")
    data = Dataset(X, y, None, seed)
    folds = [finish(run(Cache(), data.ready(split), forest)) for split in data.folds(5)]
    areas = np.array([fold.test.sweep.roc_auc for fold in folds])
    return areas, Rows(*folds[0].prepared[:2]), folds[0].data.test


@figure(
    Choice("order", "Resample", "before", ORDERS),
    REMEDY.but(label="By", default="ros", options={"ros": "Copying", "smote": "SMOTE"}),
    shows=[validate_on_noise, run],
)
def leakage(context: Context, order: str, strategy: str, seed: int) -> Scene:
    """The labels have nothing to do with the measurements, so no honest score beats chance."""
    positive, negative = context.words.classes
    results = {when: context.cache.call(validate_on_noise, strategy, when, seed) for when in ORDERS}
    areas, training, test = results[order]
    negatives, positives = class_points(*training)
    marks = [negatives._replace(style="negative large"), positives]
    marks.append(points("tested", test.X[test.y]))
    first_fold = Plot(Axis("Noise", 0, 1, ticks={}), Axis("More noise", 0, 1, ticks={}), marks)

    rows = {when.title(): results[when][0] for when in ORDERS}
    spread = fold_plot(rows, Axis(LABELS["roc_auc"], 0, 1), order.title())
    spread = spread._replace(marks=[charts.rule_at(0.5, spread.y, "guide"), *spread.marks])
    mean, folds = areas.mean(), " + ".join(decimal(area) for area in areas)
    chips = [
        Chip("roc_auc", "Cross-validated AUC", mean, decimal(mean), f"({folds}) ÷ 5"),
        Chip("chance", "Chance", 0.5, decimal(0.5), "No model can predict pure noise."),
    ]
    return Scene(
        [
            Panel("The first fold", first_fold),
            Panel("Resampling before or after the split", spread),
        ],
        f"Resampling {order} the split, on pure noise. {spoken(chips)}",
        chips,
        {
            "positive": f"{positive}, to train on",
            "negative": f"{negative}, to train on",
            "tested": f"{positive}, to test on",
            "fold": "One fold",
            "line guide": "Chance",
        },
    )


def fold_plot(rows: Mapping[str, Sequence[float] | Floats], across: Axis, lit: str) -> Plot:
    """A row of dots for each method, one for each fold, with a bar at their mean."""
    marks = []
    for i, (label, values) in enumerate(rows.items()):
        folds = np.array(values, dtype=float)
        if len(folds := folds[np.isfinite(folds)]):
            half = min(0.32, 0.05 * len(rows))
            style = "accent bold" if label == lit else "main bold"
            marks.append(Mark("segments", "branch", folds.min(), -i, folds.max(), -i))
            marks.append(Mark("points", "fold", folds, -i))
            marks.append(Mark("segments", style, folds.mean(), -i - half, folds.mean(), half - i))
    return Plot(across, charts.row_axis(list(rows)), marks)


@figure(
    metric_choice("g_mean", "recall", "precision", "brier", "average_precision"),
    CUT,
    TREES.but(default=20, low=5, high=50, step=5),
    shows=[fold_steps],
    reads_tables=True,
)
def real(context: Context, metric: str, cut: str, trees: int, seed: int) -> Steps[Scene]:
    """Cross-validate every remedy on the thyroid table, as `cart-lab compare` does."""
    comparison = yield from context.cache.steps(_compare_on_thyroid, context.cache, trees, seed)
    estimates = {name: getattr(r, cut)[metric] for name, r in comparison.remedies.items()}
    rows = {r.label: estimates[name].folds for name, r in comparison.remedies.items()}

    values = [value for estimate in estimates.values() for value in estimate.defined]
    low, high = (0, 1.1 * max(values)) if metric == "brier" else (max(0, min(values) - 0.1), 1)
    plot = fold_plot(rows, Axis(LABELS[metric], low, high), "Plain")._replace(aspect=2)
    top = (min if metric == "brier" else max)(estimates, key=lambda name: estimates[name].mean)
    plain, formula = estimates["plain"], "The mean and standard deviation of five folds."
    chips = [
        Chip(name, label, e.mean, decimal(e.mean, 3), formula, f"± {decimal(e.spread, 3)}")
        for name, label, e in [
            ("plain", "Plain forest", plain),
            ("leader", f"Leader: {comparison.remedies[top].label}", estimates[top]),
        ]
    ]
    facts = {f"{name}_mean": estimate.mean for name, estimate in estimates.items()}
    facts["ahead"] = sum(estimate.beats(plain) for estimate in estimates.values())
    facts |= {name: comparison.settings[name] for name in ("rows", "positives")}
    title = f"{facts['rows']:,} patients, {facts['positives']} of them hypothyroid"
    return Scene(
        [Panel(title, plot)],
        f"{title}. {spoken(chips)}",
        chips,
        {"fold": "One fold", "line main": "Mean of five", "line accent": "Plain forest"},
        [comparison.verdict],
        facts,
    )


def _compare_on_thyroid(cache: Cache, trees: int, seed: int) -> Steps[Comparison]:
    from cart.data.thyroid import thyroid  # a browser fetches the table reader on first use

    table = cache.call(thyroid)
    return compare_steps(table.X, table.y, table.categorical, trees=trees, seed=seed)
