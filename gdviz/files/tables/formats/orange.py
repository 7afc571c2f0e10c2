"""Orange's tables: rows of names, types and roles, or one row of names such as `cD#species`."""

import re
from itertools import chain, islice

from gdviz.files.tables.cells import Row
from gdviz.files.tables.delimited import split_rows
from gdviz.files.tables.formats.declared import Declared

_LABELS = ("d", "discrete", "s", "string", "text")
_TYPES = (*_LABELS, "c", "continuous", "t", "time")
_IGNORED = {"m", "meta", "i", "ignore", "w", "weight"}
_ROLES = {*_IGNORED, "c", "class"}
_PREFIXED = re.compile(r"(?=[cmiCDST]{1,2}#)([cmi]?)([CDST]?)#(.+)")


def read_orange(text: str, delimiter: str) -> Declared | None:
    if delimiter not in ("\t", ","):
        return None
    rows = split_rows(text, delimiter)
    top = [[cell.strip() for cell in row] for row in islice(rows, 3)]
    if len(top) < 3:
        return None
    names, types, roles = top
    prefixed = [_PREFIXED.fullmatch(name) for name in names]
    if any(found and found[2] for found in prefixed):
        rows = chain(top[1:], rows)
        types = [found[2].lower() if found else "" for found in prefixed]
        roles = [found[1] if found else "" for found in prefixed]
        names = [found[3] if found else name for found, name in zip(prefixed, names, strict=True)]
    elif len(types) != len(names) or not _describe_columns(types, roles):
        return None
    flags = [set(role.split()) for role in roles[: len(names)]]
    return Declared(
        "Orange",
        names,
        filter(None, rows),
        labels={j for j, kind in enumerate(types) if kind in _LABELS or " " in kind},
        ignored={j for j, flag in enumerate(flags) if flag & _IGNORED},
        target=next((j for j, flag in enumerate(flags) if flag & {"c", "class"}), None),
    )


def _describe_columns(types: Row, roles: Row) -> bool:
    """A type may also be empty, or list the labels."""
    flags = [flag for role in roles for flag in role.split() if "=" not in flag]
    return (
        all(kind in _TYPES or not kind or " " in kind for kind in types)
        and set(flags) <= _ROLES
        and ("class" in flags or bool({"c", "d", "continuous", "discrete"} & set(types)))
    )
