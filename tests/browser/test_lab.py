"""The lab: drawing, tables, code, and taking things away."""

import csv
import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from cart.data.table import MAX_BYTES, MAX_ROWS
from cart.figures import draw
from tests.browser.pages import (
    FigureOnPage,
    as_saved_today,
    python,
    run_code,
    script_prints_the_chips,
)
from tests.support import ROOT

FORMATS, SHARED = ROOT / "tests" / "formats", ROOT.parent / "shared" / "data"
AWKWARD = '<b>x</b>,=1+1,"a""b",@label\n' + "".join(
    f"{i * 7 % 31},{i * 5 % 13 or ''},{'uv'[i % 2]},"
    f"{'=1+1' if i * 7 % 31 + i % 5 > 28 else '<i>no</i>'}\n"
    for i in range(150)
)


@pytest.fixture
def lab(page, site_url):
    return FigureOnPage(page, "lab").visit(site_url)


def test_drawing_pinning_undo_and_reload(lab, page, tmp_path):
    title, start = lab.root.locator(".panel-title").first, lab.chips()
    lab.press("pin").live()
    lab.root.locator('[name="tool"][value="positive"]').check()
    lab.drag(lab.root.locator(".plot").first, (0.25, 0.2), (0.35, 0.3))
    drawn, rows = lab.chips(), title.inner_text()
    assert drawn["precision"] < start["precision"]
    expect(lab.root.locator('[data-panel="pinned"]')).to_contain_text(f"{start['precision']:.1%}")
    lab.root.locator('[name="tool"][value="erase"]').check()
    lab.drag(lab.root.locator(".plot").first, (0.5, 0.5), (0.7, 0.6))
    expect(title).to_contain_text(re.compile(r"^1,\d\d\d"))
    lab.open_folds().set(strategy="smote", model="gradient", tomek=True, noise=0.1)
    script_prints_the_chips(lab, tmp_path)
    lab.set(strategy="plain", model="forest", tomek=False, noise=0).press("undo").live()
    lab.control("code").fill("# mine")
    expect(page).to_have_url(re.compile("strategy=plain.*noise=0&.*tomek=false"))

    page.reload()
    lab.live().matches(drawn)
    expect(title).to_have_text(rows)
    expect(lab.control("code")).to_have_value("# mine")
    lab.press("clear").live()
    expect(lab.root.locator(".notes")).to_contain_text("Draw at least one bell of each class")
    lab.open_folds().press("mark").live().press("discard").live().matches(start)
    lab.press("undo").live()
    expect(lab.root.locator(".notes")).to_contain_text("Draw at least one bell of each class")


def test_the_bells_can_be_compared_before_any_table_is_loaded(lab):
    lab.open_folds().set(rows=100, prevalence=0.2).press("compare")
    expect(lab.root.locator("[data-comparison]")).to_contain_text("100 rows, 20 positive")


def test_own_code_runs_only_on_run_and_can_be_stopped(lab, page, tmp_path):
    plain, example = lab.chips(), lab.control("code").input_value()
    assert "positive of" in run_code(lab, example)
    assert lab.live().chips()["recall"] > plain["recall"]
    script_prints_the_chips(lab, tmp_path)
    lab.set(prevalence=0.1)
    expect(lab.root.locator(".notes")).to_contain_text("Press Run")

    assert run_code(
        lab, "import statistics\ndef resample(X, y, rng):\n    return 1 / 0"
    ).startswith("Line 3: Zero")
    lab.set(strategy="plain").load_table("mine.csv", AWKWARD)
    chips = lab.chips()
    lab.control("code").fill("while True: pass")
    lab.press("run")
    page.wait_for_timeout(300)  # let it get into the loop
    lab.press("stop")
    expect(lab.root.locator("[data-output]")).to_contain_text("Stopped")
    expect(lab.control("code")).to_have_value("while True: pass")
    lab.set(threshold=0.9).set(threshold=0.15).matches(chips)


@pytest.mark.parametrize("form", ["", "offline.html"])
def test_the_editor_loads_late_indents_and_marks_the_line_that_failed(page, site_url, form):
    lab = FigureOnPage(page, "lab").visit(site_url + form)
    assert page.evaluate("typeof makeEditor") == "undefined"
    lab.root.locator(".editor").scroll_into_view_if_needed()
    lab.root.locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.type("def resample(X, y, rng):\nprint('so far', len(y))\n")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("return 1 / 0")
    page.keyboard.press("Control+Enter")
    expect(lab.root.locator("[data-output]")).to_contain_text("so far 2000\nLine 3: Zero")
    expect(lab.root.locator(".cm-line.failed")).to_have_text("return 1 / 0")
    page.keyboard.type("1")
    expect(lab.root.locator(".cm-line.failed")).to_have_count(0)
    page.keyboard.press("Control+z")
    typed = lab.control("code").input_value()
    assert "so far" in typed and "01" not in typed
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(lab.root.locator('[data-action="run"]')).to_be_focused()
    lab.press("example")
    expect(lab.root.locator(".cm-content")).to_contain_text("import numpy")
    lab.press("undo")
    expect(lab.root.locator(".cm-line")).to_have_text(typed.split("\n"))


def test_awkward_names_stay_text_everywhere(lab, page, tmp_path):
    name = "it's <b>.csv"
    (tmp_path / name).write_text(AWKWARD)
    lab.load_table(name, AWKWARD)
    expect(lab.root.locator("[data-chooser] thead")).to_have_text('<b>x</b>=1+1a"b@label')
    expect(lab.root.locator(".legend")).to_contain_text("<i>no</i>")
    assert lab.root.locator("[data-chooser] b, .matrix i, svg b").count() == 0
    expect(lab.root.locator(".notes")).to_contain_text("uses all 3 columns")
    lab.set(strategy="smote")
    script_prints_the_chips(lab, tmp_path)
    lab.root.locator('[data-pick="y"]').select_option('a"b')
    lab.set(use="two").root.locator('[data-pick="x"]').select_option('a"b')
    expect(lab.root.locator('[data-pick="y"]')).not_to_have_value('a"b')  # the axes swapped
    expect(lab.root.locator("svg").first).to_contain_text('a"b')
    expect(lab.root.locator(".notes")).to_contain_text("only what is on the map")
    script_prints_the_chips(lab, tmp_path)

    cells = {
        name: value
        for _, name, value in csv.reader(lab.download("csv").read_text("utf-8-sig").splitlines())
    }
    assert (cells["positive class"], cells["target"]) == ("'=1+1", "'@label")
    assert float(cells["recall"]) == lab.chips()["recall"]
    png = lab.download("png").read_bytes()
    assert png.startswith(b"\x89PNG") and len(png) > 50_000  # a blank sheet is far smaller
    assert not re.search("label|%3Cb|[.]csv", page.url.split("#")[1])


def test_a_bad_file_changes_nothing_and_a_table_survives_reload(lab, page, tmp_path):
    lab.load_table("mine.csv", AWKWARD)
    lab.root.locator('[data-pick="columns"][value="=1+1"]').uncheck()
    chips = lab.live().chips()
    assert "CSV" in lab.load_table("book.xlsx", b"PK\x03\x04" + bytes(200))
    assert f"{MAX_ROWS:,}" in lab.load_table("long.csv", "a,b\n" + "1,0\n" * (MAX_ROWS + 100))
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(MAX_BYTES + 1)
    lab.control("table").set_input_files(tmp_path / "huge.csv")
    expect(lab.root.locator("[data-table-status]")).to_contain_text("larger than the limit")
    lab.set(threshold=0.9).set(threshold=0.15).matches(chips)
    expect(page).to_have_url(re.compile("source=own.*threshold=0.15"))
    page.reload()
    lab.live().matches(chips)


@pytest.mark.parametrize("how", ["paste", "drop"])
def test_pasting_and_dropping(lab, page, how):
    page.evaluate(
        """([how, text]) => {
            const data = new DataTransfer();
            if (how === "paste") data.setData("text/plain", text);
            else data.items.add(new File([text], "dropped.tsv"));
            const options = {bubbles: true, clipboardData: data, dataTransfer: data};
            const Kind = how === "paste" ? ClipboardEvent : DragEvent;
            document.body.dispatchEvent(new Kind(how, options));
        }""",
        [how, "size\till\n" + "".join(f"{i % 40 / 7}\t{int(i % 40 > 35)}\n" for i in range(120))],
    )
    expect(lab.root.locator("[data-table-notes]")).to_contain_text("12 of 120")
    assert lab.live().chips()["recall"] == 1


def test_compare_gives_the_commands_numbers_and_can_be_cancelled(lab, tmp_path):
    (tmp_path / "mine.csv").write_text(AWKWARD)
    lab.load_table("mine.csv", AWKWARD)
    tool = lab.root.locator("[data-compare]")
    lab.press("compare")
    expect(tool.locator("progress")).to_have_attribute("value", re.compile(r"0\.\d"))
    lab.press("cancel")
    expect(tool).to_contain_text("Cancelled")
    rows = csv.DictReader(
        lab.press("compare").download("comparison-csv").read_text("utf-8-sig").splitlines()
    )
    shown = {(row["remedy"], row["threshold"], row["metric"]): row["mean"] for row in rows}
    command = json.loads(python("-m", "cart.cli", "compare", str(tmp_path / "mine.csv"), "--json"))
    for remedy in command["remedies"].values():
        for view in ("half", "tuned"):
            for metric, estimate in remedy[view].items():
                assert float(shown[remedy["label"], view, metric]) == pytest.approx(
                    estimate["mean"]
                )


def test_save_and_open(lab, page, browser, watch, site_url):
    lab.load_table("mine.csv", AWKWARD)
    lab.set(strategy="weights", trees=7).control("code").fill("raise SystemExit('never run')")
    saved, chips = lab.download("save"), lab.chips()
    with watch.attach(browser.new_context()) as elsewhere:
        other = FigureOnPage(elsewhere.new_page(), "lab").visit(site_url)
        other.control("saved").set_input_files(
            {"name": "cut.json", "mimeType": "", "buffer": saved.read_bytes()[:300]}
        )
        expect(other.message).to_contain_text("cut short")
        other.control("saved").set_input_files(saved)
        expect(other.control("code")).to_have_value("raise SystemExit('never run')")
        other.live().matches(chips)
        assert other.root.locator("[data-output]").inner_text() == ""


@pytest.mark.parametrize("name", ["lab-1.json", "lab-2.json"])
def test_saved_labs_open_whole_even_as_a_table(lab, name):
    stored = json.loads((FORMATS / name).read_text("utf-8"))
    assert "Opened" in lab.load_table(name, (FORMATS / name).read_bytes())
    expect(lab.control("code")).to_have_value(stored["code"])
    assert lab.live().message.inner_text() == ""
    expect(lab.root.locator('[data-panel="pinned"]')).to_contain_text("An earlier result")
    assert json.loads(lab.download("save").read_text("utf-8")) == as_saved_today(stored)


def test_a_stored_link_opens_whole(lab, page, site_url):
    link = (FORMATS / "link-1.txt").read_text("utf-8").strip()
    page.goto(site_url + link)
    expect(lab.control("k")).to_have_value("3")
    assert lab.live().message.inner_text() == ""
    expect(lab.control("trees")).to_be_hidden()
    page.keyboard.press("Escape")
    assert set(link.split("&")) - set(lab.shared_link().removeprefix(site_url).split("&")) == {
        "mode=present"
    }


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (390, 664)])
def test_each_slider_is_seen_with_the_map_and_the_main_chips(lab, page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    for name in ("prevalence", "threshold", "trees", "smote"):
        lab.control(name).evaluate("input => input.scrollIntoView({block: 'nearest'})")
        for part in (f'[name="{name}"]', '[data-plot="0"]', '[data-metric="recall"]'):
            expect(lab.root.locator(part)).to_be_in_viewport(ratio=0.98)
    assert min(plot.bounding_box()["width"] for plot in lab.root.locator(".plot").all()) > 170
    assert page.evaluate("document.documentElement.scrollWidth") == width
    lab.control("smote").check()
    lab.live().matches(draw("lab", strategy="smote").numbers)
    expect(lab.set(strategy="rus").control("smote")).not_to_be_checked()

    lab.set(source="own").press("script")
    expect(lab.message).to_contain_text("No table is open")
    expect(lab.message).to_be_in_viewport(ratio=1)


def test_pinned_runs_are_named_restored_and_exported(lab, page):
    runs = lab.root.locator('[data-panel="pinned"] tbody th')
    lab.open_folds().set(fn=-25000).press("mark").live().press("pin").live()
    first = lab.chips()
    lab.press("discard").live().load_table("=mine.csv", AWKWARD)
    second = lab.set(trees=9, strategy="weights").press("pin").live().chips()
    expect(runs).to_contain_text(
        ["1 drawn marks", "=mine.csv (@label = =1+1, from <b>x</b>", "Now"]
    )
    expect(runs.first).to_contain_text("−25,000")

    page.reload()
    for label, chips in {"Restore run 1": first, "Restore run 2": second}.items():
        lab.live().root.get_by_label(label).click()
        expect(lab.root.locator('[data-action="pin"]')).to_have_text("Unpin")
        expect(lab.control("trees")).to_have_value("50" if chips is first else "9")
        lab.live().matches(chips)
    with page.expect_download() as started:
        lab.root.locator("[data-export]").click()
    rows = list(csv.DictReader(started.value.path().read_text("utf-8-sig").splitlines()))
    assert [float(row["payoff"]) for row in rows] == [first["payoff"], second["payoff"]]
    assert [row["trees"] for row in rows] == ["50", "9"]

    lab.load_table("other.csv", AWKWARD)
    lab.root.get_by_label("Restore run 2").click()
    expect(lab.message).to_contain_text("made on =mine.csv")
    lab.root.get_by_label("Remove run 1").click()
    expect(runs).to_have_count(2)


def test_a_damaged_link_says_what_changed(page, site_url):
    lab = FigureOnPage(page, "lab").visit(
        site_url, "?v=9&trees=9999&strategy=<img>&depth=x&code=1/0&seed=%E0"
    )
    for words in (
        "format “9”",
        "Trees cannot be “9999”, so it is 200",
        "“<img>”",
        "no setting “code”",
    ):
        expect(lab.message).to_contain_text(words)
    lab.matches(draw("lab", trees=200).numbers)
    expect(lab.control("trees")).to_have_value("200")


@pytest.mark.skipif(not SHARED.is_dir(), reason="the published tables are not beside the checkout")
def test_published_tables(lab):
    notes = lab.root.locator("[data-table-notes]")
    for name, picks, counts in [
        ("seismic-bumps.csv", {}, "170 of 2,584"),
        ("ai4i2020.csv", {"target": "Machine failure"}, "339 of 10,000"),
        ("ann-train.data", {"positive": "1"}, "93 of 3,772"),
    ]:
        lab.load_table(name, (SHARED / name).read_bytes())
        if "positive" in picks:
            lab.root.locator('[data-pick="target"]').select_option(
                index=-1 + lab.root.locator('[data-pick="target"] option').count()
            )
        for pick, value in picks.items():
            lab.live().root.locator(f'[data-pick="{pick}"]').select_option(value)
        expect(notes).to_contain_text(counts)
        assert lab.live().chips()["roc_auc"] > 0.65


def test_a_hundred_thousand_rows(lab):
    X = np.random.default_rng(0).lognormal(size=(100_000, 5)).round(3)
    rows = "".join(f"{a},{b},{c},{d},{e},{int(a * b > 25)}\n" for a, b, c, d, e in X.tolist())
    lab.set(trees=10).load_table("large.csv", f"a,b,c,d,e,y\n{rows}")
    expect(lab.root.locator(".panel-title").first).to_contain_text("70,000 training rows")
    assert lab.chips()["roc_auc"] > 0.95


def test_the_32_bit_cases_in_the_browsers_python(lab):
    code = """
import numpy as np
from cart import DecisionTree
from cart.metrics import Confusion, Sweep
cell = np.intp(110)
y, score = np.repeat([1, 1, 0, 0], 60_000), np.tile([1, 0], 2).repeat(60_000)
tree = DecisionTree().fit([[16777216], [16777217]], [0, 1])
print(cell.itemsize, Confusion(tp=cell, fn=cell, fp=cell, tn=cell).mcc,
      Confusion.at(y, score, 0.5).mcc, Sweep.of(y, score).mcc[1],
      tree.predict([[16777216], [16777217]]))
def resample(X, y, rng): return X, y
"""
    assert run_code(lab, code).startswith("4 0.0 0.0 0.0 [0 1]")
