"""What a student's lab settings are worth: on the rows that they saw, and on fresh ones."""

from collections.abc import Callable, Mapping
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

from cart.data.splits import Split
from cart.evaluate import Cache, Sample, Source, run
from cart.evaluate.sources import Holdout
from cart.figures.context import Context
from cart.figures.controls import SEED
from cart.figures.lab.settings import unused
from cart.figures.lab.setup import set_up
from cart.figures.lab.tables import TEST_SHARE, Picks, TableRows
from cart.figures.lab.work import Work, read_work
from cart.figures.lessons.lesson import Placed
from cart.figures.registry import FIGURES
from cart.figures.settings import Choice, Setting, Slider, Toggle, clean
from cart.metrics import Confusion, Payoffs
from cart.metrics.confusion import CELLS
from cart.scene.formats import share
from cart.steps import Steps

type Sources = Callable[[Sample | TableRows], list[Source]]
REPEATS = 5
FRESH_SEEDS = [int(SEED.high) + 1 + i for i in range(REPEATS)]  # which no control can reach


class Result(NamedTuple):
    choices: str  # the settings that the student changed
    seed: int
    broken: list[str]  # what the lesson fixed, and the student changed
    seen: float | None
    fresh: float | None
    remark: str = ""


def lab_result(
    context: Context, figure: Placed, goal: str, start: Work, lab: Mapping[str, Any], alike: bool
) -> Steps[Result]:
    """`lab` is from the student's file. Raises ValueError if it is damaged.

    The fresh result puts back whatever the lesson fixed, so that breaking a rule gains nothing.
    `alike` says that every student had the same seed.
    """
    if not isinstance(lab.get("settings"), dict):
        raise ValueError("Its “settings” cannot be read.")
    wanted = figure.settings
    settings, changes = clean(FIGURES["lab"].settings, wanted | lab["settings"])
    if changes:
        raise ValueError(changes[0].rpartition(", so it is")[0] + ".")
    theirs = read_work({part: lab[part] for part in ("strokes", "picks") if part in lab})
    theirs = theirs._replace(tables=start.tables, picks={**start.picks, **theirs.picks})

    fixed = {name: wanted[name] for name in figure.hidden if name in wanted}
    control = {setting.name: setting for setting in FIGURES["lab"].worded(context.words).settings}
    broken = [
        f"“{control[n].label}” is {_told(control[n], settings[n])}, not {_told(control[n], v)}"
        for n, v in _unlike(fixed, settings)
    ]
    fair_settings, fair = settings | fixed, theirs
    if "drawing" in figure.hidden:
        fair = fair._replace(edits=())
        broken += ["rows were drawn by hand"] * bool(theirs.edits and settings["drawn"])
    if "table" in figure.hidden:
        fair = fair._replace(picks=start.picks)
        if _table_as(context, wanted, theirs) != _table_as(context, wanted, start):
            broken.append("the table’s target or columns were changed")

    idle = (*figure.hidden, *unused(settings))
    chosen = [
        f"{control[n].label}: {_told(control[n], v)}"
        for n, v in _unlike(settings, wanted)
        if n not in idle
    ]
    result = Result("; ".join(chosen) or "as it started", settings["seed"], broken, None, None)
    if settings["strategy"] == "own":
        return result._replace(remark="It uses the student’s own code, which is never run.")
    fresh = yield from _worth(context, fair_settings, fair, goal, partial(_fresh, alike))
    try:
        seen = yield from _worth(context, settings, theirs, goal, lambda rows: [rows])
    except ValueError:  # such as a table that only the student has
        return result._replace(fresh=fresh, remark="The rows that it used cannot be made again.")
    return result._replace(seen=seen, fresh=fresh)


def _table_as(context: Context, settings: Mapping[str, Any], work: Work) -> Picks | None:
    """What the picks come to, however they were spelt. The map's axes are the student's own."""
    try:
        picks = set_up(context, settings, work).picks
    except ValueError:
        return None
    return picks and picks._replace(x=None, y=None)


def _unlike(these: Mapping[str, Any], others: Mapping[str, Any]) -> list[tuple[str, Any]]:
    return [(name, value) for name, value in these.items() if value != others[name]]


def _told(setting: Setting, value: Any) -> str:
    """A value as its control shows it."""
    match setting:
        case Choice(options=options):
            return str(options.get(value, value))
        case Toggle():
            return "on" if value else "off"
        case Slider(percent=True):
            return share(value)
    return f"{value:g}"


def _worth(
    context: Context, settings: Mapping[str, Any], work: Work, goal: str, sources: Sources
) -> Steps[float]:
    setup, calls = set_up(context, settings, work), []
    for source in sources(setup.source):
        result = yield from run(context.cache, source, setup.pipeline)
        calls.append(result.test.calls(settings["threshold"]))
        yield 0
    pooled = Confusion(**{cell: fmean(getattr(c, cell) for c in calls) for cell in CELLS})
    payoffs = Payoffs(**{cell: settings[cell] for cell in CELLS})
    return float(payoffs.expected(pooled) if goal == "payoff" else getattr(pooled, goal))


def _fresh(alike: bool, source: Sample | TableRows) -> list[Source]:
    """The same for every student, so that equal settings get equal marks."""
    if isinstance(source, Sample):
        return [source._replace(seed=seed) for seed in FRESH_SEEDS]
    rows = source if alike else source._replace(seed=FRESH_SEEDS[0])
    return [_Fold(rows, alike, i) for i in range(len(_folds(rows, alike)))]


def _folds(rows: TableRows, alike: bool) -> list[Split]:
    """A table has no more rows to give, but the lab never tested on its training rows.

    Where each student had other training rows, all that they share is the whole table.
    """
    data = rows.dataset()
    if not alike:
        return data.folds(REPEATS)
    train, _ = data.split(TEST_SHARE)
    folds = data.splitter.subset(train).folds(data.y[train], REPEATS, rows.seed)
    return [(train[kept], train[tested]) for kept, tested in folds]


class _Fold(NamedTuple):
    rows: TableRows
    alike: bool
    number: int

    def holdout(self, cache: Cache) -> Holdout:
        return cache.call(_Fold._holdout, self, cache)

    def _holdout(self, cache: Cache) -> Holdout:
        return self.rows.dataset().ready(cache.call(_folds, self.rows, self.alike)[self.number])
