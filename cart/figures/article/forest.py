"""Part 1: a forest, taken apart. One new case goes down each tree, and the scores are averaged."""

from itertools import islice, pairwise

import numpy as np

from cart.checks import Floats, Ints
from cart.data.populations import Population, Rows
from cart.evaluate import Run, Sample
from cart.figures.article.nodes import Node, cut_lines, nodes_of, rectangles, score_grid
from cart.figures.chips import average_precision_chip, spoken
from cart.figures.context import Context
from cart.figures.controls import TREES
from cart.figures.maps import SIDE, Plane, class_points, map_legend, points, tracked
from cart.figures.registry import figure
from cart.figures.settings import Slider, Toggle
from cart.figures.vocabulary import Vocabulary
from cart.models.forest import draw_bags
from cart.models.trees import Trees
from cart.scene import Axis, Chip, Drag, Mark, Panel, Plot, Scene, Shading, markup
from cart.scene.formats import decimal
from cart.steps import Steps

POPULATION, ROWS = Population("island", 0.15, overlap=1.3), 120
MOST_TREES, ON_SHOW = 30, 6
BARE = Axis("", 0, SIDE, ticks={})
MOVE = Drag("x", up="y")


@figure(
    TREES.but(default=ON_SHOW, high=MOST_TREES),
    Slider("x", "The new {case}’s {x}", 6.5, 0, SIDE, 0.1),
    Slider("y", "Its {y}", 3.5, 0, SIDE, 0.1),
    Toggle("random", "One random column for each cut", False),
    shows=[draw_bags, Trees.leaves],
)
def forest(
    context: Context, trees: int, x: float, y: float, random: bool, seed: int
) -> Steps[Scene]:
    """Grow each tree on its own bag. A case's score is the mean of the leaves that it reaches."""
    words, case = context.words, np.array([[x, y]])
    sample, features = Sample(POPULATION, seed, ROWS), "sqrt" if random else None
    result = yield from context.run(sample, trees=trees, depth=3, leaf=3, max_features=features)
    grown = result.model.trees_
    scores = grown.value[grown.leaves(case)[:, 0]]
    mean = float(result.model.predict_proba(case)[0, 1])

    handle = Mark("points", "handle", x, y, key="case")
    marks = [m._replace(size=1.3) for m in class_points(*result.data.train)]
    marks += [handle, Mark("text", "handle strong large above", x, y + 0.25, text=[decimal(mean)])]
    plot = context.score_map(result, 0.5, raw=True, marks=marks)._replace(drag=MOVE)
    panels = [
        Panel(f"The forest: the mean of {trees} tree{'s' * (trees > 1)}", plot, name="mean"),
        Panel(f"Each tree’s score for the new {words.case}", _mean_forming(scores), name="scores"),
    ]
    single = context.cache.call(_single_trees, result, seed, words)
    for i, (nodes, picture) in enumerate(single):
        path = [node for node in nodes if node.holds(case)[0]]
        panels.append(_tree_panel(i, picture, path, handle, words))
    empty = Plot(BARE, BARE, [])
    panels += [Panel(f"Tree {i + 1}", empty, name="waiting") for i in range(trees, ON_SHOW)]

    terms = " + ".join(decimal(score, 3) for score in scores)
    votes = int((scores >= 0.5).sum())
    chips = [
        Chip("score", "Mean score", mean, decimal(mean), f"({terms}) ÷ {trees}"),
        average_precision_chip(result.test.sweep, short=True),
    ]
    first_bag = next(draw_bags(result.data.train.y, "bootstrap", seed))
    facts = {"lowest": scores.min(), "highest": scores.max(), "votes": votes, "rows": ROWS}
    legend = map_legend(plot, words.classes)
    return Scene(
        panels,
        f"{votes} of {trees} trees score the new {words.case} 0.5 or more. {spoken(chips)}",
        chips,
        legend | {"handle": f"New {words.case}", "unused": "Not in this bag"},
        facts=facts | {"left_out": (first_bag == 0).sum()},
    )


def _single_trees(result: Run, seed: int, words: Vocabulary) -> list[tuple[list[Node], Plot]]:
    """The first few trees, each with a map of its bag and its leaves."""
    trees, rows = result.model.trees_, result.data.train
    bags = islice(draw_bags(rows.y, "bootstrap", seed), min(ON_SHOW, len(trees.roots)))
    probe, single = Plane(words).blank.probe, []
    for i, bag in enumerate(bags):
        nodes = nodes_of(trees, i)
        shading = Shading(score_grid(nodes, 100), 2, raw=True)  # no threshold to outline
        single.append((nodes, Plot(BARE, BARE, _bag_points(rows, bag), shading, MOVE, probe=probe)))
    return single


def _bag_points(rows: Rows, bag: Ints) -> list[Mark]:
    """A point's area shows how often the bag drew it."""
    marks = [points("unused", rows.X[bag == 0])]
    for style, wanted in {"negative large": ~rows.y, "positive": rows.y}.items():
        (drawn,) = np.nonzero(wanted & (bag > 0))
        marks.append(tracked(style, rows.X[drawn], drawn)._replace(size=0.85 * np.sqrt(bag[drawn])))
    return marks


def _tree_panel(i: int, picture: Plot, path: list[Node], case: Mark, words: Vocabulary) -> Panel:
    """One tree, with the questions that the case answers on its way to a leaf."""
    leaf = rectangles("handle outline", path[-1:], "leaf")
    cuts = cut_lines("main thin", path)._replace(ids=None, key="")
    answers = [
        f"{(words.x, words.y)[node.column]} {'>' if child.number % 2 else '≤'} {node.threshold:.2f}"
        for node, child in pairwise(path)
    ]
    plot = picture._replace(marks=[*picture.marks, cuts, leaf, case._replace(key="")])
    title = f"Tree {i + 1} says {decimal(path[-1].score)}"
    return Panel(title, plot, html=markup.paragraphs(answers), name="tree")


def _mean_forming(scores: Floats) -> Plot:
    count = np.arange(len(scores)) + 1
    means = scores.cumsum() / count
    side, gap = ("after", 0.6) if len(scores) < 0.7 * MOST_TREES else ("before above", -0.9)
    marks = [
        Mark("points", "fold", count, scores, key="scores", ids=count),
        Mark("line", "handle", count, means),
        Mark("points", "handle small", count[-1], means[-1], key="mean"),
        Mark("text", f"handle strong {side}", count[-1] + gap, means[-1], text=["mean so far"]),
    ]
    across = Axis("Tree", 0, MOST_TREES + 1, ticks={n: str(n) for n in (1, 10, 20, 30)})
    return Plot(across, Axis("Score", 0, 1), marks, drag=Drag("trees"))
