"""A lesson's own text as HTML. Whatever a teacher wrote stays text, and nothing is fetched."""

from collections.abc import Iterable
from html import escape
from urllib.parse import unquote

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode as Node

from cart.figures.caption import address
from cart.figures.lessons.items import at, check_reachable
from cart.figures.lessons.lesson import Lesson, Placed, Slide
from cart.figures.lessons.links import names_a_figure, read_link
from cart.figures.lessons.syntax import MARKDOWN, plain, with_lines

AWAY = {"target": "_blank", "rel": "noopener noreferrer"}


def prepare(lesson: Lesson, slide: Slide, nodes: Iterable[Node]) -> list[Node]:
    """Point each link at its place in the lesson. Gives those that set the slide's own figure."""
    own = []
    for line, node in [found for block in nodes for found in with_lines(block)]:
        if node.type == "link":
            with at(line):
                figure = _point(lesson, slide, node)
            own += [node] * (figure is not None and figure is slide.figure)
        elif node.type == "image" and node.token:
            _raw(node.token, _picture(lesson, node))
        elif node.type == "key" and node.token:
            _raw(node.token, f"<p>{escape(node.content)}</p>")
        elif node.type == "heading" and node.nester_tokens:
            for token in node.nester_tokens:
                token.tag = "h4"
            node.attrs["aria-level"] = 3
    return own


def html(nodes: Iterable[Node]) -> str:
    tokens = [token for node in nodes for token in node.to_tokens()]
    return str(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})).strip()


def words(block: Node) -> str:
    """A paragraph's or a heading's HTML, without its own tags."""
    return html(block.children)


def _raw(token: Token, markup: str) -> None:
    token.type, token.content = "html_inline", markup


def _picture(lesson: Lesson, node: Node) -> str:
    source, alt = str(node.attrs["src"]), plain(node)
    if (name := unquote(source).removeprefix("./")) in lesson.pictures:
        return f'<img data-file="{escape(name)}" alt="{escape(alt)}">'
    away = " ".join(f'{name}="{value}"' for name, value in AWAY.items())
    return f'<a href="{escape(source)}" {away}>{escape(alt or source)}</a>'


def _point(lesson: Lesson, slide: Slide, anchor: Node) -> Placed | None:
    href = str(anchor.attrs["href"])
    if not href.startswith("#"):
        anchor.attrs.update(AWAY)
    if not names_a_figure(href):
        return None
    link = read_link(href)
    figure = _nearest(lesson, slide, link.figure)
    if figure is None:  # then it leads to the article's
        return None
    check_reachable(link, figure)
    anchor.attrs["href"] = address(figure.id, link.settings) if link.settings else f"#{figure.id}"
    if link.settings:
        anchor.attrs["data-sets"] = figure.id
    return figure if link.settings else None


def _nearest(lesson: Lesson, slide: Slide, name: str) -> Placed | None:
    """Under the same heading if there is one, and below the link sooner than above it."""
    here = next(i for i, each in enumerate(lesson.slides) if each is slide)
    ranked = [
        (each.heading is not slide.heading, abs(i - here), i < here, each.figure)
        for i, each in enumerate(lesson.slides)
        if each.figure and each.figure.name == name
    ]
    return min(ranked, key=lambda rank: rank[:3])[3] if ranked else None
