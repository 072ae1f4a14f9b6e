"""Links that hide controls, pictures, exercises and a teacher's own tables."""

import re

import pytest
from playwright.sync_api import expect

from cart.cli import main
from cart.figures import draw
from tests.browser.pages import FigureOnPage

MEAN_RED = """async bytes => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(100, 100).getContext("2d");
    context.drawImage(image, 0, 0, 100, 100);
    const reds = context.getImageData(0, 0, 100, 100).data.filter((_, i) => i % 4 === 0);
    return reds.reduce((sum, red) => sum + red, 0) / reds.length;
}"""


def test_a_link_hides_controls_and_reset_keeps_them_set(page, site_url):
    lab = FigureOnPage(page, "lab").visit(site_url).set(prevalence=0.1).press("link")
    for label in ("Share that is cracked", "Your own remedy"):
        page.locator("dialog").get_by_label(label).check()
    link = page.locator("dialog textarea").input_value()
    page.goto("about:blank")
    page.goto(link)
    lab.live().set(trees=5).press("reset").live().matches(draw("lab", prevalence=0.1).numbers)
    page.reload()
    expect(lab.live().control("trees")).to_be_visible()
    expect(lab.control("prevalence")).to_be_hidden()
    expect(lab.control("code")).to_be_hidden()


def test_fixed_payoffs_are_told_and_a_hidden_group_leaves_no_heading(page, site_url):
    lab = FigureOnPage(page, "lab").visit(site_url, "?fn=-25&hide=tp,fn,fp,tn,raw,best")
    expect(lab.root.get_by_text("If missed: -25")).to_be_visible()
    headings = lab.root.locator(".controls summary:visible").all_inner_texts()
    assert "More about the model" in headings and not {"Payoffs", "Map"} & set(headings)


def test_the_link_dialog_waits_remembers_and_keeps_copy_in_sight(page, site_url):
    page.set_viewport_size({"width": 1366, "height": 650})
    lab, dialog = FigureOnPage(page, "lab").visit(site_url).press("link"), page.locator("dialog")
    expect(dialog.get_by_role("button", name="Copy")).to_be_in_viewport(ratio=1)
    assert dialog.get_by_role("status").inner_text() == ""
    dialog.get_by_label("Trees", exact=True).check()
    page.keyboard.press("Escape")
    assert "hide=trees" in lab.shared_link()


@pytest.mark.browser_context_args(color_scheme="dark")
def test_a_png_names_its_settings_and_can_be_light(page, site_url):
    figure = FigureOnPage(page, "smote").visit(site_url, "?k=9&tomek=true")
    figure.root.evaluate(
        """root => new MutationObserver(([{addedNodes}]) => {
            window.caption ||= addedNodes[0]?.textContent;
        }).observe(root, {childList: true})"""
    )
    dark, light = (figure.download(action).read_bytes() for action in ("png", "light-png"))
    said = page.evaluate("caption")
    assert "Neighbours, k: 9" in said and "Remove Tomek links" in said and "Seed: 0" in said
    assert page.evaluate(MEAN_RED, list(dark)) < 80 and page.evaluate(MEAN_RED, list(light)) > 200
    expect(page.locator("[data-light]")).to_have_count(0)


def test_an_exercise_keeps_its_answer_until_asked(page, site_url):
    page.goto(f"{site_url}#exercise-2?mode=present")
    assert page.locator(".exercise").count() >= 5
    exercise = page.locator("#exercise-2")
    answer = exercise.get_by_text(f"Precision is {0.0095 / (0.0095 + 0.0495):.1%}")
    expect(answer).to_be_hidden()
    exercise.get_by_text("Reveal").click()
    expect(answer).to_contain_text("Under 25%")
    exercise.get_by_role("link").click()
    expect(page).to_have_url(re.compile("#shift.*mode=present"))
    assert FigureOnPage(page, "shift").live().chips()["precision"] == pytest.approx(0.161, abs=1e-3)


def test_a_teachers_table_is_in_the_lab_and_in_links(page, tmp_path):
    rows = "".join(f"{i % 17};{i % 23},5;{'ja' if i % 17 > 14 else 'nein'}\n" for i in range(200))
    (tmp_path / "Klasse 9 & co.csv").write_text(f"Größe;Masse;krank\n{rows}", "cp1252")
    assert not main(
        ["build", "--out", str(tmp_path / "out"), "--data", str(tmp_path / "Klasse 9 & co.csv")]
    )
    lab = FigureOnPage(page, "lab").visit((tmp_path / "out" / "offline.html").as_uri())
    lab.set(source="table-Klasse 9 & co.csv")
    expect(page).to_have_url(re.compile("source=table-Klasse"))
    page.reload()
    expect(lab.live().root.locator("[data-table-notes]")).to_contain_text("krank")
    assert lab.chips()["recall"] == 1
