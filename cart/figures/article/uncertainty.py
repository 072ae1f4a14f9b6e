"""Part 3: what one number hides: its own noise, and the groups inside it."""

import numpy as np

from cart.data.populations import Population
from cart.evaluate import Run, Sample
from cart.evaluate.report import LABELS
from cart.figures import charts
from cart.figures.chips import WORDING, metric_chips, shown, spoken
from cart.figures.context import Context
from cart.figures.controls import metric_choice
from cart.figures.maps import SIDE
from cart.figures.registry import figure
from cart.figures.settings import Choice, Slider, Toggle, titled
from cart.figures.vocabulary import capital
from cart.metrics import Confusion, average, by_group, interval
from cart.scene import Axis, Chip, Mark, Panel, Plot, Scene
from cart.scene.formats import decimal, percent, whole
from cart.steps import Steps

# ProPublica's counts (Larson, Mattu, Kirchner and Angwin, 2016). Positive: charged again.
COMPAS = {
    "Everyone": Confusion(tp=2035, fn=1216, fp=1282, tn=2681),
    "Black": Confusion(tp=1369, fn=532, fp=805, tn=990),
    "White": Confusion(tp=505, fn=461, fp=349, tn=1139),
}
PREVALENCE = 0.02
SIZES = (10, 20, 40, 80, 160, 320, 640, 1280)


def _test(
    truth: Confusion, positives: int, negatives: int, metric: str, seed: tuple[int, int]
) -> tuple[float, float, float]:
    """One test set's estimate, and its interval."""
    rng = np.random.default_rng(seed)
    tp = rng.binomial(positives, truth.recall)
    fp = rng.binomial(negatives, truth.false_positive_rate)
    calls = Confusion(tp=tp, fn=positives - tp, fp=fp, tn=negatives - fp)
    return getattr(calls, metric), *interval(calls, metric, PREVALENCE)


@figure(
    Slider("positives", "{positive} {cases} in a test set", 40, SIZES[0], SIZES[-1], stops=SIZES),
    Slider("draws", "Test sets drawn", 40, 1, 100),
    metric_choice("recall", "precision", "f1", "mcc"),
    shows=[_test, interval],
)
def noise(context: Context, positives: int, draws: int, metric: str, seed: int) -> Steps[Scene]:
    """Take one forest's two error rates as the truth, and draw test results from them."""
    words = context.words
    sample = Sample(Population("island", PREVALENCE), 0)  # the seed draws test sets, not forests
    truth = (yield from context.run(sample)).test.sweep.at(0.1)
    negatives = round(positives * (1 - PREVALENCE) / PREVALENCE)
    tests = [
        context.cache.call(_test, truth, positives, negatives, metric, (seed, i))
        for i in range(draws)
    ]
    estimate, low, high = np.array(tests).T
    true = getattr(truth, metric)
    covers, number = (low <= true) & (true <= high), np.arange(draws) + 1

    marks = [Mark("line", "best", [0, draws + 1], true, key="truth")]
    for style, which in {"main": covers, "accent": ~covers}.items():
        at, ends = number[which], (low[which], number[which], high[which])
        marks.append(Mark("segments", style, at, *ends, key="intervals", ids=at))
        marks.append(Mark("points", f"{style} small", at, estimate[which], key="estimates", ids=at))
    unlucky = np.nan_to_num(estimate, nan=np.inf).argmin()
    marks.append(Mark("points", "spot", number[unlucky], estimate[unlucky], key="unluckiest"))
    across = Axis("Test set", 0, draws + 1, ticks={1: "1", draws: str(draws)})
    up = Axis(LABELS[metric], 0, 1, ".0%" if WORDING[metric].is_share else "~g")
    plot = Plot(across, up, marks, aspect=2)

    def chip(name: str, label: str, value: float, formula: str) -> Chip:
        return Chip(name, label, value, shown(metric, value), formula)

    held = f"{covers.sum()} of {draws}"
    chips = [
        chip("truth", "True value", true, "The value at the rates that the tests are drawn from."),
        Chip("covered", "Intervals that hold it", covers.mean(), held, "About 95 in 100 should."),
        chip("lowest", "Lowest estimate", np.fmin.reduce(estimate), "The unluckiest test set."),
        chip("highest", "Highest estimate", np.fmax.reduce(estimate), "The luckiest test set."),
    ]
    sizes = f"{positives:,} {words.positive} and {negatives:,} {words.negative}"
    title = f"Each test set: {sizes} {words.cases}"
    return Scene(
        [Panel(title, plot)],
        f"{title}. {spoken(chips)}",
        chips,
        {
            "best": "True value",
            "line main": "Estimate and 95% interval",
            "line accent": "One that misses",
        },
        facts={"width": np.nansum(high - low) / draws, "rows": positives + negatives},
    )


@figure(
    Choice("data", "Calls", "bells", {"bells": "{origin}", "compas": "COMPAS"}),
    Choice("how", "Average", "weighted", titled("micro", "macro", "weighted")),
    metric_choice("f1", "recall", "precision"),
    Toggle("groups", "Split by group", True),
    shows=[average, by_group],
)
def slices(
    context: Context, data: str, how: str, metric: str, groups: bool, seed: int
) -> Steps[Scene]:
    """One set of calls, averaged over its two classes and split by group."""
    words = context.words
    if data == "compas":
        parts = {name.lower(): calls for name, calls in COMPAS.items()}
        labels, classes = list(COMPAS), ["Charged again", "Not charged"]
    else:
        sample = Sample(Population("clusters", 0.05, overlap=1.3), seed)
        result = yield from context.run(sample)
        parts = {"all": result.test.calls(0.3), **context.cache.call(_halves, result)}
        labels = [capital(f"{word} {words.cases}") for word in ("all", words.low_x, words.high_x)]
        classes = list(words.classes)
    calls = next(iter(parts.values()))
    both = [calls, calls.flipped]
    mean, label = average(both, metric, how), LABELS[metric]
    each = [getattr(c, metric) for c in both]

    bars = [
        *_bar("positive", 0, each[0], shown(metric, each[0])),
        *_bar("negative", -1, each[1], shown(metric, each[1])),
        *_bar("main", -2, mean, shown(metric, mean), key="average"),
    ]
    across = Axis(label, 0, 1.25, ticks={at: f"{at:g}" for at in (0, 0.5, 1)})
    averaged = Plot(across, charts.row_axis([*classes, f"{how.title()} avg."]), bars)

    names, errors, said = labels if groups else labels[:1], [], []
    facts: dict[str, float] = {}
    for i, (name, (key, part)) in enumerate(zip(names, parts.items(), strict=False)):
        missed, alarms = part.false_negative_rate, part.false_positive_rate
        errors += _bar("positive", 0.17 - i, missed, percent(missed), 0.15, f"{key}_missed")
        errors += _bar("negative", -0.17 - i, alarms, percent(alarms), 0.15, f"{key}_alarms")
        said.append(f"{name}: {percent(missed)} missed.")
        facts |= {f"{key}_missed": missed, f"{key}_alarms": alarms}
    rows = charts.row_axis(names)._replace(low=-2.5)
    rates = Plot(charts.unit_axis("Error rate")._replace(high=1.25), rows, errors)

    one, other = (decimal(value, 6) for value in each)
    sizes = [whole(count) for count in (calls.positives, calls.negatives, calls.total)]
    formula = {
        "micro": "Both classes’ counts, pooled. That is just right calls ÷ all cases = "
        f"({whole(calls.tp)} + {whole(calls.tn)}) ÷ {sizes[2]}",
        "macro": f"the classes’ mean = ({one} + {other}) ÷ 2",
        "weighted": f"by size = ({one} × {sizes[0]} + {other} × {sizes[1]}) ÷ {sizes[2]}",
    }
    chips = [Chip("average", f"{how.title()} {label}", mean, shown(metric, mean), formula[how])]
    chips += metric_chips(calls, "f1", "accuracy", "baseline", "recall", "precision")
    return Scene(
        [Panel(f"{label} of each class", averaged), Panel("Errors in each group", rates)],
        " ".join([spoken(chips), *said]),
        chips,
        {"box positive": "Positives (share missed)", "box negative": "Negatives (share flagged)"},
        facts=facts,
    )


def _halves(result: Run) -> dict[str, Confusion]:
    half = np.where(result.data.test.X[:, 0] < SIDE / 2, "left", "right")
    return by_group(result.test.y, result.test.score, 0.3, half)


def _bar(
    style: str, row: float, value: float, text: str, half: float = 0.25, key: str = ""
) -> list[Mark]:
    return [
        Mark("boxes", style, 0, row - half, value, row + half, key=key),
        Mark("text", "after", np.nan_to_num(value), row, text=[text]),
    ]
