"""The Python behind a figure, read from the real source and highlighted."""

import inspect
import textwrap
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from markupsafe import Markup
from pygments import format as format_tokens
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Literal, Name, Text

from cart.figures.registry import Figure

COLOURED = (Comment, Keyword, Literal, Name.Function, Name.Class, Name.Decorator)
OPENING_LINES = 40

type Listing = tuple[str, Markup]  # a function's file, and its HTML


def listings(figure: Figure) -> tuple[list[Listing], list[Listing]]:
    """The functions that a figure shows, then its own: those that are seen first, and the rest."""
    functions = [*figure.shows, figure.function]
    every = [(f"{f.__module__.replace('.', '/')}.py", _highlight(f)) for f in functions]
    lines_so_far = accumulate(code.count("\n") for _, code in every)
    first = max(1, sum(lines <= OPENING_LINES for lines in lines_so_far))
    return every[:first], every[first:]


def _highlight(function: Callable[..., Any]) -> Markup:
    tokens = PythonLexer().get_tokens(textwrap.dedent(inspect.getsource(function)))
    # A span for every name and bracket would treble the page's elements.
    few = ((kind if set(COLOURED) & set(kind.split()) else Text, text) for kind, text in tokens)
    return Markup(format_tokens(few, HtmlFormatter(nowrap=True)))
