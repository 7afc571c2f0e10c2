"""One table, saved in many ways, gives the same numbers or a question."""

import random

import numpy as np
import pytest

from gdviz.common.errors import InputError
from gdviz.common.interrupt import Cancelled, watched_by
from gdviz.files.tables import (
    Ambiguous,
    Selection,
    TableOptions,
    body,
    parse_table,
    read_table,
    select,
    suggest,
)

POINTS = [[1.5, 4], [2.5, 6], [-4, 1900]]
ROWS = "1.5,4\n2.5,6\n-4,1900\n"
NAMED = "name,x,y\na,1.5,4\nb,2.5,6\nc,-4,1900\n"


def points(table, x="x", y="y"):
    dataset = select(table, Selection(y, (x,), task="regression")).dataset
    return np.column_stack([dataset.x, dataset.y]).tolist()


def read(text, x="x", y="y", **options):
    return points(parse_table(text, "pasted", TableOptions(**options)), x, y)


SPELLINGS = {
    "clean": "x,y\n" + ROWS,
    "windows line ends": "x,y\r\n1.5,4\r\n2.5,6\r\n-4,1900",
    "old mac line ends": "x,y\r1.5,4\r2.5,6\r-4,1900\r",
    "doubled line ends": "x,y\r\r\n1.5,4\r\r\n2.5,6\r\r\n-4,1900\r\r\n\x1a",
    "semicolons": " X ; Y \n1,5;4\n2,5;6\n-4;1.900\n",
    "tabs and decimal commas": "x\ty\n1,5\t4\n2,5\t6\n-4\t1 900\n",
    "spaces and decimal commas": "x y\n1,5 4,0\n2,5 6,0\n-4,0 1900,0\n",
    "quoted decimal commas": 'x,y\n"1,5",4\n"2,5",6\n-4,1900\n',
    "thousands": 'x,y\n1.5,4\n2.5,6\n-4,"1,900"\n',
    "money": 'x,y\n$1.50 ,4%\n$2.50 ,6%\n($4.00),"1,900%"\n',
    "units in cells": "x,y\n1.5 kg,4\n2.5 kg,6\n-4 kg,1900\n",
    "spaces after commas": '"x", "y"\n1.5, 4\n2.5, 6\n-4, "1900"\n',
    "trailing separators": "x,y,\n1.5,4,\n2.5,6,\n-4,1900,\n,,\n,,\n",
    "trailing separators in the rows alone": "x,y\n1.5,4,\n2.5,6,\n-4,1900,\n",
    "a margin": ",,\n,x,y\n,1.5,4\n,2.5,6\n,-4,1900\n",
    "sep line": "sep=;\nx;y\n1,5;4\n2,5;6\n-4;1900\n",
    "title": "Lab 3, results\n\nx,y\n" + ROWS,
    "title with no gap": "Lab 3, results\nx,y\n" + ROWS,
    "padded title": "Results,\n2024,\nx,y\n" + ROWS,
    "title of as many words": "My results\nx y\n1.5 4\n2.5 6\n-4 1900\n",
    "title with numbers": "Lab 3 of 12 in 2024\nx y\n1.5 4\n2.5 6\n-4 1900\n",
    "details": "Author,Kim\nRows,3\nRun,7\nGain,2.5\nTemp,20\n\nx,y\n" + ROWS,
    "details with no gap": "Rows,3\nx,y\n" + ROWS,
    "padded details": "Rows,3,\nRun,7,\n" + NAMED,
    "comments": "# made 1, 2\n# by, hand\nx,y\n1.5,4\n#9,9\n2.5,6\n-4,1900\n# end\n",
    "commented header": "# notes\n# x y\n1.5e0 4\n2.5 6 # checked\n-4 1.9e3\n",
    "numbered rows": "#,x,y\n1,1.5,4\n2,2.5,6\n3,-4,1900\n",
    "tagged rows": "id,x,y\n#1,1.5,4\n#2,2.5,6\n#3,-4,1900\n",
    "percent first": "% fat,x,y\n1,1.5,4\n2,2.5,6\n3,-4,1900\n",
    "units row": "x,y\nmm,kg\n" + ROWS,
    "bracketed units": "name,x,y\n,[furlong],(1/s)\n" + NAMED[9:],
    "unusual units": "x,y\nfurlongs,bushels\n" + ROWS,
    "group row": ",Measured,\n" + NAMED,
    "repeated header": "x,y\n1.5,4\n\nPart two\nx,y\n2.5,6\n-4,1900\n",
    "section title": "name,x,y\na,1.5,4\n\nGroup B,treated,\nb,2.5,6\nc,-4,1900\n",
    "counts above the header": "3 2\nx y\n1.5 4\n2.5 6\n-4 1900\n",
    "footnotes": "x,y\n" + ROWS + "\nSource: survey, 2020, page 3\n* estimated\n",
    "second table": "x,y\n" + ROWS + "\nslope,intercept\n2,1\n",
    "second table with swapped columns": "x,y\n" + ROWS + "y,x\n2,1\n",
    "R write.table": '"x" "y"\n"1" 1.5 4\n"2" 2.5 6\n"3" -4 1900\n',
    "R write.table with commas": '"x","y"\n"1",1.5,4\n"2",2.5,6\n"3",-4,1900\n',
    "R write.csv2": '"";"x";"y"\n"a b";1,5;4\n"c";2,5;6\n"d";-4;1900\n',
    "R console": "     x    y\n1  1.5    4\n2  2.5    6\n7 -4.0 1900\n",
    "aligned": "home town   x    y\nNew York    1.5  4\nOslo        2.5  6\nSan Jose    -4   1900",
    "markdown": "```\n| x | y |\n|---|--:|\n| 1.5 | 4 |\n| 2.5 | 6 |\n| -4 | 1900 |\n```\n",
    "missing values": "x,y\nNA,1\n1.5,4\n?,2\n3,\n2.5,6\n#DIV/0!,3\n-,4\n-4,1900\n5,nan\n",
    "stray text first": "x,y\nabout 7,1\n" + ROWS + "inf,3\n",
    "quoted line breaks": 'x,note,y\n1.5,"one\ntwo, 3",4\n2.5,"say ""hi""",6\n-4,5" pipe,1900\n',
    "a line break in the header": '"first\nname",x,y\n' + NAMED[9:],
    "short rows": "x,y,note\n1.5,4\n2.5,6,odd\n-4,1900\n",
    "a row too long": "x,y\n1.5,4\n7,5,3\n2.5,6\n-4,1900\n",
    "a spaced row too short": "w x y\n0 1.5 4\n7 3\n0 2.5 6\n0 -4 1900\n",
    "times": "when,x,y\n1 Jan 2020 10:00,1.5,4\n2 Jan 2020 10:00,2.5,6\n3 Jan 2020 9:00,-4,1900",
    "total": NAMED + "Total,0,1910\n",
    "summaries": NAMED + "\nMean:,0,636.7\nSD,3.5,1094\nMax,2.5,1900\n",
    "subtotals": "name,x,y\na,1.5,4\nb,2.5,6\nSubtotal,4,10\nc,-4,1900\nGrand Total,0,1910\n",
    "total on top": "name,x,y\nTotal,0,1910\n" + NAMED[9:],
    "total among numbers": "id,x,y\n1,1.5,4\n2,2.5,6\n3,-4,1900\nTOTAL,0,1910\n",
    "total with no label": "x,y\n" + ROWS + "0,1910\n",
    "total in any language": NAMED + "Yhteensä,0,1910\n",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_give_the_same_points(spelling):
    assert read(SPELLINGS[spelling]) == POINTS


@pytest.mark.parametrize(
    "text", [ROWS, "Results\n\n" + ROWS, "  1.5   4\n  2.5\t6\n -4  1900", "1,5;4\n2,5;6\n-4;1900"]
)
def test_without_a_header_no_row_is_lost(text):
    assert read(text, "1", "2") == POINTS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "table.txt"
    path.write_bytes(f"Größe,€\n{ROWS}".encode(encoding))
    assert points(read_table(path), "größe", "€") == POINTS


@pytest.mark.parametrize(
    "rows",
    [
        "Al,1,3\nBo,2,5\nMax,4,8\n",
        "Shell,1,3\nTotal,2,5\nBP,4,8\n",
        "Up,1,3\nJaws,2,5\nTotal Recall,4,8\n",
        "average,1,3\ngood,2,5\naverage,4,8\n",
        "a,1,2\nb,2,4\nc,3,6\nd,6,12\n",
    ],
)
def test_rows_that_only_resemble_totals_stay(rows):
    assert len(read("name,x,y\n" + rows)) == rows.count("\n")


def test_years_name_columns():
    table = parse_table("Output\ncountry,2015,2016\nA,1.5,4\nB,2.5,6\nC,-4,7\n", "t")
    assert points(table, "2016", "2") == [[4, 1.5], [6, 2.5], [7, -4]]


def test_a_first_row_that_may_be_names_is_asked_about():
    text = "0,1\n0.5,2.5\n1.5,3.5\n"
    with pytest.raises(Ambiguous, match="--no-header") as raised:
        read(text, "1", "2")
    assert (raised.value.option, list(raised.value.choices)) == ("header", [True, False])
    assert read(text, "1", "2", header=False)[0] == [0, 1]
    assert read(text, "0", "1", header=True)[0] == [0.5, 2.5]


def test_a_slip_in_the_first_row_does_not_make_it_a_header():
    text = "oops,0.5\n" + ROWS
    with pytest.raises(Ambiguous):
        read(text, "1", "2")
    assert read(text, "1", "2", header=False) == POINTS


@pytest.mark.parametrize(("cell", "as_point"), [("1,250", 1250), ("1.250", 1.25)])
def test_a_doubtful_mark_is_asked_about_only_where_it_matters(cell, as_point):
    text = f"x;y;z\n1;{cell};5\n2;7;6\n"
    with pytest.raises(Ambiguous, match=f"`{cell}` in column `y`.*--decimal") as raised:
        read(text)
    assert raised.value.choices["."] == f"Decimal point: {cell.replace(',', '')}"
    assert read(text, y="z") == [[1, 5], [2, 6]]
    assert read(text, decimal="point")[0][1] == as_point
    assert read(text, decimal=",")[0][1] == {1250: 1.25, 1.25: 1250}[as_point]


def test_a_mark_far_down_the_file_settles_the_cells_above():
    text = "x;y\n" + "1.250;1\n" * 9_000 + "2,5;2\n"
    assert read(text)[::9_000] == [[1250, 1], [2.5, 2]]


def test_one_slip_does_not_turn_thousands_into_fractions():
    text = "x,y\n" + '0.5,"1,250"\n' * 40 + '0.5,"1,25"\n'
    with pytest.raises(Ambiguous):
        read(text)


def test_other_units_and_scales_are_not_mixed_in():
    assert read("x,y\n" + "2 kg,1\n" * 9 + "300 g,1\n") == [[2, 1]] * 9
    assert read("x,y\n10%,1\n20%,2\n0.3,3\n") == [[10, 1], [20, 2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n\n", "empty"),
        ("x,y\n", "no rows"),
        ('x,y,z\n1,2,"a\n3,4,b\n5,6,c\n', "quote that opens on line 2"),
        ('z,x,y\na,0,1\n",1,2\n",3,4\n', "quote that opens on line 3"),
        ("x,y\n1,5,4\n3,5,6\n4,5,9\n", "2 names but the rows have 3"),
        ("\0\1\2\3" * 100, "neither text nor a workbook"),
        ("1" * 400_000, "a line is over the limit"),
        ("1," * 3_000, "columns is over the limit"),
    ],
    ids=range(8),
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_too_many_rows_are_refused_without_reading_on(monkeypatch):
    monkeypatch.setattr(body, "MAX_ROWS", 1_000)
    progress = []
    with watched_by(progress.append), pytest.raises(InputError, match="limit of 1,000 rows"):
        parse_table("x,y\n" + "1,2\n" * 500_000, "t")
    assert max(filter(None, progress), default=0) < 0.1


def test_a_missing_file_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_table(tmp_path / "absent.csv")


def test_reading_can_be_cancelled_halfway():
    def cancel(progress):
        if progress and progress > 0.2:
            raise Cancelled

    with watched_by(cancel), pytest.raises(Cancelled):
        parse_table("x,y\n" + "1,2\n" * 50_000, "t")


@pytest.mark.parametrize("form", ["%.17g", "%+.17e"])
def test_many_blocks_are_read_to_the_last_bit(tmp_path, form):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(12_000, 2)) * 10.0 ** rng.integers(-30, 30, (12_000, 2))
    np.savetxt(tmp_path / "t.csv", values, form, ",", header="x,y")
    assert points(read_table(tmp_path / "t.csv")) == values.tolist()


def test_damaged_text_gives_a_dataset_or_a_message():
    rng = random.Random(0)
    pieces = [*',;\t|"\n\r #-.%$()e0\0²', "NA", "Total", "1e999", "\n\n", "2015"]
    accepted = 0
    for _ in range(600):
        text = rng.choice(list(SPELLINGS.values()))
        for _ in range(rng.randint(1, 5)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 1, 5]) :]
        try:
            table = parse_table(text, "t")
            imported = select(table, suggest(table, most=2))
        except InputError:
            continue
        accepted += 1
        accounted = len(imported.dataset) + sum(imported.dropped.values())
        assert accounted == table.rows + sum(table.set_aside.values()), text
    assert accepted > 300
