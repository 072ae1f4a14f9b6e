"""Cross-validate every remedy on one table, at 0.5 and at a tuned threshold."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Flags, Floats, Ints, Label, one_of, whole
from cart.data.splits import Split, rarer
from cart.evaluate.chance import against_chance
from cart.evaluate.dataset import MAX_ROWS, Dataset, Role
from cart.evaluate.estimates import Blocks, Estimate
from cart.evaluate.experiment import Pipeline
from cart.evaluate.remedies import REMEDIES, Remedy, as_remedy
from cart.evaluate.report import CALL_METRICS, TUNING_GOALS, Comparison, Result
from cart.evaluate.validation import Fold, Pooled, fold_steps
from cart.metrics import Confusions, Sweep, brier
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
    max_rows: int | None = MAX_ROWS,
    remedies: Iterable[str | Remedy] = REMEDIES,
    positive: Label | None = None,
    groups: Role = None,
    time: Role = None,
    giveaways: Sequence[str] = (),
) -> Steps[Comparison]:
    """Compare the remedies on the same folds, yielding progress from 0 to 1.

    X is (rows, columns) and may hold NaN. `goal` is the metric that thresholds are tuned for. Above
    `max_rows` training rows, the common class is thinned; every row is still tested. `remedies` are
    names or `Remedy` objects; the plain forest is always among them. `positive`, `groups` and
    `time` are as in `cross_validate`. The verdict warns of the columns named in `giveaways`.
    """
    data = Dataset.of(
        X, y, categorical, seed, positive=positive, groups=groups, time=time, max_rows=max_rows
    )
    chosen = {"plain": REMEDIES["plain"]}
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
        "max_rows": data.max_rows,
    }
    _check_enough(data, folds)
    splits = data.folds(folds)
    settings["folds"], notes = len(splits), _notes(data, splits, folds)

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
    pooled = [Pooled.of(each) for each in tested.values()]
    units = data.splitter.units(data.y)[pooled[0].rows]
    blocks = Blocks.of(units, pooled[0].y, data.seed)
    return Comparison(
        settings,
        {remedy.name: _result(remedy.label, each, blocks) for remedy, each in tested.items()},
        _baselines(data.y, splits, blocks),
        notes,
        data.splitter.description,
        against_chance(pooled, units),
        _evidence(pooled[0].y, blocks),
        tuple(giveaways),
    )


def compare(X: ArrayLike, y: ArrayLike, *args: Any, **options: Any) -> Comparison:
    """`compare_steps`, run to the end."""
    return finish(compare_steps(X, y, *args, **options))


def _check_enough(data: Dataset, folds: int) -> None:
    """Each fold tests at least one, and keeps one to tune on and two to interpolate between."""
    rare = rarer(data.y)
    if rare.sum() < (least := max(folds, 6 if folds == 2 else 5)):
        assert data.splitter.class_names
        raise ValueError(
            f"comparing on {folds} folds needs at least {least} rows of each class, "
            f"but {data.splitter.class_names[int(data.y[rare][0])]} has {rare.sum()}"
        )


def _notes(data: Dataset, splits: list[Split], folds: int) -> list[str]:
    notes, rare = [], int(rarer(data.y).sum())
    if len(splits) < folds:
        notes.append(f"Only {len(splits)} periods can be tested, so there are not {folds} folds.")
    if rare < FEW_POSITIVES * folds:
        notes.append(f"With only {rare} rows in the rarer class, every number here is rough.")
    if 2 * data.y.sum() > len(data.y):
        notes.append("The positive class is the commoner one, but the remedies suit a rare one.")
    train = max((train for train, _ in splits), key=len)
    if (used := len(data.thinned(train))) < len(train):
        notes.append(
            f"To save time, a fold trains on about {used:,} of its {len(train):,} training rows: "
            "all of the rare class and a sample of the common one. Scores are corrected for that."
        )
    if gaps := int(np.isnan(data.X).sum()):
        notes.append(
            f"Missing values ({gaps:,}) are filled with the median or the commonest category "
            "of each fold's training rows."
        )
    return notes


def _evidence(y: Flags, blocks: Blocks) -> str:
    rare = int(rarer(y).sum())
    rows = f"{rare:,} {'positive' if rare == y.sum() else 'negative'} test rows"
    return rows + (f" in {blocks.rare_units:,} separate cases" if blocks.rare_units < rare else "")


def _of_scores(folds: list[Fold], blocks: Blocks) -> dict[str, Estimate]:
    tested, sweeps = Pooled.of(folds), [Sweep.of(fold.y, fold.score) for fold in folds]
    errors, every = (tested.score - tested.y) ** 2, np.ones(len(tested.y), dtype=bool)
    measured = {
        "average_precision": (
            [sweep.average_precision for sweep in sweeps],
            blocks.average_precision(tested.y, tested.score),
        ),
        "roc_auc": ([sweep.roc_auc for sweep in sweeps], blocks.roc_auc(tested)),
        "brier": ([brier(fold.y, fold.score) for fold in folds], blocks.mean(errors, every)),
    }
    return {metric: Estimate.of(metric, *both, blocks) for metric, both in measured.items()}


def _of_calls(
    tested: Pooled, called: Flags | Floats, thresholds: list[float], blocks: Blocks
) -> dict[str, Estimate]:
    cell: Ints = 2 * tested.fold + tested.y
    (fp, tp), (tn, fn) = (
        np.bincount(cell, c).astype(float).reshape(-1, 2).T for c in (called, 1.0 - called)
    )
    by_fold, pooled = Confusions(tp=tp, fn=fn, fp=fp, tn=tn), blocks.confusions(tested.y, called)
    return {"threshold": Estimate.of_folds(thresholds)} | {
        metric: Estimate.of(metric, getattr(by_fold, metric), getattr(pooled, metric), blocks)
        for metric in CALL_METRICS
    }


def _result(label: str, folds: list[Fold], blocks: Blocks) -> Result:
    tested, scores = Pooled.of(folds), _of_scores(folds, blocks)
    half = _of_calls(tested, tested.score >= 0.5, [0.5] * len(folds), blocks)
    thresholds = [fold.threshold for fold in folds]
    tuned = _of_calls(tested, tested.score >= tested.threshold, thresholds, blocks)
    return Result(label, half | scores, tuned | scores)


def _baselines(y: Flags, splits: list[Split], blocks: Blocks) -> dict[str, Result]:
    """What ignoring the features achieves, on the same folds. Neither has anything to tune."""

    def always(score: float) -> list[Fold]:
        return [Fold(test, y[test], np.full(len(test), score), 0.5) for _, test in splits]

    prior = float(np.mean([y[train].mean() for train, _ in splits]))
    called = {"majority": float(prior >= 0.5), "coin": 0.5}  # a coin gets its expected counts
    results = {}
    for name, label, score in [
        ("majority", "Always the majority", prior),
        ("coin", "Coin toss", 0.5),
    ]:
        tested = Pooled.of(folds := always(score))
        calls = _of_calls(tested, np.full(len(tested.y), called[name]), [0.5] * len(folds), blocks)
        known = {metric: e.exact for metric, e in (calls | _of_scores(folds, blocks)).items()}
        results[name] = Result(label, known, known)
    return results
