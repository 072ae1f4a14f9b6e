"""Values are read as they were meant, and a table saved in any everyday way gives one result."""

import io
import subprocess
import sys
import zipfile
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
import xlwt

from cart.data.table import (
    MAX_ROWS,
    AmbiguousTarget,
    Question,
    TableError,
    parse_table,
    read_sheet,
    workbook,
)
from cart.evaluate.comparison import compare

ROWS = 60
LABELS = [int(i % 5 == 0) for i in range(ROWS)]
NOISE = [i * 7 % 13 + 0.5 for i in range(ROWS)]
DAYS = [datetime(2025, 11, 1) + timedelta(days=i * 37 % 101) for i in range(ROWS)]
FRAME = pd.DataFrame(
    {
        "due": DAYS,
        "amount": [round(987.125 + 311.25 * (i * 11 % 23), 3) for i in range(ROWS)],
        "dose": [np.nan if i % 9 == 4 else x for i, x in enumerate(NOISE)],
        "city": [["New York", "Oslo", "Zürich"][i % 3] for i in range(ROWS)],
        "late": ["yes" if label else "no" for label in LABELS],
    }
)


def file(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def column(cells, **options):
    """The table whose first feature repeats these cells."""
    return parse_table(file(v=(cells * ROWS)[:ROWS], x=NOISE, y=LABELS), **options)


def csv(frame=FRAME, **options):
    return frame.to_csv(**{"index": False} | options).encode(options.get("encoding", "utf-8"))


def book(engine="openpyxl", startrow=0, **sheets):
    out = io.BytesIO()
    with pd.ExcelWriter(out, engine=engine) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, startrow=startrow)
    return out.getvalue()


def xls():
    out, written = io.BytesIO(), xlwt.Workbook()
    sheet, as_date = written.add_sheet("data"), xlwt.easyxf(num_format_str="DD/MM/YYYY")
    for i, row in enumerate([list(FRAME), *FRAME.itertuples(index=False)]):
        for j, cell in enumerate(row):
            if cell == cell:
                sheet.write(i, j, cell, as_date if j == 0 else xlwt.Style.default_style)
    written.save(out)
    return out.getvalue()


def arff():
    kinds = ["date 'yyyy-MM-dd'", "NUMERIC", "real", "{'New York', Oslo, Zürich}", "{no,yes}"]
    head = "".join(
        f"@ATTRIBUTE\t'{name}' {kind}\n" for name, kind in zip(FRAME, kinds, strict=True)
    )
    rows = FRAME.to_csv(index=False, header=False, na_rep="?").replace("New York", "'New York'")
    return f"% Bills, by city\n@RELATION bills\n\n{head}\n@DATA\n% rows\n{rows}".encode()


def keel():
    frame = FRAME[["late", *FRAME.columns[:-1]]]
    head = "@attribute late{no, yes}\n" + "".join(f"@attribute {n} real [0, 9]\n" for n in frame)
    head = head.replace("@attribute late real [0, 9]\n", "")
    rows = frame.to_csv(index=False, header=False, na_rep="<null>").replace(",", ", ")
    return f"@relation bills\n{head}@inputs due, amount\n@outputs late\n@data\n{rows}".encode()


def write_table(names):
    text = FRAME.set_axis(names).to_csv(sep=" ", na_rep="NA", index_label=False)
    return text.encode()


SPELLINGS = [
    *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d.%m.%y", "%m/%d/%y", "%d-%m-%Y", "%Y/%m/%d", "%Y%m%d"),
    *("%b %d, %Y", "%d %B %Y", "%d-%b-%y", "%d%b%Y", "%A, %B %d, %Y", "%a %b %d %H:%M:%S %Y"),
    *("%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S.%f", "%m/%d/%Y %I:%M %p", "%Y.%m.%d"),
    *("%d/%b/%Y:%H:%M:%S +0000", "%Y%m%dT%H%M%S", "%d/%m/%Y %H.%M.%S", "%a %m/%d/%Y %I %p"),
    *("%Y-%m-%d 01:30+01:30", "%a, %d %b %Y %H:%M:%S GMT", "%Y年%m月%d日"),
]
SHUFFLED = np.random.default_rng(0).permutation(900)[:ROWS]
WAYS = {
    **{spelling: lambda s=spelling: csv(date_format=s) for spelling in SPELLINGS},
    "continental": lambda: csv(sep=";", decimal=",", date_format="%d.%m.%Y", encoding="cp1252"),
    "unicode text": lambda: csv(sep="\t", encoding="utf-16"),
    "index": lambda: csv(FRAME.set_axis(SHUFFLED), index=True),
    "index, saved twice": lambda: csv(pd.read_csv(io.BytesIO(csv(index=True))), index=True),
    "write.table": lambda: write_table(range(1, ROWS + 1)),
    "write.table, shuffled": lambda: write_table(SHUFFLED),
    "xlsx": lambda: book(data=FRAME),
    "xlsx, lower down, with an empty sheet": lambda: book(startrow=3, a=pd.DataFrame(), b=FRAME),
    "ods": lambda: book("odf", data=FRAME),
    "xls": xls,
    "arff": arff,
    "keel": keel,
}


@pytest.mark.parametrize("way", WAYS)
def test_one_table_saved_in_every_way(way):
    table = parse_table(WAYS[way]())
    days = [(day - datetime(1970, 1, 1)).days for day in DAYS]
    expected = np.column_stack([days, FRAME.amount, FRAME.dose, np.arange(ROWS) % 3])
    np.testing.assert_array_equal(table.X, expected)
    assert (table.y.tolist(), table.positive) == (LABELS, "yes")
    assert [*table.columns, table.target] == list(FRAME)
    assert table.categories == {"city": ["New York", "Oslo", "Zürich"]}
    assert (table.date_columns, table.group, table.time) == (["due"], None, None)


def test_compare_gives_one_result():
    tables = [parse_table(WAYS[way]()) for way in ("%d/%m/%Y", "%b %d, %Y", "xlsx")]
    first, *rest = (compare(t.X, t.y, t.categorical, folds=2, trees=3).as_dict() for t in tables)
    assert rest == [first, first]


def days(*dates):
    return [(date.fromisoformat(text) - date(1970, 1, 1)).days for text in dates]


def test_day_and_month_in_doubt_are_asked_for():
    cells = ["01/01/2026", "03/04/2026", "02/01/2026"]
    with pytest.raises(Question, match="'03/04/2026' could be") as raised:
        column(cells)
    assert raised.value.argument == "dates"
    assert raised.value.options == {"day-first": "3 April 2026", "month-first": "4 March 2026"}
    assert [column(cells, dates=order).X[1, 0] for order in raised.value.options] == days(
        "2026-04-03", "2026-03-04"
    )
    assert column(cells, columns=["x"]).columns == ["x"]  # no question about a column not in use
    with pytest.raises(TableError, match="dates must be one of"):
        column(cells, dates="european")


def test_one_cell_or_another_column_settles_the_order():
    unsure = ["03/04/2026", "02/01/2026"] * 30
    assert column([*unsure[:-1], "04/13/2026"]).X[0, 0] == days("2026-03-04")[0]
    both = file(a=unsure, b=["13/04/2026", "01/02/2026"] * 30, y=LABELS)
    assert parse_table(both).X[0, 0] == days("2026-04-03")[0]
    with pytest.raises(TableError, match="'13/04/2026' with dates like '04/13/2026'"):
        column(["13/04/2026", "04/13/2026"])


def test_a_short_year_in_front_is_not_taken_for_a_day():
    cells = [f"{day:%y-%m-%d}" for day in DAYS]
    with pytest.raises(Question, match="year-first"):
        column(cells)
    assert column(cells, dates="year-first").X[0, 0] == days("2025-11-01")[0]


def test_times_months_and_gaps():
    assert column(["6:00", "12:00 AM", "6:00:00 pm"]).X[:3, 0].tolist() == [0.25, 0, 0.75]
    assert column(["2026-03", "Jan 2026", "02/2026"]).X[:3, 0].tolist() == days(
        "2026-03-01", "2026-01-01", "2026-02-01"
    )
    abroad = ["1. März 2026", "1 mars 2026", "1 de marzo de 2026", "Mar-26", "March 1st, 2026"]
    assert column([*abroad, "2026-04"]).X[:5, 0].tolist() == days("2026-03-01") * 5
    table = column(["", "NaT", "soon", *(f"{day:%d %b %Y}" for day in DAYS)])
    assert np.flatnonzero(np.isnan(table.X[:, 0])).tolist() == [0, 1, 2]
    assert any("'soon' on line 4" in note for note in table.notes)


@pytest.mark.parametrize(
    "cells",
    [
        ["May", "June"],
        ["1-2", "3-5"],
        ["1.2.3", "1.2.10"],
        ["2019.5", "2020.1"],
        ["20190101", "20191399", "20190102"],
        ["Mark 12", "Marta 13"],
        ["2019-20", "2020-21"],
    ],
    ids=str,
)
def test_what_only_resembles_dates(cells):
    assert column(cells).date_columns == []


def test_the_choice_of_sheet():
    data = book(Notes=pd.DataFrame({"about": ["Bills"]}), Bills=FRAME)
    with pytest.raises(Question, match="'Notes' and 'Bills'") as raised:
        parse_table(data)
    assert raised.value.argument == "sheet"
    assert raised.value.options == {"Notes": "2 rows", "Bills": "61 rows"}
    for sheet in ("bills", 2):
        assert parse_table(data, sheet=sheet).y.tolist() == LABELS
    assert read_sheet(data, "Bills").sheets == ["Notes", "Bills"]
    with pytest.raises(TableError, match="no sheet 'Bill'"):
        parse_table(data, sheet="Bill")
    with pytest.raises(TableError, match="not a workbook"):
        parse_table(csv(), sheet="Bills")


def test_a_workbook_names_its_own_row_numbers():
    frame = pd.DataFrame({"x": NOISE, "y": [None, *LABELS[1:]]})
    assert any("no label: line 5" in note for note in parse_table(book(startrow=3, a=frame)).notes)


def test_a_workbook_has_the_same_limits_and_one_more(monkeypatch):
    with pytest.raises(TableError, match="201 columns; the limit"):
        read_sheet(book(wide=pd.DataFrame(np.ones((3, 201)))))
    with pytest.raises(TableError, match="cannot be read as a workbook"):
        read_sheet(book(data=FRAME)[:2000])
    padded = io.BytesIO(book(data=FRAME))
    with zipfile.ZipFile(padded, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 2**20)
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(TableError, match="bytes when unpacked; the limit"):
        read_sheet(padded.getvalue())


def test_only_a_workbook_loads_its_library():
    code = (
        "import sys, cart.data.thyroid as t; t.thyroid(); print('python_calamine' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_sparse_arff():
    head = "@relation r\n@attribute a real\n@attribute b real\n@attribute c {no, yes}\n@data\n"
    table = parse_table((head + "{0 1.5, 2 yes}\n{1 2}\n{}\n").encode())
    assert (table.X.tolist(), table.y.tolist()) == ([[1.5, 0], [0, 2], [0, 0]], [1, 0, 0])
    with pytest.raises(TableError, match="Line 6 does not fit"):
        parse_table((head + "{7 1}\n").encode())


@pytest.mark.parametrize(
    ("late", "first"), [("1.215.434", 8310), ("1.215,5", 8310), ("1.5", 8.31), ("0.125", 8.31)]
)
def test_the_last_cell_can_decide_the_number_format(late, first):
    cells = [f"8.{310 + i}" for i in range(599)] + [late]
    assert parse_table(file(v=cells, y=LABELS * 10)).X[0, 0] == first


def test_limits_lie_beyond_the_numbers():
    below, half, most, above = column(["<0.5", "0.5", "90", "> 90"]).X[:4, 0]
    assert below < half < most < above
    assert column(["≤0,5", "2,5", "<0,5"]).X[:2, 0].tolist() == [0.25, 2.5]
    assert column(["<18", "18-65", ">65"]).categories == {"v": ["18-65", "<18", ">65"]}


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["NA", "ZA", "BW", ""], ["BW", "NA", "ZA"]),
        (["NA", "EU", "APAC"], ["APAC", "EU", "NA"]),
        (["Na", "Ca", "K", "Mg"], ["Ca", "K", "Mg", "Na"]),
        (["NA", "red", "blue"], ["blue", "red"]),
        (["NA", "M", "F"], ["F", "M"]),
        (["NA", "YES", "NO"], ["NO", "YES"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["AaBb", "aabb", "AABB"], ["AABB", "AaBb", "aabb"]),
        (["mW", "MW", "kW"], ["kW", "MW", "mW"]),
        (["M", "m", "F", "f"], ["F", "M"]),
        (["No", "NO", "no", "Yes"], ["No", "Yes"]),
    ],
    ids=str,
)
def test_codes_and_case(cells, labels):
    assert column(cells).categories["v"] == labels


def test_the_target_s_codes_and_case():
    assert len(parse_table(file(x=NOISE, y=["OK", "NG", "NA", "OK"] * 15)).y) == 45
    table = parse_table(file(x=NOISE, y=["AA", "Aa", "aa"] * 20), positive="Aa")
    assert table.y[:3].tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    "names",
    [
        [2019, 2020, 2021, 2022],
        [*range(2015, 2023), "closed"],
        ["closed", *range(2015, 2023)],
        [400.5, 410.2, 420.9, 431.1, 442.7, 450.3, "class"],
        [*range(4000, 3900, -4), "class"],
    ],
    ids=str,
)
def test_years_and_wavelengths_as_names(names):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(ROWS, len(names))), columns=names)
    frame[next((name for name in names if isinstance(name, str)), names[-1])] = LABELS
    sheet = read_sheet(csv(frame))
    assert (sheet.names, sheet.rows) == (list(map(str, names)), ROWS)


def test_rows_that_rise_are_not_a_header():
    rising = np.random.default_rng(0).random((ROWS, 8)).cumsum(axis=1)
    assert read_sheet(csv(pd.DataFrame(rising).assign(y=LABELS), header=False)).rows == ROWS


@pytest.mark.parametrize("word", ["count", "Total", "mean"])
def test_a_last_row_that_begins_like_a_total(word):
    # Sorted by label, so that the first rows do not show both.
    rows = "word,x,y\n" + "".join(f"w{i},{i % 17},{int(i > 590)}\n" for i in range(600))
    assert read_sheet(f"{rows}{word},3,1\n".encode()).rows == 601
    for summary in (f"{word},4765,9\n", f"{word},4765,\n", f"{word},4765,9\nAverage,8,0.015\n"):
        sheet = read_sheet((rows + summary).encode())
        assert (sheet.rows, sheet.choices()["y"]) == (600, {"0": 591, "1": 9})


def test_line_breaks_in_cells_are_not_rows():
    rows = MAX_ROWS // 20
    cell = b'"' + b"line\n" * 25 + b'"'
    assert read_sheet(b"note,x,y\n" + (cell + b",1,0\n") * rows).rows == rows


def test_a_rare_column_elsewhere_makes_the_target_a_question():
    even = ["yes", "no", "no"] * 19 + ["yes"] * 3
    for last in ("smoker", "result"):
        data = file(stroke=LABELS, x=NOISE, **{last: even})
        with pytest.raises(AmbiguousTarget, match="so could 'stroke'") as raised:
            parse_table(data)
        assert (raised.value.argument, set(raised.value.options)) == (
            "target",
            {"stroke", last, "x"},
        )
    assert parse_table(data, "stroke").y.tolist() == LABELS
    assert parse_table(data, columns=["stroke", "x"]).target == "result"
    with pytest.raises(AmbiguousTarget):
        parse_table(file(stroke=LABELS, x=NOISE, smoker=LABELS[::-1]))
    assert parse_table(file(smoker=LABELS, x=NOISE, outcome=LABELS[::-1])).target == "outcome"


def test_the_positive_value_as_a_question():
    with pytest.raises(Question) as raised:
        parse_table(file(x=NOISE, y=["cat", "dog"] * 30))
    assert raised.value.argument == "positive"
    assert raised.value.options == {"cat": "30 rows", "dog": "30 rows"}
