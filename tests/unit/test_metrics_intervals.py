"""A 95% interval should hold the truth about 95 times in 100."""

import itertools
import math

import numpy as np
import pytest

from cart.metrics import METRICS, Confusion, Confusions, interval, wilson
from cart.metrics.confusion import CELLS


def test_30_of_40_positives_found():
    assert np.round(wilson(30, 40), 3).tolist() == [0.598, 0.858]
    found = Confusion(tp=30, fn=10, fp=7, tn=500)
    assert interval(found, "recall") == wilson(30, 40)
    assert interval(found, "recall", prevalence=0.001) == pytest.approx(wilson(30, 40))


def test_wilson_on_arrays_reaches_both_ends_exactly():
    trials = np.arange(1, 500, dtype=np.int32) * 997
    assert (wilson(trials, trials)[1] == 1).all()
    assert (wilson(trials * 0, trials)[0] == 0).all()
    assert wilson(trials // 2, trials)[0][-1] == wilson(int(trials[-1] // 2), int(trials[-1]))[0]
    assert np.isnan(wilson(0, 0)).all()


@pytest.mark.parametrize("metric", METRICS)
def test_an_interval_holds_its_estimate_even_with_empty_cells(metric):
    for tp, fn, fp, tn in itertools.product([0, 1, 9], repeat=4):
        confusion = Confusion(tp=tp, fn=fn, fp=fp, tn=tn)
        estimate, (low, high) = getattr(confusion, metric), interval(confusion, metric)
        if math.isnan(estimate):
            assert np.isnan([low, high]).all()
        else:
            assert low <= estimate <= high < math.inf
            assert low < high


@pytest.mark.parametrize("prevalence", [None, 0.005])
@pytest.mark.parametrize(
    "truth",
    [
        Confusion(tp=30, fn=10, fp=100, tn=1860),
        Confusion(tp=3, fn=12, fp=8, tn=977),
        Confusion(tp=50, fn=10, fp=15, tn=25),
    ],
    ids=["rare", "scarce", "common"],
)
def test_coverage(truth, prevalence):
    chances = np.array([truth.tp, truth.fn, truth.fp, truth.tn]) / truth.total
    draws = np.random.default_rng(0).multinomial(truth.total, chances, size=800)
    samples = [Confusion(tp=tp, fn=fn, fp=fp, tn=tn) for tp, fn, fp, tn in draws]
    target = truth.at_prevalence(prevalence) if prevalence else truth
    for metric in METRICS:
        if prevalence and metric in ("prevalence", "baseline"):
            continue  # given, not measured
        low, high = np.transpose([interval(sample, metric, prevalence) for sample in samples])
        held = (low <= getattr(target, metric)) & (getattr(target, metric) <= high)
        assert 0.92 <= held.mean() <= 0.985, metric


@pytest.mark.parametrize("metric", ["f1", "mcc", "g_mean", "markedness", "lr_positive"])
def test_with_many_cases_an_interval_spans_the_middle_95_percent_of_repeats(metric):
    cells = np.array([3000, 1000, 9000, 187_000])
    draws = np.random.default_rng(0).multinomial(cells.sum(), cells / cells.sum(), size=40_000)
    repeats = getattr(Confusions(**dict(zip(CELLS, draws.T, strict=True))), metric)
    found = interval(Confusion(**dict(zip(CELLS, cells, strict=True))), metric)
    assert np.ptp(found) == pytest.approx(np.ptp(np.quantile(repeats, [0.025, 0.975])), rel=0.03)
