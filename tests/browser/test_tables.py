"""The lab's chooser: sheets, dates, subjects and time."""

import re
from urllib.parse import parse_qsl

from playwright.sync_api import expect

from cart.data.thyroid import thyroid
from cart.figures import draw
from tests.browser.pages import FigureOnPage, script_prints_the_chips
from tests.support import ROOT
from tests.unit.test_misleading_tables import workbook


def test_a_workbook_s_answers_outlast_a_new_target_a_reload_and_a_saved_lab(
    page, site_url, tmp_path
):
    lab = FigureOnPage(page, "lab").visit(site_url)
    (tmp_path / "book.xlsx").write_bytes(data := workbook())
    lab.load_table("book.xlsx", data)
    expect(lab.root).to_contain_text("Choose the sheet")
    expect(lab.pick(sheet="Visits").root).to_contain_text("Choose the order of the dates")
    together = lab.pick(dates="day-first").chips()
    expect(lab.root).to_contain_text("stay on one side of every split")
    script_prints_the_chips(lab, tmp_path)

    apart = lab.pick(group="none").chips()
    assert apart != together
    lab.pick(target="ward").pick(target="fault").matches(apart)
    saved = lab.download("save")
    page.reload()
    lab.show().matches(apart)
    lab.pick(sheet="Notes").control("saved").set_input_files(saved)
    expect(lab.root.locator("[data-pick=group]")).to_have_value("none")
    lab.live().matches(apart)


def test_a_link_names_the_column_that_keeps_rows_together(page, site_url):
    link = (ROOT / "tests" / "formats" / "link-1-group.txt").read_text("utf-8").strip()
    page.goto(site_url + link)
    lab = FigureOnPage(page, "lab").show()
    expect(lab.root).to_contain_text("Rows with the same 'age'")
    assert re.search("[?&]group=age", lab.shared_link())
    assert lab.root.locator("[data-pick=columns]:checked").count() == len(thyroid().columns) - 1


def test_the_comparison_leads_with_its_verdict_and_a_row_opens_in_the_lab(page, site_url):
    lab = FigureOnPage(page, "lab").visit(site_url, "?rows=200&prevalence=0.1&fn=-50")
    tool = lab.root.locator("[data-compare]")
    tool.locator("[data-goal]").select_option("cost")
    lab.press("compare")
    expect(tool.locator(".so-far i").first).to_be_visible()
    expect(tool.locator(".verdict")).to_contain_text("beat chance")
    expect(tool).to_contain_text("a miss at 50")
    expect(tool.locator("table").first).to_be_hidden()
    chart = tool.locator("[data-chart]:visible")
    expect(chart).to_contain_text("Lower is better")
    tool.locator("[data-charts]").select_option(label="Average precision")
    expect(chart).to_contain_text("Higher is better")

    chart.get_by_role("button", name="RUS bagging").click()
    expect(page).to_have_url(re.compile("trees=100.*strategy=rus"))
    expect(lab.live().root.locator(".plot").first).to_be_in_viewport()
    chart.get_by_role("button", name="Logistic regression").click()
    expect(page).to_have_url(re.compile("model=logistic"))
    lab.live().matches(draw("lab", **dict(parse_qsl(page.url.partition("?")[2])[1:])).numbers)
    expect(chart).to_contain_text("Higher is better")
    lab.press("undo").live()
    expect(page).to_have_url(re.compile("strategy=rus"))


def test_a_long_comparison_gets_a_helper_that_ends_with_it(page, site_url):
    page.add_init_script(
        """Object.defineProperty(navigator, "hardwareConcurrency", {value: 2});
        const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (order) {
            window.helped ||= order.request?.includes('"do":"deliver"');
            post.call(this, order);
        };"""
    )
    lab = FigureOnPage(page, "lab").visit(site_url, "?source=thyroid")
    assert len(page.workers) == 1
    with page.expect_worker() as started:
        lab.press("compare")
    page.wait_for_function("() => window.helped")
    with started.value.expect_event("close"):
        lab.press("cancel")
    assert lab.set(threshold=0.5).chips()["recall"] > 0
