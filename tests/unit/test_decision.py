"""The threshold and its cost, against brute force, known populations and scikit-learn."""

import math
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.inspection import permutation_importance as their_importance
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV, cross_val_predict

from cart import RandomForest
from cart.data.splits import stratified_folds
from cart.evaluate import importance
from cart.evaluate.contributions import contributions
from cart.evaluate.decision import Costs, decide
from cart.evaluate.importance import permutation_importance
from cart.steps import finish

PREVALENCE, APART, COSTS = 0.05, 2.0, Costs(2500, 100)
# Negatives score N(0, 1) and positives N(APART, 1), so the best threshold has a formula.
BEST = APART / 2 + math.log(COSTS.false_alarm * (1 - PREVALENCE) / COSTS.miss / PREVALENCE) / APART


def population(rows, seed):
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < PREVALENCE
    return y, rng.normal(size=rows) + APART * y


def true_cost(threshold):
    missed, alarms = PREVALENCE * norm.cdf(threshold - APART), (1 - PREVALENCE) * norm.sf(threshold)
    return COSTS.miss * missed + COSTS.false_alarm * alarms


def cost_of(y, called, costs):
    return (costs.miss * (y & ~called).sum() + costs.false_alarm * (~y & called).sum()) / len(y)


@pytest.mark.parametrize("seed", range(25))
def test_no_threshold_within_the_capacity_is_cheaper(seed):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(120) < rng.integers(6, 60))
    score = (rng.normal(size=120) + y * rng.random() * 2).round(seed % 3) * 10.0 ** (seed - 12)
    costs = Costs(int(rng.integers(1, 40)), int(rng.integers(1, 5)), rng.choice([1, 0.3, 0.05]))
    decision = decide(y, score, costs)
    allowed = [t for t in [*score, math.inf] if (score >= t).mean() <= costs.capacity]
    called = score >= decision.threshold
    assert called.mean() <= costs.capacity
    least = min(cost_of(y, score >= t, costs) for t in allowed)
    assert cost_of(y, called, costs) == pytest.approx(least)
    low, high = decision.about_as_good
    assert low <= decision.threshold <= high and (score >= low).mean() <= costs.capacity


def test_each_fold_is_called_by_a_threshold_that_the_others_chose():
    y, score = population(600, 0)
    called = np.zeros(600, bool)
    for choose, test in stratified_folds(y, 5):
        called[test] = score[test] >= decide(y[choose], score[choose], COSTS).threshold
    decision, cost = decide(y, score, COSTS), cost_of(y, called, COSTS)
    assert decision.cost.value == pytest.approx(cost)
    assert decision.saving_on_none.value == pytest.approx(cost_of(y, y & False, COSTS) - cost)
    assert decision.saving_on_all.value == pytest.approx(cost_of(y, y | True, COSTS) - cost)


def test_many_rows_find_the_known_best_threshold():
    decision = decide(*population(200_000, 0), COSTS)
    assert decision.threshold == pytest.approx(BEST, abs=0.12)
    assert decision.cost.value == pytest.approx(true_cost(BEST), rel=0.03)


def test_the_quoted_cost_is_not_flattered_and_its_intervals_cover():
    decisions = [decide(*population(800, seed), COSTS) for seed in range(300)]
    truth = np.array([true_cost(d.threshold) for d in decisions])
    assert np.mean([COSTS.per_case(d.calls) for d in decisions]) < 0.9 * truth.mean()
    assert np.mean([d.cost.value for d in decisions]) == pytest.approx(truth.mean(), rel=0.04)
    for name, real in {
        "cost": truth,
        "saving_on_none": true_cost(math.inf) - truth,
        "saving_on_all": true_cost(-math.inf) - truth,
    }.items():
        _, low, high = np.transpose([getattr(d, name) for d in decisions])
        assert 0.88 < np.mean((low <= real) & (real <= high)) < 0.99, name
    assert np.mean([d.about_as_good[0] <= BEST <= d.about_as_good[1] for d in decisions]) > 0.85


def test_rows_that_err_together_widen_the_interval():
    y, score = population(1000, 0)
    once = decide(y, score, COSTS).cost
    splits = [
        tuple(np.flatnonzero(np.isin(np.arange(9000) // 9, rows)) for rows in split)
        for split in stratified_folds(y, 5)
    ]
    copied = y.repeat(9), score.repeat(9), COSTS, splits
    assert decide(*copied, np.arange(9000) // 9).cost == pytest.approx(once)
    assert decide(*copied).cost.high < once.high


def test_it_agrees_with_scikit_learns_tuned_threshold():
    y, score = population(6000, 0)
    X, splits = score[:, None], stratified_folds(y, 5)
    gain = make_scorer(lambda y, called: -cost_of(y == 1, called == 1, COSTS))
    theirs = TunedThresholdClassifierCV(LogisticRegression(), scoring=gain, cv=splits)
    theirs.set_params(thresholds=np.linspace(0.002, 0.2, 100)).fit(X, y.astype(int))
    held_out = cross_val_predict(LogisticRegression(), X, y, cv=splits, method="predict_proba")
    ours = decide(y, held_out[:, 1], COSTS, splits)
    assert ours.about_as_good[0] <= theirs.best_threshold_ <= ours.about_as_good[1]
    assert 0.97 * -theirs.best_score_ <= COSTS.per_case(ours.calls) <= -theirs.best_score_ + 1e-9


def test_flagging_none_or_all_and_round_thresholds():
    y = np.arange(100) < 10
    assert decide(y, np.zeros(100), Costs(2, 1)).threshold == math.inf
    assert decide(y, np.zeros(100), Costs(50, 1)).threshold == -math.inf
    assert decide(y, np.zeros(100), Costs(50, 1, capacity=0.5)).threshold == math.inf
    perfect = decide(y, np.where(y, 731.7, 655.2), Costs(50, 1))
    assert perfect.threshold == 700
    assert perfect.cost.value == perfect.cost.low == 0 < perfect.cost.high
    assert decide(y, np.where(y, np.nextafter(1, 2), 1), Costs(50, 1)).calls.fp == 0


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ((-5, 1), "miss must be from 0"),
        ((5, -1), "false alarm must be from 0"),
        ((1e300, 1), "miss must be from 0"),
        ((math.nan, 1), "miss must be a number"),
        ((5, math.inf), "false alarm must be finite"),
        ((0, 1), "miss must cost more than 0"),
        ((5, 0), "give a capacity"),
        ((5, 1, 0), "cannot be 0%"),
        ((5, 1, 5), "cannot be 500%"),
        ((5, 1, math.nan), "capacity must be a number"),
    ],
)
def test_impossible_costs(given, words):
    with pytest.raises(ValueError, match=words):
        Costs(*given)


@pytest.fixture(scope="module")
def forest():
    """Column 0 matters most, then 1. The others are noise."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(7000, 4))
    y = 2 * X[:, 0] + X[:, 1] + 0.5 * rng.normal(size=7000) > 3.3
    model = RandomForest(15, max_depth=6).fit(X[:2000], y[:2000])
    return model, lambda rows: model.predict_proba(rows)[:, 1], X[2000:], y[2000:]


@pytest.mark.parametrize("budget", [40_000, 4000])
def test_importance_agrees_with_scikit_learn_on_all_rows_or_some(forest, budget, monkeypatch):
    model, predict, X, y = forest
    monkeypatch.setattr(importance, "SHUFFLED_ROWS", budget)
    theirs = their_importance(model, X, y, scoring="average_precision", random_state=0)
    ours = finish(permutation_importance(predict, X, y))
    assert ours == pytest.approx(theirs.importances_mean, abs=0.06)
    assert ours[0] > ours[1] > 0.1 > abs(ours[2:]).max()


def test_contributions_add_up_and_are_near_the_exact_shapley_values(forest):
    _, predict, X, y = forest
    row, others, exact = X[y][0], X[:1500], np.zeros(4)
    for order in permutations(range(4)):
        walked = others.copy()
        for column in order:
            before = predict(walked).mean()
            walked[:, column] = row[column]
            exact[column] += (predict(walked).mean() - before) / 24
    typical, columns = finish(contributions(predict, row, others))
    assert typical + columns.sum() == pytest.approx(predict(row[None])[0], abs=1e-12)
    assert typical == pytest.approx(predict(others).mean(), abs=0.005)
    assert columns == pytest.approx(exact, abs=0.02)
