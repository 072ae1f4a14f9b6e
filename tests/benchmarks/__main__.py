"""Print one Markdown table of measurements: python -m tests.benchmarks [section ...]"""

import argparse
import functools
import importlib
import tempfile
from pathlib import Path

from tests.benchmarks.timing import HEADER, Row

SECTIONS = ("waits", "sliders", "startup", "memory", "decision", "forest", "library")
NEED_NO_SITE = ("forest", "library")


def startup_rows(dist):
    found = importlib.import_module("tests.benchmarks.startup").measure(dist)
    yield Row("Python ready, beside stock Pyodide", found["ready_ms"], found["stock_ready_ms"])
    whole = found["page_ready_ms"], found["stock_ready_ms"]
    yield Row("The whole article and `cart` ready, beside stock on an empty page", *whole, target=3)
    sizes = found["first_figure_mb"], found["stock_mb"]
    yield Row("Download for the first live figure", *sizes, limit=6, unit="MB")
    yield Row("Download to read the article", found["reading_kb"], limit=600, unit="kB")
    yield Row("offline.html", found["offline_mb"], limit=20, unit="MB")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
    parser.add_argument("sections", nargs="*", metavar="section", help=", ".join(SECTIONS))
    parser.add_argument("--every-control", action="store_true", help="a row for each control")
    given = parser.parse_args()
    chosen = given.sections or SECTIONS
    for name in set(chosen) - set(SECTIONS):
        parser.error(f"no section is called {name!r}: choose from {', '.join(SECTIONS)}")

    with tempfile.TemporaryDirectory() as scratch:

        @functools.cache
        def dist():
            importlib.import_module("cart.publish.build").build(Path(scratch, "dist"))
            return Path(scratch, "dist")

        print(HEADER)
        for name in chosen:
            if name == "startup":
                rows = startup_rows(dist())
            else:
                section = importlib.import_module(f"tests.benchmarks.{name}")
                if name == "sliders":
                    rows = section.rows(dist(), given.every_control)
                else:
                    rows = section.rows() if name in NEED_NO_SITE else section.rows(dist())
            for row in rows:
                print(row, flush=True)


if __name__ == "__main__":
    main()
