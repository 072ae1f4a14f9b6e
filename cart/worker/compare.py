"""The lab's "Compare all remedies": the same job as `cart-lab compare`, as HTML and CSV."""

import io
from functools import partial

from cart.checks import Flags, Ints
from cart.evaluate import Sample
from cart.evaluate.comparison import compare_steps
from cart.evaluate.remedies import REMEDIES
from cart.figures.context import Context, sample_settings
from cart.figures.lab.own import CodeError, code_remedy
from cart.figures.lab.setup import Setup, fingerprint
from cart.scene import markup
from cart.scene.formats import share
from cart.steps import Steps
from cart.worker.results import comparison_csv

VIEWS = {"half": "At a threshold of 0.5", "tuned": "At tuned thresholds"}


def compare_remedies(context: Context, setup: Setup) -> Steps[dict[str, str]]:
    """The student's code takes part if, as it stands, it has been run on these rows."""
    source, words, code = setup.source, context.words, setup.applied and setup.applied.code
    y: Flags | Ints
    if isinstance(source, Sample):
        (X, y), categorical, seed = source.training(), None, source.seed
        giveaways = []
        about, p = setup.about | sample_settings(source), source.population
        subject = f"the {words.cases} ({p.shape}, {share(p.prevalence)} {words.positive})"
    else:
        X, _, categorical, seed = source.dataset()[:4]
        y, giveaways = source.table.y, source.giveaways
        about = setup.about | {"seed": seed}
        subject = f"{setup.file} ({X.shape[1]} columns; target {source.table.target})"
    remedies = [*REMEDIES.values(), *([code_remedy(code, io.StringIO())] if code else [])]
    steps = partial(compare_steps, X, y, categorical, seed=seed, giveaways=giveaways)
    try:
        comparison = yield from steps(remedies=remedies)
    except CodeError as error:
        comparison, code = (yield from steps()), None
        comparison.notes.append(f"Your code is left out, because it failed in a fold. {error}")

    # The lab may have moved on by the time this is read, so it names its data.
    heading = f"On {subject}: {len(y):,} rows, {y.sum():,} positive, seed {seed}."
    html = markup.paragraphs([f"{heading} {comparison.split}", comparison.verdict])
    for view, title in VIEWS.items():
        html += f"<h3>{title}</h3>" + markup.table(comparison.as_rows(view), title, "wide")
    html += markup.paragraphs(comparison.notes)
    if code:
        html, about["code"] = html + markup.listing("Your code, as it was compared", code), code
    rows = fingerprint(context.cache, source)
    return {"html": html, "csv": comparison_csv(comparison, about), "rows": rows}
