"""Part 3: what the calls are worth, and which metrics survive a change of population."""

import math

import numpy as np

from cart.data.populations import Population
from cart.evaluate import Sample, tuning
from cart.figures import charts
from cart.figures.chips import metric_chips, payoff_chip, spoken
from cart.figures.context import Context
from cart.figures.controls import PAYOFFS, PREVALENCE, REMEDY, THRESHOLD
from cart.figures.registry import figure
from cart.figures.settings import Slider
from cart.figures.vocabulary import Vocabulary
from cart.metrics import Confusion, Payoffs, net_benefit
from cart.metrics.confusion import CELLS, Cells
from cart.scene import Axis, Chip, Drag, Mark, Panel, Plot, Scene, markup
from cart.scene.formats import exact, percent, share, significant, whole
from cart.steps import Steps

# Derived from the totals in Wong et al. (2021): 38,455 stays, 2,552 with sepsis, 1,709 of those
# missed, and 6,971 alerts.
SEPSIS = Confusion(tp=2552 - 1709, fn=1709, fp=6971 - 843, tn=38455 - 2552 - (6971 - 843))
MOVE = Drag("threshold")
EQUAL_RATES = "Both classes are called equally well, so accuracy happens to stay where it is."
PEOPLE = 1_000_000  # so many that every count is whole, at any stop of the sliders


@figure(
    *PAYOFFS,
    THRESHOLD,
    PREVALENCE.but(default=0.05),
    REMEDY.but(label="Scores from", options={"plain": "Plain forest", "rus": "RUS bagging"}),
    shows=[Payoffs, net_benefit],
)
def payoff(
    context: Context, threshold: float, prevalence: float, strategy: str, seed: int, **cells: float
) -> Steps[Scene]:
    """Price the four outcomes, and add them up at every threshold."""
    words = context.words
    sample = Sample(Population("island", prevalence), seed)
    payoffs = Payoffs(**cells)
    result = yield from context.run(sample, strategy)
    sweep, implied = result.test.sweep, payoffs.implied_threshold
    best = tuning(context.cache, sample, result).tuned_threshold(payoffs)  # not on the test rows
    now, at_best = result.test.calls(threshold), min(best, 1)
    stops = np.sort(np.append(charts.STOPS, [at_best, threshold]))
    along, across = sweep.along(stops), Axis("Threshold", 0, 1)
    gain, paid = payoffs.expected(along), payoffs.expected(now)
    most = payoffs.expected(sweep.at(best))

    # Flagging everything can cost so much that it would flatten the rest of the curve.
    top, low = max(gain.max(), paid), min(gain[stops >= 0.02].min(), paid, most)
    pad = 0.12 * float(top - low) or 1
    up = Axis("", float(low - pad), float(top + 1.5 * pad))
    marks = [
        charts.rule_at(implied, up, "accent"),
        Mark("text", "accent strong after above", implied, up.low, text=["Implied"]),
        Mark("line", "main", stops, gain),
        Mark("points", "best large", at_best, most, key="best"),
        Mark("text", "best strong above", at_best, most + pad / 5, text=["Best"]),
        Mark("points", "handle", threshold, paid, key="handle"),
    ]
    benefit = net_benefit(now, threshold)
    floor = np.fmin(-0.4 * prevalence, 1.2 * benefit)
    benefit_axis = Axis("", float(floor), 1.1 * prevalence)
    flag_all = net_benefit(sweep.along(np.zeros(len(stops))), stops).clip(2 * floor)
    benefits = [
        Mark("line", "guide", [0, 1], 0),
        Mark("line", "ghost", stops, flag_all),
        Mark("line", "main", stops, net_benefit(along, stops).clip(2 * floor)),
        Mark("points", "handle", threshold, benefit, key="benefit"),
    ]

    alarm, miss = payoffs.tn - payoffs.fp, payoffs.tp - payoffs.fn
    why = f"cost of an alarm ÷ (that + cost of a miss) = {alarm:g} ÷ ({alarm:g} + {miss:g})"
    if math.isnan(implied):
        why = "Undefined, because a wrong call pays more than the right one, or no call matters."
    best_text = "flag none" if math.isinf(best) else "flag all" if best == 0 else significant(best)
    how = f"The threshold that paid most on a separate set of tuning {words.cases}."
    chips = [
        Chip("implied", "Implied threshold", implied, significant(implied), why),
        Chip("best", "Best threshold", best, best_text, how),
        payoff_chip(payoffs, now),
        *metric_chips(now, "accuracy"),
    ]
    chips[-1] = chips[-1]._replace(aside=f"baseline {percent(now.baseline)}")
    worth = {"best_payoff": best, "implied_payoff": threshold if math.isnan(implied) else implied}
    return Scene(
        [
            Panel(f"Payoff per {words.case}", Plot(across, up, marks, drag=MOVE)),
            _priced(now, payoffs, words),
            Panel("Net benefit", Plot(across, benefit_axis, benefits, drag=MOVE, aspect=1.75)),
        ],
        f"At a threshold of {threshold:g}. {spoken(chips)}",
        chips,
        {
            "line main": "The forest",
            "handle": "Your threshold",
            "line ghost": f"Flag every {words.case}",
            "line guide": "Flag none",
        },
        facts={name: payoffs.expected(sweep.at(at)) for name, at in worth.items()},
    )


def _priced(calls: Confusion, payoffs: Payoffs, words: Vocabulary) -> Panel:
    """The confusion matrix, with each count times its payoff."""
    cells = {c: f"{whole(getattr(calls, c))} × {exact(getattr(payoffs, c))}" for c in CELLS}
    title = f"{whole(calls.total)} new {words.cases}, times their payoffs"
    return Panel(title, html=markup.matrix(cells, *words.classes), name="priced")


@figure(
    PREVALENCE.but(label="Share who are ill", default=0.1),
    Slider("sensitivity", "Sensitivity (recall)", 0.8, 0, 1, 0.01, percent=True),
    Slider("specificity", "Specificity", 0.95, 0, 1, 0.01, percent=True),
    shows=[vars(Cells)[name].fget for name in ("accuracy", "precision", "recall", "specificity")],
)
def shift(
    context: Context, prevalence: float, sensitivity: float, specificity: float, seed: int
) -> Scene:
    """One test, given to a million people. The seed only shuffles the crowd."""
    sick = round(PEOPLE * prevalence)
    found, passed = round(sick * sensitivity), round((PEOPLE - sick) * specificity)
    calls = Confusion(tp=found, fn=sick - found, fp=PEOPLE - sick - passed, tn=passed)

    ends = np.rint(np.cumsum([calls.tp, calls.fp, calls.fn, calls.tn]) / (PEOPLE / 1000))
    cell = ends.searchsorted(np.arange(1000), side="right")
    ill, flagged = cell % 2 == 0, int(ends[1])
    rng = np.random.default_rng(seed)
    seat = np.append(rng.permutation(flagged), flagged + rng.permutation(1000 - flagged))
    row, column = np.divmod(seat, 40)
    full, rest = divmod(flagged, 40)
    crowd = [
        Mark("boxes", "region", 0, [0, -full], [40, rest], [-full, -full - 1], key="flagged"),
        Mark("points", "negative person", column[~ill] + 0.5, -row[~ill] - 0.5, size=0.77),
        Mark("points", "positive person", column[ill] + 0.5, -row[ill] - 0.5, size=0.95),
    ]
    plot = Plot(Axis("", 0, 40, ticks={}), Axis("", -25, 0, ticks={}), crowd, aspect=1.3)

    moving = metric_chips(calls, "accuracy", "baseline", "precision", "f1", "mcc", "markedness")
    fixed = metric_chips(calls, "balanced_accuracy", "informedness", "lr_positive", "lr_negative")
    return Scene(
        [
            Panel(f"A million people: the test flags {whole(calls.tp + calls.fp)}", plot),
            Panel("These move with prevalence", chips=moving),
            Panel("These do not", chips=fixed),
        ],
        f"With {share(prevalence)} of people ill. {spoken(moving + fixed)}",
        legend={"box positive": "1,000 ill", "box negative": "1,000 well", "region": "Flagged"},
        notes=[EQUAL_RATES] if sensitivity == specificity else [],
    )
