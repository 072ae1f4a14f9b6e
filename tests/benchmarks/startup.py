"""How soon Python is ready, beside stock Pyodide with NumPy's stock wheel, and at what size."""

import gzip
import shutil
import statistics
import tempfile
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from cart.publish.downloads import site_folder
from cart.publish.packages import NUMPY
from tests.support import PlainHandler, launch_options, running

RUNS = 5

STOCK_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
STOCK_PAGE = '<!doctype html><script>new Worker("worker.js", { type: "module" })</script>'
STOCK_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide();
await pyodide.loadPackage(new URL("WHEEL", location).href);
pyodide.runPython("import numpy.random");
postMessage({ kind: "numpy" });
"""

# The same clock for every page: from the start of navigation to a message from the worker.
CLOCK = """
window.ready = new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error("Python never became ready.")), 120_000);
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => {
        if (data.kind === "KIND") resolve(performance.now());
      });
    }
  };
});
"""


def write_stock(folder: Path) -> None:
    pyodide = site_folder() / "node_modules" / "pyodide"
    wheel = NUMPY.wheel()
    for path in [wheel, *(pyodide / name for name in STOCK_FILES)]:
        shutil.copy(path, folder)
    (folder / "index.html").write_text(STOCK_PAGE)
    (folder / "worker.js").write_text(STOCK_WORKER.replace("WHEEL", wheel.name))


def write_bare(folder: Path, dist: Path) -> None:
    """Our runtime on an empty page, like the stock one: index.html as far as its launcher."""
    shutil.copytree(dist / "assets", folder / "assets")
    page = (dist / "index.html").read_bytes()
    (folder / "index.html").write_bytes(page[: page.index(b"</script><style>")] + b"</script>")


def cold_start(playwright, folder: Path, until: str) -> tuple[float, set[Path]]:
    """Milliseconds to the message `until` in a new browser, and the files that it asked for."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(PlainHandler, directory=folder))
    with running(server), playwright.chromium.launch(**launch_options()) as browser:
        page = browser.new_page()
        page.add_init_script(CLOCK.replace("KIND", until))
        urls = []
        page.on("request", lambda request: urls.append(request.url))
        page.goto(f"http://127.0.0.1:{server.server_port}/index.html", wait_until="commit")
        milliseconds = page.evaluate("window.ready")
    return milliseconds, {folder / urlsplit(url).path[1:] for url in urls if url.startswith("http")}


def gzipped_size(paths) -> int:
    contents = (path.read_bytes() for path in paths if path.is_file())
    return sum(min(len(data), len(gzip.compress(data, 6))) for data in contents)


def measure(dist: Path) -> dict[str, float]:
    """Medians over cold starts taken in turn.

    `times_sooner` compares like with like: Python and NumPy, each on an empty page.
    The `page_` figures also take in drawing the article and importing cart, on our side only.
    """
    with (
        tempfile.TemporaryDirectory() as stock,
        tempfile.TemporaryDirectory() as bare,
        sync_playwright() as playwright,
    ):
        write_stock(Path(stock))
        write_bare(Path(bare), dist)
        pages = [(Path(stock), "numpy"), (Path(bare), "numpy"), (dist, "ready")]
        runs = [[cold_start(playwright, *page) for page in pages] for _ in range(RUNS)]
        stock_bytes = gzipped_size(Path(stock).iterdir())
    stock_ready, ready, page_ready = (
        statistics.median(time for time, _ in starts) for starts in zip(*runs, strict=True)
    )
    _, fetched = runs[0][-1]
    return {
        "ready_ms": ready,
        "stock_ready_ms": stock_ready,
        "times_sooner": stock_ready / ready,
        "page_ready_ms": page_ready,
        "page_times_sooner": stock_ready / page_ready,
        "reading_kb": gzipped_size(path for path in fetched if path.suffix != ".bin") / 1e3,
        "first_figure_mb": gzipped_size(fetched) / 1e6,
        "stock_mb": stock_bytes / 1e6,
        "offline_mb": (dist / "offline.html").stat().st_size / 1e6,
    }
