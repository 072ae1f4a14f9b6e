"""What someone has made in the lab besides its settings, and the file that keeps it all."""

import json
import math
from binascii import a2b_base64
from collections.abc import Mapping
from typing import Any, NamedTuple

from cart.data.edits import Edit
from cart.figures.lab.own import Applied
from cart.figures.lab.tables import OpenTable, Picks

FORMAT, VERSION = "rare-class-lab", 2
TOOLS = ("positive", "negative", "erase", "clear")
MAX_EDITS = 10_000
MAX_PINS = 20


class Pinned(NamedTuple):
    label: str
    numbers: dict[str, float]
    curves: list[list[float]]  # false alarm rate, recall and precision
    settings: dict[str, Any]  # empty if it cannot be restored


class Work(NamedTuple):
    edits: tuple[Edit, ...] = ()
    picks: Mapping[str, Picks] = {}
    pinned: tuple[Pinned, ...] = ()
    code: str = ""  # the editor's text
    tables: Mapping[str, OpenTable] = {}
    applied: Applied | None = None  # what the last press of Run made


def new_work(code: str) -> dict[str, Any]:
    """The page's record of a lab where nothing has been done yet."""
    empty: dict[str, Any] = {"settings": {}, "strokes": [], "picks": {}, "pinned": []}
    return {"format": FORMAT, "version": VERSION, **empty, "code": code}


def read_work(plain: Mapping[str, Any]) -> Work:
    """Check the page's record of the work. It may have come from a file."""
    part = "strokes"
    try:
        edits = tuple(_edit(*edit) for stroke in plain.get(part, []) for edit in stroke)
        part = "picks"
        picks = {source: _picks(**chosen) for source, chosen in plain.get(part, {}).items()}
        part = "pinned"
        pins = plain.get(part) or []
        pinned = tuple(_pinned(**pin) for pin in ([pins] if isinstance(pins, dict) else pins))
    except TypeError, ValueError, AttributeError:
        raise ValueError(f"This lab is damaged: its “{part}” cannot be read.") from None
    return Work(edits, picks, pinned, plain.get("code", ""))


def read_saved(data: bytes) -> dict[str, Any]:
    """A saved lab, checked for damage alone: whatever could be saved can be opened."""
    try:
        saved = json.loads(data)
    except ValueError:
        saved = None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise ValueError("This file is not a saved lab, or it was cut short.")
    if saved.get("version") not in (1, VERSION):
        raise ValueError(
            f"This lab has format {saved.get('version')}, but this page reads format {VERSION}. "
            "Open it in the copy of the page that saved it, or a newer one."
        )
    for part, kind in {"settings": dict, "strokes": list, "picks": dict, "code": str}.items():
        if not isinstance(saved.get(part), kind):
            raise ValueError(f"This lab is damaged: its “{part}” cannot be read.")
    read_work(saved)
    if (table := saved.get("table")) is None:
        return saved
    try:
        table["name"] = str(table["name"])
        a2b_base64(table["base64"], strict_mode=True)
    except TypeError, ValueError, KeyError:
        raise ValueError("This lab is damaged: its “table” cannot be read.") from None
    return saved


def _edit(tool: str, x: float, y: float) -> Edit:
    if tool not in TOOLS or not math.isfinite(x + y):
        raise ValueError(tool)
    return tool, x, y


def _picks(columns: list[str] | None = None, **names: str | None) -> Picks:
    chosen: dict[str, Any] = {key: name and str(name) for key, name in names.items()}
    return Picks(columns=None if columns is None else tuple(map(str, columns)), **chosen)


def _pinned(
    label: str,
    numbers: dict[str, float | None],
    curves: list[list[float]],
    settings: dict[str, Any] | None = None,
    work: dict[str, Any] | None = None,
) -> Pinned:
    if not isinstance(read_work(work or {}).code, str):
        raise TypeError(label)
    values = {name: math.nan if value is None else float(value) for name, value in numbers.items()}
    alarms, recall, precision = ([float(value) for value in curve] for curve in curves)
    if not len(alarms) == len(recall) == len(precision):
        raise ValueError(label)
    return Pinned(str(label), values, [alarms, recall, precision], dict((settings or {}).items()))
