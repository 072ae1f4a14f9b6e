"""The lines between two rules at the top of a lesson: its title, its words and its seeds."""

import re
from typing import NamedTuple

from cart.figures.lessons.lesson import VERSION, LessonError, Mistake, unknown
from cart.figures.vocabulary import BELLS, Vocabulary

CHOICES = {"icon": ("dot", "person", "bell"), "seed": ("student", "same")}
NAMES = ("version", "title", "seed", *Vocabulary._fields)
LONGEST_WORD, LONGEST_TITLE = 40, 200


class Header(NamedTuple):
    values: dict[str, str]
    body: str  # the rest of the file, with each line under its own number


def read_header(source: str, mistakes: list[Mistake]) -> Header:
    lines = source.split("\n")
    first = next((i for i, line in enumerate(lines) if line.strip()), 0)
    rules = [i for i, line in enumerate(lines) if line.strip() == "---"]
    if first not in rules:
        return Header({}, source)
    if len(rules) < 2:
        raise LessonError(Mistake(first + 1, "The header that starts here has no closing ---."))
    values: dict[str, str] = {}
    for number, line in enumerate(lines[first + 1 : rules[1]], first + 2):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        name, _, value = (part.strip() for part in line.partition(":"))
        name, value = name.lower(), re.sub(r"""^(["'])(.*)\1$""", r"\2", value)
        if name == "version" and value != str(VERSION):
            reads = f"This lesson has format “{value[:20]}”, but this copy reads format {VERSION}."
            raise LessonError(Mistake(number, reads))
        if fault := _fault(name, value, values):
            mistakes.append(Mistake(number, fault))
        else:
            values[name] = value
    return Header(values, "\n" * (rules[1] + 1) + "\n".join(lines[rules[1] + 1 :]))


def _fault(name: str, value: str, earlier: dict[str, str]) -> str | None:
    longest = LONGEST_TITLE if name == "title" else LONGEST_WORD
    if not value:
        return "A line of the header is a name, a colon and a value, as in “case: payment”."
    if name not in NAMES:
        return unknown("header line", name, NAMES)
    if name in earlier:
        return f"The header gives “{name}” twice."
    if name in CHOICES and value not in CHOICES[name]:
        return unknown(name, value, CHOICES[name])
    if len(value) > longest:
        return f"“{name}” has {len(value):,} characters; the limit is {longest}."
    return None


def vocabulary(values: dict[str, str]) -> Vocabulary:
    """The article's words, unless the header has any of its own. Plain ones then fill the gaps."""
    given = {name: value for name, value in values.items() if name in Vocabulary._fields}
    if not given:
        return BELLS
    case, x = given.get("case", "case"), given.get("x", "feature A")
    plural = re.sub("(?<=[^aeiou])y$", "ie", re.sub("(s|x|ch|sh)$", r"\1e", case)) + "s"
    axes = x, "feature B", f"low-{x}", f"high-{x}"
    plain = Vocabulary(case, plural, "positive", "negative", *axes, "the simulation")
    return plain._replace(**given)
