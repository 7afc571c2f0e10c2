"""Reads the sheets of an xlsx, xls or ods workbook as rows of text."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.common.limits import MAX_CELLS, require_at_most
from gdviz.files.tables.cells import Row

_ZIP, _COMPOUND_FILE = SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_MAX_UNPACKED = 2_000_000_000
_MAX_PACKING = 300  # sheets of real data shrink 5 to 50 times
_MAX_AREA = 2 * MAX_CELLS  # leaves room for margins and notes round the largest table
_BLOCK = 1 << 18
_XLSX_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>""")
_ODS_PART = re.compile(
    rb'(rows|columns)-repeated="(\d{1,18})"|(value-type=)|(</[\w:]*table-row>)|</[\w:]*table>'
    rb"|<[\w:-]*table-(cell|row)\b"
)


class Workbook:
    def __init__(self, path: Path) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with _reported(), path.open("rb") as file:  # by content, since endings are often wrong
            if file.peek().startswith(_ZIP):
                _require_modest(path)
            self._book = CalamineWorkbook.from_filelike(file)
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = tuple(sheet.name for sheet in sheets)

    def rows(self, name: str) -> Iterator[Row]:
        with _reported():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.end is None:
                return
            height = sheet.end[0] + 1
            for index, row in enumerate(sheet.iter_rows()):
                if index % 100 == 0:
                    checkpoint(0.5 * index / height)
                yield [_text(cell) for cell in row]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A stored 1.234 is in no doubt, and a fourth decimal says so.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(cell, timedelta):
        return f"{cell.total_seconds():.4f} s"
    return str(cell)


@contextmanager
def _reported() -> Iterator[None]:
    from python_calamine import CalamineError

    damage = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
    try:
        yield
    except InputError:
        raise
    except (*damage, OSError, ValueError, OverflowError) as error:
        raise InputError(f"this is not a readable xlsx, xls or ods workbook ({error})") from None
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's, whose class cannot be imported
            raise
        raise InputError("this workbook is damaged") from None


def _require_modest(path: Path) -> None:
    """calamine sets aside a sheet's whole rectangle at once, and aborts if it cannot."""
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        limit = min(_MAX_UNPACKED, max(50_000_000, _MAX_PACKING * path.stat().st_size))
        require_at_most(unpacked, limit, "bytes of unpacked workbook")
        for member in archive.infolist():
            if member.filename.lower().endswith(".xml"):
                areas = _ods_areas if member.filename == "content.xml" else _xlsx_areas
                for area in areas(_tag_blocks(archive, member)):
                    require_at_most(area, _MAX_AREA, "cells from a sheet's first to its last")


def _tag_blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    with archive.open(member) as stream:
        rest = b""
        while block := stream.read(_BLOCK):
            checkpoint()
            whole, end, rest = (rest[-_BLOCK:] + block).rpartition(b">")
            yield whole + end


def _xlsx_areas(blocks: Iterator[bytes]) -> Iterator[int]:
    height = width = 0
    for block in blocks:
        if cells := _XLSX_CELL.findall(block):
            letters, rows = zip(*cells, strict=True)
            height = max(height, *map(int, set(rows)))
            for name in set(letters):
                places = enumerate(reversed(name.upper()))
                width = max(width, sum((letter - 64) * 26**place for place, letter in places))
            yield height * width


def _ods_areas(blocks: Iterator[bytes]) -> Iterator[int]:
    """Empty rows and cells are repeated out to the sheet's edge, and cost nothing there."""
    row = column = height = width = 0
    row_has_value = cell_has_value = False
    for block in blocks:
        for axis, repeats, value, row_end, start in _ODS_PART.findall(block):
            if start == b"row":
                row, column, row_has_value, cell_has_value = row + 1, 0, False, False
            elif start:
                column, cell_has_value = column + 1, False
            elif axis == b"rows":
                row += int(repeats) - 1
            elif axis:
                column += int(repeats) - 1
            elif value:
                row_has_value = cell_has_value = True
            elif row_end:
                height = row if row_has_value else height
            else:
                yield height * width
                row = column = height = width = 0
                cell_has_value = False
            if cell_has_value and column > width:
                width = column
        yield height * width
