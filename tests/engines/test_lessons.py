"""A teacher's whole round, from offline.html alone. tests/browser has it for Chromium."""

import shutil

import pytest
from selenium.webdriver import ActionChains, Keys

from cart.cli import main
from tests.engines.reader import FILL, Figure
from tests.lessons import DROP, STUDENTS, fraud_files, marks, to_drop


class Part(Figure):
    """Any part of the page."""

    def __init__(self, reader, selector):
        reader.until(lambda: reader.run("return document.querySelector(arguments[0])", selector))
        self.reader, self.root = reader, reader.find(selector)


def test_a_lesson_is_written_handed_out_presented_answered_and_marked(
    reader, dist, tmp_path, capsysbinary
):
    lesson, table = fraud_files(tmp_path)
    original = shutil.copy(dist / "offline.html", tmp_path / "offline.html").as_uri()
    reader.open(f"{original}#lesson")
    Part(reader, "#lesson")
    desk = Part(reader, "[data-desk]")
    reader.run(FILL, desk.find("textarea"), lesson.read_text("utf-8"))
    reader.until(lambda: "payments.csv" in desk.text("[data-mistakes]"))
    reader.run(f"({DROP})(arguments[0])", to_drop(table))
    Part(reader, '[data-task="4"]')
    (copy := tmp_path / "fraud.html").write_bytes(desk.download("save-copy"))

    reader.open(copy.as_uri())
    Part(reader, "#lesson")
    Part(reader, ".masthead").press("present")
    for _ in range(11):  # Eight slides after the first, three steps, and one reveal are to come.
        ActionChains(reader.driver).send_keys(Keys.PAGE_DOWN).perform()
    assert Part(reader, "#lesson-2 [data-reveal]").root.get_attribute("open")
    assert Part(reader, ".current .task").root.get_attribute("data-task") == "3"
    Part(reader, ".slides").press("leave")

    seen = {}
    for student, (text, number, threshold) in STUDENTS.items():
        page, lab = Part(reader, "[data-lesson]"), Part(reader, "[data-lesson] .lab")
        page.fill("student", student)
        reader.run(FILL, page.find("textarea[data-answer]"), text)
        reader.run(FILL, page.find("input[data-answer]"), number)
        lab.fill("threshold", threshold)
        (tmp_path / f"{student}.json").write_bytes(page.download("hand-in"))
        seen[student] = lab.live().chips()["payoff"]
    reader.open(copy.as_uri())
    assert Part(reader, "textarea[data-answer]").root.get_attribute("value") == text

    reader.open(f"{original}#lesson")  # The teacher's draft is still there, with its key.
    Part(reader, '[data-task="4"]')
    files = sorted(tmp_path.glob("*.json"))
    reader.run(f"({DROP})(arguments[0])", to_drop(*files))
    rows = marks(Part(reader, "[data-marks]:not([hidden])").download("save-marks").decode())
    assert {r["student"]: float(r["task 4 payoff seen"]) for r in rows} == pytest.approx(
        seen, abs=1e-6
    )
    assert [row["task 2 right"] for row in rows] == ["yes", "no", "no"]
    assert {row["task 4 fixed settings kept"] for row in rows} == {"yes"}
    assert main(["mark", str(lesson), *map(str, files)]) == 0
    native = marks(capsysbinary.readouterr().out.decode())
    assert [row | {"file": ""} for row in rows] == [row | {"file": ""} for row in native]
