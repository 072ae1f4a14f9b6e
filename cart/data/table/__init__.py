"""Read tables as people save them, and say what was decided on the way.

bytes -> rows of cells -> layout (header, footer) -> columns -> target, roles and features -> Table
"""

from cart.data.table.errors import AmbiguousTarget, Question, TableError
from cart.data.table.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from cart.data.table.sheet import (
    Sheet,
    Table,
    open_sheet,
    parse_table,
    read_sheet,
    read_table,
    role,
)

__all__ = [
    "MAX_BYTES",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "AmbiguousTarget",
    "Question",
    "Sheet",
    "Table",
    "TableError",
    "open_sheet",
    "parse_table",
    "read_sheet",
    "read_table",
    "role",
]
