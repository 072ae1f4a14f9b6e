"""A tree drawn from the top down, with each node's mix of the two classes."""

from collections.abc import Mapping, Sequence

import numpy as np

from cart.checks import Floats
from cart.figures.article.nodes import Node
from cart.scene import Axis, Mark, Plot
from cart.scene.formats import decimal

LEVELS = 4
HALF_WIDTH, HALF_HEIGHT = 0.052, 0.09  # of a node's bar


def diagram(
    nodes: Sequence[Node], counts: Mapping[int, tuple[int, int]], names: Sequence[str], tried: int
) -> Plot:
    """`counts` has each node's positives and negatives. The cut at node `tried` is the reader's."""
    number = np.array([node.number for node in nodes])
    place = _places(number.tolist())
    x, y = np.array([place[node.number] for node in nodes]), -np.array([n.depth for n in nodes])
    left, right, top, bottom = x - HALF_WIDTH, x + HALF_WIDTH, y + HALF_HEIGHT, y - HALF_HEIGHT
    share = left + 2 * HALF_WIDTH * np.array([node.score for node in nodes])

    def boxes(style: str, x2: Floats, key: str = "") -> Mark:
        return Mark("boxes", style, left, bottom, x2, top, key=key, ids=number)

    marks = []
    for style, theirs in {"branch": False, "handle dashed": True}.items():
        (child,) = np.nonzero((number > 1) & ((number // 2 == tried) == theirs))
        parent = [place[n // 2] for n in number[child].tolist()]
        ends = parent, y[child] + 0.5, x[child], top[child]
        marks.append(Mark("segments", style, *ends, key="branches", ids=number[child]))
    marks += [boxes("negative", right, "nodes"), boxes("positive", share)]
    marks.append(Mark("boxes", "link", left - 0.008, y - 0.52, right + 0.008, y + 0.15, ids=number))
    for node, at, level in zip(nodes, x.tolist(), y.tolist(), strict=True):
        positives, negatives = counts[node.number]
        marks += [
            Mark(
                "text",
                "positive small strong before",
                at + 0.002,
                level - 0.22,
                text=[str(positives)],
            ),
            Mark("text", "negative small after", at - 0.002, level - 0.22, text=[str(negatives)]),
        ]
        style, text = "main strong", decimal(node.score)
        if node.threshold is not None:
            style = "handle small strong" if node.number == tried else "main small"
            text = f"{names[node.column]} ≤ {node.threshold:g}?"
        marks.append(Mark("text", style, at, level - 0.41, text=[text]))
    across, up = Axis("", 0, 1, ticks={}), Axis("", 0.42 - LEVELS, 0.18, ticks={})
    return Plot(across, up, marks, aspect=1.55, framed=False)


def _places(numbers: Sequence[int]) -> dict[int, float]:
    """Leaves are evenly spaced from 0 to 1, and a parent is midway between its children."""
    leaves = sorted((n for n in numbers if 2 * n not in numbers), key=lambda n: f"{n:b}")
    place = {leaf: (i + 0.5) / len(leaves) for i, leaf in enumerate(leaves)}
    for n in sorted(set(numbers) - set(leaves), reverse=True):
        place[n] = (place[2 * n] + place[2 * n + 1]) / 2
    return place
