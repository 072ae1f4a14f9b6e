"""Screen readers, keyboards, fingers and small screens."""

import re

import pytest
from playwright.sync_api import expect

from cart.figures import draw
from cart.publish.downloads import site_folder
from tests.browser.pages import FigureOnPage
from tests.lessons import DROP, FRAUD, fraud_files, to_drop

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def violations(page):
    page.evaluate((site_folder() / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    return [(rule["id"], [node["html"][:120] for node in rule["nodes"][:3]]) for rule in found]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing(page, site_url, scheme):
    page.emulate_media(color_scheme=scheme)
    FigureOnPage(page, "threshold").visit(site_url).root.locator(".source summary").first.click()
    assert violations(page) == []
    lab = FigureOnPage(page, "lab").visit(site_url).open_folds()
    assert violations(page) == []
    lab.set(source="thyroid", trees=5).press("pin").live()
    lab.root.locator('.lab-steps [data-go="decision"]').click()
    lab.root.locator('.decision [data-cell="fn"] button').click()
    expect(lab.root.locator("[data-why]")).to_be_visible()
    assert violations(page) == []
    lab.press("link")
    assert violations(page) == []


def test_axe_finds_nothing_in_a_lesson(page, site_url, tmp_path):
    page.goto(f"{site_url}#lesson")
    page.evaluate(DROP, to_drop(*fraud_files(tmp_path), FRAUD.with_name("answers-1.json")))
    expect(page.locator("[data-marks]")).to_be_visible()
    for action in ("edit", "notes"):
        page.locator(f'[data-action="{action}"]').click()
    assert violations(page) == []


def test_the_keyboard_reaches_and_moves_the_controls(page, site_url):
    figure = FigureOnPage(page, "accuracy").visit(site_url)
    figure.root.get_by_label("Next step").focus()
    for key in ["Tab", "ArrowRight", "Tab", "ArrowRight", "Tab", "Space"]:
        page.keyboard.press(key)
    figure.live().matches(draw("accuracy", prevalence=0.07, shape="clusters").numbers)
    expect(figure.control("prevalence")).to_have_attribute("aria-valuetext", "7%")
    expect(figure.control("best")).to_be_checked()


def swipe(page, target, start, end):
    box, session = target.bounding_box(), page.context.new_cdp_session(page)
    for kind, done in [("Start", 0), ("Move", 0.3), ("Move", 0.6), ("Move", 1), ("End", None)]:
        x, y = (a + (b - a) * (done or 0) for a, b in zip(start, end, strict=True))
        at = {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}
        touches = [] if done is None else [at]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})


@pytest.mark.browser_context_args(**PHONE)
def test_the_article_on_a_phone(page, site_url):
    figure = FigureOnPage(page, "threshold").visit(site_url)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    figure.root.locator('[data-metric="recall"]').tap()
    expect(figure.root.locator('[data-metric="recall"] .formula')).to_be_visible()
    figure.control("best").evaluate("input => input.scrollIntoView({block: 'center'})")
    expect(figure.root.locator(".plot").first).to_be_in_viewport(ratio=0.99)
    swipe(page, figure.root.locator(".plot").first, (0.4, 0.2), (0.9, 0.2))
    assert float(figure.live().control("threshold").input_value()) > 0.6


COVERED = """root => [...root.querySelectorAll(".controls .control")].flatMap(control => {
    control.scrollIntoView({block: "end"});
    const [own, plot] = [control, root.querySelector(".plot")].map(e => e.getBoundingClientRect());
    const stuck = plot.top > -1 && plot.bottom <= own.top + 1;
    return stuck || !own.height ? [] : [control.dataset.control];
})"""
CLIPPED = """[...document.querySelectorAll("article :is(.chip, .chip *, .panel-title, .steps)")]
    .filter(e => e.offsetWidth > 1 && e.scrollWidth > e.offsetWidth + 1).map(e => e.textContent)"""


@pytest.mark.browser_context_args(**PHONE | {"viewport": {"width": 360, "height": 560}})
def test_on_a_low_phone_each_control_is_seen_with_its_picture_and_nothing_is_clipped(
    page, site_url
):
    page.goto(site_url)
    assert page.evaluate(CLIPPED) == []
    for figure in page.locator("article [data-figure]").all():
        assert figure.evaluate(COVERED) == [], figure.get_attribute("data-figure")
        chip = figure.locator(".chip").last
        chip.focus()
        expect(chip.locator(".formula")).to_be_in_viewport(ratio=1)


@pytest.mark.browser_context_args(**PHONE)
def test_on_a_phone_the_roc_point_drags_upward_and_focus_stays_in_sight(page, site_url):
    figure = FigureOnPage(page, "curves").visit(site_url, "?threshold=0.3")
    recall = figure.chips()["recall"]
    swipe(page, figure.root.locator(".grip").first, (0.5, 0.5), (0.5, -1))
    assert figure.live().chips()["recall"] > recall + 0.1

    figure = FigureOnPage(page, "smote").show()
    figure.root.locator(".chip").last.evaluate("chip => chip.scrollIntoView({block: 'center'})")
    figure.root.locator(".chip").first.focus()
    while not figure.control("smote").evaluate("input => input.matches(':focus')"):
        page.keyboard.press("Shift+Tab")
        page.wait_for_function(
            """() => {
                const {x, y, width, height} = document.activeElement.getBoundingClientRect();
                const top = document.elementFromPoint(x + width / 2, y + height / 2);
                return document.activeElement.contains(top);
            }"""
        )


@pytest.mark.browser_context_args(**PHONE)
def test_the_lab_on_a_phone(page, site_url):
    lab = FigureOnPage(page, "lab").visit(site_url)
    lab.root.locator('[name="tool"][value="positive"]').tap()
    expect(lab.root.locator(".plot").first).to_be_in_viewport(ratio=0.99)
    swipe(page, lab.root.locator(".plot").first, (0.3, 0.2), (0.3, 0.6))
    # Four touches, and the stroke between them is filled in: about twenty marks.
    title = lab.root.locator(".panel-title").first
    expect(title).to_contain_text(re.compile(r"2,0(1[5-9]|2\d) training rows"))
    lab.open_folds().set(source="thyroid").press("pin").live()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.browser_context_args(**PHONE, device_scale_factor=3)
def test_only_plots_near_the_screen_or_in_print_take_a_phones_full_sharpness(page, site_url):
    def until_density(figure, wanted):
        page.wait_for_function(
            "([canvas, wanted]) => Math.round(canvas.width / canvas.clientWidth) === wanted",
            arg=[figure.root.locator("canvas").nth(1).element_handle(), wanted],
        )

    early, late = FigureOnPage(page, "accuracy").visit(site_url), FigureOnPage(page, "slices")
    until_density(early, 3)
    until_density(late, 1)
    until_density(late.show(), 3)
    until_density(early, 1)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    until_density(early, 3)
