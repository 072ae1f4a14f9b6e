"""Reading a lesson, and laying it out."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cart.evaluate import Cache
from cart.figures import FIGURES, draw
from cart.figures.context import Context
from cart.figures.lab.tables import OpenTable
from cart.figures.lessons import lesson as limits
from cart.figures.lessons.lesson import LessonError
from cart.figures.lessons.page import lesson_page
from cart.figures.lessons.reading import read_lesson
from cart.steps import finish
from tests.lessons import FRAUD, payments
from tests.support import ROOT

CONTEXT = Context(Cache())
TABLES = {"table-payments.csv": OpenTable(CONTEXT.cache, "payments.csv", payments().encode())}


def page(text):
    return finish(lesson_page(CONTEXT, read_lesson(text.encode()), TABLES))


def mistakes(text):
    with pytest.raises(LessonError) as raised:
        page(text)
    return raised.value.mistakes


def elements(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def test_format_1_opens_whole():
    made = page(FRAUD.read_text("utf-8"))
    assert (made["title"], made["words"]["cases"]) == ("Fraud in twenty minutes", "payments")
    assert [f["name"] for f in made["figures"]] == ["accuracy", "threshold", "threshold", "lab"]
    assert [task["kind"] for task in made["tasks"]] == ["text", "number", "number", "lab"]
    first, stepped, _, lab = made["figures"]
    assert (first["preview"]["settings"]["prevalence"], first["preview"]["hidden"]) == (
        0.1,
        ["shape"],
    )
    assert f'data-try="#{first["id"]}?v=1&amp;prevalence=0.005"' in first["caption"]
    assert (
        f"Recall is {draw('threshold', threshold=0.1).numbers['recall']:.1%}." in stepped["caption"]
    )
    assert f'data-sets="{stepped["id"]}"' in made["html"]
    assert lab["preview"]["picks"] == {"target": "fraud", "columns": ["amount", "distance"]}
    assert "Fraudulent" in lab["preview"]["scene"]["html"]["legend"]
    assert {"source", "fn", "seed", "table", "editor"} <= set(lab["preview"]["hidden"])
    assert not {"threshold", "strategy", "trees"} & set(lab["preview"]["hidden"])
    assert re.search(r"data-right> Recall<", made["html"]) and "data-notes><p>Ask" in made["html"]


def test_a_copy_for_students_has_no_key_and_is_still_the_lesson():
    made = page(FRAUD.read_text("utf-8"))
    assert "98%" not in str(made["source"]) + made["html"]
    assert page(made["source"]) == made


@pytest.mark.parametrize("name", sorted(set(FIGURES) - {"real"}))
def test_every_figure_speaks_the_lessons_words(name):
    made = page(f"---\ncase: policy\npositive: lapsed\nnegative: kept\n---\n![](#{name})")
    shown = re.sub("<.*?>", " ", " ".join(made["figures"][0]["preview"]["scene"]["html"].values()))
    assert made["words"]["cases"] == "policies"
    assert not re.search("bell|crack|sound|pitch|foundry", shown, re.IGNORECASE)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("---\ntitle: A\ncas: b\n---\nText", 3, "Did you mean “case”"),
        ("---\nversion: 2\n---\nText", 2, "has format “2”"),
        ("\n---\ntitle: A\n\nText", 2, "no closing"),
        ("---\ntitle: A\n---\n", 4, "no text"),
        ("---\ntitle: A\n---\n\nText\n![](#acuracy)", 6, "Did you mean “accuracy”"),
        ("A\r\n\r\n![](#accuracy?prevalence=7)", 3, "0.005 to 0.5"),
        ("A\nb\nc [d](#accuracy?prevalance=0.1)", 3, "Did you mean “prevalence”"),
        ("A\nb [c](#nothing?a=1)", 2, "no figure “nothing”"),
        ("![](#accuracy?hide=trees)", 1, "no control of accuracy"),
        ("See ![this](#accuracy) one", 1, "line of its own"),
        ("- a\n\n  ![](#accuracy)", 3, "inside a list"),
        ("![](#lab?source=table-../payments.csv)", 1, "no folder"),
        ("![](../secret.png)", 1, "no folder"),
        ("![](#lab?source=own)", 1, "Name the table"),
        ("A\n\n![](#lab?source=table-payments.csv&target=frod)", 3, "frod"),
        ("![](#shift)\n1. [A](#shift?prevalence=0.2)\n2. [B](#shift?prevalence=.2)", 3, "line 2"),
        ("![](#shift?hide=prevalence)\n1. [A](#shift?prevalence=0.2)", 2, "fixes"),
        ("![](#shift)\n1. [A](#shift?prevalence=0.2) {precison}", 2, "“precision”"),
        ("![](#shift)\n1. [A](#shift?prevalence=0.2&look=flaged)", 2, "“flagged”"),
        ("A\n\n> Vote: Which?", 3, "two options"),
        ("> Task: How many?\n> Answer: quite a few", 2, "An answer is a number"),
        ("> Task: How many?\n> Answer: recall", 2, "no figure"),
        ("> Task: How many?\n> ![](#shift)\n> Answer: recal", 3, "Choose from: accuracy"),
        ("> Task: Win.\n> Goal: f1", 2, "needs a lab"),
        ("> Task: Win.\n> ![](#lab)\n> Goal: recall", 3, "no goal"),
        ("![](#shift)\n" * 61, 61, "the limit is 60"),
        pytest.param("a" * (limits.MAX_BYTES + 1), 1, "the limit is 200,000", id="too large"),
    ],
)
def test_a_mistake_is_reported_with_its_line(text, line, words):
    [mistake] = mistakes(text)
    assert mistake.line == line and words in mistake.text


def test_every_mistake_is_reported_at_once():
    found = mistakes("---\nkase: a\n---\n![](#a)\n\n> Vote: b\n\n[c](#lab?d=1)")
    assert [mistake.line for mistake in found] == [2, 4, 6, 8]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_the_same(encoding):
    text = FRAUD.read_text("utf-8")
    assert read_lesson(text.replace("\n", "\r\n").encode(encoding)).source == text


def test_whatever_is_written_stays_text():
    tag = "<img src=x onerror=alert(1)>"
    made = page(
        f"---\ntitle: {tag}\ncase: {tag}\npositive: {{x}}\"'\n---\n"
        f"# {tag}\n\n<script>a</script>\n\n"
        "[a](javascript:alert(1)) [b](JaVa&#115;cript:alert(1)) [c](data:text/html,x) "
        "<vbscript:x> ![far](https://example.org/a.png) ![d](//example.org/a.png)\n\n"
        f"![{tag}](#accuracy)\n1. [{tag}](#accuracy?prevalence=0.1) {tag}\n\n"
        f"> Vote: {tag}\n> - [x] {tag}\n> - b\n\n> Notes: {tag}\n\n> Task: {tag}\n\n> Answer: {tag}"
    )
    [figure] = made["figures"]
    parts = [made["html"], figure["caption"], *figure["preview"]["scene"]["html"].values()]
    found = elements("".join([*parts, *made["gaps"].values()]))
    assert not [tag for tag, _ in found if tag in ("script", "img")]
    assert not [name for _, names in found for name in names if name.startswith(("on", "src"))]
    away = [a["href"] for _, a in found if not a.get("href", "#").startswith("#")]
    assert away == ["https://example.org/a.png", "//example.org/a.png"]
    assert "&lt;script&gt;" in made["html"] and "javascript:alert(1)" in made["html"]


def test_no_text_is_left_off_the_slides():
    long = "word " * 100
    lesson = read_lesson(
        f"Intro\n\n# A\n\n{long}\n\n{long}\n\nLead\n![](#shift)\n![](#shift)\nEnd".encode()
    )
    shapes = [(len(slide.text), bool(slide.figure), slide.continues) for slide in lesson.slides]
    text, figure = (1, False, True), (0, True, True)
    assert shapes == [(1, False, False), (1, False, False), text, (1, True, True), figure, text]
    assert [slide.id for slide in lesson.slides] == [
        "lesson",
        *(f"lesson-{i}" for i in range(1, 6)),
    ]


def test_a_link_leads_to_the_figure_under_its_heading_or_else_to_the_article():
    words = "- [c](#shift?prevalence=0.2) [d](#noise?draws=3)"
    made = page(f"A\n\n# B\n\n![](#shift)\n\n# C\n\n{words}\n\n![](#shift)")
    links = [a["href"] for tag, a in elements(made["html"]) if tag == "a"]
    assert links == [f"#{made['figures'][1]['id']}?v=1&prevalence=0.2", "#noise?draws=3"]


def test_a_figure_may_be_pasted_with_its_whole_address():
    made = page("![](https://example.org/course/index.html#shift?v=1&prevalence=0.2&mode=present)")
    assert made["figures"][0]["preview"]["settings"]["prevalence"] == 0.2


PIECES = [
    *(
        "\n",
        "\n\n",
        "> ",
        "- ",
        "1. ",
        "# ",
        "### ",
        "---\n",
        "  ",
        "**",
        "`",
        "```",
        "|a|b|\n|-|-|\n",
    ),
    *("Task: ", "Vote: ", "Notes: ", "Answer: ", "Goal: ", "[x] ", "5", "a", "{recall}", "\n> "),
    *("![](#shift)", "[a](#shift?prevalence=0.2)", "![a](a.png)", "[![b](b.png)](#shift)"),
]


@settings(max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_text_is_a_lesson_or_has_mistakes_on_its_lines(text):
    try:
        made = page(text)
    except LessonError as error:
        lines = [mistake.line for mistake in error.mistakes]
    else:
        assert made["html"].count("<figure>") == len(made["figures"])
        lines = []
    assert all(1 <= line <= text.count("\n") + 1 for line in lines)


def test_the_starter_and_the_example_in_the_docs_are_lessons():
    [example] = re.findall(
        "```markdown\n(.*?)```", (ROOT / "docs/lessons.md").read_text("utf-8"), re.S
    )[:1]
    for text in (example, (ROOT / "site/lessons/starter.md").read_text("utf-8")):
        assert page(text)["tasks"]
