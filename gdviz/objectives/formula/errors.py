"""A mistake in a formula, and where it is."""

from gdviz.common.errors import InputError


class FormulaError(InputError):
    """`column` counts characters from 1; one past the end means that something is missing."""

    def __init__(self, cause: str, column: int, hint: str = "") -> None:
        super().__init__(f"{cause} at column {column} of the formula{hint and '; '}{hint}")
        self.column = column
