"""Arrays as Python, MATLAB and R write or print them, and lists of points such as (1, 2), (3, 4).

A matrix is held as a list of rows, each a string with tabs, which takes little memory.
"""

import re
from collections.abc import Iterator
from decimal import Decimal, DecimalException
from itertools import islice, pairwise

from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.common.limits import MAX_CELLS, MAX_ROWS, require_at_most
from gdviz.files.tables.cells import is_word, short
from gdviz.files.tables.formats.declared import Declared
from gdviz.files.tables.options import MAX_COLUMNS

Matrix = list[str]

_NAME = r"[^\W\d][\w.]{0,40}+"
_ASSIGNMENT = re.compile(rf"[\n;] *+({_NAME}) *+(?:=|<-|:(?= *+[-−+.\d(\[]))")
_NOISE = re.compile(
    r"\n *+(?:(?:import|from) [\w.]+[^\n,;\t]*+(?=\n)|(?:>>>?|In ?\[\d+\]:)(?: [^=\n]*+(?=\n))?"
    r"|```\w*|Out ?\[\d+\]:)"
    r"|[#%](?<![^\s;][#%])[^\n]*+|\\left|\\right|\.reshape\(-1, ?1\)"
    r"|\(x[^=,\n]{0,12}+, *+y[^=,\n]{0,12}\) *+="
    r"|,\s*+(?:dtype|requires_grad)=[\w.']++"
)
_SCALAR = re.compile(r"np\.(?:float|int)\d\d\(([^()]{1,40})\)")
_KEY = re.compile(r"""(['"]?)\b([^\W\d][^'"\n:=,]{0,40}+)\1 *+[:=](?= *+(?:\[|c\(|np\.array))""")
_FRAME = re.compile(
    rf"\s*+(?:{_NAME} *+(?:=|<-) *+)?(?:(?:pd\.DataFrame\()?\{{|data\.frame\(|tibble\()"
    rf"(?=\s*+{_KEY.pattern})"
)
_LABELLED = re.compile(r"\( *+\(([^()]{1,200}+)\) *+,(?! *+\()")  # ((1, 2), −1)
_SCALE = r"(?:([\d.]++e[-+]\d{1,3}) *+\*)"
_CONTINUED = r"Columns? \d++(?: (?:through|and) \d++)?:?"
_START = re.compile(
    rf"\s*+(?:{_NAME} *+(?:=|<-|:)|(?:[\w.]*(?:array|tensor|matrix)|[A-Z]\d?)?[(\[{{]"
    rf"|{_SCALE}|{_CONTINUED})"
)
_TITLE = re.compile(r"(?:[^\n(\[{=]{0,200}+\n){1,5}?(?= *+(?:[\w.]{1,40} *= *)?[\w.]{0,12}[(\[{])")
_PART = re.compile(r"[(\[{]([^()\[\]{}]*+)[)\]}]|([^\s,;()\[\]{}]++)")
_WRAPPER = re.compile(r"[\w.]*(?:array|tensor|matrix)|c|[A-Z]\d?|and|\.|\.?'|\.T")
_CELL = re.compile(r"""'([^'\t]*)'|"([^"\t]*)"|([^\s,]+)""")
_SHOWN = re.compile(r"(?:[-−+\d.,;\s]++|[eE][-+]?\d|NaN|Inf)*+")
_OPENS = re.compile(r'(?m)^[^\n\[#%"]*+\[+ *+[-.\d][^\])\n]*+\n')
_CLOSES = re.compile(r"\n[^\[(\n]*\d\.? *+\]")
_CALL = re.compile(rf"\s*+(?:{_NAME} *+(?:=|<-) *+)?({_NAME})\( *+(?:c\(|\[)")
_ARITHMETIC = re.compile(r"[*/^](?= ?[*\d])|(?<=[\d.] )[-+] ")
_R_VECTOR = re.compile(rf"\n> ({_NAME})(?=\n *+\[1\] )|\n *+\[\d++\](?= ++[-\dN])")
_LINE = re.compile(r"[^;\n]++")


class _NoArray(Exception):
    """The text only began like an array."""


def read_printed(text: str) -> Declared | None:
    declared = _read(text)
    if not declared and _OPENS.search(text, 0, 4096) and _CLOSES.search(text[-400:]):
        # As a plain table it would lose the two rows that touch the brackets.
        raise InputError("this looks like an array, but has other text in or around its brackets")
    if not declared and (call := _CALL.match(text)):
        raise InputError(f"`{call[1]}` is code, which gdviz does not run; paste what it prints")
    return declared


def _read(text: str) -> Declared | None:
    top = _without_noise(text[:4096])
    title = "" if _START.match(top) or not (found := _TITLE.match(top)) else found[0]
    if not _START.match(top, len(title)) or re.search(r"(?m)^ *+[-+.]?\d", title):
        return None
    text = "\n" + _without_noise(text)[len(title) :]
    named = list(islice(_ASSIGNMENT.finditer(text), MAX_COLUMNS + 1))
    if named and text[: named[0].start()].strip():
        return None
    ends = [found.start() for found in named[1:]] + [len(text)]
    bodies = [text[found.end() : end] for found, end in zip(named, ends, strict=False)] or [text]
    try:
        matrices = [_bracketed(b) if re.search(r"[(\[{]", b) else _displayed(b) for b in bodies]
    except _NoArray:
        return None
    if len(matrices) > 1:
        return _side_by_side([found[1] for found in named], matrices)
    rows = matrices[0]
    first = rows[0].split("\t")
    if len(rows) == 1:
        raise InputError(f"this is one list of {len(first):,} values, and a fit needs x and y")
    names = first if all(map(is_word, first)) else None
    rows = rows[bool(names) :]
    if not names and len(heading := title.strip().rpartition("\n")[2].split(",")) == len(first) > 1:
        names = heading
    return Declared("array", names, (row.split("\t") for row in rows))


def _without_noise(text: str) -> str:
    text = "\n" + text.replace("\r\n", "\n").replace("\r", "\n")
    if "[1] " in text:  # > x, and below it [1] 1 2 4
        text = _R_VECTOR.sub(lambda found: f"\n{found[1]} =" if found[1] else "", text)
    text = _SCALAR.sub(r"\1", _NOISE.sub(lambda found: "\n" * (found[0][0] == "\n"), text))
    if frame := _FRAME.match(text):
        named = _KEY.sub(
            lambda key: "\n" + re.sub(r"\W", "_", key[2].strip()) + " =", text[frame.end() :]
        )
        return re.sub(r"(?<=[])])[\s,]*+(?:\}\s*+\)?|\))\s*+\Z", "", named)
    return _LABELLED.sub(r"(\1,", text)


def _bracketed(body: str) -> Matrix:
    groups = list(_groups(body))
    if len(groups) == 1:
        inside = re.sub(r"\.\.\. *+\n", " ", groups[0])  # MATLAB's way to go on in the next line
        rows = _rows(inside)
        listed = re.search(r", *+\n", inside) and re.search(r", *+\S", inside)
        wrapped = listed or len({row.count("\t") for row in rows}) > 1
        if wrapped and ";" not in inside:
            rows = ["\t".join(rows)]
    else:
        rows = []
        for group in groups:
            if len(rows) % 2000 == 0:
                checkpoint()
            # (1,5; 2) is a point with a decimal comma.
            rows.append(_row(group.replace(",", ".").replace(";", " ") if ";" in group else group))
    if not rows or not any(character.isdigit() or character in "'\"TF" for character in body):
        raise _NoArray
    if any("..." in row for row in rows):
        raise _shortened()
    if "\t" not in rows[0] and not re.match(r"[^(\[{]*+[(\[{]\s*+[(\[{]", body) and groups[1:]:
        raise _NoArray  # (4) is how accountants write −4
    if not re.search("['\"]", groups[0]) and any(map(_ARITHMETIC.search, groups)):
        raise InputError("this array holds arithmetic; write its values out, as 0.5 for 1/2")
    _require_rectangle(rows)
    if body.rstrip("; \n").endswith(("'", ".T")):
        return list(map("\t".join, zip(*(row.split("\t") for row in rows), strict=True)))
    return rows


def _groups(body: str) -> Iterator[str]:
    """What the innermost brackets hold."""
    for part in _checked(_PART.finditer(body)):
        if (word := part[2]) is None:
            yield part[1]
        elif word in ("...", "…"):
            raise _shortened()
        elif not _WRAPPER.fullmatch(word):
            if re.match(r"\s*+(?:[\w.]*(?:array|tensor)\(|\[\s*+\[|\[[^\]]*;)|\s*np\.", body):
                raise InputError(f"`{short(word)}` is not part of an array of plain values")
            raise _NoArray


def _displayed(body: str) -> Matrix:
    """MATLAB prints a common factor first, and a wide matrix a few columns at a time."""
    scale = re.match(rf"\s*+{_SCALE}", body)
    panels = []
    for panel in re.split(_CONTINUED, body[scale.end() :] if scale else body):
        if not _SHOWN.fullmatch(panel):
            raise _NoArray
        if rows := _rows(panel):
            panels.append(rows)
    if len({len(rows) for rows in panels}) != 1:
        raise _NoArray
    rows = list(map("\t".join, zip(*panels, strict=True)))
    if len({row.count("\t") for row in rows}) > 1 or ("," in body and len(rows) > 1):
        raise _NoArray
    if re.search(r"\d,\d", body) and re.search(r"\d,?[; ] *[-−\d]", body):
        raise InputError("commas here may be decimal marks or separators; write decimals as 1.5")
    if not scale:
        return rows
    try:
        factor = Decimal(scale[1])
        return ["\t".join(f"{factor * Decimal(c):e}" for c in row.split("\t")) for row in rows]
    except DecimalException:
        raise InputError(
            f"the factor {short(scale[1])} stands above something else than numbers"
        ) from None


def _side_by_side(names: list[str], matrices: list[Matrix]) -> Declared:
    """Each vector is a column, and each matrix several."""
    shapes = {(len(rows), rows[0].count("\t") + 1) for rows in matrices}
    wrapped = len(shapes) == 1 and all(height < width for height, width in shapes)
    titles = []
    for place, name in enumerate(names):
        if wrapped or len(matrices[place]) == 1:
            matrices[place] = "\t".join(matrices[place]).split("\t")
        width = matrices[place][0].count("\t") + 1
        titles += [name] if width == 1 else [f"{name}{j + 1}" for j in range(width)]
    for (name, rows), (other, others) in pairwise(zip(names, matrices, strict=True)):
        if len(rows) != len(others):
            raise InputError(f"`{name}` has {len(rows):,} rows but `{other}` has {len(others):,}")
    lines = map("\t".join, zip(*matrices, strict=True))
    return Declared("array", titles, (line.split("\t") for line in lines))


def _rows(text: str) -> Matrix:
    return [row for line in _checked(_LINE.finditer(text)) if (row := _row(line[0]))]


def _row(text: str) -> str:
    if "'" in text or '"' in text:
        return "\t".join(map("".join, _CELL.findall(text)))
    return "\t".join(text.replace(",", " ").split())


def _checked(matches: Iterator[re.Match[str]]) -> Iterator[re.Match[str]]:
    count = 0
    while block := list(islice(matches, 2000)):
        checkpoint()
        require_at_most((count := count + len(block)) - 100, MAX_ROWS, "rows")
        yield from block


def _require_rectangle(rows: Matrix) -> None:
    width = rows[0].count("\t") + 1
    require_at_most(len(rows) * (width - 2), MAX_CELLS, "cells (rows × columns)")
    for place, row in enumerate(rows, start=1):
        if (count := row.count("\t") + 1) != width:
            raise InputError(f"row {place:,} of the array has {count:,} values, not {width:,}")


def _shortened() -> InputError:
    return InputError("this printout leaves values out, where it says `...`; print the whole array")
