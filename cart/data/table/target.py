"""Choose the target column and its positive value, or list the choices."""

import re
from dataclasses import dataclass

import numpy as np

from cart.checks import Floats
from cart.data.table.categories import categorise, label_key
from cart.data.table.cells import fold
from cart.data.table.column import Column
from cart.data.table.errors import AmbiguousTarget, TableError
from cart.data.table.wording import counted, listed, named, quoted

MOST_CLASSES = 20
RARE = 0.25  # of the rows, at most
TARGET_WORDS = frozenset(
    {"target", "label", "class", "outcome", "y", "result", "response", "diagnosis", "failure"}
    | {"failed", "fault", "fraud", "churn", "default", "died", "death", "survived", "disease"}
)
YES_WORDS = frozenset({"1", "1.0", "yes", "y", "true", "t", "positive", "pos", "+"})

type Choices = dict[str, dict[str, int]]


@dataclass(frozen=True)
class Classes:
    """A column read as labels."""

    column: Column
    codes: Floats  # (rows,) NaN where the label is missing
    counts: dict[str, int]  # by label, in order of code
    notes: list[str]

    @classmethod
    def of(cls, column: Column) -> Classes:
        notes: list[str] = []
        codes, labels = categorise(
            column.name, column.texts, column.codes, column.decimal, notes, as_target=True
        )
        counts = np.bincount(codes[~np.isnan(codes)].astype(np.intp)).tolist()
        return cls(column, codes, dict(zip(labels, counts, strict=True)), notes)


def words_in(name: str) -> list[str]:
    """'isFraud_2' -> ['is', 'fraud', '2']."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def find_column(columns: list[Column], wanted: str | int) -> Column:
    """The column with this name, in any case, or else at this position, counted from 1."""
    by_position = {str(i + 1): column for i, column in enumerate(columns)}
    by_name = {fold(column.name): column for column in columns}
    if found := (by_position | by_name).get(fold(str(wanted))):
        return found
    names = named([column.name for column in columns], 30)
    raise TableError(f"There is no column {quoted(str(wanted))}. The columns are {names}.")


def find_choices(columns: list[Column]) -> Choices:
    """The columns with few enough values to be the target, and their counts."""
    # Each label may have several spellings, so some slack is allowed before counting exactly.
    few = [Classes.of(column) for column in columns if len(column.texts) <= 10 * MOST_CLASSES]
    return {c.column.name: c.counts for c in few if 2 <= len(c.counts) <= MOST_CLASSES}


def _tally(counts: dict[str, int]) -> str:
    return listed([f"{quoted(label)} ({count:,})" for label, count in counts.items()], 6)


def _sounds_like_target(name: str) -> bool:
    return not TARGET_WORDS.isdisjoint(words_in(name))


def _rare_share(counts: dict[str, int]) -> float:
    return min(counts.values()) / sum(counts.values())


def _ask_for_target(reason: str, choices: Choices) -> TableError:
    if not choices:
        return TableError(f"{reason} No column has from 2 to {MOST_CLASSES} values to be a label.")
    likeliest = sorted(
        choices,
        key=lambda n: (not _sounds_like_target(n), len(choices[n]), _rare_share(choices[n])),
    )
    options = {name: _tally(choices[name]) for name in likeliest}
    shown = "; ".join(f"{quoted(name)} with {options[name]}" for name in likeliest[:8])
    more = f"; or one of {len(choices) - 8} more" if len(choices) > 8 else ""
    return AmbiguousTarget(
        f"{reason} Choose the target: {shown}{more}.", choices, "target", options
    )


def _rival(last: Column, choices: Choices, features: list[str]) -> str | None:
    """What speaks for another column than the last as the target, if anything does."""
    others = [n for n in choices if len(choices[n]) == 2 and n not in (last.name, *features)]
    named_so = _sounds_like_target(last.name)
    if not named_so and (rival := next(filter(_sounds_like_target, others), None)):
        return f"{quoted(rival)} is named like one"
    # With no header there is only the custom that the label comes last.
    if (named_so or not last.header) and _rare_share(choices[last.name]) < 1 / 3:
        return None
    rare = [name for name in others if _rare_share(choices[name]) <= RARE]
    return f"so could {named(rare, 3)}, with two values and one of them rare" if rare else None


def choose_target(
    columns: list[Column],
    choices: Choices,
    target: str | int | None,
    features: list[str],
    notes: list[str],
) -> Classes:
    """The column asked for, or the last one if nothing speaks against it."""
    column = columns[-1] if target is None else find_column(columns, target)
    classes = Classes.of(column)
    subject = ("The last column, {}," if target is None else "{}").format(quoted(column.name))
    if column.name not in choices:
        found = counted(len(classes.counts), "different value")
        if len(classes.counts) == 1:
            found = f"only one class, {_tally(classes.counts)}"
        raise _ask_for_target(f"{subject} has {found}, so it cannot be the target.", choices)
    if target is None:
        if rival := _rival(column, choices, features):
            raise _ask_for_target(f"{subject} could be the target, but {rival}.", choices)
        notes.append(f"{subject} is taken as the target.")
    notes += classes.notes
    return classes


def choose_positive(classes: Classes, choices: Choices, positive: object, notes: list[str]) -> str:
    """The label asked for, or the rarer of two."""
    counts, name = classes.counts, quoted(classes.column.name)
    if positive is not None:
        by_key = {label_key(label, classes.column.decimal): label for label in counts}
        if str(positive) in counts:  # exactly, since case may matter
            return str(positive)
        if label := by_key.get(label_key(str(positive), classes.column.decimal)):
            return label
        raise TableError(f"{name} has no value {quoted(str(positive))}. It has {_tally(counts)}.")
    reason = f"{name} has {len(counts)} values"
    if len(counts) == 2:
        rare, common = sorted(counts, key=counts.__getitem__)
        if counts[rare] < counts[common]:
            notes.append(f"The rarer value, {quoted(rare)}, is taken as positive.")
            return rare
        reason = f"The two values of {name} are equally common"
        if len(yes := [label for label in counts if fold(label) in YES_WORDS]) == 1:
            notes.append(f"{reason}; {quoted(yes[0])} is taken as positive.")
            return yes[0]
    raise AmbiguousTarget(
        f"{reason}: {_tally(counts)}. Choose the positive value, or another target.",
        choices,
        "positive",
        {label: counted(count, "row") for label, count in counts.items()},
    )
