"""The long waits, from input to frame: a new seed, a table, a comparison. In three browsers."""

import statistics
from itertools import count
from urllib.parse import urlencode

import numpy as np

from cart.evaluate import Cache
from cart.figures.lab.tables import OpenTable
from cart.figures.lab.work import Work
from cart.publish.serve import Server
from tests.benchmarks import pages, twins
from tests.benchmarks.timing import Row
from tests.engines.browsers import complaint
from tests.support import running

SEEDS = count(1)
ON_TABLE = {"source": "own", "trees": 100, "depth": 20, "leaf": 1}
BOOSTERS = {"AdaBoost": "adaboost", "gradient boosting": "gradient"}


def made_up(rows=5000, columns=10, prevalence=0.05):
    """A CSV file of normal columns, of which four bear on the label."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns)).round(3)
    risk = 1.5 * X[:, 0] + X[:, 1] * X[:, 2] + X[:, 3] + rng.logistic(size=rows)
    y = risk > np.quantile(risk, 1 - prevalence)
    lines = (f"{','.join(map(str, row))},{int(label)}" for row, label in zip(X, y, strict=True))
    return "\n".join([",".join([*(f"x{j}" for j in range(columns)), "y"]), *lines])


def new_seeds(page, figure, settings, runs, work=None):
    """Medians: to the first results, to the frame, and scikit-learn's on one and two threads."""
    for name, value in settings.items():
        page.time("change", figure, name, value)
    turns = []
    for seed in [next(SEEDS) for _ in range(runs + 1)]:
        first, drawn, _ = page.time("change", figure, "seed", seed)
        calls = twins.calls_for(figure, None, settings | {"seed": seed}, work)
        turns.append([first, drawn, *(twins.milliseconds(calls, n) for n in (1, 2))])
    return [statistics.median(column) for column in zip(*turns[1:], strict=True)]


def page_rows(page, url):
    page.open(url, "lab", urlencode({"seed": 0}))
    times = new_seeds(page, "lab", {"trees": 100, "depth": 8, "leaf": 1}, 15)
    yield Row("A new seed in the lab", *times[1:], target=6)
    for label, model in BOOSTERS.items():
        times = new_seeds(page, "lab", {"model": model, "trees": 100, "depth": 3, "leaf": 1}, 5)
        yield Row(f"The same with {label}, depth 3", *times[1:], target=2)

    text = made_up()
    work = Work(tables={"own": OpenTable(Cache(), "table.csv", text.encode())})
    page.time("change", "lab", "model", "forest")
    yield Row("From a file of 5,000 × 10 to its map", page.time("table", text))
    yield Row("A new seed on that table", *new_seeds(page, "lab", ON_TABLE, 5, work)[1:], target=2)
    first, whole = page.time("compare")
    yield Row("Compare all remedies on it: first results", first / 1e3, limit=1, unit="s")
    yield Row("Compare all remedies on it: the verdict", whole / 1e3, limit=8, unit="s")
    for label, model in BOOSTERS.items():
        times = new_seeds(page, "lab", ON_TABLE | {"model": model, "depth": 3}, 3, work)
        yield Row(f"A new seed on that table with {label}, depth 3", *times[1:], target=2)

    page.open(url, "real")
    first, *times = new_seeds(page, "real", {}, 3)
    yield Row("A new seed in `real`: first results", first, limit=300)
    yield Row("A new seed in `real`: the verdict", *times, target=2)


def rows(dist, engines=("Chromium", "Firefox", "WebKit")):
    for engine in engines:
        if engine != "Chromium" and (why := complaint(engine.lower())):
            print(why)
            continue
        with running(Server(dist)) as server, pages.launch(engine) as page:
            for row in page_rows(page, server.url):
                yield row._replace(job=f"{engine}. {row.job}")
