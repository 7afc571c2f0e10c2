"""Reading tables as people save them, and choosing a dataset from their columns."""

from gdviz.files.tables.column import Column
from gdviz.files.tables.importing import TABLE_SETTINGS, import_table
from gdviz.files.tables.options import DECIMALS, DELIMITERS, Ambiguous, TableError, TableOptions
from gdviz.files.tables.reading import parse_table, read_table
from gdviz.files.tables.selection import Imported, select
from gdviz.files.tables.suggestion import Selection, suggest
from gdviz.files.tables.table import Table

__all__ = [
    "DECIMALS",
    "DELIMITERS",
    "TABLE_SETTINGS",
    "Ambiguous",
    "Column",
    "Imported",
    "Selection",
    "Table",
    "TableError",
    "TableOptions",
    "import_table",
    "parse_table",
    "read_table",
    "select",
    "suggest",
]
