"""Cross-validate every remedy on one table, at 0.5 and at a tuned threshold."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cart import checks
from cart.checks import Flags, Label, flag, one_of, whole
from cart.data.splits import Split, rarer
from cart.evaluate.chance import against_chance
from cart.evaluate.dataset import MAX_ROWS, Dataset, Role
from cart.evaluate.decision import Costs
from cart.evaluate.estimates import Blocks
from cart.evaluate.experiment import Pipeline
from cart.evaluate.jobs import Queue, run_folds
from cart.evaluate.measures import Measures
from cart.evaluate.remedies import REMEDIES, Remedy, as_remedy
from cart.evaluate.report import TUNING_GOALS, Comparison
from cart.evaluate.validation import Fold, Pooled
from cart.steps import Steps, finish

FEW_POSITIVES = 10  # in a test fold
LOGISTIC, LOGISTIC_LABEL = Pipeline(model="logistic"), "Logistic regression"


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
    ratio: float = 1.0,
    calibrate: bool = False,
    goal: str | Costs = "g_mean",
    max_rows: int | None = MAX_ROWS,
    remedies: Iterable[str | Remedy] = REMEDIES,
    positive: Label | None = None,
    groups: Role = None,
    time: Role = None,
    giveaways: Sequence[str] = (),
    workers: int | Queue = 1,
    watch: Callable[[str, Fold], object] = lambda label, fold: None,
) -> Steps[Comparison]:
    """Compare the remedies on the same folds, yielding progress from 0 to 1.

    X is (rows, columns) and may hold NaN. Thresholds are tuned for `goal`: a metric, or `Costs`.
    Above `max_rows` training rows, the common class is thinned; every row is still tested.
    `remedies` are names or `Remedy` objects; the plain forest is always among them. `positive`,
    `groups` and `time` are as in `cross_validate`. The verdict warns of the columns in `giveaways`.
    Folds run in as many processes as `workers`, and `watch` is shown each as it ends.
    """
    data = Dataset.of(
        X, y, categorical, seed, positive=positive, groups=groups, time=time, max_rows=max_rows
    )
    chosen = {"plain": REMEDIES["plain"]}
    for remedy in map(as_remedy, remedies):
        if chosen.setdefault(remedy.name, remedy) is not remedy:
            raise ValueError(f"two remedies are named {remedy.name!r}")
    costs = goal if isinstance(goal, Costs) else None
    settings = {
        "rows": len(data.y),
        "positives": int(data.y.sum()),
        "folds": whole("folds", folds, 2),
        "trees": whole("trees", trees),
        "seed": whole("seed", seed, 0),
        "depth": None if depth is None else whole("depth", depth),
        "leaf": whole("leaf", leaf),
        "k": whole("k", k),
        "ratio": checks.ratio(ratio),
        "calibrate": flag("calibrate", calibrate),
        "goal": "cost" if costs else one_of("goal", goal, TUNING_GOALS),
        "costs": costs and asdict(costs),
        "max_rows": data.max_rows,
    }
    _check_enough(data, folds)
    splits = data.folds(folds)
    settings["folds"], notes = len(splits), _notes(data, splits, folds)

    forest = Pipeline("plain", "forest", trees, depth, leaf, "sqrt", k, False, ratio, calibrate)
    pipelines = [*(forest._replace(remedy=remedy) for remedy in chosen.values()), LOGISTIC]
    labels = [*(remedy.label for remedy in chosen.values()), LOGISTIC_LABEL]

    def report(job: int, fold: Fold) -> None:
        watch(labels[job % len(labels)], fold)

    # Fold by fold, so that progress is even although some remedies cost more than others.
    jobs = [(split, pipeline) for split in splits for pipeline in pipelines]
    done = yield from run_folds(data, jobs, goal, workers, report)
    *forests, line = (done[i :: len(pipelines)] for i in range(len(pipelines)))

    tested = Pooled.of(line)
    units = data.splitter.units(data.y)[tested.rows]
    measures = Measures(Blocks.of(units, tested.y, data.seed), costs)
    results = {}
    for remedy, each in zip(chosen.values(), forests, strict=True):
        results[remedy.name] = measures.result(remedy.label, each)
        if said := next((fold.notes for fold in each if fold.notes), None):  # the rest are alike
            notes.append(f"{remedy.label}, in at least one fit: {' '.join(said)}")
    baselines = {"logistic": measures.result(LOGISTIC_LABEL, line)}
    return Comparison(
        settings,
        results,
        baselines | measures.guesses(data.y, splits),
        notes,
        data.splitter.description,
        against_chance([[*map(Pooled.of, forests)], [tested]], units),
        _evidence(tested.y, measures.blocks),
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
    return rows + (f" in {blocks.rare_units:,} separate groups" if blocks.rare_units < rare else "")
