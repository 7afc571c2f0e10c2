"""Reads a whole column as numbers, with one decimal mark and one unit."""

import math
import re
import struct
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import msgspec
import numpy as np

from gdviz.common.arrays import Array, Mask
from gdviz.common.interrupt import checkpoint
from gdviz.common.limits import MAX_MAGNITUDE
from gdviz.files.tables.cells import Chunks, is_missing, is_number, is_symbol, read_number


def _cell_with(digits: str) -> re.Pattern[str]:
    around = r"[^\d\n.,]{0,16}+"
    return re.compile(rf"\n({around}({digits})(?![\d.,]){around}[23]?)(?=\n)")


def _shows_decimal(mark: str, other: str) -> re.Pattern[str]:
    doubtful = rf"[1-9]\d{{0,2}}[{mark}]\d{{3}}(?![\deE])"
    fraction = rf"(?:\d[\d{other}'’ \xa0\u202f]{{0,40}}+)?[{mark}]\d++(?:[eE][-+]?\d+)?"
    return _cell_with(rf"(?!{doubtful}){fraction}|\d{{1,3}}(?:[{other}]\d{{3}}){{2,}}+")


_DOUBTFUL = _cell_with(r"[1-9]\d{0,2}[.,]\d{3}")
_SHOWS_DECIMAL = {".": _shows_decimal(".", ","), ",": _shows_decimal(",", ".")}
_decode_floats = msgspec.json.Decoder(list[float]).decode
_OPEN_ENDED = re.compile(r"\d+\+|\d* ?(?:or )?more")
_MOST_LEVELS = 12
# `float` then reads the column's own decimal mark, and refuses the other mark and 1_000.
_FOR_FLOAT = {".": str.maketrans("_", "?"), ",": str.maketrans(",._", ".??")}
_LEAST_SAMPLED = 8  # blocks
_MISSING, _STRAY = "missing", "stray"  # stand where a cell's unit would


@dataclass
class Numbers:
    values: Array  # NaN where a cell holds no number
    stray: Mask  # cells that hold something else than a number or a mark for "missing"
    unit: str


def decimal_marks(chunks: Chunks) -> set[str]:
    """The marks that some cell shows to be decimal, as 1,5 and 1.234.567 show the comma."""
    marks: set[str] = set()
    for chunk in chunks:
        checkpoint()
        undecided = not marks  # groups take long to look for, and say less than a fraction does
        for mark, other in (".,", ",."):
            possible = mark in chunk or (undecided and _twice_in_a_cell(other, chunk))
            showing = _numbers_matching(_SHOWS_DECIMAL[mark], chunk) if possible else ()
            if mark not in marks and any(showing):
                marks.add(mark)
    return marks


def commas_may_be_slips(chunks: Chunks) -> bool:
    """Whether the cells that show a decimal comma are a few among many such as 1,250."""
    shown = doubtful = 0
    for chunk in chunks:
        checkpoint()
        shown += len(_SHOWS_DECIMAL[","].findall(f"\n{chunk}\n"))
        doubtful += len(_DOUBTFUL.findall(f"\n{chunk}\n"))
    return doubtful > 3 * shown


def doubtful_cell(chunks: Chunks, mark: str = "") -> tuple[str, str] | None:
    """The first cell such as $1,234 that the two marks read differently, and its digits."""
    for chunk in chunks:
        checkpoint()
        if mark in chunk and ("." in chunk or "," in chunk):
            for found in _numbers_matching(_DOUBTFUL, chunk):
                if mark in found[2]:
                    return found[1].strip(), found[2]
    return None


def _twice_in_a_cell(mark: str, chunk: str) -> bool:
    marks = chunk.encode(errors="replace").translate(None, b"0123456789") if mark in chunk else b""
    return 2 * mark.encode() in marks


def _numbers_matching(pattern: re.Pattern[str], chunk: str) -> Iterator[re.Match[str]]:
    return (found for found in pattern.finditer(f"\n{chunk}\n") if is_number(found[1]))


def read_numbers(chunks: Chunks, rows: int, decimal: str) -> Numbers | None:
    """None if the column holds more text than numbers."""
    if len(chunks) >= _LEAST_SAMPLED and _is_text_throughout(chunks):
        return None
    strays, open_ended = 0, False
    codes = {"": 0, _MISSING: 1, _STRAY: 2}
    values, units, done = np.empty(rows), np.zeros(rows, np.uint8), 0
    for chunk in chunks:
        checkpoint()
        floats = _floats(chunk, decimal)
        block = slice(done, done := done + len(floats))
        values[block] = np.frombuffer(struct.pack(f"{len(floats)}d", *floats))  # the fastest way
        if not len(odd := np.flatnonzero(~np.isfinite(values[block]))):
            continue
        every = chunk.split("\n")
        cells, known = [every[row] for row in odd.tolist()], {}
        for cell in dict.fromkeys(cells):
            value, unit = read_number(cell, decimal) or (
                math.nan,
                _MISSING if is_missing(cell) else _STRAY,
            )
            known[cell] = value, codes.setdefault(unit, len(codes)) if len(codes) < 256 else 2
        values[block][odd], units[block][odd] = zip(*map(known.__getitem__, cells), strict=True)
        strays += int(np.count_nonzero(units[block] == codes[_STRAY]))
        open_ended = open_ended or any(map(_OPEN_ENDED.fullmatch, list(known)[:_MOST_LEVELS]))
        if 2 * strays > rows:
            return None
    read = _in_one_unit(values, units, list(codes))
    if open_ended and len(np.unique(read.values)) <= _MOST_LEVELS:
        return None  # 0, 1, 2 and 3+ are labels
    return read if np.count_nonzero(~np.isnan(read.values)) >= max(1, read.stray.sum()) else None


def _is_text_throughout(chunks: Chunks) -> bool:
    """By the first cells of every block, which spares reading half of a long column."""
    sample = [cell for chunk in chunks for cell in chunk.split("\n", 10)[:10]]
    return not any(map(is_number, sample)) and 2 * sum(map(is_missing, sample)) < len(sample)


def _floats(chunk: str, decimal: str) -> list[float]:
    """NaN for each cell that is more, or less, than a bare number."""
    if decimal == "," or "_" in chunk:
        chunk = chunk.translate(_FOR_FLOAT[decimal])
    if "," not in chunk and chunk.strip():
        with suppress(msgspec.DecodeError, UnicodeError):  # JSON is decoded fastest
            return _decode_floats("[" + chunk.replace("\n", ",") + "]")
    if any(sign in chunk[:50] for sign in "$€£%"):  # `float` would refuse cell after cell
        return [math.nan] * (chunk.count("\n") + 1)
    floats, cells = list[float](), map(float, chunk.split("\n"))
    while True:
        try:
            floats.extend(cells)
            return floats
        except ValueError:
            floats.append(math.nan)


def _in_one_unit(values: Array, codes: np.ndarray, units: list[str]) -> Numbers:
    """Keeps bare numbers and those in the column's own unit. 300 g among kilograms is stray."""
    bare = usable = codes == 0
    unit = ""
    if len(units) > 3:
        counts = np.bincount(codes, minlength=len(units))
        unit, count = Counter(dict(zip(units[3:], counts[3:], strict=True))).most_common(1)[0]
        if is_symbol(unit) or (count > counts[0] and count >= 0.8 * counts[3:].sum()):
            marked = codes == units.index(unit)
            usable = bare | marked
            if len(units) > 4 and (len(unit) > 3 or unit.istitle()) and not np.ptp(values[marked]):
                usable = bare  # 1 White and 2 Black are labels, however common the first
            if unit == "%" and 0 < np.abs(values[bare]).max(initial=0) <= 1:
                # 0.5 beside 50% is on another scale.
                usable = marked | (values == 0) if count >= counts[0] else bare
        else:
            unit = ""
    usable = usable & (np.abs(values) <= MAX_MAGNITUDE)
    values[~usable] = np.nan
    return Numbers(values, ~usable & (codes != 1), unit)
