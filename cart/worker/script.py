"""The lab's experiment as a short script that prints the same numbers.

Anything that a person typed goes in through `repr`, so it stays text.
"""

from collections.abc import Mapping
from typing import Any

from cart.evaluate import Sample
from cart.figures.lab.figure import CALLS
from cart.figures.lab.setup import Setup
from cart.figures.lab.tables import TEST_SHARE, Picks, TableRows
from cart.metrics.confusion import CELLS


def script(settings: Mapping[str, Any], setup: Setup) -> str:
    if setup.not_run:
        raise ValueError(
            "Press Run first: a script prints the numbers on show, and there are none."
        )
    source, options = setup.source, {n: repr(v) for n, v in setup.pipeline._asdict().items()}
    imports = ["from cart import metrics", "from cart.evaluate import Pipeline, scores"]
    if isinstance(source, Sample):
        imports += ["from cart.data.populations import Population"]
        imports += ["from cart.evaluate import Sample"]
        lines = [f"source = {source!r}"]
    else:
        lines = _table(
            source,
            None if settings["source"] == "thyroid" else setup.file,
            setup.picks or Picks(),
            imports,
        )
    if setup.applied and settings["strategy"] == "own":
        lines += _own_remedy(setup.applied.code, source.seed, imports)
        options["remedy"] = "own_remedy(remedy['resample'])"

    payoffs = ", ".join(f"{cell}={settings[cell]!r}" for cell in CELLS)
    lines += [
        f"pipeline = Pipeline({', '.join(f'{name}={value}' for name, value in options.items())})",
        "test = scores(source, pipeline)  # remedy, fit, and score the test rows",
        "",
        f"calls = test.calls({settings['threshold']!r})",
        f"for name in {CALLS!r}:",
        "    print(name, getattr(calls, name))",
        "print('average_precision', test.sweep.average_precision)",
        "print('roc_auc', test.sweep.roc_auc)",
        "print('brier', metrics.brier(test.y, test.score, test.weight))",
        f"print('payoff', metrics.Payoffs({payoffs}).expected(calls))",
    ]
    return "\n".join([*sorted(imports), "", *lines, ""])


def _own_remedy(code: str, seed: int, imports: list[str]) -> list[str]:
    imports += ["import random", "import numpy", "from cart.evaluate.remedies import own_remedy"]
    text = [line.encode("unicode_escape").decode() for line in code.rstrip().split("\n")]
    return [
        "",
        "# Your remedy runs in a namespace of its own, as it does in the lab.",
        "code = '''\\",
        *(line.replace("'''", r"\'\'\'") for line in text),
        "'''",
        f"random.seed({seed})",
        f"numpy.random.seed({seed})",
        "remedy = {'__name__': 'remedy'}",
        "exec(code, remedy)",
        "",
    ]


def _table(rows: TableRows, file: str | None, picks: Picks, imports: list[str]) -> list[str]:
    imports += [
        "from cart.data.table import parse_table",
        "from cart.evaluate.validation import Dataset",
        "from pathlib import Path" if file else "from cart.data.thyroid import thyroid_bytes",
    ]
    table = rows.table
    given = {
        "sheet": picks.sheet,
        "dates": picks.dates,
        "group": table.group or False,
        "time": table.time or False,
    }
    options = ", ".join(f"{name}={value!r}" for name, value in given.items() if value is not None)
    features = "table.X, table.y, table.categorical"
    if len(used := list(rows.columns)) < len(table.columns):
        features = f"table.X[:, {used}], table.y, table.categorical[{used}]"
    return [
        f"data = Path({file!r}).read_bytes()" if file else "data = thyroid_bytes()",
        f"columns = {table.columns!r}",
        f"table = parse_table(data, {table.target!r}, {table.positive!r}, columns, {options})",
        f"rows = Dataset.of({features}, seed={rows.seed})",
        f"source = rows.ready(rows.split({TEST_SHARE}))",
    ]
