"""The grower against scikit-learn, and the promises that the figures rest on."""

import inspect
from itertools import islice

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier
from sklearn.tree import DecisionTreeClassifier

from cart.figures.registry import FIGURES
from cart.models import AdaBoost, DecisionTree, GradientBoosting, RandomForest, forest, grow
from cart.models.grow import gini, gini_gain, precise_gain
from cart.models.vectorised import arrays, cuts


def weighted_rows(seed, rows=300, columns=3, levels=None):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)).astype(np.float32).astype(float)
    y = X[:, 0] * X[:, -1] + rng.normal(size=rows) > rng.uniform(0, 2)
    return (X if levels is None else np.round(X * levels)), y, rng.uniform(0.1, 3, rows)


@pytest.mark.parametrize("levels", [None, 1, 20])
@pytest.mark.parametrize(("depth", "leaf"), [(3, 1), (None, 1), (4, 7), (None, 20)])
def test_tree_scores_equal_scikit_learns(levels, depth, leaf):
    for seed in range(15):
        X, y, weight = weighted_rows(seed, columns=1 + seed % 4, levels=levels)
        options = {"max_depth": depth, "min_samples_leaf": leaf}
        options["class_weight"] = {True: 4.5, False: 1} if seed % 2 else None
        ours = DecisionTree(**options).fit(X, y, weight).predict_proba(X)
        theirs = DecisionTreeClassifier(**options).fit(X, y, weight).predict_proba(X)
        np.testing.assert_allclose(ours, theirs, atol=1e-12)


def test_thresholds_lie_midway_as_in_scikit_learn():
    X, y, weight = weighted_rows(0, columns=1)
    fresh = np.linspace(-3, 3, 2001, dtype=np.float32)[:, None]
    ours = DecisionTree().fit(X, y, weight).predict_proba(fresh)
    assert (ours == DecisionTreeClassifier().fit(X, y, weight).predict_proba(fresh)).all()


def test_gini_gain_on_a_worked_example():
    # Four positives in ten, cut into one in seven and three in three.
    assert (gini(0.0), gini(0.5), gini(1.0)) == (0, 0.5, 0)
    assert gini_gain(7, 1, 3, 3) == pytest.approx(0.48 - 0.7 * 12 / 49)


def test_the_two_forms_of_the_gain_differ_by_less_than_is_allowed_for():
    rng = np.random.default_rng(0)
    left, right = 10 ** rng.uniform(0, 18, (2, 100_000))
    share = rng.random((2, 100_000)) ** rng.choice([1e-9, 1, 30], (2, 100_000))
    sums = left, left * share[0], right, right * share[1]
    assert np.abs(gini_gain(*sums) - precise_gain(*sums)).max() < cuts.ROUNDING / 10


def test_the_python_shown_for_a_split_is_short_and_chooses_the_cuts(monkeypatch):
    shown = FIGURES["split"].shows
    assert gini in shown and sum(len(inspect.getsourcelines(f)[0]) for f in shown) <= 40
    X, y = np.arange(10)[:, None], [0, 1, 0, 0, 0, 0, 0, 1, 1, 1]
    assert DecisionTree(1).fit(X, y).trees_.threshold[0] == 6.5
    monkeypatch.setattr(grow, "gini", lambda p: -gini(p) / 9)  # now the worst cut gains most
    assert DecisionTree(1).fit(X, y).trees_.threshold[0] != 6.5


def test_of_equal_gains_the_lowest_cut_wins_whatever_the_rounding():
    for ends in range(1, 12):
        for middle in range(1, 12):
            y = np.repeat([True, False, True], [ends, middle, ends])
            assert DecisionTree(1).fit(np.arange(len(y))[:, None], y).trees_.threshold[0] < ends


def noise(rows=400, columns=8):
    rng = np.random.default_rng(0)
    return rng.normal(size=(rows, columns)), rng.random(rows) < 0.5


def test_each_node_draws_its_own_columns():
    trees = RandomForest(300, max_depth=2, max_features=1).fit(*noise()).trees_
    root, left = trees.roots, trees.left[trees.roots]
    split = np.isfinite(trees.threshold[[left, left + 1]]).all(axis=0)
    columns = trees.column[[root, left, left + 1]][:, split]
    for one, other in [(0, 1), (0, 2), (1, 2)]:
        assert np.mean(columns[one] == columns[other]) == pytest.approx(1 / 8, abs=0.07)
    assert np.bincount(columns[0], minlength=8).min() > split.sum() / 8 / 2


@pytest.mark.parametrize("booster", [AdaBoost, GradientBoosting])
def test_each_round_of_boosting_draws_its_own_columns(booster):
    trees = booster(30, max_depth=1, max_features=1).fit(*noise()).trees_
    assert len(set(trees.column[trees.roots])) > 4


@pytest.mark.parametrize("max_features", [None, 1, 2])
def test_the_seed_chooses_among_equally_good_columns(max_features):
    X, y = noise(30, 1)
    models = (DecisionTree(1, max_features=max_features, random_state=s) for s in range(40))
    assert {model.fit(np.tile(X, 3), y).trees_.column[0] for model in models} == {0, 1, 2}


@pytest.mark.parametrize(("option", "count"), [("sqrt", 10), ("log2", 6), (0.25, 25), (None, 100)])
def test_max_features_tries_as_many_columns_as_it_says(option, count):
    X, y = noise(40, 100)
    named, counted = (RandomForest(5, max_features=m).fit(X, y).trees_ for m in (option, count))
    np.testing.assert_equal(named, counted)


def test_balanced_weights_balance_the_weighted_classes():
    X, y, weight = weighted_rows(0)
    tree = DecisionTree(1, class_weight="balanced").fit(X, y, np.where(y, 5 * weight, weight))
    assert tree.trees_.value[0] == pytest.approx(0.5)


@pytest.mark.parametrize("sampling", forest.SAMPLINGS)
def test_bags_differ_and_give_each_row_of_a_class_the_same_chance(sampling):
    y = np.arange(60) < 10
    bags = np.array(list(islice(forest.draw_bags(y, sampling, 0), 2000)))
    for rows in [bags[:, ~y]] if sampling == "rus" else [bags[:, ~y], bags[:, y]]:
        np.testing.assert_allclose(rows.mean(axis=0), rows.mean(), rtol=0.2)
        assert rows.std(axis=0).min() > 0.3


def test_reused_memory_changes_no_tree(monkeypatch):
    X, y, weight = weighted_rows(12, rows=5000, levels=200)
    models = RandomForest(4), RandomForest(4, max_features=None), GradientBoosting(3)
    reused = [model.fit(X, y, weight).trees_ for model in models]
    monkeypatch.setattr(arrays.Workspace, "reserve", lambda *_: None)
    np.testing.assert_equal([model.fit(X, y, weight).trees_ for model in models], reused)


def test_a_node_keeps_drawing_columns_until_one_can_be_cut():
    X, y, _ = weighted_rows(1)
    padded = np.column_stack([np.zeros((len(X), 9)), X[:, 0]])
    assert (DecisionTree(max_features=2).fit(padded, y).predict(padded) == y).all()


def test_drawn_columns_are_cut_exactly():
    X, y, weight = weighted_rows(2, columns=1, levels=20)
    twice = np.column_stack([X, X])
    drawn = DecisionTree(5, 4, max_features=1).fit(twice, y, weight)
    assert (
        drawn.predict_proba(twice) == DecisionTree(5, 4).fit(X, y, weight).predict_proba(X)
    ).all()


@pytest.mark.parametrize("sampling", forest.SAMPLINGS)
@pytest.mark.parametrize("max_features", [None, 1])
def test_a_tree_depends_only_on_the_seed_and_its_number(sampling, max_features, monkeypatch):
    X, y, weight = weighted_rows(3, levels=20)
    options = {"sampling": sampling, "max_features": max_features}
    expected = RandomForest(12, **options).fit(X, y, weight).predict_proba(X)
    assert (
        RandomForest(30, **options).fit(X, y, weight).first(12).predict_proba(X) == expected
    ).all()
    monkeypatch.setattr(forest, "BATCH", 1)
    resumed = RandomForest(5, warm_start=True, **options).fit(X, y, weight)
    resumed.set_params(n_estimators=12).fit(X, y, weight)
    assert (resumed.predict_proba(X) == expected).all()


def test_bags_hold_what_their_names_say():
    y = np.arange(200) < 9
    bag = {name: next(forest.draw_bags(y, name, 0)) for name in forest.SAMPLINGS}
    assert bag["bootstrap"].sum() == 200
    assert (bag["stratified"][y].sum(), bag["stratified"][~y].sum()) == (9, 191)
    assert (bag["ros"][y].sum(), bag["ros"][~y].sum()) == (191, 191)
    assert (bag["rus"][y].min(), bag["rus"].max(), bag["rus"].sum()) == (1, 1, 18)
    # With classes this even, a draw with replacement would come up short.
    assert next(forest.draw_bags(np.arange(200) < 90, "rus", 0)).sum() == 180


def test_rows_without_weight_are_as_good_as_absent():
    X, y, weight = weighted_rows(4)
    weight[::3] = 0
    kept = weight > 0
    full = RandomForest(8).fit(X, y, weight).predict_proba(X)
    np.testing.assert_allclose(
        full, RandomForest(8).fit(X[kept], y[kept], weight[kept]).predict_proba(X)
    )


@pytest.mark.parametrize(
    "model", [DecisionTree(), RandomForest(60), AdaBoost(30, max_depth=2), GradientBoosting(30)]
)
def test_a_map_equals_predictions_made_together_or_one_by_one(model):
    X, y, weight = weighted_rows(5, columns=2, levels=4)
    model.fit(X, y, weight)
    xs, ys = np.arange(-12, 12, 0.5), np.arange(-9, 9, 0.25)  # some fall on thresholds
    centres = np.array([(x, y) for y in ys for x in xs])
    painted = model.paint(xs, ys).ravel()
    assert (painted == model.predict_proba(centres)[:, 1]).all()
    assert (painted[::50] == model.predict_proba(centres[::50])[:, 1]).all()


def test_gradient_boosting_equals_scikit_learns():
    X, y, weight = weighted_rows(6)
    ours = GradientBoosting(20, min_samples_leaf=5).fit(X, y, weight)
    theirs = GradientBoostingClassifier(n_estimators=20, min_samples_leaf=5).fit(X, y, weight)
    for mine, other in zip(
        ours.staged_predict_proba(X), theirs.staged_predict_proba(X), strict=True
    ):
        np.testing.assert_allclose(mine, other, atol=1e-7)


def test_adaboost_calls_what_scikit_learn_calls():
    X, y, weight = weighted_rows(7)
    ours = AdaBoost(25, learning_rate=0.7).fit(X, y, weight)
    theirs = AdaBoostClassifier(n_estimators=25, learning_rate=0.7).fit(X, y, weight)
    log_odds = theirs.decision_function(X) * theirs.estimator_weights_.sum() / 2
    np.testing.assert_allclose(ours.predict_proba(X)[:, 1], 1 / (1 + np.exp(-log_odds)))


def test_a_slice_through_many_columns_equals_predictions():
    X, y, _ = weighted_rows(8, columns=5)
    model, axis = RandomForest(10).fit(X, y), np.linspace(-2, 2, 15)
    rows = np.tile(X[0], (15 * 15, 1))
    rows[:, 4], rows[:, 1] = np.tile(axis, 15), axis.repeat(15)
    assert (model.paint(axis, axis, (4, 1), X[0]).ravel() == model.predict_proba(rows)[:, 1]).all()


@pytest.mark.parametrize("levels", [None, 20])
@pytest.mark.parametrize("sampling", forest.SAMPLINGS)
def test_a_forest_is_the_mean_of_trees_weighted_by_their_bags(sampling, levels):
    X, y, _ = weighted_rows(9, columns=1, levels=levels)
    bags = islice(forest.draw_bags(y, sampling, 0), 25)
    each = [DecisionTreeClassifier(max_depth=1).fit(X, y, bag).predict_proba(X) for bag in bags]
    ours = RandomForest(25, max_depth=1, sampling=sampling).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(ours, np.mean(each, axis=0), atol=1e-12)


@pytest.mark.parametrize("max_features", [None, 1])
def test_a_table_too_long_for_32_bit_entries_is_cut_exactly(max_features):
    X, y, _ = weighted_rows(10, rows=70_000, columns=1, levels=20_000)
    twice = np.column_stack([X, X])
    ours = DecisionTree(3, max_features=max_features).fit(twice, y).predict_proba(twice)
    np.testing.assert_allclose(ours, DecisionTreeClassifier(max_depth=3).fit(X, y).predict_proba(X))


def test_trees_whose_bags_missed_the_only_positive_score_zero():
    X, _, _ = weighted_rows(11, rows=100, columns=2)
    y, axis = np.arange(100) == 0, np.linspace(-3, 3, 130)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    drew_it = [next(forest.draw_bags(y, "bootstrap", seed))[0] > 0 for seed in range(12)]
    assert 0 < sum(drew_it) < 12
    for seed, expected in enumerate(drew_it):
        model = RandomForest(1, random_state=seed).fit(X, y)
        assert model.predict_proba(X)[0, 1] == expected
        assert (model.paint(axis, axis).ravel() == model.predict_proba(grid)[:, 1]).all()
