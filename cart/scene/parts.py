"""A scene is plain data: plots made of marks, chips, notes and a legend."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, SupportsFloat

from numpy.typing import ArrayLike

from cart.checks import Floats, Ints
from cart.scene.formats import readable


class Axis(NamedTuple):
    label: str
    low: float
    high: float
    format: str = "~g"  # in d3-format's notation
    scale: str = "linear"  # or "log" or "sqrt"
    ticks: Mapping[float, str] | None = None  # by default, round numbers


class Mark(NamedTuple):
    """Things to draw, in the axes' units.

    points:   a symbol at each (x, y), times `size`     line:  through (x, y)
    segments: from each (x, y) to (x2, y2)              steps: the same, as a staircase
    boxes:    between each (x, y) and (x2, y2)          text:  each of `text` at (x, y)

    `style` is a colour's name in the style sheet, then any modifiers (see site/src/draw). Boxes
    in the style "spot" are not drawn, but a step can point at them. Nor are those in the style
    "link": one lights up, with any of the same id in other plots, when the reader points at it.
    """

    kind: str
    style: str
    x: ArrayLike
    y: ArrayLike
    x2: ArrayLike | None = None  # for points with ids: where a new one comes from
    y2: ArrayLike | None = None
    size: ArrayLike | None = None
    text: Sequence[str] | None = None
    key: str = ""  # what a step calls it; marks with one key are one thing from scene to scene
    ids: ArrayLike | None = None  # from 0 to 65,535: each item glides to its next place


class Trees(Protocol):
    """Grown trees, as flat arrays."""

    @property
    def roots(self) -> Ints: ...
    @property
    def value(self) -> Floats: ...
    def leaves(self, X: Floats) -> Ints: ...


class Voters(NamedTuple):
    """The trees behind a map. They stay in the worker, to answer for any spot on it."""

    trees: Trees
    columns: tuple[int, int]  # across and up
    others: Floats  # a row, for the columns that are not on the map
    boosted: bool  # leaves hold log-odds, not scores


class Shading(NamedTuple):
    """Scores on an even grid that fills the plot: (rows, columns), from the bottom up."""

    score: Floats
    threshold: float
    raw: bool = False  # shade by the score itself, not by the call
    best: Floats | None = None  # the true probability, on a grid of its own
    best_at: float = 0.5  # where to outline it
    voters: Voters | None = None


class Drag(NamedTuple):
    """Dragging on a plot moves a setting: to the pointer's x, or to the nearest of `values`."""

    setting: str | None
    x: ArrayLike | None = None
    y: ArrayLike | None = None
    values: Sequence[float] | None = None
    up: str | None = None  # a setting that follows the pointer's y


class Readout(NamedTuple):
    """How to put a place along an axis into words."""

    name: str
    ranked: Floats | None = None  # the values in order, if the axis is spaced by rank
    categories: Sequence[str] | None = None  # what the values stand for, if they are codes

    def value(self, share: float, axis: Axis) -> float:
        if self.ranked is None:
            return axis.low + share * (axis.high - axis.low)
        return float(self.ranked[int(share * len(self.ranked))])

    def text(self, value: float) -> str:
        if self.ranked is None:
            return f"{value:.1f}"
        return self.categories[int(value)] if self.categories else readable(value)


class Plot(NamedTuple):
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    shading: Shading | None = None
    drag: Drag | None = None
    aspect: float = 1  # width over height
    probe: tuple[Readout, Readout] | None = None  # across and up
    framed: bool = True


class Chip(NamedTuple):
    """One number, with how it was worked out. An undefined value is nan."""

    name: str
    label: str
    value: float
    text: str
    formula: str
    aside: str = ""  # an interval, or a number to compare with


class Panel(NamedTuple):
    title: str
    plot: Plot | None = None
    chips: Sequence[Chip] = ()
    html: str = ""  # made by `markup`, which escapes all text
    name: str = ""  # goes before its chips' names in `Scene.numbers`


@dataclass
class Scene:
    panels: Sequence[Panel]
    summary: str  # the figure in words, for screen readers
    chips: Sequence[Chip] = ()
    legend: Mapping[str, str] = field(default_factory=dict)  # style -> meaning
    notes: Sequence[str] = ()
    facts: Mapping[str, SupportsFloat] = field(default_factory=dict)  # for the prose
    about: Mapping[str, str] = field(default_factory=dict)  # names that a results file should hold
    lab: Mapping[str, Any] | None = None  # the settings that open this experiment in the lab
    extras: Mapping[str, Any] = field(default_factory=dict)  # passed to the page as they are

    @property
    def every_chip(self) -> list[Chip]:
        return [*self.chips, *(chip for panel in self.panels for chip in panel.chips)]

    @property
    def numbers(self) -> dict[str, float]:
        """Every chip's value and every fact, by name."""
        numbers = {chip.name: chip.value for chip in self.chips}
        for panel in self.panels:
            numbers |= {f"{panel.name}_{chip.name}".lstrip("_"): chip.value for chip in panel.chips}
        return {name: float(value) for name, value in {**numbers, **self.facts}.items()}
