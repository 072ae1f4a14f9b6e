"""The settings that several figures share."""

from cart.data.populations import SHAPES
from cart.evaluate.remedies import REMEDIES
from cart.evaluate.report import LABELS
from cart.figures.settings import Choice, Slider, Toggle, titled

PREVALENCES = (0.005, 0.0075, 0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
MAIN_REMEDIES = {name: REMEDIES[name].label for name in ("plain", "weights", "ros", "rus", "smote")}
BOOSTERS = {"adaboost": "AdaBoost", "gradient": "Gradient boosting"}

SEED = Slider("seed", "Seed", 0, 0, 9999, widget="number")
SHAPE = Choice("shape", "Where the {positive} {cases} lie", "island", titled(*SHAPES))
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


def metric_choice(*names: str) -> Choice:
    return Choice("metric", "Metric", names[0], {name: LABELS[name] for name in names})
