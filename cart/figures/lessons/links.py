"""A figure's address in a lesson. The page mends a bad link, but here it is a mistake."""

import re
from typing import Any
from urllib.parse import parse_qsl

from cart.figures.lab.settings import CLASS_TABLE
from cart.figures.lab.tables import Picks
from cart.figures.lessons.lesson import Link, unknown
from cart.figures.registry import FIGURES
from cart.figures.settings import LINK_VERSION

TOOLS = ("drawing", "table", "decision", "compare", "editor")  # the lab's controls with no setting


def names_a_figure(address: str) -> bool:
    return address.startswith("#") and address[1:].partition("?")[0] in FIGURES


def read_link(address: str) -> Link:
    """From the # on. Raises ValueError."""
    name, _, query = address.partition("#")[2].partition("?")
    if name not in FIGURES:
        raise ValueError(unknown("figure", name, sorted(FIGURES)))
    declared = {setting.name: setting for setting in FIGURES[name].settings}
    link = Link(name, {}, {}, [], [])
    for key, value in parse_qsl(query, keep_blank_values=True):
        if key in declared:
            link.settings[key], is_valid = declared[key].nearest(value)
            if not is_valid:
                allowed = declared[key].allowed
                raise ValueError(f"“{key}” cannot be “{value[:40]}”. It takes {allowed}.")
        elif name == "lab" and key in Picks._fields:
            _pick(link.picks, key, value)
        elif key in ("hide", "look"):
            getattr(link, key).extend(filter(None, map(str.strip, value.split(","))))
        elif key == "v" and value != str(LINK_VERSION):
            raise ValueError(f"This link has format “{value[:20]}”, not {LINK_VERSION}.")
        elif key not in ("v", "mode"):
            raise ValueError(unknown(f"setting of {name} called", key, declared))
    controls = [*declared, *(TOOLS if name == "lab" else ())]
    if odd := [control for control in link.hide if control not in controls]:
        raise ValueError(unknown(f"control of {name} called", odd[0], controls))
    _check_source(link.settings.get("source", ""))
    return link


def _pick(picks: dict[str, Any], name: str, value: str) -> None:
    if value:
        picks[name] = [*picks.get(name, []), value] if name == "columns" else value


def _check_source(source: str) -> None:
    if source == "own":
        raise ValueError(f"Name the table’s file, as in “source={CLASS_TABLE}payments.csv”.")
    if source.startswith(CLASS_TABLE):
        check_file_name(source.removeprefix(CLASS_TABLE))


def check_file_name(name: str) -> None:
    """A lesson may come from anyone, so it can ask only for the files that lie beside it."""
    if not re.fullmatch(r"[^./\\:\0][^/\\:\0]*", name):
        raise ValueError(f"“{name[:60]}” must be the name of a file, with no folder.")
