"""From bytes to lines of text."""

from charset_normalizer import from_bytes

from cart.data.table.errors import TableError
from cart.data.table.limits import MAX_BYTES, MAX_ROWS, check_size

# A table is mostly digits, and one accent cannot tell more code pages than these apart.
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]

# How files that are not tables begin.
OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook (.xlsx, .ods, .numbers) or a zip archive",
    b"\xd0\xcf\x11\xe0": "a workbook (.xls)",
    b"\x1f\x8b": "a compressed archive",
    b"%PDF": "a PDF document",
    b"PAR1\x15": "a Parquet file",
    b"<?xml": "an XML document or workbook",
    b"<!DOCTYPE": "a web page",
    b"<!doctype": "a web page",
    b"<html": "a web page",
    b'{"': "JSON",
    b"{\n": "JSON",
    b"[{": "JSON",
    b"[\n": "JSON",
}


def read_lines(data: bytes, notes: list[str]) -> list[str]:
    """The file's lines, whatever ends them."""
    check_size(len(data), MAX_BYTES, "bytes")
    for start, kind in OTHER_FORMATS.items():
        if data.startswith(start):
            raise TableError(f"The file is {kind}, not a text table. Open it and save it as CSV.")
    # By default the library refuses what does not read like prose, as a table of symbols does not.
    match = from_bytes(data, cp_isolation=ENCODINGS, threshold=100).best()
    if match is None or "\0" in str(match):
        raise TableError(
            "The file is not text in UTF-8, UTF-16 or Windows-1252. "
            "If it is a table, save it as CSV in UTF-8."
        )
    if match.encoding == "cp1252":
        notes.append("Read the text as Windows-1252. If letters look wrong, save it as UTF-8.")
    text = str(match).replace("\ufeff", "").rstrip("\x1a")  # DOS ends a file with Ctrl-Z
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Blank lines do not count as rows, but splitting this many would exhaust a browser's memory.
    if (lines := text.count("\n")) > 10 * MAX_ROWS:
        check_size(lines, MAX_ROWS, "rows")
    return text.split("\n")
