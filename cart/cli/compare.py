"""cart-lab compare: cross-validate every remedy on the user's table."""

import argparse
import json
import sys
import textwrap
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tabulate import tabulate
from tqdm import tqdm

from cart.evaluate.comparison import compare_steps
from cart.evaluate.report import LABELS, SCORE_METRICS, TUNING_GOALS, Comparison
from cart.steps import Steps, finish

if TYPE_CHECKING:
    from cart.data.table import Table

WIDTH = 100
CALLS = ("recall", "precision", "g_mean", "accuracy")
# Passed on only when given, so that the defaults are the library's.
OPTIONS = {
    "folds": "number of folds",
    "trees": "trees in each forest",
    "depth": "greatest depth of a tree",
    "leaf": "fewest rows in a leaf",
    "k": "neighbours for SMOTE and ADASYN",
    "seed": "fixes the folds, the samplers and the forests",
    "max_rows": "most training rows in a fold; 0 uses them all",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a CSV or TSV file")
    add("--target", metavar="COLUMN", help="name, or position from 1 (default: the last column)")
    add("--positive", metavar="VALUE", help="the class to find (default: the rarer of two)")
    add("--json", action="store_true", help="print every metric of every fold as JSON")
    features = parser.add_mutually_exclusive_group().add_argument
    features("--columns", nargs="+", metavar="COLUMN", help="use only these features")
    features("--drop", nargs="+", metavar="COLUMN", help="leave these features out")
    defaults = {name: p.default for name, p in signature(compare_steps).parameters.items()}
    for name, text in OPTIONS.items():
        default = "no limit" if defaults[name] is None else defaults[name]
        add(
            "--" + name.replace("_", "-"),
            type=int,
            metavar="N",
            help=f"{text} (default: {default})",
        )
    add("--goal", choices=TUNING_GOALS, help=f"tune thresholds for (default: {defaults['goal']})")


def run(args: argparse.Namespace) -> int:
    table = _read(args)
    given = {name: getattr(args, name) for name in (*OPTIONS, "goal")}
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if args.max_rows == 0:
        options["max_rows"] = None
    if not args.json:  # before the wait, in case the file was not read as the user meant
        _show(_bullets(table.notes))
    comparison = _watched(compare_steps(table.X, table.y, table.categorical, **options))
    if args.json:
        fields = ("target", "positive", "negative", "columns", "set_aside", "giveaways", "notes")
        about = {field: getattr(table, field) for field in fields}
        print(json.dumps({"table": about, **comparison.as_dict()}, indent=2, allow_nan=False))
    else:
        _show(_report(comparison, table))
    return 0


def _read(args: argparse.Namespace) -> "Table":
    from cart.data.table import AmbiguousTarget, TableError, open_sheet

    sheet = open_sheet(args.file)
    try:
        table = sheet.table(args.target, args.positive, args.columns)
    except AmbiguousTarget as error:
        raise TableError(f"{error} Use --target COLUMN and --positive VALUE.") from None
    if args.drop:
        dropped = {sheet.name_of(column) for column in args.drop}
        kept = [name for name in table.columns if name not in dropped]
        if not kept:
            raise TableError("--drop leaves no feature.")
        table = sheet.table(args.target, args.positive, kept)
    return table


def _watched(steps: Steps[Comparison]) -> Comparison:
    """Run the steps behind a progress bar, which shows only in a terminal."""
    layout = "Comparing {percentage:3.0f}% |{bar}| {remaining} left"
    with tqdm(total=1.0, bar_format=layout, disable=None, leave=False, smoothing=0) as bar:
        return finish(steps, lambda done: bar.update(done - bar.n))


def _report(comparison: Comparison, table: "Table") -> list[str]:
    settings = comparison.settings
    goal = settings["goal"]
    calls = CALLS if goal in CALLS else tuple(goal if m == "g_mean" else m for m in CALLS)
    tuned = f"At a threshold tuned for {LABELS[goal]} on training rows"
    tables = {
        "At a threshold of 0.5": ("half", calls),
        tuned: ("tuned", (*calls, "threshold")),
        "Scores, at any threshold (a lower Brier score is better)": ("half", SCORE_METRICS),
    }
    lines = [
        "",
        f"Forests of {settings['trees']} trees; mean ± standard deviation over "
        f"{settings['folds']} folds.",
    ]
    for title, (view, metrics) in tables.items():
        rows = comparison.as_rows(view, metrics)
        lines += ["", title, tabulate(rows, "firstrow", disable_numparse=True)]
    notes = list(comparison.notes)
    if any(line.count("*") for line in lines):
        notes.append("A mean marked * leaves out folds where the metric is undefined.")
    if table.giveaways:
        notes.append("Some columns give away the label and flatter these results: see --drop.")
    return [*lines, "", *textwrap.wrap(comparison.verdict, WIDTH), *_bullets(notes)]


def _bullets(notes: list[str]) -> list[str]:
    wrapper = textwrap.TextWrapper(WIDTH, initial_indent="- ", subsequent_indent="  ")
    return [line for note in notes for line in wrapper.wrap(note)]


def _show(lines: list[str]) -> None:
    """Print, even where the terminal cannot encode the text.

    Users' text arrives only inside the reader's notes, which spell out control characters.
    """
    encoding = sys.stdout.encoding or "utf-8"
    print("\n".join(lines).encode(encoding, "backslashreplace").decode(encoding), flush=True)
