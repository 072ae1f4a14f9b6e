"""Spot columns that a model cannot learn from, and columns that it should not."""

import numpy as np

from cart.checks import Flags, Floats
from cart.data.table.column import Column
from cart.data.table.roles import FEW_LEVELS, MOST_CATEGORIES, is_index, is_named_id
from cart.data.table.wording import counted, named

NEARLY_ALL = 0.99
FLUKE = 1e-6  # a pattern that chance makes more often than this is not reported


def reason_to_set_aside(column: Column, kept: Flags, columns: list[Column]) -> str | None:
    """Why the column is no use as a feature on the kept rows, if it is not."""
    values = column.values[kept]
    values = values[~np.isnan(values)]
    if len(values) == 0:
        return "it is empty"
    if is_index(column, columns):
        return "it numbers or names the rows, like an index"
    distinct = len(np.unique(values))
    if distinct == 1:
        return "it has only one value"
    many = distinct > FEW_LEVELS or 2 * distinct > len(values)
    if many and is_named_id(column):
        return "it looks like an ID"
    if column.labels is not None:
        if distinct == len(values):
            return "every row has different text, like an ID"
        if distinct > min(MOST_CATEGORIES, max(FEW_LEVELS, len(values) / 2)):
            return f"its {distinct:,} different texts are too many to be categories"
    return None


def _leaks_label(values: Floats, y: Flags, categorical: bool) -> bool:
    """Whether one column predicts y better than honest measurements do. Both are (rows,)."""
    # Being missing is a value too, and sorts last.
    _, level = np.unique(np.nan_to_num(values, nan=np.inf), return_inverse=True)
    rows = np.bincount(level)
    positives = np.bincount(level, weights=y)
    n_positive, n_negative = positives.sum(), len(y) - positives.sum()
    log_prevalence = np.log(n_positive / len(y))

    # Some value marks a good share of the positives and next to nothing else.
    pure = (positives >= NEARLY_ALL * rows) & (positives >= 0.1 * n_positive)
    if (pure & (positives * log_prevalence < np.log(FLUKE))).any():
        return True
    # Or one rule, a cut or a set of categories, gets nearly all of both classes right.
    if min(n_positive, n_negative) < 5 or (categorical and 5 * len(rows) > len(y)):
        return False
    lean = positives / n_positive - (rows - positives) / n_negative
    informedness = lean[lean > 0].sum() if categorical else np.abs(np.cumsum(lean)).max()
    return bool(informedness >= NEARLY_ALL)


def find_leaks(
    features: list[Column], after_target: list[str], X: Floats, y: Flags, notes: list[str]
) -> list[str]:
    """Names of the features that give away the label. X is (rows, features)."""
    found = [
        c.name for j, c in enumerate(features) if _leaks_label(X[:, j], y, c.labels is not None)
    ]
    if found:
        notes.append(
            f"The label is given away by {named(found)}. Such columns are kept, but leave them "
            "out unless they would be known before the outcome."
        )
    # Details of an outcome are usually filed together, just after it.
    rest = [name for name in after_target if name not in found]
    if rest and len(after_target) >= 4 * len(rest):
        proven = counted(len(after_target) - len(rest), "such column")
        notes.append(f"Check {named(rest)} too, filed after the target with {proven}.")
        found += rest
    return [column.name for column in features if column.name in found]
