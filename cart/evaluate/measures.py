"""From a model's folds to its row in a comparison."""

from typing import NamedTuple

import numpy as np

from cart.checks import Flags, Floats
from cart.data.splits import Split
from cart.evaluate.decision import Costs
from cart.evaluate.estimates import Blocks, Estimate
from cart.evaluate.report import CALL_METRICS, Result
from cart.evaluate.validation import Fold, Pooled
from cart.metrics import Confusions, Sweep, brier

type Estimates = dict[str, Estimate]


class Measures(NamedTuple):
    """Every model is measured on the same blocks, so that their errors can be paired."""

    blocks: Blocks
    costs: Costs | None

    def result(self, label: str, folds: list[Fold]) -> Result:
        tested, scores = Pooled.of(folds), self._of_scores(folds)
        half = self._of_calls(tested, tested.score >= 0.5, [0.5] * len(folds))
        thresholds = [fold.threshold for fold in folds]
        tuned = self._of_calls(tested, tested.score >= tested.threshold, thresholds)
        return Result(label, half | scores, tuned | scores)

    def guesses(self, y: Flags, splits: list[Split]) -> dict[str, Result]:
        """What ignoring the features achieves, on the same folds. Neither has anything to tune."""

        def always(label: str, score: float, called: float) -> Result:
            folds = [Fold(test, y[test], np.full(len(test), score), 0.5) for _, test in splits]
            tested = Pooled.of(folds)
            calls = self._of_calls(tested, np.full(len(tested.y), called), [0.5] * len(folds))
            known = {metric: e.exact for metric, e in (calls | self._of_scores(folds)).items()}
            return Result(label, known, known)

        prior = float(np.mean([y[train].mean() for train, _ in splits]))
        return {
            "majority": always("Always the majority", prior, float(prior >= 0.5)),
            "coin": always("Coin toss", 0.5, 0.5),  # half of each row gives the expected counts
        }

    def _of_scores(self, folds: list[Fold]) -> Estimates:
        blocks, tested = self.blocks, Pooled.of(folds)
        sweeps = [Sweep.of(fold.y, fold.score) for fold in folds]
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
        self, tested: Pooled, called: Flags | Floats, thresholds: list[float]
    ) -> Estimates:
        cell = 2 * tested.fold + tested.y
        (fp, tp), (tn, fn) = (
            np.bincount(cell, calls).astype(float).reshape(-1, 2).T
            for calls in (called, 1.0 - called)
        )
        by_fold = Confusions(tp=tp, fn=fn, fp=fp, tn=tn)
        pooled, blocks = self.blocks.confusions(tested.y, called), self.blocks
        estimates = {"threshold": Estimate.of_folds(thresholds)} | {
            metric: Estimate.of(metric, getattr(by_fold, metric), getattr(pooled, metric), blocks)
            for metric in CALL_METRICS
        }
        if costs := self.costs:
            each, most = costs.per_case(by_fold).tolist(), max(costs.miss, costs.false_alarm)
            estimates["cost"] = Estimate.of("cost", each, costs.per_case(pooled), blocks, most)
        return estimates
