"""What a lesson is made of, once it has been read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, NamedTuple

from markdown_it.tree import SyntaxTreeNode as Node

from cart.figures.lab.settings import CLASS_TABLE
from cart.figures.vocabulary import Vocabulary

VERSION = 1
MAX_BYTES = 200_000
MAX_FIGURES = 60
MAX_STEPS = 12  # of one figure
MAX_TASKS = 50
MAX_FILES = 20
MAX_PICTURE_BYTES = 2 * 2**20


class Mistake(NamedTuple):
    line: int
    text: str


class LessonError(ValueError):
    """Every mistake that was found, in the order of their lines."""

    def __init__(self, *mistakes: Mistake) -> None:
        self.mistakes = sorted(set(mistakes))
        super().__init__("\n".join(f"line {line}: {text}" for line, text in self.mistakes))


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """The sentence for a name that is none of those known."""
    names = list(known)
    near = get_close_matches(name[:40].lower(), names, 1)
    hint = f"Did you mean “{near[0]}”?" if near else f"Choose from: {', '.join(names)}."
    return f"There is no {what} “{name[:40]}”. {hint}"


class Link(NamedTuple):
    """A figure's address, checked."""

    figure: str
    settings: dict[str, Any]  # only those that it names
    picks: dict[str, Any]
    hide: list[str]
    look: list[str]


class Step(NamedTuple):
    line: int
    label: str
    link: Link
    sentence: list[Node]


@dataclass(eq=False)
class Placed:
    """A figure at its place in a lesson."""

    line: int
    link: Link
    settings: dict[str, Any]  # all of them
    hidden: list[str]
    caption: str
    steps: list[Step] = field(default_factory=list)
    id: str = ""  # its slide's

    @property
    def name(self) -> str:
        return self.link.figure

    @property
    def table(self) -> str | None:
        """The name of the teacher's file that it reads."""
        source = self.settings.get("source", "")
        return source.removeprefix(CLASS_TABLE) if source.startswith(CLASS_TABLE) else None


class Vote(NamedTuple):
    question: Node
    options: list[tuple[Node, bool]]  # with whether each is right
    explanation: list[Node]


class Key(NamedTuple):
    """The right answer to a task: a number, or the name of one in the task's figure."""

    line: int
    value: float | str | None  # None in a copy for students
    tolerance: float | None = None
    is_percent: bool = False


@dataclass
class Task:
    number: int
    question: str  # as plain text
    text: list[Node]
    figure: Placed | None = None
    key: Key | None = None
    goal: str | None = None  # the lab's result to make as high as possible

    @property
    def kind(self) -> str:
        return "lab" if self.goal else "number" if self.key else "text"


@dataclass
class Slide:
    """Text, which may lead to one figure, vote or task."""

    id: str
    heading: Node | None
    continues: bool  # under the heading of the slide before
    text: list[Node] = field(default_factory=list)
    item: Placed | Vote | Task | None = None
    notes: list[Node] = field(default_factory=list)

    @property
    def figure(self) -> Placed | None:
        found = self.item.figure if isinstance(self.item, Task) else self.item
        return found if isinstance(found, Placed) else None


@dataclass
class Lesson:
    source: str
    title: str
    words: Vocabulary
    seeds_by_student: bool
    slides: list[Slide]  # the first holds the title
    pictures: dict[str, int]  # each file's name, and the first line that wants it

    @property
    def figures(self) -> Iterator[Placed]:
        return (slide.figure for slide in self.slides if slide.figure)

    @property
    def tasks(self) -> list[Task]:
        return [slide.item for slide in self.slides if isinstance(slide.item, Task)]

    @property
    def tables(self) -> dict[str, int]:
        """Each table's name, and the first line that wants it."""
        return {f.table: f.line for f in reversed(list(self.figures)) if f.table}

    @property
    def for_students(self) -> str:
        """The source, without the answers to its tasks."""
        lines = self.source.split("\n")
        for key in (task.key for task in self.tasks):
            if key and isinstance(key.value, float):
                lines[key.line - 1] = "> Answer: a number"
        return "\n".join(lines)
