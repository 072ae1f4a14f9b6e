import gc
import weakref

import numpy as np
import pytest
from imblearn.over_sampling import RandomOverSampler
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from cart.data.splits import stratified_folds
from cart.evaluate.experiment import Scores
from cart.evaluate.validation import cross_validate, impute
from cart.metrics import Sweep, roc_auc
from cart.resample import oversample, smote

NAN = np.nan


def sample(seed=0, signal=1.5, gaps=0.1):
    rng = np.random.default_rng(seed)
    y = (np.arange(400) % 8 == 0).astype(int)
    X = rng.normal(size=(400, 3)) + signal * y[:, None]
    return np.where(rng.random(X.shape) < gaps, NAN, X), y


def mean_auc(folds):
    return np.mean([roc_auc(fold.y, fold.score) for fold in folds])


def test_gaps_are_filled_from_training_rows_only():
    train = np.array([[1, 0, NAN], [2, 0, NAN], [9, 1, NAN], [NAN, 3, NAN], [NAN, 4, NAN]])
    test = np.array([[NAN, NAN, NAN], [500, 4, 7]])
    for categorical in ([False, True, False], [1]):
        filled, new = impute(train, test, categorical=categorical)
        assert filled[:, 0].tolist() == [1, 2, 9, 2, 2]
        assert new.tolist() == [[2, 0, 0], [500, 4, 7]]
    assert (np.isnan(train).sum(), np.isnan(test).sum()) == (7, 3)


def test_scores_equal_those_of_a_scikit_learn_pipeline():
    X, y = sample()
    model = LogisticRegression()
    pipeline = make_pipeline(SimpleImputer(strategy="median"), LogisticRegression())
    expected = cross_val_predict(pipeline, X, y, cv=stratified_folds(y), method="predict_proba")
    for fold in cross_validate(model, X, np.array(["no", "yes"])[y]):
        np.testing.assert_allclose(fold.score, expected[fold.rows, 1])
    assert not hasattr(model, "coef_")


@pytest.mark.parametrize(
    "sampler", [oversample, smote, RandomOverSampler(random_state=0).fit_resample]
)
def test_oversampling_noise_scores_at_chance_unless_it_precedes_the_split(sampler):
    model, honest, leaky = KNeighborsClassifier(1), [], []
    for seed in range(5):
        X, y = sample(seed, signal=0, gaps=0)
        honest.append(mean_auc(cross_validate(model, X, y, sampler)))
        leaky.append(cross_val_score(model, *sampler(X, y), scoring="roc_auc").mean())
    assert np.mean(honest) == pytest.approx(0.5, abs=0.05)
    assert np.mean(leaky) > 0.75


def test_test_rows_change_neither_the_threshold_nor_each_others_scores():
    X, y = sample()
    before = cross_validate(LogisticRegression(), X, y, smote, tune="g_mean")[0]
    X[before.rows[::2]] += 40
    after = cross_validate(LogisticRegression(), X, y, smote, tune="g_mean")[0]
    assert after.threshold == before.threshold != 0.5
    np.testing.assert_array_equal(after.score[1::2], before.score[1::2])


def test_a_model_is_freed_before_the_next_is_fitted():
    alive, counts = weakref.WeakSet(), []

    class Counted(LogisticRegression):
        def fit(self, X, y):
            alive.add(self)
            counts.append(len(alive))
            return super().fit(X, y)

    gc.disable()
    try:
        cross_validate(Counted(), *sample(), tune="g_mean")
    finally:
        gc.enable()
    assert counts == [1] * 10


def test_tuning_finds_more_of_a_rare_class():
    X, y = sample(signal=0.8)
    plain, tuned = (
        np.mean([f.confusion.g_mean for f in cross_validate(LogisticRegression(), X, y, tune=goal)])
        for goal in (None, "g_mean")
    )
    assert tuned > plain + 0.1


def test_a_fold_leaves_a_margin_below_the_lowest_positive():
    class FirstColumn:
        def fit(self, X, y):
            return self

        def predict_proba(self, X):
            return np.c_[1 - X[:, 0], X[:, 0]]

    y = np.arange(100) < 20
    folds = cross_validate(FirstColumn(), np.where(y, 1, 0.25)[:, None], y, tune="g_mean")
    assert [fold.threshold for fold in folds] == [0.625] * 5


def test_the_tuned_threshold_lies_between_the_classes():
    y, score = np.array([False, False, True]), np.array([0.0, 0.25, 1.0])
    scores = Scores(y, score, Sweep.of(y, score), Sweep.of(y, score))
    assert scores.tuned_threshold("g_mean") == 1
    assert scores.tuned_threshold("g_mean", margin=True) == 0.625


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"X": np.full((400, 2), np.inf)}, "infinity"),
        ({"X": [["a"]] * 400}, "only numbers"),
        ({"y": [0, 1]}, "2 labels for 400 rows"),
        ({"tune": "luck"}, "'luck'"),
        ({"categorical": [True]}, "3 columns"),
        ({"y": ["fraud", "legit"] * 200}, "positive='fraud'"),
        ({"groups": [1, 2]}, "groups must have shape"),
    ],
)
def test_bad_input_is_named(change, cause):
    X, y = sample()
    with pytest.raises(ValueError, match=cause):
        cross_validate(LogisticRegression(), **{"X": X, "y": y, **change})


class Spy:
    """Scores rows by their first column, and notes the rows that each copy of it is shown."""

    def __init__(self, seen):
        self.note = lambda X: seen.append(X.copy())  # copies of the model share a function

    def fit(self, X, y):
        self.note(X)
        return self

    def predict_proba(self, X):
        self.note(X)
        return np.column_stack([1 - X[:, 0], X[:, 0]])


def test_no_fit_is_scored_on_its_own_rows_and_tuning_sees_no_test_row():
    seen, X = [], np.random.default_rng(0).random((400, 1))
    folds = cross_validate(Spy(seen), X, sample()[1], tune="g_mean")
    assert len(seen) == 4 * len(folds)
    for fold, shown in zip(folds, np.arange(len(seen)).reshape(-1, 4), strict=True):
        inner, tuning, train, test = (set(seen[i][:, 0]) for i in shown)
        assert test == set(X[fold.rows, 0])
        assert not inner & tuning and not (inner | tuning | train) & test


def test_each_fold_fills_a_category_with_its_commonest_code():
    seen, (X, y) = [], sample(gaps=0)
    X[:, 1] = np.resize([0, 0, 0, 1, 2, 3, 4, 5, NAN], 400)  # the median is 1 or 2
    folds = cross_validate(Spy(seen), X / [[99, 1, 1]], y, categorical=[1])
    for fold, test in zip(folds, seen[1::2], strict=True):
        assert set(test[np.isnan(X[fold.rows, 1]), 1]) == {0}


def test_the_seed_chooses_the_folds():
    first, again, other = (
        cross_validate(LogisticRegression(), *sample(), random_state=seed)[0].rows.tolist()
        for seed in (1, 1, 2)
    )
    assert first == again != other
