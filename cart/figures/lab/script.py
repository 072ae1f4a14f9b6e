"""The lab's experiment as a short script that prints the same numbers.

Anything that a person typed goes in through `repr`, so it stays text.
"""

from collections.abc import Mapping
from typing import Any

from cart.figures.lab.own import Resampled
from cart.figures.lab.scene import CALLS
from cart.figures.lab.setup import Setup
from cart.figures.lab.tables import TEST_SHARE, TableRows
from cart.figures.sources import Sample


def script(settings: Mapping[str, Any], setup: Setup) -> str:
    if setup.not_run:
        raise ValueError(
            "Press Run first: a script prints the numbers on show, and there are none."
        )
    recipe, seed, data = setup.recipe, setup.data.seed, setup.data
    imports = ["from cart import metrics", "from cart.evaluate.remedies import model_for, prepare"]
    if isinstance(data, Sample):
        lines = _bells(data, imports)
    else:
        lines = _table(data, None if settings["source"] == "thyroid" else setup.file, imports)
    if isinstance(setup.source, Resampled):
        lines += _own_remedy(setup.source.code, seed, imports)

    rest = f"k={recipe.k}, seed={seed}, model={recipe.model!r}"
    rest += ", categorical=categorical" * isinstance(data, TableRows)
    for remedy in [recipe.strategy, *["tomek"] * recipe.tomek]:
        lines.append(f"X, y = prepare({remedy!r}, X, y, {rest})[:2]")
    options = ", ".join(f"{name}={value!r}" for name, value in recipe.options(seed).items())
    payoffs = ", ".join(f"{cell}={settings[cell]!r}" for cell in ("tp", "fn", "fp", "tn"))
    lines += [
        f"model = model_for({recipe.strategy!r}, {recipe.model!r}, {options})",
        "score = model.fit(X, y).predict_proba(test_X)[:, 1]",
        "",
        "sweep = metrics.Sweep.of(test_y, score, weight)",
        f"calls = sweep.at({settings['threshold']!r})",
        f"for name in {CALLS!r}:",
        "    print(name, getattr(calls, name))",
        "print('average_precision', sweep.average_precision)",
        "print('roc_auc', sweep.roc_auc)",
        "print('brier', metrics.brier(test_y, score, weight))",
        f"print('payoff', metrics.Payoffs({payoffs}).expected(calls))",
    ]
    return "\n".join([*sorted(imports), "", *lines, ""])


def _own_remedy(code: str, seed: int, imports: list[str]) -> list[str]:
    imports += ["import random", "import numpy"]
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
        f"X, y = remedy['resample'](X, y, numpy.random.default_rng({seed}))",
        "",
    ]


def _bells(sample: Sample, imports: list[str]) -> list[str]:
    imports.append("from cart.data.populations import Population")
    rows = f"population.sample({sample.rows}, seed={sample.seed})"
    if sample.edits:
        imports.append("from cart.data.edits import edited")
        rows = f"edited({rows}, {list(sample.edits)!r})"
    return [
        f"population = {sample.population!r}",
        f"X, y = {rows}",
        f"test_X, test_y = population.held_out(seed={sample.seed})",
        "p, share = population.prevalence, test_y.mean()  # restate the test rows at p",
        "weight = test_y * p / share + ~test_y * (1 - p) / (1 - share)",
    ]


def _table(rows: TableRows, file: str | None, imports: list[str]) -> list[str]:
    imports += [
        "from cart.data.splits import stratified_split",
        "from cart.data.table import parse_table",
        "from cart.evaluate.validation import impute",
        "from pathlib import Path" if file else "from cart.data.thyroid import thyroid_bytes",
    ]
    table = rows.table
    return [
        f"data = Path({file!r}).read_bytes()" if file else "data = thyroid_bytes()",
        f"columns = {[table.columns[j] for j in rows.columns]!r}",
        f"table = parse_table(data, {table.target!r}, {table.positive!r}, columns)",
        f"train, test = stratified_split(table.y, {TEST_SHARE}, random_state={rows.seed})",
        "categorical, weight = table.categorical, None",
        "X, test_X = impute(table.X[train], table.X[test], categorical=categorical)",
        "y, test_y = table.y[train] == 1, table.y[test] == 1",
    ]
