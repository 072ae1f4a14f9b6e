"""A decision as HTML, in the parts that the lab and the report share."""

from html import escape

from cart.evaluate.decision import Decision
from cart.figures.decision import charts, wording
from cart.figures.decision.categories import by_category, splitting_columns
from cart.figures.decision.study import Study
from cart.metrics.confusion import CELLS
from cart.scene import markup
from cart.scene.formats import whole


def card(title: str, body: str, note: str = "", name: str = "") -> str:
    said = f'<p class="note">{escape(note)}</p>' if note else ""
    return (
        f'<div class="card {name}"><div class="panel-title">{escape(title)}</div>{body}{said}</div>'
    )


def items(texts: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(text)}</li>' for text in texts)}</ul>"


def verdict(study: Study, decision: Decision) -> str:
    warnings = wording.warnings(study, decision)
    figures = "".join(
        f'<div data-figure-of="{chip.name}" data-value="{chip.value!r}"'
        f' title="{escape(chip.formula)}"><dt>{escape(chip.label)}</dt>'
        f"<dd><b>{escape(chip.text)}</b> {escape(chip.aside)}</dd></div>"
        for chip in wording.chips(decision)
    )
    return (
        "".join(f'<p class="message">{escape(text)}</p>' for text in warnings)
        + f'<p class="rule" data-threshold="{study.in_own_units(decision.threshold)!r}">'
        f"{escape(wording.rule(study, decision))}</p>"
        + markup.paragraphs([wording.outlook(study, decision)])
        + f'<dl class="figures">{figures}</dl>'
    )


def cost(study: Study, decision: Decision) -> str:
    note = "The dot is the threshold, and the band is about as good."
    note += " The pale line is beyond the capacity." * (decision.costs.capacity < 1)
    return card("What each threshold costs", charts.cost_chart(study, decision), note, "cost")


def matrix(study: Study, decision: Decision, opens: bool) -> str:
    calls = decision.calls
    cells = {cell: whole(getattr(calls, cell)) for cell in CELLS}
    note = "These rows chose the threshold, so they may do a little better than new ones."
    note += " Press a cell to see its rows." * opens
    html = markup.matrix(cells, study.table.positive, study.table.negative, opens)
    return card(f"The rule on these {whole(calls.total)} rows", html, note)


def importance(study: Study) -> str:
    if study.pipeline is None:
        return ""
    note = "The fall in average precision when a column is shuffled among held-out rows: "
    note += "mean ± standard deviation over the folds."
    if len(study.columns) > charts.MOST_BARS:
        note += f" These are the top {charts.MOST_BARS} of {len(study.columns)}."
    return card("What the model leans on", charts.importance_bars(study), note)


def curves(study: Study, decision: Decision) -> str:
    notes = wording.scores(study, decision)
    drawn = zip(charts.curves(study, decision).items(), notes, strict=True)
    return f'<div class="curves">{"".join(card(*chart, note) for chart, note in drawn)}</div>'


def categories(study: Study, decision: Decision, by: str | None, choosing: bool) -> str:
    """By the column asked for, or else by the first that can split the rows."""
    columns = splitting_columns(study)
    if not (by := by if by in study.sheet.names else next(iter(columns), None)):
        return ""
    rows = by_category(study, decision, by)
    name = escape(by)
    if choosing:
        options = "".join(
            f'<option value="{escape(n)}"{" selected" * (n == by)}>{escape(n)}</option>'
            for n in dict.fromkeys([*columns, by])
        )
        name = f'<select data-by aria-label="Split the results by">{options}</select>'
    return (
        f'<div class="card"><div class="panel-title">Results by {name}</div>'
        f"{markup.table(rows, f'Results by {by}', 'wide')}"
        '<p class="note">With 95% intervals. Where they overlap, a gap may be luck.</p></div>'
    )


def small_print(study: Study, decision: Decision, heading: str = "h2") -> str:
    parts = {"The data, and how it was split": wording.method, "Caveats": wording.caveats}
    return "".join(
        f"<div><{heading}>{title}</{heading}>{items(texts(study, decision))}</div>"
        for title, texts in parts.items()
    )


def for_lab(study: Study, decision: Decision, by: str | None) -> dict[str, str]:
    """The contents of each `data-part` of the lab's decision."""
    why = matrix(study, decision, opens=True) + importance(study)
    return {
        "verdict": verdict(study, decision),
        "evidence": f"{cost(study, decision)}<div>{why}</div>",
        "curves": curves(study, decision),
        "categories": categories(study, decision, by, choosing=True),
        "method": small_print(study, decision, "h3"),
    }
