"""Part 1: why a rare class fools accuracy, and what a threshold does about it."""

from cart.data.populations import Population
from cart.evaluate import Sample, run
from cart.figures import charts
from cart.figures.chips import average_precision_chip, metric_chips, roc_auc_chip, spoken
from cart.figures.context import Context, lab_settings
from cart.figures.controls import BEST, PREVALENCE, PREVALENCES, RAW, SHAPE, THRESHOLD
from cart.figures.maps import map_legend
from cart.figures.registry import figure
from cart.figures.vocabulary import capital
from cart.metrics import Confusion, Sweep
from cart.scene import Axis, Drag, Mark, Panel, Plot, Scene
from cart.scene.formats import share, whole
from cart.steps import Steps, part

MAP_TITLE = "Training {cases}, and what is flagged"
PREVALENCE_TICKS = {p: share(p) for p in (0.005, 0.02, 0.1, 0.5)}


@figure(PREVALENCE.but(default=0.05), SHAPE, BEST, shows=[run, Confusion.at])
def accuracy(
    context: Context, prevalence: float, shape: str, best: bool, seed: int
) -> Steps[Scene]:
    """Train the same forest at every prevalence, and judge each at a threshold of 0.5."""
    words = context.words
    stops, results = sorted({*PREVALENCES, prevalence}), {}
    for i, p in enumerate(stops):
        job = context.run(Sample(Population(shape, p), seed))
        results[p] = yield from part(job, i / len(stops), (i + 1) / len(stops))
    calls = {p: result.test.sweep.at(0.5) for p, result in results.items()}

    now, up = calls[prevalence], charts.unit_axis("")
    marks = [charts.rule_at(prevalence, up)]
    for metric, style in {"baseline": "guide", "accuracy": "main", "recall": "positive"}.items():
        marks.append(Mark("line", style, stops, [getattr(calls[p], metric) for p in stops]))
    marks.append(Mark("points", "main", prevalence, now.accuracy))
    marks.append(Mark("points", "positive large", prevalence, now.recall))
    across = Axis(words.fill(PREVALENCE.label), PREVALENCE.low, PREVALENCE.high, scale="log")
    chart = Plot(across._replace(ticks=PREVALENCE_TICKS), up, marks, drag=Drag("prevalence"))

    result = results[prevalence]
    plot = context.score_map(result, 0.5, best=best)
    chips = metric_chips(now, "accuracy", "baseline", "recall", "precision")
    lines = {"line main": "Accuracy", "line guide": "Baseline", "line positive": "Recall"}
    return Scene(
        [Panel(words.fill(MAP_TITLE), plot), Panel(f"Results on new {words.cases}", chart)],
        f"With {share(prevalence)} of {words.cases} {words.positive}. {spoken(chips)}",
        chips,
        map_legend(plot, words.classes) | lines,
        facts={"positives": result.data.train.y.sum(), "rows": len(result.data.train.y)},
        lab=lab_settings(result, best=best),
    )


@figure(THRESHOLD.but(default=0.15), PREVALENCE, RAW, BEST, shows=[Confusion.at, Sweep.of])
def threshold(
    context: Context, threshold: float, prevalence: float, raw: bool, best: bool, seed: int
) -> Steps[Scene]:
    """One forest. Only the score at which a case is flagged changes."""
    words = context.words
    sample = Sample(Population("island", prevalence), seed)
    result = yield from context.run(sample)
    calls = result.test.sweep.at(threshold)

    plot = context.score_map(result, threshold, raw, best)
    scores = charts.histogram(result.test, threshold, capital(words.cases))
    chips = metric_chips(calls, "recall", "precision", "specificity", "f1", "accuracy", "baseline")
    return Scene(
        [
            Panel(words.fill(MAP_TITLE), plot),
            Panel(f"Scores of {whole(calls.total)} new {words.cases} (square-root scale)", scores),
            charts.matrix_panel("What happens to them", calls, words.classes),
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
    even = charts.precision_line(result.test.counted.at_prevalence(0.5), "ghost")

    chips = [roc_auc_chip(sweep), average_precision_chip(sweep)]
    chips += metric_chips(sweep.at(threshold), "recall", "precision", "specificity", "prevalence")
    mix = f"{share(prevalence)} of new {words.cases} {words.positive}"
    return Scene(
        [
            Panel("ROC curve", charts.roc_plot(sweep, threshold)),
            Panel("Precision–recall curve", charts.precision_plot(sweep, threshold, even)),
        ],
        f"The two curves with {mix}. {spoken(chips)}",
        chips,
        {
            "line main": "This forest",
            "handle": "Your threshold",
            "line guide": "Guessing",
            "line ghost": f"If half were {words.positive}",
        },
    )
