import argparse
import io
import json
import subprocess
import sys

import numpy as np
import pytest

from cart import RandomForest
from cart.cli import compare as command
from cart.evaluate.comparison import compare, compare_steps
from cart.evaluate.decision import Costs
from cart.evaluate.remedies import REMEDIES, model_for, own_remedy
from cart.evaluate.validation import cross_validate
from cart.resample import smote

QUICK = {"trees": 5, "folds": 3}


def sample(rows=300, every=10, signal=1.5, seed=0):
    rng = np.random.default_rng(seed)
    y = (np.arange(rows) % every == 0).astype(int)
    X = np.c_[rng.normal(size=(rows, 2)) + signal * y[:, None], rng.integers(0, 3, rows)]
    X[::17, 1:] = np.nan
    return X, y


@pytest.fixture(scope="module")
def weak_trees():
    return compare(*sample(2000, 20, signal=1.0), [2], trees=10, depth=3, leaf=20)


def test_plain_equals_cross_validating_a_forest(weak_trees):
    forest = model_for("plain", n_estimators=10, max_depth=3, min_samples_leaf=20)
    folds = cross_validate(forest, *sample(2000, 20, signal=1.0), tune="g_mean", categorical=[2])
    tuned = weak_trees.remedies["plain"].tuned
    assert tuned["recall"].folds == tuple(fold.confusion.recall for fold in folds)
    assert tuned["threshold"].folds == tuple(fold.threshold for fold in folds)


def test_an_own_remedy_is_compared_like_any_other():
    seen = []

    def balance(X, y, rng):
        seen.append(len(y))
        return smote(X, y, standardise=True)

    remedies = ["smote", own_remedy(balance, "mine", "Mine")]
    results = compare(*sample(), **QUICK, remedies=remedies).remedies
    assert list(results) == ["plain", "smote", "mine"]
    assert results["mine"].as_dict() == results["smote"].as_dict() | {"label": "Mine"}
    assert results["mine"].half["brier"] != results["plain"].half["brier"]
    assert seen == [140, 200] * 3  # never a test row, nor a row that tunes the threshold


def test_two_remedies_cannot_share_a_name():
    with pytest.raises(ValueError, match="two remedies are named 'plain'"):
        compare(*sample(), remedies=[own_remedy(smote, "plain")])


def test_baselines(weak_trees):
    majority, coin = (weak_trees.baselines[name].half for name in ("majority", "coin"))
    assert majority["accuracy"].mean == pytest.approx(0.95)
    assert majority["average_precision"].mean == coin["precision"].mean == pytest.approx(0.05)
    assert (majority["recall"].mean, coin["g_mean"].mean) == (0, 0.5)
    assert str(majority["precision"]) == "undefined"


def test_the_verdict_tells_a_real_gain_from_noise(weak_trees):
    at_half, tuned = weak_trees.verdict.split("G-mean at tuned thresholds")
    assert "clearly higher" in at_half
    assert REMEDIES["rus"].label in at_half
    assert "within noise" in tuned
    assert "better than chance" in compare(*sample(signal=0), trees=5).verdict


def test_output_is_plain_data(weak_trees):
    data = json.loads(json.dumps(weak_trees.as_dict(), allow_nan=False))
    assert list(data["remedies"]) == list(REMEDIES)
    recall = data["remedies"]["smote"]["tuned"]["recall"]
    assert recall["spread"] == pytest.approx(np.std(recall["folds"], ddof=1))
    assert data["baselines"]["majority"]["half"]["precision"]["mean"] is None
    rows = weak_trees.as_rows("half")
    assert len(rows) == 1 + len(REMEDIES) + 3
    assert {len(row) for row in rows} == {len(rows[0])}
    assert not any("nan" in cell for row in rows for cell in row)


def test_progress_rises_to_one_and_the_input_is_untouched():
    X, y = sample()
    progress = list(compare_steps(X, y, **QUICK))
    assert np.diff([0, *progress, 1]).min() >= -1e-12
    assert np.diff([0, *progress, 1]).max() < 0.05
    np.testing.assert_array_equal(X, sample()[0])


@pytest.mark.parametrize(("folds", "positives"), [(2, 6), (3, 5), (5, 5)])
def test_the_fewest_positives_allowed(folds, positives):
    X, _ = sample(60)
    notes = compare(X, np.arange(60) < positives, trees=2, folds=folds).notes
    assert any("rough" in note for note in notes)
    with pytest.raises(ValueError, match=f"class True has {positives - 1}"):
        compare(X, np.arange(60) < positives - 1, folds=folds)


def test_a_common_positive_class_and_useless_features_still_give_a_result():
    comparison = compare(np.ones((60, 1)), np.arange(60) >= 10, **QUICK)
    assert any("commoner" in note for note in comparison.notes)
    assert "better than chance" in comparison.verdict


def test_a_large_table_keeps_its_rare_rows_and_its_scores_stay_probabilities():
    X, y = sample(6000, 100, signal=2)
    seen = []
    spy = own_remedy(lambda X, y, rng: seen.append((len(y), y.sum())) or (X, y))
    options = {"folds": 3, "trees": 20, "leaf": 5, "remedies": [spy, "rus"]}
    thin = compare(X, y, **options, max_rows=500)
    assert seen == [(500, 28), (500, 40)] * 3
    assert any("about 500 of its 4,000" in note for note in thin.notes)
    full = compare(X, y, **options, max_rows=None)
    for name in ("plain", "own", "rus"):
        less, more = thin.remedies[name].half, full.remedies[name].half
        assert less["average_precision"].pooled > 0.85 * more["average_precision"].pooled
        assert less["brier"].pooled == pytest.approx(more["brier"].pooled, rel=0.25)


@pytest.mark.parametrize("option", [{"trees": 0}, {"folds": 1}, {"goal": "recall"}, {"k": 0}])
def test_bad_options_are_named(option):
    with pytest.raises(ValueError, match=f"{next(iter(option))} must be"):
        compare(*sample(), **option)


def test_the_table_reader_is_not_loaded_until_it_is_used():
    code = "import sys, cart.evaluate.comparison; print('cart.data.table' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.fixture
def run(tmp_path):
    X, y = sample()
    labels = ["well", "ill\x1b[2J\x9b"]
    rows = [f"{a},{b},{c},{i},{labels[i]}" for (a, b, c), i in zip(X.tolist(), y, strict=True)]
    path = tmp_path / "table.csv"
    path.write_text("\n".join(["a,b,c,co\x07py,class", *rows]), encoding="utf-8")

    def run(*words):
        parser = argparse.ArgumentParser()
        command.add_arguments(parser)
        return command.run(parser.parse_args([str(path), "--trees=5", "--folds=3", *words]))

    return run


def test_the_command_prints_the_librarys_numbers_as_json(run, capsys):
    assert run("--json", "--drop", "4") == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed.pop("table")["columns"] == ["a", "b", "c"]
    assert printed == compare(*sample(), **QUICK).as_dict()


def test_the_command_prints_tables_and_no_control_characters(run, capsys):
    assert run() == 0
    out, err = capsys.readouterr()
    assert all(out.count(f"\n{remedy.label} ") >= 3 for remedy in REMEDIES.values())
    assert "give away the label" in out
    assert "ill\\x1b[2J\\x9b" in out
    assert out.replace("\n", "").isprintable()
    assert err == ""


def test_the_bar_shows_in_a_terminal_and_ascii_output_does_not_fail(run, monkeypatch):
    terminal, output = io.StringIO(), io.TextIOWrapper(io.BytesIO(), "ascii")
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(sys, "stdout", output)
    assert run() == 0
    assert "Comparing" in terminal.getvalue()


def test_the_command_says_how_to_choose(run):
    with pytest.raises(ValueError, match=r"'c' has 3 values.*--positive VALUE"):
        run("--target", "c")


def test_the_command_tunes_for_costs_and_passes_on_the_ratio_and_calibration(run, capsys):
    words = ["--drop=4", "--miss=25000", "--false-alarm=800", "--capacity=20%"]
    assert run(*words, "--json", "--goal=cost", "--ratio=0.5", "--calibrate") == 0
    printed = json.loads(capsys.readouterr().out)
    del printed["table"]
    options = {"goal": Costs(25_000, 800, 0.2), "ratio": 0.5, "calibrate": True}
    assert printed == compare(*sample(), **QUICK, **options).as_dict()
    assert run(*words) == 0  # costs imply the goal
    assert capsys.readouterr().out.count("Cost per case") >= 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--goal=cost", "--miss=5"], "needs both"),
        (["--goal=f1", "--miss=5"], "not with --goal f1"),
        (["--miss=-5", "--false-alarm=1"], "cost of a miss"),
        (["--ratio=0"], "ratio must be"),
    ],
)
def test_impossible_costs_and_ratios(run, words, cause):
    with pytest.raises(ValueError, match=cause):
        run(*words)


def test_the_result_does_not_depend_on_the_number_of_workers(run, capsys):
    printed = []
    for workers in (1, 3):
        assert run("--json", "--drop=4", "--calibrate", f"--workers={workers}") == 0
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1]


def test_folds_are_shown_as_they_end_and_a_smaller_forest_tunes_them(monkeypatch):
    shown, sizes, grow = [], [], RandomForest._grow
    monkeypatch.setattr(
        RandomForest,
        "_grow",
        lambda self, *rows: sizes.append(self.n_estimators) or grow(self, *rows),
    )
    comparison = compare(
        *sample(),
        trees=40,
        folds=2,
        remedies=[],
        watch=lambda label, fold: shown.append((label, fold.confusion.recall, len(sizes))),
    )
    assert sizes == [30, 40] * 2
    recalls = comparison.remedies["plain"].tuned["recall"].folds
    assert shown[::2] == [("Plain", recalls[0], 2), ("Plain", recalls[1], 4)]
    sizes.clear()
    compare(*sample(1000, 100), trees=120, folds=2, remedies=[])
    assert sizes[0] > 80  # or no threshold could lie as low as the prevalence
