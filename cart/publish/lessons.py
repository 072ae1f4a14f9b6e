"""Lessons on the disk, and as a site's assets. A site keeps its own until that is dropped."""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from cart.data.table import MAX_BYTES as TABLE_BYTES
from cart.evaluate import Cache
from cart.figures.context import Context
from cart.figures.lab.settings import CLASS_TABLE
from cart.figures.lab.tables import OpenTable
from cart.figures.lessons.lesson import MAX_BYTES, MAX_PICTURE_BYTES, Lesson, LessonError, Mistake
from cart.figures.lessons.page import lesson_page
from cart.figures.lessons.reading import read_lesson
from cart.steps import finish

from .tables import published_assets, unpack
from .tools import BuildError, Files

OWN = "lesson"  # the address of a site's own lesson, and the name of its asset
PLANS = ("plan-15", "plan-50")  # those that every site has, from site/lessons

log = logging.getLogger(__name__)


@contextmanager
def mistakes_in(name: str) -> Iterator[None]:
    try:
        yield
    except LessonError as error:
        lines = (f"{name}, line {line}: {text}" for line, text in error.mistakes)
        raise BuildError("\n".join(lines)) from None


class LessonFile(NamedTuple):
    name: str
    lesson: Lesson
    files: Files  # the tables and pictures that it asks for

    @classmethod
    def at(cls, path: Path, given: Mapping[str, bytes], place: str = OWN) -> Self:
        """A file that it asks for is among those `given`, or else lies beside it."""
        with mistakes_in(str(path)):
            lesson = read_lesson(_read(path, MAX_BYTES, 1), place)
            limits = dict.fromkeys(lesson.tables, TABLE_BYTES)
            files = {
                name: given.get(name)
                or _read(path.parent / name, limits.get(name, MAX_PICTURE_BYTES), line)
                for name, line in (lesson.tables | lesson.pictures).items()
            }
        return cls(str(path), lesson, files)

    def open_tables(self, cache: Cache) -> dict[str, OpenTable]:
        tables = {}
        for name, line in self.lesson.tables.items():
            try:
                tables[CLASS_TABLE + name] = OpenTable(cache, name, self.files[name])
            except ValueError as error:
                raise LessonError(Mistake(line, f"{name} cannot be read. {error}")) from None
        return tables

    def assets(self, context: Context, held: Files) -> Files:
        """Its page, and those of its files that are not among the assets already `held`."""
        with mistakes_in(self.name):
            page = finish(lesson_page(context, self.lesson, self.open_tables(context.cache)))
        place, assets = self.lesson.slides[0].id, {}
        page["files"] = {}
        for i, (name, data) in enumerate(self.files.items()):
            asset = next((key for key in held if held[key] == data), f"{place}-file-{i}")
            page["files"][name], assets[asset] = asset, data
        return assets | {place: json.dumps(page, allow_nan=False).encode()}


def _read(path: Path, limit: int, line: int) -> bytes:
    if not path.is_file():
        raise LessonError(Mistake(line, f"There is no file {path}."))
    if (size := path.stat().st_size) > limit:
        raise LessonError(Mistake(line, f"{path.name} has {size:,} bytes; the limit is {limit:,}."))
    return path.read_bytes()


def plans(site: Path) -> list[LessonFile]:
    return [LessonFile.at(site / "lessons" / f"{place}.md", {}, place) for place in PLANS]


def lesson_for(out: Path, path: Path | None, tables: Files, drop: bool) -> LessonFile | None:
    """The lesson of the next build in `out`: the one at `path`, or else that of the last build."""
    if path:
        return LessonFile.at(path, tables)
    old = published_assets(out)
    if drop and OWN not in old:
        raise BuildError(f"{out} has no lesson to drop.")
    if drop or OWN not in old:
        return None
    remedy = "give it again after --lesson, or add --drop-lesson"
    page = json.loads(unpack("its lesson", old[OWN], remedy))
    log.info("Keeping the lesson from the last build. --drop-lesson removes it.")
    name = f"The lesson in {out}"
    files = {
        file: tables.get(file) or unpack(file, old[asset], remedy)
        for file, asset in page["files"].items()
    }
    with mistakes_in(name):
        return LessonFile(name, read_lesson(page["source"].encode()), files)
