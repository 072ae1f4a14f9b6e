"""From a table to a decision, with only the page."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.pages import FigureOnPage, python, run_code

COSTS = ("--miss", "25000", "--false-alarm", "900")


def failures(rows=600):
    """The target is not last, `cause` gives it away, and `health` is a score that runs downward."""
    rng = np.random.default_rng(0)
    heat, noise = rng.normal(size=(2, rows)).round(3)
    failed = (heat + 0.5 * rng.normal(size=rows) > 1.4).astype(int)
    cells = zip(heat, noise, (500 - 90 * heat).round(), failed, strict=True)
    return "heat,<i>noise</i>,site,health,failed,cause\n" + "".join(
        f"{h},{n},{'ab'[int(n > 0)]},{s},{f},{f * (i % 2)}\n"
        for i, (h, n, s, f) in enumerate(cells)
    )


class Decision:
    def __init__(self, lab):
        self.lab, self.root = lab, lab.root.locator(".decision")

    def done(self):
        self.lab.live().root.locator('.lab-steps [data-go="decision"]').click()
        expect(self.root).to_have_attribute("data-answer", "done")
        return self

    def type(self, **boxes):
        for name, value in boxes.items():
            self.lab.control(name.replace("_", "-")).fill(str(value))
        return self

    def matches(self, found):
        shown = self.done().root.locator("[data-threshold]").get_attribute("data-threshold")
        assert float(shown) == found["threshold"]
        for name in ("cost_per_case", "saving_on_none", "saving_on_all"):
            value = self.root.locator(f'[data-figure-of="{name}"]').get_attribute("data-value")
            assert float(value) == pytest.approx(found[name])


@pytest.fixture
def lab(page, site_url):
    lab = FigureOnPage(page, "lab").visit(site_url)
    lab.load_table("t.csv", failures())
    return lab.pick(target="failed")


@pytest.fixture
def command(tmp_path):
    (tmp_path / "t.csv").write_text(failures())
    start = "-m", "cart.cli", "decide", tmp_path / "t.csv", "--target", "failed", "--json"
    return lambda *options: json.loads(python(*start, *options))


def test_the_page_and_the_command_make_the_same_report(lab, page, command, tmp_path):
    decision = Decision(lab).done()
    expect(decision.root).to_contain_text("The label is given away by 'cause'")
    lab.root.locator("[data-drop-leaks]").click()
    files = {"report": tmp_path / "r.html", "rows-csv": tmp_path / "r.csv"}
    found = command(
        *COSTS, "--drop", "cause", "--report", files["report"], "--rows", files["rows-csv"]
    )
    decision.done().type(miss=25000, false_alarm=900).matches(found)
    expect(lab.control("fn")).to_have_value("-25000")
    for action, file in files.items():
        assert lab.download(action).read_bytes() == file.read_bytes()
    assert decision.root.locator("th i").count() == 0

    page.reload()
    lab.live().set(strategy="smote", model="gradient", trees=7, seed=3)
    other = "--remedy", "smote", "--model", "gradient", "--trees", "7", "--seed", "3"
    found = command(*COSTS, "--drop", "cause", "--capacity", "7%", *other)
    decision.type(capacity=7).matches(found)
    lab.press("adopt").live()
    expect(page).to_have_url(re.compile(f"threshold={found['threshold']}&"))


def test_a_cell_opens_its_rows_and_a_row_says_why(lab):
    lab.root.locator("[data-drop-leaks]").click()
    Decision(lab).done()
    for step in ("decision", "result"):
        part = lab.root.locator(f'[data-step="{step}"]')
        rows, cell = part.locator("[data-rows]"), part.locator('[data-cell="tn"] button')
        cell.click()
        expect(rows.locator("h3")).to_contain_text(f"1 to 8 of {cell.locator('b').inner_text()}")
        expect(rows.locator("h3")).to_be_in_viewport()
        rows.get_by_text("Next").click()
        expect(rows.locator("h3")).to_contain_text("9 to 16")
        line = rows.locator("tbody button").nth(2)
        line.click()
        expect(rows.locator("[data-why]")).to_contain_text(f"Why line {line.inner_text()} scores")
        heat = failures().splitlines()[int(line.inner_text()) - 1].split(",")[0]
        expect(rows.locator("[data-why]")).to_contain_text(f"heat = {heat}")
    lab.set(threshold=0)
    expect(rows.locator("h3")).to_contain_text("no rows")
    rows.get_by_text("Close").click()
    expect(cell).to_be_focused()


def test_own_scores_impossible_costs_and_categories(lab, command):
    decision = Decision(lab.pick(score="health")).done().type(miss=25000, false_alarm=900)
    decision.matches(command(*COSTS, "--score", "health"))
    expect(decision.root).to_contain_text("'health' runs the wrong way")
    expect(lab.control("trees")).to_be_hidden()
    decision.root.locator("[data-by]").select_option("cause")
    expect(decision.root.locator(".wide th").first).to_have_text("cause")

    refusal = decision.root.locator("> [data-refusal]")
    for boxes, words in [
        ({"capacity": 150}, "cannot be 150%"),
        ({"capacity": 5, "miss": -3}, "-3"),
    ]:
        decision.type(**boxes)
        expect(refusal).to_contain_text(words)
        expect(refusal).to_be_in_viewport()
        expect(decision.root.locator(".rule")).to_be_hidden()
    expect(decision.type(miss=3).done().root.locator(".rule")).to_be_visible()


def test_your_code_meets_each_folds_training_rows_only_and_survives_a_restart(lab, command):
    lab.root.locator("[data-drop-leaks]").click()
    run_code(lab.live(), "def resample(X, y, rng):\n    return X, y")
    decision, found = (
        Decision(lab),
        command("--miss", "10", "--false-alarm", "1", "--drop", "cause"),
    )
    decision.matches(found)
    lab.control("code").fill("while True: pass")
    expect(decision.root).to_have_attribute("data-answer", re.compile("busy|error"))
    lab.press("run").press("stop").set(strategy="plain")
    decision.matches(found)
