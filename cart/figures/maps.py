"""The map: training rows over the region that a model flags."""

from collections.abc import Hashable
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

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

    @property
    def columns(self) -> tuple[int, int]:
        """Across and up."""

    @property
    def typical(self) -> Floats:
        """A row, at whose values the other columns are held."""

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

    @property
    def columns(self) -> tuple[int, int]:
        return 0, 1

    @property
    def typical(self) -> Floats:
        return np.zeros(2)

    def place(self, X: Floats) -> Floats:
        return X

    def paint(self, model: Model, cells: int) -> Floats:
        return model.paint(centres(cells), centres(cells))


def centres(cells: int, side: float = SIDE) -> Floats:
    return (np.arange(cells) + 0.5) * (side / cells)


def points(style: str, at: Floats) -> Mark:
    step = -(-len(at) // MOST_POINTS) or 1
    return Mark("points", style, at[::step, 0], at[::step, 1], key=style.split()[0])


def tracked(style: str, at: Floats, ids: ArrayLike, origin: Floats | None = None) -> Mark:
    """Points that keep their identity from scene to scene. A new one sets out from its origin."""
    x2, y2 = (None, None) if origin is None else origin.T
    return Mark("points", style, at[..., 0], at[..., 1], x2, y2, key=style.split()[0], ids=ids)


def spot_around(at: Floats, key: str) -> Mark:
    """An unseen box around some points, for a step to point at."""
    (x, y), (x2, y2) = at.min(axis=0) - SIDE / 60, at.max(axis=0) + SIDE / 60
    return Mark("boxes", "spot", x, y, x2, y2, key=key)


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


def flagged_spot(blank: Plot, flagged: Flags, key: str = "flagged") -> list[Mark]:
    """The box around the flagged cells, if there are any, for a step to point at."""
    columns, rows = (np.flatnonzero(flagged.any(axis=axis)) for axis in (0, 1))
    if not len(rows):
        return []
    x, y = (
        axis.low + (axis.high - axis.low) * (cells[[0, -1]] + [0, 1]) / len(flagged)
        for axis, cells in [(blank.x, columns), (blank.y, rows)]
    )
    return [Mark("boxes", "spot", x[0], y[0], x[1], y[1], key=key)]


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
