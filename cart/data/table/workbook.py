"""From a workbook (.xlsx, .xls, .ods) to the rows of cells that its CSV would hold."""

import io
from collections.abc import Iterator
from datetime import timedelta

from cart.data.table.cells import fold
from cart.data.table.errors import Question, TableError
from cart.data.table.limits import MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES, check_size
from cart.data.table.records import Record
from cart.data.table.wording import counted, named, quoted

ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how the files begin


def is_workbook(data: bytes) -> bool:
    """Whether the bytes begin as a workbook's do."""
    return data.startswith((ZIP, XLS))


def read_workbook(data: bytes, sheet: str | int | None) -> tuple[Iterator[Record], str, list[str]]:
    """The rows and the name of the sheet asked for, or of the only one; and all sheets' names."""
    import python_calamine as calamine  # a browser fetches it now

    try:
        if data.startswith(ZIP):
            _check_unpacked_size(data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [
            about.name
            for about in book.sheets_metadata
            if about.typ == calamine.SheetTypeEnum.WorkSheet
            and about.visible == calamine.SheetVisibleEnum.Visible
        ]
        sizes = {}
        for name in names if sheet is None else [_find(sheet, names, book.sheet_names)]:
            cells = book.get_sheet_by_name(name, load_merged_cells=False)
            if cells.height:
                found, sizes[name] = cells, counted(cells.height, "row")
    except TableError:
        raise
    except Exception as error:  # zipfile, zlib and calamine each have their own
        raise TableError(
            f"The file cannot be read as a workbook ({error}). Open it and save it as CSV."
        ) from None
    if not sizes:
        raise TableError("The workbook is empty." if sheet is None else "That sheet is empty.")
    if len(sizes) > 1:
        message = f"The workbook has several sheets: {named(list(sizes), 30)}. Choose the sheet."
        raise Question(message, "sheet", sizes)
    # The exact limits apply once titles and empty columns are gone.
    if found.width > 10 * MAX_COLUMNS:
        check_size(found.width, MAX_COLUMNS, "columns")
    if found.height > 2 * MAX_ROWS:
        check_size(found.height, MAX_ROWS, "rows")
    rows = enumerate(([*map(_as_text, row)] for row in found.iter_rows()), 1)
    return (record for record in rows if any(map(str.strip, record[1]))), found.name, names


def _check_unpacked_size(data: bytes) -> None:
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        check_size(unpacked, MAX_UNPACKED_BYTES, "bytes when unpacked")
        if damaged := archive.testzip():  # as a part is if it understates its size
            raise zipfile.BadZipFile(f"{quoted(damaged)} is damaged")


def _find(sheet: str | int, visible: list[str], names: list[str]) -> str:
    """The sheet with this name, in any case, or else at this position, counted from 1."""
    by_position = {str(i + 1): name for i, name in enumerate(visible)}
    if name := (by_position | {fold(name): name for name in names}).get(fold(str(sheet))):
        return name
    raise TableError(f"There is no sheet {quoted(str(sheet))}. The sheets are {named(names, 30)}.")


def _as_text(cell: object) -> str:
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
