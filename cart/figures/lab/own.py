"""The code in the lab's editor as a remedy, with its errors put in a student's terms."""

import io
import random
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cart.checks import Flags, Floats
from cart.evaluate import Cache, Source
from cart.evaluate.remedies import Options, Prepared, Remedy, own_remedy, prepare

FILE = "your remedy"
MAX_ROWS = 400_000
EXAMPLE = '''\
import numpy as np

def resample(X, y, rng):
    """X is (rows, columns); y is True for the rare class."""
    rare = X[y]
    wanted = max(0, (~y).sum() // 4 - len(rare))
    copies = rare[rng.integers(len(rare), size=wanted)]
    copies += rng.normal(0, 0.15 * X.std(axis=0), copies.shape)
    return np.vstack([X, copies]), np.append(y, [True] * wanted)
'''


class CodeError(ValueError):
    """The student's code failed, or returned what no model can train on."""

    def __init__(self, message: object, line: int = 0) -> None:
        super().__init__(message)
        self.line = line  # 0 if no one line is to blame


@dataclass(frozen=True, eq=False)
class Applied:
    """What one press of Run made of a source's training rows."""

    source: Source
    code: str
    rows: Prepared
    remedy: Remedy  # gives those rows again, without running the code
    synthetic: Flags  # which of them are not among the original rows
    report: str


def code_remedy(code: str, output: io.StringIO) -> Remedy:
    """Each use runs the code afresh, so nothing that it saw in one fold can reach the next."""

    def resample(X: Floats, y: Flags, rng: np.random.Generator) -> Any:
        names: dict[str, Any] = {"__name__": "remedy"}
        try:
            with redirect_stdout(output):
                exec(compile(code, FILE, "exec"), names)
                if not callable(names.get("resample")):
                    raise NameError("the code must define resample(X, y, rng)")
                return names["resample"](X, y, rng)
        except BaseException as error:  # exit() included: it must not end the page's Python
            raise _explain(error, code) from None

    def guarded(X: Floats, y: Flags, options: Options) -> Prepared:
        random.seed(options.seed)  # Code that ignores `rng` must be repeatable too.
        np.random.seed(options.seed)  # noqa: NPY002
        try:
            rows = prepare(remedy, X, y, seed=options.seed)
        except ValueError as error:
            raise CodeError(error, getattr(error, "line", 0)) from None
        if len(rows.y) > MAX_ROWS:
            raise CodeError(f"resample returned {len(rows.y):,} rows; the limit is {MAX_ROWS:,}.")
        return rows

    remedy = own_remedy(resample)
    return replace(remedy, resample=guarded)


def apply_code(cache: Cache, code: str, source: Source) -> Applied:
    data, output = source.holdout(cache), io.StringIO()
    remedy = code_remedy(code, output)
    try:
        rows = prepare(remedy, *data.train, seed=data.seed)
    except CodeError as error:
        raise CodeError(f"{_printed(output)}{error}", error.line) from None
    real = {row.tobytes() for row in data.train.X}
    synthetic = np.array([row.tobytes() not in real for row in rows.X])
    before, after = (f"{y.sum():,} positive of {len(y):,}" for y in (data.train.y, rows.y))
    report = f"{_printed(output)}Training rows: {before} before, {after} after."
    return Applied(source, code, rows, replace(remedy, resample=lambda *_: rows), synthetic, report)


def _printed(output: io.StringIO) -> str:
    text = output.getvalue()[-4000:]
    return text and text.removesuffix("\n") + "\n"


def _explain(error: BaseException, code: str) -> CodeError:
    line, message, frame = None, str(error), error.__traceback__
    while frame:
        if frame.tb_frame.f_code.co_filename == FILE:
            line = frame.tb_lineno
        frame = frame.tb_next
    if isinstance(error, SyntaxError) and error.filename == FILE:
        line, message = error.lineno, error.msg
    text = f"{type(error).__name__}: {message}"
    if line is None:
        return CodeError(text)
    source = "".join(code.splitlines()[line - 1 : line]).strip()
    return CodeError(f"Line {line}: {text}\n    {source}", line)
