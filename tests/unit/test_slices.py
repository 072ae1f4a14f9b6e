"""On a wide table, the map's axes and its slice show what the model does."""

import numpy as np
import pytest

from cart.evaluate import Cache
from cart.figures import FIGURES
from cart.figures.context import Context
from cart.figures.lab.slices import telling_columns
from cart.figures.lab.tables import OpenTable
from cart.figures.lab.work import Work
from cart.figures.settings import clean
from cart.steps import finish

PATTERNS = {
    "both ends": lambda a, b: (abs(a) > 1.3) & (abs(b) > 1),
    "opposite corners": lambda a, b: a * b > 1.5,
    "one corner": lambda a, b: a + b > 2.4,
}


@pytest.mark.parametrize("pattern", PATTERNS)
@pytest.mark.parametrize("seed", range(3))
def test_the_axes_are_the_columns_that_matter(pattern, seed):
    X = np.random.default_rng(seed).normal(size=(3000, 40))
    assert set(telling_columns(X, PATTERNS[pattern](X[:, 7], X[:, 31]))[:2]) == {7, 31}


@pytest.mark.parametrize("seed", range(3))
def test_the_map_is_not_blank_where_a_typical_row_is_never_flagged(seed):
    X = np.random.default_rng(seed).normal(size=(4000, 8)).round(2)
    y = (X[:, :4] > 0.2).all(axis=1)
    lines = (",".join(map(str, [*row, int(label)])) for row, label in zip(X, y, strict=True))
    cache, lab = Cache(), FIGURES["lab"]
    opened = OpenTable(cache, "t.csv", "\n".join(["a,b,c,d,e,f,g,h,y", *lines]).encode())
    settings, _ = clean(lab.settings, {"source": "own", "depth": 9, "trees": 15})
    scene = finish(lab.steps(Context(cache), settings | {"work": Work(tables={"own": opened})}))
    flagged = scene.panels[0].plot.shading.score >= 0.4
    assert flagged[-40:, -40:].mean() > 0.8 and not flagged[:40].any()


def test_large_values_are_ticked_in_full():
    cache, lab = Cache(), FIGURES["lab"]
    text = "pay,age,y\n" + "".join(f"{30000 + i * 613},{i % 7},{int(i > 80)}\n" for i in range(99))
    work = Work(tables={"own": OpenTable(cache, "t.csv", text.encode())})
    settings, _ = clean(lab.settings, {"source": "own", "trees": 2})
    plot = finish(lab.steps(Context(cache), settings | {"work": work})).panels[0].plot
    assert all(len(tick) == 6 and tick[2] == "," for tick in plot.x.ticks.values())
