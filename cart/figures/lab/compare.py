"""The lab's "Compare all remedies": the same job as `cart-lab compare`, as HTML and CSV."""

from cart.evaluate.comparison import compare_steps
from cart.figures import markup
from cart.figures.chips import share
from cart.figures.lab.setup import Setup
from cart.figures.results import comparison_csv
from cart.figures.sources import Sample
from cart.steps import Steps

VIEWS = {"half": "At a threshold of 0.5", "tuned": "At tuned thresholds"}


def compare_remedies(setup: Setup) -> Steps[dict[str, str]]:
    data = setup.data
    if isinstance(data, Sample):
        X, y = data.training()
        subject = f"the bells ({data.population.shape}, {share(data.prevalence)} cracked)"
    else:
        X, y = data.table.X[:, data.columns], data.table.y == 1
        subject = f"{setup.file} ({X.shape[1]} columns; target {data.table.target})"
    comparison = yield from compare_steps(X, y, data.categorical, seed=data.seed)

    # The lab may have moved on by the time this is read, so it names its data.
    heading = f"On {subject}: {len(y):,} rows, {y.sum():,} positive, seed {data.seed}."
    html = markup.paragraphs([heading, comparison.verdict])
    for view, title in VIEWS.items():
        html += f"<h3>{title}</h3>" + markup.table(comparison.as_rows(view), title, "wide")
    about = setup.about | (data.settings() if isinstance(data, Sample) else {"seed": data.seed})
    return {
        "html": html + markup.paragraphs(comparison.notes),
        "csv": comparison_csv(comparison, about),
        "rows": setup.fingerprint,
    }
