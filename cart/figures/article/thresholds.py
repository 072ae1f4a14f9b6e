"""Part 1: why a rare class fools accuracy, and what a threshold does about it."""

from cart.data.populations import Population
from cart.evaluate import Sample, run
from cart.figures import charts
from cart.figures.article.outcomes import DOTS, outcomes
from cart.figures.chips import average_precision_chip, metric_chips, roc_auc_chip, spoken
from cart.figures.context import Context, lab_settings
from cart.figures.controls import BEST, PREVALENCE, PREVALENCES, RAW, SHAPE, THRESHOLD
from cart.figures.maps import map_legend
from cart.figures.registry import figure
from cart.metrics import Sweep
from cart.scene import Axis, Drag, Mark, Panel, Plot, Scene
from cart.scene.formats import share, whole
from cart.steps import Steps, part

MAP_TITLE = "Training {cases}, and what is flagged"
PREVALENCE_TICKS = {p: share(p) for p in (0.005, 0.02, 0.1, 0.5)}


@figure(PREVALENCE.but(default=0.05), SHAPE, BEST, shows=[run, Sweep.of, Sweep.at])
def accuracy(
    context: Context, prevalence: float, shape: str, best: bool, seed: int
) -> Steps[Scene]:
    """Train the same forest at every prevalence, and judge each at a threshold of 0.5."""
    words = context.words
    stops, results = sorted({*PREVALENCES, prevalence}), {}
    for i, p in enumerate(stops):
        job = context.run(Sample(Population(shape, p), seed))
        results[p] = yield from part(job, i / len(stops), (i + 1) / len(stops))
    calls = {p: result.test.calls(0.5) for p, result in results.items()}

    now, up = calls[prevalence], charts.unit_axis("")
    marks = [charts.rule_at(prevalence, up)]
    for metric, style in {"baseline": "guide", "accuracy": "main", "recall": "positive"}.items():
        marks.append(Mark("line", style, stops, [getattr(calls[p], metric) for p in stops]))
    marks.append(Mark("points", "main", prevalence, now.accuracy, key="accuracy"))
    marks.append(Mark("points", "positive large", prevalence, now.recall, key="recall"))
    side = "before above" if calls[0.03].recall < 0.7 else "after below"
    marks += [
        Mark("text", "main strong below", 0.01, calls[0.01].accuracy, text=["Accuracy"]),
        Mark("text", "muted before below", 0.5, calls[0.5].baseline, text=["Baseline"]),
        Mark("text", f"positive strong {side}", 0.03, calls[0.03].recall, text=["Recall"]),
    ]
    across = Axis(words.fill(PREVALENCE.label), PREVALENCE.low, PREVALENCE.high, scale="log")
    chart = Plot(across._replace(ticks=PREVALENCE_TICKS), up, marks, drag=Drag("prevalence"))

    result = results[prevalence]
    plot = context.score_map(result, 0.5, best=best)
    chips = metric_chips(now, "accuracy", "baseline", "recall", "precision")
    return Scene(
        [Panel(words.fill(MAP_TITLE), plot), Panel(f"Results on new {words.cases}", chart)],
        f"With {share(prevalence)} of {words.cases} {words.positive}. {spoken(chips)}",
        chips,
        map_legend(plot, words.classes),
        facts={"positives": result.data.train.y.sum(), "rows": len(result.data.train.y)},
        lab=lab_settings(result, best=best),
    )


@figure(THRESHOLD.but(default=0.15), PREVALENCE, RAW, BEST, shows=[Sweep.of, Sweep.at])
def threshold(
    context: Context, threshold: float, prevalence: float, raw: bool, best: bool, seed: int
) -> Steps[Scene]:
    """One forest. Only the score at which a case is flagged changes."""
    words = context.words
    sample = Sample(Population("island", prevalence), seed)
    result = yield from context.run(sample)
    calls = result.test.calls(threshold)

    plot = context.score_map(result, threshold, raw, best)
    each = f"a dot is about {calls.total / DOTS:,.0f}"
    title = f"{whole(calls.total)} new {words.cases} by score, then by outcome ({each})"
    chips = metric_chips(calls, "recall", "precision", "specificity", "f1", "accuracy", "baseline")
    return Scene(
        [
            Panel(title, outcomes(result.test, threshold)),
            Panel(words.fill(MAP_TITLE), plot),
            charts.matrix_panel("The same counts as a table", calls, words.classes),
        ],
        f"At a threshold of {threshold:g}. {spoken(chips)}",
        chips,
        map_legend(plot, words.classes),
        facts={"found": calls.tp, "missed": calls.fn, "alarms": calls.fp, "total": calls.total},
        lab=lab_settings(result, threshold, raw=raw, best=best),
    )


@figure(
    THRESHOLD.but(default=0.1),
    PREVALENCE.but(label="Share {positive} among new {cases}"),
    shows=[Sweep.of, Sweep.at_prevalence],
)
def curves(context: Context, threshold: float, prevalence: float, seed: int) -> Steps[Scene]:
    """One forest, tested on batches with more or fewer positives."""
    words = context.words
    result = yield from context.run(Sample(Population("island", 0.05), seed))
    sweep = result.test.counted.at_prevalence(prevalence)
    even = result.test.counted.at_prevalence(0.5)
    along, half = [Mark("text", "muted after below", 0.55, 0.55, text=["Guessing"])], even.at(0.3)
    behind = [
        charts.precision_line(even, "ghost"),
        Mark("text", "muted above", 0.15, prevalence, text=["Guessing"]),
        Mark(
            "text",
            "muted before below",
            half.recall,
            half.precision,
            text=[f"If half were {words.positive}"],
        ),
    ]

    chips = [roc_auc_chip(sweep), average_precision_chip(sweep)]
    chips += metric_chips(
        result.test.calls(threshold, prevalence), "recall", "precision", "specificity", "prevalence"
    )
    mix = f"{share(prevalence)} of new {words.cases} {words.positive}"
    return Scene(
        [
            Panel("ROC curve", charts.roc_plot(sweep, threshold, *along)),
            Panel("Precision–recall curve", charts.precision_plot(sweep, threshold, *behind)),
        ],
        f"The two curves with {mix}. {spoken(chips)}",
        chips,
        {"line main": "This forest", "handle": "Your threshold"},
    )
