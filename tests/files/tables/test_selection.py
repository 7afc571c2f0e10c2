"""Choosing columns and classes."""

import pytest

import gdviz
from gdviz.common.errors import InputError
from gdviz.files.tables import Selection, parse_table, select, suggest

PETS = parse_table(
    "id,kind,mass,sex,born,year\n"
    "1,Cat,4,F,1970-01-03,2020\n"
    "2,dog,20,m,1970-02-01,2020\n"
    "3, cat ,5,M,1971-01-01,2021\n"
    "4,hen,2,f,,2022\n"
    "5,NA,heavy,f,1970-01-01,2022\n"
    "6,Dog.,,?,1970-01-01,2023\n",
    "pets.csv",
)


def chosen(text, *selection, **more):
    return select(parse_table(text, "t"), Selection(*selection, **more))


def test_one_against_the_rest():
    imported = select(PETS, Selection(" KIND", ("3",), positive="cat"))
    dataset = imported.dataset
    assert (dataset.x.ravel().tolist(), dataset.y.tolist()) == ([4, 20, 5, 2], [1, -1, 1, -1])
    assert (dataset.features, dataset.target, dataset.source) == (("mass",), "kind", "pets.csv")
    assert (dataset.classes, imported.task) == (("not Cat", "Cat"), "classification")
    assert imported.dropped == {"kind is missing": 1, "mass is missing": 1}


def test_two_of_several():
    imported = select(PETS, Selection("kind", ("year",), positive="hen", negative="DOG"))
    assert (imported.dataset.y.tolist(), imported.dataset.classes) == ([-1, 1, -1], ("dog", "hen"))
    assert imported.dropped == {"kind is missing": 1, "kind is another class": 2}


@pytest.mark.parametrize(
    ("low", "high"),
    [("0", "1"), ("9", "10"), ("-1", "1.0"), ("no", "Yes"), ("FALSE", "true"), ("-", "+")],
)
def test_the_larger_label_is_positive(low, high):
    imported = chosen(f"x,y\n1,{high}\n2,{low}\n3,{high}\n")
    assert (imported.task, imported.dataset.y.tolist()) == ("classification", [1, -1, 1])


def test_stray_text_is_settled_before_labels_are_counted():
    imported = chosen("x,y\n1,0\n2,1\n3,oops\n4,1.0\n", "y", positive="0.0")
    assert imported.dataset.y.tolist() == [1, -1, -1]
    assert imported.dropped == {"y is not a number": 1}


def test_two_values_can_be_fitted_as_numbers():
    assert chosen("x,y\n1,3\n2,7\n", task="regression").dataset.y.tolist() == [3, 7]


def test_two_labels_and_dates_are_features_that_say_how_they_are_coded():
    dataset = select(PETS, Selection("mass", ("sex", "born"))).dataset
    assert dataset.features == ("sex = m", "born (days since 1970)")
    assert dataset.x.tolist() == [[0, 2], [1, 31], [1, 365]]


def test_a_name_wins_over_a_number():
    assert chosen("a,1,y\n5,7,0\n6,8,1\n", "y", ("1",)).dataset.x.tolist() == [[7], [8]]


def test_spaces_and_underscores_are_alike_as_a_last_resort():
    assert chosen("Body Mass,y\n5,0\n", "y", ("body_mass",)).dataset.features == ("Body Mass",)


def test_repeated_and_blank_names():
    table = parse_table("a,a,,A,y\n1,2,3,4,5\n6,7,8,9,1\n", "t")
    names = [column.name for column in table.columns]
    assert names == ["a (column 1)", "a (column 2)", "column 3", "A", "y"]
    with pytest.raises(InputError, match="choose one by number"):
        table.column("a")
    assert table.column("A").values.tolist() == [4, 9]


def test_the_suggestion_passes_over_row_numbers_and_dates():
    assert suggest(PETS) == Selection("sex", ("mass", "year"), "m", task="classification")


def test_a_short_suggestion_keeps_the_closest_features():
    table = parse_table("a,b,c,y\n5,1,0,2\n1,2,0,4\n4,3,0,6\n2,4,0,9\n", "t")
    assert suggest(table, most=1).features == ("b",)


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        (Selection("weight"), "no column `weight`; the columns are id, kind, mass"),
        (Selection("7"), "no column `7`"),
        (Selection("kind", task="classification"), r"3 labels \(Cat, dog, hen\).*--positive"),
        (Selection("kind", positive="cow"), "no label `cow`; its labels are Cat, dog, hen"),
        (Selection("kind", positive="cat", negative="CAT"), "both"),
        (Selection("mass", ("year",) * 201), "201 features is over the limit"),
    ],
)
def test_refusals(selection, message):
    with pytest.raises(InputError, match=message):
        select(PETS, selection)


@pytest.mark.parametrize("loss", ["logistic", "softmax", "squared"])
def test_a_result_says_what_its_table_held_besides(tmp_path, loss):
    path = tmp_path / "marks.csv"
    path.write_text("id,hours,y\n1,2,0\n2,,1\n3,4,1\n4,5,0\n5,7,1\n6,8,1\n")
    data = gdviz.run(gdviz.from_table(path, loss=loss, steps=1)).data
    assert (data.rows, data.dropped, data.left_out) == (5, 1, ["id"])
