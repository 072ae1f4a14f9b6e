"""How large a table may be: what a browser tab can hold and still train on."""

from cart.data.table.errors import TableError

MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 250 * 2**20  # of a workbook, which is a zip archive
MAX_ROWS = 200_000
MAX_COLUMNS = 200


def check_size(count: int, limit: int, unit: str) -> None:
    """Refuse a file with more than `limit` bytes, rows or columns."""
    if count > limit:
        raise TableError(f"The file has {count:,} {unit}; the limit is {limit:,}.")
