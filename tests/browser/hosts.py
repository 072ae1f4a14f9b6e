"""A plain static host that can be made to misbehave, and what a reader does on the page."""

import contextlib
import threading
from functools import partial
from http.server import ThreadingHTTPServer

from playwright.sync_api import expect

from tests.support import PlainHandler, running

TABLE = "größe;alter;krank\n" + "".join(
    f"{150 + i * 7 % 41},5;{20 + i * 11 % 53};{'ja' if i % 8 == 0 else 'nein'}\n"
    for i in range(160)
)


class Handler(PlainHandler):
    """Each method named for a fault answers a request in that way."""

    def do_GET(self):
        self.server.requests.append(self.path)
        faults = self.server.faults.copy()
        fault = next((fault for part, fault in faults.items() if part in self.path), None)
        if fault:
            getattr(self, fault)()
        else:
            super().do_GET()

    def guess_type(self, path):
        needed = str(path).endswith((".html", "sw.js"))
        return super().guess_type(path) if needed else "text/plain"  # Wrong, on purpose.

    def send_part(self, change, declare_length=True):
        with open(self.translate_path(self.path), "rb") as file:
            contents = file.read()
        self.send_response(200)
        self.send_header("Cache-Control", "max-age=3600")  # A retry must get past the cache.
        if declare_length:
            self.send_header("Content-Length", str(len(contents)))
        self.end_headers()
        self.wfile.write(change(contents))

    def unreachable(self):
        pass

    def missing(self):
        self.send_error(404)

    def overloaded(self):
        self.send_error(503)

    def cut_off(self):
        self.send_part(lambda contents: contents[:-100])

    def cut_off_silently(self):
        self.send_part(lambda contents: contents[:-100], declare_length=False)

    def damaged(self):
        self.send_part(lambda contents: contents[:-100] + bytes(100))

    def half_sent(self):
        self.send_part(lambda contents: contents[: contents.index(b'<section id="smote"')])
        self.server.closing.wait()

    def stalled(self):
        self.cut_off()
        self.server.closing.wait()


@contextlib.contextmanager
def plain_host(folder):
    """Serve a folder. `faults` maps a part of a path to the fault that such requests meet."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    server.url = f"http://127.0.0.1:{server.server_port}/"
    server.faults, server.requests, server.closing = {}, [], threading.Event()
    with running(server):
        try:
            yield server
        finally:
            server.closing.set()


def figure(page):
    element = page.locator('[data-figure="threshold"]')
    element.scroll_into_view_if_needed()
    return element


def recall(page):
    return figure(page).locator('[data-metric="recall"]').first


def slider(page):
    return figure(page).locator("input[name=threshold]")


def expect_live(page):
    expect(figure(page)).to_have_attribute("data-state", "live")


def move_slider(page, value="0.05"):
    """Lower the threshold, and see Python answer with a higher recall."""
    expect_live(page)
    before = recall(page).get_attribute("data-value")
    slider(page).fill(value)
    expect(recall(page)).not_to_have_attribute("data-value", before)
    expect_live(page)
    assert float(recall(page).get_attribute("data-value")) > float(before)


def pick_table(page):
    """Give the lab a table as a German spreadsheet saves it, which needs a legacy codec."""
    page.evaluate("location.hash = 'lab'")
    file = {"name": "patients.csv", "mimeType": "text/csv", "buffer": TABLE.encode("cp1252")}
    page.locator('[data-figure="lab"] input[type=file][name=table]').set_input_files(file)


def load_table(page):
    pick_table(page)
    expect(page.locator("[data-table-notes]")).to_be_visible()
    expect(page.locator('[data-figure="lab"]')).to_contain_text("krank")
