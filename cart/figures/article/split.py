"""Part 1: one tree on one measurement, small enough to follow by eye."""

from typing import Any

import numpy as np

from cart.checks import Floats
from cart.data.populations import Population
from cart.figures import charts
from cart.figures.chips import spoken
from cart.figures.context import Context
from cart.figures.maps import SIDE, Plane
from cart.figures.registry import figure
from cart.figures.settings import Slider
from cart.figures.vocabulary import Vocabulary
from cart.models import DecisionTree
from cart.models.grow import gini, gini_gain, grow, precise_gain
from cart.models.trees import Trees
from cart.scene import Axis, Chip, Drag, Mark, Panel, Plot, Scene
from cart.scene.formats import decimal

POPULATION, ROWS = Population("island", 0.1, overlap=1.3), 200
ALONG = np.linspace(0, SIDE, 401)


@figure(
    Slider("cut", "Your cut", 4.0, 0, SIDE, 0.05),
    Slider("weight", "Weight of a {positive} {case}", 1, 1, 20),
    Slider("depth", "Depth of the tree", 2, 1, 3),
    shows=[gini, gini_gain, grow],
)
def split(context: Context, cut: float, weight: int, depth: int, seed: int) -> Scene:
    """Score every cut along the first axis, and grow the tree that always takes the best."""
    words = context.words
    X, y = POPULATION.sample(ROWS, seed)
    x, weights = X[:, 0], np.where(y, weight, 1.0)
    trees, score = context.cache.call(_tree, weight, depth, seed)
    root_cut = float(trees.threshold[0])

    goes_left: Any = x <= np.append(ALONG, [root_cut, cut])[:, None]  # (cuts, rows)
    left, left_positive = goes_left @ weights, goes_left @ (weights * y)
    right, right_positive = weights.sum() - left, (weights * y).sum() - left_positive
    with np.errstate(invalid="ignore"):  # a cut beyond every case has an empty side
        gain = np.nan_to_num(precise_gain(left, left_positive, right, right_positive))

    chips = [
        _gain_chip("gain", "Gain at your cut", gain[-1], cut),
        _gain_chip("best_gain", "Gain at the tree’s cut", gain[-2], root_cut),
        _leaf_chip(words, "left", left_positive[-1], left[-1]),
        _leaf_chip(words, "right", right_positive[-1], right[-1]),
    ]
    across = Plane(words).blank.x
    height = charts.unit_axis("Score")._replace(low=-0.2, high=1.2)
    spot = y + 0.3 * (np.arange(len(y)) * 0.618 % 1 - 0.5)  # spread out, to be countable
    cases = [
        Mark("points", "negative large", x[~y], spot[~y]),
        Mark("points", "positive", x[y], spot[y]),
        Mark("steps", "main", ALONG, score),
        charts.rule_at(cut, height),
    ]
    up = Axis("Gini gain", 0, 1.25 * float(gain.max()))
    gains = [
        Mark("line", "accent", ALONG, gain[:-2]),
        charts.rule_at(cut, up),
        Mark("points", "accent", root_cut, gain[-2]),
        Mark("points", "handle", cut, gain[-1]),
    ]
    return Scene(
        [
            Panel(
                f"{len(y)} {words.cases} by {words.x}",
                Plot(across, height, cases, None, Drag("cut"), 2.1),
            ),
            Panel("The gain from each cut", Plot(across, up, gains, None, Drag("cut"), 2.1)),
            Panel("The tree that takes the best cuts", _diagram(trees, depth, words)),
        ],
        f"A tree of depth {depth} first cuts at {words.x} {root_cut:.2f}. {spoken(chips)}",
        chips,
        {
            "positive": words.classes[0],
            "negative": words.classes[1],
            "line main": "The tree’s score",
            "line accent": "Gain",
            "line handle": "Your cut",
        },
        facts={"cut": root_cut, "top_score": score.max(), "rows": len(y), "positives": y.sum()},
    )


def _tree(weight: int, depth: int, seed: int) -> tuple[Trees, Floats]:
    """The tree, and its score along the axis."""
    X, y = POPULATION.sample(ROWS, seed)
    tree = DecisionTree(depth, min_samples_leaf=5).fit(X[:, :1], y, np.where(y, weight, 1.0))
    return tree.trees_, tree.predict_proba(ALONG[:, None])[:, 1]


def _gain_chip(name: str, label: str, gain: float, cut: float) -> Chip:
    formula = f"Impurity before a cut at {cut:.2f}, less the weighted mean of its two sides’."
    return Chip(name, label, gain, decimal(gain, 3), formula)


def _leaf_chip(words: Vocabulary, side: str, positive: Floats, total: Floats) -> Chip:
    value = float(positive / total) if total else np.nan
    formula = (
        f"{words.positive} weight ÷ all weight on the {side} of your cut = {positive:g} ÷ {total:g}"
    )
    if not total:
        formula = f"Undefined, because no {words.case} lies to the {side} of your cut."
    return Chip(side, f"Score on its {side}", value, decimal(value), formula)


def _diagram(trees: Trees, depth: int, words: Vocabulary) -> Plot:
    """The tree from the top down, with its leaves evenly spaced."""
    branches: list[Mark] = []
    labels: list[Mark] = []
    leaves = 0

    def place(node: int, level: int) -> float:
        nonlocal leaves
        if trees.left[node] == node:
            x, leaves = float(leaves), leaves + 1
            style = "leaf flagged" if trees.value[node] >= 0.5 else "leaf"
            labels.append(Mark("text", style, x, -level, text=[decimal(trees.value[node])]))
            return x
        children = [place(trees.left[node] + side, level + 1) for side in (0, 1)]
        x = sum(children) / 2
        branches.append(Mark("segments", "branch", x, -level, children, -level - 1))
        labels.append(
            Mark("text", "node", x, -level, text=[f"{words.x} ≤ {trees.threshold[node]:.1f}"])
        )
        return x

    place(0, 0)
    across = Axis("Yes goes left, no goes right", -0.6, leaves - 0.4, ticks={})
    return Plot(across, Axis("", -depth - 0.4, 0.4, ticks={}), branches + labels, aspect=0.95)
