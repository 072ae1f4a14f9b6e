"""Settings are declared once. Controls, link parsing, validation and the docs all follow."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from cart.figures.vocabulary import Vocabulary

type Value = float | str | bool
LINK_VERSION = 1


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    default: Value

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def worded(self, words: Vocabulary) -> Self:
        return replace(self, label=words.fill(self.label))

    def nearest(self, given: object) -> tuple[Value, bool]:
        """The valid value nearest to the one given, and whether it means the same."""
        raise NotImplementedError

    @property
    def allowed(self) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class Slider(Setting):
    """A number. With `stops` the handle moves between those; a link may hold any value in range."""

    low: float
    high: float
    step: float = 1
    percent: bool = False
    stops: tuple[float, ...] = ()
    widget: str = "range"  # or "number", to be typed

    def nearest(self, given: object) -> tuple[Value, bool]:
        try:
            number = float(str(given))
        except ValueError:
            number = math.nan
        if math.isnan(number):
            return self.default, False
        inside = min(max(number, self.low), self.high)
        value = round(inside) if isinstance(self.step, int) else float(inside)
        return value, value == number

    @property
    def allowed(self) -> str:
        return f"{self.low:g} to {self.high:g}"


@dataclass(frozen=True)
class Choice(Setting):
    options: Mapping[str, str]  # value -> label
    widget: str = "radio"  # or "select"

    def worded(self, words: Vocabulary) -> Self:
        options = {value: words.fill(label) for value, label in self.options.items()}
        return replace(super().worded(words), options=options)

    def nearest(self, given: object) -> tuple[Value, bool]:
        word = str(given).lower()
        return (word, True) if word in self.options else (self.default, False)

    @property
    def allowed(self) -> str:
        return ", ".join(self.options)


@dataclass(frozen=True)
class Toggle(Setting):
    widget: str = "checkbox"

    def nearest(self, given: object) -> tuple[Value, bool]:
        word = str(given).lower()
        known = word in ("true", "false", "1", "0")
        return (word in ("true", "1") if known else self.default), known

    @property
    def allowed(self) -> str:
        return "true, false"


def titled(*values: str) -> dict[str, str]:
    """A choice's options, where each value is its own label."""
    return {value: value.title() for value in values}


def clean(
    settings: Sequence[Setting], given: Mapping[str, object]
) -> tuple[dict[str, Any], list[str]]:
    """A valid value for every setting, and a sentence about each one that had to change."""
    values, changes, rest = {}, [], dict(given)
    version = str(rest.pop("v", LINK_VERSION))
    if version != str(LINK_VERSION):
        changes.append(
            f"This link has format {_quoted(version)}, but this page reads format {LINK_VERSION}. "
            "Some settings may differ."
        )
    for setting in settings:
        wanted = rest.pop(setting.name, setting.default)
        values[setting.name], same = setting.nearest(wanted)
        if not same:
            used = str(values[setting.name]).lower()
            changes.append(f"{setting.label} cannot be {_quoted(wanted)}, so it is {used}.")
    changes += [f"There is no setting {_quoted(name)}, so it is ignored." for name in rest]
    return values, changes


def _quoted(value: object) -> str:
    text = str(value)
    return f"“{text[:40]}{'…' * (len(text) > 40)}”"
