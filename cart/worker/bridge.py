"""The page's one way into Python: a JSON request in, a JSON reply out.

A request names its action in "do". A long job replies with its progress after each slice of
time, and carries on when it is asked again with the same "job" and "ticket". A figure's job is its
place in the page, which may hold the same figure twice. A request from a lesson brings the lesson's
"words", and has tables of its own.
"""

import copy
import json
from binascii import crc32
from collections.abc import Generator
from time import perf_counter
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from cart.evaluate.jobs import Queue
from cart.figures import FIGURES
from cart.figures.context import Context
from cart.figures.lab.own import Applied, CodeError, apply_code
from cart.figures.lab.setup import Setup, set_up
from cart.figures.lab.tables import OpenTable
from cart.figures.lab.work import Work, read_saved, read_work
from cart.figures.settings import clean
from cart.figures.vocabulary import Vocabulary
from cart.scene import Scene
from cart.scene.encoding import encode
from cart.steps import Steps
from cart.worker import pool
from cart.worker.cache import BoundedCache
from cart.worker.compare import compare_remedies
from cart.worker.probe import probe
from cart.worker.results import pins_csv, scene_csv
from cart.worker.script import script

if TYPE_CHECKING:
    from cart.worker.lessons import Lessons

SLICE_SECONDS = 0.03
type Json = dict[str, Any]
type Job = Steps[Json]


class Bridge:
    def __init__(self) -> None:
        self.jobs: dict[str, tuple[int, Job]] = {}
        self.so_far: dict[str, Json] = {}  # what a job has newly to show, before it ends
        self.queues: WeakValueDictionary[str, Queue] = WeakValueDictionary()  # of running jobs
        self.showing: dict[str, Scene] = {}
        self.tables: dict[str, OpenTable] = {}
        self.applied: Applied | None = None
        self.cache = BoundedCache()
        self.context = Context(self.cache)
        self.checksums: dict[str, tuple[str, int]] = {}  # of each table, so as to read it once
        self.lessons: Lessons | None = None
        self.for_lesson = copy.copy(self)
        self.for_lesson.tables, self.for_lesson.checksums = {}, {}

    def call(self, request: str, data: bytes | None = None) -> str:
        given = json.loads(request)
        bridge = self
        if "words" in given:
            bridge, words = self.for_lesson, given.pop("words")
            bridge.context = Context(self.cache, Vocabulary(**words)) if words else self.context
        action, ticket = getattr(bridge, f"do_{given.pop('do')}"), given.pop("ticket", None)
        try:
            reply = action(**given, **({} if data is None else {"data": data}))
            if isinstance(reply, Generator):
                reply = self._advance(given["job"], ticket, reply)
        except ValueError as error:  # bad input, in words meant for the reader
            reply = {"error": str(error)}
            if hasattr(error, "mistakes"):  # a lesson's, each with its line
                reply["mistakes"] = error.mistakes
        return json.dumps(reply, allow_nan=False)

    def do_draw(self, job: str, figure: str, settings: Json, work: Json | None = None) -> Job:
        values, changes = clean(FIGURES[figure].worded(self.context.words).settings, settings)

        def show(scene: Scene) -> None:
            self.so_far[job] = {"scene": encode(scene)}

        context = self._sharing(job)._replace(show_so_far=show)
        self.showing[job] = scene = yield from self._scene(context, figure, values, work)
        return {"scene": encode(scene), "settings": values, "changes": changes}

    def do_csv(self, job: str, figure: str, settings: Json, work: Json | None = None) -> Job:
        values, _ = clean(FIGURES[figure].settings, settings)
        scene = yield from self._scene(self.context, figure, values, work)
        return {"text": scene_csv(values, scene)}

    def do_compare(self, job: str, settings: Json, work: Json, goal: str = "g_mean") -> Job:
        def show(html: str) -> None:
            self.so_far[job] = {"html": html}

        values, setup = self._setup(settings, work)
        return (yield from compare_remedies(self._sharing(job), values, setup, goal, show))

    def do_lend(self, job: str) -> Json:
        return pool.lend(self.queues[job]) if job in self.queues else {}

    def do_work(self, task: str) -> Json:
        return pool.work(task)

    def do_deliver(self, job: str, number: int, fold: str) -> Json:
        if job in self.queues:
            pool.deliver(self.queues[job], number, fold)
        return {}

    def do_decide(self, job: str, settings: Json, work: Json, wanted: str, **given: Any) -> Job:
        from cart.worker.decide import Decider  # it comes with the table reader

        values, _ = clean(FIGURES["lab"].settings, settings)
        answer: Job = getattr(Decider(self.context, values, self._work(work)), wanted)(**given)
        return (yield from answer)

    def do_pins(self, work: Json) -> Json:
        return {"text": pins_csv(read_work(work).pinned)}

    def do_drop(self, job: str) -> Json:
        self.jobs.pop(job, None)
        return {}

    def do_probe(self, job: str, plot: int, across: float, up: float) -> Json:
        panels = self.showing[job].panels if job in self.showing else []
        plots = [panel.plot for panel in panels if panel.plot]
        return probe(plots[plot], across, up) if plot < len(plots) else {}

    def do_script(self, settings: Json, work: Json) -> Json:
        return {"text": script(*self._setup(settings, work))}

    def do_table(self, source: str, name: str = "", data: bytes | None = None) -> Json:
        """Open a source's table or, without data, close it. A bad file changes nothing."""
        if data is None:
            self.tables.pop(source, None)
        elif source not in self.tables or self.checksums[source] != (name, crc32(data)):
            self.tables[source] = OpenTable(self.cache, name, data)
            self.checksums[source] = name, crc32(data)
        return {}

    def do_lesson(self, action: str, **given: Any) -> Any:
        from cart.worker.lessons import Lessons  # fetched on first use

        self.lessons = self.lessons or Lessons(self.cache, self.tables)
        return getattr(self.lessons, action)(**given)

    def do_open(self, data: bytes) -> Json:
        return read_saved(data)

    def do_remedy(self, settings: Json, work: Json) -> Json:
        """Run the student's code. No other request runs code that this one has not."""
        source = self._setup(settings, work)[1].source
        try:
            self.applied = apply_code(self.cache, work["code"], source)
        except CodeError as error:
            return {"error": str(error), "line": error.line}
        return {"text": self.applied.report}

    def _sharing(self, job: str) -> Context:
        """A context in which helpers may take some of the job's folds."""
        self.queues[job] = queue = Queue()
        return self.context._replace(workers=queue)

    def _scene(
        self, context: Context, figure: str, values: Json, work: Json | None
    ) -> Steps[Scene]:
        extra = {} if work is None else {"work": self._work(work)}
        return FIGURES[figure].steps(context, values | extra)

    def _work(self, plain: Json) -> Work:
        return read_work(plain)._replace(tables=self.tables, applied=self.applied)

    def _setup(self, settings: Json, work: Json) -> tuple[Json, Setup]:
        values, _ = clean(FIGURES["lab"].settings, settings)
        return values, set_up(self.context, values, self._work(work))

    def _advance(self, name: str, ticket: int, fresh: Job) -> Json:
        held, old = self.jobs.pop(name, (None, fresh))
        self.cache.serve(name, afresh=held != ticket)
        steps = old if held == ticket else fresh
        deadline = perf_counter() + SLICE_SECONDS
        try:
            progress = next(steps)
            while perf_counter() < deadline:
                progress = next(steps)
        except StopIteration as end:
            reply: Json = end.value
            return reply
        finally:
            self.cache.serve("", afresh=False)
            so_far = self.so_far.pop(name, {})
        self.jobs[name] = ticket, steps
        lends = name in self.queues and pool.can_lend(self.queues[name])
        return {"progress": progress, "lends": lends} | so_far
