"""What the reader makes of cells and columns: types, the target, and what to distrust."""

from pathlib import Path

import numpy as np
import pytest

from cart.data.table import AmbiguousTarget, TableError, parse_table, read_sheet, read_table
from cart.data.thyroid import thyroid

DATA = Path(__file__).parents[3] / "shared" / "data"
real_files = pytest.mark.skipif(not DATA.is_dir(), reason="the published files are absent")
LABELS = [int(i % 4 == 0) for i in range(40)]
NOISE = [i * 7 % 13 + 0.5 for i in range(40)]


def file(separator=";", **columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "\n".join(separator.join(map(str, row)) for row in rows).encode()


def notes(table):
    return "\n".join(table.notes)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1.234", "1.234.567"], [1234, 1234567]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1'234.5", "12,34,567.5"], [1234.5, 1234567.5]),
        (["−3", "(4)"], [-3, -4]),
        (["5-", "-$6"], [-5, -6]),
        (["12%", "7,5 %"], [0.12, 0.075]),
        (["16777216", "16777217"], [16777216, 16777217]),
    ],
)
def test_numbers_as_written(cells, values):
    assert parse_table(file(x=cells * 20, y=LABELS)).X[:2, 0].tolist() == values


def test_a_number_that_reads_two_ways_follows_the_file_and_is_noted():
    unsure = ["1.234", "987"] * 20
    table = parse_table(file(a=unsure, b=["0,5", "2,25"] * 20, y=LABELS))
    assert table.X[0].tolist() == [1234, 0.5]
    assert "'1.234' is read as 1234" in notes(table)
    assert "'1,234' is read as 1.234" in notes(parse_table(file(a=["1,234", "9"] * 20, y=LABELS)))
    assert parse_table(file(",", a=['"1,234"', "9"] * 20, y=LABELS)).X[0, 0] == 1234


@pytest.mark.parametrize("mark", ["", "?", "NA", "n/a", "NaN", "null", "-", "#DIV/0!", "inf"])
def test_missing_numbers(mark):
    table = parse_table(file(x=[mark] * 3 + NOISE[3:], y=LABELS))
    np.testing.assert_array_equal(table.X[:, 0], [np.nan] * 3 + NOISE[3:])
    assert "missing in 'x' (3)" in notes(table)


@pytest.mark.parametrize("word", ["broken", "1_0", "1e999", "1.2.3"])
@pytest.mark.parametrize("row", [0, 7, 39])
def test_a_stray_word_among_numbers_is_missing_and_named(word, row):
    table = parse_table(file(x=[*NOISE[:row], word, *NOISE[row + 1 :]], y=LABELS))
    assert np.flatnonzero(np.isnan(table.X)).tolist() == [row]
    assert f"'{word}' on line {row + 2}" in notes(table)


def test_recurring_words_make_a_category():
    table = parse_table(file(n=["10", "2", "11+", "?"] * 10, k=["None", "b"] * 20, y=LABELS))
    assert table.categories == {"n": ["2", "10", "11+"], "k": ["b", "None"]}
    np.testing.assert_array_equal(table.X[:4, 0], [1, 0, 2, np.nan])
    assert table.categorical.tolist() == [True, True]
    assert "'n' mixes 20 numbers with text" in notes(table)


def test_rows_without_a_label_are_left_out_and_listed():
    table = parse_table(file(x=NOISE, y=["1.0", "", "?", *LABELS[3:]]))
    assert table.X[:, 0].tolist() == [NOISE[0], *NOISE[3:]]
    assert table.y.tolist() == [1, *LABELS[3:]]
    assert "2 rows with no label: lines 3 and 4" in notes(table)


def test_choosing_target_and_positive():
    sheet = read_sheet(file(Grade=["a", "b", "c", "a"] * 10, x=np.arange(40) / 3, y=LABELS))
    assert (sheet.names, sheet.rows) == (["Grade", "x", "y"], 40)
    assert sheet.preview(1) == [["a", "0.0", "1"]]
    assert sheet.choices() == {"Grade": {"a": 20, "b": 10, "c": 10}, "y": {"0": 30, "1": 10}}
    assert sheet.table(positive=0).y.sum() == 30
    for target in ("grade", 1, "1"):
        table = sheet.table(target, "B")
        assert (table.y.sum(), table.positive, table.negative) == (10, "b", "not b")
    with pytest.raises(AmbiguousTarget, match=r"'a' \(20\), 'b' \(10\) and 'c'") as raised:
        sheet.table("Grade")
    assert raised.value.choices == sheet.choices()
    for options, cause in [
        ({"target": "z"}, "no column 'z'"),
        ({"target": "x"}, "40 different values"),
        ({"positive": "maybe"}, "no value 'maybe'"),
        ({"columns": ["y"]}, "'y' is the target"),
        ({"columns": []}, "at least one"),
    ]:
        with pytest.raises(TableError, match=cause):
            sheet.table(**options)


def test_targets_that_are_not_clear_cut():
    assert parse_table(file(x=NOISE, y=["No", "Yes"] * 20)).positive == "Yes"
    with pytest.raises(AmbiguousTarget, match="equally common"):
        parse_table(file(x=NOISE, y=["cat", "dog"] * 20))
    with pytest.raises(AmbiguousTarget, match="'isFraud' is named like one"):
        parse_table(file(x=NOISE, isFraud=LABELS, abroad=LABELS[::-1]), positive=1)
    with pytest.raises(TableError, match="only one class, 'no'"):
        parse_table(file(x=NOISE, y=["no"] * 40))


def test_useless_columns_are_set_aside_and_can_be_brought_back():
    useless = {
        "n": range(1, 41),
        "customerId": [900 + 17 * i for i in range(40)],
        "name": [f"p{i}" for i in range(40)],
        "same": [5] * 40,
        "void": [""] * 40,
    }
    sheet = read_sheet(file(**useless, paid=[100 + 13 * i for i in range(40)], x=NOISE, y=LABELS))
    table = sheet.table()
    assert (table.set_aside, table.columns) == (list(useless), ["paid", "x"])
    assert all(f"Set aside '{name}'" in notes(table) for name in useless)
    chosen = sheet.table(columns=["x", "n"])
    assert chosen.X[:2].tolist() == [[0.5, 1], [7.5, 2]]
    assert chosen.set_aside == list(useless)[1:]
    with pytest.raises(TableError, match="No feature is left"):
        parse_table(file(same=[5] * 40, y=LABELS))


def test_a_lone_feature_is_not_mistaken_for_row_numbers():
    assert parse_table(b"x,y\n0,0\n1,0\n2,0\n3,1\n").X.tolist() == [[0], [1], [2], [3]]


def test_leaks_are_kept_and_pointed_out():
    rng = np.random.default_rng(0)
    y = (np.arange(1000) % 10 == 0).astype(int)
    leaks = {
        "copy": np.where(y, "bad", "good"),
        "refund": y * 100 + rng.random(1000),
        "one_cause": y * (rng.random(1000) < 0.3),
        "closed_at": np.where(y, "", rng.random(1000).astype(str)),
    }
    honest = {"strong": 3 * y + rng.normal(size=1000), "noise": rng.integers(0, 50, 1000)}
    table = parse_table(file(**leaks, **honest, y=y))
    assert table.giveaways == list(leaks)
    assert table.columns == [*leaks, *honest]


def test_thyroid():
    table = thyroid()
    assert (table.X.shape, table.y.sum(), table.giveaways) == ((3163, 25), 151, [])
    assert np.isnan(table.X[:, table.columns.index("TSH")]).sum() == 468


@real_files
def test_ai4i():
    with pytest.raises(AmbiguousTarget, match="Machine failure"):
        read_table(DATA / "ai4i2020.csv")
    table = read_table(DATA / "ai4i2020.csv", target="Machine failure")
    assert (len(table.y), table.y.sum()) == (10_000, 339)
    assert table.set_aside == ["UDI", "Product ID"]
    assert table.categories == {"Type": ["H", "L", "M"]}
    assert table.giveaways == ["TWF", "HDF", "PWF", "OSF", "RNF"]


@real_files
def test_seismic_bumps():
    table = read_table(DATA / "seismic-bumps.csv")
    assert (table.X.shape, table.y.sum()) == ((2584, 15), 170)
    assert (len(table.set_aside), table.categorical.sum()) == (3, 4)


@real_files
def test_ann_train():
    with pytest.raises(AmbiguousTarget, match=r"'1' \(93\)"):
        read_table(DATA / "ann-train.data")
    table = read_table(DATA / "ann-train.data", positive="1")
    np.testing.assert_array_equal(table.X, np.loadtxt(DATA / "ann-train.data")[:, :-1])
    assert (len(table.y), table.y.sum()) == (3772, 93)
