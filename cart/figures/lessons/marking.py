"""One row of marks for each file that was handed in. No number in a file is trusted."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from cart.figures.context import Context
from cart.figures.lab.tables import OpenTable
from cart.figures.lessons.answers import Answer, HandIn, read_hand_in, same_name, student_seed
from cart.figures.lessons.items import GOALS, at
from cart.figures.lessons.lesson import Lesson, Task
from cart.figures.lessons.numbers import is_right
from cart.figures.lessons.results import lab_result
from cart.figures.lessons.scenes import number_in, scene_of, work_of
from cart.steps import Steps

type Row = dict[str, str | float]
DAMAGED = "Damaged, and not marked."


class Marker:
    def __init__(self, context: Context, lesson: Lesson, tables: Mapping[str, OpenTable]) -> None:
        self.context, self.lesson, self.tables = context, lesson, tables
        self.tasks = lesson.tasks
        # A saved lab names no task. It answers the first lab task, or else the first lab.
        labs = [task for task in self.tasks if task.goal]
        labs += [Task(0, "", [], f, goal=GOALS[0]) for f in lesson.figures if f.name == "lab"]
        self.lab_task = labs[0] if labs else None
        if not (self.tasks or labs):
            raise ValueError("This lesson has no task and no lab, so there is nothing to mark.")

    def check(self) -> Steps[None]:
        """Raise LessonError now, sooner than blame each student for a mistake in the lesson."""
        for task in filter(None, [*self.tasks, self.lab_task]):
            if task.figure:
                with at(task.figure.line):
                    yield from scene_of(self.context, task.figure, self.tables)

    def mark(self, file: str, data: bytes) -> Steps[Row]:
        try:
            handed = read_hand_in(data)
        except ValueError as error:
            return unread(file, str(error))
        row: Row = {"file": file, "student": handed.student}
        remarks = []
        if handed.lesson not in (None, self.lesson.title):
            remarks.append(f"It answers another lesson, “{handed.lesson}”.")
        for task, answer in self._pairs(handed, remarks):
            try:
                cells, remark = yield from self._cells(task, answer, handed.student)
            except ValueError as error:
                cells, remark = {}, f"It cannot be marked. {error}"
            row |= {f"{_label(task)} {name}": cell for name, cell in cells.items()}
            remarks += [f"{_label(task).capitalize()}: {remark}"] * bool(remark)
        return row | {"remarks": " ".join(remarks)}

    def table(self, rows: list[Row]) -> list[list[str | float]]:
        """The rows under one header, with each student who handed in twice pointed out."""
        tasks = list(self.tasks)
        if self.lab_task and not self.lab_task.number and (not tasks or any(map(_has_lab, rows))):
            tasks.append(self.lab_task)
        names = [f"{_label(task)} {name}" for task in tasks for name in _columns(task)]
        header = ["file", "student", "remarks", *names]
        counts = Counter(same_name(str(row.get("student", ""))) for row in rows)
        lines: list[list[str | float]] = [list(header)]
        for row in rows:
            student = same_name(str(row.get("student", "")))
            twice = " Another file has the same student." * bool(student and counts[student] > 1)
            cells = row | {"remarks": f"{row['remarks']}{twice}".strip()}
            lines.append([cells.get(name, "") for name in header])
        return lines

    def _pairs(self, handed: HandIn, remarks: list[str]) -> list[tuple[Task, Answer]]:
        """Match answers by their question or, where that has been reworded, by its number."""
        left, pairs = list(handed.answers), []
        if handed.lesson is None:
            remarks += ["It is a saved lab, and the lesson has no lab."] * (not self.lab_task)
            return [(self.lab_task, left[0])] if self.lab_task else []
        asked = {task.question for task in self.tasks}
        for task in self.tasks:
            found = [a for a in left if a.question == task.question]
            if not found and handed.lesson == self.lesson.title:
                found = [a for a in left if a.task == task.number and a.question not in asked]
                remarks += [f"Task {task.number} was asked as “{a.question}”" for a in found[:1]]
            if found:
                left.remove(found[0])
                pairs.append((task, found[0]))
        if left:
            remarks.append(f"Answers that match no task: {len(left)}.")
        return pairs

    def _cells(self, task: Task, answer: Answer, student: str) -> Steps[tuple[Row, str]]:
        figure, key = task.figure, task.key
        if figure and self.lesson.seeds_by_student:
            seed = student_seed(student)
            if answer.task is None:  # a saved lab has no name that could have set its seed
                figure = replace(figure, hidden=[name for name in figure.hidden if name != "seed"])
            if seed is not None:
                figure = replace(figure, settings=figure.settings | {"seed": seed})
        if figure and task.goal:
            if answer.lab is None:
                raise ValueError("It has no lab.")
            start = work_of(figure, self.tables)
            alike = "seed" in figure.hidden and not self.lesson.seeds_by_student
            found = yield from lab_result(self.context, figure, task.goal, start, answer.lab, alike)
            drop = None if found.seen is None or found.fresh is None else found.seen - found.fresh
            kept = f"no: {'; '.join(found.broken)}" if found.broken else "yes"
            numbers = map(_rounded, (found.seen, found.fresh, drop))
            cells = found.choices, found.seed, *numbers, kept
            return dict(zip(_columns(task), cells, strict=True)), found.remark
        if not key or key.value is None:
            return {"answer": answer.text}, ""
        right, is_share = key.value, key.is_percent
        if isinstance(right, str):
            assert figure
            right = number_in((yield from scene_of(self.context, figure, self.tables)), right)
            is_share = 0 <= right <= 1
        if math.isnan(right):
            return {"answer": answer.text, "expected": "undefined"}, ""
        verdict = "yes" if is_right(answer.text, right, key.tolerance, is_share) else "no"
        expected = f"{100 * right:g}%" if key.is_percent else _rounded(right)
        return {"answer": answer.text, "expected": expected, "right": verdict}, ""


def unread(file: str, cause: str) -> Row:
    return {"file": file, "remarks": f"{DAMAGED} {cause}"}


def _label(task: Task) -> str:
    return f"task {task.number}" if task.number else "lab"


def _has_lab(row: Row) -> bool:
    return "lab settings" in row


def _columns(task: Task) -> list[str]:
    if task.goal:
        results = [f"{task.goal} seen", f"{task.goal} on fresh rows", "drop"]
        return ["settings", "seed", *results, "fixed settings kept"]
    has_key = task.key and task.key.value is not None
    return ["answer", "expected", "right"] if has_key else ["answer"]


def _rounded(value: float | None) -> str | float:
    return "" if value is None else "undefined" if math.isnan(value) else round(value, 6) + 0.0
