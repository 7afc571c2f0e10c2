"""Weka's ARFF: a list of attributes, then dense or sparse rows."""

import re
from collections.abc import Iterator

from gdviz.common.errors import InputError
from gdviz.common.limits import require_at_most
from gdviz.files.tables.cells import Row, short
from gdviz.files.tables.delimited import lines_of
from gdviz.files.tables.formats.declared import Declared
from gdviz.files.tables.options import MAX_COLUMNS

_START = re.compile(r"(?:\s*+%[^\r\n]*+)*+\s*+@(?:relation|attribute)\s", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(\S.*)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,]++")
_ESCAPED = re.compile(r"\\(.)")
_NOT_PLAIN = re.compile(r"""['"%{]""")


def read_arff(text: str) -> Declared | None:
    if not _START.match(text):
        return None
    lines = (line for raw in lines_of(text) if (line := raw.strip()) and line[0] != "%")
    names: Row = []
    zeros: Row = []  # what a sparse row leaves out
    labels, ignored = set(), set()
    for line in lines:
        if line.lower().startswith("@data"):
            break
        if not (attribute := _ATTRIBUTE.match(line)):
            if line.lower().startswith("@attribute"):
                raise InputError(f"`{short(line)}` needs a name and a type")
            continue
        kind = attribute[2]
        if kind.lower().startswith("relational"):
            raise InputError(f"the relational attribute `{short(attribute[1])}` is not one column")
        if kind.startswith("{"):
            labels.add(len(names))
        elif kind.lower().startswith("string"):
            ignored.add(len(names))
        zeros += (_values(kind.strip("{}")) or ["?"])[:1] if kind.startswith("{") else ["0"]
        names.append(_unquoted(attribute[1]))
        require_at_most(len(names), MAX_COLUMNS, "columns")
    if not names:
        raise InputError("this ARFF file has no @attribute lines")
    # Weka predicts the last attribute, but some of its own files put `class` first.
    target = next((j for j, name in enumerate(names) if name.lower() == "class"), len(names) - 1)
    return Declared("ARFF", names, _rows(lines, zeros), labels | ignored, ignored, target)


def _rows(lines: Iterator[str], zeros: Row) -> Iterator[Row]:
    for line in lines:
        if not _NOT_PLAIN.search(line) and len(row := line.split(",")) == len(zeros):
            yield row
        elif line.endswith("}") and "{" in line[1:] and line.rpartition("{")[2][:1].isdigit():
            raise InputError(f"the row `{short(line)}` has a weight, and gdviz weighs rows equally")
        elif line.startswith("{"):
            yield _dense(line, zeros)
        else:
            yield _values(line)


def _dense(line: str, zeros: Row) -> Row:
    row, parts = zeros.copy(), _values(line[1:].rpartition("}")[0])
    try:
        for place, value in zip(parts[::2], parts[1::2], strict=True):
            row[int(place) if place.isdecimal() else len(row)] = value
    except (ValueError, IndexError):
        raise InputError(f"the sparse row `{short(line)}` does not fit the attributes") from None
    return row


def _values(text: str) -> Row:
    return [_unquoted(value) for value in _VALUE.findall(text) if value[0] != "%"]


def _unquoted(value: str) -> str:
    if value[0] not in "'\"":
        return value
    return _ESCAPED.sub(r"\1", value[1:-1]) if "\\" in value else value[1:-1]
