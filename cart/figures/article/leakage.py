"""Part 3: cross-validation on pure noise, with the resampling before the split or after it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cart.checks import Flags, Floats, Ints
from cart.data.populations import Rows
from cart.data.splits import stratified_folds
from cart.evaluate import Pipeline, run, scores
from cart.evaluate.remedies import REMEDIES, Prepared, prepare
from cart.evaluate.report import LABELS
from cart.evaluate.sources import Holdout
from cart.figures import charts
from cart.figures.chips import spoken
from cart.figures.context import Context
from cart.figures.controls import REMEDY
from cart.figures.maps import tracked
from cart.figures.registry import figure
from cart.figures.settings import Choice
from cart.figures.vocabulary import Vocabulary
from cart.scene import Axis, Chip, Mark, Panel, Plot, Scene
from cart.scene.formats import decimal

ORDERS = {"never": "Never", "before": "Before the split", "after": "After it"}
ROWS, POSITIVES, FOLDS, K = 300, 30, 5, 3
FOREST = Pipeline(trees=15, depth=None, leaf=1)
ACROSS, GAP = 9, 1.4  # icons in a fold's row, and the room between two folds


def validate_on_noise(remedy: str, order: str, seed: int) -> Floats:
    """The ROC AUC of each of five folds."""
    X, y = noise(seed)
    if order == "before":  # the mistake
        X, y = resample(remedy, X, y, seed)[:2]
    areas = []
    for train, test in stratified_folds(y, FOLDS, seed):
        training = Rows(X[train], y[train])
        if order == "after":
            training = Rows(*resample(remedy, *training, seed)[:2])
        rows = Holdout(training, Rows(X[test], y[test]), seed)
        areas.append(scores(rows, FOREST).sweep.roc_auc)
    return np.array(areas)


def noise(seed: int) -> Rows:
    return Rows(np.random.default_rng([seed, 3]).random((ROWS, 2)), np.arange(ROWS) < POSITIVES)


def resample(remedy: str, X: Floats, y: Flags, seed: int) -> Prepared:
    """With real copies, not a forest's bags. New rows follow the old."""
    return prepare(replace(REMEDIES[remedy], sampling=None), X, y, K, seed)


def luck() -> float:
    """How far from 0.5 the folds' mean AUC can stray on noise, at least 95 times in 100.

    One fold's variance is Mann and Whitney's. Folds train on each other's test rows, which can
    double the variance of their mean.
    """
    positives, negatives = POSITIVES / FOLDS, (ROWS - POSITIVES) / FOLDS
    one_fold = (positives + negatives + 1) / (12 * positives * negatives)
    return float(1.96 * np.sqrt(2 * one_fold / FOLDS))


@figure(
    Choice("order", "Resample", "before", ORDERS),
    REMEDY.but(label="By", default="ros", options={"ros": "Copying", "smote": "SMOTE"}),
    shows=[validate_on_noise, run],
)
def leakage(context: Context, order: str, strategy: str, seed: int) -> Scene:
    """The labels have nothing to do with the measurements, so no honest score beats chance."""
    words = context.words
    areas = {when: context.cache.call(validate_on_noise, strategy, when, seed) for when in ORDERS}
    dealt = _deal(strategy, order, seed)
    picture, crossing = _folds_plot(dealt, words, "twin" if strategy == "ros" else "relative")

    low, high = 0.5 - luck(), 0.5 + luck()
    rows = {when.title(): (areas[when], areas[when].mean()) for when in ORDERS}
    spread = charts.fold_plot(rows, Axis(LABELS["roc_auc"], 0, 1), order.title())
    band = Mark("boxes", "wash", low, spread.y.low, high, spread.y.high)
    name = Mark("text", "muted below bare", 0.5, spread.y.high, text=["Chance"])
    spread = spread._replace(marks=[band, *spread.marks, name])

    mean, folds = areas[order].mean(), " + ".join(decimal(area, 4) for area in areas[order])
    why = f"No model can predict noise, but with {POSITIVES} positives luck can reach this far."
    chips = [
        Chip("roc_auc", "Cross-validated AUC", mean, decimal(mean), f"({folds}) ÷ {FOLDS}"),
        Chip("chance", "Chance", 0.5, f"{low:.2f} to {high:.2f}", why),
    ]
    positive, negative = words.classes
    made = "A copy" if strategy == "ros" else "Synthetic"
    return Scene(
        [
            Panel(f"The {words.cases}, dealt into five folds", picture),
            Panel("The score of each fold, and their mean", spread),
        ],
        f"Resampling on pure noise: {ORDERS[order].lower()}. {spoken(chips)}",
        chips,
        {"positive": positive, "negative": negative, "synthetic gem": made},
        facts={"twins": crossing, "low": low, "high": high, "rows": ROWS, "positives": POSITIVES},
    )


class Dealt(NamedTuple):
    """The rows when the first fold is tested. The real ones come first."""

    fold: Ints
    origin: Ints  # the real row that each was made from, or is


def _deal(remedy: str, order: str, seed: int) -> Dealt:
    X, y = noise(seed)
    fold, origin = _fold_of(y, seed), np.arange(ROWS)
    if order == "never":
        return Dealt(fold, origin)
    source = origin if order == "before" else np.flatnonzero(fold > 0)
    rows = resample(remedy, X[source], y[source], seed)
    if rows.synthetic is None:
        parent = (rows.X[len(source) :, None, 0] == X[source, 0]).argmax(axis=1)
    else:
        parent = rows.synthetic.parent
    origin = np.append(origin, source[parent])
    return Dealt(_fold_of(rows.y, seed) if order == "before" else fold[origin], origin)


def _fold_of(y: Flags, seed: int) -> Ints:
    fold = np.zeros(len(y), np.intp)
    for number, (_, test) in enumerate(stratified_folds(y, FOLDS, seed)):
        fold[test] = number
    return fold


def _folds_plot(dealt: Dealt, words: Vocabulary, kin: str) -> tuple[Plot, int]:
    """Five stacks of icons, and how many rows in training stem from one test row."""
    fold, origin = dealt
    row = np.arange(len(fold))
    seat = np.zeros(len(fold), np.intp)
    for number in range(FOLDS):  # from the bottom: negatives, real positives, then what was made
        (these,) = np.nonzero(fold == number)
        these = these[np.argsort(these < POSITIVES, kind="stable")]
        seat[these[np.argsort(these >= ROWS, kind="stable")]] = np.arange(len(these))
    x = fold * (ACROSS + GAP) + (fold > 0) * GAP + seat % ACROSS + 0.5
    y = 1.45 * (seat // ACROSS) + 0.9
    followed = row[(row < POSITIVES) & (fold == 0)]
    if not len(followed):  # by luck, the test fold holds only copies
        followed = row[(row >= ROWS) & (fold == 0)]
    one = followed[-1]
    (twins,) = np.nonzero((origin == origin[one]) & (fold > 0))

    at = np.column_stack([x, y])

    def icons(style: str, which: Flags, size: float) -> Mark:
        return tracked(style, at[which], row[which], at[origin[which]])._replace(size=size)

    top, right, training = 24, FOLDS * (ACROSS + GAP), ACROSS + 2 * GAP
    said = f"has {len(twins) or 'no'} {kin}{'s' * (len(twins) != 1)} in training"
    marks = [
        Mark("boxes", "handle-wash", -0.5, 0, ACROSS + 0.5, top, key="test"),
        Mark("boxes", "wash", training - 0.5, 0, right + 0.5, top),
        icons("negative dot", (row >= POSITIVES) & (row < ROWS), 0.6),
        icons("synthetic gem", row >= ROWS, 0.85),
        icons("positive gem", row < POSITIVES, 0.95),
        Mark("segments", "main thin", x[one], y[one], x[twins], y[twins], key="leaks", ids=twins),
        tracked("tested", at[twins], twins, at[one])._replace(key="twins"),
        Mark("points", "tested", x[one], y[one], key="followed"),
        Mark("text", "handle strong below bare", ACROSS / 2, top, text=["Test"]),
        Mark("text", "muted strong below bare", (training + right) / 2, top, text=["Training"]),
        Mark("text", "main below", right / 2, 0, text=[f"The ringed test {words.case} {said}"]),
    ]
    across, up = Axis("", -0.5, right + 0.5, ticks={}), Axis("", -2.5, top, ticks={})
    return Plot(across, up, marks, aspect=1.45, framed=False), len(twins)
