"""cart-lab mark: one table of marks, from a lesson and the files that students handed in."""

import argparse
import sys
from pathlib import Path

from .terminal import watched


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", type=Path, metavar="LESSON.md")
    parser.add_argument(
        "files", type=Path, nargs="+", metavar="SAVED_FILE", help="answers, saved labs, or folders"
    )
    parser.add_argument(
        "--data",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="the lesson's tables, if they do not lie beside it",
    )


def run(args: argparse.Namespace) -> int:
    # The other commands need not wait for the figures.
    from cart.figures.context import Context
    from cart.figures.lessons.answers import MAX_BYTES
    from cart.figures.lessons.marking import DAMAGED, Marker
    from cart.publish.lessons import LessonFile, mistakes_in
    from cart.worker.cache import BoundedCache
    from cart.worker.lessons import csv, mark_all

    cache = BoundedCache()
    cache.serve("mark", afresh=True)
    source = LessonFile.at(args.lesson, {path.name: path.read_bytes() for path in args.data})
    files = [(str(path), _read(path, MAX_BYTES)) for given in args.files for path in _within(given)]
    with mistakes_in(source.name):
        marker = Marker(Context(cache), source.lesson, source.open_tables(cache))
        table = watched("Marking", mark_all(cache, marker, files))
    sys.stdout.flush()
    sys.stdout.buffer.write(csv(table).encode(errors="replace"))
    for name, _, remarks, *_ in table:
        if remarks.startswith(DAMAGED):
            print(f"cart-lab: {name!r} is damaged, and was not marked.", file=sys.stderr)
    return 0


def _within(path: Path) -> list[Path]:
    """A course site gives its hand-ins as a folder, often with one inside for each student."""
    return (sorted(path.rglob("[!.]*.json")) if path.is_dir() else []) or [path]


def _read(path: Path, limit: int) -> bytes | str:
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        return f"It cannot be read: {error.strerror}."
