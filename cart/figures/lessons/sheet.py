"""A table of marks as HTML: each task over its columns, with room for what students wrote."""

import re
from collections.abc import Sequence
from html import escape
from itertools import groupby

from cart.scene.formats import readable

type Cell = str | float
WIDEST = 44  # characters


def marks_html(table: Sequence[Sequence[Cell]]) -> str:
    """Its first three columns are the file, the student and the remarks."""
    header, *rows = [[_text(cell) for cell in row] for row in table]
    names = [re.split(r"(?<=\d) |(?<=^lab) ", name, maxsplit=1) for name in header[3:]]
    groups = [(task, len(list(run))) for task, run in groupby(task for task, _ in names)]
    top = "".join(f'<th scope="colgroup" colspan="{n}">{task.title()}</th>' for task, n in groups)
    columns = "".join(
        f'<th scope="col" style="min-width:{_width(name, rows, j)}ch">{escape(name)}</th>'
        for j, (_, name) in enumerate(names, 3)
    )
    body = "".join(
        f'<tr><th scope="row">{escape(student)} <small>{escape(file)}</small>'
        f' <small class="remark">{escape(remarks)}</small></th>{"".join(map(_cell, cells))}</tr>'
        for file, student, remarks, *cells in rows
    )
    head = f'<tr><th scope="col" rowspan="2">Student</th>{top}</tr><tr>{columns}</tr>'
    html = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
    return f'<div class="scroller" tabindex="0" role="group" aria-label="Marks">{html}</div>'


def _text(cell: Cell) -> str:
    return readable(cell, 4) if isinstance(cell, float) else str(cell)


def _width(name: str, rows: list[list[str]], column: int) -> int:
    """Enough for its longest cell to take two lines or so."""
    texts = [name, *(row[column] for row in rows)]
    return min(max(map(len, texts)) // 2 + 3, WIDEST)


def _cell(text: str) -> str:
    style = ' class="remark"' * (text == "no" or text.startswith("no: "))
    return f"<td{style}>{escape(text)}</td>"
