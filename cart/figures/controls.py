"""The settings that several figures share, and how they describe an experiment to the lab."""

from dataclasses import asdict
from typing import Any

from cart.data.populations import SHAPES
from cart.evaluate import Run, Sample
from cart.evaluate.remedies import REMEDIES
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
PAYOFFS = (
    Slider("tp", "Payoff if found", 0.0, -1000, 1000, 0.5, widget="number"),
    Slider("fn", "If missed", -10.0, -1000, 1000, 0.5, widget="number"),
    Slider("fp", "If a false alarm", -1.0, -1000, 1000, 0.5, widget="number"),
    Slider("tn", "If rightly passed", 0.0, -1000, 1000, 0.5, widget="number"),
)

IN_PIPELINE = ("trees", "depth", "leaf", "model", "k", "tomek")  # the lab's, under the same names


def sample_settings(sample: Sample) -> dict[str, Any]:
    return asdict(sample.population) | {"rows": sample.rows, "seed": sample.seed}


def lab_settings(result: Run, threshold: float = 0.5, **more: Any) -> dict[str, Any]:
    assert isinstance(result.source, Sample), "a link never carries a table"
    model = {name: getattr(result.pipeline, name) for name in IN_PIPELINE}
    chosen = {"strategy": result.pipeline.remedy, **model, "threshold": threshold}
    return sample_settings(result.source) | chosen | more
