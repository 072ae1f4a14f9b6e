"""`cart-lab decide`: its numbers, its report and its rows."""

import csv
import json
import re
import shlex
from html import unescape
from html.parser import HTMLParser

import numpy as np
import pytest

from cart.cli import main
from cart.data.table import read_sheet
from cart.evaluate import Cache, Pipeline
from cart.figures.decision.rows import cell_html, explain, rows_in
from cart.figures.decision.study import study_model
from cart.scene.formats import amount, readable
from cart.steps import finish

COSTS = ("--miss", "25000", "--false-alarm", "900")
FEW = ("--trees", "8")
HOSTILE = "<script>alert(1)</script>"


def columns(rows=800, seed=0):
    rng = np.random.default_rng(seed)
    heat, noise = rng.normal(size=(2, rows)).round(4)
    failed = (heat + 0.4 * rng.normal(size=rows) > 1.5).astype(int)
    return {"heat": heat, "noise": noise, "site": rng.choice(["a", "b"], rows), "failed": failed}


@pytest.fixture
def decide(tmp_path, capsys, monkeypatch):
    """Runs the command on these columns. Gives its JSON, or else its error."""
    monkeypatch.chdir(tmp_path)

    def run(table, *options):
        with open("t.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([table, *zip(*table.values(), strict=True)])
        failed = main(["decide", "t.csv", "--json", *options])
        out, error = capsys.readouterr()
        return error if failed else json.loads(out)

    return run


def read_rows():
    with open("rows.csv", newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_the_rows_bear_out_the_decision(decide):
    table = columns()
    found = decide(table, *COSTS, *FEW, "--rows", "rows.csv", "--by", "site")
    rows = read_rows()
    assert [float(row["heat"]) for row in rows] == table["heat"].tolist()
    assert all((float(r["score"]) >= found["threshold"]) == (r["call"] == "flag") for r in rows)
    for cell, outcome in {"tp": "found", "fn": "missed", "fp": "false alarm"}.items():
        assert found["at_threshold"][cell] == sum(row["outcome"] == outcome for row in rows)
        in_b = [row for row in rows if (row["outcome"], row["site"]) == (outcome, "b")]
        assert found["by"]["b"][cell] == len(in_b)
    held_out = found["held_out"]
    assert found["cost_per_case"] == (25000 * held_out["fn"] + 900 * held_out["fp"]) / 800
    assert found["importance"]["heat"] > 0.4 > 0.1 > abs(found["importance"]["noise"])


def test_noise_saves_nothing_and_says_so(decide):
    table = columns() | {"heat": columns(seed=1)["heat"]}
    found = decide(table, *COSTS, *FEW, "--remedy", "smote", "--leaf", "1")
    assert "not rank these rows clearly better than chance" in found["warnings"][0]
    assert found["saving_on_all_interval"][0] <= 0


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e6, 3e7), (1e-9, 0), (-40, 600)])
def test_own_scores_on_any_scale_and_either_way_round(decide, scale, shift):
    table = columns()
    y, score = table["failed"] == 1, table["heat"] * scale + shift
    found = decide({"failed": table["failed"], "risk": score}, *COSTS, "--score", "risk")
    way = np.sign(scale)
    costs = [
        25000 * (y & (way * score < way * t)).sum() + 900 * (~y & (way * score >= way * t)).sum()
        for t in [found["threshold"], *score]
    ]
    assert costs[0] == min(costs)
    assert "importance" not in found and found["brier"] is None
    assert any("wrong way" in warning for warning in found["warnings"]) == (scale < 0)
    assert found["flag"] == ("at or below" if scale < 0 else "at or above")
    assert readable(found["threshold"], 17) in found["rule"]


def test_a_capacity_holds_even_where_scores_tie(decide):
    table = columns()
    table["risk"] = (1 / (1 + np.exp(3 - 2 * table["heat"]))).round(1)
    found = decide(table, *COSTS, "--score", "risk", "--capacity", "5%")
    assert 0.02 < (table["risk"] >= found["threshold"]).mean() <= 0.05
    assert found["brier"] == pytest.approx(((table["risk"] - table["failed"]) ** 2).mean())
    none = decide(table, *COSTS, "--score", "risk", "--capacity", "0.0001")
    assert none["flag"] == "none" and none["threshold"] > table["risk"].max()
    assert none["cost_per_case"] == pytest.approx(25000 * table["failed"].mean())


def test_rows_with_no_label_are_called_and_rows_with_no_score_are_not(decide):
    table = columns()
    truth, table["failed"] = table["failed"], [*table["failed"][:600], *[""] * 200]
    decide(table, *COSTS, *FEW, "--rows", "rows.csv")
    new = read_rows()[600:]
    flagged = np.array([row["call"] == "flag" for row in new])
    assert {row["outcome"] for row in new} == {""}
    assert flagged[truth[600:] == 1].mean() > 0.7 > 0.3 > flagged.mean()

    table["heat"] = ["", *table["heat"][1:]]
    found = decide(table, *COSTS, "--score", "heat", "--target", "failed", "--rows", "rows.csv")
    assert [row["call"] == "" for row in read_rows()] == [True] + [False] * 799
    assert "1 of the rows with no score" in " ".join(found["notes"])


def test_in_a_log_only_earlier_rows_train_and_choose(decide):
    table = {
        "day": np.datetime64("2020-01-01") + np.arange(800).astype("timedelta64[D]"),
        **columns(),
    }
    found = decide(table, *COSTS, *FEW, "--rows", "rows.csv")
    unscored = [row["score"] == "" for row in read_rows()]
    assert unscored[0] and unscored == sorted(unscored, reverse=True)
    quoted, scored = (
        sum(found[part][cell] for cell in ("tp", "fn", "fp", "tn"))
        for part in ("held_out", "at_threshold")
    )
    assert quoted < scored == unscored.count(False)


def test_a_drifting_log_with_bursts_of_alarms_does_not_pass_for_a_signal(decide):
    warned = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        drift = rng.normal(size=1500).cumsum().round(3)
        alarm = (rng.permutation(100) < 14).repeat(15).astype(int)
        table = {
            "day": np.datetime64("2020-01-01") + np.arange(1500).astype("timedelta64[D]"),
            "risk": drift,
            "y": alarm,
        }
        warned.append(" ".join(decide(table, *COSTS, "--score", "risk")["warnings"]))
    assert sum("better than chance" in warnings for warnings in warned) >= 8


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.attributes = set(), set()
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.names.add(tag)
        self.attributes |= {name for name, _ in attributes}


@pytest.mark.parametrize("options", [FEW, ("--score", HOSTILE, "--capacity", "0.07")])
def test_the_report_is_inert_and_its_command_gives_its_numbers(decide, tmp_path, capsys, options):
    heat, noise, site, failed = columns().values()
    table = {HOSTILE: heat, "-x": noise, '"><img src=x>': np.where(site == "a", "=1+1", HOSTILE)}
    table["@score"], table["score"] = noise.round(), np.where(failed, "-<b>", "ok")
    found = decide(table, *COSTS, *options, "--report", "r.html", "--rows", "rows.csv")
    html = (tmp_path / "r.html").read_text("utf-8")
    tags = Tags(html)
    assert "svg" in tags.names and not tags.names & {"script", "img", "link", "a", "button"}
    assert not tags.attributes & {"src", "href"} and "url(" not in html
    assert HOSTILE in unescape(html) and found["rule"] in unescape(html)
    assert f"<b>{amount(found['cost_per_case'])}</b>" in html

    rows = read_rows()
    assert list(rows[0])[1:6] == ["'-x", '"><img src=x>', "'@score", "score", "decided score"]
    assert {row['"><img src=x>'] for row in rows} == {"'=1+1", HOSTILE}
    assert [float(row["'-x"]) for row in rows] == noise.tolist()

    command = shlex.split(unescape(re.search("<pre>(.*)</pre>", html)[1]))
    assert main([*command[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out) | {"table": 0} == found | {"table": 0}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--miss", "-5"), "cost of a miss must be from 0"),
        (("--false-alarm", "nan"), "must be a number"),
        (("--capacity", "5"), "cannot be 500%"),
        (("--score", "site"), "'site' holds text"),
        (("--score", "absent"), "no column 'absent'"),
        (("--score", "heat", "--drop", "noise"), "fits nothing"),
        (("--by", "failed"), "is the target"),
        (("--trees", "0"), "--trees must be"),
        (("--ratio", "7"), "ratio"),
        (("--rows", "t.csv"), "would be overwritten"),
        (("--report", "absent/r.html"), "folder that exists"),
    ],
)
def test_errors_name_their_cause(decide, options, words):
    assert words in decide(columns(), *COSTS, "--target", "failed", *options)


def test_the_text_leads_with_the_rule(decide, capsys):
    found = decide(columns() | {"leak": columns()["failed"]}, *COSTS, *FEW, "--target", "failed")
    assert main(["decide", "t.csv", *COSTS, *FEW, "--target", "failed"]) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert text.index("Warning: The label is given away by 'leak'") < text.index(found["rule"])


@pytest.mark.parametrize("model", ["forest", "gradient"])
def test_a_cells_rows_and_why_each_got_its_score(model):
    rows = zip(*columns().values(), strict=True)
    sheet = read_sheet(
        ("heat,noise,site,failed\n" + "\n".join(map(",".join, map(np.array, rows)))).encode()
    )
    table, pipeline = sheet.table(), Pipeline(model=model, trees=12)
    study = finish(study_model(Cache(), "t", sheet, table, tuple(table.columns), pipeline, 0))
    cells = {cell: rows_in(study, 0.2, cell) for cell in ("tp", "fn", "fp", "tn")}
    assert sorted(np.concatenate(list(cells.values()))) == list(range(800))
    assert table.y[cells["fn"]].all() and study.scored.score[cells["fn"]].max() < 0.2
    row = cells["tp"][9]
    typical, added = finish(explain(study, row))
    assert typical + sum(added.values()) == pytest.approx(study.scored.score[row])
    assert next(iter(added)) == "heat"

    why = finish(cell_html(study, 0.2, "tp", 9)).split("data-why")[1].replace("−", "-")
    assert f"Why line {row + 2} " in why and f"heat = {table.X[row, 0]}" in why
    end, start = map(float, re.findall(r"scores (\d\.\d+)", why)[:2])
    assert start + sum(map(float, re.findall(r"<td>(.*?)</td>", why))) == pytest.approx(end)


@pytest.mark.parametrize(
    ("value", "text"),
    [(36130.4, "36,130"), (-0.000012341, "−0.00001234"), (0, "0"), (2.5, "2.5"), (3e20, "3e+20")],
)
def test_numbers_are_readable(value, text):
    assert readable(value) == text
