"""Time and peak memory, at a usual size and at ten times that; and the whole page's memory."""

import re
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import numpy as np
from sklearn.ensemble import RandomForestClassifier

import cart
from cart import metrics, resample
from cart.data.populations import Population
from cart.figures import FIGURES
from cart.publish.serve import Server
from tests.benchmarks import pages
from tests.benchmarks.timing import Row, timed
from tests.benchmarks.waits import made_up
from tests.support import running


def table(rows, columns=20):
    """Normal columns, of which three bear on the label. About one row in twenty is positive."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns))
    return X, X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=rows) > 2.8


def scored(model):
    return lambda X, y: model.fit(X, y).predict_proba(X)


def scene(trees):
    model, axis = cart.RandomForest(trees, 8, max_features=None), np.linspace(0, 10, 256)
    return lambda X, y: (scored(model)(X, y), model.paint(axis, axis))


def cost(job, data):
    """Milliseconds, and the most megabytes that Python and NumPy held at once for the job."""
    tracemalloc.start()
    milliseconds = timed(lambda _: job(*data))(0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    # Tracing slows short jobs noticeably, so those run again without it.
    return timed(lambda _: job(*data))(0) if milliseconds < 3000 else milliseconds, peak / 1e6


def growth(job, usual, tenfold, limit=None):
    longer, larger = (large / small for small, large in zip(usual, tenfold, strict=True))
    yield Row(f"{job}: time, {longer:.1f} times that of a tenth", tenfold[0])
    yield Row(
        f"{job}: memory, {larger:.1f} times that of a tenth", tenfold[1], limit=limit, unit="MB"
    )


def peak(page, action):
    """The most megabytes of its own that the page's process held, workers included. Linux only."""
    session = page.page.context.browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    files = [Path(f"/proc/{p['id']}/status") for p in processes if p["type"] == "renderer"]
    ended = Event()

    def watch():
        most = 0
        while not ended.is_set():
            sizes = [re.search(r"RssAnon:\s+(\d+)", file.read_text())[1] for file in files]
            most = max(most, *map(int, sizes))
            time.sleep(0.05)
        return most * 1024 / 1e6

    with ThreadPoolExecutor() as threads:
        watching = threads.submit(watch)
        try:
            action()
        finally:
            ended.set()
        return watching.result()


def page_rows(dist):
    def read():
        for name in FIGURES:
            page.time("show", name)
            page.time("change", name, "seed", 1)

    def analyse(rows, columns):
        page.time("table", made_up(rows, columns, 0.01))
        page.time("compare", False)

    with running(Server(dist)) as server, pages.launch() as page:
        page.open(server.url, "opening")
        job = "The page, through every figure on a new seed"
        yield Row(job, peak(page, read), limit=300, unit="MB")
        job = "The page, from a table of 200,000 × 39 (48 MB) to a comparison's first fold"
        yield Row(job, peak(page, lambda: analyse(200_000, 39)), limit=1000, unit="MB")


def rows(dist):
    yield from page_rows(dist)
    points = [Population().sample(size) for size in (2_000, 20_000)]
    tables = [table(size) for size in (10_000, 100_000)]
    yield from growth("Scene, 20,000 rows", *(cost(scene(100), data) for data in points))
    yield from growth("Scene, 1,000 trees", *(cost(scene(n), points[0]) for n in (100, 1_000)))
    jobs = {
        "Forest": scored(cart.RandomForest()),
        "RUS bagging": scored(cart.RandomForest(sampling="rus")),
        "Gradient boosting": scored(cart.GradientBoosting()),
        "SMOTE": resample.smote,
        "Average precision": lambda X, y: metrics.average_precision(y, X[:, 0]),
    }
    for name, job in jobs.items():
        costs = (cost(job, data) for data in tables)
        yield from growth(f"{name}, 100,000 × 20", *costs, limit=1_000)
    small, large = (timed(lambda _, t=t: scored(RandomForestClassifier())(*t))(0) for t in tables)
    job = f"scikit-learn's forest, 100,000 × 20: time, {large / small:.1f} times that of a tenth"
    yield Row(job, large)
    yield from growth("Tomek links, 20,000 rows", *(cost(resample.tomek, data) for data in points))
