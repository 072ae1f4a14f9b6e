"""A student's own remedy: run it once, check what it returns, and train on that."""

import io
import random
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

from cart import checks
from cart.checks import Flags
from cart.data.populations import Rows
from cart.figures.sources import Source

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


@dataclass(frozen=True, eq=False)
class Resampled:
    """A source whose training rows are what the student's code made of them."""

    original: Source
    code: str
    rows: Rows
    invented: Flags  # which of them are not among the original rows
    printed: str

    @property
    def seed(self) -> int:
        return self.original.seed

    @property
    def prevalence(self) -> float | None:
        return self.original.prevalence

    @property
    def categorical(self) -> Flags | None:
        return self.original.categorical

    @property
    def classes(self) -> tuple[str, str]:
        return self.original.classes

    def training(self) -> Rows:
        return self.rows

    def held_out(self) -> Rows:
        return self.original.held_out()


def run_remedy(code: str, source: Source) -> Resampled:
    """Whatever goes wrong in the code becomes a ValueError that names its line."""
    X, y = source.training()
    names: dict[str, Any] = {"__name__": "remedy"}
    random.seed(source.seed)  # Code that ignores `rng` must be repeatable too.
    np.random.seed(source.seed)  # noqa: NPY002
    try:
        with redirect_stdout(io.StringIO()) as printed:
            exec(compile(code, FILE, "exec"), names)
            if not callable(names.get("resample")):
                raise NameError("the code must define resample(X, y, rng)")
            result = names["resample"](X.copy(), y.copy(), np.random.default_rng(source.seed))
    except BaseException as error:  # exit() included: it must not end the page's Python
        raise ValueError(_explain(error, code)) from None

    if not isinstance(result, tuple | list) or len(result) != 2:
        raise ValueError(f"resample must return X, y, but it returned {type(result).__name__}.")
    new_X = checks.as_features(result[0])
    labels, new_y = checks.two_classes(result[1], len(new_X))
    if labels.tolist() != [0, 1]:
        raise ValueError(f"y must hold True and False, or 1 and 0, not {labels.tolist()}.")
    if new_X.shape[1] != X.shape[1]:
        raise ValueError(f"X must keep its {X.shape[1]} columns, but it has {new_X.shape[1]}.")
    if len(new_X) > MAX_ROWS:
        raise ValueError(f"resample returned {len(new_X):,} rows; the limit is {MAX_ROWS:,}.")
    real = {row.tobytes() for row in X}
    invented = np.array([row.tobytes() not in real for row in new_X])
    return Resampled(source, code, Rows(new_X.copy(), new_y), invented, printed.getvalue()[-4000:])


def _explain(error: BaseException, code: str) -> str:
    line, message, frame = None, str(error), error.__traceback__
    while frame:
        if frame.tb_frame.f_code.co_filename == FILE:
            line = frame.tb_lineno
        frame = frame.tb_next
    if isinstance(error, SyntaxError) and error.filename == FILE:
        line, message = error.lineno, error.msg
    text = f"{type(error).__name__}: {message}"
    if line is None:
        return text
    return f"Line {line}: {text}\n    {''.join(code.splitlines()[line - 1 : line]).strip()}"
