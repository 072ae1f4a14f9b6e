"""The table again as a CSV file, with each row's score and call."""

import math

import numpy as np

from cart.figures.decision.study import Study
from cart.scene.markup import OUTCOMES
from cart.steps import Steps
from cart.worker.results import BYTE_ORDER_MARK, as_text, csv_lines

CELLS_AT_ONCE = 20_000
WORDS = OUTCOMES | {"fp": "false alarm"}


def rows_csv(study: Study, threshold: float) -> Steps[str]:
    """Every row of the file, in order. One with no score gets no call."""
    sheet, table, scored = study.sheet, study.table, study.scored
    score, truth = np.full(sheet.rows, np.nan), np.full(sheet.rows, 2)
    score[table.rows], truth[table.rows] = scored.score, scored.y
    score[truth == 2] = study.unlabelled
    call = np.where(np.isnan(score), 2, score >= threshold)
    outcomes = [WORDS["tn"], WORDS["fp"], "", WORDS["fn"], WORDS["tp"], *[""] * 4]
    scores = ["" if math.isnan(s) else repr(study.in_own_units(s)) for s in score.tolist()]
    added = {
        "score": (scores, np.arange(sheet.rows)),
        "call": (["pass", "flag", ""], call),
        "outcome": (outcomes, 3 * truth + call),
    }
    names, columns = list(sheet.names), []
    for name in sheet.names:
        yield 0
        texts, codes = sheet.written(name)
        columns.append(([as_text(text) for text in texts], codes))
    for name, column in added.items():
        while name in map(str.lower, names):
            name = f"decided {name}"
        names.append(name)
        columns.append(column)

    parts, step = [BYTE_ORDER_MARK, csv_lines([map(as_text, names)])], CELLS_AT_ONCE // len(names)
    for first in range(0, sheet.rows, step):
        yield first / sheet.rows
        some = [
            [texts[i] for i in codes[first : first + step].tolist()] for texts, codes in columns
        ]
        parts.append(csv_lines(zip(*some, strict=True)))
    return "".join(parts)
