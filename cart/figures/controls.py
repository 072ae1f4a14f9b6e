"""The settings that several figures share, and how they describe an experiment to the lab."""

from dataclasses import asdict
from typing import Any

from cart.data.populations import SHAPES
from cart.evaluate.experiment import Pipeline
from cart.evaluate.remedies import REMEDIES
from cart.evaluate.sources import Sample
from cart.figures.settings import Choice, Slider, Toggle

PREVALENCES = (0.005, 0.0075, 0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
MAIN_REMEDIES = {name: REMEDIES[name].label for name in ("plain", "weights", "ros", "rus", "smote")}

SEED = Slider("seed", "Seed", 0, 0, 9999, widget="number")
SHAPE = Choice(
    "shape", "Where the {positive} {cases} lie", "island", {name: name.title() for name in SHAPES}
)
PREVALENCE = Slider(
    "prevalence", "Share that is {positive}", 0.02, 0.005, 0.5, 0.005, True, PREVALENCES
)
THRESHOLD = Slider("threshold", "Threshold", 0.5, 0, 1, 0.005)
TREES = Slider("trees", "Trees", 30, 1, 200)
REMEDY = Choice("strategy", "Remedy", "plain", MAIN_REMEDIES)
NEIGHBOURS = Slider("k", "Neighbours, k", 5, 1, 15)
CUT = Choice("cut", "Thresholds", "half", {"half": "All at 0.5", "tuned": "Each one tuned"})
RAW = Toggle("raw", "Shade by raw score", False)
BEST = Toggle("best", "Show the best possible boundary", False)
PAYOFFS = tuple(
    Slider(cell, label, default, -1000, 1000, 0.5, widget="number")
    for cell, label, default in [
        ("tp", "Payoff if found", 0.0),
        ("fn", "If missed", -10.0),
        ("fp", "If a false alarm", -1.0),
        ("tn", "If rightly passed", 0.0),
    ]
)

IN_PIPELINE = ("trees", "depth", "leaf", "model", "k", "tomek")  # the lab's, under the same names


def sample_settings(sample: Sample) -> dict[str, Any]:
    return asdict(sample.population) | {"rows": sample.rows, "seed": sample.seed}


def lab_settings(sample: Sample, pipeline: Pipeline, **view: Any) -> dict[str, Any]:
    model = {name: getattr(pipeline, name) for name in IN_PIPELINE}
    return sample_settings(sample) | {"strategy": pipeline.remedy} | model | view
