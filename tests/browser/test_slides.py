"""Presenting in a room, and embedding in a course page."""

import re

import pytest
from playwright.sync_api import expect

from cart.figures import FIGURES, draw
from cart.publish.serve import Server
from tests.browser.pages import FigureOnPage
from tests.support import ROOT, running

MEASURE = """async () => {
    await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve, 30)));
    const slide = document.querySelector(".current");
    const seen = e => e.checkVisibility({visibilityProperty: true}) && !e.closest(".unseen");
    const hasText = e => [...e.childNodes].some(n => n.nodeType === 3 && n.data.trim());
    const parts = [...slide.querySelectorAll(".plot, .chip, .control, .legend, .steps, label")]
        .filter(e => seen(e) && !e.closest(".lab .controls")).map(e => e.getBoundingClientRect());
    const texts = [...slide.querySelectorAll("*")].filter(e => hasText(e) && seen(e))
        .filter(e => !e.closest("[data-panel=matrix]"));
    const page = document.documentElement;
    return {
        fits: parts.every(box => box.bottom <= innerHeight + 1 && box.right <= innerWidth + 1)
            && page.scrollHeight <= innerHeight + 1 && slide.scrollHeight <= innerHeight + 1,
        reach: Math.max(...parts.map(box => box.bottom)) / innerHeight,
        lowestPlot: Math.min(...[...slide.querySelectorAll(".plot")].filter(seen)
            .map(plot => plot.offsetHeight / innerHeight), 1),
        smallestText: Math.min(...texts.map(e => parseFloat(getComputedStyle(e).fontSize))),
    };
}"""
SCREENS = [(800, 600), (1024, 768), (1366, 650), (1920, 1080)]
FRAMES = [(600, 720), (800, 720), (1600, 720), (800, 500)]


@pytest.mark.parametrize(("mode", "sizes"), [("present", SCREENS), ("embed", FRAMES)])
def test_every_figure_fills_its_frame_and_can_be_read(page, site_url, mode, sizes):
    page.route(re.compile("wasm"), lambda route: None)  # the build's scenes are enough
    for width, height in sizes:
        page.set_viewport_size({"width": width, "height": height})
        for name in FIGURES:
            page.goto(f"{site_url}#{name}?mode={mode}")
            found = page.evaluate(MEASURE)
            assert found["fits"] and found["reach"] > 0.8, (name, width, found)
            assert found["lowestPlot"] > 0.09, (name, width, found)
            assert found["smallestText"] >= (18 if width == 1024 else 10), (name, width, found)


def test_a_clicker_alone_gives_the_whole_lesson(page, dist):
    page.goto((dist / "offline.html").as_uri())
    page.get_by_role("button", name="Present").press("Enter")
    history, seen = page.evaluate("history.length"), []
    place = """() => [
        document.querySelector(".current").id,
        document.querySelector(".current :is([aria-current], [data-reveal][open] summary)")
            ?.textContent ?? "",
    ]"""
    while (now := tuple(page.evaluate(place))) not in seen:
        seen.append(now)
        page.keyboard.press("PageDown" if len(seen) % 2 else "ArrowRight")
    assert seen[:5] == [
        ("opening", ""),
        ("exercise-1", ""),
        ("exercise-1", "Reveal"),
        ("accuracy", ""),
        ("accuracy", "Half cracked"),
    ]
    assert len(seen) == page.locator("[data-slide], [data-try], [data-reveal]").count()
    assert seen[-1] == ("lab", "") and page.evaluate("history.length") == history
    for key, expected in [("PageUp", -2), ("PageUp", -3)]:
        page.keyboard.press(key)
        assert tuple(page.evaluate(place)) == seen[expected]


def test_arrows_belong_to_a_control_only_when_the_keyboard_reached_it(page, site_url):
    figure = FigureOnPage(page, "accuracy").visit(site_url, "?mode=present")
    figure.control("prevalence").press("ArrowRight")
    figure.live().matches(draw("accuracy", prevalence=0.07).numbers)
    figure.set(best=True)
    page.keyboard.press("Escape")
    expect(page.locator("#accuracy")).to_be_focused()
    figure.set(shape="curve")
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator("#split")).to_be_visible()
    expect(figure.root.locator("[value=curve]")).to_be_checked()


def test_present_starts_where_the_reader_is_and_back_returns_there(page, site_url):
    figure = FigureOnPage(page, "bagging").visit(site_url)
    present, slide = page.locator("[data-action=present]"), page.locator(".current")
    present.dispatch_event("click")
    expect(slide).to_have_id("bagging")
    page.keyboard.press("Shift+PageDown")
    page.go_back()
    expect(page.locator("html")).to_have_attribute("data-mode", "")
    expect(figure.root).to_be_in_viewport()
    present.dispatch_event("click")
    expect(slide).to_have_id("smote")
    page.keyboard.press("Escape")
    expect(page.locator("#smote h3")).to_be_in_viewport()
    present.dispatch_event("click")
    expect(slide).to_have_id("smote")
    page.emulate_media(media="print")
    expect(page.locator("button:not(.chip):visible")).to_have_count(0)


def test_the_iframe_works_in_its_sandbox_and_never_scrolls_the_course(page, site_url, tmp_path):
    FigureOnPage(page, "smote").visit(site_url).set(k=9).press("link")
    page.locator("dialog").get_by_label("An iframe").check()
    flags = re.search("`(allow-scripts.*?)`", (ROOT / "docs/hosting.md").read_text("utf-8"))[1]
    snippet = page.locator("dialog textarea").input_value().replace(" ", f' sandbox="{flags}" ', 1)
    whole_page = snippet.replace("&amp;mode=embed", "")
    above = '<link rel="icon" href="data:,"><div style="height:1700px"></div>'
    (tmp_path / "index.html").write_text(above + snippet + whole_page)
    with running(Server(tmp_path)) as course:
        page.goto(course.url)
        for frame in page.frames[1:]:
            expect(frame.locator("[data-figure=smote] [name=k]")).to_have_value("9")
        assert page.evaluate("scrollY") == 0
        page.evaluate("scrollTo(0, 1700)")
        figure = page.frames[1].locator("[data-figure]:visible")
        expect(figure).to_have_attribute("data-state", "live")
        expect(page.frames[1].locator("h1").first).to_be_hidden()
        figure.get_by_text("More").last.click()
        with page.expect_download():
            figure.get_by_text("CSV").click()
