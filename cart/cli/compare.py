"""cart-lab compare: cross-validate every remedy on the user's table."""

import argparse
import json
import os
import sys
import textwrap
from inspect import signature
from typing import TYPE_CHECKING, Any

from tabulate import tabulate

from cart.cli import costs, tables
from cart.cli.terminal import WIDTH, bullets, show, watched
from cart.evaluate.comparison import compare_steps
from cart.evaluate.decision import Costs
from cart.evaluate.report import SCORE_METRICS, TUNING_GOALS, Comparison

if TYPE_CHECKING:
    from cart.data.table import Table

CALLS = ("recall", "precision", "g_mean", "accuracy")
WORTH_A_POOL = 60_000  # rows times trees
MOST_WORKERS, POOL_BYTES = 16, 2 * 2**30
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
    add(
        "--ratio",
        type=float,
        metavar="R",
        help="rare rows for each common one, after a sampler (default: 1)",
    )
    add("--workers", type=int, metavar="N", help="processes (default: the cores, for a long job)")
    add("--calibrate", action="store_true", help="calibrate the forests' scores")
    goals = (
        f"tune thresholds for; cost needs --miss and --false-alarm (default: {defaults['goal']})"
    )
    add("--goal", choices=(*TUNING_GOALS, "cost"), help=goals)
    costs.add_arguments(parser, required=False)


def run(args: argparse.Namespace) -> int:
    given = {name: getattr(args, name) for name in (*OPTIONS, "ratio", "calibrate")}
    given["goal"] = _goal(args)
    table = tables.read(args)
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    options["workers"] = _workers(table, args.trees) if args.workers is None else args.workers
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


def _workers(table: Table, trees: int | None) -> int:
    """A process takes a moment to start, and holds its own copies of the table."""
    if len(table.y) * (trees or 100) < WORTH_A_POOL:
        return 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, MOST_WORKERS, POOL_BYTES // (4 * table.X.nbytes)))


def _goal(args: argparse.Namespace) -> str | Costs | None:
    prices = args.miss, args.false_alarm
    if args.goal != "cost" and prices == (None, None) and args.capacity == 1:
        named: str | None = args.goal
        return named
    if args.goal not in ("cost", None):
        raise ValueError(f"Costs and a capacity go with --goal cost, not with --goal {args.goal}.")
    if None in prices:
        raise ValueError("Tuning for cost needs both --miss COST and --false-alarm COST.")
    return costs.read(args)


def _report(comparison: Comparison, table: Table) -> list[str]:
    settings = comparison.settings
    goal = settings["goal"]
    calls = CALLS if goal in CALLS else tuple(goal if m == "g_mean" else m for m in CALLS)
    tuned = "At tuned thresholds"
    views = {
        "At a threshold of 0.5": ("half", calls),
        tuned: ("tuned", (*calls, "threshold")),
        "Scores, at any threshold (a lower Brier score is better)": ("half", SCORE_METRICS),
    }
    method = (
        f"{comparison.method} Each figure is for the test rows of all the folds together, with its "
        "95% interval; a threshold is the folds' median, with their range. "
        f"Columns used: {', '.join(map(repr, table.columns))}."
    )
    lines = ["", *textwrap.wrap(method, WIDTH)]
    for title, (view, metrics) in views.items():
        rows = comparison.as_rows(view, metrics)
        lines += ["", title, tabulate(rows, "firstrow", disable_numparse=True)]
    return [*lines, "", *textwrap.wrap(comparison.verdict, WIDTH), *bullets(comparison.notes)]
