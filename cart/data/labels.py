"""A table's labels bring its subjects and its time with them, so that no caller can forget to."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from cart.checks import Floats, Ints, Label, positive_rows, two_classes
from cart.data.splits import Splitter


class Labels(np.ndarray[Any, np.dtype[np.intp]]):
    """Labels that know how their rows may be split. So do their slices and copies."""

    splitter: Callable[[bool, bool], Splitter] | None = None  # given: keep its groups, its time
    rows: Ints | None = None  # of the table, unless they are all of them in order

    def __getitem__(self, key: Any) -> Any:
        chosen = super().__getitem__(key)
        if not self.splitter or np.ndim(chosen) != 1:
            return chosen
        return self._passed_to(
            chosen, (np.arange(len(self)) if self.rows is None else self.rows)[key]
        )

    def copy(self, *args: Any, **options: Any) -> Any:
        return self._passed_to(super().copy(*args, **options), self.rows)

    def astype(self, *args: Any, **options: Any) -> Any:
        return self._passed_to(super().astype(*args, **options), self.rows)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def _passed_to(self, other: Any, rows: Ints | None) -> Any:
        if isinstance(other, Labels):
            other.splitter, other.rows = self.splitter, rows
        return other


def splitter_for(
    X: Floats,
    y: ArrayLike,
    positive: Label | None,
    groups: ArrayLike | Literal[False] | None,
    time: ArrayLike | Literal[False] | None,
) -> Splitter:
    """The splitter of y's table, or else of X, with any `groups` and `time` given in its place."""
    if isinstance(y, Labels) and y.splitter:
        splitter = y.splitter(groups is None, time is None)
        if y.rows is not None:  # a row that is chosen twice is a new copy
            splitter = replace(splitter.subset(y.rows), copies=0).with_copies(X)
    else:
        splitter = Splitter().with_copies(X)
    labels, second = two_classes(y, len(X))
    low, high = splitter.class_names or (f"class {label!r}" for label in labels.tolist())
    in_order = (positive_rows(y, len(X), positive) == second).all()
    splitter = replace(splitter, class_names=(low, high) if in_order else (high, low))
    return splitter.following(len(X), *(None if role is False else role for role in (groups, time)))
