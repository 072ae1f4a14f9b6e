"""Tell an ID from a measurement by how its rows behave, whatever it is called.

Two people aged 40 are no more alike than one of 40 and one of 41. Two rows of patient 40 are.
"""

import numpy as np

from cart.checks import Flags, Floats

FEWEST_SUBJECTS = 20
FEWEST_RARE_SUBJECTS = 4


def behaves_like_id(ids: Floats, is_text: bool, others: list[Floats], y: Flags) -> bool:
    """Whether a model could score by recognising the rows that share a value. All are (rows,)."""
    if not others or _unlikeness(ids, y.astype(float), FEWEST_RARE_SUBJECTS) > 0.85:
        return False
    # Copies of a row are alike in everything, but they make no column an ID.
    rows = np.column_stack([ids, *others])
    _, distinct = np.unique(rows.view(f"V{rows[0].nbytes}"), return_index=True)
    ids, label = ids[distinct], y[distinct].astype(float)
    in_label = _unlikeness(ids, label, FEWEST_RARE_SUBJECTS)
    in_others = sorted(_unlikeness(ids, column[distinct]) for column in others)
    # A category may well decide the label. A number that does so in no order is a name.
    return (in_label <= 0.85 and in_others[len(others) // 2] < 0.4) or (
        in_label < 0.2 and not is_text
    )


def _unlikeness(ids: Floats, values: Floats, least: float = 0) -> float:
    """How much the rows of one ID differ, as a share of how much those of neighbouring IDs do.

    It is 1 where few IDs repeat, or where neighbouring IDs differ by less than `least` in all.
    """
    known = ~np.isnan(ids + values)
    _, which, rows = np.unique(ids[known], return_inverse=True, return_counts=True)
    repeated = rows > 1
    if repeated.sum() < FEWEST_SUBJECTS or 2 * rows[repeated].sum() < known.sum():
        return 1.0
    mean = np.bincount(which, values[known]) / rows
    variance = np.bincount(which, (values[known] - mean[which]) ** 2) / rows
    mean, variance, rows = mean[repeated], variance[repeated], rows[repeated]
    # Each is half the mean squared difference of a pair of rows, summed over the IDs.
    within = (variance * rows / (rows - 1)).sum()
    between = (np.diff(mean) ** 2).sum() / 2 + variance.sum()
    return float(within / between) if between > 0 and between >= least else 1.0
