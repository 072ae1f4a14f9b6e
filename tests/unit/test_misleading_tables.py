"""The library, the command and the lab give the one right answer on tables that mislead."""

import html
import io
import json
import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

from cart import RandomForest, read_table
from cart.cli import main
from cart.evaluate.comparison import compare, compare_steps
from cart.evaluate.encoding import Encoding
from cart.evaluate.validation import cross_validate
from cart.metrics import roc_auc
from cart.worker import compare as in_the_lab
from cart.worker.bridge import Bridge
from tests.support import ROOT
from tests.unit.test_figures import ask, chips_of, printed_by
from tests.unit.test_new_rows import made_up, random_mixes, read

SHARED = ROOT.parent / "shared" / "tables"


def quickly(table, **options):
    return compare(table.X, table.y, table.categorical, trees=10, remedies=["rus"], **options)


def area(comparison):
    return comparison.remedies["plain"].half["roc_auc"].pooled


def mean_auc(folds):
    return np.mean([roc_auc(fold.y, fold.score) for fold in folds])


def test_the_comparison_finds_chance_under_every_mix():
    results = [quickly(table) for _, table in random_mixes(2, signal=0)]
    assert abs(np.mean([area(result) for result in results]) - 0.5) < 0.035
    assert sum(result.chance.is_beaten for result in results) <= 2  # 5% of 16, give or take


def test_the_comparison_finds_skill_under_every_mix():
    for faults, table in random_mixes(3, signal=3):
        result = quickly(table)
        assert area(result) > 0.8 and "beat chance" in result.verdict, faults


@pytest.mark.parametrize(("fault", "role"), [("subjects", "groups"), ("order", "time")])
def test_cross_validate_follows_the_table_unless_told_otherwise(fault, role):
    table = read(made_up(np.random.default_rng(0), [fault]))
    validate = partial(cross_validate, RandomForest(10), table.X)
    followed = mean_auc(validate(table.y))
    assert followed < 0.65 < mean_auc(validate(table.y, **{role: False}))
    named = {role: table.groups if role == "groups" else table.times}
    assert mean_auc(validate(np.asarray(table.y), **named)) == followed


def many_levels(seed, effect, rows=3000):
    rng = np.random.default_rng(seed)
    level, noise = rng.integers(40, size=rows), rng.normal(size=(rows, 3))
    log_odds = effect * rng.normal(size=40)[level] + rng.logistic(size=rows)
    return np.c_[level, noise], log_odds > np.quantile(log_odds, 0.93)


def test_forty_categories_do_as_well_as_one_hot_columns():
    ours, theirs = [], []
    for seed in range(2):
        X, y = many_levels(seed, effect=1.3)
        one_hot = np.c_[np.eye(40)[X[:, 0].astype(int)], X[:, 1:]]
        ours.append(mean_auc(cross_validate(RandomForest(30), X, y, categorical=[0], folds=3)))
        peer = RandomForestClassifier(30, random_state=0)
        theirs.append(mean_auc(cross_validate(peer, one_hot, y, folds=3)))
    assert np.mean(ours) > np.mean(theirs) - 0.01


def test_ordering_categories_gives_no_skill_on_noise():
    tables = (many_levels(seed, effect=0, rows=600) for seed in range(12))
    areas = [mean_auc(cross_validate(RandomForest(10), X, y, categorical=[0])) for X, y in tables]
    assert abs(np.mean(areas) - 0.5) < 0.035


def test_a_category_that_training_never_met_counts_as_the_commonest():
    codes = np.repeat([3.0, 5.0, 9.0], [20, 30, 20])
    y = np.r_[np.ones(20), np.zeros(30), np.arange(20) % 2] == 1
    encoding = Encoding.learn(codes[:, None], y, [True])
    new = np.array([[5], [9], [3], [4], [99], [np.nan]])
    assert encoding.apply(new)[:, 0].tolist() == [0, 1, 2, 0, 0, 0]


@pytest.fixture
def command(capsys):
    def run(path, *words):
        status = main(["compare", str(path), "--trees=10", "--json", *words])
        out, err = capsys.readouterr()
        return err if status else json.loads(out)

    return run


class Lab:
    def __init__(self, path):
        self.bridge = Bridge()
        request = json.dumps({"do": "table", "source": "own", "name": path.name})
        assert self.bridge.call(request, path.read_bytes()) == "{}"

    def ask(self, do, settings=None, **picks):
        state = {
            "settings": {"source": "own", "trees": 10, **(settings or {})},
            "work": {"picks": {"own": picks}},
        }
        more = {"draw": {"figure": "lab", "ticket": 0}, "compare": {"ticket": 0}}.get(do, {})
        return ask(self.bridge, do=do, **state, **more)

    def verdict(self, **picks):
        return re.sub(
            r"\s+", " ", html.unescape(re.sub("<.*?>", " ", self.ask("compare", **picks)["html"]))
        )


@pytest.fixture(autouse=True)
def small_forests_in_the_lab(monkeypatch):
    monkeypatch.setattr(in_the_lab, "compare_steps", partial(compare_steps, trees=10))


@pytest.mark.parametrize(("fault", "role"), [("subjects", "group"), ("order", "time")])
def test_the_lab_and_the_command_agree_and_either_can_turn_a_rule_off(
    fault, role, tmp_path, command
):
    path = tmp_path / "noise.csv"
    made_up(np.random.default_rng(1), [fault], rows=300).to_csv(path, index=False)
    lab, printed, off = Lab(path), command(path), command(path, f"--{role}", "none")
    assert (printed["beats_chance"], off["beats_chance"]) == (False, True)
    shown = lab.verdict()
    assert printed["verdict"] in shown and printed["split"] in shown
    assert off["verdict"] in lab.verdict(**{role: "none"})
    assert command(path, f"--{role}", printed["table"][role]) == printed
    honest, leaky = (chips_of(lab.ask("draw", **picks)).expected for picks in ({}, {role: "none"}))
    assert honest["roc_auc"] < leaky["roc_auc"] - 0.1


def test_both_verdicts_warn_of_a_column_that_gives_the_label_away(tmp_path, command):
    frame = made_up(np.random.default_rng(0), rows=300)
    frame.insert(0, "repair bill", 250 * frame.fault)
    frame.to_csv(path := tmp_path / "leak.csv", index=False)
    verdict = command(path, "--target=fault")["verdict"]
    assert "give away the label" in verdict and "repair bill" in verdict
    assert verdict in Lab(path).verdict(target="fault")


def workbook(rows=200):
    """Two sheets; the second has subjects, categories, and dates that read two ways."""
    rng = np.random.default_rng(0)
    frame = made_up(rng, ["subjects"], signal=2, rows=rows)
    frame.insert(0, "due", [f"{d:02}/{m:02}/2026" for d, m in rng.integers(1, 13, (rows, 2))])
    frame.insert(0, "ward", np.array(list("MAZB"))[np.digitize(frame.a, [-1, 0, 1])])
    with pd.ExcelWriter(data := io.BytesIO(), engine="openpyxl") as book:
        pd.DataFrame({"About": ["Made up"]}).to_excel(book, sheet_name="Notes", index=False)
        frame.to_excel(book, sheet_name="Visits", index=False)
    return data.getvalue()


def test_the_sheet_and_the_dates_are_asked_for_and_a_script_keeps_the_answers(
    tmp_path, command, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "book.xlsx").write_bytes(workbook())
    assert "Use --sheet NAME" in command(path)
    assert "--dates day-first or --dates month-first" in command(path, "--sheet=2")
    assert command(path, "--sheet=visits", "--dates=day-first")["beats_chance"]

    lab, picks = Lab(path), {}
    for name, answer in [("sheet", "Visits"), ("dates", "month-first")]:
        chooser = lab.ask("draw", **picks)["scene"]["extras"]["chooser"]
        assert f'data-pick="{name}"><option value="" selected>' in chooser
        assert f'<option value="{answer}"' in chooser
        picks[name] = answer
    for use in ("all", "two"):
        chips = chips_of(lab.ask("draw", {"use": use}, **picks))
        assert printed_by(lab.ask("script", {"use": use}, **picks)["text"], capsys) == chips
    chooser = lab.ask("draw", sheet="Notes")["scene"]["extras"]["chooser"]
    assert 'data-pick="sheet"' in chooser  # a sheet with no table can be left again


def test_too_few_subjects_is_said_in_the_table_s_words_and_can_be_undone(tmp_path, command):
    frame = made_up(np.random.default_rng(0), rows=300)
    frame.insert(0, "site", np.where(frame.fault, "north", np.resize(["east", "west"], 300)))
    frame.to_csv(path := tmp_path / "sites.csv", index=False)
    assert "'site' groups of each class" in command(path, "--group=site")
    scene = Lab(path).ask("draw", group="site")["scene"]
    assert "groups of each class" in scene["html"]["panels"]
    assert '<option value="site" selected>' in scene["extras"]["chooser"]


@pytest.mark.skipif(not SHARED.is_dir(), reason="the tables are not part of the project")
class TestFilesAsPeopleBringThem:
    @pytest.mark.parametrize("name", ["joined-index", "filtered-index", "copies", "visits", "log"])
    def test_noise(self, name, command):
        printed, table = command(path := SHARED / f"{name}.csv"), read_table(path)
        assert not printed["beats_chance"]
        assert printed["remedies"]["plain"]["half"]["roc_auc"]["mean"] < 0.65
        assert printed["verdict"] in Lab(path).verdict()
        assert mean_auc(cross_validate(RandomForest(10), table.X, table.y)) < 0.65

    @pytest.mark.parametrize(("name", "least"), [("few-cells", 0.87), ("few-positives", 0.7)])
    def test_signal(self, name, least, command):
        printed = command(path := SHARED / f"{name}.csv")
        assert printed["remedies"]["plain"]["half"]["roc_auc"]["mean"] > least
        assert "beat chance" in printed["verdict"] and "could hide" in printed["verdict"]
        assert printed["verdict"] in Lab(path).verdict()

    def test_dates(self, command):
        iso, *others = (command(SHARED / f"dates-{way}.csv") for way in ("iso", "dmy", "words"))
        assert [other["remedies"] for other in others] == [iso["remedies"]] * 2

    def test_values(self, command):
        table = read_table(SHARED / "lab-values.csv")
        assert "NA" in table.categories["country"] and "crp" not in table.categories
        assert sorted(table.categories["genotype"]) == ["AA", "Aa", "aa"]
        assert not np.isnan(table.X).any() and table.X[:, 2].min() < 0.5
        assert 8310 in read_table(SHARED / "thousands.csv").X[:, 0]
        assert "Choose the target" in command(path := SHARED / "label-first.csv")
        assert "Choose the target" in Lab(path).ask("draw")["scene"]["html"]["panels"]
