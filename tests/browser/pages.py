"""Drive the page as a reader would."""

import math
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from cart.figures import FIGURES
from cart.figures.lab.work import VERSION
from tests.support import ROOT


class FigureOnPage:
    def __init__(self, page, name):
        self.page, self.name = page, name
        self.root = page.locator(f'[data-figure="{name}"]')
        self.message = self.root.locator("[data-message]")

    def visit(self, url, query=""):
        self.page.goto(f"{url}#{self.name}{query}")
        return self.show()

    def show(self):
        self.root.locator(".panel").first.scroll_into_view_if_needed()
        return self.live()

    def live(self):
        # Checked on every frame, which is far sooner than an assertion polls.
        self.page.wait_for_function(
            "root => ['live', 'error'].includes(root.dataset.state)", arg=self.root.element_handle()
        )
        assert self.root.get_attribute("data-state") == "live", self.message.inner_text()
        return self

    def control(self, name):
        return self.root.locator(f'[name="{name}"]')

    def set(self, **settings):
        for name, value in settings.items():
            control = self.unfold(self.control(name))
            kind = control.first.evaluate("input => input.type")
            if kind == "radio":
                control.and_(self.page.locator(f'[value="{value}"]')).check()
            elif kind == "checkbox":
                control.set_checked(value)
            elif kind == "select-one":
                control.select_option(value)
            elif stops := control.get_attribute("data-stops"):
                control.fill(str([float(stop) for stop in stops.split()].index(value)))
            else:
                control.fill(f"{value:g}")
        return self.live()

    def press(self, action):
        self.unfold(self.root.locator(f'[data-action="{action}"]')).click()
        return self

    def unfold(self, control):
        """Open the menu, if the control is in it, or else close it."""
        control.first.evaluate(
            """control => {
                const menu = control.closest("[data-figure]").querySelector(".menu");
                menu.open = menu.contains(control);
            }"""
        )
        return control

    def step(self, label):
        self.root.locator(".steps").get_by_text(label, exact=True).click()
        return self.live()

    def download(self, action):
        with self.page.expect_download() as started:
            self.press(action)
        return started.value.path()

    def pick(self, **picks):
        for name, value in picks.items():
            self.root.locator(f'[data-pick="{name}"]').select_option(value)
            self.live()
        return self

    def shared_link(self):
        link = self.press("link").page.locator("dialog textarea").input_value()
        self.page.keyboard.press("Escape")
        return link

    def chips(self):
        pairs = self.root.evaluate(
            """root => [...root.querySelectorAll("[data-metric]")].map(chip => [
                chip.closest("[data-panel]")?.dataset.panel ?? "",
                chip.dataset.metric,
                chip.dataset.value,
            ])"""
        )
        return {f"{panel}_{name}".lstrip("_"): float(value) for panel, name, value in pairs}

    def matches(self, numbers):
        chips = self.chips()
        assert any(not math.isnan(value) for value in chips.values())
        assert chips == pytest.approx({n: numbers[n] for n in chips}, rel=1e-9, nan_ok=True)

    def picture(self):
        return self.root.evaluate(
            "root => [...root.querySelectorAll('canvas')].map(canvas => canvas.toDataURL())"
        )

    def drag(self, target, start, end, steps=15):
        """From and to shares of an element's width and height."""
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        start, end = (
            (box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end)
        )
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=steps)
        self.page.mouse.up()
        return self.live()

    def open_folds(self):
        for summary in self.root.locator(
            ".controls details:not([open]) > summary"
        ).element_handles():
            summary.click()
        return self

    def load_table(self, name, text):
        data = text if isinstance(text, bytes) else text.encode()
        self.control("table").set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": data}
        )
        status = self.root.locator("[data-table-status]")
        expect(status).to_contain_text(name)
        expect(status).not_to_contain_text("Reading")
        self.live()
        return status.inner_text()


def python(*arguments, folder=ROOT):
    run = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


def script_prints_the_chips(lab, folder):
    lab.press("script")
    box = lab.page.locator("dialog[open] textarea")
    script = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{box.input_value()}"
    lab.page.keyboard.press("Escape")
    printed = python("-c", script, folder=folder)
    lab.matches({name: float(value) for name, value in map(str.split, printed.splitlines())})


def run_code(lab, code):
    lab.control("code").fill(code)
    lab.press("run")
    expect(lab.root.locator('[data-action="run"]')).to_be_enabled()
    return lab.root.locator("[data-output]").inner_text()


def as_saved_today(stored):
    """A saved lab of any format, with the settings that have been added since at their defaults."""
    defaults = {setting.name: setting.default for setting in FIGURES["lab"].settings}
    return stored | {"version": VERSION, "settings": defaults | stored["settings"]}


def table_text(rows):
    cells = ((i * 7 % 31, i * 5 % 113, i % 5) for i in range(rows))
    return "size,mass,ill\n" + "".join(f"{a},{b},{int(a + luck > 28)}\n" for a, b, luck in cells)
