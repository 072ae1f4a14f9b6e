"""The result of a comparison: its numbers, its tables, and what they allow one to say."""

from dataclasses import dataclass
from typing import Any

from cart.checks import one_of
from cart.evaluate.chance import Chance
from cart.evaluate.estimates import Estimate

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
    "cost": "Cost per case",
}
# What a comparison measures: the calls made at a threshold, and the scores themselves.
TUNING_GOALS = ("g_mean", "f1", "mcc", "balanced_accuracy", "accuracy")
CALL_METRICS = ("recall", "specificity", "precision", *TUNING_GOALS)
SCORE_METRICS = ("average_precision", "roc_auc", "brier")
SHOWN = ("threshold", "recall", "precision", "g_mean", "accuracy", *SCORE_METRICS)
LOWER_IS_BETTER = ("brier", "cost")
VIEWS = ("half", "tuned")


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
    split: str  # how the rows were split, in one sentence
    chance: Chance
    evidence: str  # how many rare cases were tested, such as "18 positive rows"
    giveaways: tuple[str, ...] = ()

    def as_dict(self) -> dict[str, Any]:
        """Ready for JSON: an undefined value is None."""
        return {
            "settings": self.settings,
            "remedies": {name: result.as_dict() for name, result in self.remedies.items()},
            "baselines": {name: result.as_dict() for name, result in self.baselines.items()},
            "split": self.split,
            "beats_chance": self.chance.is_beaten,
            "verdict": self.verdict,
            "notes": self.notes,
        }

    def as_rows(self, view: str, metrics: tuple[str, ...] = ()) -> list[list[str]]:
        """A header, the remedies, then the baselines, in one of VIEWS."""
        metrics = metrics or tuple(dict.fromkeys([*SHOWN, self.settings["goal"]]))
        rows = [["Remedy", *(LABELS[metric] for metric in metrics)]]
        for result in [*self.remedies.values(), *self.baselines.values()]:
            estimates = getattr(result, one_of("view", view, VIEWS))
            rows.append([result.label, *(str(estimates[metric]) for metric in metrics)])
        return rows

    @property
    def method(self) -> str:
        """What was fitted and how it was tested, in words."""
        s, goal = self.settings, LABELS[self.settings["goal"]]
        if costs := s["costs"]:
            goal = (
                f"a miss at {costs['miss']:,.15g} and a false alarm at {costs['false_alarm']:,.15g}"
            )
            goal += f", flagging at most {100 * costs['capacity']:g}%" * (costs["capacity"] < 1)
        ratio = "one to one" if s["ratio"] == 1 else f"to a ratio of {s['ratio']:g}"
        return (
            f"Forests of {s['trees']} trees{', calibrated' * s['calibrate']}, in {s['folds']} "
            f"folds; samplers balance {ratio}, with k = {s['k']}. {self.split} "
            f"Thresholds are tuned on training rows, for {goal}."
        )

    @property
    def verdict(self) -> str:
        """What the numbers show, in plain words."""
        return " ".join(self.findings)

    @property
    def findings(self) -> list[str]:
        """The verdict, a point at a time."""
        said = []
        if self.giveaways:
            said.append(
                "Some columns give away the label and flatter these results: "
                f"{', '.join(map(repr, self.giveaways))}. Leave them out unless they would be "
                "known before the outcome."
            )
        if not self.chance.is_beaten:
            return [
                *said,
                "No model ranks the rows clearly better than chance.",
                f"With {self.evidence}, a ROC AUC of up to {self.chance.hidden_auc:.2f} could go "
                "unnoticed; chance is 0.5.",
            ]
        goal, area = self.settings["goal"], self.remedies["plain"].half["roc_auc"]
        return [
            *said,
            f"The models beat chance: the plain forest's ROC AUC is {area.pooled:.3f} (95% "
            f"interval {area.low:.2f} to {area.high:.2f}).",
            self.against_plain("half", goal),
            self.against_plain("tuned", goal),
            self.against_plain("half", "average_precision"),
            *self._hidden(),
            self._against_logistic(),
        ]

    def against_plain(self, view: str, metric: str) -> str:
        """Which remedies differ from the plain forest by more than noise, in one sentence."""
        at = {"half": " at 0.5", "tuned": " at tuned thresholds"}[view] * (
            metric not in SCORE_METRICS
        )
        plain: Estimate = getattr(self.remedies["plain"], view)[metric]
        others = {r.label: getattr(r, view)[metric] for r in self.remedies.values()}
        found = {
            "higher": [label for label, other in others.items() if other.beats(plain)],
            "lower": [label for label, other in others.items() if plain.beats(other)],
        }
        said = [
            f"clearly {way} with {', '.join(labels)}" for way, labels in found.items() if labels
        ]
        start = f"{LABELS[metric]}{at} is {plain.text(plain.pooled)} for the plain forest"
        if not said:
            return f"{start}, and every remedy is within noise of that."
        rest = len(others) - 1 > sum(map(len, found.values()))
        return f"{start} and {'; '.join(said)}{'; the rest are within noise.' if rest else '.'}"

    def _against_logistic(self) -> str:
        forest, line = (
            result.half["average_precision"]
            for result in (self.remedies["plain"], self.baselines["logistic"])
        )
        how = "within noise of"
        if line.beats(forest) or forest.beats(line):
            how = "clearly above" if line.beats(forest) else "clearly below"
        return (
            f"Logistic regression's average precision, {line.pooled:.3f}, is {how} the plain "
            "forest's."
        )

    def _hidden(self) -> list[str]:
        plain, *others = (r.half["average_precision"] for r in self.remedies.values())
        if not others:
            return []
        noise = sorted(plain.noise(other) for other in others)[len(others) // 2]
        return [
            f"With {self.evidence}, noise could hide a difference between remedies of about "
            f"{min(max(noise, 0.001), 1):.{2 if noise >= 0.01 else 3}f} in average precision."
        ]
