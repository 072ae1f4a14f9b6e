"""From an input event to the screen, for every control of every figure, in Chromium."""

import re
import statistics
from itertools import count

import numpy as np
from playwright.sync_api import sync_playwright

from cart.figures import FIGURES
from cart.figures.settings import Choice, Toggle
from cart.publish.serve import Server
from tests.benchmarks import twins
from tests.benchmarks.timing import Row, rounded
from tests.browser.pages import FigureOnPage
from tests.support import launch_options, running

FRAME_MS = 1000 / 60
SAMPLES = 12
SEEDS = count(1)

# A browser hands over input as a frame begins. So a scene that is drawn and laid out within
# 16.7 ms is in the very next frame; "painted" is when that frame's own work has ended too.
CHANGE = """async (root, [name, value]) => {
    const frame = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    await frame();
    const inputs = [...root.querySelectorAll(`[name="${name}"]`)];
    const input = inputs.find(one => one.type === "radio" && one.value === value) ?? inputs[0];
    const stops = input.dataset.stops?.split(" ").map(Number);
    if (input.type === "radio" || input.type === "checkbox") input.checked = value !== false;
    else input.value = stops ? stops.indexOf(value) : value;
    const start = performance.now();
    input.dispatchEvent(new Event("input", {bubbles: true}));
    await new Promise(done => {
        const watch = new MutationObserver(() => {
            if (root.dataset.state !== "busy") done(watch.disconnect());
        });
        watch.observe(root, {attributeFilter: ["data-state"]});
    });
    root.offsetHeight;
    const drawn = performance.now() - start;
    await frame();
    return [drawn, performance.now() - start];
}"""
WATCH_TASKS = """window.longest = 0;
    new PerformanceObserver(list => {
        for (const task of list.getEntries()) longest = Math.max(longest, task.duration);
    }).observe({type: "longtask"});"""
SPIN = """async () => {
    const code = "let t = performance.now(), x = 0; for (let i = 0; i < 2e8; i++) x += i % 7;"
        + "postMessage([performance.now() - t, x])";
    const worker = new Worker(`data:text/javascript,${encodeURIComponent(code)}`);
    return new Promise(done => { worker.onmessage = ({data}) => done(data[0]); });
}"""


def values(setting):
    """Where a reader might move a control to, spread over its range."""
    if isinstance(setting, Toggle):
        found = [not setting.default]
    elif isinstance(setting, Choice):
        found = [value for value in setting.options if value not in ("own", "thyroid")]
    else:
        steps = np.linspace(0, (setting.high - setting.low) / setting.step, SAMPLES).round()
        found = setting.stops or (setting.low + steps * setting.step).round(3).tolist()
        found = [type(setting.step)(value) for value in found]
    return [value for value in found if value != setting.default]


def measure(figure, setting):
    """The times of ours, (samples, drawn and painted), and scikit-learn's median or None."""
    options, name = values(setting), setting.name
    if not options:
        return None
    slow = figure.name == "real" and name in ("trees", "seed")
    moves = [options[i * len(options) // SAMPLES] for i in range(SAMPLES)]
    moves = moves[2::4] if slow else moves
    refits = twins.calls_for(figure.name, {}, {name: moves[len(moves) // 2]}) != []
    ours, theirs = [], []
    for value in moves:
        seed = next(SEEDS) if refits else 0  # on a fresh seed, nothing is in the cache
        value = next(SEEDS) if name == "seed" else value
        if refits:
            figure.root.evaluate(CHANGE, ["seed", seed])
        ours.append(figure.root.evaluate(CHANGE, [name, value]))
        figure.root.evaluate(CHANGE, [name, setting.default])
        if refits and (slow or len(ours) % 3 == 2):  # the middle of each three: the same median
            theirs.append(
                twins.milliseconds(figure.name, {"seed": seed}, {"seed": seed, name: value})
            )
    return np.array(ours), statistics.median(theirs) if refits else None


def row(label, times, theirs):
    drawn, painted = np.median(times, axis=0)
    job = f"{label} (95%: {rounded(np.percentile(times[:, 0], 95))}; painted: {rounded(painted)})"
    return Row(job, drawn, theirs, target=4) if theirs else Row(job, drawn, limit=FRAME_MS)


def heap_rows(lab):
    """The worker's memory, as the lab's own editor reports it, over 1,000 moves that refit."""
    lab.control("code").fill("import pyodide_js\nraise ValueError(pyodide_js._module.HEAP8.length)")
    for moves in range(1, 1001):
        lab.root.evaluate(CHANGE, ["seed", moves])
        if moves in (250, 500, 1000):
            lab.press("run").root.locator('[data-action="run"]:enabled').wait_for()
            size = int(
                re.search(r"Error: (\d+)", lab.root.locator("[data-output]").inner_text())[1]
            )
            yield Row(f"The worker's memory after {moves:,} moves", size / 1e6, unit="MB")


def rows(dist, every_control=False):
    """By default, each figure's worst control that needs a model, and its worst that does not."""
    with running(Server(dist)) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(**launch_options())
        page = browser.new_page(viewport={"width": 1280, "height": 800}, service_workers="block")
        longest, everything = 0, []
        for name in sorted(FIGURES):
            figure = FigureOnPage(page, name).visit(server.url)
            measured = {
                s.name: measure(figure, s)
                for s in FIGURES[name].settings
                if s.name not in ("use", "capacity")
            }
            found = [row(f"`{name}`: {control}", *m) for control, m in measured.items() if m]
            everything += found
            if not every_control:
                ratios = sorted((r for r in found if r.theirs), key=lambda r: r.theirs / r.ours)
                found = (
                    ratios[:1]
                    + sorted((r for r in found if not r.theirs), key=lambda r: -r.ours)[:1]
                )
            yield from found
            page.evaluate(WATCH_TASKS)
            for slider in figure.root.locator("[type=range]:visible").all():
                figure.drag(slider, (0, 0.5), (1, 0.5), steps=30)
            longest = max(longest, page.evaluate("longest"))
            figure.press("reset").live()
        ratios = sorted((r for r in everything if r.theirs), key=lambda r: r.theirs / r.ours)
        middle = ratios[len(ratios) // 2]
        yield middle._replace(
            job=f"Median of {len(ratios)} controls that need a model, {middle.job}"
        )
        yield Row("Longest main-thread task in a drag (0: none reached 50 ms)", longest, limit=50)

        yield from heap_rows(FigureOnPage(page, "lab").visit(server.url))

        free = page.evaluate(SPIN)
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        yield Row(
            "A worker's slowdown under a 4× CPU throttle", page.evaluate(SPIN) / free, unit="×"
        )
