"""Logistic regression, the samplers' ratio, and calibration as part of a pipeline."""

from itertools import islice

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from sklearn import linear_model
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from cart import LogisticRegression, resample
from cart.data.populations import Population
from cart.evaluate import Cache, Pipeline, Sample, run, scores
from cart.evaluate.dataset import Dataset
from cart.evaluate.linear import ScaledLogistic
from cart.figures import draw
from cart.metrics import brier
from cart.models.forest import draw_bags
from cart.steps import finish


def sample(rows=600, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 4))
    return X, X @ [1.5, -1, 0.5, 0] + rng.logistic(size=rows) > 3.5


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"C": 0.01},
        {"C": np.inf},
        {"fit_intercept": False},
        {"class_weight": "balanced"},
        {"class_weight": {True: 7}},
    ],
    ids=str,
)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.filterwarnings("ignore:Setting penalty")
def test_logistic_regression_equals_scikit_learn_s(options, weighted):
    X, y = sample()
    X = X * [1, 100, 0.01, 1] + [0, 500, 0, -3]
    weight = np.linspace(0, 5, len(y)) if weighted else None
    peer = linear_model.LogisticRegression(**options, solver="newton-cholesky", tol=1e-12)
    ours, theirs = (model.fit(X, y, weight) for model in (LogisticRegression(**options), peer))
    np.testing.assert_allclose(ours.coef_, theirs.coef_, rtol=1e-6)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, rtol=1e-6)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-8)


@pytest.mark.parametrize("C", [1, np.inf])
def test_separable_classes_and_copied_constant_or_huge_columns(C):
    X, _ = sample()
    y = X[:, 0] > 1
    awkward = np.c_[X[:, 0], X[:, 0], np.full(len(y), 0.1), 1e15 + 1e12 * X[:, 1]]
    assert (LogisticRegression(C).fit(awkward, y).predict(awkward) == y).mean() > 0.98


def test_too_few_steps_give_a_warning():
    with pytest.warns(UserWarning, match="max_iter=2"):
        LogisticRegression(max_iter=2).fit(*sample())


def test_on_a_table_it_is_scikit_learn_s_usual_pipeline_and_paints_its_own_scores():
    X, y = sample()
    X[:, 0] = np.array([2, 0, 3, 1])[np.digitize(X[:, 0], [-1, 0, 1])]
    X[:, 1] *= 1000
    model = finish(ScaledLogistic([0]).fit_steps(X, y))
    columns = make_column_transformer((OneHotEncoder(), [0]), remainder=StandardScaler())
    peer = make_pipeline(columns, linear_model.LogisticRegression(tol=1e-10)).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), peer.predict_proba(X), atol=1e-6)

    xs, ys = np.array([-2.0, 0, 1]), np.array([1.0, 3])
    grid = np.array([[up, X[0, 1], across, X[0, 3]] for up in ys for across in xs])
    np.testing.assert_allclose(
        model.paint(xs, ys, (2, 0), X[0]).ravel(), model.predict_proba(grid)[:, 1]
    )


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (resample.oversample, RandomOverSampler),
        (resample.undersample, RandomUnderSampler),
        (resample.smote, SMOTE),
        (resample.adasyn, SMOTE),  # its own ADASYN's total drifts
    ],
)
def test_a_ratio_gives_imbalanced_learn_s_counts(ours, theirs):
    X, y = sample()
    for ratio in (0.2, 0.33, 1.0):
        _, expected = theirs(sampling_strategy=ratio).fit_resample(X, y)
        assert np.bincount(ours(X, y, ratio=ratio)[1]).tolist() == np.bincount(expected).tolist()
    np.testing.assert_array_equal(ours(X, y, ratio=0.001)[0], X)
    with pytest.raises(ValueError, match="ratio must be above 0 and at most 1, not 2"):
        ours(X, y, ratio=2)


@pytest.mark.parametrize(("sampling", "sizes"), [("ros", (45, 180)), ("rus", (20, 80))])
def test_a_forest_s_bags_have_the_ratio(sampling, sizes):
    y = np.arange(200) < 20
    assert {
        (bag[y].sum(), bag[~y].sum()) for bag in islice(draw_bags(y, sampling, 0, 0.25), 30)
    } == {sizes}


SOURCE = Sample(Population("island", 0.05), seed=0, rows=4000)


@pytest.mark.parametrize("model", ["forest", "tree", "logistic"])
@pytest.mark.parametrize("remedy", ["ros", "rus", "smote", "adasyn"])
def test_a_lower_ratio_inflates_the_scores_less(remedy, model):
    low, even = (scores(SOURCE, Pipeline(remedy, model, 5, ratio=ratio)) for ratio in (0.15, 1))
    assert np.average(low.score, weights=low.weight) < 0.8 * np.average(
        even.score, weights=even.weight
    )


@pytest.mark.parametrize("remedy", ["weights", "rus", "smote"])
def test_calibration_mends_the_scores_and_keeps_their_order(remedy):
    raw, mended = (scores(SOURCE, Pipeline(remedy, calibrate=on)) for on in (False, True))
    assert brier(raw.y, mended.score, raw.weight) < 0.7 * brier(raw.y, raw.score, raw.weight)
    assert np.average(mended.score, weights=raw.weight) == pytest.approx(0.05, rel=0.25)
    assert mended.sweep.roc_auc == pytest.approx(raw.sweep.roc_auc, abs=1e-4)


def test_calibration_is_not_fooled_by_a_subject_s_other_rows():
    rng, who = np.random.default_rng(0), np.arange(1500) // 5
    X, y = rng.normal(size=(300, 3))[who] + 0.01 * rng.normal(size=(1500, 3)), who % 5 == 0
    data = Dataset.of(X, y, groups=who)
    deep = Pipeline(depth=None, leaf=1, calibrate=True)
    assert scores(data.ready(data.split(0.3)), deep).score.std() < 0.1


def test_the_switch_does_not_refit_and_the_lab_s_map_follows_it():
    cache = Cache()
    raw, mended = (
        finish(run(cache, SOURCE, Pipeline("rus", calibrate=on))) for on in (False, True)
    )
    assert raw.model.trees_.value is mended.model.trees_.value
    maps = [
        draw("lab", strategy="rus", model="logistic", shape="overlap", calibrate=on)
        .panels[0]
        .plot.shading[0]
        for on in (False, True)
    ]
    assert (maps[1] < maps[0]).mean() > 0.9


@pytest.mark.parametrize("ratio", [0.02, 0.3, 1.0])
def test_thinning_leaves_the_scores_where_the_ratio_would_put_them(ratio):
    X, _ = sample(30_000)
    y = X[:, 0] + np.random.default_rng(1).logistic(size=len(X)) > 5
    means = []
    for most in (None, 1500):
        data = Dataset.of(X, y, max_rows=most)
        pipeline = Pipeline("ros", "logistic", ratio=ratio)
        means.append(scores(data.ready(data.split(0.3)), pipeline).score.mean())
    assert means[1] == pytest.approx(means[0], rel=0.1)
