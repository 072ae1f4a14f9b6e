"""Someone's table as a source of rows, and as a map on two of its columns."""

import copy
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cart.checks import Floats
from cart.evaluate import Cache, Run
from cart.evaluate.sources import Holdout
from cart.evaluate.validation import Dataset, impute
from cart.figures.lab.slices import telling_columns, truest_slice
from cart.figures.maps import centres
from cart.models import Model
from cart.scene import Axis, Plot, Readout

if TYPE_CHECKING:
    from cart.data.table import Sheet, Table

TEST_SHARE = 0.3


class Picks(NamedTuple):
    """What was chosen for one table. None leaves it to the reader."""

    target: str | None = None
    positive: str | None = None
    columns: tuple[str, ...] | None = None
    x: str | None = None
    y: str | None = None
    sheet: str | None = None
    dates: str | None = None
    group: str | None = None  # a column, or "none"
    time: str | None = None
    score: str | None = None  # the column of someone's own scores, in place of a model


class OpenTable:
    """A file. Raises the reader's error if no picks could make it usable."""

    def __init__(self, cache: Cache, name: str, data: bytes) -> None:
        from cart.data.table import Question  # fetched on first use

        self.name, self._data = name, data
        self.sheets: dict[str, str] = {}  # to choose from, each with its size
        self._parsed: dict[str | None, Sheet] = {}  # the last one used
        try:
            self.table(cache, Picks())
        except Question as question:
            if question.argument == "sheet":
                self.sheets = question.options
        if not self.sheets:
            self._data = b""  # it will not be parsed again

    def sheet(self, picks: Picks) -> Sheet:
        from cart.data.table import read_sheet

        name = picks.sheet if self.sheets else None
        if name not in self._parsed:
            self._parsed = {name: read_sheet(self._data, name)}
        return self._parsed[name]

    def table(self, cache: Cache, picks: Picks) -> Table:
        columns = (picks.score,) if picks.score else picks.columns
        return cache.call(self._table, picks._replace(columns=columns, x=None, y=None, score=None))

    def _table(self, picks: Picks) -> Table:
        from cart.data.table import role

        return self.sheet(picks).table(
            *picks[:3], dates=picks.dates, group=role(picks.group), time=role(picks.time)
        )


def open_thyroid(cache: Cache) -> OpenTable:
    from cart.data.thyroid import thyroid_bytes

    return OpenTable(cache, "thyroid.csv", thyroid_bytes())


class TableRows(NamedTuple):
    """Some of a table's columns, split once into training and test rows."""

    table: Table
    columns: tuple[int, ...]
    seed: int

    @property
    def names(self) -> list[str]:
        return [self.table.columns[j] for j in self.columns]

    @property
    def giveaways(self) -> list[str]:
        return [name for name in self.names if name in self.table.giveaways]

    def dataset(self) -> Dataset:
        table, used = self.table, list(self.columns)
        return Dataset.of(table.X[:, used], table.y, table.categorical[used], self.seed)

    def holdout(self, cache: Cache) -> Holdout:
        return cache.call(_split, self)

    def labels(self, cache: Cache, column: int) -> list[str] | None:
        """A column's categories, by the codes that the model sees."""
        labels, encoding = (
            self.table.categories.get(self.names[column]),
            self.holdout(cache).encoding,
        )
        if labels and encoding and column in encoding.orders:
            return [labels[int(code)] for code in encoding.orders[column]]
        return labels


def _split(rows: TableRows) -> Holdout:
    data = rows.dataset()
    return data.ready(data.split(TEST_SHARE))


def map_columns(cache: Cache, table: Table, picks: Picks, seed: int) -> tuple[int, int]:
    """The chosen axes, or else the two columns that best part the classes in the training rows."""
    order = cache.call(_by_merit, cache, TableRows(table, tuple(range(len(table.columns))), seed))
    x, y = (table.columns.index(n) if n in table.columns else None for n in (picks.x, picks.y))
    x = next((j for j in order if j != y), 0) if x is None else x
    return x, next((j for j in order if j != x), 0) if y in (None, x) else y


def _by_merit(cache: Cache, rows: TableRows) -> list[int]:
    return telling_columns(*rows.holdout(cache).train)


class Ranked:
    """A view whose axes are spaced by rank, so a skewed column fills it as evenly as any other."""

    def __init__(self, cache: Cache, rows: TableRows, columns: tuple[int, int]) -> None:
        """`columns` are among the rows' own; the same one twice if there is only one."""
        data = rows.holdout(cache)
        X, y = data.train
        self.columns, self.names = columns, [rows.names[j] for j in columns]
        # Positives count several times over, or they would be squeezed into a corner.
        copies = np.where(y, max(1, int((~y).sum() // (2 * y.sum()))), 1)
        self.sorted = np.sort(X[:, columns].repeat(copies, axis=0).T)
        self.typical = cache.call(_typical, cache, rows)
        across, up = (
            Readout(rows.names[j], values, rows.labels(cache, j))
            for j, values in zip(columns, self.sorted, strict=True)
        )
        self.blank = Plot(self._axis(0, across), self._axis(1, up), [], probe=(across, up))

    def through(self, result: Run) -> Ranked:
        """The same view, on the slice that is most like what this model does."""
        view = copy.copy(self)
        if self.typical.size > 2:
            view.typical = truest_slice(result, self.columns, self.typical)
        return view

    def place(self, X: Floats) -> Floats:
        """Tied rows are spread evenly over the ranks that they share."""
        spread: Floats = np.arange(1.0, len(X) + 1)[:, None] * [0.754877666, 0.569840291] % 1
        for i, column in enumerate(self.sorted):
            low, high = (column.searchsorted(X[:, self.columns[i]], s) for s in ("left", "right"))
            spread[:, i] = (low + spread[:, i] * (high - low)) / len(column)
        return spread

    def paint(self, model: Model, cells: int) -> Floats:
        xs, ys = self._at(centres(cells, 1))
        if self.columns[0] == self.columns[1]:
            return np.tile(model.predict_proba(xs[:, None])[:, 1], (cells, 1))
        return model.paint(xs, ys, self.columns, self.typical)

    def _at(self, shares: Floats) -> Floats:
        return self.sorted[:, (shares * self.sorted.shape[1]).astype(np.intp)]

    def _axis(self, axis: int, readout: Readout) -> Axis:
        column, ticks = self.sorted[axis], {}
        for value in self._at(np.array([0.03, 0.27, 0.5, 0.73, 0.97]))[axis]:
            middle = (column.searchsorted(value) + column.searchsorted(value, "right")) / 2
            ticks[float(middle / len(column))] = readout.text(value)[:10]
        return Axis(f"{readout.name[:40]} (spaced by rank)", 0, 1, ticks=ticks)


def _typical(cache: Cache, rows: TableRows) -> Floats:
    data, gaps = rows.holdout(cache), np.full((1, len(rows.columns)), np.nan)
    return impute(data.train.X, gaps, categorical=data.categorical)[1]
