"""Each part of a decision: natively, through the command, and in the page."""

import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.metrics import make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV

from cart.data.table import read_sheet
from cart.evaluate import Cache, Pipeline, importance
from cart.evaluate.decision import Costs, decide
from cart.figures.decision.report import report
from cart.figures.decision.rows import explain
from cart.figures.decision.study import study_model
from cart.publish.serve import Server
from cart.steps import finish
from cart.worker.decided_rows import rows_csv
from tests.benchmarks.library import command_row
from tests.benchmarks.timing import Row, race, timed, versus
from tests.benchmarks.waits import made_up
from tests.browser.pages import FigureOnPage
from tests.support import launch_options, running

SIZES = [(10_000, 6), (100_000, 20), (5000, 150)]
PATIENCE_MS = 600_000
COSTS = Costs(50, 1)
FOREST = Pipeline(trees=50, depth=20, leaf=5, max_features="sqrt")


def native_rows():
    sheet = read_sheet(made_up(*SIZES[0], 0.03).encode())
    table, size = sheet.table(), "{:,} × {}".format(*SIZES[0])
    X, y = table.X, np.asarray(table.y)
    gain = make_scorer(lambda y, called: -(COSTS.miss * (y > called) + (y < called)).mean())

    def ours(seed):
        study = finish(study_model(Cache(), "", sheet, table, tuple(table.columns), FOREST, seed))
        return study, study.scored.decide(COSTS)

    def forest(seed, threads):
        options = {"max_depth": 20, "min_samples_leaf": 5, "n_jobs": threads, "random_state": seed}
        return RandomForestClassifier(50, **options)

    def theirs(seed, threads):
        TunedThresholdClassifierCV(forest(seed, threads), scoring=gain).fit(X, y)

    yield versus(f"A decision with importance, beside a tuned threshold: {size}", ours, theirs, 3)
    study, decision = ours(0)
    fold = study.scored.folds[0].run
    model, held_out = forest(0, 1).fit(X[:8000], y[:8000]), (X[8000:], y[8000:])
    yield versus(
        f"Permutation importance, one fold: {size}",
        lambda seed: finish(importance.permutation_importance(fold.score, *fold.data.test, seed)),
        lambda seed, _: permutation_importance(
            model, *held_out, scoring="average_precision", n_repeats=3, random_state=seed
        ),
        3,
    )
    rng = np.random.default_rng(0)
    many = rng.random(200_000) < 0.03
    score = rng.normal(size=len(many)) + 2 * many
    for job, work in {
        "A decision on 200,000 given scores": lambda _: decide(many, score, COSTS),
        f"A row's contributions: {size}": lambda row: finish(explain(study, row)),
        f"The report: {size}": lambda _: report(study, decision, None, {}),
        f"The rows' CSV: {size}": lambda _: finish(rows_csv(study, decision.threshold)),
    }.items():
        yield Row(job, *race(timed(work), runs=5))


def page_rows(page, url, data, size):
    lab = FigureOnPage(page, "lab").visit(url)

    def until(job, action, selector=None):
        start = time.perf_counter()
        action()
        if selector:
            element = lab.root.locator(selector).element_handle()
            page.wait_for_function("root => root.dataset.answer === 'done'", arg=element)
        return Row(f"In the page, {job}: {size}", time.perf_counter() - start, unit="s")

    yield until("from the file to a map", lambda: lab.load_table("t.csv", data))
    yield until("the decision", lab.root.locator(".lab-steps button").last.click, ".decision")
    yield until("a new cost", lambda: lab.control("miss").fill("50"), ".decision")
    cell = lab.root.locator('.decision [data-cell="tp"] button')
    yield until("a cell's rows and one's reasons", cell.click, ".decision [data-rows]")
    yield until("the report", lambda: lab.download("report"))
    yield until("the rows' CSV", lambda: lab.download("rows-csv"))

    def editor():
        lab.root.locator(".editor").scroll_into_view_if_needed()
        lab.root.locator(".cm-content").wait_for()

    if size.startswith(f"{SIZES[0][0]:,} "):
        yield until("", editor)._replace(job="In the page, loading the editor")


def rows(dist):
    expect.set_options(timeout=PATIENCE_MS)
    yield from native_rows()
    with (
        tempfile.TemporaryDirectory() as scratch,
        running(Server(dist)) as server,
        sync_playwright() as playwright,
    ):
        browser, file = playwright.chromium.launch(**launch_options()), Path(scratch, "t.csv")
        for shape in SIZES:
            size, data = "{:,} × {}".format(*shape), made_up(*shape, 0.03).encode()
            file.write_bytes(data)
            yield command_row(
                f"cart-lab decide: {size}", "decide", file, "--miss=50", "--false-alarm=1"
            )
            with browser.new_context(service_workers="block") as context:
                context.set_default_timeout(PATIENCE_MS)
                yield from page_rows(context.new_page(), server.url, data, size)
