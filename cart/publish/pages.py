"""The page: Jinja2 templates, filled from the figures themselves so that no result is typed in."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from latex2mathml.converter import convert
from markupsafe import Markup

from cart.data.table import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from cart.evaluate import Cache
from cart.evaluate.scoring import TABLE_DEPTH
from cart.figures import FIGURES, draw
from cart.figures.article.payoffs import SEPSIS
from cart.figures.article.uncertainty import COMPAS
from cart.figures.caption import Said, address, caption
from cart.figures.context import Context
from cart.figures.controls import PAYOFFS
from cart.figures.guide import Guide
from cart.figures.lab import work
from cart.figures.lab.own import EXAMPLE
from cart.figures.lab.settings import CLASS_TABLE, GROUPS, LEADING, SOURCE
from cart.figures.lab.tables import OpenTable, Picks
from cart.figures.lessons import answers, lesson
from cart.figures.settings import LINK_VERSION, clean
from cart.figures.vocabulary import GAPS, capital
from cart.scene import formats
from cart.scene.encoding import encode

from .downloads import site_folder
from .source import listings


class Page(NamedTuple):
    html: str
    figures: dict[str, str]  # each one's HTML with no scene, and with gaps for a lesson's words


def render_page(context: Context, tables: Sequence[Path] = ()) -> Page:
    """`tables` are a teacher's own, to be offered in the lab."""
    article = _templates(context, tables)
    html = article.get_template("page.html").render()
    blank = _templates(context._replace(words=GAPS), ())
    blank.globals["preview"] = lambda name: (defaultdict(str), [{"scene": {"lab": None}}])
    figure = vars(blank.get_template("parts.html").module)["figure"]
    placed = cast(dict[str, dict[str, str]], article.globals["placed"])
    figures = {name: str(figure(name, **options)) for name, options in placed.items()}
    return Page(html, figures | {"lab": blank.get_template("lab.html").render()})


def _templates(context: Context, tables: Sequence[Path]) -> Environment:
    words = context.words
    pages = Environment(
        loader=FileSystemLoader(site_folder() / "templates"),
        autoescape=True,
        extensions=["jinja2.ext.do"],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    pages.filters |= {
        "percent": formats.percent,
        "decimal": formats.decimal,
        "whole": formats.whole,
    }
    pages.filters["capital"] = capital
    pages.globals |= {
        "FIGURES": {name: figure.worded(words) for name, figure in FIGURES.items()},
        "GROUPS": {title: [s.worded(words) for s in group] for title, group in GROUPS.items()},
        "LEADING": [setting.worded(words) for setting in LEADING],
        "SOURCE": SOURCE.worded(words),
        "TABLE_DEPTH": TABLE_DEPTH,
        "MAX_PINS": work.MAX_PINS,
        "words": words,
        "PAYOFFS": PAYOFFS,
        "SEPSIS": SEPSIS,
        "COMPAS": COMPAS,
        "LINK_VERSION": LINK_VERSION,
        "LIMITS": {"bytes": MAX_BYTES, "rows": MAX_ROWS, "columns": MAX_COLUMNS},
        "PICKS": Picks._fields,
        "MAX_EDITS": work.MAX_EDITS,
        "NEW_WORK": work.new_work(EXAMPLE),
        "class_tables": _class_tables(tables),
        "contents": [],
        "placed": {},
        "caption": _caption,
        "LESSON_LIMITS": {
            "text": lesson.MAX_BYTES,
            "table": MAX_BYTES,
            "picture": lesson.MAX_PICTURE_BYTES,
            "handIn": answers.MAX_BYTES,
            "handIns": answers.MAX_FILES,
        },
        "ANSWERS": {"format": answers.FORMAT, "version": answers.VERSION},
        "at": lambda name, **settings: draw(name, context, **settings).numbers,
        "link": _link,
        "guide_to": lambda name: Guide(name, context),
        "preview": partial(_preview, context),
        "listings": listings,
        "only": _only,
        "math": lambda tex: Markup(convert(tex, display="block")),
    }
    return pages


def _class_tables(tables: Sequence[Path]) -> dict[str, str]:
    """Each table's value of the setting `source`, and its name. A bad one stops the build."""
    offered = {}
    for path in tables:
        if CLASS_TABLE + path.name in offered:
            raise ValueError(f"Two tables are called {path.name}: rename one.")
        try:
            OpenTable(Cache(), path.name, path.read_bytes())
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
        offered[CLASS_TABLE + path.name] = path.name
    return offered


def _link(name: str, **settings: object) -> str:
    _, changes = clean(FIGURES[name].settings, settings)
    if changes:
        raise ValueError(f"a link to {name!r} in the templates is wrong: {' '.join(changes)}")
    return address(name, settings)


def _caption(guide: Guide, lead: str, sentences: Sequence[str]) -> Markup:
    pairs = zip(guide.steps, sentences, strict=True)
    steps = [Said(step.label, step.settings, step.look, str(said)) for step, said in pairs]
    return Markup(caption(guide.name, str(lead), steps))


def _preview(context: Context, name: str) -> tuple[dict[str, str], list[dict[str, Any]]]:
    """A figure's HTML at its defaults; and that scene, then any made ahead, for the script."""
    figure = FIGURES[name]
    drawn: list[dict[str, Any]] = [
        {
            "scene": encode(draw(name, context, **given)),
            "settings": clean(figure.settings, given)[0],
        }
        for given in ({}, *figure.ahead)
    ]
    first = drawn[0]["scene"]
    return first["html"] if figure.ahead else first.pop("html"), drawn


def _only(options: dict[str, bool]) -> str:
    """An exercise's answer: the one option that the numbers bear out."""
    true = [option for option, holds in options.items() if holds]
    if len(true) != 1:
        raise ValueError(f"an exercise must have one right answer, not {len(true)}: {options}")
    return true[0]
