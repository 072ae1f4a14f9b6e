"""Run many folds, one after another or shared out among workers. Any way gives the same numbers."""

from collections.abc import Callable, Sequence
from typing import Any

from cart.checks import whole
from cart.data.splits import Split
from cart.evaluate.dataset import Dataset
from cart.evaluate.experiment import Pipeline
from cart.evaluate.validation import Fold, Goal, fold_steps
from cart.steps import Steps, finish

type Job = tuple[Split, Pipeline]
type Report = Callable[[int, Fold], None]  # is told of each fold, with its job's position
_given: dict[str, Any] = {}  # in a worker: what all its jobs share, so that it is sent only once


class Queue:
    """Jobs that are run here in turn, while others may take some and bring back their folds."""

    def __init__(self) -> None:
        self.data: Dataset | None = None
        self.tune: Goal = None
        self.jobs: Sequence[Job] = ()
        self.waiting: list[int] = []  # positions in `jobs`
        self.done: dict[int, Fold] = {}

    def run(
        self, data: Dataset, jobs: Sequence[Job], tune: Goal, report: Report
    ) -> Steps[list[Fold]]:
        self.data, self.tune, self.jobs = data, tune, jobs
        self.waiting, self.done = list(range(len(jobs))), {}
        unreported = self.waiting.copy()
        while unreported:
            # With none waiting, one that was taken is run here too, in case it never comes back.
            i = self.waiting.pop(0) if self.waiting else unreported[0]
            steps = fold_steps(data, *jobs[i], tune)
            while i not in self.done:
                try:
                    share = next(steps)
                except StopIteration as end:
                    self.done[i] = end.value
                else:
                    yield (len(jobs) - len(unreported) + share) / len(jobs)
            for number in [number for number in unreported if number in self.done]:
                unreported.remove(number)
                report(number, self.done[number])
        return [self.done[i] for i in range(len(jobs))]


def run_folds(
    data: Dataset, jobs: Sequence[Job], tune: Goal, workers: int | Queue, report: Report
) -> Steps[list[Fold]]:
    """Each job's fold, from so many processes or through a queue."""
    if isinstance(workers, Queue):
        return (yield from workers.run(data, jobs, tune, report))
    if whole("workers", workers) == 1:
        return (yield from Queue().run(data, jobs, tune, report))

    from concurrent.futures import ProcessPoolExecutor  # a browser has no processes
    from multiprocessing import get_context

    folds = []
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
