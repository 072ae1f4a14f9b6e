"""cart-lab compare: cross-validate every remedy on the user's table."""

import argparse
import json
import textwrap
from inspect import signature
from typing import TYPE_CHECKING, Any

from tabulate import tabulate

from cart.cli import tables
from cart.cli.terminal import WIDTH, bullets, show, watched
from cart.evaluate.comparison import compare_steps
from cart.evaluate.report import LABELS, SCORE_METRICS, TUNING_GOALS, Comparison

if TYPE_CHECKING:
    from cart.data.table import Table

CALLS = ("recall", "precision", "g_mean", "accuracy")
# Passed on only when given, so that the defaults are the library's.
OPTIONS = {
    "folds": "number of folds",
    "trees": "trees in each forest",
    "depth": "greatest depth of a tree",
    "leaf": "fewest rows in a leaf",
    "k": "neighbours for SMOTE and ADASYN",
    "seed": "fixes the folds, the samplers and the forests",
    "max_rows": "training rows above which the common class is thinned; 0 never thins",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    tables.add_arguments(parser)
    add = parser.add_argument
    add("--json", action="store_true", help="print every metric of every fold as JSON")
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
    table = tables.read(args)
    given = {name: getattr(args, name) for name in (*OPTIONS, "goal")}
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if args.max_rows == 0:
        options["max_rows"] = None
    if not args.json:  # before the wait, in case the file was not read as the user meant
        show(bullets(table.notes))
    comparison = watched(
        "Comparing",
        compare_steps(table.X, table.y, table.categorical, giveaways=table.giveaways, **options),
    )
    if args.json:
        print(
            json.dumps(
                {"table": tables.about(table), **comparison.as_dict()}, indent=2, allow_nan=False
            )
        )
    else:
        show(_report(comparison, table))
    return 0


def _report(comparison: Comparison, table: "Table") -> list[str]:
    settings = comparison.settings
    goal = settings["goal"]
    calls = CALLS if goal in CALLS else tuple(goal if m == "g_mean" else m for m in CALLS)
    tuned = f"At a threshold tuned for {LABELS[goal]} on training rows"
    views = {
        "At a threshold of 0.5": ("half", calls),
        tuned: ("tuned", (*calls, "threshold")),
        "Scores, at any threshold (a lower Brier score is better)": ("half", SCORE_METRICS),
    }
    method = (
        f"Forests of {settings['trees']} trees. {comparison.split} Each figure is for the test "
        f"rows of all {settings['folds']} folds together, with its 95% interval; a threshold is "
        f"the folds' median, with their range. Columns used: {', '.join(map(repr, table.columns))}."
    )
    lines = ["", *textwrap.wrap(method, WIDTH)]
    for title, (view, metrics) in views.items():
        rows = comparison.as_rows(view, metrics)
        lines += ["", title, tabulate(rows, "firstrow", disable_numparse=True)]
    return [*lines, "", *textwrap.wrap(comparison.verdict, WIDTH), *bullets(comparison.notes)]
