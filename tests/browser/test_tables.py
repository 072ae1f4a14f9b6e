"""The lab's chooser: sheets, dates, subjects and time."""

import re

from playwright.sync_api import expect

from cart.data.thyroid import thyroid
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
