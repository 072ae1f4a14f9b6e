"""The file that a student hands in, and the seed that a name sets. See docs/formats.md."""

import json
import re
import unicodedata
from binascii import crc32
from typing import Any, NamedTuple

from cart.data.table.limits import MAX_BYTES as TABLE_BYTES
from cart.figures.controls import SEED
from cart.figures.lab import work

FORMAT, VERSION = "rare-class-answers", 1
MAX_BYTES = 2 * TABLE_BYTES  # a saved lab may hold a table
MAX_FILES = 1000  # that are marked together


class Answer(NamedTuple):
    task: int | None  # None for a saved lab, which names no task
    question: str
    text: str
    lab: dict[str, Any] | None


class HandIn(NamedTuple):
    lesson: str | None
    student: str
    answers: list[Answer]


def same_name(student: str) -> str:
    """A name without what varies from one typing to the next: case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", student.casefold())
    return re.sub(r"[\W_]", "", letters)


def student_seed(student: str) -> int | None:
    name = same_name(student)
    return crc32(name.encode()) % (int(SEED.high) + 1) if name else None


def read_hand_in(data: bytes) -> HandIn:
    """A file of answers, or a saved lab. Raises ValueError."""
    if len(data) > MAX_BYTES:
        raise ValueError(f"It is larger than the limit of {MAX_BYTES // 2**20} MB.")
    try:
        saved = json.loads(data)
        json.dumps(saved, ensure_ascii=False).encode()  # JSON can spell what is no character
    except ValueError, RecursionError:
        saved = None
    kind = saved.get("format") if isinstance(saved, dict) else None
    if kind == work.FORMAT:
        return HandIn(None, "", [Answer(None, "", "", work.read_saved(data))])
    if kind != FORMAT:
        raise ValueError("It is neither a file of answers nor a saved lab, or it was cut short.")
    if saved.get("version") != VERSION:
        version = str(saved.get("version"))[:20]
        raise ValueError(f"It has format {version}, but this copy reads format {VERSION}.")
    answers = [
        Answer(
            _part(answer, "task", int),
            _part(answer, "question", str),
            _part(answer, "text", str) if "text" in answer else "",
            _part(answer, "lab", dict) if "lab" in answer else None,
        )
        for answer in _part(saved, "answers", list)
    ]
    return HandIn(_part(saved, "lesson", str), _part(saved, "student", str).strip(), answers)


def _part(record: object, name: str, kind: type) -> Any:
    if not isinstance(record, dict) or not isinstance(record.get(name), kind):
        raise ValueError(f"Its “{name}” cannot be read.")
    return record[name]
