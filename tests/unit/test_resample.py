"""One contract over every sampler, then the cases whose answers are known."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from cart import resample
from cart.resample import ResampleWarning, adasyn, oversample, smote, tomek, undersample
from cart.resample.synthetic import quotas

RANDOM = [oversample, undersample, smote, adasyn]
every_sampler = pytest.mark.parametrize("sampler", [*RANDOM, tomek])
both_synthesisers = pytest.mark.parametrize(
    "points", [resample.smote_points, resample.adasyn_points]
)


def cloud():
    y = np.arange(200) % 8 == 3
    return np.random.default_rng(0).normal(size=(200, 3)) + y[:, None], y


def line(positives, negatives):
    """One column, positives first."""
    X = np.array([*positives, *negatives])[:, None]
    return X, np.arange(len(X)) < len(positives)


@every_sampler
def test_inputs_are_neither_modified_nor_shared(sampler):
    for X, y in (cloud(), line([0.0, 1.0], [5.0, 6.0])):
        before = X.copy(), y.copy()
        new_X, new_y = sampler(X, y)
        new_X[:], new_y[:] = 0, False
        np.testing.assert_equal((X, y), before)


@every_sampler
@pytest.mark.parametrize("names", [(0, 1), (1, 0), (7, -1), ("well", "ill"), ("no", "yes")])
@pytest.mark.parametrize("frame", [True, False])
def test_any_two_labels_in_lists_or_frames(sampler, names, frame):
    X, y = cloud()
    labels = [names[int(label)] for label in y]
    given = (pd.DataFrame(X), pd.Series(labels)) if frame else (X.tolist(), labels)
    new_X, new_y = sampler(*given)
    plain_X, plain_y = sampler(X, y)
    np.testing.assert_array_equal(new_X, plain_X, strict=True)
    assert new_y.tolist() == [names[int(label)] for label in plain_y]


@pytest.mark.parametrize("sampler", RANDOM)
def test_the_classes_end_equal_and_the_seed_fixes_the_result(sampler):
    X, y = sampler(*cloud(), random_state=1)
    assert 2 * y.sum() == len(y) == len(X)
    assert np.array_equal(X, sampler(*cloud(), random_state=1)[0])
    assert not np.array_equal(X, sampler(*cloud(), random_state=2)[0])


@pytest.mark.parametrize("sampler", RANDOM)
def test_no_seed_gives_new_rows_each_time(sampler):
    assert not np.array_equal(*(sampler(*cloud(), random_state=None)[0] for _ in range(2)))


def test_zeros_and_ones_for_every_column_are_not_taken_for_indices():
    X, y = cloud()
    with pytest.raises(ValueError, match="could be a mask or indices"):
        smote(X[:, :2], y, categorical=[0, 1])


@pytest.mark.parametrize("sampler", RANDOM)
def test_equal_classes_are_left_alone(sampler):
    np.testing.assert_equal(sampler(*line([0, 2], [1, 3])), line([0, 2], [1, 3]))


@pytest.mark.parametrize("sampler", [oversample, smote, adasyn])
def test_growing_puts_the_originals_first(sampler):
    X, y = sampler(*cloud())
    np.testing.assert_equal((X[:200], y[:200]), cloud())
    assert y[200:].all()


def test_oversampling_only_copies_positives():
    X, y = cloud()
    assert np.isin(oversample(X, y)[0][200:, 0], X[y, 0]).all()


@pytest.mark.parametrize("sampler", [undersample, tomek])
def test_shrinking_keeps_the_order_and_every_positive(sampler):
    X, y = cloud()
    new_X, new_y = sampler(X, y)
    kept = np.isin(X[:, 0], new_X[:, 0])
    np.testing.assert_equal((new_X, new_y), (X[kept], y[kept]))
    assert kept[y].all()
    assert not kept.all()


@every_sampler
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0], [math.nan]], [0, 1], r"X\[1, 0\] is NaN"),
        ([[math.inf], [0]], [0, 1], r"X\[0, 0\] is inf"),
        ([["red"], ["blue"]], [0, 1], "red"),
        ([0, 1], [0, 1], r"not \(2,\)"),
        (np.empty((0, 2)), [], "no rows"),
        ([[0], [1]], [0, 1, 1], "3 labels for 2 rows"),
        ([[0], [1]], [1, 1], r"one class: \[1\]"),
        ([[0], [1], [2]], [0, 1, 2], "3 classes"),
        ([[0], [1]], [0, math.nan], r"y\[1\] is NaN"),
    ],
)
def test_bad_rows_are_named(sampler, X, y, message):
    with pytest.raises(ValueError, match=message):
        sampler(X, y)


@pytest.mark.parametrize(
    ("samplers", "option", "value"),
    [
        (RANDOM, "random_state", -1),
        (RANDOM, "random_state", "one"),
        ([smote, adasyn], "k_neighbors", 0),
        ([smote, adasyn], "k_neighbors", 2.5),
        ([smote, adasyn, tomek], "categorical", [3]),
        ([smote, adasyn, tomek], "categorical", [True, False]),
        ([smote, adasyn, tomek], "categorical", ["colour"]),
        ([smote, adasyn, tomek], "categorical", [0, 1, 0]),
        ([smote, adasyn, tomek], "categorical", [0, 0, 1, 0]),
        ([smote, adasyn, tomek], "standardise", "no"),
    ],
)
def test_bad_options_are_named(samplers, option, value):
    for sampler in samplers:
        with pytest.raises(ValueError, match=option) as error:
            sampler(*cloud(), **{option: value})
        assert repr(value) in str(error.value)


@pytest.mark.parametrize("sampler", [smote, adasyn])
def test_three_positives_use_two_neighbours_and_say_so(sampler):
    X, y = line([0, 1, 2], range(3, 20))
    with pytest.warns(ResampleWarning, match="k=2 is used, not k=5") as caught:
        _, new_y = sampler(X, y)
    assert new_y.sum() == 17
    assert caught[0].filename == __file__


@pytest.mark.parametrize("sampler", [smote, adasyn])
def test_one_positive_is_an_error_in_the_library(sampler):
    with pytest.raises(
        ValueError, match="at least 2 rows of the rarer class, but 'ill' has only 1"
    ):
        sampler([[0], [1], [2]], ["well", "ill", "well"])


@both_synthesisers
@pytest.mark.parametrize("positives", [[], [0]])
def test_too_few_positives_are_a_note_for_the_page(points, positives):
    new = points(*line(positives, [1, 2, 3]))
    assert new.points.shape == (0, 1)
    assert "needs two positives" in new.notes[0]


@both_synthesisers
def test_nothing_is_made_when_true_is_the_commoner_class(points):
    X, y = cloud()
    new = points(X, ~y)
    assert (new.points.shape, len(new.parent), len(new.partner), new.notes) == ((0, 3), 0, 0, ())


@both_synthesisers
def test_points_need_boolean_labels(points):
    with pytest.raises(ValueError, match="True and False, not 'a'"):
        points([[0], [1]], ["a", "b"])


@both_synthesisers
def test_each_point_is_somewhere_on_the_segment_between_its_parents(points):
    X, y = cloud()
    new = points(X, y)
    way = (new.points - X[new.parent]) / (X[new.partner] - X[new.parent])
    np.testing.assert_allclose(way, way[:, [0, 0, 0]], atol=1e-9)
    assert 0 <= way.min() < 0.1 < 0.9 < way.max() <= 1
    assert y[new.parent].all()
    assert y[new.partner].all()


def test_smote_takes_an_equal_share_from_each_positive():
    X, y = cloud()
    assert np.ptp(np.bincount(resample.smote_points(X[:-3], y[:-3]).parent)[y[:-4]]) == 1


def test_smote_goes_a_uniform_way_to_any_of_the_k_nearest():
    X, y = line(2.0 ** np.arange(8), range(1000, 5000))
    new = resample.smote_points(X, y, k_neighbors=3)
    way = (new.points - X[new.parent]) / (X[new.partner] - X[new.parent])
    assert stats.kstest(way[:, 0], "uniform").statistic < 0.04
    shares = np.bincount(new.partner[new.parent == 7]) / np.sum(new.parent == 7)
    np.testing.assert_allclose(shares, [0, 0, 0, 0, 1 / 3, 1 / 3, 1 / 3], atol=0.08)


def test_chance_favours_no_row():
    X, y = line(range(6), range(6, 15))
    draws = {
        "copied": (lambda seed: oversample(X, y, random_state=seed)[0][15:, 0], 6),
        "kept": (lambda seed: undersample(X, y, random_state=seed)[0][6:, 0] - 6, 9),
        "parents": (lambda seed: resample.smote_points(X, y, random_state=seed).parent, 6),
    }
    for name, (draw, rows) in draws.items():
        tally = np.bincount(np.concatenate([*map(draw, range(300))]).astype(int), minlength=rows)
        np.testing.assert_allclose(tally, tally.mean(), rtol=0.3, err_msg=name)


@pytest.mark.parametrize(("gap", "partner"), [(0.9, 1), (1.1, 2)])
def test_a_different_category_is_as_far_as_one_standard_deviation(gap, partner):
    far = (2 * gap + math.sqrt(192 - 32 * gap**2)) / 6  # gives the positives a spread of 1
    X = np.array([[0, 0], [gap, 0], [0, 1], [far, 2], *[[9, 3]] * 8])
    new = resample.smote_points(X, np.arange(12) < 4, k_neighbors=1, categorical=[1])
    assert X[:4, 0].std() == pytest.approx(1)
    assert new.partner[new.parent == 0].tolist() == [partner]


def test_smote_interpolates_integers_in_floats():
    X, _ = smote(*line([0, 1], range(5, 15)), k_neighbors=1)
    assert ((X[12:] > 0) & (X[12:] < 1)).all()


@both_synthesisers
@pytest.mark.parametrize("categorical", [[1], [-2], [False, True, False], [0, 1, 2]])
def test_no_fraction_of_a_category(points, categorical):
    X, y = cloud()
    X = X.round() * 10
    assert set(points(X, y, categorical=categorical).points[:, 1]) <= set(X[y, 1])


def test_the_neighbours_vote_on_a_category():
    X = np.column_stack([np.arange(20), np.where(np.arange(20) == 2, 9, 4)])
    new = resample.smote_points(X, np.arange(20) < 5, k_neighbors=3, categorical=[1])
    assert 2 in new.parent
    assert (new.points[:, 1] == 4).all()


@both_synthesisers
def test_standardised_neighbours_ignore_units_and_constant_columns(points):
    X, y = cloud()
    rescaled = np.column_stack([X * [1e6, 1, 1e-6], np.full(200, 0.1)])
    partners = points(X, y, standardise=True).partner
    assert np.array_equal(points(rescaled, y, standardise=True).partner, partners)
    assert not np.array_equal(points(rescaled, y).partner, partners)


def test_standardised_tomek_ignores_units_and_returns_them_unchanged():
    X, y = cloud()
    units = np.array([1e6, 1, 1e-6])
    kept, _ = tomek(X, y, standardise=True)
    assert np.array_equal(tomek(X * units, y, standardise=True)[0], kept * units)


def test_adasyn_with_no_hard_positive_spreads_evenly_and_says_so():
    X, y = line([0, 1, 2], range(100, 106))
    assert resample.adasyn_points(X, y, k_neighbors=2).parent.tolist() == [0, 1, 2]
    with pytest.warns(ResampleWarning, match="spread evenly"):
        adasyn(X, y, k_neighbors=2)


def test_what_rounding_leaves_goes_to_the_largest_remainders():
    shares = np.array([0.0, 1, 2, 4])  # of 10: 0, 1.43, 2.86 and 5.71
    assert quotas(shares, 10, np.random.default_rng(0)).tolist() == [0, 1, 3, 6]


def test_adasyn_quotas_do_not_round_away():
    X, _ = adasyn(*line([1, 3, 5], [0, 2, 4, 6]), k_neighbors=2)
    assert len(X) == 8


@pytest.mark.parametrize("seed", range(10))
def test_adasyn_partners_are_positives_only(seed):
    (point,) = resample.adasyn_points(*line([0, 1], [2, 3, 4]), random_state=seed).points
    assert 0 <= point[0] <= 1


def test_tomek_does_not_take_a_duplicate_for_the_row_itself():
    X, y = line([0], [0, 5, 6])
    assert resample.tomek_links(X, y).tolist() == [[1, 0]]
    np.testing.assert_equal(tomek(X, y), line([0], [5, 6]))


@pytest.mark.parametrize("positives", [[], [0, 1]])
def test_no_links(positives):
    assert resample.tomek_links(*line(positives, [5, 6, 7])).shape == (0, 2)
