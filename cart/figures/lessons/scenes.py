"""Drawing a figure as a lesson has set it."""

from collections.abc import Mapping
from typing import Any

from cart.figures.context import Context
from cart.figures.lab.setup import Undecided, set_up
from cart.figures.lab.tables import OpenTable
from cart.figures.lab.work import Work, read_work
from cart.figures.lessons.lesson import Placed, unknown
from cart.figures.registry import FIGURES
from cart.scene import Scene
from cart.steps import Steps


def work_of(figure: Placed, tables: Mapping[str, OpenTable]) -> Work:
    """A lab's work, before any student has touched it."""
    picks = {figure.settings["source"]: figure.link.picks}
    return read_work({"picks": picks})._replace(tables=tables)


def scene_of(
    context: Context,
    figure: Placed,
    tables: Mapping[str, OpenTable],
    changes: Mapping[str, Any] = {},
) -> Steps[Scene]:
    """Raises ValueError where the lab would only ask for another choice."""
    values = figure.settings | dict(changes)
    if figure.name == "lab":
        work = work_of(figure, tables)
        try:
            set_up(context, values, work)
        except Undecided as reason:
            if not reason.has_scores:
                how = "In a lesson, choose by adding to the link, as in “&target=COLUMN”."
                raise ValueError(f"{reason} {how}") from None
        values |= {"work": work}
    yield 0
    return (yield from FIGURES[figure.name].steps(context, values))


def number_in(scene: Scene, name: str) -> float:
    if name not in scene.numbers:
        raise ValueError(unknown("number in this figure called", name, sorted(scene.numbers)))
    return scene.numbers[name]
