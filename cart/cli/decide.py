"""cart-lab decide: which cases to flag, what it will cost, and why."""

import argparse
import json
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from tabulate import tabulate

from cart.checks import ratio, whole
from cart.cli import costs, tables
from cart.cli.terminal import WIDTH, bullets, show, watched
from cart.evaluate import Cache, Pipeline
from cart.evaluate.dataset import MAX_ROWS
from cart.evaluate.decision import Decision
from cart.evaluate.remedies import MODELS, REMEDIES
from cart.evaluate.scoring import TABLE_DEPTH
from cart.steps import finish

if TYPE_CHECKING:
    from cart.data.table import Sheet, Table
    from cart.figures.decision.study import Study

# The lab's settings under the same names, and the values that it gives them for a table.
OPTIONS = {
    "trees": (50, "trees in the model"),
    "depth": (TABLE_DEPTH, "greatest depth of a tree"),
    "leaf": (5, "fewest rows in a leaf"),
    "k": (5, "neighbours for SMOTE and ADASYN"),
    "seed": (0, "fixes the folds, the sampler and the model"),
    "max-rows": (MAX_ROWS, "training rows above which the common class is thinned; 0 never thins"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    tables.add_arguments(parser)
    costs.add_arguments(parser, required=True)
    add = parser.add_argument
    add("--score", metavar="COLUMN", help="your own model's scores, on any scale; fits nothing")
    add("--by", metavar="COLUMN", help="split the results by this column's values")
    add("--report", type=Path, metavar="OUT.html", help="write a one-page report")
    add("--rows", type=Path, metavar="OUT.csv", help="write the rows with their scores and calls")
    add("--json", action="store_true", help="print the decision as JSON")
    add("--model", choices=MODELS, default="forest", help="default: forest")
    add("--remedy", choices=REMEDIES, default="plain", help="default: plain")
    add("--tomek", action="store_true", help="remove Tomek links after the remedy")
    add("--calibrate", action="store_true", help="calibrate the model's scores")
    add("--ratio", type=float, default=1.0, help="rare to common rows after a sampler (default: 1)")
    for name, (default, text) in OPTIONS.items():
        add(
            f"--{name}", type=int, default=default, metavar="N", help=f"{text} (default: {default})"
        )


def run(args: argparse.Namespace) -> int:
    # The other commands need not wait for the figures.
    from cart.figures.decision import categories, plain
    from cart.figures.decision.report import report
    from cart.worker.decided_rows import rows_csv

    prices = costs.read(args)
    _check_outputs(args)
    sheet, table = _read(args)
    by = args.by and categories.checked(sheet, table, args.by)
    if not args.json:  # before the wait, in case the file was not read as the user meant
        show(bullets(table.notes_for(has_model=args.score is None)))
    study = _study(args, sheet, table)
    decision = study.scored.decide(prices)
    if args.json:
        found = {"table": tables.about(table), **plain.as_dict(study, decision, by)}
        print(json.dumps(found, indent=2, allow_nan=False))
    else:
        show(_text(study, decision, by))
    if args.report:
        reading = {"sheet": args.sheet, "dates": args.dates}
        args.report.write_text(report(study, decision, by, reading), "utf-8")
    if args.rows:
        args.rows.write_text(finish(rows_csv(study, decision.threshold)), "utf-8", newline="")
    return 0


def _check_outputs(args: argparse.Namespace) -> None:
    taken = [args.file.resolve()]
    for path in filter(None, [args.report, args.rows]):
        if path.resolve() in taken or (path.exists() and path.samefile(args.file)):
            raise ValueError(f"{path} would be overwritten: give each file a name of its own.")
        if path.is_dir() or not path.resolve().parent.is_dir():
            raise ValueError(f"{path} cannot be written: name a file in a folder that exists.")
        taken.append(path.resolve())


def _read(args: argparse.Namespace) -> tuple[Sheet, Table]:
    if args.score is not None and (args.columns or args.drop):
        raise ValueError("--score fits nothing, so it takes no --columns or --drop.")
    with tables.advice():
        sheet = tables.open_sheet(args)
        if args.score is None:
            return sheet, tables.choose(sheet, args)
        score = sheet.name_of(args.score)
        target = args.target or _label_beside(sheet, score)
        chosen = argparse.Namespace(**vars(args) | {"target": target, "columns": [score]})
        return sheet, tables.choose(sheet, chosen)


def _label_beside(sheet: Sheet, score: str) -> str | None:
    """The only column with two values, or else the one that the scores were added after."""
    labels = [n for n, values in sheet.choices().items() if len(values) == 2 and n != score]
    if len(labels) > 1 and sheet.names[-1] == score:
        labels = [name for name in labels if name == sheet.names[-2]]
    return labels[0] if len(labels) == 1 else None


def _study(args: argparse.Namespace, sheet: Sheet, table: Table) -> Study:
    from cart.figures.decision.study import study_model, study_scores

    whole("--seed", args.seed, 0)
    if args.score is not None:
        return study_scores(Cache(), args.file.name, sheet, table, args.seed)
    for name in ("trees", "depth", "leaf", "k"):
        whole(f"--{name}", getattr(args, name))
    ratio(args.ratio)
    given = {name: value for name, value in vars(args).items() if name in Pipeline._fields}
    columns = tuple(table.columns)
    fitting = Pipeline(**given).on_columns(len(columns)), args.seed, args.max_rows or None
    return watched("Scoring", study_model(Cache(), args.file.name, sheet, table, columns, *fitting))


def _text(study: Study, decision: Decision, by: str | None) -> list[str]:
    from cart.figures.decision import plain, wording

    def paragraph(*texts: str) -> list[str]:
        return ["", *textwrap.wrap(" ".join(texts), WIDTH)]

    lines = paragraph(wording.question(study, decision))
    for warning in wording.warnings(study, decision):
        lines += paragraph("Warning:", warning)
    lines += paragraph(wording.rule(study, decision), wording.outlook(study, decision))
    for rows in plain.as_tables(study, decision, by):
        lines += ["", tabulate(rows, "firstrow", disable_numparse=True)]
    lines += paragraph(*wording.scores(study, decision))
    return [
        *lines,
        "",
        *bullets(wording.method(study, decision) + wording.caveats(study, decision)),
    ]
