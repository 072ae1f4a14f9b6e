"""What stands above a figure, in the article and in a lesson: its steps and their sentences."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import urlencode

from cart.figures.settings import LINK_VERSION


class Said(NamedTuple):
    label: str
    settings: Mapping[str, object]
    look: Sequence[str]
    sentence: str  # HTML


def address(place: str, settings: Mapping[str, object]) -> str:
    values = {n: str(v).lower() if isinstance(v, bool) else v for n, v in settings.items()}
    return f"#{place}?" + urlencode({"v": LINK_VERSION, **values})


def caption(place: str, lead: str, steps: Sequence[Said]) -> str:
    """`lead` is the HTML that shows until a step is taken."""
    items = ""
    for label, settings, look, _ in steps:
        link, marks = escape(address(place, settings)), escape(" ".join(look))
        anchor = f'<a href="{link}" data-try="{link}" data-look="{marks}">{escape(label)}</a>'
        items += f"<li>{anchor}</li>"
    if steps:
        button = 'type="button" class="quiet" data-action="next-step" aria-label="Next step"'
        items = f'<ol class="steps">{items}<li><button {button}>Next →</button></li></ol>'
    said = f'<p class="said">{lead}</p>' + "".join(f"<p>{step.sentence}</p>" for step in steps)
    html = f'<figcaption>{items}<div class="sentences" aria-live="polite">{said}</div></figcaption>'
    return html if lead or steps else ""
