"""The options that say how to read the user's table."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cart.data.table import Sheet, Table

DATE_ORDERS = ("day-first", "month-first", "year-first")
ADVICE = {
    "target": "--target COLUMN and --positive VALUE",
    "positive": "--target COLUMN and --positive VALUE",
    "sheet": "--sheet NAME",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a CSV, TSV, workbook, ARFF or KEEL file")
    add("--target", metavar="COLUMN", help="name, or position from 1 (default: the last column)")
    add("--positive", metavar="VALUE", help="the class to find (default: the rarer of two)")
    features = parser.add_mutually_exclusive_group().add_argument
    features("--columns", nargs="+", metavar="COLUMN", help="use only these features")
    features("--drop", nargs="+", metavar="COLUMN", help="leave these features out")
    add(
        "--group",
        metavar="COLUMN",
        help="keep each subject's rows on one side, or 'none' (default: an ID that repeats)",
    )
    add(
        "--time",
        metavar="COLUMN",
        help="test on later rows only, or 'none' (default: dates that the rows are in order of)",
    )
    add("--sheet", metavar="NAME", help="of a workbook: name, or position from 1")
    add("--dates", choices=DATE_ORDERS, help="how to read a date such as 03/04/2026")


def read(args: argparse.Namespace) -> Table:
    with advice():
        return choose(open_sheet(args), args)


def open_sheet(args: argparse.Namespace) -> Sheet:
    from cart.data import table

    return table.open_sheet(args.file, args.sheet)


def choose(sheet: Sheet, args: argparse.Namespace) -> Table:
    from cart.data.table import role

    roles = {"group": role(args.group), "time": role(args.time)}
    drop = args.drop or ()
    return sheet.table(
        args.target, args.positive, args.columns, drop=drop, dates=args.dates, **roles
    )


@contextmanager
def advice() -> Iterator[None]:
    """Turn the reader's question into an error that names the option to answer it with."""
    from cart.data.table import Question, TableError

    try:
        yield
    except Question as question:
        answers = " or ".join(f"--{question.argument} {answer}" for answer in question.options)
        raise TableError(f"{question} Use {ADVICE.get(question.argument, answers)}.") from None


def about(table: Table) -> dict[str, Any]:
    """How the table was read, ready for JSON."""
    fields = ("target", "positive", "negative", "columns", "set_aside", "giveaways")
    return {field: getattr(table, field) for field in (*fields, "group", "time", "notes")}
