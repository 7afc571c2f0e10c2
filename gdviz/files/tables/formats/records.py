"""Examples whose every value comes with its name: JSON, and lines such as x⁽¹⁾ = 2, y⁽¹⁾ = 5."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.common.limits import MAX_ROWS, require_at_most
from gdviz.files.tables.cells import listed, short
from gdviz.files.tables.formats.declared import Declared
from gdviz.files.tables.options import MAX_COLUMNS

Record = dict[str, Any]

_MOST_CHARACTERS = 50_000_000  # as Python's objects they take twenty times the memory
_JSON = re.compile(r"""(?:\s*+(?:```|//|#).*+)*+\s*+(?:\w++ *+= *+)?(?=(\[\s*+)?\{\s*+["'])""")
_NEXT_LINE = re.compile(r"\}(?=[ \r]*+\n\s*+\{)")  # of JSON Lines
_NAME = r"[^\W\d]\w{0,40}?"
_NUMBERED = r"\^\{?\(\d++\)\}?|⁽[⁰¹²³⁴-⁹]++⁾"
_VALUE = r"[(\[]([^()\[\]=]*+)[)\]](?:\^\{?(?:T|\\top)\}?)?|([^\s,;$()\[\]=]++)"
_BETWEEN = r"(?:[\s,;$.]|and\b)*+"


def read_json(text: str) -> Declared | None:
    if not (start := _JSON.match(text)):
        return None
    has_records = start[1] or _NEXT_LINE.search(text, 0, 1 << 16)
    if not has_records and len(text) > _MOST_CHARACTERS:
        return None  # long columns are read as arrays
    require_at_most(len(text), _MOST_CHARACTERS, "characters of JSON")
    body = text[start.end() :].rstrip("`; \r\n")
    body = body if '"' in body else body.replace("'", '"')  # as Python prints it
    try:
        documents = json.loads(
            f"[{_NEXT_LINE.sub('},', body)}]", parse_float=_as_written, parse_int=_as_written
        )
        return _declared("JSON", _records(documents if documents[1:] else documents[0]))
    except json.JSONDecodeError as error:
        if not has_records:
            return None  # perhaps a dict of Python's, with calls in it
        line = text.count("\n", 0, start.end()) + error.lineno
        raise InputError(f"line {line:,} is not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError("the brackets of this JSON are nested too deeply") from None


def read_equations(text: str) -> Declared | None:
    """A new example begins wherever a name comes again."""
    # In x1 = 2, y1 = 5 the digits count examples, and in x1 = 2, x2 = 7, y = 5 features.
    counted = r"|_?\{?\d++\}?" * bool(re.search(r"\by_?\{?2\}? *= *[-−+.\d]", text[:4096]))
    equation = re.compile(rf"{_BETWEEN}({_NAME})(?:{_NUMBERED}{counted})? *+= *+(?:{_VALUE})")
    records, end = list[Record](), 0
    while len(text) <= _MOST_CHARACTERS and (found := equation.match(text, end)):
        checkpoint()
        (name, vector, value), end = found.groups(), found.end()
        if not records or name in records[-1]:
            records.append({})
        records[-1][name] = value or vector.replace(",", " ").replace(";", " ").split()
    if len(records) < 2:
        return None
    if str not in map(type, records[0].values()) and not re.search(_NUMBERED, text[:4096]):
        return None  # whole columns, of which one is given twice
    if not re.fullmatch(_BETWEEN, rest := text[end:]):
        if len(records) == 2:
            return None  # perhaps settings above a table
        raise InputError(f"`{short(rest)}` is not a name and its value, such as y = 3")
    shapes = [[name for name, _ in _cells(record)] for record in records]
    for number, names in enumerate(shapes, start=1):
        if set(names) != set(shapes[0]):
            has = f"has {listed(names, 8)}, but the first has {listed(shapes[0], 8)}"
            raise InputError(f"example {number:,} {has}")
    return _declared("equations", records)


def _as_written(number: str) -> str:
    checkpoint()  # a call of Python's also lets the window's thread run
    return number


def _records(document: Any) -> list[Record]:
    """From any of the layouts that pandas writes, or a list of records under some name."""
    match document:
        case [{}, *_] if all(isinstance(record, dict) for record in document):
            return document
        case {"columns": [*names], "data": [*rows]} if all(isinstance(r, list) for r in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
        case {} if lists := {k: v for k, v in document.items() if v and isinstance(v, list)}:
            tables = [value for value in lists.values() if isinstance(value[0], dict)]
            if len(tables) == 1:
                return _records(tables[0])
            if len(lists) > 1 and len(set(map(len, lists.values()))) == 1 and not tables:
                return [
                    dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)
                ]
            raise InputError(f"the lists {listed(list(lists), 5)} are not the columns of one table")
        case {} if document and all(isinstance(value, dict) for value in document.values()):
            rows = list(dict.fromkeys(chain(*document.values())))
            if not all(map(str.isdecimal, rows)):
                return list(document.values())
            require_at_most(len(document), MAX_COLUMNS, "columns")
            return [{k: v[row] for k, v in document.items() if row in v} for row in rows]
    raise InputError('this JSON is not a list of records such as {"x": 1, "y": 3}, nor of columns')


def _declared(form: str, records: list[Record]) -> Declared:
    require_at_most(len(records), MAX_ROWS, "rows")
    names: Record = {}
    for place, record in enumerate(records):
        checkpoint()
        records[place] = dict(_cells(record))
        names |= records[place]
        require_at_most(len(names), MAX_COLUMNS, "columns")
    rows = ([record.get(name, "") for name in names] for record in records)
    return Declared(form, list(names), rows)


def _cells(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """A list named x gives x1, x2 and so on, and an object named p gives p.x and p.y."""
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _cells(part, f"{name}.{key}" if name else key)
    elif isinstance(value, list):
        for place, part in enumerate(value, start=1):
            yield from _cells(part, f"{name}{place}")
    else:
        yield name, "" if value is None else str(value)
