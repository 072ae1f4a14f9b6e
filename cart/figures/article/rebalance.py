"""Part 2: weights, balanced bags and synthetic points."""

from itertools import islice

import numpy as np

from cart.checks import Flags, Floats
from cart.data.populations import Population
from cart.evaluate import Sample, tuning
from cart.evaluate.remedies import model_for, prepare
from cart.figures import charts
from cart.figures.chips import average_precision_chip, metric_chips, spoken
from cart.figures.context import Context, lab_settings
from cart.figures.controls import BEST, CUT, NEIGHBOURS, PREVALENCE, RAW, REMEDY, SHAPE, TREES
from cart.figures.maps import Plane, class_points, close_up, map_legend, points, training_points
from cart.figures.registry import figure
from cart.figures.settings import Choice, Slider, Toggle
from cart.figures.vocabulary import capital
from cart.models.forest import draw_bags
from cart.resample import adasyn_points, smote_points, tomek_links
from cart.resample.synthetic import interpolate
from cart.scene import Axis, Chip, Drag, Mark, Panel, Plot, Scene
from cart.scene.formats import percent
from cart.steps import Steps, part

BARE = Axis("", 0, 10, ticks={})


@figure(CUT, PREVALENCE, SHAPE, BEST, shows=[prepare, model_for, draw_bags])
def strategies(
    context: Context, cut: str, prevalence: float, shape: str, best: bool, seed: int
) -> Steps[Scene]:
    """Five forests on the same cases, at 0.5 or at the threshold with the best G-mean."""
    words = context.words
    sample = Sample(Population(shape, prevalence), seed)
    X, y = sample.holdout(context.cache).train
    shown = np.flatnonzero(y | (np.arange(len(y)) % 4 == 0))
    marks = class_points(X[shown], y[shown])
    panels, facts, results = [], {}, {}
    for i, (remedy, label) in enumerate(REMEDY.options.items()):
        job, count = context.run(sample, remedy), len(REMEDY.options)
        results[remedy] = result = yield from part(job, i / count, (i + 1) / count)
        threshold = 0.5
        if cut == "tuned":
            threshold = tuning(context.cache, sample, result).tuned_threshold("g_mean")
        # With both classes counting equally, it is best to flag any risk above the prevalence.
        score = context.paint(result, cells=128)
        plot = context.score_map(result, threshold, False, best, marks, score, best_at=prevalence)
        chips = metric_chips(result.test.sweep.at(threshold), "g_mean", "recall", "precision")
        chips.append(average_precision_chip(result.test.sweep, short=True))
        title = f"{label} at {threshold:.2g}"
        panels.append(Panel(title, plot._replace(x=BARE, y=BARE), chips, name=remedy))
        facts[f"{remedy}_threshold"] = threshold
    legend = map_legend(plot, words.classes)
    legend["negative"] += " (a quarter shown)"
    return Scene(
        panels,
        " ".join(f"{panel.title}. {spoken(panel.chips)}" for panel in panels),
        legend=legend,
        facts=facts,
        lab=lab_settings(results["plain"], facts["plain_threshold"], best=best),
    )


@figure(
    TREES.but(default=25),
    Toggle("bag", "Show only the newest tree’s bag", False),
    RAW.but(default=True),
    BEST,
    shows=[draw_bags],
)
def bagging(
    context: Context, trees: int, bag: bool, raw: bool, best: bool, seed: int
) -> Steps[Scene]:
    """Each tree gets every positive and as many negatives, drawn afresh."""
    words = context.words
    sample = Sample(Population("island", 0.02), seed)
    result = yield from context.run(sample, "rus", trees=trees, leaf=1)
    (X, y), negative = result.data.train, capital(words.negative)
    bags, seen, coverage = context.cache.call(_every_bag, sample)
    used = (bags if bag else seen)[trees - 1]
    marks = [
        points("unused", X[~used]),
        points("negative large" if bag else "negative", X[used & ~y]),
        points("positive", X[y]),
    ]
    plot = context.score_map(result, 0.5, raw, best, marks, best_at=result.data.prevalence)

    up, now = charts.unit_axis(""), coverage[trees - 1]
    growth = [
        charts.rule_at(trees, up),
        Mark("line", "main", np.arange(len(coverage)) + 1, coverage),
        Mark("points", "main", trees, now),
    ]
    chart = Plot(Axis("Trees", 0, TREES.high), up, growth, drag=Drag("trees"))
    counts = f"{(seen[trees - 1] & ~y).sum():,} ÷ {(~y).sum():,}"
    formula = f"in some bag ÷ all {words.negative} = {counts}"
    chips = [
        average_precision_chip(result.test.sweep),
        Chip("seen", f"{negative} {words.cases} seen", now, percent(now), formula),
        *metric_chips(result.test.sweep.at(0.5), "recall", "precision"),
    ]
    legend = map_legend(plot, words.classes)
    legend |= {"negative": f"{negative}, in a bag", "unused": f"{negative}, left out"}
    return Scene(
        [
            Panel("The trees’ mean score", plot),
            Panel(f"{negative} {words.cases} that some tree has seen", chart),
        ],
        f"A forest of {trees} undersampled trees. {spoken(chips)}",
        chips,
        legend,
        facts={"bag": bags[0].sum(), "rows": len(y)},
        lab=lab_settings(result, raw=raw, best=best),
    )


def _every_bag(sample: Sample) -> tuple[Flags, Flags, Floats]:
    """Each tree's rows, the rows seen so far, and the share of the negatives seen so far."""
    y = sample.training().y
    bags = np.array(list(islice(draw_bags(y, "rus", sample.seed), int(TREES.high)))) > 0
    seen = np.logical_or.accumulate(bags)  # (trees, rows)
    return bags, seen, seen[:, ~y].mean(axis=1)


@figure(
    Toggle("smote", "Add synthetic {cases}", True),
    Choice("method", "Made by", "smote", {"smote": "SMOTE", "adasyn": "ADASYN"}),
    NEIGHBOURS,
    Slider("positives", "Real {positive} {cases}", 24, 1, 60),
    Toggle("tomek", "Remove Tomek links", False),
    Toggle("points", "Show synthetic {cases}", True),
    BEST,
    shows=[smote_points, interpolate, adasyn_points, tomek_links],
)
def smote(
    context: Context,
    smote: bool,
    method: str,
    k: int,
    positives: int,
    tomek: bool,
    points: bool,
    best: bool,
    seed: int,
) -> Steps[Scene]:
    """Make up positives between real ones until the classes balance, then train."""
    words = context.words
    sample = Sample(Population("clusters", positives / 200, overlap=1.3), seed, rows=200)
    result = yield from context.run(sample, method if smote else "plain", k=k, tomek=tomek)
    (X, y), rows = result.data.train, result.prepared

    marks = training_points(result, Plane(words))
    marks = [mark for mark in marks if points or mark.style != "synthetic"]
    marks[0] = marks[0]._replace(size=1.5)
    upper_left = X[:, 1] > X[:, 0]  # the diagonal parts the two clusters
    made = bridges = 0
    if (new := rows.synthetic) is not None:
        made = len(new.points)
        bridges = int((upper_left[new.parent] != upper_left[new.partner]).sum())
        if points and made:
            pairs = np.array(sorted({*zip(new.parent.tolist(), new.partner.tolist(), strict=True)}))
            marks.insert(1, Mark("segments", "synthetic", *X[pairs[:, 0]].T, *X[pairs[:, 1]].T))
    removed = 0 if rows.removed is None else len(rows.removed)

    plot = context.score_map(result, 0.5, best=best, marks=marks)
    chips = metric_chips(result.test.sweep.at(0.5), "recall", "precision")
    chips.append(average_precision_chip(result.test.sweep))
    tally = f"{made} synthetic {words.cases}, of which {bridges} bridge the clusters"
    tally += f"; {removed} removed."
    chips.append(Chip("synthetic", "Added, removed", made, f"+{made}  −{removed}", tally))
    return Scene(
        [
            Panel(f"The {words.cases} that the forest trains on", plot),
            Panel("The upper left, close up", close_up(plot)),
        ],
        f"{positives} real {words.positive} {words.cases}. {tally} {spoken(chips[:3])}",
        chips,
        map_legend(plot, words.classes),
        rows.notes,
        {"bridges": bridges, "removed": removed, "small": (y & upper_left).sum()},
        lab=lab_settings(result, k=k, best=best),
    )
