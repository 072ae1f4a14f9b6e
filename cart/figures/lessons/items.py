"""Reading a lesson's figures, steps, votes and tasks. A mistake raises ValueError."""

from collections.abc import Iterator
from contextlib import contextmanager

from markdown_it.tree import SyntaxTreeNode as Node

from cart.figures.lessons.lesson import (
    MAX_STEPS,
    LessonError,
    Link,
    Mistake,
    Placed,
    Step,
    Task,
    Vote,
    unknown,
)
from cart.figures.lessons.links import TOOLS, read_link
from cart.figures.lessons.numbers import read_key
from cart.figures.lessons.syntax import line_of, plain, take_label
from cart.figures.registry import FIGURES

GOALS = ("payoff", "f1", "g_mean", "mcc", "accuracy")
# What a lab task leaves to the student. The rest is the problem, which is the same for everyone.
METHOD = (
    *("strategy", "k", "ratio", "tomek", "model", "trees", "depth", "leaf", "use", "calibrate"),
    *("threshold", "raw", "best", "compare"),
)
LISTS = ("bullet_list", "ordered_list")


@contextmanager
def at(line: int) -> Iterator[None]:
    """Give its line to whatever goes wrong."""
    try:
        yield
    except LessonError:
        raise
    except ValueError as error:
        raise LessonError(Mistake(line, str(error))) from None


def read_figure(block: Node) -> Placed:
    link = read_link(block.meta["address"])
    settings = {s.name: s.default for s in FIGURES[link.figure].settings} | link.settings
    figure = Placed(line_of(block), link, settings, link.hide, block.meta["caption"].strip())
    if figure.name == "lab":
        _fix(figure, "source")
    return figure


def _fix(figure: Placed, *controls: str) -> None:
    figure.hidden = list(dict.fromkeys([*figure.hidden, *controls]))


def is_steps(block: Node, figure: Placed) -> bool:
    """Whether a block is a list whose first item starts with a link to the figure."""
    link = _opening_link(block.children[0]) if block.type in LISTS else None
    return link is not None and str(link.attrs["href"]).partition("?")[0] == f"#{figure.name}"


def _opening_link(item: Node) -> Node | None:
    first = item.children[0] if len(item.children) == 1 else None
    words = first.children[0].children if first and first.type == "paragraph" else []
    return words[0] if words and words[0].type == "link" else None


def read_step(item: Node, figure: Placed) -> Step:
    anchor = _opening_link(item)
    link = anchor and read_link(str(anchor.attrs["href"]))
    if not (anchor and link and link.figure == figure.name):
        raise ValueError(f"A step is a link to #{figure.name}, and then one paragraph.")
    check_reachable(link, figure)
    for earlier in figure.steps:
        if figure.settings | earlier.link.settings == figure.settings | link.settings:
            raise ValueError(f"This step has the same settings as the one on line {earlier.line}.")
    if len(figure.steps) == MAX_STEPS:
        raise ValueError(f"A figure can have {MAX_STEPS} steps at most.")
    return Step(line_of(item), plain(anchor), link, list(anchor.siblings[1:]))


def check_reachable(link: Link, figure: Placed) -> None:
    for name, value in link.settings.items():
        if name in figure.hidden and value != figure.settings[name]:
            raise ValueError(
                f"This changes “{name}”, which the figure on line {figure.line} fixes."
            )


def read_vote(parts: list[Node]) -> Vote:
    question, *rest = parts
    items = rest[0].children if rest and rest[0].type in LISTS else []
    options = [item.children[0] for item in items if len(item.children) == 1]
    if len(options) < max(2, len(items)) or any(o.type != "paragraph" for o in options):
        raise ValueError(
            "A vote is a question, and then a list of two options or more. "
            "Start each line with >, and mark the right option with [x]."
        )
    marked = [(option, take_label(option, r"\[([ x])\]") == "x") for option in options]
    return Vote(question, marked, rest[1:])


def read_task(parts: list[Node], number: int) -> tuple[Task, Node | None]:
    """The task, and the list of its figure's steps."""
    task, steps = Task(number, plain(parts[0]), []), None
    keys = [part for part in parts if part.type == "key"]
    for part in parts:
        with at(line_of(part)):
            if part.type == "figure" and task.figure:
                raise ValueError("A task can hold only one figure.")
            if part.type == "figure":
                task.figure = read_figure(part)
            elif task.figure and not steps and is_steps(part, task.figure):
                steps = part
            elif part in keys[1:]:
                raise ValueError("A task has one answer or one goal.")
            elif part.type != "key":
                task.text.append(part)
    if not task.question:
        raise ValueError("Write the task’s question after “Task:”.")
    if task.figure and task.figure.name == "lab":
        task.goal = GOALS[0]
    if keys:
        with at(line_of(keys[0])):
            _read_key(task, keys[0])
    if task.figure:
        controls = [*task.figure.settings, *TOOLS] if task.goal else ["seed"]
        _fix(task.figure, *(name for name in controls if name not in METHOD))
        if task.goal and task.figure.settings["strategy"] == "own":
            raise ValueError("Marking never runs code, so a task cannot use “strategy=own”.")
        if task.goal and "score" in task.figure.link.picks:
            raise ValueError("A goal needs a model to tune, so its lab cannot have “score=”.")
    return task, steps


def _read_key(task: Task, key: Node) -> None:
    value = key.meta["value"].strip()
    if key.meta["name"].lower() == "answer":
        task.goal, task.key = None, read_key(line_of(key), value)
        if isinstance(task.key.value, str) and not task.figure:
            raise ValueError(
                f"“{value[:40]}” is not a number, and the task has no figure to take it from. "
                "For a written answer, leave this line out."
            )
    elif not task.goal:
        raise ValueError("A goal needs a lab in its task, on a line such as “> ![](#lab)”.")
    elif value.lower() not in GOALS:
        raise ValueError(unknown("goal", value, GOALS))
    else:
        task.goal = value.lower()
