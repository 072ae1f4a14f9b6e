"""A link's state holds, wherever the reader goes next."""

import re

import pytest
from playwright.sync_api import expect

from cart.cli import main
from cart.figures import draw
from cart.publish.serve import Server
from tests.browser.pages import FigureOnPage
from tests.support import ROOT, running

FORMATS = ROOT / "tests" / "formats"


def test_reset_returns_to_the_link_also_after_a_reload(page, site_url):
    lab = FigureOnPage(page, "lab").visit(site_url, "?strategy=smote&threshold=0.6")
    numbers = draw("lab", strategy="smote", threshold=0.6).numbers
    lab.set(strategy="rus", trees=9).press("reset").live().matches(numbers)
    lab.set(threshold=0.2)
    page.reload()
    lab.live().matches(draw("lab", strategy="smote", threshold=0.2).numbers)
    lab.press("reset").live().matches(numbers)


def test_the_labs_hidden_controls_stay_hidden_with_their_values(page, site_url):
    lab = FigureOnPage(page, "lab").visit(site_url, "?prevalence=0.1&trees=9&hide=prevalence,trees")

    def holds():
        lab.show()
        for name, text in {"prevalence": "10%", "trees": "9"}.items():
            expect(lab.control(name)).to_be_hidden(timeout=5000)
            expect(lab.control(name)).to_have_attribute("aria-valuetext", text)

    page.get_by_role("link", name="Article").click()
    page.reload()
    page.get_by_role("link", name="Lab", exact=True).click()
    holds()
    page.reload()
    holds()
    page.get_by_role("button", name="Present").click()
    for key in ("PageUp", "Shift+PageDown", "Escape"):
        page.keyboard.press(key)
    holds()
    lab.control("saved").set_input_files(FORMATS / "lab-1.json")
    expect(lab.control("threshold")).to_have_value("0.3")
    holds()
    page.get_by_role("link", name="Article").click()
    FigureOnPage(page, "accuracy").show().root.get_by_text("Open in the lab").click()
    holds()


def test_nothing_on_offer_moves_a_hidden_control(page, site_url):
    figure = FigureOnPage(page, "accuracy").visit(site_url, "?prevalence=0.1&hide=prevalence")
    assert figure.root.locator("figcaption").get_by_role("link").all_inner_texts() == ["One in ten"]
    assert figure.root.locator("[data-drag=across]").count() == 0
    page.locator(".contents").get_by_text("Accuracy").click()
    page.reload()
    page.locator("#exercise-1 summary").click()
    page.locator("#exercise-1").get_by_role("link").click()
    expect(figure.control("prevalence")).to_be_hidden()
    figure.show().matches(draw("accuracy", prevalence=0.1).numbers)

    lab = FigureOnPage(page, "lab").visit(site_url, "?hide=source,strategy,drawn")
    for name in ("table", "code", "tool"):
        expect(lab.control(name).first).to_be_hidden()


@pytest.fixture(scope="module")
def course_url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    rows = "".join(
        f"{'broken' if i % 17 > 14 else 'ok'},{i * 7 % 31},{i % 17 + i % 3},{i * 5 % 13},{i % 4}\n"
        for i in range(300)
    )
    (folder / "pumps.csv").write_text(f'state,heat,"noise, dB",age,crew\n{rows}')
    assert not main(["build", "--out", str(folder / "out"), "--data", str(folder / "pumps.csv")])
    with running(Server(folder / "out")) as server:
        yield server.url


def test_a_link_carries_a_built_in_tables_picks_and_beats_the_readers(page, course_url):
    lab = FigureOnPage(page, "lab").visit(course_url).set(source="table-pumps.csv")
    lab.pick(target="state").live().root.locator('[data-pick=columns][value="crew"]').uncheck()
    chips = lab.live().pick(x="age", y="noise, dB").chips()
    link = lab.shared_link()
    stored = course_url + (FORMATS / "link-1-table.txt").read_text("utf-8").strip()
    assert set(stored.split("&")) <= set(link.split("&"))

    lab.root.locator('[data-pick=columns][value="noise, dB"]').uncheck()
    assert lab.live().chips() != chips
    student = FigureOnPage(page.context.new_page(), "lab")
    student.page.goto(link)
    student.live().matches(chips)
    expect(student.root.locator("[data-pick=x]")).to_have_value("age")
    student.root.locator('[data-pick=columns][value="noise, dB"]').uncheck()
    student.live().press("reset").live().matches(chips)

    student.load_table(
        "mine.csv", "secret,b,y\n" + "".join(f"{i % 7},{i % 9},{i % 7 // 6}\n" for i in range(60))
    )
    student.pick(x="b", y="secret")
    assert not re.search("secret|mine|target", student.shared_link() + student.page.url)


def test_back_returns_to_the_place_in_the_article(page, site_url):
    figure = FigureOnPage(page, "accuracy").visit(site_url, "?prevalence=0.1")
    page.evaluate("document.fonts.ready")
    for leave in [
        FigureOnPage(page, "smote").root.get_by_text("Open in the lab"),
        page.locator("#calibration .cite").first,
    ]:
        leave.scroll_into_view_if_needed()
        place = page.evaluate("scrollY")
        leave.click()
        expect(leave).not_to_be_in_viewport()
        page.go_back()
        page.wait_for_function(f"Math.abs(scrollY - {place}) < 3", timeout=5000)
    page.reload()
    expect(leave).to_be_in_viewport()
    figure.show().matches(draw("accuracy", prevalence=0.1).numbers)


def test_back_from_one_link_to_another(page, site_url):
    lab = FigureOnPage(page, "lab").visit(site_url, "?trees=5").set(threshold=0.4)
    lab.visit(site_url, "?trees=9&hide=trees")
    page.go_back()
    expect(lab.control("trees")).to_have_value("5")
    lab.live().matches(draw("lab", trees=5, threshold=0.4).numbers)
    page.go_forward()
    expect(lab.control("trees")).to_be_hidden()
