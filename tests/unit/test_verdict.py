"""The verdict's intervals and tests. Run this file to print the rates in docs/methods.md."""

import numpy as np
import pytest
from scipy import stats

from cart.evaluate.chance import against_chance
from cart.evaluate.comparison import LOGISTIC, compare
from cart.evaluate.dataset import Dataset
from cart.evaluate.decision import Costs
from cart.evaluate.estimates import Blocks, critical_t, standard_error
from cart.evaluate.experiment import Pipeline
from cart.evaluate.measures import Measures
from cart.evaluate.remedies import REMEDIES, own_remedy
from cart.evaluate.validation import Fold, Pooled, cross_validate, out_of_fold
from cart.metrics import Confusion, average_precision, roc_auc
from cart.models import RandomForest
from cart.steps import finish
from tests.unit.test_new_rows import made_up, read


def shifted(rng, positives, best_auc=0.5, rows=600):
    """Four columns, of which one parts the classes well enough for this ROC AUC."""
    X, y = rng.normal(size=(rows, 4)), np.arange(rows) < positives
    X[y, 0] += np.sqrt(2) * stats.norm.ppf(best_auc)
    return X, y


def noise_with(fault):
    def make(rng):
        table = read(made_up(rng, [fault]))
        return table.X, table.y

    return make


def chance(X, y, trees=5, remedies=("plain", "rus")):
    """The comparison's test, without the fits that only tune thresholds."""
    data = Dataset.of(X, y)
    forests = [Pipeline(remedy, "forest", trees, None, 1, "sqrt") for remedy in remedies]
    *forests, line = (Pooled.of(finish(out_of_fold(data, p))) for p in [*forests, LOGISTIC])
    return against_chance([forests, [line]], data.splitter.units(data.y)[line.rows])


def rate(make, tables, **options):
    return np.mean(
        [chance(*make(np.random.default_rng([7, i])), **options).is_beaten for i in range(tables)]
    )


def test_that_is_the_comparison_s_test():
    X, y = shifted(np.random.default_rng(0), 30, 0.7)
    assert compare(X, y, trees=5, remedies=["rus"]).chance == chance(X, y)


def test_noise_seldom_beats_chance_and_thirty_positives_with_a_signal_usually_do():
    assert rate(lambda rng: shifted(rng, 30, rows=300), 60) <= 0.1  # 5%, give or take
    assert rate(lambda rng: shifted(rng, 30, 0.8, rows=300), 20) >= 0.85


@pytest.mark.parametrize("freedom", [1, 2, 7, 39])
@pytest.mark.parametrize("significance", [0.01, 0.05])
def test_critical_values_are_scipy_s(freedom, significance):
    expected = stats.t.isf(significance / 2, freedom)
    assert critical_t(freedom, significance) == pytest.approx(expected, rel=0.005)


def test_the_jackknife_is_the_metric_without_each_block():
    rng = np.random.default_rng(0)
    y = rng.random(400) < 0.15
    score = (rng.normal(size=400) + y).round(1)
    blocks = Blocks.of(np.arange(400) // 2, y, seed=0)
    assert (blocks.block[::2] == blocks.block[1::2]).all()
    kept = [blocks.block != b for b in range(-1, blocks.blocks)]
    np.testing.assert_allclose(
        blocks.average_precision(y, score), [average_precision(y[k], score[k]) for k in kept]
    )
    np.testing.assert_allclose(
        blocks.confusions(y, score >= 1).mcc, [Confusion.at(y[k], score[k], 1).mcc for k in kept]
    )
    areas = blocks.roc_auc(Pooled.of([Fold(np.arange(400), y, score, 0.5)]))
    exact = np.array([roc_auc(y[k], score[k]) for k in kept])
    assert areas[0] == pytest.approx(exact[0])
    assert standard_error(areas[1:]) == pytest.approx(standard_error(exact[1:]), rel=0.05)


def result(y, score, units=None, threshold=0.5, costs=None):
    blocks = Blocks.of(np.arange(len(y)) if units is None else units, y, seed=0)
    return Measures(blocks, costs).result("", [Fold(np.arange(len(y)), y, score, threshold)]).tuned


@pytest.mark.parametrize("visits", [1, 5])
def test_intervals_hold_the_truth_even_when_each_subject_has_several_rows(visits):
    rng, costs = np.random.default_rng(0), Costs(200, 10)

    def draw(rows):
        y = np.arange(rows) % 10 == 0
        return y, stats.norm.cdf(rng.normal(size=rows) + 1.5 * y - 1)

    truth = result(*draw(100_000), costs=costs)
    held = {metric: [] for metric in truth if metric != "threshold"}
    for _ in range(120):
        y, score = (np.repeat(each, visits) for each in draw(300))
        found = result(y, score, np.arange(len(y)) // visits, costs=costs)
        for metric, hits in held.items():
            hits.append(found[metric].low <= truth[metric].pooled <= found[metric].high)
    # The prevalence is fixed here, so the metrics that hang on it are covered more than enough.
    assert min(map(np.mean, held.values())) >= 0.88
    assert np.mean(held["roc_auc"]) < 1


def test_a_large_gap_is_clear_with_few_positives_and_a_gap_of_one_row_is_not():
    y = np.arange(600) < 18

    def g_mean(hits, alarms):
        return result(y, np.r_[np.arange(18) < hits, np.arange(582) < alarms] * 1.0)["g_mean"]

    timid, bold = g_mean(1, 2), g_mean(15, 50)
    assert (timid.pooled, bold.pooled) == pytest.approx((0.23, 0.87), abs=0.01)
    assert bold.beats(timid) and not timid.beats(bold) and not bold.beats(bold)
    assert not timid.beats(g_mean(0, 2))
    assert g_mean(18, 0).low < 0.92  # a perfect score on 18 is no proof of perfection


def test_tuning_for_costs_gives_the_cost_of_the_calls_that_were_made():
    (X, y), costs = shifted(np.random.default_rng(0), 60, 0.9), Costs(25_000, 800)
    comparison = compare(X, y, trees=20, leaf=5, goal=costs, remedies=["rus"])
    folds = cross_validate(RandomForest(20, min_samples_leaf=5), X, y, tune=costs)
    by_hand = sum(25_000 * fold.confusion.fn + 800 * fold.confusion.fp for fold in folds) / len(y)
    plain = comparison.remedies["plain"]
    assert plain.tuned["cost"].pooled == pytest.approx(by_hand)
    assert plain.half["cost"].beats(plain.tuned["cost"])
    assert comparison.baselines["majority"].tuned["cost"].pooled == 2500
    assert (
        "Cost per case at 0.5 is" in comparison.verdict and "lower with RUS" in comparison.verdict
    )


def test_a_straight_line_can_beat_the_forest_and_lose_to_it():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 12))
    for risk, how in [(X.sum(axis=1), "clearly above"), (np.abs(X[:, 0]), "clearly below")]:
        assert how in compare(X, risk > np.quantile(risk, 0.9), trees=10, remedies=[]).findings[-1]


def twins_differ(rng):
    """Whether the same forest on shuffled rows differs, by each of the verdict's three measures."""
    twin = own_remedy(lambda X, y, rng: (X[order := rng.permutation(len(y))], y[order]))
    plain, other = compare(*shifted(rng, 30, 0.85), trees=30, remedies=[twin]).remedies.values()
    pairs = [
        (getattr(plain, view)[metric], getattr(other, view)[metric])
        for view, metric in [("half", "g_mean"), ("tuned", "g_mean"), ("half", "average_precision")]
    ]
    return [one.beats(another) or another.beats(one) for one, another in pairs]


if __name__ == "__main__":
    every = {"trees": 20, "remedies": REMEDIES}
    for positives in (10, 30):
        print(
            "noise",
            positives,
            rate(lambda rng, p=positives: shifted(rng, p), 200, **every),
            flush=True,
        )
    for fault in ("copies", "subjects", "order"):
        print("noise with", fault, rate(noise_with(fault), 200, **every), flush=True)
    for positives, auc in [(18, 0.8), (30, 0.7), (30, 0.8), (100, 0.65)]:
        found = rate(lambda rng, p=positives, a=auc: shifted(rng, p, a), 100, **every)
        print("signal", positives, auc, found, flush=True)
    print("twins", np.mean([twins_differ(np.random.default_rng([8, i])) for i in range(200)], 0))
