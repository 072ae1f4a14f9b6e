"""From an input event to the screen, for every control of every figure, in Chromium."""

from collections import defaultdict
from itertools import count

import numpy as np

from cart.figures import FIGURES
from cart.figures.settings import Choice, Toggle
from cart.publish.serve import Server
from tests.benchmarks import pages
from tests.benchmarks.timing import Row, rounded
from tests.browser.pages import FigureOnPage
from tests.support import running

FRAME_MS = 1000 / 60
STOPS = 5
SEEDS = count(1)
TIMED_APART = {("real", "trees"), ("real", "seed"), ("lab", "use"), ("lab", "capacity")}

WATCH_TASKS = """window.longest = 0;
    new PerformanceObserver(list => {
        for (const task of list.getEntries()) longest = Math.max(longest, task.duration);
    }).observe({type: "longtask"});"""


def values(setting):
    """Where a reader might move a control to, spread over its range."""
    if setting.name == "seed":
        found = [next(SEEDS) for _ in range(STOPS)]
    elif isinstance(setting, Toggle):
        found = [not setting.default]
    elif isinstance(setting, Choice):
        found = [value for value in setting.options if value not in ("own", "thyroid")]
    elif setting.stops:
        found = [setting.stops[round(i)] for i in np.linspace(0, len(setting.stops) - 1, STOPS)]
    else:
        steps = np.linspace(0, (setting.high - setting.low) / setting.step, STOPS).round()
        found = (setting.low + steps * setting.step).round(3).tolist()
        found = [type(setting.step)(value) for value in found]
    return [value for value in dict.fromkeys(found) if value != setting.default]


def moves(page, figure, setting):
    """Milliseconds until each scene is drawn. They follow a fresh seed, so none is cached."""
    if (figure, "seed") not in TIMED_APART:
        page.time("change", figure, "seed", next(SEEDS))
    times = [page.time("change", figure, setting.name, value)[1] for value in values(setting)]
    page.time("change", figure, setting.name, setting.default)
    return times


def kind(setting):
    if setting.name == "seed":
        return "seeds"
    return "switches and menus" if isinstance(setting, Choice | Toggle) else "sliders"


def row(label, times, limit=2 * FRAME_MS):
    job = f"{label}: 95th percentile (median {rounded(np.median(times))} ms)"
    return Row(job, np.percentile(times, 95), limit=limit)


def rows(dist, every_control=False):
    with running(Server(dist)) as server, pages.launch() as page:
        longest, article, gaps = 0, defaultdict(list), []
        for name in sorted(FIGURES):
            page.open(server.url, name)
            figure = FigureOnPage(page.page, name)
            for step in range(figure.root.locator(".steps a").count()):
                gaps += page.time("glide", name, step)
            figure.press("reset").live()
            measured = {
                setting.name: moves(page, name, setting)
                for setting in FIGURES[name].settings
                if (name, setting.name) not in TIMED_APART and values(setting)
            }
            if every_control:
                yield from (row(f"`{name}`, {control}", t) for control, t in measured.items())
            times = [time for each in measured.values() for time in each]
            for setting in FIGURES[name].settings * (name != "lab"):
                article[kind(setting)] += measured.get(setting.name, [])
            slowest = max(measured, key=lambda control: np.median(measured[control]))
            yield row(f"`{name}`, slowest with {slowest}", times)
            page.page.evaluate(WATCH_TASKS)
            for slider in figure.root.locator("[type=range]").all():
                if slider.is_visible() and (name, slider.get_attribute("name")) not in TIMED_APART:
                    figure.drag(slider, (0, 0.5), (1, 0.5), steps=15)
            longest = max(longest, page.page.evaluate("longest"))
        for label, times in article.items():
            yield row(f"The article's {label}, {len(times)} moves", times)
        yield row("Between frames, while marks glide", gaps, limit=1.05 * FRAME_MS)
        yield Row("Longest main-thread task in a drag (0: none reached 50 ms)", longest, limit=50)
