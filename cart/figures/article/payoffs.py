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
from cart.metrics import Confusion, Payoffs, net_benefit
from cart.scene import Axis, Chip, Drag, Mark, Panel, Plot, Scene
from cart.scene.formats import decimal, percent, share
from cart.steps import Steps

# Derived from the totals in Wong et al. (2021): 38,455 stays, 2,552 with sepsis, 1,709 of those
# missed, and 6,971 alerts.
SEPSIS = Confusion(tp=2552 - 1709, fn=1709, fp=6971 - 843, tn=38455 - 2552 - (6971 - 843))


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
    along, now = sweep.along(charts.STOPS), sweep.at(threshold)
    gain, across = payoffs.expected(along), Axis("Threshold", 0, 1)

    # Flagging everything can cost so much that it would flatten the rest of the curve.
    top, low = float(gain.max()), float(min(gain[4:].min(), payoffs.expected(now)))
    pad = 0.12 * (top - low) or 1
    up = Axis("", low - pad, top + pad)
    marks = [
        charts.rule_at(implied, up, "accent"),
        charts.rule_at(min(best, 1), up, "best"),
        Mark("line", "main", charts.STOPS, gain),
        Mark("points", "handle", threshold, payoffs.expected(now)),
    ]
    flag_all = sweep.along(np.zeros(len(charts.STOPS)))
    benefits = [
        Mark("line", "guide", [0, 1], 0),
        Mark("line", "ghost", charts.STOPS[:-1], net_benefit(flag_all, charts.STOPS)[:-1].clip(-1)),
        Mark("line", "main", charts.STOPS, net_benefit(along, charts.STOPS).clip(-1)),
        Mark("points", "handle", threshold, net_benefit(now, threshold)),
    ]
    benefit_axis = Axis("", -0.4 * prevalence, 1.1 * prevalence)

    alarm, miss = payoffs.tn - payoffs.fp, payoffs.tp - payoffs.fn
    why = f"cost of an alarm ÷ (that + cost of a miss) = {alarm:g} ÷ ({alarm:g} + {miss:g})"
    if math.isnan(implied):
        why = "Undefined, because a wrong call pays more than the right one, or no call matters."
    best_text = "flag none" if math.isinf(best) else decimal(best)
    how = f"The threshold that paid most on a separate set of tuning {words.cases}."
    chips = [
        Chip("implied", "Implied threshold", implied, decimal(implied), why),
        Chip("best", "Best threshold", best, best_text, how),
        payoff_chip(payoffs, now),
        *metric_chips(now, "accuracy"),
    ]
    chips[-1] = chips[-1]._replace(aside=f"baseline {percent(now.baseline)}")
    worth = {"best_payoff": best, "implied_payoff": threshold if math.isnan(implied) else implied}
    return Scene(
        [
            Panel(f"Payoff per {words.case}", Plot(across, up, marks, drag=Drag("threshold"))),
            Panel("Net benefit", Plot(across, benefit_axis, benefits, drag=Drag("threshold"))),
        ],
        f"At a threshold of {threshold:g}. {spoken(chips)}",
        chips,
        {
            "line main": "The forest",
            "handle": "Your threshold",
            "line accent": "Implied",
            "best": "Best",
            "line ghost": f"Flag every {words.case}",
            "line guide": "Flag none",
        },
        facts={name: payoffs.expected(sweep.at(at)) for name, at in worth.items()},
    )


@figure(
    PREVALENCE.but(label="Share who are ill", default=0.1),
    Slider("sensitivity", "Sensitivity (recall)", 0.9, 0, 1, 0.01, percent=True),
    Slider("specificity", "Specificity", 0.9, 0, 1, 0.01, percent=True),
    shows=[Confusion.at_prevalence],
)
def shift(
    context: Context, prevalence: float, sensitivity: float, specificity: float, seed: int
) -> Scene:
    """One test, given to 1,000 people. The seed only shuffles the crowd."""
    half = {"tp": sensitivity, "fn": 1 - sensitivity, "fp": 1 - specificity, "tn": specificity}
    calls = Confusion(**{cell: 500 * rate for cell, rate in half.items()}).at_prevalence(prevalence)

    ends = np.rint(np.cumsum([calls.tp, calls.fp, calls.fn, calls.tn]))
    cell = ends.searchsorted(np.arange(1000), side="right")
    ill, flagged = cell % 2 == 0, int(ends[1])
    rng = np.random.default_rng(seed)
    seat = np.append(rng.permutation(flagged), flagged + rng.permutation(1000 - flagged))
    row, column = np.divmod(seat, 40)
    full, rest = divmod(flagged, 40)
    crowd = [
        Mark("boxes", "region", 0, [0, -full], [40, rest], [-full, -full - 1]),
        Mark("points", "negative person", column[~ill] + 0.5, -row[~ill] - 0.5),
        Mark("points", "positive person", column[ill] + 0.5, -row[ill] - 0.5),
    ]
    plot = Plot(Axis("", 0, 40, ticks={}), Axis("", -25, 0, ticks={}), crowd, aspect=1.3)

    moving = metric_chips(calls, "accuracy", "baseline", "precision", "f1", "mcc", "markedness")
    fixed = metric_chips(calls, "balanced_accuracy", "informedness", "lr_positive", "lr_negative")
    return Scene(
        [
            Panel(f"1,000 people, of whom the test flags {flagged:,}", plot),
            Panel("These move with prevalence", chips=moving),
            Panel("These do not", chips=fixed),
        ],
        f"With {share(prevalence)} of people ill. {spoken(moving + fixed)}",
        legend={"box positive": "Ill", "box negative": "Well", "region": "Flagged by the test"},
    )
