"""From bytes to lines of text."""

from charset_normalizer import from_bytes

from cart.data.table.errors import TableError
from cart.data.table.limits import MAX_ROWS, check_size

# A table is mostly digits, and one accent cannot tell more code pages than these apart.
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]

# How files that are not tables begin.
OTHER_FORMATS = {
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
    for start, kind in OTHER_FORMATS.items():
        if data.startswith(start):
            raise TableError(f"The file is {kind}, not a text table. Open it and save it as CSV.")
    # The library favours whatever reads like prose, which a table does not: give it no sample.
    match = from_bytes(data, steps=1, chunk_size=1, cp_isolation=ENCODINGS, threshold=100).best()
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
    if (lines := text.count("\n")) > 10 * MAX_ROWS and '"' not in text:
        check_size(lines, MAX_ROWS, "rows")
    check_size(lines, 25 * MAX_ROWS, "lines")
    return text.split("\n")
