"""Shapes as compact JSON, each held once. They are read by their fields, whatever their kind.

A point becomes whole numbers from 0 to `UNITS` across its window, from the top left.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from gdviz.common.arrays import Array
from gdviz.pictures.picture import Page

UNITS = 4096
SHADES = 63

_FAR = 500.0 * UNITS  # a point beyond this is drawn in, along its own direction
_POINT = {"point", "start", "end"}
_POINTS = {"points", "outline", "starts", "ends", "boxes"}
_POLYLINES = {("Line", "points"), ("Area", "outline")}
_TILE = 11  # nodes along the side of a small, smoothed image
_SLACK = 0.25  # pixels that one round of simplifying may move a line
_PASSING_SHADES = 21  # of an image that changes with the playhead


class Pool:
    """`ref` gives a value's place in `items`."""

    def __init__(self) -> None:
        self._places: dict[bytes, int] = {}
        self._lasting: dict[tuple[int, Page], tuple[object, int]] = {}

    @property
    def items(self) -> list[msgspec.Raw]:
        return [msgspec.Raw(text) for text in self._places]

    def ref(self, value: Any) -> int:
        text = msgspec.json.encode(value, enc_hook=lambda array: array.tolist())
        return self._places.setdefault(text, len(self._places))

    def shapes(self, shapes: Sequence[Any], page: Page, *, passing: bool = True) -> list[int]:
        return [self.ref(_plain(shape, page, passing=passing)) for shape in shapes]

    def lasting(self, kept: Any, page: Page) -> int:
        """For a still layer or a trail, which stays the same object from frame to frame."""
        if (key := (id(kept), page)) not in self._lasting:
            layer = isinstance(kept, Sequence)
            value = self.shapes(kept, page, passing=False) if layer else _plain(kept, page)
            self._lasting[key] = kept, self.ref(value)
        return self._lasting[key][1]

    def forget(self) -> None:
        """Lets go of the layers and trails that it has seen."""
        self._lasting.clear()


def _plain(shape: Any, page: Page, *, passing: bool = False) -> dict[str, Any]:
    """A `passing` shape is one of many, each for one frame, so it is held more roughly."""
    kind = type(shape).__name__
    fields = {name: getattr(shape, name) for name in shape.__dataclass_fields__}
    if "xs" in fields:
        xs, ys = fields.pop("xs"), fields.pop("ys")
        fields["points"] = np.array([(xs[0], ys[-1]), (xs[-1], ys[0])])
        fields |= _coarsened(fields["shades"][::-1], fields["which"], passing)
    if fields.get("smooth") and min(fields["shades"].shape[1:]) > _TILE:
        fields["shades"] = _resampled(fields["shades"], _TILE, _TILE)
    if "steps" in fields:
        keep = _apart(_placed(fields["points"], page), UNITS / page.size[0])
        fields |= {"points": fields["points"][keep], "steps": _differences(fields["steps"][keep])}
    for name, value in fields.items():
        if name in _POINT or name in _POINTS:
            fields[name] = _points(value, page, simplify=(kind, name) in _POLYLINES)
        elif name == "shades":
            fields[name] = _shades(value, SHADES // _PASSING_SHADES if passing else 1)
        elif isinstance(value, np.ndarray):
            fields[name] = value.ravel().round(1).tolist()
        elif isinstance(value, float):
            fields[name] = round(float(value), 2)
    return {"kind": kind} | {name: value for name, value in fields.items() if value is not False}


def _shades(shades: Array, stride: int) -> tuple[Any, ...]:
    """The shape, the `stride` between shades, and a letter for each change: "O" is none."""
    levels = np.nan_to_num(np.rint(shades.clip(0, 1) * SHADES / stride), nan=-1).astype(int)
    letters = 79 + np.diff(levels.ravel(), prepend=0)
    return shades.shape, stride, letters.astype(np.uint8).tobytes().decode("latin-1")


def _points(points: Array, page: Page, *, simplify: bool) -> list[int | None]:
    """x, y, x, y…, each as the change from the point before. A lone None is a break."""
    (left, right), (bottom, top) = page.window
    if points.size <= 24:  # most are this small, and NumPy would take ten times as long
        across, down, flat = UNITS / (right - left), UNITS / (bottom - top), points.ravel().tolist()
        pairs = zip(flat[::2], flat[1::2], strict=True)
        places = [((x - left) * across, (y - top) * down) for x, y in pairs]
        if all(abs(x) + abs(y) < _FAR or math.isnan(x + y) for x, y in places):
            return _changes(
                [None if math.isnan(x + y) else (round(x), round(y)) for x, y in places]
            )
    placed = _placed(points, page)
    if simplify:
        placed = _simplified(placed, _SLACK * UNITS / page.size[0])
    known = ~np.isnan(placed).any(axis=1)
    whole = np.rint(placed[known]).astype(int)
    changes: list[int | None] = np.diff(whole, axis=0, prepend=0).ravel().tolist()
    for row, gap in reversed(list(enumerate(np.flatnonzero(~known).tolist()))):
        changes.insert(2 * (gap - row), None)
    return changes


def _changes(points: list[tuple[int, int] | None]) -> list[int | None]:
    changes: list[int | None] = []
    last = 0, 0
    for point in points:
        changes += (point[0] - last[0], point[1] - last[1]) if point else (None,)
        last = point or last
    return changes


def _placed(points: Array, page: Page) -> Array:
    (left, right), (bottom, top) = page.window
    near = points.reshape(-1, 2).clip(-1e150, 1e150)
    placed = (near - (left, top)) * (UNITS / (right - left), UNITS / (bottom - top)) - UNITS / 2
    reach = np.maximum(np.abs(placed[:, :1]), np.abs(placed[:, 1:]))
    return placed / np.maximum(reach / _FAR, 1) + UNITS / 2


def _apart(placed: Array, cell: float) -> Any:
    """Which points do not fall on the pixel of the one before."""
    cells, keep = np.floor(placed / cell), np.ones(len(placed), dtype=bool)
    keep[1:-1] = (cells[1:-1] != cells[:-2]).any(axis=1)
    return keep


def _simplified(line: Array, slack: float) -> Array:
    """Each round drops every other point that lies on the way between its neighbours."""
    for _ in range(6):
        if len(line) < 13:
            break
        path = np.ascontiguousarray(line).view(complex)[:, 0]
        into, out = path[1:-1:2] - path[:-2:2], path[2::2] - path[1:-1:2]
        turn = out * into.conj()
        keep = np.ones(len(line), dtype=bool)
        keep[1:-1:2] = ~((np.abs(turn.imag) <= slack * np.abs(into + out)) & (turn.real >= 0))
        if keep.all():
            break
        line = line[keep]
    return line


def _coarsened(shades: Array, which: Any, passing: bool) -> dict[str, Any]:
    """An image on fewer nodes, where the player's smoothing gives nearly the same."""
    which = np.broadcast_to(which, shades.shape)[::-1]
    if min(shades.shape) >= 24 and np.ptp(shades) > 0 and not np.isnan(shades).any():
        for share in (4, 3, 2):
            rows, columns = (size // share for size in shades.shape)
            coarse = _resampled(shades, rows, columns)
            error = np.abs(_resampled(coarse, *shades.shape) - shades).mean()
            if error < (0.02 if passing else 0.012) or (passing and share == 2):
                nearest = (
                    np.linspace(0, old - 1, new).round().astype(int)
                    for old, new in zip(shades.shape, coarse.shape, strict=True)
                )
                shades, which = coarse, which[np.ix_(*nearest)]
                break
    return {"shades": shades, "which": _differences(which.ravel()) if which.any() else []}


def _resampled(image: Array, rows: int, columns: int) -> Array:
    return _blend(rows, image.shape[-2]) @ image @ _blend(columns, image.shape[-1]).T


@lru_cache(maxsize=64)
def _blend(new: int, old: int) -> Array:
    return np.maximum(1 - np.abs(np.linspace(0, old - 1, new)[:, None] - np.arange(old)), 0)


def _differences(values: Any) -> list[int]:
    changes: list[int] = np.diff(values, prepend=0).tolist()
    return changes
