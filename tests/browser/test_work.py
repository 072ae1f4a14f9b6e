"""Work in the lab is never lost: not to another tab, a reload, or a click."""

import json
from base64 import b64decode

import pytest
from playwright.sync_api import expect

from tests.browser.pages import FigureOnPage, as_saved_today, table_text
from tests.support import ROOT

SAVED = ROOT / "tests" / "formats" / "lab-1.json"


@pytest.fixture
def lab(page, site_url):
    return FigureOnPage(page, "lab").visit(site_url).open_folds()


def saved(lab):
    return json.loads(lab.live().download("save").read_text("utf-8"))


def work_in(lab, name):
    lab.page.bring_to_front()
    lab.press("mark").live().control("code").fill(f"# {name}")
    lab.load_table(f"{name}.csv", table_text(100 + len(name)))
    return saved(lab)


@pytest.mark.parametrize("how", ["new", "duplicated"])
def test_each_tab_keeps_its_own_work(lab, page, site_url, how):
    lab.press("mark").live()
    if how == "new":
        second = page.context.new_page()
        second.goto(f"{site_url}#lab")
    else:
        with page.expect_popup() as opened:
            page.evaluate("void open(location.href)")  # which copies sessionStorage
        second = opened.value
    other = FigureOnPage(second, "lab").show().open_folds()
    expect(other.root.locator(".panel-title").first).to_contain_text("2,001")
    first_work, other_work = work_in(lab, "first"), work_in(other, "the other")
    for tab, work in [(lab, first_work), (other, other_work)]:
        tab.page.bring_to_front()
        tab.page.reload()
        assert saved(tab) == work

    page.close()
    other.root.locator("[data-kept] summary").click()
    (item,) = other.root.locator("[data-kept] li").all()
    expect(item).to_contain_text("first.csv, a drawing, code")
    item.get_by_role("button").click()
    expect(other.control("code")).to_have_value("# first")
    assert saved(other) == first_work
    assert saved(other.press("undo")) == other_work


def test_every_replacement_can_be_undone_and_redone_after_a_reload(lab, page):
    lab.control("code").fill("# mine")
    changes = [
        lambda: lab.press("mark"),
        lambda: lab.press("reset"),
        lambda: lab.press("mark"),
        lambda: lab.press("discard"),
        lambda: lab.load_table("first.csv", table_text(100)),
        lambda: lab.control("pasted").fill(table_text(90)) or lab.press("read-pasted"),
        lambda: lab.press("example"),
        lambda: lab.press("pin"),
        lambda: lab.control("saved").set_input_files(SAVED),
    ]
    states = [saved(lab)]
    for change in changes:
        title = lab.root.locator('[data-action="undo"]').get_attribute("title")
        change()
        expect(lab.root.locator('[data-action="undo"]')).not_to_have_attribute("title", title)
        states.append(saved(lab))
        assert states[-1] != states[-2]

    page.reload()
    for state in reversed(states[:-1]):
        assert saved(lab.live().press("undo")) == state
    page.reload()
    lab.live()
    for state in states[1:]:
        page.keyboard.press("Control+Shift+Z")
        assert saved(lab) == state


def test_undo_brings_a_hidden_drawing_into_view_before_it_takes_a_stroke(lab):
    title = lab.root.locator(".panel-title").first
    lab.press("mark").press("mark").set(drawn=False)
    expect(title).to_contain_text("2,000")
    for rows in ("2,002", "2,001"):
        expect(lab.press("undo").live().root.locator(".panel-title").first).to_contain_text(
            rows, timeout=5000
        )


def test_a_drawing_past_the_limit_opens_and_cannot_grow(lab):
    stored = as_saved_today(json.loads(SAVED.read_text("utf-8")))
    stored["settings"] |= {"source": "bells", "use": "all"}
    stored["strokes"] = [[["negative", 1, 1]] * 10_001]
    file = {"name": "large.json", "mimeType": "", "buffer": json.dumps(stored).encode()}
    lab.control("saved").set_input_files(file)
    expect(lab.root.locator(".panels")).to_contain_text("10,001 marks", timeout=20_000)
    expect(lab.press("mark").message).to_contain_text("up to 10,000 marks")
    assert saved(lab) == stored
    assert lab.press("discard").live().message.inner_text() == ""


def test_what_format_1_left_in_the_browser_opens_whole(page, site_url):
    stored = json.loads(SAVED.read_text("utf-8"))
    parts = {name: stored[name] for name in ("settings", "strokes", "picks", "pinned", "code")}
    page.route(
        "**/blank",
        lambda route: route.fulfill(body="<link rel=icon href=data:,>", content_type="text/html"),
    )
    page.goto(f"{site_url}blank")
    page.evaluate(
        """async ([parts, name, bytes]) => {
            parts.table = {name, bytes: Uint8Array.from(bytes)};
            const opening = indexedDB.open("keyval-store");
            opening.onupgradeneeded = () => opening.result.createObjectStore("keyval");
            await new Promise((resolve) => (opening.onsuccess = resolve));
            const store = opening.result.transaction("keyval", "readwrite").objectStore("keyval");
            for (const part in parts) store.put(parts[part], `rare-class:/:1:${part}`);
            await new Promise((resolve) => (store.transaction.oncomplete = resolve));
        }""",
        [parts, stored["table"]["name"], list(b64decode(stored["table"]["base64"]))],
    )
    lab = FigureOnPage(page, "lab").visit(site_url)
    assert saved(lab) == as_saved_today(stored)
    page.reload()
    assert saved(lab) == as_saved_today(stored)


def test_the_first_change_asks_for_lasting_storage_and_all_of_it_can_be_deleted(page, site_url):
    page.add_init_script("navigator.storage.persist = async () => (window.asked = true)")
    lab = FigureOnPage(page, "lab").visit(site_url).set(trees=5)
    assert not page.evaluate("window.asked")
    lab.load_table("patients.csv", table_text(100))
    assert page.evaluate("window.asked")
    lab.root.locator("[data-kept] summary").click()
    lab.press("forget").press("forget-all")
    expect(lab.control("source")).to_have_value("bells")
    page.reload()
    assert saved(lab)["table"] is None
    expect(lab.root.locator('[data-action="undo"]')).to_have_attribute("aria-disabled", "true")
