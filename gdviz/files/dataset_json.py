"""A dataset as JSON, a block of rows at a time: one long call would freeze the window."""

import re
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
import numpy as np

from gdviz.common.arrays import Array, blocks
from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.common.limits import MAX_CELLS, require_at_most
from gdviz.data.dataset import SIGNS, Dataset

_BLOCK_BYTES = 100_000
_MOST_REPEATED_CELLS = 2_000
_ARRAY_OPENS = re.compile(rb'"[xy]"\s*:\s*(?=\[)')
_ARRAY_CLOSES = re.compile(rb'\]\s*(\}|,\s*"\w*"\s*:)')

Aside = dict[bytes, memoryview]  # long arrays, by the placeholders that stand for them


class _Fields(msgspec.Struct, forbid_unknown_fields=True):
    x: Any
    y: Any
    features: tuple[str, ...] = ()
    target: str = "y"
    classes: tuple[str, ...] = SIGNS
    source: str = ""
    id: str = ""


class _Repeat(msgspec.Struct, forbid_unknown_fields=True):
    same_as: str  # the `id` of data earlier in the file


def set_arrays_aside(content: bytes) -> tuple[bytes, Aside]:
    """The file without its long arrays. Even to skip over one, a parser would hold the GIL."""
    aside: Aside = {}
    kept, kept_to, place = [], 0, 0
    while opening := _ARRAY_OPENS.search(content, place):
        first = opening.end()
        quote = content.find(b'"', first)
        place = len(content) if quote < 0 else quote
        brace = content.find(b"}", first, place)
        last = content.rfind(b"]", first, place if brace < 0 else brace)
        if last - first > _BLOCK_BYTES and _ARRAY_CLOSES.match(content, last):
            placeholder = f'"{secrets.token_hex(8)}"'.encode()
            aside[placeholder] = memoryview(content)[first : last + 1]
            kept += [content[kept_to:first], placeholder]
            kept_to = last + 1
    return b"".join([*kept, content[kept_to:]]), aside


class DatasetReader:
    """Reads the datasets of one file, in order. Equal ones share their memory."""

    def __init__(self, aside: Aside) -> None:
        self._aside = aside
        self._by_id: dict[str, Dataset] = {}
        self._distinct: dict[Dataset, Dataset] = {}

    def decode(self, value: Any) -> Dataset:
        try:
            if isinstance(value, dict) and "same_as" in value:
                return self._earlier(msgspec.convert(value, _Repeat).same_as)
            fields = msgspec.structs.asdict(msgspec.convert(value, _Fields))
        except msgspec.ValidationError as error:
            raise InputError(str(error).replace(" - at `$.", " in `")) from None
        for name in "xy":
            text = msgspec.json.encode(fields[name])
            fields[name] = _decode_array(self._aside.get(text) or memoryview(text), name)
        name = fields.pop("id")
        data = Dataset(**fields)
        data = self._distinct.setdefault(data, data)
        if name and self._by_id.setdefault(name, data) is not data:
            raise InputError(f"other data in this file already has the `id` “{name}”")
        return data

    def _earlier(self, name: str) -> Dataset:
        if name not in self._by_id:
            raise InputError(f"`same_as` is “{name}”, but no data before it has that `id`")
        return self._by_id[name]


class DatasetWriter:
    """Writes the datasets of one file, in order, and a large one only once."""

    def __init__(self, datasets: Iterable[Dataset]) -> None:
        # A small one is repeated, so that each scene can be edited or copied out by itself.
        counts = Counter(data for data in datasets if data.x.size > _MOST_REPEATED_CELLS)
        repeated = (data for data, count in counts.items() if count > 1)
        self._ids = {data: f"data {place}" for place, data in enumerate(repeated, 1)}
        self._written: set[str] = set()

    def encode(self, data: Dataset, indent: bytes) -> Iterable[bytes]:
        name = self._ids.get(data, "")
        if name in self._written:
            return [f'{{"same_as": "{name}"}}'.encode()]
        if name:
            self._written.add(name)
        return _encode_dataset(data, name, indent)


def _encode_dataset(data: Dataset, name: str, indent: bytes) -> Iterator[bytes]:
    inner = indent + b"  "
    names: dict[str, Any] = {"id": name} if name else {}
    names |= {"features": data.features, "target": data.target}
    if data.has_labels or data.classes != SIGNS:
        names["classes"] = data.classes
    if data.source:
        names["source"] = data.source
    yield b"{"
    for key, value in names.items():
        yield inner + f'"{key}": '.encode() + msgspec.json.encode(value) + b","
    yield inner + b'"x": ['
    yield from _encode_rows(data.x)
    yield b"]," + inner + b'"y": ['
    yield from _encode_rows(data.y)
    yield b"]" + indent + b"}"


def _encode_rows(values: Array) -> Iterator[bytes]:
    for rows in blocks(len(values), 20_000 * len(values) // max(values.size, 1)):
        yield b"," * bool(rows.start) + msgspec.json.encode(values[rows].tolist())[1:-1]


def _decode_array(text: memoryview, name: str) -> Array:
    opening = b"".join(bytes(text[:200]).split())
    if not opening.startswith(b"["):
        raise InputError(f"`{name}` must be a list")
    between_rows = re.compile(rb"\]\s*," if opening.startswith(b"[[") else rb",")
    parts: list[Array] = []
    first, rows = 1, 0
    while first < len(text):
        checkpoint(first / len(text))
        cut = between_rows.search(text, first + _BLOCK_BYTES)
        last = cut.end() - 1 if cut else len(text) - 1
        parts.append(_decode_rows(text[first:last], name, rows, parts[0] if parts else None))
        first, rows = last + 1, rows + len(parts[-1])
        require_at_most(rows * parts[0][:1].size, MAX_CELLS, "cells (rows × columns)")
    return np.concatenate(parts)


def _decode_rows(text: memoryview, name: str, before: int, earlier: Array | None) -> Array:
    try:
        rows = msgspec.json.decode(
            b"".join((b"[", text, b"]")), type=list[list[float] | float], strict=False
        )
    except msgspec.DecodeError as error:
        row = re.search(r"at `\$\[(\d+)\]", str(error))
        place = f" in row {before + int(row[1]) + 1:,}" if row else ""
        raise InputError(f"`{name}` holds something other than a number{place}") from None
    if before and not rows:
        raise InputError(f"`{name}` ends in a comma")
    widths = [len(row) if isinstance(row, list) else None for row in rows]
    if earlier is not None:
        widths.append(earlier.shape[1] if earlier.ndim == 2 else None)
    if len(set(widths)) > 1:
        odd = next(i for i, width in enumerate(widths) if width != widths[-(earlier is not None)])
        raise InputError(f"row {before + odd + 1:,} of `{name}` is not as long as the first")
    return np.array(rows, dtype=float)
