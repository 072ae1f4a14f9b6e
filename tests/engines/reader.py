"""Use the page as a reader would, through Selenium."""

import base64
import math

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 120  # Seconds. Only a failing test waits this long.

# WebDriver can neither read the console nor fetch a download, so the page keeps both.
WATCH = """
window.problems = [];
addEventListener("error", (event) => problems.push(event.message));
addEventListener("unhandledrejection", (event) => problems.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => problems.push(event.violatedDirective));
const click = HTMLAnchorElement.prototype.click;
HTMLAnchorElement.prototype.click = async function () {
  if (!this.download) return click.call(this);
  const file = new FileReader();
  file.onload = () => (window.saved = file.result);
  file.readAsDataURL(await (await fetch(this.href)).blob());
};"""

CHIPS = """return [...arguments[0].querySelectorAll("[data-metric]")].map((chip) => [
  chip.closest("[data-panel]")?.dataset.panel ?? "", chip.dataset.metric, chip.dataset.value,
])"""

FILL = """const [control, value] = arguments;
control.value = value;
for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
"""


REACH = """const [root, button] = arguments;
const menu = root.querySelector(".menu");
if (menu) menu.open = menu.contains(button);
button.scrollIntoView({ block: "center" });"""

PIXELS = """const [address, done] = arguments;
const image = Object.assign(new Image(), { src: address });
const context = document.createElement("canvas").getContext("2d");
image.onload = () => {
  context.drawImage(image, 0, 0, 150, 150);
  done([...context.getImageData(0, 0, 150, 150).data]);
};"""


class Reader:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def open(self, address):
        """Load the page afresh, and wait for its Python."""
        self.leave()
        self.driver.get(address)
        self.wait_for_python()

    def reload(self):
        assert self.run("return window.problems") == []
        self.driver.refresh()
        self.wait_for_python()

    def wait_for_python(self):
        self.run(WATCH)
        bar = self.find("[data-runtime]")
        self.until(lambda: bar.get_attribute("data-runtime") in ("ready", "failed"))
        assert bar.get_attribute("data-runtime") == "ready", bar.get_attribute("textContent")

    def leave(self):
        problems = self.run("return window.problems ?? []")
        self.driver.get("about:blank")
        assert problems == []

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def until(self, condition):
        return WebDriverWait(self.driver, PATIENCE, 0.1).until(lambda _: condition())

    def colours(self, png):
        """Red, green and blue at each point of a grid over a picture."""
        address = f"data:image/png;base64,{base64.b64encode(png).decode()}"
        values = self.driver.execute_async_script(PIXELS, address)
        return [values[start : start + 3] for start in range(0, len(values), 4)]

    def figure(self, name):
        """Go to a figure, and wait until it is live."""
        self.run("if (!location.hash.startsWith(arguments[0])) location = arguments[0]", f"#{name}")
        figure = Figure(self, name)
        self.until(figure.root.is_displayed)
        self.run("arguments[0].scrollIntoView({ behavior: 'instant' })", figure.root)
        return figure.live()


class Figure:
    def __init__(self, reader, name):
        self.reader, self.root = reader, reader.find(f'[data-figure="{name}"]')

    def find(self, selector):
        return self.root.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.find(selector).get_attribute("textContent")

    def live(self):
        self.reader.until(lambda: self.root.get_attribute("data-state") in ("live", "error"))
        python = self.reader.find("[data-status]").get_attribute("textContent")
        assert self.root.get_attribute("data-state") == "live", self.text("[data-message]") + python
        return self

    def fill(self, name, value):
        self.reader.run(FILL, self.find(f'[name="{name}"]'), value)
        return self

    def pick(self, name, path):
        self.find(f'input[type=file][name="{name}"]').send_keys(str(path))

    def press(self, action):
        button = self.find(f'[data-action="{action}"]')
        self.reader.run(REACH, self.root, button)
        button.click()
        return self

    def dialog(self):
        """The text on offer in the dialog, which is then closed."""
        text = self.reader.find("dialog[open] textarea").get_attribute("value")
        self.reader.find('dialog[open] [data-action="close"]').click()
        return text

    def download(self, action):
        self.reader.run("window.saved = null")
        self.press(action)
        address = self.reader.until(lambda: self.reader.run("return window.saved"))
        return base64.b64decode(address.rpartition(",")[2])

    def chips(self):
        found = self.reader.run(CHIPS, self.root)
        return {f"{panel}_{name}".lstrip("_"): float(value) for panel, name, value in found}

    def matches(self, numbers):
        chips = self.chips()
        assert any(not math.isnan(value) for value in chips.values())
        assert chips == pytest.approx({n: numbers[n] for n in chips}, rel=1e-9, nan_ok=True)
