"""The first screen: a model that does nothing, and scores well for it."""

import numpy as np

from cart.figures.chips import metric_chips, spoken
from cart.figures.context import Context
from cart.figures.controls import PREVALENCE
from cart.figures.registry import figure
from cart.metrics import Confusion
from cart.scene import Axis, Mark, Panel, Plot, Scene

COLUMNS, ROWS = 40, 25
CASES = COLUMNS * ROWS
SHARES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5)


@figure(
    PREVALENCE.but(low=SHARES[0], stops=SHARES), ahead=[{"prevalence": share} for share in SHARES]
)
def opening(context: Context, prevalence: float, seed: int) -> Scene:
    """Pass every case, and see how often that is the right call."""
    words, positives = context.words, round(prevalence * CASES)
    calls = Confusion(tp=0, fn=positives, fp=0, tn=CASES - positives)

    row, column = np.divmod(np.arange(CASES), COLUMNS)
    rare = np.random.default_rng(seed).permutation(CASES)[:positives]
    crowd = [
        Mark("points", f"ghost {words.icon}", column, row, size=0.8),
        Mark("points", f"positive {words.icon}", column[rare], row[rare], size=1.1, ids=rare),
    ]
    across, up = Axis("", -0.7, COLUMNS - 0.3, ticks={}), Axis("", -0.7, ROWS - 0.3, ticks={})
    plot = Plot(across, up, crowd, aspect=COLUMNS / ROWS, framed=False)

    accuracy, recall = metric_chips(calls, "accuracy", "recall")
    found = words.fill("{positive} {cases} it finds")
    chips = [
        accuracy._replace(label="Its accuracy"),
        recall._replace(label=found, text=f"0 of {positives}"),
    ]
    title = f"{CASES:,} {words.cases}, and a “model” that passes every one"
    legend = {"box positive": words.classes[0], "box ghost": words.classes[1]}
    return Scene([Panel(title, plot)], f"{title}. {spoken(chips)}", chips, legend)
