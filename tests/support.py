"""Starting Chromium and a local server, for the tests and the benchmarks alike."""

import contextlib
import shutil
import threading
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from typing import ClassVar

ROOT = Path(__file__).resolve().parents[1]

LAN_HOST = "classroom.test"  # Leads to loopback, but browsers treat it as plain, insecure HTTP.


def chromium_path():
    """A Chromium on PATH, or None for Playwright's own."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def launch_options():
    """Arguments for `playwright.chromium.launch`."""
    return {
        "executable_path": chromium_path(),
        "args": [
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-quic",
            "--no-proxy-server",
            f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ],
    }


@contextlib.contextmanager
def running(server):
    """Run an HTTP server in a thread."""
    with server:
        thread = threading.Thread(target=server.serve_forever, args=(0.02,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


class PlainHandler(SimpleHTTPRequestHandler):
    """A static host with no compression and no special headers."""

    extensions_map: ClassVar = {
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *args):
        pass
