"""Orange's tables: rows of names, types and roles, or one row of names such as `cD#species`."""

import re
from itertools import chain, islice

from gdviz.files.tables.cells import Row, is_number
from gdviz.files.tables.delimited import Splitter
from gdviz.files.tables.formats.declared import Declared
from gdviz.files.tables.options import SPACED

_HEAD_ROWS = 10
_LABELS = ("d", "discrete", "s", "string", "text")
_TYPES = (*_LABELS, "c", "continuous", "t", "time")
_IGNORED = {"m", "meta", "i", "ignore", "w", "weight"}
_ROLES = {*_IGNORED, "c", "class"}
_PREFIXED = re.compile(r"(?=[cmiCDST]{1,2}#)([cmi]?)([CDST]?)#(.+)")


def read_orange(text: str, delimiter: str) -> Declared | None:
    if delimiter in SPACED:  # empty roles would leave no trace
        return None
    rows = Splitter(text, delimiter).rows()
    top = list(islice(rows, _HEAD_ROWS))
    if any("class" in row for row in top):  # otherwise a blank line may be the row of roles
        top = [row for row in top if len(row) > 1]
    tidied = [[cell.strip() for cell in row] for row in top]
    prefixed = [_PREFIXED.fullmatch(name) for row in tidied[:1] for name in row]
    if any(found and found[2] for found in prefixed):
        start = 1
        types = [found[2].lower() if found else "" for found in prefixed]
        roles = [found[1] if found else "" for found in prefixed]
        names = [found[3] if found else name for found, name in zip(prefixed, top[0], strict=True)]
    else:
        start = next((n for n in range(3, len(top) + 1) if _is_header(*tidied[n - 3 : n])), 0)
        if not start:
            return None
        names, types, roles = tidied[start - 3 : start]
    rows = chain(top[start:], rows)
    flags = [set(role.split()) for role in roles[: len(names)]]
    return Declared(
        "Orange",
        names,
        (row for row in rows if len(row) > 1 and any(row)),
        labels={j for j, kind in enumerate(types) if kind in _LABELS or " " in kind},
        ignored={j for j, flag in enumerate(flags) if flag & _IGNORED},
        target=next((j for j, flag in enumerate(flags) if flag & {"c", "class"}), None),
    )


def _is_header(names: Row, types: Row, roles: Row) -> bool:
    """A type may also be empty, or list the labels."""
    flags = [flag for role in roles for flag in role.split() if "=" not in flag]
    return (
        len(names) == len(types) > 1
        and not any(map(is_number, names + roles))
        and all(kind in _TYPES or not kind or " " in kind for kind in types)
        and set(flags) <= _ROLES
        and ("class" in flags or bool({"c", "d", "continuous", "discrete"} & set(types)))
    )
