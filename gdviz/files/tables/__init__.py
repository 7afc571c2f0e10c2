"""Reading tables as people save them, and choosing a dataset from their columns."""

from gdviz.files.tables.column import Column
from gdviz.files.tables.options import DECIMALS, DELIMITERS, Ambiguous, TableOptions
from gdviz.files.tables.reading import parse_table, read_table
from gdviz.files.tables.selection import Imported, select
from gdviz.files.tables.suggestion import Selection, suggest
from gdviz.files.tables.table import Table

__all__ = [
    "DECIMALS",
    "DELIMITERS",
    "Ambiguous",
    "Column",
    "Imported",
    "Selection",
    "Table",
    "TableOptions",
    "parse_table",
    "read_table",
    "select",
    "suggest",
]
