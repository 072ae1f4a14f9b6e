"""Steps, Play, motion, and pointing at the pictures."""

import re

import pytest
from playwright.sync_api import expect

from cart.figures import FIGURES, draw
from tests.browser.hosts import plain_host
from tests.browser.pages import FigureOnPage

ARTICLE = [name for name in FIGURES if name != "lab"]


def without_python(page):
    page.route(re.compile("wasm"), lambda route: None)


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (390, 844)])
def test_the_opening_fills_the_first_screen_and_answers_without_python(
    page, site_url, width, height
):
    without_python(page)
    page.set_viewport_size({"width": width, "height": height})
    page.goto(site_url)
    opening = FigureOnPage(page, "opening")
    for part in opening.root.locator(".plot, .chip, [name=prevalence]").all():
        expect(part).to_be_in_viewport(ratio=1)
    picture = opening.picture()
    opening.set(prevalence=0.002).matches(draw("opening", prevalence=0.002).numbers)
    assert opening.picture() != picture
    expect(page.locator("html")).to_have_attribute("data-python", "loading")


def test_every_step_is_shown_as_current_with_its_sentence_and_a_ring(page, site_url):
    for name in set(ARTICLE) - {"opening", "real"}:
        figure = FigureOnPage(page, name).visit(site_url)
        steps = figure.root.locator("[data-try]").all()
        assert len(steps) >= 3
        for number, step in enumerate(steps):
            step.click()
            figure.live()
            assert figure.root.locator("[aria-current]").all_inner_texts() == [step.inner_text()]
            assert figure.root.locator(".sentences p").nth(number + 1).is_visible()
            assert figure.root.locator(".ring").count(), (name, number)
    figure.press("seed").live()
    expect(figure.root.locator("[aria-current], .ring, .pointed")).to_have_count(0)


def test_play_starts_over_and_runs_until_paused_or_touched(page, site_url):
    figure = FigureOnPage(page, "bagging").visit(site_url).press("play")
    trees, button = figure.control("trees"), figure.root.locator("[data-action=play]")
    page.wait_for_function("input => input.value === '3'", arg=trees.element_handle())
    figure.press("play").live()
    expect(button).to_have_text("Play")
    paused = int(trees.input_value())
    figure.press("step").live().matches(draw("bagging", trees=paused + 1).numbers)
    figure.press("play").set(best=True)
    expect(button).to_have_text("Play")


FRAMES = """async root => {
    const marks = root.querySelector(".plot").querySelectorAll("canvas")[1];
    const seen = new Set();
    let now = performance.now();
    performance.now = () => now;  // the test is the clock, so a slow machine drops no frame
    ACT;
    while (root.dataset.state !== "live") await new Promise(requestAnimationFrame);
    for (let frame = 0; frame < 8; frame++, now += 50) {
        await new Promise(requestAnimationFrame);
        seen.add(marks.toDataURL());
    }
    return seen.size;
}"""
STEP = "root.querySelector('[data-try]').click()"
DRAG = """const input = root.querySelector("[name=threshold]");
    input.value = 0.3;
    input.dispatchEvent(new Event("input"));"""


@pytest.mark.parametrize(
    ("act", "motion", "frames"),
    [(STEP, "no-preference", 6), (STEP, "reduce", 1), (DRAG, "no-preference", 1)],
    ids=["step", "reduced motion", "drag"],
)
def test_marks_glide_after_a_step_but_keep_up_with_a_drag(page, site_url, act, motion, frames):
    page.emulate_media(reduced_motion=motion)
    figure = FigureOnPage(page, "curves").visit(site_url)
    assert figure.root.evaluate(FRAMES.replace("ACT", act)) == frames


def test_a_node_and_its_rectangle_light_up_together_and_the_cut_is_dragged(page, site_url):
    figure = FigureOnPage(page, "split").visit(site_url).set(cuts=1)
    map_, tree = (figure.root.locator(".plot").nth(i) for i in (0, 1))
    box = tree.bounding_box()
    tree.hover(position={"x": 0.83 * box["width"], "y": 0.32 * box["height"]})
    expect(figure.root.locator(".lit")).to_have_count(2)
    lit, whole = map_.locator(".lit").bounding_box(), map_.bounding_box()
    assert 0.1 < lit["width"] * lit["height"] / (whole["width"] * whole["height"]) < 0.7
    figure.set(cuts=0, axis="y").drag(map_, (0.5, 0.5), (0.5, 0.2))
    assert 7 < float(figure.control("cut").input_value()) < 9


def test_the_forests_case_is_dragged_on_any_of_its_maps(page, site_url):
    figure = FigureOnPage(page, "forest").visit(site_url)
    figure.drag(figure.root.locator('[data-panel="tree"] .plot').nth(2), (0.5, 0.5), (0.8, 0.7))
    x, y = (float(figure.control(name).input_value()) for name in "xy")
    assert (x, y) == pytest.approx((8, 3), abs=0.15)
    figure.matches(draw("forest", x=x, y=y).numbers)


@pytest.mark.browser_context_args(has_touch=True)
@pytest.mark.parametrize("way", ["hover", "tap", "keyboard"])
def test_a_spot_on_a_map_tells_its_score_and_the_votes(page, site_url, way):
    figure = FigureOnPage(page, "accuracy").visit(site_url)
    map_ = figure.root.locator(".plot").first
    if way == "keyboard":
        figure.control("best").focus()
        for key in ["Tab", *["Shift+ArrowRight"] * 2]:
            page.keyboard.press(key)
    else:
        getattr(map_, way)()
    place = r"7\.0" if way == "keyboard" else r"\d\.\d"
    said = rf"Score 0\.\d{{3}} at pitch {place}, ring time \d\.\d+ of 30 trees"
    expect(map_.locator(".probe")).to_have_text(re.compile(said))
    expect(map_.locator(".votes i")).to_have_count(30)


def test_an_exercise_leads_to_its_figure_every_time(page, site_url):
    figure, exercise = FigureOnPage(page, "accuracy").visit(site_url), page.locator("#exercise-1")
    exercise.get_by_text("Reveal").click()
    for _ in range(2):
        exercise.get_by_role("link").click()
        expect(figure.root.locator(".bench")).to_be_in_viewport(ratio=1)
        expect(figure.root).to_be_focused()
        figure.live().matches(draw("accuracy", prevalence=0.01).numbers)
        figure.set(prevalence=0.2)


def test_plots_are_drawn_while_the_page_is_still_arriving(page, dist):
    with plain_host(dist) as host:
        host.faults["index.html"] = "half_sent"
        page.goto(f"{host.url}index.html", wait_until="commit")
        expect(page.locator('[data-figure="threshold"] .plot svg text').first).to_be_attached()
        assert page.evaluate("document.readyState") == "loading"
        page.goto("about:blank")
