"""A figure's guide: steps that each build on the last, and point at something in the picture."""

from typing import NamedTuple

from cart.figures.context import Context
from cart.figures.registry import draw


class Step(NamedTuple):
    label: str
    settings: dict[str, object]  # with the figure's defaults, a complete state
    look: list[str]  # keys of marks, and names of chips
    numbers: dict[str, float]  # for its sentence


class Guide:
    def __init__(self, name: str, context: Context) -> None:
        self.name, self.context = name, context
        self.steps: list[Step] = []

    def add(self, label: str, look: str, **changes: object) -> Step:
        """The state of the step before, with these changes. `look` holds names and spaces."""
        before = self.steps[-1].settings if self.steps else None
        settings = (before or {}) | changes
        scene = draw(self.name, self.context, **settings)
        keys = {mark.key for panel in scene.panels if panel.plot for mark in panel.plot.marks}
        where = f"step {label!r} of {self.name!r}"
        if unknown := set(look.split()) - keys - {chip.name for chip in scene.every_chip}:
            raise ValueError(f"{where} points at {sorted(unknown)}, which its scene does not have")
        if not keys & set(look.split()):
            raise ValueError(f"{where} must point at a mark: {sorted(keys - {''})}")
        if any(settings == step.settings for step in self.steps):
            raise ValueError(f"{where} repeats an earlier step's settings")
        self.steps.append(Step(label, settings, look.split(), scene.numbers))
        return self.steps[-1]
