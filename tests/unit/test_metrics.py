"""The metrics on cases whose answers are known, and on bad input."""

import dataclasses
import math
from functools import partial

import numpy as np
import pandas as pd
import pytest

from cart import metrics
from cart.metrics import METRICS, Confusion, Confusions, Isotonic, Payoffs, Sweep

# The sepsis cells are derived from the totals in Wong et al. 2021; COMPAS is ProPublica's (2016).
SEPSIS = Confusion(tp=843, fn=1709, fp=6128, tn=29775)
COMPAS = Confusion(tp=2035, fn=1216, fp=1282, tn=2681)
COMPAS_BLACK = Confusion(tp=1369, fn=532, fp=805, tn=990)
COMPAS_WHITE = Confusion(tp=505, fn=461, fp=349, tn=1139)

Y = [0, 1, 0, 1, 0, 0]
SCORE = [0.1, 0.9, 0.4, 0.4, 0.2, 0.7]


@pytest.mark.parametrize(
    ("confusion", "published"),
    [
        (SEPSIS, {"accuracy": 0.7962, "recall": 0.3303, "specificity": 0.8293}),
        (SEPSIS, {"precision": 0.1209, "f1": 0.1770, "balanced_accuracy": 0.5798, "mcc": 0.1032}),
        (COMPAS, {"accuracy": 0.6537, "recall": 0.6260}),
        (COMPAS, {"specificity": 0.6765, "precision": 0.6135}),
        (COMPAS_BLACK, {"recall": 0.7201, "specificity": 0.5515}),
        (COMPAS_WHITE, {"recall": 0.5228, "specificity": 0.7655}),
    ],
)
def test_published_tables(confusion, published):
    assert {name: round(getattr(confusion, name), 4) for name in published} == published


def test_baseline_is_the_commoner_class_whichever_it_is():
    assert SEPSIS.baseline == SEPSIS.flipped.baseline == 1 - 2552 / 38455


def test_mcc_is_the_geometric_mean_of_informedness_and_markedness():
    assert SEPSIS.mcc == pytest.approx(math.sqrt(SEPSIS.informedness * SEPSIS.markedness))


def test_a_score_equal_to_the_threshold_is_positive():
    both = Confusion(tp=1, fn=0, fp=1, tn=0)
    assert Confusion.at([0, 1], [0.5, 0.5], 0.5) == Sweep.of([0, 1], [0.5, 0.5]).at(0.5) == both


def test_constant_scores_are_at_chance():
    y, score = [1] + [0] * 9, [0.3] * 10
    assert metrics.average_precision(y, score) == pytest.approx(0.1)
    assert metrics.roc_auc(y, score) == 0.5


def test_no_threshold_parts_tied_scores():
    sweep = Sweep.of([1, 0, 0], [0.3, 0.3, 0.1])
    assert sweep.thresholds.tolist() == [math.inf, 0.3, 0.1]
    assert sweep.at(sweep.best_threshold("f1")).f1 == pytest.approx(2 / 3)


def test_no_positive_calls():
    confusion = Confusion.at(Y, SCORE, 1)
    assert math.isnan(confusion.precision)
    assert math.isnan(confusion.mcc)
    assert confusion.f1 == 0


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_is_a_python_float_and_undefined_with_no_cases(metric):
    assert type(getattr(Confusion.at(Y, SCORE, 0.4), metric)) is float
    assert math.isnan(getattr(Confusion(tp=0, fn=0, fp=0, tn=0), metric))


@pytest.mark.parametrize(("right", "wrong", "mcc"), [(110, 110, 0), (300_000, 100_000, 0.5)])
def test_32_bit_counts_do_not_overflow(right, wrong, mcc):
    cells = {"tp": right, "fn": wrong, "fp": wrong, "tn": right}
    assert Confusion(**{cell: np.int32(n) for cell, n in cells.items()}).mcc == mcc
    assert Confusions(**{cell: np.int32([n]) for cell, n in cells.items()}).mcc == [mcc]


def test_a_confusion_is_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        SEPSIS.tp = 0


def test_restating_equals_reweighting_the_negatives():
    weight = np.where(Y, 0.01 / 2, 0.99 / 4) * 6
    restated, reweighted = Sweep.of(Y, SCORE).at_prevalence(0.01), Sweep.of(Y, SCORE, weight)
    for name in (*METRICS, "total", "thresholds", "roc_auc", "average_precision"):
        np.testing.assert_allclose(getattr(restated, name), getattr(reweighted, name), atol=1e-12)
    one = Confusion.at(Y, SCORE, 0.5).at_prevalence(0.01)
    assert dataclasses.asdict(one) == pytest.approx(dataclasses.asdict(reweighted.at(0.5)))


def test_best_threshold_takes_the_highest_of_equals():
    assert Sweep.of(Y, SCORE).best_threshold("recall") == 0.4
    assert Sweep.of(Y, SCORE).best_threshold("lr_negative") == 0.4
    assert Sweep.of([0, 0, 1], [0.9, 0.8, 0.1]).best_threshold("accuracy") == math.inf


def test_accuracy_is_a_payoff_table():
    table = Payoffs(tp=1, fn=0, fp=0, tn=1)
    assert table.expected(SEPSIS) == SEPSIS.accuracy
    assert table.implied_threshold == 0.5


def test_the_implied_threshold_is_the_best_for_calibrated_scores():
    score = np.repeat((np.arange(100) + 0.5) / 100, 2)
    y = np.tile([1, 0], 100)
    table = Payoffs(tp=2, fn=-6, fp=-1, tn=1)
    assert table.implied_threshold == 0.2
    assert Sweep.of(y, score, np.where(y, score, 1 - score)).best_threshold(table) == 0.205


@pytest.mark.parametrize("table", [(1, 1, 1, 1), (0, 1, 1, 0), (5, 0, 1, 0), (0, 1, 0, 5)])
def test_tables_with_no_implied_threshold(table):
    tp, fn, fp, tn = table
    assert math.isnan(Payoffs(tp=tp, fn=fn, fp=fp, tn=tn).implied_threshold)


def test_net_benefit():
    confusion = Confusion(tp=30, fn=10, fp=60, tn=900)
    assert metrics.net_benefit(confusion, 0.2) == pytest.approx((30 - 60 / 4) / 1000)
    assert type(metrics.net_benefit(confusion, 0.2)) is float
    grid = np.array([0, 0.4, 0.8, 1])
    curve = metrics.net_benefit(Sweep.of(Y, SCORE).along(grid), grid)
    np.testing.assert_allclose(curve, [2 / 6, (2 - 2 * 2 / 3) / 6, 1 / 6, math.nan])


def test_prior_correction_undoes_a_change_of_prevalence():
    corrected = metrics.correct_prior([0, 0.5, 0.9, 1], trained=0.5, actual=0.1)
    np.testing.assert_allclose(corrected, [0, 0.1, 0.5, 1])
    back = metrics.correct_prior(corrected, trained=0.1, actual=0.5)
    np.testing.assert_allclose(back, [0, 0.5, 0.9, 1])


def test_reliability_weighs_rows_and_leaves_out_empty_bins():
    curve = metrics.reliability([0, 1, 1, 0], [0, 0.2, 1, 0.5], bins=4, sample_weight=[3, 1, 2, 0])
    np.testing.assert_allclose(curve, [[0.05, 1], [0.25, 1], [4, 2]])


def test_by_group_copes_with_a_group_of_one_class():
    table = metrics.by_group(Y, SCORE, 0.5, ["b", "a", "a", "a", "b", "b"])
    assert list(table.items()) == [
        ("a", Confusion(tp=1, fn=1, fp=0, tn=1)),
        ("b", Confusion(tp=0, fn=0, fp=1, tn=2)),
    ]
    assert math.isnan(metrics.average(table.values(), "recall", "macro"))
    assert metrics.average(table.values(), "recall", "weighted") == 0.5


@pytest.mark.parametrize("names", [(False, True), (-1, 1), (0.0, 1.0), ("no", "Yes"), ("0", "1")])
@pytest.mark.parametrize("container", [list, np.array, pd.Series])
def test_an_obvious_positive_needs_no_naming(names, container):
    y = container([names[label] for label in Y])
    assert Confusion.at(y, container(SCORE), 0.8) == Confusion(tp=1, fn=1, fp=0, tn=4)
    assert Confusion.at(container(names[:1]), [0.9], 0.8) == Confusion(tp=0, fn=0, fp=1, tn=0)


RANKING = {
    "sweep": Sweep.of,
    "roc_auc": metrics.roc_auc,
    "average_precision": metrics.average_precision,
    "roc_curve": metrics.roc_curve,
    "precision_recall_curve": metrics.precision_recall_curve,
    "isotonic": lambda y, score, sample_weight: Isotonic().fit(score, y, sample_weight),
}
SCORED = RANKING | {
    "confusion": lambda y, score, sample_weight: Confusion.at(y, score, 0.5, sample_weight),
    "brier": metrics.brier,
    "reliability": metrics.reliability,
}


LABELLED = {
    "sweep": lambda y, **named: Sweep.of(y, SCORE, **named).tp,
    "confusion": lambda y, **named: Confusion.at(y, SCORE, 0.5, **named),
    "isotonic": lambda y, **named: Isotonic().fit(SCORE, y, **named).predict(SCORE),
    "by_group": lambda y, **named: metrics.by_group(y, SCORE, 0.5, [*"aaabbb"], **named),
} | {
    name: partial(getattr(metrics, name), score=SCORE) for name in SCORED if name in metrics.__all__
}


@pytest.mark.parametrize("name", LABELLED)
@pytest.mark.parametrize("names", [("legit", "fraud"), ("ill", "well"), (1, 2), ("YES", "yes")])
def test_any_other_positive_must_be_named(name, names):
    metric, y = LABELLED[name], [names[label] for label in Y]
    np.testing.assert_equal(metric(y, positive=names[1]), metric(Y))
    with pytest.raises(ValueError, match=f"positive={names[1]!r}"):
        metric(y)
    with pytest.raises(ValueError, match="not 'Fraud'"):
        metric(y, positive="Fraud")


def test_a_named_positive_overrules_the_obvious_one():
    assert Confusion.at(Y, SCORE, 0.5, positive=0) == Confusion(tp=1, fn=3, fp=1, tn=1)
    none = Confusion.at(["legit"] * 2, [0.1, 0.9], 0.5, positive="fraud")
    assert none == Confusion(tp=0, fn=0, fp=1, tn=1)


@pytest.mark.parametrize("metric", ["recall", "precision", "accuracy", "mcc"])
@pytest.mark.parametrize("prevalence", [0.001, 0.5])  # at 0.5 the restated cells are whole
def test_restating_adds_no_evidence_to_an_interval(metric, prevalence):
    trial = Confusion(tp=30, fn=10, fp=48, tn=912)
    sweep = Sweep.of([1, 1, 0, 0], [1, 0, 1, 0], [30, 10, 48, 912])
    for restated in (
        trial.at_prevalence(prevalence),
        trial.at_prevalence(0.2).at_prevalence(prevalence),
        trial.flipped.at_prevalence(1 - prevalence).flipped,
        sweep.at_prevalence(prevalence).at(0.5),
    ):
        expected = metrics.interval(trial, metric, prevalence)
        assert metrics.interval(restated, metric) == pytest.approx(expected)


@pytest.mark.parametrize("name", SCORED)
def test_inputs_are_not_modified(name):
    arrays = np.array(Y, dtype=bool), np.array(SCORE), np.arange(6.0)
    SCORED[name](*arrays[:2], sample_weight=arrays[2])
    assert [array.tolist() for array in arrays] == [Y, SCORE, [0, 1, 2, 3, 4, 5]]


@pytest.mark.parametrize("name", SCORED)
@pytest.mark.parametrize(
    ("y", "score", "weight", "message"),
    [
        ([0, 1], [0.1, math.nan], None, r"score\[1\] is NaN"),
        ([0, 1], [math.inf, 0.1], None, r"score\[0\] is inf"),
        ([0, math.nan], [0.1, 0.2], None, r"y\[1\] is NaN"),
        ([0, None], [0.1, 0.2], None, r"y\[1\] is None"),
        ([0, pd.NA], [0.1, 0.2], None, r"y\[1\] is <NA>"),
        ([0, 1], [0.1, pd.NA], None, r"score\[1\] is NaN \(missing\)"),
        ([], [], None, "no rows"),
        ([0, 1, 1], [0.1, 0.2], None, "3 labels for 2 rows"),
        ([0, 1], [[0.9, 0.1], [0.8, 0.2]], None, r"not \(2, 2\)"),
        ([0, 1, 2], [0.1, 0.2, 0.3], None, "3 classes"),
        (["a", "a"], [0.1, 0.2], None, "one class.*'a'"),
        ([0, 1], [0.1, 0.2], [1, -2], r"sample_weight\[1\] is -2"),
        ([0, 1], [0.1, 0.2], [1], "1 weights for 2 rows"),
    ],
)
def test_bad_rows_are_named(name, y, score, weight, message):
    with pytest.raises(ValueError, match=message):
        SCORED[name](y, score, sample_weight=weight)


@pytest.mark.parametrize("name", RANKING)
@pytest.mark.parametrize(("y", "weight"), [([1, 1], None), ([0, 1], [0, 1])])
def test_ranking_needs_both_classes(name, y, weight):
    with pytest.raises(ValueError, match=r"only one class.*\[1\]"):
        RANKING[name](y, [0.1, 0.2], sample_weight=weight)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Confusion(tp=-1, fn=0, fp=0, tn=0), "tp must be at least 0, not -1"),
        (lambda: Confusion(tp=0, fn=math.inf, fp=0, tn=0), "fn must be finite, not inf"),
        (lambda: Confusion(tp=0, fn=0, fp="3", tn=0), "fp must be a number, not '3'"),
        (lambda: Confusion.at(Y, SCORE, math.nan), "threshold must be a number, not nan"),
        (lambda: Sweep.of(Y, SCORE).at(math.nan), "threshold must be a number, not nan"),
        (lambda: Sweep.of(Y, SCORE).best_threshold("gmean"), "goal must be .* not 'gmean'"),
        (lambda: SEPSIS.at_prevalence(2), "prevalence must be from 0 to 1, not 2"),
        (lambda: Confusion(tp=0, fn=0, fp=1, tn=1).at_prevalence(0.1), "no positives"),
        (lambda: Payoffs(tp=math.nan, fn=0, fp=0, tn=0), "payoff tp must be a number, not nan"),
        (lambda: metrics.net_benefit(SEPSIS, -0.1), "at least 0, not -0.1"),
        (lambda: metrics.net_benefit(Sweep.of(Y, SCORE), np.zeros(2)), "2 thresholds for 6"),
        (lambda: metrics.wilson(5, 4), "5 successes in 4 trials"),
        (lambda: metrics.wilson(np.array([1, -1]), 4), "-1 successes in 4 trials"),
        (lambda: metrics.interval(SEPSIS, "auc"), "not 'auc'"),
        (lambda: metrics.interval(Confusion(tp=0.5, fn=1, fp=1, tn=1), "f1"), "whole counts"),
        (lambda: metrics.brier([0, 1], [0, 1.5]), "from 0 to 1, not 1.5"),
        (lambda: metrics.reliability([0, 1], [-1, 1]), "from 0 to 1, not -1"),
        (lambda: metrics.reliability(Y, SCORE, bins=0), "bins .* not 0"),
        (lambda: metrics.correct_prior(SCORE, trained=0, actual=0.1), "trained .* not 0"),
        (lambda: Isotonic().predict(SCORE), "not fitted"),
        (lambda: metrics.average([SEPSIS], "f1", "mean"), "how .* not 'mean'"),
        (lambda: metrics.average([], "f1", "macro"), "empty"),
        (lambda: metrics.by_group(Y, SCORE, 0.5, [1, 2]), "groups has 2 labels for 6 rows"),
        (lambda: metrics.by_group(Y, SCORE, 0.5, [*"aaaab", None]), r"groups\[5\] is None"),
    ],
)
def test_bad_options_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
