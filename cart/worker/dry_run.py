"""A run through the page's requests, from which the build learns what the browser must load."""

import json
from typing import Any

from cart.figures.lab.own import EXAMPLE
from cart.figures.lab.settings import REMEDY_LABELS, SAMPLE
from cart.figures.registry import FIGURES
from cart.figures.settings import Choice, Toggle
from cart.worker.bridge import Bridge, Json


def dry_run(pack: str) -> None:
    """Do a little of everything, so that the build can see which modules a pack must hold."""
    bridge = Bridge()

    def ask(do: str, data: bytes | None = None, **given: Any) -> None:
        reply: Json = {"progress": 0}
        given |= {"job": do, "ticket": 0} if do in ("draw", "csv", "compare", "decide") else {}
        while "progress" in reply and not (do == "compare" and reply["progress"] > 0):
            reply = json.loads(bridge.call(json.dumps({"do": do, **given}), data))
        if "error" in reply:
            raise RuntimeError(f"dry run of {do} {given}: {reply['error']}")

    for name, figure in FIGURES.items():
        if figure.reads_tables == (pack == "tables"):
            few = {"trees": 5} if figure.reads_tables else {}
            ask("draw", figure=name, settings=few)
            ask("csv", figure=name, settings=few)
            for setting in figure.settings:
                options = setting.options if isinstance(setting, Choice) else []
                for value in [not setting.default] if isinstance(setting, Toggle) else options:
                    if setting.name not in ("source", "shape"):
                        ask("draw", figure=name, settings=few | {setting.name: value})
    settings = {"source": SAMPLE if pack == "core" else "thyroid", "drawn": True}
    work = {"strokes": [[["positive", 1, 1], ["erase", 5, 5]]], "code": EXAMPLE}
    for remedy in REMEDY_LABELS:
        ask("draw", figure="lab", settings=settings | {"strategy": remedy}, work=work)
    ask("remedy", settings=settings, work=work)
    ask("script", settings=settings, work=work)
    ask("pins", work=work)
    if pack == "tables":
        quick = settings | {"trees": 2}
        for wanted in ("show", "report", "csv"):
            ask("decide", settings=quick, work=work, wanted=wanted)
        ask("decide", settings=quick, work=work, wanted="decided_cell", cell="tp", place=0)
    ask("compare", settings=settings, work=work)
    if pack == "tables":
        ask("work", task=bridge.do_lend("compare")["task"])
