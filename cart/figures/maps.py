"""The map: training rows over the region that a model flags."""

from collections.abc import Hashable
from typing import NamedTuple, Protocol

import numpy as np

from cart.checks import Flags, Floats
from cart.evaluate import Run
from cart.figures.vocabulary import Vocabulary, capital
from cart.models import Model
from cart.scene import Axis, Mark, Plot, Readout
from cart.scene.formats import share

SIDE = 10  # both of a population's measurements run from 0 to this
CELLS = 256
MOST_POINTS = 2500  # of one kind; more would only hide the map


class View(Hashable, Protocol):
    """How rows and a model are laid out on a map."""

    @property
    def blank(self) -> Plot:
        """The map with nothing on it."""

    def place(self, X: Floats) -> Floats:
        """Where rows go on the map: (rows, 2)."""

    def paint(self, model: Model, cells: int) -> Floats: ...


class Plane(NamedTuple):
    """The view of a population: its two measurements, as they are."""

    words: Vocabulary

    @property
    def blank(self) -> Plot:
        x, y = self.words.x, self.words.y
        across, up = Axis(capital(x), 0, SIDE), Axis(capital(y), 0, SIDE)
        return Plot(across, up, [], probe=(Readout(x), Readout(y)))

    def place(self, X: Floats) -> Floats:
        return X

    def paint(self, model: Model, cells: int) -> Floats:
        return model.paint(centres(cells), centres(cells))


def centres(cells: int, side: float = SIDE) -> Floats:
    return (np.arange(cells) + 0.5) * (side / cells)


def points(style: str, at: Floats) -> Mark:
    step = -(-len(at) // MOST_POINTS) or 1
    return Mark("points", style, at[::step, 0], at[::step, 1])


def class_points(at: Floats, y: Flags) -> list[Mark]:
    return [points("negative", at[np.flatnonzero(~y)]), points("positive", at[np.flatnonzero(y)])]


def training_points(result: Run, view: View) -> list[Mark]:
    """The real rows, with any that the remedy made up or removed."""
    (X, y), rows = result.data.train, result.prepared
    marks = class_points(view.place(X), y)
    if rows.synthetic is not None:
        marks.insert(1, points("synthetic", view.place(rows.synthetic.points)))
    if rows.removed is not None:
        marks.append(points("removed", view.place(rows.removed)))
    return marks


def close_up(plot: Plot) -> Plot:
    """The upper left quarter of a map, with its points enlarged to match."""

    def quarter(grid: Floats) -> Floats:
        return grid[len(grid) // 2 :, : len(grid) // 2]

    shading = plot.shading
    if shading:
        best = None if shading.best is None else quarter(shading.best)
        shading = shading._replace(score=quarter(shading.score), best=best)
    marks = [mark._replace(style=f"{mark.style} huge") for mark in plot.marks]
    x, y = plot.x._replace(high=plot.x.high / 2), plot.y._replace(low=plot.y.high / 2)
    return Plot(x, y, marks, shading, probe=plot.probe)


def map_legend(plot: Plot, classes: tuple[str, str]) -> dict[str, str]:
    """A key to whatever is on a map."""
    known = dict(zip(("positive", "negative"), classes, strict=True))
    known |= {"synthetic": "Synthetic", "removed": "Removed"}
    drawn = {mark.style.split()[0] for mark in plot.marks}
    legend = {style: text for style, text in known.items() if style in drawn}
    if shading := plot.shading:
        legend |= {"ramp": "Score, 0 to 1"} if shading.raw else {}
        legend |= {"boundary": "Threshold"} if shading.raw else {"region": "Flagged"}
        if shading.best is not None:
            legend["best"] = f"Best possible boundary: true risk {share(shading.best_at)}"
    return legend
