"""The built site in any of three browsers, with waits.js to time it."""

import contextlib
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.engines import browsers
from tests.support import launch_options

WAITS = Path(__file__).with_name("waits.js").read_text()
THROUGH_SELENIUM = """const [action, given, done] = arguments;
    waits[action](...given).then(value => done({value}), error => done({error: String(error)}));"""


class Chromium:
    def __init__(self, page):
        self.page = page

    def open(self, url, figure, query=""):
        self.page.goto("about:blank")
        self.page.goto(f"{url}#{figure}?{query}")
        self.page.evaluate(f"() => {{ {WAITS} }}")
        self.time("show", figure)

    def time(self, action, *given):
        return self.page.evaluate("([action, given]) => waits[action](...given)", [action, given])


class Selenium:
    def __init__(self, driver):
        self.driver = driver
        driver.set_script_timeout(600)

    def open(self, url, figure, query=""):
        self.driver.get("about:blank")
        self.driver.get(f"{url}#{figure}?{query}")
        self.driver.execute_script(WAITS)
        self.time("show", figure)

    def time(self, action, *given):
        reply = self.driver.execute_async_script(THROUGH_SELENIUM, action, given)
        assert "error" not in reply, reply["error"]
        return reply.get("value")


@contextlib.contextmanager
def launch(engine="Chromium"):
    if engine != "Chromium":
        with browsers.launch(engine.lower()) as driver:
            yield Selenium(driver)
        return
    with sync_playwright() as playwright, playwright.chromium.launch(**launch_options()) as browser:
        size = {"width": browsers.WIDTH, "height": browsers.HEIGHT}
        yield Chromium(browser.new_page(viewport=size, service_workers="block"))
