"""A dataset as JSON, a block of rows at a time: one long call would freeze the window."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
from msgspec import Raw

from gdviz.common.arrays import Array, blocks
from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.common.limits import MAX_CELLS, require_at_most
from gdviz.data.dataset import Dataset

_BLOCK_BYTES = 200_000


class _Fields(msgspec.Struct, forbid_unknown_fields=True):
    x: Raw
    y: Raw
    features: tuple[str, ...] = ()
    target: str = "y"
    classes: tuple[str, str] = ("−1", "+1")
    source: str = ""


def decode_dataset(raw: Raw) -> Dataset:
    try:
        fields = msgspec.json.decode(raw, type=_Fields)
    except msgspec.ValidationError as error:
        raise InputError(str(error).replace(" - at `$.", " in `")) from None
    arrays: dict[str, Any] = {"x": _decode_array(fields.x, "x"), "y": _decode_array(fields.y, "y")}
    return Dataset(**{**msgspec.structs.asdict(fields), **arrays})


def encode_dataset(data: Dataset, indent: bytes) -> Iterator[bytes]:
    inner = indent + b"  "
    names: dict[str, Any] = {"features": data.features, "target": data.target}
    if data.has_labels:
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


def _decode_array(raw: Raw, name: str) -> Array:
    text = bytes(raw)
    if not text.startswith(b"["):
        raise InputError(f"`{name}` must be a list")
    between_rows = re.compile(rb"\]\s*," if text[1:200].lstrip().startswith(b"[") else rb",")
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


def _decode_rows(text: bytes, name: str, before: int, earlier: Array | None) -> Array:
    try:
        rows = msgspec.json.decode(b"[" + text + b"]", type=list[list[float] | float], strict=False)
    except msgspec.DecodeError as error:
        row = re.search(r"at `\$\[(\d+)\]", str(error))
        place = f" in row {before + int(row[1]) + 1:,}" if row else ""
        raise InputError(f"`{name}` holds something other than a number{place}") from None
    widths = [len(row) if isinstance(row, list) else None for row in rows]
    if earlier is not None:
        widths.append(earlier.shape[1] if earlier.ndim == 2 else None)
    if len(set(widths)) > 1:
        odd = next(i for i, width in enumerate(widths) if width != widths[-(earlier is not None)])
        raise InputError(f"row {before + odd + 1:,} of `{name}` is not as long as the first")
    return np.array(rows, dtype=float)
