"""Read a column as categories: decide which spellings are one value, and which mean none."""

import re
from unicodedata import normalize

import numpy as np

from cart.checks import Floats, Ints
from cart.data.table import cells
from cart.data.table.wording import named, quoted

type Key = tuple[
    float, str, str
]  # a number, or else a word; then its exact case, where that matters

_GENOTYPE = re.compile(r"(?:([a-z])/?\1 ?)+")


def label_key(text: str, decimal: str) -> Key:
    """Equal for cells that are the same label ('Yes' and 'yes', '1' and '1.0'); sorts them too."""
    return _key(cells.fold(text), cells.number(text, decimal))


def _key(folded: str, value: float) -> Key:
    return (value, "", "") if value == value else (np.inf, folded, "")


def categorise(
    name: str,
    texts: list[str],
    codes: Ints,
    decimal: str,
    notes: list[str],
    as_target: bool = False,
) -> tuple[Floats, list[str]]:
    """Category codes (rows,), NaN where missing, and each code's commonest spelling."""
    texts = cells.tidy_all(texts)
    keys = list(
        map(_key, cells.fold_all(texts), cells.numbers(texts, decimal).tolist(), strict=True)
    )
    missing = {(np.inf, word, "") for word in cells.MISSING}
    present = {text: key for text, key in zip(texts, keys, strict=True) if key not in missing}
    # Beside exactly two labels, NA is a row that has neither.
    if not (as_target and len(set(present.values())) == 2):
        for text in {"NA", "Na", "na"}.intersection(texts):
            if _is_code(text, list(present)):
                notes.append(f"In {quoted(name)}, {quoted(text)} is a code like the others.")
                present[text] = (np.inf, "na", "")
    if _case_matters(present):
        notes.append(f"In {quoted(name)}, upper and lower case are different values.")
        present = {
            t: (*key[:2], normalize("NFKC", t) if key[1] else "") for t, key in present.items()
        }

    spelling: dict[Key, str] = {}
    merged = None
    for i in np.argsort(-np.bincount(codes), kind="stable").tolist():
        if (key := present.get(texts[i])) and spelling.setdefault(key, texts[i]) != texts[i]:
            merged = merged or [spelling[key], texts[i]]
    if merged:
        notes.append(f"In {quoted(name)}, spellings such as {named(merged)} count as one value.")
    code_of = {key: code for code, key in enumerate(sorted(spelling))}
    values = np.array([code_of[present[t]] if t in present else np.nan for t in texts], dtype=float)
    return values[codes], [spelling[key] for key in code_of]


def _is_code(na: str, labels: list[str]) -> bool:
    """Whether 'NA' is written like the other labels: Namibia beside 'ZA', sodium beside 'Ca'."""
    alike = [t for t in labels if (t.isupper(), t.islower()) == (na.isupper(), na.islower())]
    short = [text for text in alike if text.isalpha() and len(text) <= 5]
    pairs = {text.lower() for text in short if len(text) == 2} - {"no", "ok"}
    return bool(pairs) and 2 * len(short) > len(labels)


def _case_matters(keys: dict[str, Key]) -> bool:
    """Whether labels that differ only by case were meant to, like 'AA', 'Aa' and 'aa'."""
    if len(set(keys.values())) == len(keys):
        return False
    spellings: dict[str, list[str]] = {}
    for text, (_, word, _) in keys.items():
        spellings.setdefault(word, []).append(text)
    clashes = {word: texts for word, texts in spellings.items() if word and len(texts) > 1}
    if not clashes:
        return False
    # Careless typing gives 'mw', 'Mw' and 'MW', but not 'mW'.
    deliberate = any(
        len(text) <= 3 and text[0].islower() and not text.islower()
        for texts in clashes.values()
        for text in texts
    )
    one_letter = len(spellings) == 1 and len(next(iter(clashes))) == 1
    return deliberate or one_letter or all(map(_GENOTYPE.fullmatch, clashes))
