"""Fetches what the checks need beyond Python packages: the npm packages and three browsers."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from cart.publish.downloads import site_folder
from cart.publish.tools import BuildError
from tests.engines import browsers
from tests.support import chromium_path

DEBIAN = {
    "MiniBrowser": "webkit2gtk-driver",
    "WebKitWebDriver": "webkit2gtk-driver",
    "Xvfb": "xvfb",
    "firefox": "firefox-esr",
}


@functools.cache
def apt_is_ready():
    """True only for root, as in a container: nobody is asked for a password."""
    if not shutil.which("apt-get") or os.geteuid() != 0:
        return False
    subprocess.run(["apt-get", "update", "-qq"])
    return True


def apt_install(*packages):
    if packages and apt_is_ready():
        print(f"Installing {', '.join(packages)}", flush=True)
        subprocess.run(
            ["apt-get", "install", "-qq", "--no-install-recommends", *packages],
            env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"},
            stdout=subprocess.DEVNULL,
        )


def install_chromium():
    if chromium_path():
        return
    with sync_playwright() as playwright:
        if Path(playwright.chromium.executable_path).exists():
            return
    apt_install("chromium-headless-shell")  # The system's package brings its own libraries.
    if chromium_path():
        return
    if subprocess.call([sys.executable, "-m", "playwright", "install", "chromium"]):
        raise BuildError("Chromium could not be downloaded: install it, and put it on PATH.")


def install_geckodriver():
    """Debian has none, but conda-forge has."""
    if conda := browsers.which("micromamba", "mamba", "conda"):
        print("Installing geckodriver", flush=True)
        place = ["--prefix", browsers.TOOLS, "--override-channels", "--channel", "conda-forge"]
        subprocess.run([conda, "create", "--yes", "--quiet", *place, "geckodriver"])


def install_engine(engine):
    apt_install(*sorted({DEBIAN[name] for name in browsers.missing(engine) if name in DEBIAN}))
    if browsers.missing(engine) == ["geckodriver"]:
        install_geckodriver()
    if complaint := browsers.complaint(engine):
        if browsers.all_required():
            raise BuildError(complaint)
        print(complaint, flush=True)


if __name__ == "__main__":
    try:
        site_folder()
        install_chromium()
        for engine in browsers.ENGINES:
            install_engine(engine)
    except BuildError as error:
        sys.exit(str(error))
