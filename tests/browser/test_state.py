"""A number on show, pinned or exported belongs to the settings named with it."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

from cart.figures import draw
from tests.browser.hosts import plain_host
from tests.browser.pages import FigureOnPage, run_code, script_prints_the_chips, table_text

pytestmark = pytest.mark.browser_context_args(service_workers="block")

COPY_RARE = """import numpy as np
def resample(X, y, rng):
    return np.vstack([X, *[X[y]] * 5]), np.append(y, [True] * 5 * y.sum())
"""


@pytest.fixture
def host(dist, watch):
    watch.allow("Failed to load resource")
    with plain_host(dist) as host:
        yield host


def expect_no_numbers(figure):
    expect(figure.root.locator(".chip b").first).to_be_hidden(timeout=5000)
    assert not re.search(
        r"\d", "".join(figure.root.locator(".chip, td").all_inner_texts()).replace("F1", "")
    )


@pytest.mark.parametrize("fault", ["missing", "stalled"])
def test_a_link_shows_no_other_numbers_while_python_is_away(page, host, fault):
    host.faults["assets/python.wasm"] = fault
    page.goto(f"{host.url}#threshold?threshold=0.4&prevalence=0.1")
    figure = FigureOnPage(page, "threshold")
    expect(figure.root.locator(".readout").first).to_have_text("0.4")
    expect_no_numbers(figure)
    # The numbers that came with the page are right for the defaults, so there they come back.
    figure.control("threshold").fill("0.15")
    figure.control("prevalence").fill("4")
    expect(figure.root.locator('[data-metric="recall"] b')).to_be_visible()


def test_a_failed_table_reader_takes_the_chips_away_and_offers_a_retry(page, host):
    host.faults["assets/tables."] = "overloaded"
    lab = FigureOnPage(page, "lab").visit(host.url)
    lab.control("source").select_option("thyroid")
    expect(lab.message).to_contain_text("503")
    expect_no_numbers(lab)
    host.faults.clear()
    lab.root.locator('[data-action="retry"]:visible').click()
    lab.live().matches(draw("lab", source="thyroid").numbers)


def test_what_is_moved_or_typed_before_the_script_runs_stays(page, site_url):
    page.add_init_script(
        """const early = new Map([["#threshold-threshold", 0.3], ["[name=code]", "# early"]]);
        new MutationObserver(() => {
            for (const [selector, value] of early) {
                const input = document.querySelector(selector);
                if (input && early.delete(selector)) input.value = value;
            }
        }).observe(document, {childList: true, subtree: true});"""  # It hears before the page does.
    )
    figure = FigureOnPage(page, "threshold").visit(site_url, "?prevalence=0.1")
    figure.matches(draw("threshold", threshold=0.3, prevalence=0.1).numbers)
    expect(FigureOnPage(page, "lab").visit(site_url).control("code")).to_have_value("# early")


def test_an_emptied_number_box_shows_the_value_in_use(page, site_url):
    figure = FigureOnPage(page, "threshold").visit(site_url).set(seed=7)
    figure.control("seed").fill("")
    expect(figure.control("seed")).to_have_attribute("placeholder", "7", timeout=5000)
    figure.control("seed").blur()
    expect(figure.control("seed")).to_have_value("7")


@pytest.mark.parametrize(("name", "setting"), [("boosting", "trees"), ("accuracy", "prevalence")])
def test_a_drag_on_a_chart_ends_on_a_stop_that_the_readout_names(page, site_url, name, setting):
    figure = FigureOnPage(page, name).visit(site_url)
    figure.drag(figure.root.locator("[data-drag=across]"), (0.5, 0.5), (0.787, 0.5), steps=90)
    text = figure.root.locator(f'[data-control="{setting}"] .readout').inner_text()
    value = float(text.removesuffix("%")) / (100 if "%" in text else 1)
    figure.matches(draw(name, **{setting: value}).numbers)


def test_png_and_pin_wait_for_the_settings_on_show(page, site_url):
    lab = FigureOnPage(page, "lab").visit(site_url, "?rows=20000&trees=5&depth=12")
    page.evaluate("document.fonts.ready")
    with page.expect_download() as started:
        lab.root.evaluate(
            """root => {
                const trees = root.querySelector("[name=trees]");
                trees.value = 200;
                trees.dispatchEvent(new Event("input"));
                root.querySelector("[data-action=png]").click();
            }"""
        )
    assert started.value.path().read_bytes() == lab.live().download("png").read_bytes()

    lab.root.evaluate(
        """root => {
            root.querySelector("[data-action=seed]").click();
            root.querySelector("[data-action=pin]").click();
        }"""
    )
    pinned = lab.root.locator('[data-panel="pinned"]')
    expect(pinned).to_contain_text("trees 200, rows 20000, depth 12, seed 1")
    _, then, now = (row.split("\t")[1:6] for row in pinned.locator("tr").all_inner_texts())
    assert then == now


def test_your_code_never_names_other_numbers(page, site_url):
    lab = FigureOnPage(page, "lab").visit(site_url)
    run_code(lab, COPY_RARE)
    chips = lab.live().chips()
    rows = csv.reader(lab.download("csv").read_text("utf-8-sig").splitlines(keepends=True))
    assert ["data", "code", COPY_RARE] in rows

    lab.control("code").fill(COPY_RARE.replace("5", "6"))
    assert lab.live().chips() == {}
    lab.control("code").fill(COPY_RARE)
    lab.live().matches(chips)
    assert json.loads(lab.download("save").read_text("utf-8"))["code"] == COPY_RARE
    assert lab.set(prevalence=0.1).chips() == {}
    lab.press("rerun")
    expect(lab.root.locator("[data-metric]").first).to_be_visible()

    lab.control("code").fill("while True: pass")
    lab.press("run")
    page.wait_for_timeout(300)  # let it get into the loop
    lab.press("stop").control("code").fill(COPY_RARE)
    assert lab.live().chips() == {}
    expect(lab.press("pin").message).to_contain_text("no result to pin")
    assert "result," not in lab.download("csv").read_text("utf-8-sig")


def test_a_copied_script_keeps_the_readers_names_apart(page, site_url, tmp_path):
    lab = FigureOnPage(page, "lab").visit(site_url)
    code = (
        r'''import numpy as np
p, share, weight, metrics, test_y = 0.5, 0.25, 5, None, """it's \'\'\' \\ é
"""
def resample(X, y, rng):
    more = X[y].repeat(weight, axis=0) + np.random.normal(0, p * share, (weight * y.sum(), 2))
    return np.vstack([X, more]), np.append(y, [True] * len(more))  # '''
        + "'" * 4
    )
    assert "positive of" in run_code(lab, code)
    script_prints_the_chips(lab.live(), tmp_path)


def test_a_comparison_names_its_table_and_outlasts_a_reload_and_a_cancelled_one(page, site_url):
    lab = FigureOnPage(page, "lab").visit(site_url).set(seed=3)
    lab.load_table("a.csv", table_text(120))
    shown, warning = lab.root.locator("[data-comparison]"), lab.root.locator("[data-other-rows]")
    lab.press("compare")
    expect(shown).to_contain_text("a.csv")
    expect(warning).to_be_hidden()
    lab.load_table("b.csv", table_text(2000))
    lab.press("compare").press("cancel")
    page.reload()
    expect(shown).to_contain_text("a.csv")
    expect(warning).to_be_visible()
    row, *_ = csv.DictReader(lab.download("comparison-csv").read_text("utf-8-sig").splitlines())
    about = [row[name] for name in ("table", "target", "columns", "seed")]
    assert about == ["a.csv", "ill", "size, mass", "3"]
