"""A lesson as the page shows it: its slides' HTML, and the first scene of each figure."""

import json
import re
from binascii import crc32
from collections.abc import Mapping
from html import escape
from typing import Any

from cart.evaluate.report import LABELS
from cart.figures.caption import Said, caption
from cart.figures.context import Context
from cart.figures.lab.tables import OpenTable
from cart.figures.lessons import prose
from cart.figures.lessons.items import at
from cart.figures.lessons.lesson import (
    Lesson,
    LessonError,
    Mistake,
    Placed,
    Slide,
    Step,
    Task,
    Vote,
    unknown,
)
from cart.figures.lessons.scenes import number_in, scene_of
from cart.figures.lessons.syntax import plain
from cart.figures.vocabulary import gap_fillers
from cart.scene import Scene
from cart.scene.encoding import encode
from cart.scene.formats import readable
from cart.steps import Steps, part

type Json = dict[str, Any]
NUMBER = re.compile(r"\{([a-z]\w*)\}")
MAX_ANSWER = 10_000  # characters


def lesson_page(context: Context, lesson: Lesson, tables: Mapping[str, OpenTable]) -> Steps[Json]:
    """`tables` are by their value of the setting `source`. Raises LessonError."""
    page = _Page(context._replace(words=lesson.words), lesson, tables)
    sections: list[str] = []
    mistakes: list[Mistake] = []
    for i, slide in enumerate(lesson.slides):
        try:
            shares = i / len(lesson.slides), (i + 1) / len(lesson.slides)
            sections.append((yield from part(page.section(slide), *shares)))
        except LessonError as error:
            mistakes += error.mistakes
    if mistakes:
        raise LessonError(*mistakes)
    return {
        "title": lesson.title,
        "source": lesson.for_students,
        "words": lesson.words._asdict(),
        "gaps": {gap: escape(word) for gap, word in gap_fillers(lesson.words).items()},
        "html": "".join(sections),
        "figures": page.figures,
        "tasks": [_about(task, lesson) for task in lesson.tasks],
    }


def _about(task: Task, lesson: Lesson) -> Json:
    figure = task.figure and task.figure.id
    seeded = bool(figure and lesson.seeds_by_student)
    about = {"number": task.number, "question": task.question, "kind": task.kind}
    return about | {"figure": figure, "goal": task.goal, "seeded": seeded}


def _aim(goal: str) -> str:
    result = "payoff per case" if goal == "payoff" else LABELS[goal]
    return f"The goal is the highest {result}. Your answer is the lab below, as you leave it."


class _Page:
    def __init__(self, context: Context, lesson: Lesson, tables: Mapping[str, OpenTable]) -> None:
        self.context, self.lesson, self.tables = context, lesson, tables
        self.figures: list[Json] = []

    def section(self, slide: Slide) -> Steps[str]:
        item, figure, text = slide.item, slide.figure, slide.text
        phrases = prose.prepare(self.lesson, slide, text)
        prose.prepare(self.lesson, slide, slide.notes)
        lead = escape(figure.caption) if figure else ""
        if phrases and isinstance(item, Placed) and not item.steps:
            # Phrases that lead straight to a figure are its steps, so a clicker takes them too.
            for anchor in phrases:
                del anchor.attrs["data-sets"]
                anchor.attrs["data-try"] = anchor.attrs["href"]
            lead, text = f'{prose.words(text[0])} <span class="about">{lead}</span>', []
        html = self.heading(slide) + prose.html(text)
        if isinstance(item, Vote):
            html += self.vote(slide, item)
        if isinstance(item, Task):
            html += self.task(slide, item)
        if figure:
            yield from self.add_figure(slide, figure, lead)
            html += "<figure></figure>"  # the page puts the figure here
        if slide.notes:
            html += f'<div class="speaker" data-notes>{prose.html(slide.notes)}</div>'
        kind = "cover" if slide is self.lesson.slides[0] else "shown" if figure else "prose"
        kind = "exercise" if isinstance(item, Vote) else kind
        return f'<section id="{slide.id}" class="{kind}" data-slide tabindex="-1">{html}</section>'

    def heading(self, slide: Slide) -> str:
        if slide is self.lesson.slides[0]:
            return f"<h1>{escape(self.lesson.title)}</h1>"
        if slide.continues:
            again = plain(slide.heading) if slide.heading else self.lesson.title
            return f'<h3 class="again" aria-level="2">{escape(again)}</h3>'
        assert slide.heading
        prose.prepare(self.lesson, slide, slide.heading.children)
        return f'<h3 aria-level="2">{prose.words(slide.heading)}</h3>'

    def vote(self, slide: Slide, vote: Vote) -> str:
        question, options, explanation = vote
        prose.prepare(self.lesson, slide, [question, *(o for o, _ in options), *explanation])
        labels = "".join(
            f'<label><input type="radio" name="{slide.id}"{" data-right" * is_right}> '
            f"{prose.words(option)}</label>"
            for option, is_right in options
        )
        right = "; ".join(plain(option).rstrip(".") for option, is_right in options if is_right)
        answer = prose.html(explanation)
        if right:
            rest = answer.removeprefix("<p>") if answer.startswith("<p>") else f"</p>{answer}"
            answer = f"<p><b>{escape(right)}.</b> {rest}"
        reveal = f"<details data-reveal><summary>Reveal</summary>{answer}</details>"
        ballot = f"<fieldset><legend>{prose.words(question)}</legend>{labels}</fieldset>"
        return ballot + (reveal if answer else "")

    def task(self, slide: Slide, task: Task) -> str:
        prose.prepare(self.lesson, slide, task.text)
        named = f'aria-label="Your answer to task {task.number}" maxlength="{MAX_ANSWER}"'
        field = f'<textarea data-answer rows="4" {named} placeholder="Your answer"></textarea>'
        if task.key:
            field = f'<input type="text" data-answer {named} placeholder="A number">'
        if task.goal:
            field = f'<p class="hint">{_aim(task.goal)}</p>'
        title = f'<b class="label">Task {task.number}</b>'
        body = f'{title}{prose.html(task.text)}<div class="fields">{field}</div>'
        return f'<div class="task" data-task="{task.number}">{body}</div>'

    def add_figure(self, slide: Slide, figure: Placed, lead: str) -> Steps[None]:
        with at(figure.line):
            scene = yield from scene_of(self.context, figure, self.tables)
        if isinstance(slide.item, Task) and (key := slide.item.key) and isinstance(key.value, str):
            with at(key.line):
                number_in(scene, key.value)
        steps = []
        for step in figure.steps:
            prose.prepare(self.lesson, slide, step.sentence)
            with at(step.line):
                steps.append((yield from self.step(figure, step)))
        chosen = {"settings": figure.settings, "picks": figure.link.picks, "hidden": figure.hidden}
        alike = crc32(json.dumps([figure.link, figure.hidden]).encode())
        self.figures.append(
            {
                "id": figure.id,
                "name": figure.name,
                "key": f"{alike}-{sum(f['key'].startswith(f'{alike}-') for f in self.figures)}",
                "given": list(figure.link.settings),
                "table": figure.table,
                "caption": caption(figure.id, lead, steps),
                "preview": {"scene": encode(scene), **chosen},
            }
        )

    def step(self, figure: Placed, step: Step) -> Steps[Said]:
        sentence, look = prose.html(step.sentence).lstrip(":–— "), step.link.look
        if (names := NUMBER.findall(sentence)) or look:
            scene = yield from scene_of(self.context, figure, self.tables, step.link.settings)
            sentence = NUMBER.sub(lambda name: escape(_text(scene, name[1])), sentence)
            keys = {mark.key for panel in scene.panels if panel.plot for mark in panel.plot.marks}
            chips = {chip.name for chip in scene.every_chip}
            if odd := [name for name in look if name not in keys | chips]:
                raise ValueError(unknown("mark or number", odd[0], sorted((keys | chips) - {""})))
            look = look or [name for name in names if name in chips]
        return Said(step.label, step.link.settings, look, sentence)


def _text(scene: Scene, name: str) -> str:
    """A number as the figure shows it."""
    value = number_in(scene, name)
    chips = {chip.name: chip for chip in scene.chips}
    chips |= {f"{p.name}_{c.name}".lstrip("_"): c for p in scene.panels for c in p.chips}
    return chips[name].text if name in chips else readable(value, 4 if value >= 1000 else 3)
