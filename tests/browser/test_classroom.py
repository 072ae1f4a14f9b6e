"""Slides, links that hide controls, embedding, exercises and a teacher's own tables."""

import re

import pytest
from playwright.sync_api import expect

from cart.cli import main
from cart.figures import draw
from cart.publish.serve import Server
from tests.browser.pages import FigureOnPage
from tests.support import ROOT, running


@pytest.mark.parametrize(("width", "height"), [(1024, 768), (1920, 1080)])
def test_a_lesson_by_keyboard_fits_the_screen(page, dist, width, height):
    site_url = (dist / "offline.html").as_uri()
    page.set_viewport_size({"width": width, "height": height})
    page.goto(site_url)
    page.get_by_role("button", name="Present").press("Enter")
    history, shown = page.evaluate("history.length"), []
    for number in range(page.locator("[data-slide]").count()):
        slide = page.locator("[data-slide]:visible")
        shown.append(slide.get_attribute("id"))
        for part in slide.locator("h3, .bench, legend:not(.controls *, .tool *)").all():
            expect(part).to_be_in_viewport(ratio=0.995, timeout=5000)
        page.keyboard.press("PageDown" if number % 2 else "ArrowRight")
    assert (
        shown[:3] == ["exercise-1", "accuracy", "split"]
        and shown[-1] == "lab"
        and len(set(shown)) == len(shown)
    )
    assert page.evaluate("history.length") == history

    figure = FigureOnPage(page, "threshold").visit(site_url, "?mode=present")
    figure.control("threshold").press("ArrowRight")  # moves the slider, not the slide
    figure.live().matches(draw("threshold", threshold=0.155).numbers)
    page.keyboard.press("PageUp")
    expect(page.locator("#split")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#threshold")).to_be_visible()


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


def test_the_iframe_snippet_shows_one_live_figure(page, site_url, tmp_path):
    FigureOnPage(page, "smote").visit(site_url).set(k=9).press("link")
    page.locator("dialog").get_by_label("An iframe").check()
    snippet = page.locator("dialog textarea").input_value()
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{snippet}')
    with running(Server(tmp_path)) as course:
        page.goto(course.url)
        frame = page.frame_locator("iframe")
        expect(frame.locator("[data-figure]:visible")).to_have_attribute("data-state", "live")
        expect(frame.locator("[data-figure]:visible [name=k]")).to_have_value("9")
        expect(frame.locator("h1").first).to_be_hidden()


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


def test_the_link_in_the_lesson_plan_works(page, site_url):
    (query,) = re.findall(r"^#lab(\?.*)", (ROOT / "docs/teaching.md").read_text("utf-8"), re.M)
    lab = FigureOnPage(page, "lab").visit(site_url, query)
    assert lab.message.inner_text() == ""
    hidden = re.search("hide=(.*)", query)[1].split(",")
    assert lab.root.locator("[data-control][hidden]").count() == len(hidden)
