import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cart.data.splits import stratified_folds, stratified_split


@settings(derandomize=True, deadline=None)
@given(st.integers(7, 40), st.integers(7, 200), st.integers(2, 7), st.integers(0, 99))
def test_folds_test_each_row_once_and_are_even(positives, negatives, folds, seed):
    y = np.random.default_rng(seed).permutation([1] * positives + [0] * negatives)
    splits = stratified_folds(y, folds, seed)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(y)))
    for train, test in splits:
        assert sorted([*train, *test]) == list(range(len(y)))
    assert np.ptp([y[test].sum() for _, test in splits]) <= 1
    assert np.ptp([len(test) for _, test in splits]) <= 1


@pytest.mark.parametrize(
    ("share", "held_out"), [(0.25, (2, 23)), (0.001, (1, 1)), (0.999, (7, 91))]
)
def test_a_split_keeps_both_classes_on_both_sides(share, held_out):
    y = np.array(["ill"] * 8 + ["well"] * 92)
    train, test = stratified_split(y, share)
    assert sorted([*train, *test]) == list(range(100))
    assert ((y[test] == "ill").sum(), (y[test] == "well").sum()) == held_out


def test_the_seed_fixes_the_split():
    y = [0, 0, 0, 1] * 20
    first, again, other = (stratified_split(y, 0.25, seed)[1].tolist() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("split", "arguments", "cause"),
    [
        (stratified_folds, ([0] * 9 + [1] * 3, 5), "class 1 has 3"),
        (stratified_folds, ([0, 1] * 9, 1), "folds must be .* not 1"),
        (stratified_split, ([0, 0, 1],), "class 1 has 1"),
        (stratified_split, ([0, 0, 0],), "only one class"),
        (stratified_split, ([0, 1] * 9, 1.5), "not 1.5"),
        (stratified_split, ([0, 1] * 9, 0.5, -1), "not -1"),
    ],
)
def test_bad_input_is_named(split, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        split(*arguments)


def test_the_seed_fixes_the_folds():
    y = [0, 0, 0, 1] * 20
    first, again, other = (stratified_folds(y, 4, seed)[0][1].tolist() for seed in (1, 1, 2))
    assert first == again != other
