"""From the lab's settings and work to the experiment that they describe."""

from binascii import crc32
from collections.abc import Mapping
from typing import Any, NamedTuple

from cart.data.populations import Population
from cart.evaluate import Cache, Pipeline, Sample
from cart.figures.context import IN_PIPELINE, Context
from cart.figures.lab.chooser import chooser
from cart.figures.lab.own import Applied
from cart.figures.lab.settings import SAMPLE
from cart.figures.lab.tables import OpenTable, Picks, Ranked, TableRows, map_columns, open_thyroid
from cart.figures.lab.work import MAX_EDITS, Work
from cart.figures.maps import Plane, View

DRAWN = "Your drawing changes the training {cases} only. The test {cases} are as they were."
OWN = "The scores are not calibrated: that works with the built-in remedies only."
OWN_SCORES = "The scores are your own, so there is no model to tune. Their curves are below."


class Setup(NamedTuple):
    source: Sample | TableRows
    view: View
    pipeline: Pipeline
    classes: tuple[str, str]  # the names of the positive and the negative one
    notes: list[str]
    file: str = ""
    chooser: str = ""
    picks: Picks | None = None  # as they were settled, with nothing left to the reader
    applied: Applied | None = None  # the student's code, if as it stands it has met these rows

    @property
    def not_run(self) -> bool:
        return self.pipeline.remedy == "own"

    @property
    def about(self) -> dict[str, str]:
        """What a result must name, besides the settings, to say which rows it came from."""
        data, (positive, negative) = self.source, self.classes
        about = {"positive class": positive, "negative class": negative}
        if isinstance(data, Sample):
            return about | ({"drawn marks": str(len(data.edits))} if data.edits else {})
        columns = ", ".join(data.names)
        about |= {"table": self.file, "target": data.table.target, "columns": columns}
        about |= {"sheet": self.picks.sheet} if self.picks and self.picks.sheet else {}
        return about | {"split": data.table.splitter.description}


def fingerprint(cache: Cache, source: Sample | TableRows) -> str:
    """Differs whenever the rows or the seed do, even for two files of one name."""
    X, y = source.holdout(cache).train
    return f"{crc32(y.tobytes(), crc32(X.tobytes()))}-{source.seed}"


class Undecided(ValueError):
    """The lab needs another choice before there is anything to train on."""

    def __init__(self, reason: str, chooser: str = "", has_scores: bool = False) -> None:
        super().__init__(reason)
        self.chooser, self.has_scores = chooser, has_scores


def set_up(context: Context, s: Mapping[str, Any], work: Work) -> Setup:
    pipeline = Pipeline(s["strategy"], **{name: s[name] for name in IN_PIPELINE})
    if s["source"] == SAMPLE:
        population = Population(s["shape"], s["prevalence"], s["overlap"], s["noise"])
        sample = Sample(population, s["seed"], s["rows"], work.edits if s["drawn"] else ())
        if (marks := len(sample.edits)) > MAX_EDITS:
            raise Undecided(
                f"The drawing has {marks:,} marks; the limit is {MAX_EDITS:,}. Undo, or start over."
            )
        notes = [context.words.fill(DRAWN)] if sample.edits else []
        setup = Setup(sample, Plane(context.words), pipeline, context.words.classes, notes)
    else:
        setup = _from_table(context.cache, s, work, pipeline)
    applied = work.applied
    if applied is None or (applied.source, applied.code) != (setup.source, work.code):
        return setup
    if s["strategy"] == "own":
        # Calibrating needs the remedy on other rows too, and code runs only when Run is pressed.
        pipeline = setup.pipeline._replace(remedy=applied.remedy, calibrate=False)
        setup = setup._replace(pipeline=pipeline, notes=setup.notes + [OWN] * s["calibrate"])
    return setup._replace(applied=applied)


def chosen_table(cache: Cache, s: Mapping[str, Any], work: Work) -> tuple[OpenTable, Picks]:
    opened = work.tables.get(s["source"])
    if s["source"] == "thyroid":
        opened = cache.call(open_thyroid, cache)
    if opened is None:
        raise Undecided(
            "No table is open. Drop, pick or paste one: a link never carries a table."
            if s["source"] == "own"
            else "This copy of the page does not have that table. Choose other data."
        )
    return opened, work.picks.get(s["source"], Picks())


def _from_table(cache: Cache, s: Mapping[str, Any], work: Work, pipeline: Pipeline) -> Setup:
    opened, picks = chosen_table(cache, s, work)
    table = None
    try:
        if picks.columns == () and not picks.score:
            raise ValueError("Tick at least one column.")
        table = opened.table(cache, picks)
        axes = None if picks.score else map_columns(cache, table, picks, s["seed"])
    except ValueError as error:
        why, asks, _ = str(error).partition(" Choose the target:")  # the menu lists the choices
        why += " Choose the target." * bool(asks)
        raise Undecided(why, chooser(opened, picks, table, (), why)) from None
    if axes is None:
        raise Undecided(OWN_SCORES, cache.call(chooser, opened, picks, table, ()), has_scores=True)

    used = tuple(sorted({*axes})) if s["use"] == "two" else tuple(range(len(table.columns)))
    rows = TableRows(table, used, s["seed"])
    view = cache.call(Ranked, cache, rows, (used.index(axes[0]), used.index(axes[1])))
    html = cache.call(chooser, opened, picks, table, tuple(view.names))
    pipeline = pipeline.on_columns(len(used))
    settled = Picks(table.target, table.positive, tuple(table.columns), *view.names)._replace(
        sheet=picks.sheet if opened.sheets else None,
        dates=picks.dates,
        group=table.group or picks.group,
        time=table.time or picks.time,
    )
    classes, notes = (table.positive, table.negative), _table_notes(cache, rows)
    return Setup(rows, view, pipeline, classes, notes, opened.name, html, settled)


def _table_notes(cache: Cache, rows: TableRows) -> list[str]:
    used = rows.names
    notes = [
        f"The model uses all {len(used)} columns. The map is the slice that best matches its "
        f"scores, with the other {len(used) - 2} held still, so a point may not get the call "
        "behind it."
        if len(used) > 2
        else "The model uses only what is on the map, so the map shows all that it does."
    ]
    tested, split = len(rows.holdout(cache).test.y), rows.table.splitter.description
    notes.append(f"It is tested on {tested:,} rows that it did not train on. {split}")
    if leaks := rows.giveaways:
        notes.append(f"These columns give the label away: {', '.join(leaks)}. Untick them above.")
    return notes
