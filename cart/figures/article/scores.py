"""Part 2: what boosting attends to, and whether scores still mean what they say."""

import numpy as np

from cart.checks import Floats
from cart.data.populations import Population
from cart.evaluate import Cache, Pipeline, Sample, fitted, tuning
from cart.figures import charts
from cart.figures.chips import brier_chip, metric_chips, spoken
from cart.figures.context import Context, lab_settings
from cart.figures.controls import BEST, BOOSTERS, PREVALENCE, REMEDY
from cart.figures.maps import map_legend, spot_around, tracked
from cart.figures.registry import figure
from cart.figures.settings import Choice, Slider, titled
from cart.figures.vocabulary import capital
from cart.metrics import Isotonic, correct_prior
from cart.models import AdaBoost, GradientBoosting
from cart.scene import Axis, Chip, Drag, Mark, Panel, Plot, Scene
from cart.scene.formats import decimal, percent
from cart.steps import Steps

ROUNDS = 60


@figure(
    Slider("trees", "Rounds", 20, 1, ROUNDS),
    Choice("model", "Booster", "adaboost", BOOSTERS),
    BEST,
    shows=[AdaBoost._rounds, GradientBoosting._rounds],
)
def boosting(context: Context, trees: int, model: str, best: bool, seed: int) -> Steps[Scene]:
    """Size each case by how hard it pulls on the next tree: its weight, or its residual."""
    cache, words = context.cache, context.words
    sample = Sample(Population("island", 0.1, overlap=1.3), seed, rows=400)
    pull, (positives, hardest) = yield from cache.steps(_pulls, cache, sample, model)
    result = yield from context.run(sample, model=model, depth=2, trees=trees)
    X, y = result.data.train
    now = min(trees, len(pull)) - 1
    size = np.sqrt(pull[now] * len(y)).clip(0.35, 4)
    marks = [
        tracked(style, X[rows], np.flatnonzero(rows))._replace(size=size[rows])
        for style, rows in {"negative large": ~y, "positive small": y}.items()
    ]
    marks.append(spot_around(X[np.argsort(-pull[now], kind="stable")[:10]], "heaviest"))
    plot = context.score_map(result, 0.5, best=best, marks=marks)

    rounds, up = np.arange(len(pull)) + 1, charts.unit_axis("")
    names = {
        "positive": (positives[:45].max() + 0.05, f"The {y.sum()} {words.positive}"),
        "negative": (
            hardest[30:].min(initial=0.5) - 0.05,
            f"The {y.sum()} hardest {words.negative}",
        ),
        "muted": (y.mean() - 0.04, "An even share"),
    }
    lines = [
        charts.rule_at(trees, up),
        Mark("line", "guide", [0, ROUNDS], y.mean()),
        Mark("line", "positive", rounds, positives),
        Mark("line", "negative", rounds, hardest),
        Mark("points", "positive large", now + 1, positives[now], key="rare"),
        Mark("points", "negative huge", now + 1, hardest[now], size=1.7, key="hard"),
        *charts.line_labels(0.7 * ROUNDS, up, names),
    ]
    what = "weight" if model == "adaboost" else "residual"
    formula = f"their {what} ÷ that of all {len(y)} {words.cases}"
    chart = Plot(Axis("Rounds", 0, ROUNDS), up, lines, drag=Drag("trees"))
    chips = [
        Chip(name, label, part[now], percent(part[now]), formula)
        for name, label, part in [
            ("positive_pull", f"Pull of the {words.positive}", positives),
            ("hardest_pull", f"Pull of hardest {words.negative}", hardest),
        ]
    ]
    chips += metric_chips(result.test.calls(0.5), "recall", "precision")
    return Scene(
        [
            Panel(f"{capital(words.cases)} sized by {what}", plot),
            Panel(f"Share of all the {what}", chart),
        ],
        f"After {trees} rounds of boosting. {spoken(chips)}",
        chips,
        map_legend(plot, words.classes),
        facts={"positives": y.sum(), "rows": len(y)},
        lab=lab_settings(result, best=best),
    )


def _pulls(cache: Cache, sample: Sample, model: str) -> Steps[tuple[Floats, Floats]]:
    """Each row's share of the pull in each round, and the totals of two groups of rows."""
    booster = yield from fitted(cache, sample, Pipeline(model=model, depth=2, trees=ROUNDS))
    X, y = sample.holdout(cache).train
    scores = np.array([stage[:, 1] for stage in booster.staged_predict_proba(X)])
    error = np.abs(y - scores).clip(1e-12, 1 - 1e-12)  # (rounds, rows)
    # AdaBoost's weight is exp(-margin), which is this function of the score.
    pull = np.sqrt(error / (1 - error)) if model == "adaboost" else error
    pull /= pull.sum(axis=1, keepdims=True)
    hardest = np.sort(pull[:, ~y], axis=1)[:, -y.sum() :]  # as many negatives as positives
    return pull, np.array([pull[:, y].sum(axis=1), hardest.sum(axis=1)])


@figure(
    REMEDY.but(default="rus"),
    Choice("correction", "Correction", "none", titled("none", "prior", "isotonic")),
    PREVALENCE.but(default=0.05),
    BEST,
    shows=[correct_prior, Isotonic.fit],
)
def calibration(
    context: Context, strategy: str, correction: str, prevalence: float, best: bool, seed: int
) -> Steps[Scene]:
    """Set the scores of new cases beside how often such cases really are positive."""
    words = context.words
    sample = Sample(Population("island", prevalence), seed)
    result = yield from context.run(sample, strategy)
    weight, scores = result.test.weight, (result.test.score, context.paint(result))
    if correction == "prior":
        trained = prevalence if strategy == "plain" else 0.5
        score, shading = (correct_prior(s, trained=trained, actual=prevalence) for s in scores)
    elif correction == "isotonic":
        rows = tuning(context.cache, sample, result)
        score, shading = map(Isotonic().fit(rows.score, rows.y, rows.weight).predict, scores)
    else:
        score, shading = scores

    mean = float(np.average(score, weights=weight))
    plain = prevalence * (1 - prevalence)
    aim = "Calibrated, it equals the prevalence."
    working = f"{prevalence:g} × (1 − {prevalence:g})"
    formula = f"scoring every {words.case} at the prevalence = {working}"
    chips = [
        Chip("mean_score", "Mean score", mean, percent(mean), aim),
        *metric_chips(result.test.calls(0), "prevalence"),
        brier_chip(result.test.y, score, weight),
        Chip("brier_baseline", "Brier baseline", plain, decimal(plain, 4), formula),
    ]
    plot = context.score_map(result, 0.5, raw=True, best=best, score=shading)
    curve = charts.reliability_plot(result.test.y, score, weight)
    return Scene(
        [Panel("Reliability curve", curve), Panel("The scores on the map", plot)],
        f"How far the scores can be read as probabilities. {spoken(chips)}",
        chips,
        map_legend(plot, words.classes),
        [] if correction == "none" else ["The lab opens with these scores uncorrected."],
        lab=lab_settings(result, raw=True, best=best),
    )
