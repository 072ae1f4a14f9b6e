"""The lab's controls, in the groups that the page shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cart.evaluate.decision import LARGEST_COST, Costs
from cart.evaluate.remedies import REMEDIES
from cart.figures import controls
from cart.figures.settings import Choice, Slider, Toggle, Value

SAMPLE = "bells"  # the source that is a known population, as links spell it
CLASS_TABLE = "table-"  # then the file's name: a table that a teacher built into the site
SIZES = (100, 200, 400, 1000, 2000, 5000, 10_000, 20_000)
DEEPEST = 20
RATIOS = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.33, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class SourceChoice(Choice):
    def nearest(self, given: object) -> tuple[Value, bool]:
        return (str(given), True) if str(given).startswith(CLASS_TABLE) else super().nearest(given)


@dataclass(frozen=True)
class Capacity(Slider):
    """An impossible one is left for the decision to refuse, and is not made to fit."""

    def nearest(self, given: object) -> tuple[Value, bool]:
        return Slider.nearest(self.but(low=-LARGEST_COST, high=LARGEST_COST), given)


SOURCES = {SAMPLE: "{origin}’s {cases}", "thyroid": "Thyroid patients", "own": "Your own table"}
MODELS = {"tree": "One tree", "forest": "Forest", **controls.BOOSTERS}
MODELS["logistic"] = "Logistic regression"
REMEDY_LABELS = {name: r.any_model_label or r.label for name, r in REMEDIES.items()}
REMEDY_LABELS["own"] = "Your code"

SOURCE = SourceChoice("source", "Data", SAMPLE, SOURCES, "select")
LEADING = (
    controls.PREVALENCE,
    controls.THRESHOLD.but(default=0.15),
    controls.TREES.but(default=50),
)
CAPACITY = Capacity("capacity", "Share that can be reviewed", 1.0, 0, 1, 0.01, widget="number")
GROUPS = {
    "": (
        Choice("strategy", "Remedy", "plain", REMEDY_LABELS, "select"),
        Choice("model", "Model", "forest", MODELS, "select"),
        controls.SHAPE.but(label="Shape", widget="select"),
        Choice(
            "use", "Model uses", "all", {"all": "All columns", "two": "The map’s two"}, "select"
        ),
    ),
    "More about the data": (
        Slider("rows", "Training rows", 2000, SIZES[0], SIZES[-1], stops=SIZES),
        Slider("overlap", "Overlap", 1.0, 0.25, 3, 0.05),
        Slider("noise", "{positive} labels that are wrong", 0.0, 0, 0.5, 0.01, percent=True),
        Toggle("drawn", "Apply my drawing", False),
    ),
    "More about the model": (
        Slider("depth", "Depth", 5, 1, DEEPEST),
        Slider("leaf", "Fewest rows in a leaf", 5, 1, 50),
        controls.NEIGHBOURS,
        Slider("ratio", "Sampler’s ratio, rare to common", 1.0, 0.01, 1, 0.01, stops=RATIOS),
        Toggle("tomek", "Then remove Tomek links", False),
        Toggle("calibrate", "Calibrate the scores", False),
    ),
    "Payoffs": tuple(s.but(low=-LARGEST_COST, high=LARGEST_COST) for s in controls.PAYOFFS),
    "Map": (controls.RAW, controls.BEST),
}
SETTINGS = (SOURCE, *LEADING, *(s for group in GROUPS.values() for s in group), CAPACITY)
FOR_SAMPLES = ("shape", "prevalence", "rows", "overlap", "noise", "drawn", "drawing", "best")
FOR_TABLES = ("use", "decision", "capacity")


def unused(settings: Mapping[str, Any]) -> tuple[str, ...]:
    """The controls that make no difference at these settings."""
    remedy = REMEDIES.get(settings["strategy"])
    names = list(FOR_TABLES if settings["source"] == SAMPLE else FOR_SAMPLES)
    names += ["ratio"] * (not remedy or not remedy.uses_ratio)
    names += ["trees", "depth", "leaf"] * (settings["model"] == "logistic")
    return tuple(names)


def costs_of(s: Mapping[str, Any]) -> Costs:
    """An error costs the payoff that the right call would have had instead."""
    return Costs(s["tp"] - s["fn"], s["tn"] - s["fp"], s["capacity"])
