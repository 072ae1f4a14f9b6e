"""One contract over the five estimators, then the trees' cases whose answers are known."""

import math
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from cart import AdaBoost, DecisionTree, GradientBoosting, LogisticRegression, RandomForest
from cart.metrics import Confusion, roc_auc
from cart.models import NotFittedError

SAMPLINGS = ["bootstrap", "stratified", "ros", "rus"]


@pytest.fixture(params=[DecisionTree, RandomForest, AdaBoost, GradientBoosting, LogisticRegression])
def model(request):
    if request.param is LogisticRegression:
        return LogisticRegression()
    size = {} if request.param is DecisionTree else {"n_estimators": 10}
    return request.param(max_depth=2, **size)


def cloud(seed=0):
    y = (np.arange(150) % 5 == 0).astype(int)
    return np.random.default_rng(seed).normal(size=(150, 3)) + 2 * y[:, None], y


def scores(model, *training, **options):
    """Fit a fresh copy, and score rows it has not seen."""
    return clone(model).fit(*training, **options).predict_proba(cloud(1)[0])[:, 1]


def test_fit_learns_and_the_predictions_agree(model):
    assert model.fit(*cloud()) is model
    X, y = cloud(1)
    proba = model.predict_proba(X)
    assert proba.shape == (150, 2)
    assert proba.min() >= 0
    np.testing.assert_allclose(proba.sum(axis=1), 1)
    assert np.array_equal(model.predict(X), proba[:, 1] >= 0.5)
    assert roc_auc(y, proba[:, 1]) > 0.8
    assert (model.classes_.tolist(), model.n_features_in_) == ([0, 1], 3)


def test_a_rows_score_does_not_depend_on_its_company(model):
    X, y = cloud()
    together = model.fit(X, y).predict_proba(X)
    assert np.array_equal(model.predict_proba(X[7:8]), together[7:8])


def test_clone_keeps_the_options_and_forgets_the_fit(model):
    options = model.set_params(class_weight={0: 1, 1: 3}).get_params()
    copy = clone(model.fit(*cloud()))
    assert copy.get_params() == model.get_params() == options
    assert is_classifier(copy)
    with pytest.raises(ValueError, match="fit"):
        copy.predict([[0, 0, 0]])


def test_a_second_fit_forgets_the_first(model):
    X, y = cloud(2)
    model.fit(X[:, :2], 5 - y).predict(X[:, :2])
    again = model.fit(*cloud()).predict_proba(cloud(1)[0])[:, 1]
    assert np.array_equal(again, scores(model, *cloud()))


@pytest.mark.parametrize(
    ("scoring", "metric"),
    [
        (None, lambda y, score: Confusion.at(y, score, 0.5).accuracy),
        ("f1", lambda y, score: Confusion.at(y, score, 0.5).f1),
        ("roc_auc", roc_auc),
    ],
    ids=["default", "f1", "roc_auc"],
)
def test_cross_val_score_of_a_pipeline(model, scoring, metric):
    X, y = cloud()
    pipeline = make_pipeline(StandardScaler(), model)
    results = cross_val_score(pipeline, X, y, cv=3, scoring=scoring, error_score="raise")
    by_hand = [
        metric(y[test], pipeline.fit(X[train], y[train]).predict_proba(X[test])[:, 1])
        for train, test in StratifiedKFold(3).split(X, y)
    ]
    np.testing.assert_allclose(results, by_hand)


def test_grid_search(model):
    # The first value learns nothing: it cannot split at all, or its coefficients vanish.
    name, values = ("C", [1e-30, 1]) if hasattr(model, "C") else ("min_samples_leaf", [1000, 1])
    search = GridSearchCV(model, {name: values}, scoring="f1", cv=3, error_score="raise")
    assert search.fit(*cloud()).best_params_ == {name: 1}


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks_pass_but_for_the_stated_exceptions(model):
    model = type(model)(**({"n_estimators": 10} if hasattr(model, "n_estimators") else {}))
    # docs/library.md gives the reasons.
    stated = set() if isinstance(model, LogisticRegression) else {"check_class_weight_classifiers"}
    if isinstance(model, RandomForest):
        stated |= {"check_sample_weight_equivalence_on_dense_data", "check_classifiers_train"}
    results = check_estimator(model, on_fail=None)
    assert len(results) > 50
    assert {check["check_name"] for check in results if check["status"] == "failed"} <= stated


def test_metadata_routing_brings_the_weights_asked_for(model):
    (X, y), weight = cloud(), np.linspace(0.1, 9, 150)
    by_hand = [
        model.fit(X[train], y[train], weight[train]).score(X[test], y[test], 1 / weight[test])
        for train, test in StratifiedKFold(3).split(X, y)
    ]
    with sklearn.config_context(enable_metadata_routing=True):
        assert len(cross_val_score(make_pipeline(StandardScaler(), model), X, y, cv=3)) == 3
        with pytest.raises(ValueError, match="set_fit_request"):
            cross_val_score(model, X, y, params={"sample_weight": weight})
        model.set_fit_request(sample_weight=True).set_score_request(sample_weight="inverse")
        params = {"sample_weight": weight, "inverse": 1 / weight}
        np.testing.assert_allclose(cross_val_score(model, X, y, cv=3, params=params), by_hand)


def test_scikit_learn_and_pandas_are_never_imported():
    script = """
import sys, cart
model = cart.RandomForest(2).set_fit_request(sample_weight=True)
try:
    model.predict([[0]])
except cart.models.NotFittedError:
    model.fit([[0], [1]], [0, 1])
print(hasattr(model, "trees_"), {"sklearn", "scipy", "pandas"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True set()\n"


def test_the_error_before_fitting_is_both_libraries_and_survives_a_worker_process(model):
    with pytest.raises(NotFittedError) as error:
        model.predict([[0]])
    assert isinstance(pickle.loads(pickle.dumps(error.value)), sklearn.exceptions.NotFittedError)


def test_no_seed_gives_a_new_forest_each_time_and_a_generator_repeats():
    def forest(random_state):
        return scores(RandomForest(5, random_state=random_state), *cloud())

    assert not np.array_equal(forest(None), forest(None))
    for generator in (np.random.default_rng, np.random.RandomState):
        assert np.array_equal(forest(generator(1)), forest(generator(1)))


def test_pickle(model):
    X, y = cloud()
    restored = pickle.loads(pickle.dumps(model.fit(X, y)))
    assert np.array_equal(restored.predict_proba(X), model.predict_proba(X))


def test_lists_and_data_frames(model):
    X, y = cloud()
    expected = scores(model, X, y)
    assert np.array_equal(scores(model, X.tolist(), y.tolist()), expected)
    index = np.arange(150)[::-1]
    model.fit(pd.DataFrame(X, index, list("abc")), pd.Series(y, index))
    new = pd.DataFrame(cloud(1)[0], columns=list("abc"))
    assert np.array_equal(model.predict_proba(new)[:, 1], expected)


def test_a_data_frame_with_its_columns_in_another_order_is_refused(model):
    X, y = cloud()
    frame = pd.DataFrame(X, columns=["age", "dose", "mass"])
    with pytest.raises(ValueError, match="mass"):
        model.fit(frame, y).predict(frame[["mass", "dose", "age"]])


@pytest.mark.parametrize("names", [(False, True), (-1, 1), (2.5, 7.0), ("no", "yes")])
@pytest.mark.parametrize("container", [list, pd.Series])
def test_any_two_labels(model, names, container):
    X, y = cloud()
    plain = clone(model).set_params(class_weight={0: 1, 1: 3}).fit(X, y)
    model.set_params(class_weight={names[0]: 1, names[1]: 3})
    model.fit(X, container([names[label] for label in y]))
    assert model.classes_.tolist() == list(names)
    assert model.predict(X).tolist() == [names[label] for label in plain.predict(X)]


def test_a_class_weight_is_a_weight_on_each_row_of_the_class(model):
    X, y = cloud()
    by_row = scores(model, X, y, sample_weight=np.where(y, 2.5, 0.625))
    assert not np.allclose(by_row, scores(model, X, y))
    np.testing.assert_allclose(scores(model.set_params(class_weight="balanced"), X, y), by_row)


def test_inputs_are_not_modified(model):
    X, y = cloud()
    weight = np.linspace(0, 2, 150)
    model.set_params(class_weight="balanced").fit(X, y, sample_weight=weight).predict(X)
    np.testing.assert_equal((X, y, weight), (*cloud(), np.linspace(0, 2, 150)))


@pytest.mark.parametrize(("class_weight", "share"), [(None, 0.2), ("balanced", 0.5)])
def test_constant_columns_give_the_weighted_share_of_positives(model, class_weight, share):
    X, y = cloud()
    score = scores(model.set_params(class_weight=class_weight), X * 0, y)
    np.testing.assert_allclose(score, share, atol=0.05)  # a forest's bags vary a little


@pytest.mark.parametrize(
    "model", [DecisionTree(), RandomForest(9), AdaBoost(9), GradientBoosting(9)]
)
def test_the_last_stage_is_the_model(model):
    X, y = cloud()
    *_, last = model.fit(X, y).staged_predict_proba(X)
    np.testing.assert_allclose(last, model.predict_proba(X), atol=1e-9)


@pytest.mark.parametrize(
    ("X", "y", "weight", "message"),
    [
        ([[0], [math.nan]], [0, 1], None, r"X\[1, 0\] is NaN"),
        ([[-math.inf], [0]], [0, 1], None, r"X\[0, 0\] is -inf"),
        (
            pd.DataFrame({"a": [0, 1], "b": [2, None]}, dtype="Int64"),
            [0, 1],
            None,
            r"X\[1, 1\].*missing",
        ),
        ([[0], [1]], pd.Series([True, None], dtype="boolean"), None, r"y\[1\] is <NA>"),
        (sparse.csr_array([[0], [1]]), [0, 1], None, r"sparse.*X.toarray\(\)"),
        (np.array([[0], [1j]]), [0, 1], None, "real numbers"),
        ([["red"], ["blue"]], [0, 1], None, "red"),
        ([0, 1], [0, 1], None, r"not \(2,\)"),
        (np.empty((0, 2)), [], None, "no rows"),
        (np.empty((2, 0)), [0, 1], None, "no columns"),
        ([[0], [1]], [0, 1, 1], None, "3 labels for 2 rows"),
        ([[0], [1]], [1, 1], None, r"one class: \[1\]"),
        ([[0], [1], [2]], [0, 1, 2], None, "3 classes"),
        ([[0], [1]], [0, math.nan], None, r"y\[1\] is NaN"),
        ([[0], [1]], ["a", None], None, r"y\[1\] is None"),
        ([[0], [1]], [0, 1], [1, -2], r"sample_weight\[1\] is -2"),
        ([[0], [1]], [0, 1], [1, math.nan], r"sample_weight\[1\] is NaN"),
        ([[0], [1]], [0, 1], [0, 0], "0 for every row"),
        ([[0], [1]], [0, 1], [1], "1 weights for 2 rows"),
    ],
)
def test_bad_training_rows_are_named(model, X, y, weight, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, y, sample_weight=weight)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[0, math.nan, 0]], "NaN"),
        ([[0, 0]], "2 features, .* expecting 3"),
        (np.empty((0, 3)), "no rows"),
    ],
)
def test_bad_new_rows_are_named(model, X, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*cloud()).predict_proba(X)


BAD_OPTIONS = {
    "max_depth": [-1, 2.5, "deep"],
    "min_samples_leaf": [0, None],
    "max_features": [0, -1, 1.5, "most"],
    "class_weight": ["equal", {0: 1, 1: -2}, {0: 1, 1: math.nan}, {7: 1}],
    "random_state": [-1, "one"],
    "n_estimators": [0, 2.5, True],
    "sampling": ["smote"],
    "ratio": [0, 1.5, "half"],
    "C": [0, -1, math.nan, "weak"],
    "fit_intercept": [None],
    "max_iter": [0],
    "learning_rate": [0, -0.1, math.nan, math.inf, "fast"],
}


def test_bad_options_are_named(model):
    for option in BAD_OPTIONS.keys() & model.get_params().keys():
        for value in BAD_OPTIONS[option]:
            with pytest.raises(ValueError, match=option) as error:
                clone(model).set_params(**{option: value}).fit(*cloud())
            assert isinstance(value, dict) or repr(value) in str(error.value)
    with pytest.raises(ValueError, match="depht"):
        model.set_params(depht=3)


def test_leaf_size_counts_rows_and_the_leaf_value_weighs_them():
    tree = DecisionTree(min_samples_leaf=2).fit([[0], [1], [2], [3]], [0, 0, 0, 1], [1, 1, 1, 3])
    assert tree.predict_proba([[3]])[0, 1] == pytest.approx(0.75)


@pytest.mark.parametrize(
    "pair", [(16777216, 16777217), (1, math.nextafter(1, 2)), (1e308, 1.7e308)]
)
def test_any_two_different_values_can_be_split(pair):
    X = np.array(pair)[:, None]
    assert DecisionTree().fit(X, [0, 1]).predict(X).tolist() == [0, 1]


@pytest.mark.parametrize(
    "even", [DecisionTree(), RandomForest(sampling="rus"), AdaBoost(), GradientBoosting()]
)
def test_a_score_of_one_half_is_positive(even):
    X, y = [[0], [0]], [0, 1]
    score = even.fit(X, y).predict_proba(X)[:, 1]
    assert score.tolist() == [0.5, 0.5]
    assert even.predict(X).tolist() == [1, 1]
    assert Confusion.at(y, score, 0.5) == Confusion(tp=1, fn=0, fp=1, tn=0)


@pytest.mark.parametrize("sampling", SAMPLINGS)
def test_one_positive_in_100_rows(sampling):
    X, y = np.arange(100)[:, None], np.arange(100) == 99
    score = RandomForest(n_estimators=1000, sampling=sampling).fit(X, y).predict_proba(X)[:, 1]
    # A tree scores the positive 1 if its bag holds it, and 0 if its bag has one class.
    missed = 0.99**100 if sampling == "bootstrap" else 0
    assert score[99] == pytest.approx(1 - missed, abs=0.05)
    assert score[0] == 0


@pytest.mark.parametrize("sampling", SAMPLINGS)
def test_the_seed_fixes_the_forest(sampling):
    first, again, other = (
        scores(RandomForest(n_estimators=5, sampling=sampling, random_state=seed), *cloud())
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
