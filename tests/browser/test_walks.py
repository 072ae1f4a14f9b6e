"""Seeded random walks through the page: after each move the chips are right and no work has gone.

CART_LAB_WALKS=100 takes more of them. A failure prints the moves that led to it.
"""

import json
import os
from base64 import b64decode
from random import Random

import pytest
from playwright.sync_api import expect

from cart.evaluate import Cache
from cart.figures import FIGURES
from cart.figures.context import Context
from cart.figures.lab.tables import OpenTable
from cart.figures.lab.work import read_work
from cart.figures.settings import clean
from cart.steps import finish
from tests.browser.pages import FigureOnPage, table_text

WALKS, MOVES = int(os.environ.get("CART_LAB_WALKS", "2")), 30
UNDOABLE = ("strokes", "table", "pinned")
PLACES = [name for name in FIGURES if name not in ("lab", "real")]  # `real` is only slower

ON_SHOW = """root => Object.fromEntries(
    [...root.querySelectorAll("[data-control] [data-setting]")]
        .filter(input => input.type !== "radio" || input.checked)
        .map(input => [
            input.name,
            input.type === "checkbox" ? input.checked
                : input.getAttribute("aria-valuetext")?.replaceAll(",", "") ?? input.value,
        ]))"""
MOVE_A_CONTROL = """(root, [which, where]) => {
    const pick = (list, share) => list[Math.floor(share * list.length)];
    const inputs = root.querySelectorAll("[data-control]:not([hidden], .unused) [data-setting]");
    const input = pick(inputs, which);
    if (input.type === "checkbox" || input.type === "radio") input.click();
    else {
        if (input.type === "range") input.value = +input.min + where * (input.max - input.min);
        else if (input.type === "number") input.value = Math.ceil(where * 9);
        else input.value = pick(input.options, where).value;
        input.dispatchEvent(new Event("input", { bubbles: true }));
    }
    return `${input.name}=${input.value}`;
}"""


def settings_on_show(figure):
    shown = figure.root.evaluate(ON_SHOW)
    shares = {n: round(float(v[:-1]) / 100, 12) for n, v in shown.items() if str(v).endswith("%")}
    settings, changes = clean(FIGURES[figure.name].settings, shown | shares)
    assert changes == []
    return settings


def check_chips(figure, saved):
    """Against native Python, with nothing cached."""
    settings, cache = settings_on_show(figure.live()), Cache()
    if figure.name == "lab":
        file = saved["table"]
        tables = {"own": OpenTable(cache, file["name"], b64decode(file["base64"]))} if file else {}
        settings["work"] = read_work(saved)._replace(tables=tables)
    scene = finish(FIGURES[figure.name].steps(Context(cache), settings))
    if scene.chips or any(panel.chips for panel in scene.panels):
        figure.matches(scene.numbers)
    else:
        assert figure.chips() == {}


class Walk:
    """A move gives the parts of the work that it may change."""

    def __init__(self, page, url, seed):
        self.page, self.random = page, Random(seed)
        self.figure = self.lab = FigureOnPage(page, "lab").visit(url)
        self.work = self.saved()
        self.files = []
        self.versions, self.version = [self.undoable()], 0  # what Undo and Redo go through
        self.behind, self.ahead = [], []  # the figures that Back and Forward lead to

    def take_a_move(self):
        moves = [self.control] * 5 + [self.go, self.link, self.reload, self.history, self.reset]
        if self.figure is self.lab:
            moves += [self.mark, self.start_over, self.table, self.code, self.pin, self.save]
            moves += [self.open, self.second_tab, self.undo, self.undo, self.redo]
        else:
            moves += [self.step, self.step, self.go, self.go]
        if self.random.random() < 0.3:
            self.control()  # so that the move is made while Python is busy
        move = self.random.choice(moves)
        print(self.figure.name, move.__name__)
        self.check(move() or ())

    def check(self, changeable):
        self.figure.show()
        before, self.work = self.work, self.saved()
        for part in {*UNDOABLE, "code"} - {*changeable}:
            assert self.work[part] == before[part], f"{part} has changed"
        if self.undoable() != self.versions[self.version]:
            self.version += 1
            self.versions[self.version :] = [self.undoable()]
        check_chips(self.figure, self.work)

    def saved(self):
        with self.page.expect_download() as started:
            self.press(self.lab, "save")
        return json.loads(started.value.path().read_text("utf-8"))

    def undoable(self):
        return [self.work[part] for part in UNDOABLE]

    def press(self, figure, action):
        """Wherever the button is folded away. Other tests see that it can be reached."""
        figure.root.locator(f'[data-action="{action}"]').dispatch_event("click")

    def control(self):
        shares = [self.random.random(), self.random.random()]
        print("   ", self.figure.root.evaluate(MOVE_A_CONTROL, shares))

    def step(self):
        if steps := self.figure.root.locator(".steps a").all():
            self.random.choice(steps).click()

    def reset(self):
        self.press(self.figure, "reset")

    def go(self):
        name = self.random.choice(PLACES) if self.figure is self.lab else "lab"
        self.page.evaluate("name => { location.hash = name }", name)
        self.arrive(self.lab if name == "lab" else FigureOnPage(self.page, name))

    def arrive(self, figure):
        self.behind, self.ahead = [*self.behind, self.figure], []
        self.figure = figure

    def history(self):
        source, target, way = self.behind, self.ahead, self.page.go_back
        if self.ahead and self.random.random() < 0.5:
            source, target, way = self.ahead, self.behind, self.page.go_forward
        if source:
            way()
            target.append(self.figure)
            self.figure = source.pop()

    def link(self):
        """Make a link, move on, and follow it."""
        wanted, link = settings_on_show(self.figure), self.figure.shared_link()
        self.control()
        self.go()
        self.page.goto(link)
        self.arrive(self.behind[-1])
        found = settings_on_show(self.figure.show())
        assert found == wanted | ({"drawn": False} if self.figure is self.lab else {})

    def reload(self):
        wanted = settings_on_show(self.figure)
        self.page.reload()
        assert settings_on_show(self.figure.show()) == wanted

    def second_tab(self):
        """It starts from the newest work, and what it does stays there."""
        with self.page.context.new_page() as page:
            other = FigureOnPage(page, "lab").visit(self.page.url)
            self.press(other, "mark")
            other.live()
        self.page.bring_to_front()

    def mark(self):
        self.lab.control("at-x").evaluate("(box, x) => box.value = x", self.random.randrange(10))
        self.press(self.lab, "mark")
        assert self.saved()["strokes"][:-1] == self.work["strokes"]
        return ["strokes"]

    def start_over(self):
        self.press(self.lab, "discard")
        return ["strokes"]

    def table(self):
        rows = self.random.randrange(100, 400)
        self.lab.load_table(f"{rows}.csv", table_text(rows))
        return ["table"]

    def code(self):
        self.lab.control("code").fill(text := f"# {self.random.random()}")
        assert self.saved()["code"] == text
        return ["code"]

    def pin(self):
        if self.lab.live().chips():
            self.press(self.lab, "pin")
            assert abs(len(self.saved()["pinned"]) - len(self.work["pinned"])) == 1
        return ["pinned"]

    def save(self):
        self.files.append(self.saved())

    def open(self):
        if self.files:
            wanted = self.random.choice(self.files)
            name = f"{self.random.random()}.json"
            file = {"name": name, "mimeType": "", "buffer": json.dumps(wanted).encode()}
            self.lab.control("saved").set_input_files(file)
            undo = self.lab.root.locator('[data-action="undo"]')
            expect(undo).to_have_attribute("title", f"Undo: opening {name}")
            assert self.saved() == wanted
        return [*UNDOABLE, "code"]

    def undo(self):
        return self.travel("undo", -1)

    def redo(self):
        return self.travel("redo", 1)

    def travel(self, action, way):
        """The step may be of settings alone. Otherwise it must lead to the next version."""
        self.press(self.lab, action)
        self.work = self.saved()
        if self.undoable() != self.versions[self.version]:
            self.version += way
            assert self.version >= 0 and self.undoable() == self.versions[self.version]


@pytest.mark.parametrize("seed", range(WALKS))
def test_a_random_walk_keeps_the_numbers_right_and_the_work_whole(page, site_url, seed):
    walk = Walk(page, site_url, seed)
    for _ in range(MOVES):
        walk.take_a_move()

    while walk.lab.root.locator('[data-action="undo"][aria-disabled="false"]').count():
        walk.undo()
    assert walk.version == 0, "Undo has not led through every version of the work"
