"""From a lesson's text to its slides, with every mistake that can be found without drawing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode as Node

from cart.figures.lessons import lesson as limits
from cart.figures.lessons.header import read_header, vocabulary
from cart.figures.lessons.items import is_steps, read_figure, read_step, read_task, read_vote
from cart.figures.lessons.lesson import Lesson, LessonError, Mistake, Placed, Slide, Task, Vote
from cart.figures.lessons.links import check_file_name, names_a_figure, read_link
from cart.figures.lessons.syntax import blocks, line_of, plain, take_label, with_lines

# The characters that fit on a slide of text, and above a figure.
FULL_SLIDE, SHORT_TEXT = 650, 220
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")


def decode(data: bytes) -> str:
    """A lesson's text, from a file as any editor may have saved it."""
    if len(data) > limits.MAX_BYTES:
        size = f"The lesson has {len(data):,} bytes; the limit is {limits.MAX_BYTES:,}."
        raise LessonError(Mistake(1, size))
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        return re.sub(r"\r\n?", "\n", text)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise LessonError(Mistake(line, "This is not UTF-8 text. Save it as UTF-8.")) from None


def read_lesson(data: bytes, place: str = "lesson") -> Lesson:
    """`place` is the lesson's own address, which its slides' addresses start with."""
    source, reader = decode(data), _Reader(place)
    values, body = read_header(source, reader.mistakes)
    found = blocks(body)
    if not found:
        reader.mistakes.append(Mistake(body.count("\n") + 1, "The lesson has no text."))
    title = values.get("title")
    if not title and found and found[0].type == "heading":
        title = plain(found.pop(0))
    for block in found:
        reader.read(block)
    by_student = values.get("seed") == "student"
    lesson = Lesson(
        source, title or "Lesson", vocabulary(values), by_student, reader.slides, reader.pictures
    )
    if mistakes := [*reader.mistakes, *_past_limits(lesson)]:
        raise LessonError(*mistakes)
    return lesson


def _past_limits(lesson: Lesson) -> Iterator[Mistake]:
    for what, lines, limit in [
        ("figures", [figure.line for figure in lesson.figures], limits.MAX_FIGURES),
        ("tasks", [line_of(task.text[0]) for task in lesson.tasks], limits.MAX_TASKS),
        ("files", sorted((lesson.tables | lesson.pictures).values()), limits.MAX_FILES),
    ]:
        if len(lines) > limit:
            yield Mistake(
                lines[limit], f"The lesson has {len(lines)} {what}; the limit is {limit}."
            )


class _Reader:
    def __init__(self, place: str) -> None:
        self.place = place
        self.slides = [Slide(place, None, False)]
        self.mistakes: list[Mistake] = []
        self.pictures: dict[str, int] = {}
        self.tasks = 0
        self.last_figure: Placed | None = None  # if it is the block just read

    def read(self, block: Node) -> None:
        figure, self.last_figure = self.last_figure, None
        self.check_addresses(block)
        with self.noting(line_of(block)):
            if block.type == "heading" and block.tag in ("h1", "h2"):
                self.turn(block)
            elif block.type == "hr":
                self.turn()
            elif block.type == "figure":
                self.last_figure = read_figure(block)
                self.place_item(self.last_figure)
            elif figure and is_steps(block, figure):
                self.add_steps(block, figure)
            elif block.type == "blockquote" and block.children:
                self.read_quote(block)
            else:
                self.add_text(block)

    def read_quote(self, block: Node) -> None:
        parts = block.children
        label = take_label(parts[0], r"(notes?|vote|task):")
        if label == "vote":
            self.check_nesting(parts)
            self.place_item(read_vote(parts))
        elif label == "task":
            self.tasks += 1
            task, steps = read_task(parts, self.tasks)
            self.check_nesting(task.text)
            if task.figure and steps:
                self.add_steps(steps, task.figure)
            self.place_item(task)
        elif label:
            self.check_nesting(parts)
            self.slides[-1].notes += parts
        else:
            self.add_text(block)

    def add_steps(self, block: Node, figure: Placed) -> None:
        for item in block.children:
            with self.noting(line_of(item)):
                figure.steps.append(read_step(item, figure))

    def add_text(self, block: Node) -> None:
        self.check_nesting([block])
        slide = self.slides[-1]
        if slide.item or (slide.text and len(plain(*slide.text, block)) > FULL_SLIDE):
            self.turn()
        self.slides[-1].text.append(block)

    def place_item(self, item: Placed | Vote | Task) -> None:
        """A short paragraph stays on the slide of what it leads to."""
        slide, lead = self.slides[-1], []
        last = slide.text[-1:]
        is_short = all(b.type == "paragraph" and len(plain(b)) <= SHORT_TEXT for b in last)
        if slide.item or len(self.slides) == 1 or len(slide.text) > 1 or not is_short:
            if last and is_short and not slide.item:
                lead = [slide.text.pop()]
            self.turn()
        slide = self.slides[-1]
        slide.text, slide.item = slide.text + lead, item
        if slide.figure:
            slide.figure.id = slide.id

    def turn(self, heading: Node | None = None) -> None:
        """Start a slide, under a new heading or the last one."""
        last = self.slides[-1]
        if last.continues and not (last.text or last.item or last.notes):
            self.slides.pop()
        place = f"{self.place}-{len(self.slides)}"
        self.slides.append(Slide(place, heading or last.heading, continues=not heading))

    def check_nesting(self, text: list[Node]) -> None:
        for line, node in (found for block in text for found in with_lines(block)):
            if node.type == "figure":
                where = "A figure cannot be inside a list, a vote or notes. Start its line with ![."
                self.mistakes.append(Mistake(line, where))

    def check_addresses(self, block: Node) -> None:
        for line, node in with_lines(block):
            with self.noting(line):
                if node.type == "link":
                    address = str(node.attrs["href"])
                    if names_a_figure(address) or re.match(r"#[\w-]*\?", address):
                        read_link(address)
                elif node.type == "image":
                    self.add_picture(line, unquote(str(node.attrs["src"])))

    def add_picture(self, line: int, address: str) -> None:
        if address.startswith("#"):
            raise ValueError("A figure needs a line of its own.")
        if address.lower().endswith(PICTURES) and not re.match("//|[a-zA-Z]+:", address):
            check_file_name(name := address.removeprefix("./"))
            self.pictures.setdefault(name, line)

    @contextmanager
    def noting(self, line: int) -> Iterator[None]:
        """Note a mistake and go on, so that the teacher hears of all of them at once."""
        try:
            yield
        except LessonError as error:
            self.mistakes += error.mistakes
        except ValueError as error:
            self.mistakes.append(Mistake(line, str(error)))
