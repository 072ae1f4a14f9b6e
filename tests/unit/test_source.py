"""The Python behind a figure is short at first, and is code that the figure runs."""

import inspect
import sys

import pytest

from cart.figures import FIGURES, draw
from cart.figures.settings import Choice, Toggle
from cart.publish.source import listings


@pytest.mark.parametrize("name", FIGURES)
def test_it_opens_on_at_most_forty_lines_and_keeps_the_rest(name):
    figure = FIGURES[name]
    first, rest = listings(figure)
    assert 0 < sum(len(code.splitlines()) for _, code in first) <= 40
    assert len(first + rest) == len(figure.shows) + 1


def variations(figure):
    """The defaults, and then each other position of each switch."""
    yield {}
    for setting in figure.settings:
        if isinstance(setting, Toggle):
            yield {setting.name: not setting.default}
        elif isinstance(setting, Choice):
            yield from ({setting.name: value} for value in setting.options)


@pytest.mark.parametrize("name", FIGURES)
def test_the_figure_runs_what_it_shows(name):
    figure, called = FIGURES[name], set()
    shown = {f.__post_init__ if inspect.isclass(f) else f for f in figure.shows}
    quick = {"trees": 5} if figure.reads_tables else {}
    for settings in variations(figure):
        sys.setprofile(lambda frame, *_: called.add(frame.f_code))
        try:
            draw(name, **quick | settings)
        finally:
            sys.setprofile(None)
        if not (idle := [f.__qualname__ for f in shown if f.__code__ not in called]):
            break
    assert idle == []
