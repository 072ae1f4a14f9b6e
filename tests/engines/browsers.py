"""Finding and starting WebKit and Firefox. Playwright drives only its own builds of them."""

import contextlib
import os
import shutil
import subprocess
from pathlib import Path

from selenium import webdriver

from tests.support import ROOT

TOOLS = ROOT / ".venv" / "browsers"  # Where tests/prepare.py puts what the system cannot give.
WIDTH, HEIGHT = 1280, 900


def which(*names):
    path = os.pathsep.join([os.environ.get("PATH", ""), str(TOOLS / "bin")])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None)


def programs(engine):
    """The path of each program that an engine needs, or None where it is missing."""
    if engine == "firefox":
        return {"firefox": which("firefox-esr", "firefox"), "geckodriver": which("geckodriver")}
    places = ("lib/*/webkit2gtk-4.1/MiniBrowser", "libexec/webkit2gtk-4.1/MiniBrowser")
    found = (str(path) for place in places for path in Path("/usr").glob(place))
    return {
        "MiniBrowser": next(found, None),
        "WebKitWebDriver": which("WebKitWebDriver"),
        "Xvfb": which("Xvfb"),
    }


def missing(engine):
    return [name for name, path in programs(engine).items() if not path]


def complaint(engine):
    """Why this engine cannot be tested, if it cannot."""
    absent = ", ".join(missing(engine))
    return absent and f"Not tested in {engine}, for lack of {absent}: see docs/hosting.md."


def all_required():
    return bool(os.environ.get("CART_LAB_EVERY_ENGINE"))


@contextlib.contextmanager
def virtual_screen():
    """The name of a new X display. WebKitGTK has no headless mode."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextlib.contextmanager
def webkit():
    paths, options = programs("webkit"), webdriver.WebKitGTKOptions()
    options.binary_location = paths["MiniBrowser"]
    options.add_argument("--automation")
    with virtual_screen() as display:
        screen = {"DISPLAY": display, "GDK_BACKEND": "x11", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        service = webdriver.WebKitGTKService(paths["WebKitWebDriver"], env=os.environ | screen)
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver


def firefox():
    paths, options = programs("firefox"), webdriver.FirefoxOptions()
    options.binary_location = paths["firefox"]
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(paths["geckodriver"]))


ENGINES = {"webkit": webkit, "firefox": firefox}


@contextlib.contextmanager
def launch(engine):
    """A Selenium driver with a profile of its own."""
    os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")
    with ENGINES[engine]() as driver:
        driver.set_window_size(WIDTH, HEIGHT)
        yield driver
