"""Cross-validate every remedy on one table, at 0.5 and at a tuned threshold."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Flags, one_of, whole
from cart.data.splits import Split
from cart.evaluate.experiment import Pipeline
from cart.evaluate.remedies import REMEDIES, Remedy, as_remedy
from cart.evaluate.report import CALL_METRICS, TUNING_GOALS, Comparison, Estimate, Result
from cart.evaluate.validation import TUNING_SHARE, Dataset, Fold, fold_steps
from cart.metrics import Confusion, Sweep, brier
from cart.steps import Steps, finish, part

FEW_POSITIVES = 10  # in a test fold


def compare_steps(
    X: ArrayLike,
    y: ArrayLike,
    categorical: ArrayLike | None = None,
    folds: int = 5,
    trees: int = 100,
    seed: int = 0,
    *,
    depth: int | None = None,
    leaf: int = 1,
    k: int = 5,
    goal: str = "g_mean",
    max_rows: int | None = 10_000,
    remedies: Iterable[str | Remedy] = REMEDIES,
) -> Steps[Comparison]:
    """Compare the remedies on the same folds, yielding progress from 0 to 1.

    X is (rows, columns) and may hold NaN; of y's two labels, the one that sorts later is positive.
    `goal` is the metric that thresholds are tuned for. A fold with more than `max_rows` training
    rows trains on a stratified sample of that many; every row is still tested. `remedies` are
    names or `Remedy` objects; the plain forest is always among them.
    """
    data, chosen = Dataset.of(X, y, categorical, seed), {"plain": REMEDIES["plain"]}
    for remedy in map(as_remedy, remedies):
        if chosen.setdefault(remedy.name, remedy) is not remedy:
            raise ValueError(f"two remedies are named {remedy.name!r}")
    settings = {
        "rows": len(data.y),
        "positives": int(data.y.sum()),
        "folds": whole("folds", folds, 2),
        "trees": whole("trees", trees),
        "seed": whole("seed", seed, 0),
        "depth": None if depth is None else whole("depth", depth),
        "leaf": whole("leaf", leaf),
        "k": whole("k", k),
        "goal": one_of("goal", goal, TUNING_GOALS),
        "max_rows": None if max_rows is None else whole("max_rows", max_rows, 100),
    }
    notes: list[str] = []
    splits = _splits(data, folds, max_rows, notes)
    if gaps := int(np.isnan(data.X).sum()):
        notes.append(
            f"Missing values ({gaps:,}) are filled with the median or the commonest category "
            "of each fold's training rows."
        )

    forest = Pipeline(trees=trees, depth=depth, leaf=leaf, max_features="sqrt", k=k)
    tested: dict[Remedy, list[Fold]] = {remedy: [] for remedy in chosen.values()}
    # Fold by fold, so that progress is even although some remedies cost more than others.
    jobs = [(split, remedy) for split in splits for remedy in tested]
    for i, (split, remedy) in enumerate(jobs):
        steps = fold_steps(data, split, forest._replace(remedy=remedy), goal)
        tested[remedy].append((yield from part(steps, i / len(jobs), (i + 1) / len(jobs))))

    for remedy, each in tested.items():  # its first remark: other fits say much the same
        if said := next((fold.notes for fold in each if fold.notes), None):
            notes.append(f"{remedy.label}, in at least one fit: {' '.join(said)}")
    results = {remedy.name: _result(remedy.label, each) for remedy, each in tested.items()}
    return Comparison(settings, results, _baselines(data.y, splits), notes)


def compare(X: ArrayLike, y: ArrayLike, *args: Any, **options: Any) -> Comparison:
    """`compare_steps`, run to the end."""
    return finish(compare_steps(X, y, *args, **options))


def _splits(data: Dataset, folds: int, max_rows: int | None, notes: list[str]) -> list[Split]:
    rows, positives = len(data.y), int(data.y.sum())
    rarer = min(positives, rows - positives)
    # Each fold tests at least one, and keeps one to tune on and two to interpolate between.
    if rarer < (least := max(folds, 6 if folds == 2 else 5)):
        raise ValueError(
            f"comparing on {folds} folds needs at least {least} rows of each class, "
            f"but one class has {rarer}"
        )
    if rarer < FEW_POSITIVES * folds:
        notes.append(f"With only {rarer} rows in the rarer class, every number here is rough.")
    if 2 * positives > rows:
        notes.append("The positive class is the commoner one, but the remedies suit a rare one.")
    splits = data.folds(folds)
    training = max(len(train) for train, _ in splits)
    if max_rows is None or training <= max_rows:
        return splits
    # The sample keeps the prevalence, so it must be large enough to keep some of the rare class.
    size = max(max_rows, int(FEW_POSITIVES / TUNING_SHARE * rows / rarer))
    if size >= training - 1:
        return splits
    notes.append(
        f"To save time, each fold trains on a stratified sample of about {size:,} of its "
        f"{training:,} training rows. Every row is still tested."
    )
    return [(data.split(size / len(train), among=train)[1], test) for train, test in splits]


def _estimates(folds: list[Fold], calls: list[Confusion], cuts: list[float]) -> dict[str, Estimate]:
    sweeps = [Sweep.of(fold.y, fold.score) for fold in folds]
    values = {
        "threshold": cuts,
        **{metric: [getattr(call, metric) for call in calls] for metric in CALL_METRICS},
        "average_precision": [sweep.average_precision for sweep in sweeps],
        "roc_auc": [sweep.roc_auc for sweep in sweeps],
        "brier": [brier(fold.y, fold.score) for fold in folds],
    }
    return {metric: Estimate(tuple(map(float, each))) for metric, each in values.items()}


def _result(label: str, folds: list[Fold]) -> Result:
    def at(cuts: list[float]) -> dict[str, Estimate]:
        calls = [Confusion.at(f.y, f.score, cut) for f, cut in zip(folds, cuts, strict=True)]
        return _estimates(folds, calls, cuts)

    return Result(label, at([0.5] * len(folds)), at([fold.threshold for fold in folds]))


def _baselines(y: Flags, splits: list[Split]) -> dict[str, Result]:
    """What ignoring the features achieves, on the same folds. Neither has anything to tune."""
    prior = [
        Fold(test, y[test], np.full(len(test), y[train].mean()), 0.5) for train, test in splits
    ]
    even = [Fold(fold.rows, fold.y, np.full(len(fold.y), 0.5), 0.5) for fold in prior]
    halves = [(fold.y.sum() / 2, (~fold.y).sum() / 2) for fold in prior]
    tosses = [Confusion(tp=p, fn=p, fp=n, tn=n) for p, n in halves]  # the expected counts
    coin = _estimates(even, tosses, [0.5] * len(splits))
    return {
        "majority": _result("Always the majority", prior),
        "coin": Result("Coin toss", coin, coin),
    }
