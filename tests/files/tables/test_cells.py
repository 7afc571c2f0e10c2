"""Spellings of one number."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdviz.files.tables.cells import guarded, read_number, unguarded


@pytest.mark.parametrize(
    ("cell", "value", "unit"),
    [
        (" +.5 ", 0.5, ""),
        ("5.", 5, ""),
        ("−1,5", -1.5, ""),
        ("1,234.5", 1234.5, ""),
        ("1.234,5", 1234.5, ""),
        ("1\u202f234,5", 1234.5, ""),
        ("1’234.50", 1234.5, ""),
        ("1,234,567", 1234567, ""),
        ("1.234.567", 1234567, ""),
        ("12,34,567", 1234567, ""),
        ("0,125", 0.125, ""),
        ("1234,567", 1234.567, ""),
        ("1,5E-3", 0.0015, ""),
        ("1.5D+02", 150, ""),
        ("１２．５", 12.5, ""),
        ("(12.5)", -12.5, ""),
        ("12.5-", -12.5, ""),
        ("($1,200.00)", -1200, "$"),
        (" $   (3.00)", -3, "$"),
        (" $ -   ", 0, "$"),
        ("-$4", -4, "$"),
        ("R$ -4", -4, "R$"),
        ("3,50\xa0€", 3.5, "€"),
        ("12.5 %", 12.5, "%"),
        ("21 °C", 21, "°C"),
        ("80 m²", 80, "m2"),
        ("9.8 km/h", 9.8, "km/h"),
    ],
)
@pytest.mark.parametrize("decimal", ".,")
def test_a_cell_with_one_reading_has_it_under_either_mark(cell, value, unit, decimal):
    assert read_number(cell, decimal) == (value, unit)


def test_the_mark_settles_a_cell_with_two_readings():
    assert [read_number("1,234", mark)[0] for mark in ".,"] == [1234, 1.234]
    assert [read_number("1.234", mark)[0] for mark in ".,"] == [1.234, 1234]


NEAR_MISSES = "1.2.3|1,2,3|14.6 9|01.02.2024|2024-01-02|1/2|10:30|1_000|2nd|5k|<5|(5|10²|1½|A12|1e"


@pytest.mark.parametrize("cell", NEAR_MISSES.split("|"))
def test_what_only_resembles_a_number_is_not_one(cell):
    assert read_number(cell) is None


@settings(derandomize=True)
@given(st.integers(-(10**11), 10**11), st.sampled_from([",.", ".,", " ,", "'.", "\xa0,"]))
def test_grouped_amounts_read_back(cents, marks):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert read_number(text)[0] == cents / 100


@pytest.mark.parametrize("name", ["=A1", "'=A1", "-x", "@b", "plain", "'tis"])
def test_guarding_is_undone(name):
    assert unguarded(guarded(name)) == name
    assert guarded(name)[0] not in "=+-@"
