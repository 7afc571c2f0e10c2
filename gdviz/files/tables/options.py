"""What the user may settle about a table, and the error that asks them to."""

from dataclasses import dataclass

from gdviz.common.errors import InputError, unknown

MAX_COLUMNS = 2_000

SPACE = " "
ALIGNED = "  "  # two or more spaces, so that a cell may hold single ones
SPACED = SPACE, ALIGNED  # with these, an empty cell leaves no trace

DELIMITERS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "bar": "|",
    "space": SPACE,
    "aligned": ALIGNED,
}
DECIMALS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class TableOptions:
    """None means "work it out". A delimiter or a decimal mark may be given by its name."""

    sheet: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header: bool | None = None
    encoding: str | None = None  # None reads UTF-8, UTF-16 with its mark, or Windows-1252
    day_first: bool | None = None
    transpose: bool | None = None  # whether each row is a variable
    stack: bool | None = None  # whether columns under a repeat of the header are further rows

    def __post_init__(self) -> None:
        if (given := self.delimiter) is not None:
            delimiter = DELIMITERS.get(given.lower(), given.replace("\\t", "\t"))
            if delimiter != ALIGNED and (len(delimiter) != 1 or delimiter in '"\r\n'):
                raise unknown("delimiter", given, [*DELIMITERS, "or any one character"])
            object.__setattr__(self, "delimiter", delimiter)
        if (given := self.decimal) is not None:
            decimal = DECIMALS.get(given.lower(), given)
            if decimal not in DECIMALS.values():
                raise unknown("decimal mark", given, DECIMALS)
            object.__setattr__(self, "decimal", decimal)


class TableError(InputError):
    """`advice` names a flag of the command line, so the window shows only `cause`."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(f"{cause}; {advice}" if advice else cause)
        self.cause = cause


class Ambiguous(InputError):
    """The table has two readings.

    `option` is the field of TableOptions that settles `question`, and `choices` maps each of
    its values to that answer in words.
    """

    def __init__(
        self, question: str, option: str, choices: dict[str | bool, str], flags: str
    ) -> None:
        super().__init__(f"{question} Settle it with {flags}")
        self.question, self.option, self.choices = question, option, choices


def ambiguous_number(column: str, cell: str, digits: str) -> Ambiguous:
    """`digits` is the part of `cell` with the doubtful mark, such as 1,234."""
    mark = digits[-4]
    readings = {True: digits.replace(mark, "."), False: digits.replace(mark, "")}
    return Ambiguous(
        f"`{cell}` in column `{column}` is ambiguous: is the decimal mark a point or a comma?",
        "decimal",
        {
            decimal: f"Decimal {name}: {readings[decimal == mark]}"
            for name, decimal in DECIMALS.items()
        },
        "--decimal point or --decimal comma",
    )


def ambiguous_header(row: str) -> Ambiguous:
    return Ambiguous(
        f"The first row ({row}) is ambiguous: does it hold column names or data?",
        "header",
        {True: "Column names", False: "Data"},
        "--header or --no-header",
    )


def ambiguous_date(column: str, cell: str) -> Ambiguous:
    return Ambiguous(
        f"`{cell}` in column `{column}` is ambiguous: does the day or the month come first?",
        "day_first",
        {True: "Day first", False: "Month first"},
        "--day-first or --month-first",
    )


def ambiguous_direction() -> Ambiguous:
    return Ambiguous(
        "A table with so few rows and so many columns is ambiguous: what does each row hold?",
        "transpose",
        {True: "A variable", False: "An example"},
        "--transpose for a variable, or --no-transpose for an example",
    )


def ambiguous_repeats(names: str) -> Ambiguous:
    return Ambiguous(
        f"The header repeats itself ({names}), which is ambiguous: does one table go on beside "
        "itself, or are these separate columns?",
        "stack",
        {True: "One table", False: "Separate columns"},
        "--stack for one table, or --no-stack for separate columns",
    )
