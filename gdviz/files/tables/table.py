"""A table as it was understood, and how its columns are found."""

import re
from dataclasses import dataclass

import numpy as np

from gdviz.common.errors import InputError
from gdviz.files.tables.cells import fold, listed, short, tidy
from gdviz.files.tables.column import Column
from gdviz.files.tables.options import Ambiguous, TableError, TableOptions


@dataclass(frozen=True, eq=False)
class Table:
    """`set_aside` counts, by reason, the rows below the header that are not among its `rows`."""

    options: TableOptions
    rows: int
    columns: tuple[Column, ...]
    set_aside: dict[str, int]
    doubt: Ambiguous | None = None
    format: str = ""  # if the file declares one, which leaves nothing to guess
    name: str = ""
    sheets: tuple[str, ...] = ()

    @property
    def all_rows(self) -> int:
        return self.rows + sum(self.set_aside.values())

    @property
    def source(self) -> str:
        return f"{self.name}, sheet {self.options.sheet}" if len(self.sheets) > 1 else self.name

    def column(self, wanted: str) -> Column:
        """By name, whatever its case and outer spaces, or else by its number from 1."""
        name, key = tidy(wanted), fold(wanted)
        found = [column for column in self.columns if column.name == name] or [
            column for column in self.columns if key == fold(column.name) or key in column.aliases
        ]
        if any(not np.array_equal(c.values, found[0].values, equal_nan=True) for c in found[1:]):
            numbers = " and ".join(str(self.columns.index(column) + 1) for column in found)
            raise InputError(f"columns {numbers} are each called `{name}`; choose one by number")
        if found:
            return found[0]
        if key.isdecimal() and len(key) < 9 and 1 <= int(key) <= len(self.columns):
            return self.columns[int(key) - 1]
        alike = [column for column in self.columns if _words(column.name) == _words(key)]
        if len(alike) == 1 and any(map(str.isalpha, key)):
            return alike[0]
        names = listed([column.name for column in self.columns], most=250)
        cause = f"there is no column `{short(name)}`; the columns are {names}"
        raise TableError(cause, self._advice)

    @property
    def _advice(self) -> str:
        if len(self.sheets) > 1:
            return f"on sheet {self.options.sheet}; --sheet chooses from {listed(self.sheets)}"
        return (
            ""
            if self.options.header or self.format
            else "no header was found; --header takes the first row"
        )


def _words(name: str) -> str:
    """Equal for `Body Mass`, `body_mass` and `bodyMass`."""
    return re.sub("[ _]", "", fold(name))
