"""The Python behind a figure is short at first, and is code that the figure runs."""

import pytest

from cart.figures import FIGURES
from cart.publish.source import listings


@pytest.mark.parametrize("name", FIGURES)
def test_it_opens_on_at_most_forty_lines_and_keeps_the_rest(name):
    figure = FIGURES[name]
    first, rest = listings(figure)
    assert 0 < sum(len(code.splitlines()) for _, code in first) <= 40
    assert len(first + rest) == len(figure.shows) + 1
