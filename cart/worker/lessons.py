"""The page's requests about lessons. A browser fetches this module when it is first needed."""

from collections.abc import Mapping
from typing import Any

from cart.figures.context import Context
from cart.figures.lab.tables import OpenTable
from cart.figures.lessons.answers import MAX_FILES, student_seed
from cart.figures.lessons.marking import Marker, Row, unread
from cart.figures.lessons.page import lesson_page
from cart.figures.lessons.reading import decode, read_lesson
from cart.figures.lessons.sheet import marks_html
from cart.steps import Steps, part
from cart.worker.cache import BoundedCache
from cart.worker.results import BYTE_ORDER_MARK, as_text, csv_lines

type Json = dict[str, Any]


class Lessons:
    """Each public method answers the request of that name."""

    def __init__(self, cache: BoundedCache, tables: Mapping[str, OpenTable]) -> None:
        self.cache, self.context, self.tables = cache, Context(cache), tables
        self.handed: list[tuple[str, bytes | str]] = []

    def text(self, data: bytes) -> Json:
        return {"text": decode(data)}

    def needs(self, text: str) -> Json:
        """The files that a lesson asks for, each with its line."""
        lesson = read_lesson(_encoded(text))
        return {"tables": lesson.tables, "pictures": lesson.pictures}

    def page(self, job: str, text: str) -> Steps[Json]:
        return (yield from lesson_page(self.context, read_lesson(_encoded(text)), self.tables))

    def seed(self, student: str) -> Json:
        return {"seed": student_seed(student)}

    def hand_in(self, number: int, name: str, data: bytes = b"", fault: str = "") -> Json:
        """Hold the next file to be marked. Number 0 starts afresh."""
        self.handed[number:] = [(name, fault or data)]
        return {}

    def mark(self, job: str, text: str) -> Steps[Json]:
        marker = Marker(self.context, read_lesson(_encoded(text)), self.tables)
        table = yield from mark_all(self.cache, marker, list(self.handed))
        return {
            "html": marks_html(table),
            "csv": BYTE_ORDER_MARK + csv(table),
            "lacksKeys": any(task.key and task.key.value is None for task in marker.tasks),
        }


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def mark_all(
    cache: BoundedCache, marker: Marker, files: list[tuple[str, bytes | str]]
) -> Steps[list[list[Any]]]:
    """Each file is its name with its contents, or with why those cannot be had."""
    if len(files) > MAX_FILES:
        raise ValueError(f"These are {len(files):,} files; the limit is {MAX_FILES:,}.")
    yield from part(marker.check(), 0, 0)
    rows: list[Row] = []
    for i, (name, data) in enumerate(files):
        done = i / len(files)
        cache.serve(cache.user, afresh=True)  # or a whole class's models would be held at once
        if isinstance(data, str):
            rows.append(unread(name, data))
        else:
            rows.append((yield from part(marker.mark(name, data), done, done)))
    return marker.table(rows)


def csv(table: list[list[Any]]) -> str:
    return csv_lines([as_text(c) if isinstance(c, str) else c for c in row] for row in table)
