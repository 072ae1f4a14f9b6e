"""What a slider asks for: fit 100 trees of depth 8, paint a 256 x 256 map, score 5,000 rows."""

import contextlib
import inspect
import shutil
import tempfile
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright
from sklearn.ensemble import RandomForestClassifier

from cart.data.populations import Population
from cart.publish.downloads import site_folder
from cart.publish.packages import NUMPY
from tests.benchmarks.timing import Row, race, timed
from tests.support import ROOT, PlainHandler, launch_options, running

# Rows, prevalence, runs, and the targets natively and in Chromium.
SETTINGS = [(2_000, 0.02, 15, 10, 6), (2_000, 0.5, 9, 6, 3), (20_000, 0.02, 3, 6, 3)]
SHAPES = ["island", "overlap"]  # the default, and the one whose trees take longest to grow

WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const ready = loadPyodide().then(async (python) => {
  for (const name of ["numpy.zip", "cart.zip"]) {
    python.unpackArchive(await (await fetch(name)).arrayBuffer(), "zip");
  }
  return python;
});
onmessage = ({ data }) =>
  ready.then((python) => ({ value: python.runPython(data) }))
    .catch((error) => ({ error: String(error) }))
    .then(postMessage);
"""
RUN = """(code) => new Promise((resolve, reject) => {
  window.worker ??= new Worker("worker.js", { type: "module" });
  worker.onerror = () => reject(new Error("The worker did not start."));
  worker.onmessage = ({ data }) => data.error ? reject(new Error(data.error)) : resolve(data.value);
  worker.postMessage(code);
})"""


def ours(shape, rows, prevalence, seed):
    """Milliseconds for one scene. The browser is sent this source, so it imports for itself."""
    import time

    import numpy as np

    from cart import RandomForest
    from cart.data.populations import Population

    population, axis = Population(shape, prevalence), (np.arange(256) + 0.5) / 25.6
    training, held_out = population.sample(rows, seed), population.held_out(seed).X[:5000]
    start = time.perf_counter()
    model = RandomForest(100, max_depth=8, max_features=None, random_state=seed).fit(*training)
    model.paint(axis, axis)
    model.predict_proba(held_out)
    return (time.perf_counter() - start) * 1e3


def theirs(shape, rows, prevalence, threads, seed):
    population, axis = Population(shape, prevalence), (np.arange(256) + 0.5) / 25.6
    training, held_out = population.sample(rows, seed), population.held_out(seed).X[:5000]
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)

    def scene(seed):
        model = RandomForestClassifier(
            100, max_depth=8, max_features=None, random_state=seed, n_jobs=threads
        ).fit(*training)
        model.predict_proba(grid)
        model.predict_proba(held_out)

    return timed(scene, threads)(seed)


@contextlib.contextmanager
def python_in_chromium():
    """A function that runs Python source in a worker and returns its last value."""
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        shutil.copytree(site_folder() / "node_modules" / "pyodide", folder, dirs_exist_ok=True)
        shutil.copy(NUMPY.wheel(), folder / "numpy.zip")
        shutil.make_archive(folder / "cart", "zip", ROOT, "cart")
        (folder / "worker.js").write_text(WORKER)
        (folder / "index.html").write_text("<!doctype html>")
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(PlainHandler, directory=folder))
        with running(server), playwright.chromium.launch(**launch_options()) as browser:
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{server.server_port}/index.html")
            yield partial(page.evaluate, RUN)


def rows():
    with python_in_chromium() as run:
        run(inspect.getsource(ours))
        for size, prevalence, runs, native_target, browser_target in SETTINGS:
            for shape in SHAPES:
                data = shape, size, prevalence
                native, browser, *rivals = race(
                    partial(ours, *data),
                    lambda seed, data=data: run(f"ours{(*data, seed)}"),
                    partial(theirs, *data, 1),
                    partial(theirs, *data, 2),
                    runs=runs,
                )
                job = f"Fit, map and scores: {shape}, {size:,} rows, {prevalence:.0%}"
                yield Row(f"{job}, native", native, *rivals, native_target)
                yield Row(f"{job}, Chromium", browser, *rivals, browser_target)
