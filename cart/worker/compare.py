"""The lab's "Compare all remedies": the same job as `cart-lab compare`, as HTML and CSV."""

import io
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from cart.checks import Flags, Ints
from cart.evaluate import Sample
from cart.evaluate.comparison import LOGISTIC_LABEL, compare_steps
from cart.evaluate.remedies import REMEDIES
from cart.evaluate.validation import Fold
from cart.figures.context import Context, sample_settings
from cart.figures.lab.comparison import comparison_html, progress_html
from cart.figures.lab.own import CodeError, code_remedy
from cart.figures.lab.settings import costs_of
from cart.figures.lab.setup import Setup, fingerprint
from cart.metrics import average_precision
from cart.scene.formats import share
from cart.steps import Steps
from cart.worker.results import comparison_csv


def compare_remedies(
    context: Context,
    settings: Mapping[str, Any],
    setup: Setup,
    goal: str,
    show: Callable[[str], None],
) -> Steps[dict[str, str]]:
    """The student's code takes part if, as it stands, it has been run on these rows."""
    source, words, code = setup.source, context.words, setup.applied.code if setup.applied else ""
    y: Flags | Ints
    if isinstance(source, Sample):
        (X, y), categorical, giveaways = source.training(), None, []
        about, p = setup.about | sample_settings(source), source.population
        subject = f"the {words.cases} ({p.shape}, {share(p.prevalence)} {words.positive})"
        columns = [words.x, words.y]
    else:
        X, _, categorical = source.dataset()[:3]
        y, giveaways, columns = source.table.y, source.giveaways, source.names
        about = setup.about | {"seed": source.seed}
        subject = f"{setup.file} (target {source.table.target})"
    options = {name: settings[name] for name in ("k", "ratio", "calibrate")}
    options["goal"] = goal
    about |= options
    if goal == "cost":
        options["goal"] = costs_of(settings)
        about |= vars(options["goal"])
    steps = partial(
        compare_steps, X, y, categorical, seed=source.seed, giveaways=giveaways, **options
    )
    remedies = [*REMEDIES.values(), *([code_remedy(code, io.StringIO())] if code else [])]
    so_far: dict[str, list[float]] = {
        label: [] for label in [*(r.label for r in remedies), LOGISTIC_LABEL]
    }

    def watch(label: str, fold: Fold) -> None:
        so_far[label].append(average_precision(fold.y, fold.score))
        show(progress_html(so_far))

    try:
        comparison = yield from steps(remedies=remedies, watch=watch, workers=context.workers)
    except CodeError as error:
        comparison, code = (yield from steps()), ""
        comparison.notes.append(f"Your code is left out, because it failed in a fold. {error}")
    return {
        "html": comparison_html(comparison, subject, columns, code),
        "csv": comparison_csv(comparison, about | ({"code": code} if code else {})),
        "rows": fingerprint(context.cache, source),
    }
