"""cart-lab mark."""

import json

import numpy as np
import pytest

from cart.cli import main
from cart.evaluate import Cache
from cart.figures import FIGURES, draw
from cart.figures.context import Context
from cart.figures.lab.tables import OpenTable, Picks
from cart.figures.lab.work import Work, new_work
from cart.figures.lessons.answers import student_seed
from cart.figures.lessons.numbers import is_right, read_key
from cart.steps import finish
from tests.lessons import FRAUD, fraud_files, marks, payments

EXAMPLE = FRAUD.with_name("answers-1.json").read_text("utf-8")
CONTEST = "> Task: Win.\n> ![](#lab?prevalence=0.05&rows=400&trees=5)"


@pytest.fixture
def mark(tmp_path, capsysbinary):
    """Mark files, given as text or as data, against the lesson on fraud or another."""

    def mark(*files, lesson=None):
        path, _ = fraud_files(tmp_path)
        if lesson:
            path.write_text(lesson, "utf-8")
        paths = [tmp_path / f"{i}.json" for i in range(len(files))]
        for file, contents in zip(paths, files, strict=True):
            if contents is not None:
                file.write_text(
                    contents if isinstance(contents, str) else json.dumps(contents), "utf-8"
                )
        assert main(["mark", str(path), *map(str, paths)]) == 0
        return marks(capsysbinary.readouterr().out.decode())

    return mark


def answers(student="s1001", text=None, picks=None, **settings):
    file = json.loads(EXAMPLE) | {"student": student}
    lab = file["answers"][3]["lab"]
    lab["settings"] |= settings
    lab["picks"]["table-payments.csv"] |= picks or {}
    file["answers"][0]["text"] = text or file["answers"][0]["text"]
    return file


def saved_lab(code="", **settings):
    return new_work(code) | {"settings": settings}


def table_lab(text, picks, **settings):
    """The numbers that the lab itself shows."""
    cache, lab, source = Cache(), FIGURES["lab"], "table-payments.csv"
    work = Work(picks={source: picks}, tables={source: OpenTable(cache, "t.csv", text.encode())})
    values = {s.name: s.default for s in lab.settings} | settings | {"source": source, "work": work}
    return finish(lab.steps(Context(cache), values)).numbers


def test_format_1_is_marked_with_the_numbers_that_the_student_saw(mark):
    [row], seed = mark(EXAMPLE), student_seed("s1001")
    assert (row["student"], row["task 1 answer"]) == ("s1001", "Nearly all are honest.")
    assert (row["task 2 right"], row["task 3 right"], row["remarks"]) == ("yes", "no", "")
    recall = draw("threshold", threshold=0.1, seed=seed).numbers["recall"]
    assert float(row["task 3 expected"]) == pytest.approx(recall, abs=1e-6)
    settings = json.loads(EXAMPLE)["answers"][3]["lab"]["settings"] | {"seed": seed}
    seen = table_lab(payments(), Picks("fraud", columns=("amount", "distance")), **settings)
    assert float(row["task 4 payoff seen"]) == pytest.approx(seen["payoff"], abs=1e-6)
    assert row["task 4 settings"] == "Threshold: 0.3; Remedy: SMOTE"
    assert (row["task 4 seed"], row["task 4 fixed settings kept"]) == (str(seed), "yes")


def test_no_number_in_a_file_is_trusted(mark):
    boastful = answers() | {"payoff": 9, "seed": 1}
    boastful["answers"][3]["lab"] |= {"payoff": 9, "pinned": [{"numbers": {"payoff": 9}}]}
    honest, other = mark(answers(), boastful)
    assert honest | {"file": ""} == other | {"file": ""}
    assert "same student" in other["remarks"]


def test_breaking_a_fixed_setting_is_named_and_gains_nothing(mark):
    leak = {"columns": ["amount", "refunded"]}
    honest, *others = mark(answers(), answers(tp=50), answers(picks=leak), answers(seed=3))
    kept = [row["task 4 fixed settings kept"] for row in others]
    assert kept == [
        "no: “Payoff if found” is 50, not 0",
        "no: the table’s target or columns were changed",
        f"no: “Seed” is 3, not {student_seed('s1001')}",
    ]
    assert all(
        float(row["task 4 payoff seen"]) > float(honest["task 4 payoff seen"]) for row in others[:2]
    )
    fresh = "task 4 payoff on fresh rows"
    assert {row[fresh] for row in others} == {honest[fresh]}


def test_fresh_rows_show_who_tuned_to_the_test_rows(mark, tmp_path):
    """On noise every setting is worth the same, so the best of many is only the luckiest."""
    rng = np.random.default_rng(0)
    rows = np.c_[rng.normal(size=(200, 3)).round(3), rng.random(200) < 0.3]
    (tmp_path / "noise.csv").write_text(
        "a,b,c,y\n" + "\n".join(",".join(f"{v:g}" for v in r) for r in rows)
    )
    tries = [{"depth": d, "threshold": t} for d in (2, 4, 6, 9) for t in (0.2, 0.3, 0.4, 0.5)]
    tuned, untuned = [], []
    for seed in range(6):
        link = f"#lab?source=table-noise.csv&target=y&model=tree&seed={seed}"
        found = mark(
            *(saved_lab(**t) for t in tries), lesson=f"> Task: Win.\n> ![]({link})\n> Goal: mcc"
        )
        found = [row for row in found if row["task 1 drop"] != "undefined"]
        tuned.append(float(max(found, key=lambda r: float(r["task 1 mcc seen"]))["task 1 drop"]))
        untuned += [float(row["task 1 drop"]) for row in found]
    assert np.mean(tuned) > np.mean(untuned) + 0.05


def test_equal_settings_get_equal_marks_whatever_the_students_seed(mark):
    one, other = mark(answers("s1"), answers("s2"))
    assert one["task 4 payoff seen"] != other["task 4 payoff seen"]
    assert one["task 4 payoff on fresh rows"] == other["task 4 payoff on fresh rows"]


def test_a_saved_lab_answers_the_lessons_lab(mark):
    given = {"prevalence": 0.05, "rows": 400, "trees": 5, "threshold": 0.1}
    drawn = saved_lab(**given, drawn=True) | {"strokes": [[["positive", 1, 1]]]}
    plain, by_hand = mark(saved_lab(**given), drawn, lesson=CONTEST)
    seen = draw("lab", **given).numbers["payoff"]
    assert float(plain["task 1 payoff seen"]) == pytest.approx(seen, abs=1e-6)
    assert float(plain["task 1 payoff on fresh rows"]) == pytest.approx(seen, abs=0.1)
    assert float(plain["task 1 drop"]) != 0
    assert "drawn by hand" in by_hand["task 1 fixed settings kept"]
    [row] = mark(saved_lab(**given), lesson="![](#lab?hide=prevalence)")
    assert row["lab fixed settings kept"] == "no: “Share that is cracked” is 5%, not 2%"


def test_a_students_code_is_never_run(mark, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')\ndef resample(X, y, rng): return X, y"
    [row] = mark(saved_lab(code, strategy="own"), lesson=CONTEST)
    assert "never run" in row["remarks"] and row["task 1 payoff seen"] == ""
    assert not (tmp_path / "ran").exists()


def test_damaged_files_are_listed_and_the_rest_are_marked(mark):
    odd = [answers() | {"answers": [1]}, answers() | {"version": 2}, answers("\ud800")]
    *damaged, good = mark(EXAMPLE[:200], "", "[" * 100_000, "[]", None, *odd, EXAMPLE)
    assert len(damaged) == 8 and all(row["remarks"].startswith("Damaged") for row in damaged)
    assert good["task 2 right"] == "yes"


@pytest.mark.parametrize("wrong", [{"trees": 10**9}, {"threshold": [1]}, {"odd": 1}, {"fn": "nan"}])
def test_a_damaged_lab_costs_only_its_own_task(mark, wrong):
    [row] = mark(answers(**wrong))
    assert row["remarks"].startswith("Task 4: It cannot be marked.")
    assert (row["task 2 right"], row["task 4 payoff seen"]) == ("yes", "")


def test_what_a_student_wrote_stays_text_in_a_spreadsheet(mark):
    [row] = mark(answers("=HYPERLINK(1)", '@a,"b"\nc'))
    assert (row["student"], row["task 1 answer"]) == ("'=HYPERLINK(1)", '\'@a,"b"\nc')


def test_answers_follow_their_questions_through_an_edit(mark):
    text = FRAUD.read_text("utf-8")
    [row] = mark(EXAMPLE, lesson=text.replace("# Your turn", "> Task: A new one."))
    assert (row["task 1 answer"], row["task 3 right"]) == ("", "yes")
    [row] = mark(EXAMPLE, lesson=text.replace("One payment in fifty", "One in 50"))
    assert row["task 2 right"] == "yes" and "Task 2 was asked as" in row["remarks"]
    [row] = mark(EXAMPLE, lesson=CONTEST)
    assert "another lesson" in row["remarks"] and row["task 1 payoff seen"] == ""


def test_a_name_gives_one_seed_however_it_is_typed():
    assert student_seed("Élève 12-b") == student_seed(" eleve  12B") != student_seed("eleve 13b")
    assert student_seed(" ") is None
    assert len({student_seed(f"s{number}") for number in range(1000, 1030)}) >= 29


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("16% ± 1", ["16", "17 %", "0.15", "0,165"], ["18", "0.16%", "", "sixteen", "nan"]),
        ("0.62", ["0.624", ".62", "62%"], ["0.63", "62"]),
        ("1,250 +- 10", ["1250", "1,255", "1 245"], ["1.25", "1e99"]),
        ("-0.5", ["−0.5", "-0,52"], ["0.5"]),
    ],
)
def test_numbers_are_read_as_people_type_them(key, right, wrong):
    _, *parts = read_key(1, key)
    assert [answer for answer in right + wrong if is_right(answer, *parts)] == right
