"""The result of a comparison: its numbers, its tables, and what they allow one to say."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from cart.checks import one_of

LABELS = {
    "threshold": "Threshold",
    "recall": "Recall",
    "specificity": "Specificity",
    "precision": "Precision",
    "g_mean": "G-mean",
    "f1": "F1",
    "mcc": "MCC",
    "balanced_accuracy": "Balanced accuracy",
    "accuracy": "Accuracy",
    "baseline": "Majority baseline",
    "prevalence": "Prevalence",
    "false_positive_rate": "False alarm rate",
    "npv": "NPV",
    "informedness": "Informedness",
    "markedness": "Markedness",
    "lr_positive": "Likelihood ratio +",
    "lr_negative": "Likelihood ratio −",
    "average_precision": "Average precision",
    "roc_auc": "ROC AUC",
    "brier": "Brier",
}
# What a comparison measures: the calls made at a threshold, and the scores themselves.
TUNING_GOALS = ("g_mean", "f1", "mcc", "balanced_accuracy", "accuracy")
CALL_METRICS = ("recall", "specificity", "precision", *TUNING_GOALS)
SCORE_METRICS = ("average_precision", "roc_auc", "brier")
SHOWN = ("threshold", "recall", "precision", "g_mean", "accuracy", *SCORE_METRICS)
VIEWS = ("half", "tuned")

# Stricter than the usual 0.05, because six remedies each get a chance to look special.
SIGNIFICANCE = 0.01


def _plain(value: float) -> float | None:
    return value if math.isfinite(value) else None


@dataclass(frozen=True)
class Estimate:
    """One metric in each fold; nan in a fold where it is undefined."""

    folds: tuple[float, ...]

    @property
    def defined(self) -> list[float]:
        return [value for value in self.folds if math.isfinite(value)]

    @property
    def mean(self) -> float:
        return float(np.mean(self.defined)) if self.defined else math.nan

    @property
    def spread(self) -> float:
        """The standard deviation between folds."""
        return float(np.std(self.defined, ddof=1)) if len(self.defined) > 1 else math.nan

    def beats(self, other: "Estimate") -> bool:
        """Whether this is higher by more than noise, by a t-test on the paired folds.

        Folds share training rows, so they agree more than separate experiments would. Nadeau and
        Bengio's correction adds test rows / training rows to the usual 1 / k.
        """
        gain = Estimate(tuple(a - b for a, b in zip(self.folds, other.folds, strict=True)))
        k = len(gain.defined)
        if k < 2 or gain.mean <= 0:
            return False
        error = gain.spread * math.sqrt(1 / k + 1 / (len(self.folds) - 1))
        # As an angle, atan(t / sqrt(k - 1)), Student's t has a density proportional to cos^(k - 2).
        angles = np.linspace(0, math.pi / 2, 10_001)
        density = np.cos(angles) ** (k - 2)
        beyond = angles >= math.atan2(gain.mean, error * math.sqrt(k - 1))
        return bool(density[beyond].sum() < SIGNIFICANCE * density.sum())

    def as_dict(self) -> dict[str, Any]:
        folds = [_plain(value) for value in self.folds]
        return {"mean": _plain(self.mean), "spread": _plain(self.spread), "folds": folds}

    def __str__(self) -> str:
        if not self.defined:
            return "undefined"
        spread = f" ± {self.spread:.3f}" if len(self.defined) > 1 else ""
        return f"{self.mean:.3f}{spread}{'*' if len(self.defined) < len(self.folds) else ''}"


@dataclass(frozen=True)
class Result:
    """One remedy or baseline. Both views hold an estimate of the threshold and of each metric."""

    label: str
    half: dict[str, Estimate]  # at a threshold of 0.5
    tuned: dict[str, Estimate]  # at a threshold tuned on training rows

    def as_dict(self) -> dict[str, Any]:
        views = {v: {m: e.as_dict() for m, e in getattr(self, v).items()} for v in VIEWS}
        return {"label": self.label, **views}


@dataclass(frozen=True)
class Comparison:
    """Every remedy on the same folds."""

    settings: dict[str, Any]  # rows, positives, and the options of `compare_steps`
    remedies: dict[str, Result]
    baselines: dict[str, Result]
    notes: list[str]

    def as_dict(self) -> dict[str, Any]:
        """Ready for JSON: an undefined value is None."""
        return {
            "settings": self.settings,
            "remedies": {name: result.as_dict() for name, result in self.remedies.items()},
            "baselines": {name: result.as_dict() for name, result in self.baselines.items()},
            "verdict": self.verdict,
            "notes": self.notes,
        }

    def as_rows(self, view: str, metrics: tuple[str, ...] = SHOWN) -> list[list[str]]:
        """A header, the remedies, then the baselines, in one of VIEWS."""
        rows = [["Remedy", *(LABELS[metric] for metric in metrics)]]
        for result in [*self.remedies.values(), *self.baselines.values()]:
            estimates = getattr(result, one_of("view", view, VIEWS))
            rows.append([result.label, *(str(estimates[metric]) for metric in metrics)])
        return rows

    @property
    def verdict(self) -> str:
        """What the numbers show, in plain words."""
        chance = self.baselines["majority"].half["roc_auc"]
        if not any(r.half["roc_auc"].beats(chance) for r in self.remedies.values()):
            return (
                "No model ranks the rows clearly better than chance: either these columns say "
                "little about the label, or there are too few rows to show it."
            )
        goal = self.settings["goal"]
        return " ".join(
            [
                self._against_plain(f"{LABELS[goal]} at 0.5", "half", goal),
                self._against_plain(f"{LABELS[goal]} at tuned thresholds", "tuned", goal),
                self._against_plain("Average precision", "half", "average_precision"),
            ]
        )

    def _against_plain(self, subject: str, view: str, metric: str) -> str:
        plain: Estimate = getattr(self.remedies["plain"], view)[metric]
        others = {r.label: getattr(r, view)[metric] for r in self.remedies.values()}
        found = {
            "higher": [label for label, other in others.items() if other.beats(plain)],
            "lower": [label for label, other in others.items() if plain.beats(other)],
        }
        said = [
            f"clearly {way} with {', '.join(labels)}" for way, labels in found.items() if labels
        ]
        start = f"{subject} is {plain.mean:.3f}" if plain.defined else f"{subject} is undefined"
        if not said:
            return f"{start} for the plain forest, and every remedy is within noise of that."
        rest = len(others) - 1 > sum(map(len, found.values()))
        end = "; the rest are within noise." if rest else "."
        return f"{start} for the plain forest and {'; '.join(said)}{end}"
