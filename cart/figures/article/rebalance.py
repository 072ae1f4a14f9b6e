"""Part 2: weights and balanced bags."""

from itertools import islice

import numpy as np

from cart.checks import Flags, Floats
from cart.data.populations import Population
from cart.evaluate import Sample, tuning
from cart.evaluate.remedies import model_for, prepare
from cart.figures.article.nodes import nodes_of, score_grid
from cart.figures.chips import average_precision_chip, metric_chips, spoken
from cart.figures.context import Context, lab_settings
from cart.figures.controls import BEST, CUT, PREVALENCE, RAW, REMEDY, SHAPE, TREES
from cart.figures.maps import Plane, class_points, flagged_spot, map_legend, points, tracked
from cart.figures.registry import figure
from cart.figures.settings import Toggle
from cart.figures.vocabulary import capital
from cart.models.forest import draw_bags
from cart.scene import Axis, Chip, Panel, Scene, Shading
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
        chips = metric_chips(result.test.calls(threshold), "g_mean", "recall", "precision")
        chips.append(average_precision_chip(result.test.sweep, short=True))
        title = f"{label} at {threshold:.2g}"
        named = [*marks, *flagged_spot(plot, score >= threshold, remedy)]
        panels.append(Panel(title, plot._replace(x=BARE, y=BARE, marks=named), chips, name=remedy))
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
    Toggle("bag", "On the forest’s map, only the newest bag", False),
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

    (drawn,) = np.nonzero(bags[trees - 1] & ~y)
    in_bag = [
        points("unused", X[~bags[trees - 1]]),
        tracked("negative huge", X[drawn], drawn)._replace(size=1.3, key="bag"),
        points("positive", X[y])._replace(key=""),
    ]
    leaves = Shading(score_grid(nodes_of(result.model.trees_, trees - 1), 200), 0.5, raw)
    blank = Plane(words).blank
    in_bag += flagged_spot(blank, leaves.score >= 0.5, "leaves")
    newest = blank._replace(marks=in_bag, shading=leaves)

    now = coverage[trees - 1]
    counts = f"{(seen[trees - 1] & ~y).sum():,} ÷ {(~y).sum():,}"
    formula = f"in some bag ÷ all {words.negative} = {counts}"
    chips = [
        average_precision_chip(result.test.sweep),
        Chip("seen", f"{negative} {words.cases} seen", now, percent(now), formula),
        *metric_chips(result.test.calls(0.5), "recall", "precision"),
    ]
    legend = map_legend(plot, words.classes)
    legend |= {"negative": f"{negative}, in a bag", "unused": f"{negative}, left out"}
    return Scene(
        [
            Panel(f"Tree {trees}, on its bag of {bags[0].sum()} {words.cases}", newest),
            Panel(f"The forest: the mean of {trees} tree{'s' * (trees > 1)}", plot),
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
