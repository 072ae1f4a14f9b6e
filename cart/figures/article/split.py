"""Part 1: one tree, grown a cut at a time. The reader tries each cut before the tree does."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cart.checks import Flags, Floats
from cart.data.populations import Population, Rows
from cart.figures import charts
from cart.figures.article.diagram import diagram
from cart.figures.article.nodes import Node, cut_lines, nodes_of, rectangles, score_grid
from cart.figures.chips import spoken
from cart.figures.context import Context
from cart.figures.maps import SIDE, Plane, class_points
from cart.figures.registry import figure
from cart.figures.settings import Choice, Slider
from cart.figures.vocabulary import Vocabulary
from cart.models import DecisionTree
from cart.models.grow import gini, gini_gain, grow
from cart.scene import Axis, Chip, Drag, Mark, Panel, Plot, Scene, Shading
from cart.scene.formats import decimal

POPULATION, ROWS = Population("island", 0.1, overlap=1.3), 200
GROWN = "The tree is grown, so these numbers are its last cut’s. Take a cut back to try your own."
STOPS = np.arange(20 * SIDE + 1) / 20  # where the reader's cut can stand


def split_rows(seed: int) -> Rows:
    """Measured to one decimal, so that a stop of the slider lies midway between any two."""
    X, y = POPULATION.sample(ROWS, seed)
    return Rows(X.round(1).clip(0.1, SIDE - 0.1), y)


@figure(
    Slider("cuts", "Cuts made", 0, 0, 7),
    Choice("axis", "Your cut is by", "x", {"x": "{x}", "y": "{y}"}),
    Slider("cut", "At", 4.0, 0, SIDE, 0.05),
    Slider("weight", "Weight of a {positive} {case}", 1, 1, 20),
    Slider("depth", "Depth limit", 3, 1, 3),
    shows=[gini, gini_gain, grow],
)
def split(
    context: Context, axis: str, cut: float, cuts: int, weight: int, depth: int, seed: int
) -> Scene:
    """Show the tree's first cuts, and score every cut of the node that comes next."""
    words, column = context.words, "xy".index(axis)
    X, y = split_rows(seed)
    weights = np.where(y, weight, 1.0)
    tree = context.cache.call(_tree, weight, depth, seed)
    to_cut = [node for node in tree if node.threshold is not None]
    made = {node.number for node in to_cut[:cuts]}
    nodes = [
        node if node.number in made else node._replace(threshold=None)
        for node in tree
        if node.number == 1 or node.number // 2 in made
    ]
    leaves = [node for node in nodes if node.threshold is None]
    is_grown = cuts >= len(to_cut)
    node = to_cut[min(cuts, len(to_cut) - 1)]
    best_column, best_cut = node.column, node.threshold or 0.0
    if is_grown:  # there is no cut left to try, so the numbers are those of the tree's last
        column, cut = best_column, best_cut

    inside = node.holds(X)
    gains = np.array([_gains(X[inside, j], y[inside], weights[inside], STOPS) for j in (0, 1)])
    gain = _gains(X[inside, column], y[inside], weights[inside], np.array([cut]))[0]
    sides = node.sides(column, cut)

    def mix(n: Node) -> tuple[float, float]:
        return weights[y & n.holds(X)].sum(), weights[~y & n.holds(X)].sum()

    mixes = [mix(n) for n in (node, *sides)]
    chips = _chips(mixes, gain, column, "Last gain" if is_grown else "Your gain")
    where = f"at {(words.x, words.y)[best_column]} ≤ {best_cut:g}"
    top = max(leaves, key=lambda leaf: leaf.score)
    rare, common = mix(top)
    share = f"{words.positive} weight ÷ all weight there = {rare:g} ÷ {rare + common:g}"
    chips += [
        Chip("best_gain", "Best gain", gains.max(), decimal(gains.max(), 4), f"The gain {where}."),
        Chip("top_score", "Highest leaf score", top.score, decimal(top.score), share),
    ]

    drawn = nodes
    if not is_grown and all(map(sum, mixes)):  # the reader's cut, as if it were made
        trial = node._replace(column=column, threshold=cut)
        children = [
            s._replace(score=p / (p + n)) for s, (p, n) in zip(sides, mixes[1:], strict=True)
        ]
        drawn = [trial if n.number == node.number else n for n in nodes] + children
    counts = {n.number: (int(y[n.holds(X)].sum()), int((~y)[n.holds(X)].sum())) for n in drawn}
    marks = [
        *(m._replace(size=s) for m, s in zip(class_points(X, y), (1.5, 1), strict=True)),
        cut_lines("main", nodes),
        rectangles("link", drawn)._replace(ids=[n.number for n in drawn]),
        rectangles("spot", [top], "top"),
        *([] if is_grown else _your_cut(node, column, cut, chips[1:3])),
    ]
    drag = None if is_grown else Drag(None, up="cut") if column else Drag("cut")
    shading = Shading(score_grid(nodes, 200), 0.5, raw=True)
    plot = Plane(words).blank._replace(marks=marks, shading=shading, drag=drag)
    chart = _gain_chart(words, gains, column, (cut, gain), (best_cut, gains.max()))
    which = "last" if is_grown else "best next"
    tried = 0 if drawn is nodes else node.number
    return Scene(
        [
            Panel(f"{ROWS} {words.cases}, cut into rectangles", plot),
            Panel(
                "The same cuts as a tree: yes goes left",
                diagram(drawn, counts, (words.x, words.y), tried),
            ),
            Panel("The gain from every possible cut", chart._replace(drag=drag and Drag("cut"))),
        ],
        f"The tree has made {len(made)} cuts. The {which} one is {where}. {spoken(chips)}",
        chips,
        dict(zip(("positive", "negative"), words.classes, strict=True))
        | {"line handle": "Your cut", "line main": "The tree’s", "ramp": "Leaf’s score"},
        [GROWN] if is_grown else [],
        {"cut": best_cut, "column": best_column, "rows": ROWS, "positives": y.sum()},
        extras={"end": len(to_cut), "unused": ["axis", "cut"] if is_grown else []},
    )


def _tree(weight: int, depth: int, seed: int) -> list[Node]:
    X, y = split_rows(seed)
    return nodes_of(DecisionTree(depth).fit(X, y, np.where(y, weight, 1.0)).trees_)


def _gains(values: Floats, y: Flags, weight: Floats, cuts: Floats) -> Floats:
    goes_left: Any = values <= cuts[:, None]  # (cuts, rows)
    left, left_positive = goes_left @ weight, goes_left @ (weight * y)
    with np.errstate(invalid="ignore"):  # a cut beyond every case has an empty side
        gain = gini_gain(left, left_positive, weight.sum() - left, weight @ y - left_positive)
    return np.nan_to_num(gain).clip(0)


def _chips(
    mixes: Sequence[tuple[float, float]], gain: float, column: int, title: str
) -> list[Chip]:
    """`mixes` has the positive and negative weight before the cut, and then on each side."""
    chips, terms = [], []
    labels = ("before", "below", "above") if column else ("before", "left", "right")
    for name, label, (p, n) in zip(("", "left_", "right_"), labels, mixes, strict=True):
        value = float(gini(np.array(p / (p + n)))) if p + n else np.nan
        formula = f"2p(1 − p) = 2 × {p:g}/{p + n:g} × {n:g}/{p + n:g}"
        if not p + n:
            formula = "Undefined, because nothing lies on this side of your cut."
        chips.append(
            Chip(f"{name}impurity", f"Impurity {label}", value, decimal(value, 3), formula)
        )
        terms.append(f"{p + n:g} × {np.nan_to_num(value):.6f}")
    working = f"{chips[0].value:.6f} − ({terms[1]} + {terms[2]}) ÷ {sum(mixes[0]):g}"
    formula = f"impurity before − the sides’ mean, by weight = {working}"
    return [*chips, Chip("gain", title, gain, decimal(gain, 4), formula)]


def _your_cut(node: Node, column: int, cut: float, impurities: Sequence[Chip]) -> list[Mark]:
    """The line with its handle, and each side's impurity beside it."""
    x, y, x2, y2 = node.line(column, cut).tolist()
    marks = [
        Mark("segments", "handle", x, y, x2, y2, key="line"),
        Mark("points", "handle", (x + x2) / 2, (y + y2) / 2, key="handle"),
    ]
    if node.depth:
        marks.insert(0, rectangles("handle outline dashed", [node], "next"))
    at = (x + 0.9, y) if column else (x, y2 - 0.45)
    for side, chip in zip(
        ("below", "above") if column else ("before", "after"), impurities, strict=True
    ):
        if not np.isnan(chip.value):
            marks.append(Mark("text", f"handle strong {side}", *at, text=[chip.text]))
    return marks


def _gain_chart(
    words: Vocabulary,
    gains: Floats,
    column: int,
    yours: tuple[float, float],
    best: tuple[float, float],
) -> Plot:
    up = Axis("", 0, 1.4 * float(gains.max()) or 1)
    styles = ("ghost", "handle") if column else ("handle", "ghost")
    marks = [
        Mark("line", s, STOPS, gain, key=k) for s, gain, k in zip(styles, gains, "xy", strict=True)
    ]
    marks += [
        Mark("points", "best", *best, key="best"),
        Mark("points", "handle", *yours, key="gain"),
    ]
    marks.append(charts.rule_at(yours[0], up, "handle thin"))
    peaks = STOPS[gains.argmax(axis=1)]
    sides = ("before", "after") if peaks[0] <= peaks[1] else ("after", "before")  # back to back
    for j, name in enumerate((words.x, words.y)):
        style = f"{'handle strong' if j == column else 'muted'} {sides[j]} above"
        marks.append(Mark("text", style, peaks[j], gains[j].max(), text=[f"by {name}"]))
    return Plot(Axis("", 0, SIDE), up, marks, aspect=3.4)
