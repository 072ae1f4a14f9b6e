"""Run many folds, one after another or in several processes. Either gives the same numbers."""

from collections.abc import Callable, Sequence
from typing import Any

from cart.data.splits import Split
from cart.evaluate.dataset import Dataset
from cart.evaluate.experiment import Pipeline
from cart.evaluate.validation import Fold, Goal, fold_steps
from cart.steps import Steps, finish, part

Job = tuple[Split, Pipeline]
_given: dict[str, Any] = {}  # in a worker: what all its jobs share, so that it is sent only once


def run_folds(
    data: Dataset,
    jobs: Sequence[Job],
    tune: Goal,
    workers: int,
    report: Callable[[int, Fold], None],
) -> Steps[list[Fold]]:
    """Each job's fold. `report` is told of each in turn, with its position."""
    folds: list[Fold] = []
    if workers == 1:
        for i, job in enumerate(jobs):
            steps = part(fold_steps(data, *job, tune), i / len(jobs), (i + 1) / len(jobs))
            folds.append((yield from steps))
            report(i, folds[i])
        return folds

    from concurrent.futures import ProcessPoolExecutor  # a browser has no processes
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("spawn"), _receive, (data, tune))
    try:
        for i, fold in enumerate(pool.map(_run, jobs)):
            folds.append(fold)
            report(i, fold)
            yield (i + 1) / len(jobs)
    finally:
        pool.shutdown(cancel_futures=True)
    return folds


def _receive(data: Dataset, tune: Goal) -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends a worker at once, and quietly
    _given.update(data=data, tune=tune)


def _run(job: Job) -> Fold:
    return finish(fold_steps(_given["data"], *job, _given["tune"]))
