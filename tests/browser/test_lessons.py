"""Lessons in the page: writing, handing out, presenting, answering and marking."""

import base64
import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from cart.figures import FIGURES, draw
from cart.figures.lessons.answers import student_seed
from tests.browser.pages import FigureOnPage
from tests.lessons import DROP, STUDENTS, fraud_files, marks, to_drop

PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)


def figure(page, name, number=0):
    found = FigureOnPage(page, name)
    found.root = page.locator(f'[data-lesson] [data-figure="{name}"]').nth(number)
    found.message = found.root.locator("[data-message]")
    return found


def drop(page, *paths):
    page.evaluate(DROP, to_drop(*paths))


def download(page, button, path):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    started.value.save_as(path)
    return path


def title(page):
    return page.locator("[data-lesson] h1")


def write(page, text):
    page.locator("[name=lesson-text]").fill(text)


@pytest.fixture
def fraud(page, site_url, tmp_path):
    """The page, after the lesson on fraud and its table were dropped on the article."""
    page.goto(site_url)
    drop(page, *fraud_files(tmp_path))
    expect(title(page)).to_have_text("Fraud in twenty minutes")
    return page


def test_a_lesson_is_written_handed_out_presented_answered_and_marked(page, dist, tmp_path):
    lesson, table = fraud_files(tmp_path)
    page.goto(shutil.copy(dist / "offline.html", tmp_path / "offline.html").as_uri())
    page.get_by_role("link", name="Write your own").click()
    expect(title(page)).to_have_text("My lesson")
    write(page, lesson.read_text("utf-8"))
    expect(page.locator("[data-mistakes]")).to_contain_text("Line 48 payments.csv")
    drop(page, table)
    expect(title(page)).to_have_text("Fraud in twenty minutes")
    page.goto(download(page, "Save as one file", tmp_path / "fraud.html").as_uri())

    expect(title(page)).to_be_visible()
    page.get_by_role("button", name="Present").click()
    shown = []
    for _ in range(12):
        page.keyboard.press("PageDown")
        shown.append(int(page.locator(".current").get_attribute("id").removeprefix("lesson-")))
    assert shown == [1, 1, 2, 2, 3, 3, 3, 4, 5, 6, 7, 8]
    expect(page.get_by_text("Get the best payoff on the bank")).to_be_visible()
    page.keyboard.press("Escape")

    seen, lab = {}, figure(page, "lab")
    for student, (text, number, threshold) in STUDENTS.items():
        page.locator("[name=student]").first.fill(student)
        page.get_by_label("Your answer to task 1").fill(text)
        page.get_by_label("Your answer to task 2").fill(number)
        lab.set(threshold=float(threshold))
        download(page, "Save my answers", tmp_path / f"{student}.json")
        seen[student] = lab.live().chips()["payoff"]
        recall = figure(page, "threshold", 1).show().root.locator("[data-metric=recall] b")
        page.get_by_label("Your answer to task 3").fill(recall.inner_text())
        download(page, "Save my answers", tmp_path / f"{student}.json")

    (tmp_path / "torn.json").write_text('{"format": "rare-class-answers", "vers')
    drop(page, *sorted(tmp_path.glob("*.json")))
    expect(page.locator("[data-keyless]")).to_be_visible()
    drop(page, lesson)
    expect(page.get_by_role("columnheader", name="right")).to_have_count(2)
    expect(page.locator("[data-marks]")).to_contain_text("<b>Luck</b>")
    *rows, torn = marks(download(page, "Save as CSV", tmp_path / "marks.csv").read_text("utf-8"))
    assert {r["student"]: float(r["task 4 payoff seen"]) for r in rows} == pytest.approx(
        seen, abs=1e-6
    )
    assert [row["task 2 right"] for row in rows] == ["yes", "no", "no"]
    assert {(r["task 3 right"], r["task 4 fixed settings kept"]) for r in rows} == {("yes", "yes")}
    assert torn["remarks"].startswith("Damaged")


def test_the_ready_lessons_are_one_click_away_and_need_no_python(page, site_url, watch):
    watch.allow("net::ERR_FAILED")
    page.route("**/python.wasm*", lambda route: route.abort())
    page.goto(site_url)
    for minutes in (15, 50):
        link = page.get_by_role("link", name=f"A {minutes}-minute lesson")
        link.click()
        expect(title(page)).to_have_text(f"The rare class in {minutes} minutes")
        figure(page, "accuracy").matches(draw("accuracy", prevalence=0.2).numbers)
        page.go_back()
        expect(link).to_be_in_viewport()


def test_a_slides_address_opens_it_and_a_ready_lesson_can_be_changed(page, site_url, tmp_path):
    page.goto(f"{site_url}#plan-15-3?mode=present")
    expect(page.locator(".current [data-figure=accuracy]")).to_be_visible()
    with page.expect_popup() as opened:
        page.keyboard.press("n")
    expect(opened.value.locator("body")).to_contain_text("majority baseline")
    expect(page.locator(".current [data-notes]")).to_be_hidden()
    opened.value.keyboard.press("Shift+PageDown")
    expect(opened.value.locator("body")).to_contain_text("Name the four cells")
    page.keyboard.press("Escape")

    copy = download(page, "Save as one file", tmp_path / "plan.html")
    page.get_by_role("button", name="Edit").click()
    expect(page.locator("[name=lesson-text]")).to_have_value(re.compile("in 15 minutes"))
    page.goto(f"{copy.as_uri()}#lesson-3")
    figure(page, "accuracy").step("One in ten").matches(draw("accuracy", prevalence=0.1).numbers)


def test_each_figure_keeps_its_own_settings_and_the_lessons_words(fraud):
    first, second = figure(fraud, "threshold"), figure(fraud, "threshold", 1)
    fraud.get_by_role("link", name="common fraud").click()
    first.live().matches(draw("threshold", threshold=0.5, prevalence=0.3).numbers)
    second.show().matches(draw("threshold", threshold=0.1).numbers)
    expect(first.root.get_by_label("Share that is fraudulent")).to_be_visible()
    assert not re.search("bell|crack|⟦", fraud.locator("[data-lesson]").inner_text(), re.I)
    ids = fraud.evaluate("[...document.querySelectorAll('[id]')].map(each => each.id)")
    assert len(ids) == len(set(ids))

    fraud.reload()
    first.show().matches(draw("threshold", threshold=0.5, prevalence=0.3).numbers)
    first.press("reset").live().matches(draw("threshold", threshold=0.5).numbers)
    fraud.evaluate("location.hash = '#lesson-7?threshold=0.9&raw=true&hide='")
    expect(second.control("raw")).to_be_checked()
    expect(second.control("threshold")).to_be_hidden()
    second.live().matches(draw("threshold", threshold=0.1).numbers)


def test_answers_outlast_a_reload_reach_a_second_tab_and_can_be_cleared(fraud, tmp_path):
    fraud.get_by_role("button", name="Save my answers").click()
    expect(fraud.locator(".hand-in")).to_contain_text("Type your name or number first")
    fraud.locator("[name=student]").last.fill("s7")
    fraud.get_by_label("Your answer to task 1").fill("Because")
    figure(fraud, "lab").set(threshold=0.25)
    other = fraud.context.new_page()
    other.goto(fraud.url)
    other.get_by_label("Your answer to task 2").fill("98")
    expect(figure(other, "lab").control("threshold")).to_have_value("0.25")
    other.close()

    fraud.reload()
    expect(fraud.locator("[data-left]")).to_have_text("Still to answer: task 3.")
    file = json.loads(download(fraud, "Save my answers", tmp_path / "a.json").read_bytes())
    assert [answer.get("text") for answer in file["answers"]] == ["Because", "98", "", None]
    settings = file["answers"][3]["lab"]["settings"]
    assert (settings["threshold"], settings["seed"]) == (0.25, student_seed("s7"))

    fraud.get_by_role("link", name="Lab", exact=True).click()
    own = FigureOnPage(fraud, "lab")
    own.root = fraud.locator("#lab [data-figure]")
    own.live().matches(draw("lab").numbers)
    fraud.go_back()
    fraud.get_by_role("button", name="Clear…").click()
    fraud.get_by_role("button", name="Clear them").click()
    expect(figure(fraud, "lab").control("seed")).to_have_value("0")
    fraud.reload()
    expect(fraud.locator("[data-left]")).to_have_text("Still to answer: tasks 1, 2, 3, 4.")


def test_a_mistake_loses_nothing_and_nor_does_another_lesson(page, site_url, tmp_path):
    page.goto(f"{site_url}#lesson")
    expect(title(page)).to_have_text("My lesson")
    write(page, "# Mine\n\n![](#shift)")
    expect(title(page)).to_have_text("Mine")
    write(page, typed := "# Mine\n\n![](#shift?prevalence=9)\n")
    page.get_by_role("button", name="Line 3").click()
    area = page.locator("[name=lesson-text]")
    chosen = area.evaluate("area => area.value.slice(area.selectionStart, area.selectionEnd)")
    assert chosen == "![](#shift?prevalence=9)"
    expect(title(page)).to_have_text("Mine")
    page.get_by_role("button", name="Save as one file").click()
    expect(page.locator("[data-said]")).to_contain_text("mistakes first")

    (tmp_path / "dot.png").write_bytes(base64.b64decode(PIXEL))
    (tmp_path / "b.md").write_text("# B\n\n![A dot](dot.png) ![far](https://example.org/a.png)")
    drop(page, tmp_path / "b.md", tmp_path / "dot.png")
    expect(page.get_by_alt_text("A dot")).to_have_js_property("naturalWidth", 1)
    page.get_by_label("Drafts in this browser").select_option(index=1)
    expect(area).to_have_value(typed)


def test_a_draft_opens_once_python_has_been_tried_again(page, site_url, watch):
    watch.allow("net::ERR_FAILED")
    page.route("**/python.wasm*", lambda route: route.abort(), times=1)
    page.goto(f"{site_url}#lesson")
    page.locator("[data-runtime]").get_by_role("button", name="Try again").click()
    expect(title(page)).to_have_text("My lesson")


def test_the_link_dialogs_line_makes_the_same_lab_in_a_lesson(page, site_url, tmp_path):
    _, table = fraud_files(tmp_path)
    lab = FigureOnPage(page, "lab").visit(site_url)
    lab.load_table("payments.csv", table.read_text())
    numbers = lab.set(trees=7).chips()
    lab.press("link").page.get_by_label("A line of a lesson").check()
    (tmp_path / "a.md").write_text(page.locator("dialog textarea").input_value())
    page.keyboard.press("Escape")
    drop(page, tmp_path / "a.md", table)
    figure(page, "lab").show().matches(numbers)


def test_every_figure_works_in_a_lesson(page, site_url, tmp_path):
    names = [name for name in FIGURES if name != "real"]
    (tmp_path / "all.md").write_text("".join(f"![](#{name}?seed=1)\n" for name in names))
    page.goto(site_url)
    drop(page, tmp_path / "all.md")
    for name in names:
        figure(page, name).show().matches(draw(name, seed=1).numbers)
