"""Progress and text in a terminal."""

import sys
import textwrap
from collections.abc import Iterable

from tqdm import tqdm

from cart.steps import Steps, finish

WIDTH = 100


def watched[T](doing: str, steps: Steps[T]) -> T:
    """Run the steps behind a progress bar, which shows only in a terminal."""
    layout = doing + " {percentage:3.0f}% |{bar}| {remaining} left"
    with tqdm(total=1.0, bar_format=layout, disable=None, leave=False, smoothing=0) as bar:
        return finish(steps, lambda done: bar.update(done - bar.n))


def bullets(notes: Iterable[str]) -> list[str]:
    wrapper = textwrap.TextWrapper(WIDTH, initial_indent="- ", subsequent_indent="  ")
    return [line for note in notes for line in wrapper.wrap(note)]


def show(lines: list[str]) -> None:
    """Print, even where the terminal cannot encode the text.

    Users' text must arrive quoted, as in the reader's notes, which spells out control characters.
    """
    encoding = sys.stdout.encoding or "utf-8"
    print("\n".join(lines).encode(encoding, "backslashreplace").decode(encoding), flush=True)
