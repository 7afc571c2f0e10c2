"""xlsx and ods, as other libraries write them."""

import zipfile
from datetime import date

import openpyxl
import pytest
from odf import opendocument
from odf import table as odf

from gdviz.common.errors import InputError
from gdviz.files.tables import Ambiguous, Selection, TableOptions, read_table, select


def xlsx(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def ods(path, rows, repeats=1, width=1):
    document, sheet = opendocument.OpenDocumentSpreadsheet(), odf.Table(name="Data")
    for values in rows:
        row = odf.TableRow(numberrowsrepeated=repeats)
        for value in values:
            row.addElement(
                odf.TableCell(valuetype="string", stringvalue=value)
                if isinstance(value, str)
                else odf.TableCell(numbercolumnsrepeated=width, valuetype="float", value=value)
            )
        row.addElement(odf.TableCell(numbercolumnsrepeated=16_000))
        sheet.addElement(row)
    margin = odf.TableRow(numberrowsrepeated=1_000_000)
    margin.addElement(odf.TableCell(numbercolumnsrepeated=16_000))
    sheet.addElement(margin)
    document.spreadsheet.addElement(sheet)
    document.save(str(path))
    return path


def test_the_first_sheet_with_data_is_read_with_its_types(tmp_path):
    rows = [
        [],
        [None, "Marks"],
        [None, "x", 2015, "day", "passed"],
        [None, 1.234, 0.1 + 0.7, date(1970, 1, 2), True],
        [None, 2.345, "7", date(1970, 1, 9), False],
        [None, "#DIV/0!", 1, date(1970, 1, 9), False],
    ]
    table = read_table(
        xlsx(tmp_path / "a.xlsx", Empty=[], Notes=[["Read me"], ["v", 2]], Data=rows)
    )
    assert (table.sheets, table.options.sheet) == (("Empty", "Notes", "Data"), "Data")
    dataset = select(table, Selection("passed", ("x", "2015", "day"))).dataset
    assert dataset.x.tolist() == [[1.234, 0.1 + 0.7, 1], [2.345, 7, 8]]
    assert (dataset.y.tolist(), dataset.source) == ([1, -1], "a.xlsx, sheet Data")


def test_sheets_are_chosen_by_name(tmp_path):
    path = xlsx(tmp_path / "wrong.csv", One=[["x", "y"], [1, 2]], Two=[["u", "v"], [3, 4]])
    assert read_table(path, TableOptions(sheet="two")).column("v").values.tolist() == [4]
    with pytest.raises(InputError, match="unknown sheet `Three`; choose from One, Two"):
        read_table(path, TableOptions(sheet="Three"))


def test_stored_numbers_do_not_settle_typed_ones(tmp_path):
    path = xlsx(tmp_path / "a.xlsx", Data=[["x", "y"], [0.5, "1,250"], [1.5, 3]])
    with pytest.raises(Ambiguous):
        select(read_table(path), Selection())
    table = read_table(path, TableOptions(decimal=","))
    assert [column.values.tolist() for column in table.columns] == [[0.5, 1.5], [1.25, 3]]


def test_ods(tmp_path):
    table = read_table(ods(tmp_path / "a.ods", [["x", "y"], [1.5, 4], [2.125, 6]]))
    assert [column.values.tolist() for column in table.columns] == [[1.5, 2.125], [4, 6]]


def test_small_files_that_would_fill_memory_are_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "sparse.xlsx")
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(60_000_000))
    ods(tmp_path / "repeated.ods", [[1]], repeats=1_000_000, width=90)
    for name in ("sparse.xlsx", "packed.xlsx", "repeated.ods"):
        with pytest.raises(InputError, match="over the limit"):
            read_table(tmp_path / name)


def test_a_damaged_workbook_is_bad_input(tmp_path):
    path = xlsx(tmp_path / "a.xlsx", Data=[["x", "y"], [1, 2]])
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match="not a readable xlsx, xls or ods"):
        read_table(path)
