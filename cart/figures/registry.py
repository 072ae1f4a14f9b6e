"""A figure is a pure function from settings to a scene. This is the list of them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from cart.evaluate import Cache
from cart.figures.context import Context
from cart.figures.controls import SEED
from cart.figures.settings import Setting, clean
from cart.figures.vocabulary import BELLS, Vocabulary
from cart.scene import Scene
from cart.steps import Steps, finish


class Figure(NamedTuple):
    function: Callable[..., Scene | Steps[Scene]]
    declared: tuple[Setting, ...]  # their labels have gaps for a vocabulary's words
    shows: Sequence[Callable[..., Any]]  # what "the Python behind this figure" lists first
    reads_tables: bool
    ahead: Sequence[Mapping[str, Any]]  # settings whose scenes the build makes, to need no Python
    words: Vocabulary | None = None
    settings: tuple[Setting, ...] = ()  # in those words

    def worded(self, words: Vocabulary) -> Figure:
        """The same figure, about other cases."""
        if words == self.words:
            return self
        return self._replace(words=words, settings=tuple(s.worded(words) for s in self.declared))

    def steps(self, context: Context, values: Mapping[str, Any]) -> Steps[Scene]:
        result = self.function(context, **values)
        return result if isinstance(result, Scene) else (yield from result)


FIGURES: dict[str, Figure] = {}


def figure[Function: Callable[..., Scene | Steps[Scene]]](
    *settings: Setting,
    shows: Sequence[Callable[..., Any]] = (),
    reads_tables: bool = False,
    ahead: Sequence[Mapping[str, Any]] = (),
) -> Callable[[Function], Function]:
    """List a function as a figure. It gets a `Context`, then each setting and `seed`."""

    def register(function: Function) -> Function:
        listed = Figure(function, (*settings, SEED), shows, reads_tables, ahead)
        FIGURES[function.__name__] = listed.worded(BELLS)
        return function

    return register


def draw(name: str, context: Context | None = None, /, **settings: object) -> Scene:
    """A figure's scene. Settings left out take their defaults; invalid ones are an error."""
    context = context or Context(Cache())
    chosen = FIGURES[name].worded(context.words)
    values, changes = clean(chosen.settings, settings)
    if changes:
        raise ValueError(f"figure {name!r}: {' '.join(changes)}")
    return finish(chosen.steps(context, values))
