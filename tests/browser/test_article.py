"""The article's figures, live in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from cart.evaluate import Cache
from cart.figures import FIGURES, draw
from cart.figures.context import Context
from cart.figures.lab.settings import FOR_TABLES
from cart.figures.settings import Choice, Toggle
from tests.browser.pages import FigureOnPage

BLANK_PLOTS = """root => [...root.querySelectorAll(".plot")].filter(plot =>
    ![...plot.querySelectorAll("canvas:not([hidden])")].some(canvas =>
        canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean))
    && !plot.closest('[data-panel="waiting"]')).length"""


def values_to_try(setting):
    if isinstance(setting, Toggle):
        return [not setting.default]
    if isinstance(setting, Choice):
        return [value for value in setting.options if value not in (setting.default, "own")]
    return [setting.low, setting.high]


def in_thirds(names):
    return [names[start::3] for start in range(3)]


@pytest.mark.parametrize("names", in_thirds(list(FIGURES)), ids=",".join)
def test_every_control_at_both_ends_equals_native_python(page, site_url, names):
    page.goto(site_url)
    for name in names:
        figure = FigureOnPage(page, name).visit(site_url).open_folds()
        figure.matches(draw(name, context := Context(Cache())).numbers)
        for setting in FIGURES[name].settings:
            if name == "lab" and setting.name in FOR_TABLES:  # tested with those
                continue
            beside = {"strategy": "smote"} if (name, setting.name) == ("lab", "ratio") else {}
            is_slow = name == "real" and setting.name in ("trees", "seed")
            for value in [setting.low] if is_slow else values_to_try(setting):
                figure.set(**beside, **{setting.name: value})
                figure.matches(draw(name, context, **beside, **{setting.name: value}).numbers)
                text = figure.root.locator(".picture").text_content()
                assert not re.search(r"\b(nan|inf|infinity|null)\b", text, re.I), (setting, value)
                assert figure.root.evaluate(BLANK_PLOTS) == 0, (name, setting.name, value)
            figure.set(**{setting.name: setting.default}, **dict.fromkeys(beside, "plain"))


def test_dragging_and_toggling_redraw_the_map_and_chips(page, site_url):
    for name, control in [
        ("accuracy", "prevalence"),
        ("threshold", "threshold"),
        ("bagging", "trees"),
    ]:
        figure = FigureOnPage(page, name).visit(site_url)
        picture, chips, history = figure.picture(), figure.chips(), page.evaluate("history.length")
        figure.drag(figure.control(control), (0.3, 0.5), (1.1, 0.5), steps=40)
        assert figure.picture() != picture
        assert figure.chips() != chips
        (setting,) = (s for s in FIGURES[name].settings if s.name == control)
        figure.matches(draw(name, **{control: setting.high}).numbers)
        assert page.evaluate("history.length") == history
    figure = FigureOnPage(page, "smote").visit(site_url)
    picture = figure.picture()
    assert figure.set(smote=False).picture()[0] != picture[0]


COUNT_CALLS = """window.calls = [];
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (order, ...rest) {
        if (order.request) calls.push(JSON.parse(order.request));
        return post.call(this, order, ...rest);
    };"""


def test_a_burst_leaves_no_backlog_and_unseen_figures_cost_nothing(page, site_url):
    page.add_init_script(COUNT_CALLS)
    figure = FigureOnPage(page, "bagging").visit(site_url)
    state = figure.control("trees").evaluate(
        """input => {
            for (let trees = 1; trees <= 150; trees++) {
                input.value = trees;
                input.dispatchEvent(new Event("input", {bubbles: true}));
            }
            return input.closest("[data-figure]").dataset.state;
        }"""
    )
    assert state == "busy"
    figure.live().matches(draw("bagging", trees=150).numbers)
    calls = page.evaluate("calls")
    assert len({call["ticket"] for call in calls if call["figure"] == "bagging"}) <= 3
    assert not {"real", "noise", "lab"} & {call["figure"] for call in calls}


def test_a_long_figure_shows_progress_and_lets_another_go_first(page, site_url):
    slow = FigureOnPage(page, "real")
    page.goto(f"{site_url}#real?trees=50")
    expect(slow.root.locator(".progress")).to_have_css("scale", re.compile(r"^0\.\d"))
    quick = FigureOnPage(page, "threshold").show().set(threshold=0.3)
    assert slow.root.get_attribute("data-state") == "busy"
    quick.matches(draw("threshold", threshold=0.3).numbers)


def test_folds_show_as_they_end_and_an_export_waits_for_the_last(page, site_url):
    figure = FigureOnPage(page, "real")
    page.goto(f"{site_url}#real?seed=1")
    expect(figure.root.locator(".panel-title")).to_have_text("The folds so far")
    assert figure.root.get_attribute("data-outdated") is None
    assert figure.root.locator(".chip b").all_inner_texts() == ["…", "…"]
    figure.download("png")
    assert figure.root.get_attribute("data-state") == "live"
    figure.matches(draw("real", seed=1).numbers)


def test_a_new_scene_restyles_its_own_figure_and_not_the_page(page, site_url, browser):
    """One `:has()` on the body is enough to make every change restyle everything."""
    figure = FigureOnPage(page, "threshold").visit(site_url).set(threshold=0.2)
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    figure.set(threshold=0.3, prevalence=0.1)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    restyled = [e["args"].get("elementCount", 0) for e in events if e["name"] == "UpdateLayoutTree"]
    assert 0 < max(restyled) <= figure.root.locator("*").count()


def test_figures_are_whole_before_python_and_nothing_jumps_when_it_comes(page, site_url):
    held = []
    page.route(re.compile("wasm"), lambda route: held.append(route))
    page.goto(f"{site_url}#threshold")
    figure = FigureOnPage(page, "threshold")
    expect(page.locator("[data-status]")).to_contain_text("Starting Python")
    expect(page.locator("[data-runtime] progress")).to_be_visible()
    assert figure.root.get_attribute("data-state") == "preview"
    figure.matches(draw("threshold").numbers)
    page.wait_for_function(f"() => ({BLANK_PLOTS})(document.querySelector('article')) === 0")
    page.evaluate("document.fonts.ready")
    places = """[...document.querySelectorAll('figure, .chip, .plot')]
        .map(element => [element.offsetTop, element.offsetHeight])"""
    before = page.evaluate(places)

    figure.control("threshold").fill("0.3")
    assert figure.root.get_attribute("data-state") == "busy"
    held[0].continue_()
    figure.live().matches(draw("threshold", threshold=0.3).numbers)
    assert page.evaluate(places) == before


def test_steps_seed_reset_links_and_pointing(page, site_url):
    figure = FigureOnPage(page, "threshold").visit(site_url)
    figure.step("Down to 0.05").matches(draw("threshold", threshold=0.05).numbers)
    figure.press("seed").live().matches(draw("threshold", threshold=0.05, seed=1).numbers)
    figure.press("link")
    link = page.locator("dialog textarea").input_value()
    page.keyboard.press("Escape")
    figure.press("reset").live().matches(draw("threshold").numbers)
    page.goto("about:blank")
    page.goto(link)
    figure.live().matches(draw("threshold", threshold=0.05, seed=1).numbers)
    expect(figure.root).to_be_in_viewport()

    figure.root.locator('[data-metric="recall"]').focus()
    expect(figure.root.locator('[data-metric="recall"] .formula')).to_be_visible()
    figure.set(threshold=1)
    expect(figure.root.locator('[data-metric="precision"]')).to_contain_text("nothing was flagged")
    figure.root.locator(".source > summary").first.click()
    expect(figure.root.locator(".source")).to_contain_text("def at(self, threshold")

    curves = FigureOnPage(page, "curves").show()
    recall = curves.chips()["recall"]
    assert (
        curves.drag(curves.root.locator(".plot").first, (0.2, 0.2), (0.15, 0.6)).chips()["recall"]
        < recall
    )


def test_open_in_the_lab_shows_the_same_experiment_and_back_returns(page, site_url):
    lab = FigureOnPage(page, "lab")
    for name in ("accuracy", "bagging", "smote", "boosting"):
        figure = FigureOnPage(page, name).visit(site_url, "?seed=3")
        recall = figure.chips()["recall"]
        figure.root.get_by_text("Open in the lab").click()
        expect(lab.root).to_be_visible()
        assert lab.live().chips()["recall"] == recall
        assert lab.message.inner_text() == ""
        page.go_back()
        expect(figure.root).to_be_in_viewport()


@pytest.mark.browser_context_args(java_script_enabled=False)
def test_without_javascript_the_prose_and_numbers_read(page, site_url):
    page.goto(site_url)
    recall = page.locator('[data-figure="threshold"] [data-metric="recall"] b')
    expect(recall).to_have_text(f"{draw('threshold').numbers['recall']:.1%}")
    expect(recall).to_be_visible()
    expect(page.locator("math").first).to_be_visible()
