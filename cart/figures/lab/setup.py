"""From the lab's settings and work to the experiment that they describe."""

from binascii import crc32
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from cart.data.populations import Population
from cart.figures.cache import CACHE
from cart.figures.experiment import SETTABLE, Recipe
from cart.figures.lab.chooser import chooser
from cart.figures.lab.tables import TEST_SHARE, Ranked, TableRows, map_columns, thyroid_table
from cart.figures.lab.work import MAX_EDITS, Picks, Work
from cart.figures.sources import BELLS, Sample, Source, View

if TYPE_CHECKING:
    from cart.data.table import Table


class Setup(NamedTuple):
    data: Sample | TableRows
    view: View
    recipe: Recipe
    source: Source  # the data, or what the student's remedy made of it
    notes: list[str]
    file: str = ""
    chooser: str = ""
    picks: Picks | None = None  # as they were settled, with nothing left to the reader
    not_run: bool = False  # the remedy is the student's, and this code has not met these rows

    @property
    def about(self) -> dict[str, str]:
        """What a result must name, besides the settings, to say which rows it came from."""
        data, (positive, negative) = self.data, self.data.classes
        about = {"positive class": positive, "negative class": negative}
        if isinstance(data, Sample):
            return about | ({"drawn marks": str(len(data.edits))} if data.edits else {})
        columns = ", ".join(data.table.columns[j] for j in data.columns)
        return about | {"table": self.file, "target": data.table.target, "columns": columns}

    @property
    def fingerprint(self) -> str:
        """Differs whenever the rows or the seed do, even for two files of one name."""

        def compute() -> str:
            X, y = self.data.training()
            return f"{crc32(y.tobytes(), crc32(X.tobytes()))}-{self.data.seed}"

        return CACHE.recall(("fingerprint", self.data), compute)


class Undecided(ValueError):
    """The lab needs another choice before there is anything to train on."""

    def __init__(self, reason: str, chooser: str = "") -> None:
        super().__init__(reason)
        self.chooser = chooser


def set_up(settings: Mapping[str, Any], work: Work) -> Setup:
    s = settings
    recipe = Recipe(**{name: s[name] for name in SETTABLE})
    if s["source"] == "bells":
        population = Population(s["shape"], s["prevalence"], s["overlap"], s["noise"])
        sample = Sample(population, s["seed"], s["rows"], work.edits if s["drawn"] else ())
        if (marks := len(sample.edits)) > MAX_EDITS:
            raise Undecided(
                f"The drawing has {marks:,} marks; the limit is {MAX_EDITS:,}. Undo, or start over."
            )
        note = "Your drawing changes the training bells only. The test bells are as they were."
        setup = Setup(sample, BELLS, recipe, sample, [note] if sample.edits else [])
    else:
        setup = _from_table(s, work, recipe)
    if recipe.strategy != "own":
        return setup
    setup = setup._replace(recipe=setup.recipe._replace(strategy="plain"))
    if work.remedy and (work.remedy.original, work.remedy.code) == (setup.data, work.code):
        return setup._replace(source=work.remedy)
    return setup._replace(not_run=True)


def _from_table(s: Mapping[str, Any], work: Work, recipe: Recipe) -> Setup:
    opened = thyroid_table() if s["source"] == "thyroid" else work.tables.get(s["source"])
    if opened is None:
        raise Undecided(
            "No table is open. Drop, pick or paste one below: a link never carries a table."
            if s["source"] == "own"
            else "This copy of the page does not have that table. Choose other data."
        )
    picks = work.picks.get(s["source"], Picks())
    try:
        if picks.columns == ():
            raise ValueError("Tick at least one column below.")
        table = opened.table(picks)
        axes = map_columns(table, picks, s["seed"])
    except ValueError as error:
        raise Undecided(str(error), chooser(opened, picks, None, ())) from None

    used = tuple(sorted({*axes})) if s["use"] == "two" else tuple(range(len(table.columns)))
    rows = TableRows(table, used, s["seed"])
    view = Ranked(rows, (used.index(axes[0]), used.index(axes[1])))
    html = CACHE.recall(
        ("chooser", table, picks, axes), lambda: chooser(opened, picks, table, view.names)
    )
    if len(used) > 2 and recipe.model == "forest":
        recipe = recipe._replace(columns="sqrt")
    settled = Picks(table.target, table.positive, tuple(table.columns), *view.names)
    return Setup(rows, view, recipe, rows, _table_notes(table, used), opened.name, html, settled)


def _table_notes(table: "Table", used: tuple[int, ...]) -> list[str]:
    notes = [
        f"The model uses all {len(used)} columns. The map is a slice, with the other "
        f"{len(used) - 2} held at their typical values, so a point may not get the call behind it."
        if len(used) > 2
        else "The model uses only what is on the map, so the map shows all that it does."
    ]
    notes[0] += f" It is tested on the {TEST_SHARE:.0%} of rows that it did not train on."
    if leaks := [table.columns[j] for j in used if table.columns[j] in table.giveaways]:
        notes.append(f"These columns give the label away: {', '.join(leaks)}. Untick them below.")
    return notes
