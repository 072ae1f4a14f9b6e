"""A decision as one page to hand over. It has no script, and asks for nothing from outside."""

from collections.abc import Mapping
from html import escape
from pathlib import Path

from cart.evaluate.decision import Decision
from cart.figures.decision import sections, wording
from cart.figures.decision.study import Study
from cart.scene import markup


def report(
    study: Study, decision: Decision, by: str | None, reading: Mapping[str, str | None]
) -> str:
    """`by` is the column to split the results by; `reading`, the sheet and order of dates."""
    title = escape(f"Which cases to flag in {study.file}")
    why = sections.matrix(study, decision, opens=False) + sections.importance(study)
    command = wording.command(study, decision, reading)
    settings = (
        f"<p>This command gives the same numbers:</p><pre>{escape(command)}</pre>"
        if command
        else markup.paragraphs([f"Seed {study.seed}. The remedy's code is in the saved lab."])
    )
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{Path(__file__).with_name("report.css").read_text("utf-8")}</style>
</head>
<body>
<main>
<h1>{title}</h1>
{markup.paragraphs([wording.question(study, decision)])}
{sections.verdict(study, decision)}
<div class="evidence">{sections.cost(study, decision)}<div>{why}</div></div>
{sections.curves(study, decision)}
{sections.categories(study, decision, by, choosing=False)}
<div class="small-print">
{sections.small_print(study, decision)}
</div>
<section class="settings"><h2>Settings</h2>{settings}</section>
</main>
</body>
</html>
"""
