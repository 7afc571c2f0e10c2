"""From a file or pasted text to a Table."""

import logging
import re
from dataclasses import replace
from pathlib import Path

from gdviz.common.errors import InputError, unknown
from gdviz.common.limits import MAX_CELLS, OverLimit, require_at_most
from gdviz.files.tables import workbook
from gdviz.files.tables.assembly import HEAD_ROWS, declared_table, guessed_table
from gdviz.files.tables.cells import fold, short
from gdviz.files.tables.delimited import Splitter, guess_delimiter
from gdviz.files.tables.formats.arff import read_arff
from gdviz.files.tables.formats.frames import without_padding
from gdviz.files.tables.formats.libsvm import is_libsvm, read_libsvm
from gdviz.files.tables.formats.orange import read_orange
from gdviz.files.tables.formats.printed import read_printed
from gdviz.files.tables.formats.records import read_equations, read_json
from gdviz.files.tables.formats.tabular import without_latex
from gdviz.files.tables.options import TableError, TableOptions
from gdviz.files.tables.table import Table
from gdviz.files.text import to_text

MAX_BYTES = 26 * MAX_CELLS  # a number at full precision takes up to 25 characters

_AUTOMATIC = TableOptions()
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\ufffd]")

# Its warning about undecodable bytes would be a second message on standard error.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def read_table(path: Path | str, options: TableOptions = _AUTOMATIC) -> Table:
    path = Path(path)
    try:
        if path.is_dir():  # Windows would say only that permission is denied
            raise InputError("this is a folder")
        require_at_most(path.stat().st_size, MAX_BYTES, "bytes")
        with path.open("rb") as file:
            if file.peek().startswith(workbook.SIGNATURES):
                return _read_workbook(path, options)
            text = _decoded(file.read(MAX_BYTES), options.encoding)
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}") from None
    return parse_table(text, path.name, options)


def _decoded(content: bytes, encoding: str | None) -> str:
    if encoding is None:
        return to_text(content)
    try:
        return content.decode(encoding)
    except UnicodeError as error:
        raise TableError(f"it is not {encoding} text ({error})", "try another --encoding") from None
    except (LookupError, ValueError):
        cause = f"there is no text encoding `{short(encoding)}`"
        raise TableError(cause, "--encoding takes names such as utf-8, cp1251 or gbk") from None


def parse_table(text: str, name: str, options: TableOptions = _AUTOMATIC) -> Table:
    require_at_most(len(text), MAX_BYTES, "characters")
    start = text[:4096]
    if len(_CONTROL.findall(start)) > max(3, len(start) / 20):
        raise InputError("it is neither text nor a workbook; unpack it, or save it as CSV or xlsx")
    if options.sheet is not None:
        raise InputError(f"there is no sheet `{options.sheet}`: only a workbook has sheets")
    return replace(_parsed(text.removeprefix("\ufeff"), options), name=name)


def _parsed(text: str, options: TableOptions) -> Table:
    if options.delimiter is None:
        if is_libsvm(text):
            columns = tuple(read_libsvm(text))
            settled = TableOptions(header=True, encoding=options.encoding, transpose=False)
            return Table(settled, len(columns[0].values), columns, {}, format="LIBSVM")
        if (
            declared := read_arff(text)
            or read_json(text)
            or read_equations(text)
            or read_printed(text)
        ):
            return declared_table(declared, options)
        text = without_padding(without_latex(text))
    delimiter = options.delimiter or guess_delimiter(text)
    if declared := read_orange(text, delimiter):
        return declared_table(declared, options)
    splitter = Splitter(text, delimiter)
    return guessed_table(splitter.rows(HEAD_ROWS), replace(options, delimiter=delimiter), splitter)


def _read_workbook(path: Path, options: TableOptions) -> Table:
    book = workbook.Workbook(path)

    def read(sheet: str) -> Table:
        table = guessed_table(book.rows(sheet), replace(options, sheet=sheet, delimiter=None))
        return replace(table, name=path.name, sheets=book.sheets)

    if (wanted := options.sheet) is not None:
        numbered = {str(index + 1): sheet for index, sheet in enumerate(book.sheets)}
        sheet = (numbered | {fold(sheet): sheet for sheet in book.sheets}).get(fold(wanted))
        if sheet is None:
            raise unknown("sheet", wanted, book.sheets)
        return read(sheet)
    # Notes often come before the data.
    tables, errors = [], []
    for sheet in book.sheets:
        try:
            table = read(sheet)
        except OverLimit:
            raise
        except InputError as error:
            errors.append(error)
            continue
        measured = [c.kind in ("numbers", "dates") or len(c.words) == 2 for c in table.columns]
        if table.rows > 1 and sum(measured) > 1:
            return table
        tables.append(table)
    if tables:
        return max(tables, key=lambda table: table.rows * len(table.columns))
    raise errors[0] if errors else InputError("the workbook has no sheets")
