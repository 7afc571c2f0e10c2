"""Each kind of file that courses use gives the same examples as a clean table."""

import json

import numpy as np
import pytest

import gdviz
from gdviz.cli import main
from gdviz.common.errors import InputError
from gdviz.common.limits import OverLimit
from gdviz.files.tables import (
    Ambiguous,
    Selection,
    TableOptions,
    delimited,
    parse_table,
    read_table,
    select,
)

X, Y = [[1], [2], [4], [5], [7]], [3, 4.5, 8, 9, -14]
WIDE = [[1, 0], [2, 6], [4, 0], [5, 2.5], [7, 1]]
RECORDS = [{"a": a, "b": b, "y": y} for (a, b), y in zip(WIDE, Y, strict=True)]


def imported(text, *selection, **options):
    return select(parse_table(text, "t", TableOptions(**options)), Selection(*selection))


def lines(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


@pytest.mark.parametrize(
    "text",
    [
        "(1,3), (2,4.5), (4,8), (5,9) and (7,−14).",
        "(x, y)\n(1, 3)\n(2, 4.5)\n(4, 8)\n(5, 9)\n(7, -14)\n",
        "points = [(1, 3), (2, 4.5),  # measured\n (4, 8), (5, 9), (7, -14)]",
        "{{1, 3}, {2, 4.5}, {4, 8}, {5, 9}, {7, -14}}",
        "(1; 3), (2; 4,5), (4; 8), (5; 9), (7; -14)",
        r"\left(1,3\right),\left(2,4.5\right),\left(4,8\right),\left(5,9\right),\left(7,-14\right)",
        "[[  1.    3. ]\r\n [  2.    4.5]\r\n [  4.    8. ]\r\n [  5.    9. ]\r\n [  7.  -14. ]]",
        "Out[3]: array([[1.e+00, 3.], [2., 4.5], [4., 8.], [5., 9.], [7., -14.]], dtype=float32)",
        "import numpy as np\nx = np.array([1, 2, 4,\n 5, 7]).reshape(-1, 1)\n"
        "y = [3, 4.5, 8, 9, -14]",
        "y <- c(3, 4.5, 8, 9, -14)\nx <- c(1, 2, 4, 5, 7)",
        "x = [1 2 4 ...\n 5 7]'; y = [3; 4.5; 8; 9; -14]; % data",
        "A = [1 2 4 5 7; 3 4.5 8 9 -14]';",
        "A = [\n1 3\n2 4.5\n4 8\n5 9\n7 -14\n];",
        "A =\n\n   1.0e+01 *\n\n  0.1 0.3\n  0.2 0.45\n  0.4 0.8\n  0.5 0.9\n  0.7 -1.4\n",
        ">> A\n\nA =\n\n  Column 1\n\n1\n2\n4\n5\n7\n\n  Column 2\n\n3\n4.5\n8\n9\n-14\n",
        "x =\n\n Columns 1 through 3\n\n 1 2 4\n\n Columns 4 through 5\n\n 5 7\n\n"
        "y =\n\n3 4.5 8 9 -14",
        "x: 1, 2, 4, 5, 7\ny: 3, 4.5, 8, 9, -14",
        "x 1 2 4 5 7\ny 3 4.5 8 9 -14",
        "x y x y\n1 3 5 9\n2 4.5 7 -14\n4 8",
        "Table 3\nx;y;;X;Y;;x;y\n1;3;;4;8;;7;-14\n2;4,5;;5;9;;;\n",
        "x=1, y=3\nx=2, y=4.5\nx=4, y=8\nx=5, y=9\nx=7, y=-14.",
        "x_1 = 1, y_1 = 3; x_2 = 2, y_2 = 4.5; x_3 = 4, y_3 = 8; x_4 = 5, y_4 = 9; x_5=7, y_5=-14",
        "\n".join(f"(x^{{({i})}}, y^{{({i})}}) = ({X[i][0]}, {Y[i]})" for i in range(5)),
        "x 1 2 4\ny 3 4.5 8\n\nx 5 7\ny 9 -14",
        "> x\n[1] 1 2 4 5 7\n> y\n[1] 3.0 4.5 8.0\n[4] 9.0 -14.0\n",
        "A(1, 3), B(2, 4.5), C(4, 8), D(5, 9), E(7, -14)",
        "((1), 3), ((2), 4.5), ((4), 8), ((5), 9), ((7), -14)",
        "A = [1 3,\n2 4.5,\n4 8,\n5 9,\n7 -14]",
        "y_train = [3, 4.5, 8, 9, -14]\nx_train = [1, 2, 4, 5, 7]",
        "i 1 2 3 4 5\nx_i 1 2 4 5 7\ny_i 3 4.5 8 9 -14",
        "df = pd.DataFrame({\n 'hours slept': [1, 2, 4, 5, 7],\n 'y': [3, 4.5, 8, 9, -14],\n})",
        "d <- data.frame(y = c(3, 4.5, 8, 9, -14), x = c(1, 2, 4, 5, 7))",
        "x,1,2,4,5,7\ny,3,4.5,8,9,-14\nTotal,4,6.5,12,14,-7",
        "x,y\n(1,3)\n(2,4.5)\n(4,8)\n(5,9)\n(7,-14)",
        "In [3]: print(a)\nThe data\n[[1 3]\n [2 4.5]\n [4 8]\n [5 9]\n [7 -14]]",
        "Table 3\nHours studied 1 2 4 5 7\nScore 3 4.5 8 9 -14",
        "Hours;1;2;4;5;7\nScore;3;4,5;8;9;-14",
        "| x | 1 | 2 | 4 | 5 | 7 |\n|---|---|---|---|---|---|\n| y | 3 | 4.5 | 8 | 9 | -14 |",
        "\\begin{tabular}{c|ccccc}\n$x$ & 1 & 2 & 4 & 5 & 7 \\\\ \\hline\n"
        "$y$ & 3 & 4.5 & 8 & 9 & $-14$\n\\end{tabular}",
        "'a, b','y'\n'1','3'\n'2','4.5'\n'4','8'\n'5','9'\n'7','-14'",
        "'x' 'y'\n'1' '3'\n'2' '4.5'\n'4' '8'\n'5' '9'\n'7' '-14'",
        "     [,1] [,2]\n[1,]    1  3.0\n[2,]    2  4.5\n[3,]    4  8.0\n[4,] 5 9.0\n[5,] 7 -14.0",
    ],
)
def test_one_feature_in_many_spellings(text):
    data = imported(text).dataset
    assert (data.x.tolist(), data.y.tolist()) == (X, Y)


@pytest.mark.parametrize(
    "text",
    [
        "3 1:1\n4.5 1:2 2:6\n8 1:4 \n9 1:5 2:2.5\n-14 1:7 2:1e0\n",
        "\ufeff# zero-based\r\n3 qid:1 0:1 # a\r\n4.5\t0:2\t1:6\r\n8 0:4\r\n"
        "9 0:5 1:2.5\r\n-14 0:7 1:1",
        "% A note, with 1, 2\n@RELATION r\n@ATTRIBUTE 'a b'\tREAL\n@attribute id string\n"
        "@attribute b integer [0,6]\n@attribute z numeric\n@DATA\n1,'it\\'s, so',0,3\n% c\n"
        "2, b, 6, 4.5\n{0 4, 3 8}\n5\tc\t2.5\t9\n7,d,1,-14 % last\n?,e,1,1\n",
        "z\tw\ta\tb\ncontinuous\tc\tc\tc\nclass\tmeta\t\t\n3\t9\t1\t0\n4.5\t1\t2\t6\n8\t1\t4\t0\n"
        "9\t1\t5\t2.5\n-14\t1\t7\t1\n",
        "Title\n\nz;a;b\nc;c;c\nclass;;\n3;1;0\n4.5;2;6\n8;4;0\n9;5;2.5\n-14;7;1\n;;\n",
        "\n".join(f"$x^{{({i})}} = {WIDE[i]}^T$, $y^{{({i})}} = {Y[i]}$" for i in range(5)),
        json.dumps(RECORDS, indent=2),
        f"```json\n// five rows\n{json.dumps(RECORDS)}\n```\n",
        f"rows = {RECORDS}",
        "\r\n".join(map(json.dumps, [*RECORDS, {"a": None, "y": 1}])),
        json.dumps({"n": 5, "rows": [{"y": y, "x": x} for x, y in zip(WIDE, Y, strict=True)]}),
        json.dumps({"name": "a, b", "x": WIDE, "y": Y}),
        json.dumps({name: {i: RECORDS[i][name] for i in range(5)} for name in "aby"}),
        json.dumps(dict(enumerate(RECORDS))),
        json.dumps({"columns": [*"aby"], "data": [list(row.values()) for row in RECORDS]}),
        "cC#z,mC#w,C#a,b\n3,9,1,0\n4.5,1,2,6\n8,1,4,0\n9,1,5,2.5\n-14,1,7,1\n",
        "X = np.array([[1, 0], [2, 6], [4, 0], [5, 2.5], [7, 1]])\n"
        "y = np.array([3, 4.5, 8, 9, -14])",
    ],
)
def test_two_features_in_many_formats(text):
    data = imported(text).dataset
    assert (data.x.tolist(), data.y.tolist()) == (WIDE, Y)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[[1 2]\n [3 4]\n ...\n [5 6]]", "leaves values out"),
        ("[[1 2 ... 4]\n [3 4 ... 5]]", "leaves values out"),
        ("[[1, 2], [3], [4, 5]]", "row 2"),
        ("x = [1, 2, 3]\ny = [1, 2]", "3 rows"),
        ("x = np.arange(5)\ny = [1, 2, 3, 4, 5]", "np.arange"),
        ("x = [1, 2, 3, 4]", "one list"),
        ('[{"x": 1, "y": 2},\n{"x": 3 "y": 4}]', "line 2 is not valid JSON"),
        ('{"x": [1, 2, 3], "y": [1, 2]}', "not the columns of one table"),
        ("x⁽¹⁾ = (1, 2)\nx⁽²⁾ = (3, 4)\ny = [1, -1]", "example 2 has x1, x2, y1, y2"),
        ("x,y,x,y,note\n1,2,3,4,a\n5,6,7,9,b\n2,1,4,3,c", "columns 2 and 4 are each called `y`"),
        ("1 1:2\n-1 1:x\n", "1:x"),
        ("1 1:2\n-1 1:2 1:3\n", "twice"),
        ("1,2 1:2\n3 1:1\n", "one label"),
        ("@relation r\n@attribute a real\n@attribute b real\n@data\n1,2,{3}\n", "weight"),
        ("@relation r\n@attribute a real\n@data\n{4 1}\n", "sparse"),
    ],
)
def test_what_cannot_be_read_whole_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        imported(text)


@pytest.mark.parametrize("text", ["1 999999999:1\n", "1 2000:1\n" + "1\n" * 20_000], ids=len)
def test_sparse_files_are_refused_before_they_are_filled_in(text):
    with pytest.raises(OverLimit):
        parse_table(text, "t")


def test_times_of_day_are_not_libsvm_and_accounts_are_not_arrays():
    assert not parse_table("1 12:30\n2 13:45\n", "t").format
    assert imported("(4),(5)\n(1),(2)\n(3),(7)").dataset.y.tolist() == [-5, -2, -7]


def test_rows_without_names_are_asked_about():
    text = "1 2 4 5 7\n3 4.5 8 9 -14"
    with pytest.raises(Ambiguous, match="--transpose"):
        imported(text)
    assert imported(text, transpose=True).dataset.y.tolist() == Y
    assert imported(text, transpose=False).dataset.x.shape == (2, 4)


def test_repeated_names_under_group_names_are_asked_about():
    text = "I,,II,\nx,y,x,y\n1,3,1,9\n2,4,2,7\n4,8,4,2\n"
    with pytest.raises(Ambiguous, match="--no-stack"):
        imported(text)
    assert imported(text, stack=True).dataset.y.tolist() == [3, 4, 8, 9, 7, 2]
    assert imported(text, "4", ("3",), stack=False).dataset.y.tolist() == [9, 7, 2]


def test_columns_given_by_number_are_not_stacked(tmp_path):
    (path := tmp_path / "t.csv").write_text("x,y,x,y\n1,3,1,9\n2,4,2,7\n4,8,4,2\n")
    assert gdviz.from_table(path, target=2, features=[1]).fit.data.y.tolist() == [3, 4, 8]


def test_a_json_file_is_a_table_unless_it_holds_scenes(tmp_path, capsys):
    (path := tmp_path / "t.json").write_text(json.dumps(RECORDS))
    assert main(["run", str(path)]) == 0 and "features: a, b" in capsys.readouterr().out
    gdviz.save(gdviz.from_table(path, title="Saved"), path)
    assert main(["run", str(path)]) == 0 and "Saved" in capsys.readouterr().out


def test_too_many_variables_are_refused_even_between_blank_lines():
    with pytest.raises(OverLimit, match="columns"):
        imported("1,2,3\n\n" * 2_001, transpose=True)


def test_a_counting_row_that_is_longer_than_the_rest_is_set_aside():
    assert imported("1,2,3\n" + "4,1\n5,2\n6,4\n").dataset.y.tolist() == [1, 2, 4]


def test_declared_categories_are_not_measurements():
    text = "@relation r\n@attribute g {1,2,3}\n@attribute y real\n@data\n1,5\n3,6\n2,7\n"
    data = imported(text, "y", ("g",)).dataset
    assert (data.features, data.x.tolist()) == (("g = 2", "g = 3"), [[0, 0], [0, 1], [1, 0]])


def test_a_feature_with_too_many_labels_is_refused():
    text = lines("name,y", [f"n{row}" for row in range(101)], range(101))
    with pytest.raises(InputError, match="from 2 to 100 labels"):
        imported(text, "y", ("name",))


@pytest.mark.parametrize("labels", [("1. Industrial", "2. Information"), ("1 White", "2 Black")])
def test_numbered_labels_are_labels(labels):
    result = imported(lines("job,y", [labels[0]] * 9 + [labels[1]], range(10)), "y", ("job",))
    assert (result.dataset.features, result.dropped) == ((f"job = {labels[1]}",), {})


def test_indicators_leave_out_the_first_label_that_is_used():
    text = lines("region,y", ["west", "North", "east", "south", "west"], [1, 2, "", 4, 5])
    assert imported(text, "y", ("region",)).dataset.features == ("region = south", "region = west")


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("PassengerId", [3, 9, 4, 1, 2]),
        ("Sample code number", [1001, 1002, 1002, 1007, 1010]),
        ("Serial No.", [1, 2, 3, 4, 5]),
        ("student", [11, 12, 13, 14, 15]),
        ("zip", [10115, 10115, 20095, 80331, 50667]),
        ("seat", [31013, "AB 28", 31117, "C 5", 31325]),
        ("is_train", [1, 0, 0, 1, 1]),
        ("part", ["train", "test", "test", "train", "train"]),
    ],
)
def test_bookkeeping_is_neither_feature_nor_target(name, cells):
    result = imported(lines(f"a,b,{name}", np.ravel(X), Y, cells))
    assert (result.dataset.target, result.dataset.features) == ("b", ("a",))
    assert (result.dataset.omitted.columns, result.dropped) == ((name,), {})


def test_counting_up_is_a_row_number_unless_it_is_time():
    columns = range(1, 31), np.arange(30) % 7, np.arange(30) ** 2
    assert imported(lines("X,a,b", *columns)).dataset.features == ("a",)
    assert imported(lines("week,a,b", *columns)).dataset.features == ("week", "a")


def test_losing_over_a_fifth_of_the_rows_names_the_column():
    assert "ozone" in imported(lines("ozone,y", [1.5, "", 2, "", 3], Y)).warning
    assert not imported(lines("ozone,y", [1.5, "", 2, 4, 3], Y)).warning


@pytest.mark.parametrize(
    "cells",
    [
        ("14.01.2023", "02.03.2023"),
        ("1/14/2023", "3/2/2023"),
        ("14/01/23", "02/03/23"),
        ("2023/1/14", "2023/03/02"),
        ("14-Jan-23", "2 March 2023"),
        ('"Jan 14, 2023"', '"Mar 2, 2023"'),
        ("1/14/2023 12:00 AM", "3/2/2023 0:00"),
    ],
)
def test_dates(cells):
    days = np.array(["2023-01-14", "2023-03-02"], "datetime64[D]").astype(float)
    assert imported(lines("when,y", cells, [1.5, 2])).dataset.x[:, 0].tolist() == days.tolist()


def test_day_and_month_are_asked_about_only_if_the_column_is_used():
    text = lines("when,a,y", ["01.02.2023", "01.03.2023"], [1, 2], [1.5, 2])
    assert imported(text).dataset.omitted.columns == ("when",)
    with pytest.raises(Ambiguous, match="--day-first"):
        imported(text, "y", ("when",))
    for day_first, gap in ((True, 28), (False, 1)):
        assert np.ptp(imported(text, "y", ("when",), day_first=day_first).dataset.x) == gap


def test_encodings(tmp_path):
    (path := tmp_path / "t.csv").write_bytes("часы,балл\n1,2\n3,5\n".encode("cp1251"))
    assert read_table(path, TableOptions(encoding="cp1251")).columns[1].name == "балл"
    for name in ("utf-8", "klingon", "hex"):
        with pytest.raises(InputError, match=name):
            read_table(path, TableOptions(encoding=name))


def test_three_labels_are_all_classes_unless_one_is_chosen():
    text = lines("a,kind", [1, 2, 3, 4], ["oak", "ash", "elm", "ash"])
    result = imported(text, "kind")
    assert (result.loss, result.dataset.classes) == ("softmax", ("ash", "elm", "oak"))
    assert result.dataset.y.tolist() == [2, 0, 1, 0]
    assert imported(text, "kind", (), "ash").dataset.y.tolist() == [-1, 1, -1, 1]


FRAME = """\
              top speed        maker
Roadster 2 GT       1.5 North Motors
Van                12.0        South
Coupe 128           4.0 North Motors
                 y
Roadster 2 GT  3.0
Van           -4.5
Coupe 128      8.0
"""


@pytest.mark.parametrize("prefix", ["", "## ", "#>\xa0"])
def test_a_printed_data_frame_may_hold_spaces_and_go_on_below(prefix):
    text = "> cars\n" + "".join(prefix + line for line in FRAME.splitlines(keepends=True))
    data = imported(text, "y", ("top speed", "maker")).dataset
    assert (data.x.tolist(), data.y.tolist()) == ([[1.5, 0], [12, 1], [4, 0]], [3, -4.5, 8])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("    a   y\n0   1   2\n.. ... ...\n99  3   5\n\n[100 rows x 2 columns]\n", "leaves"),
        ("  a y\n1 1 2\n2 3 5\n3 4 4\n# ℹ 140 more rows\n", "leaves"),
        (";A = [1 2 3\n;4 5 6\n;7 8 8\n;1 5 2]\n", "brackets"),
        ("matrix(c(1, 2, 4, 3, 5, 8), nrow=3)", "code"),
        ("(1/2, 3), (2, 4), (3, 8)", "arithmetic"),
        ("A = [1 - 2 3; 4 - 5 7; 6 - 2 1]", "arithmetic"),
    ],
)
def test_what_would_lose_rows_unseen_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        imported(text)


def test_a_few_small_whole_libsvm_labels_are_classes_unless_told_otherwise():
    text = "".join(f"{label} 1:{row}.5\n" for row, label in enumerate([1, 2, 3, 3, 2, 1]))
    classes = imported(text)
    assert (classes.loss, classes.dataset.classes) == ("softmax", ("1", "2", "3"))
    assert classes.dataset.y.tolist() == [0, 1, 2, 2, 1, 0]
    values = imported(text, None, (), None, None, "regression")
    assert values.dataset.y.tolist() == [1, 2, 3, 3, 2, 1]
    assert imported(text.replace("3 1:", "30 1:")).task == "regression"


@pytest.mark.parametrize("last", ["3+", "5more", "more"])
def test_counts_with_an_open_end_are_labels(last):
    data = imported(lines("doors,y", [1, 2, last, 2, 1], Y), "y", ("doors",)).dataset
    assert data.x.tolist() == [[0, 0], [1, 0], [0, 1], [1, 0], [0, 0]]


@pytest.mark.parametrize("months", [["1970-02", "1971-01"], ["Feb 1970", "January 1971"]])
def test_a_month_is_its_first_day(months):
    assert imported(lines("month,y", months, [0.5, 2])).dataset.x.tolist() == [[31], [365]]


def test_a_long_case_number_is_left_out_of_a_file_with_no_header():
    first = [842302, 84300903, 843786, 844359, 844981]
    assert imported(lines("", first, Y, Y[::-1], "MBMMB")).dataset.omitted == (0, ("column 1",))
    assert imported(lines("", first, Y, Y[::-1], Y)).dataset.omitted.columns == ()


def test_seasons_are_labels_and_not_months():
    data = imported(lines("season,y", ["2008-09", "2009-10"] * 2, Y[:4])).dataset
    assert data.features == ("season = 2009-10",)


def test_titanic_predicts_survival():
    assert imported(lines("Survived,Age,Port", "01101", Y, "SCSSC")).dataset.target == "Survived"


@pytest.mark.parametrize("delimiter", [",", " ", "   ", "¦"])
@pytest.mark.parametrize("quote", ["", '"', "'"])
def test_whole_blocks_are_read_as_single_rows_are(monkeypatch, delimiter, quote):
    rows = [f"{n % 97}.5,{quote}{'uv'[n % 2]}{quote},{n % 89}" for n in range(9_000)]
    odd = ["", "# note", "a,kind,y", "1,u,2,3\n4,v", " 5, u, 6", "7,,NA", "8,u,9,", "+.5,u,1_0"]
    odd += ['1,"u,2",3', '1,"u,2"', '1,"u""",2', "1,u's,2", '1,"u\nv",2', '1,5" u,2', "1,u,2 # c"]
    for place, row in enumerate(odd):
        rows[2_500 + 400 * place] = row
    text = "\r\n".join(["a,kind,y", *rows]).replace(",", delimiter)
    options = {"delimiter": delimiter} if delimiter == "¦" else {}
    monkeypatch.setattr(delimited, "_BLOCK", 1_000)
    fast = imported(text, "y", ("a", "kind"), **options)
    monkeypatch.setattr(delimited.Splitter, "plain_columns", lambda *_: [])
    slow = imported(text, "y", ("a", "kind"), **options)
    assert len(fast.dataset) > 8_980
    assert (fast.dataset, fast.dropped) == (slow.dataset, slow.dropped)


def test_a_quoted_cell_may_go_on_in_the_next_block():
    rows = "".join(f'{n},"one\ntwo\nthree",{n}.5\n' for n in range(20_000))
    assert imported(f"a,note,y\n{rows}", "y", ("a",)).dataset.x.ravel().tolist() == [*range(20_000)]
    plain = "1,u,2\n" * 30_000
    with pytest.raises(InputError, match="opens on line 90,002"):
        imported(f'a,note,y\n{rows}{plain}1,"open,2\n3,u,4\n')


@pytest.mark.parametrize("roles", ["\n", "\n\t\tclass\n"])
def test_a_blank_line_in_an_orange_header(roles):
    data = imported(f"a\tb\tkind\nc\tc\td\n{roles}1\t2\toak\n3\t5\tpine\n").dataset
    assert (data.classes, data.y.tolist()) == (("oak", "pine"), [-1, 1])
