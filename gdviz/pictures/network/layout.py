"""Where a network's units, edges and buttons go, and what is at a point. All is in pixels."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.lazy import lazy
from gdviz.common.limits import MAX_HIDDEN_LAYERS, MAX_UNITS
from gdviz.common.text import counted
from gdviz.models.model import Model
from gdviz.pictures.diagram import text_width
from gdviz.theory.backpropagation import Edge

HEADER, FOOTER = 26, 22
_LEAST_PITCH = 17  # of units in one file; a wider layer is a grid, and its weights an image
_MOST_CURVES = 260  # between two layers
_CELL = 16  # the largest that one weight is in an image
_REACH = 6  # within which the pointer is on an edge


class Column(NamedTuple):
    boxes: Array  # of its units
    in_file: bool  # they are one above another

    @property
    def side(self) -> float:
        return float(self.boxes[0, 2] - self.boxes[0, 0])

    @property
    def left(self) -> float:
        return float(self.boxes[:, 0].min())

    @property
    def right(self) -> float:
        return float(self.boxes[:, 2].max())

    @property
    def rows(self) -> Array:
        return (self.boxes[:, 1] + self.boxes[:, 3]) / 2


class Button(NamedTuple):
    x: float
    layer: int | None  # whose units it changes; None for the number of layers
    more: int


class Heading(NamedTuple):
    x: float
    text: str
    buttons: tuple[Button, ...] = ()


@dataclass(frozen=True)
class Layout:
    """Layer 0 is the inputs. Those of an `image` are one tile, and the next layer's its weights."""

    model: Model
    size: tuple[float, float]
    margins: tuple[float, float]  # for the names of the inputs and the outputs
    image: tuple[int, int] | None
    large_output: bool

    @lazy
    def columns(self) -> list[Column]:
        counts = [1 if self.image else self.model.widths[0], *self.model.widths[1:]]
        width, height = self.size[0] - sum(self.margins), max(self.size[1] - HEADER - FOOTER, 8)
        shares = np.array([1.0 if height >= _LEAST_PITCH * n else 1.3 for n in counts])
        shares[1] *= 1 if not self.image else 2.2 if len(counts) > 2 else 7
        shares[-1] *= 2.2 if self.large_output else 1
        filled = 0.5 if len(counts) > 2 else 0.85
        rooms = filled * max(width, 8) * shares / shares.sum()
        usual = max(height / 6.8, min(height / 4.2, 0.82 * height / max(counts)))
        columns = []
        for layer, (count, room) in enumerate(zip(counts, rooms, strict=True)):
            large = self.large_output and layer == len(counts) - 1
            weights = bool(self.image and layer == 1)
            largest = height * 0.6 if large or weights else usual
            columns.append(_column(count, room, height, largest, packed=weights))
        gap = (width - sum(column.right for column in columns)) / (len(columns) - 1)
        left = self.margins[0]
        for column in columns:
            step = column.right + gap
            column.boxes[:] = np.rint(column.boxes + (left, HEADER) * 2)
            left += step
        return columns

    @lazy
    def curves(self) -> dict[int, tuple[Array, Array]]:
        """For each layer whose weights are curves, their starts and ends in the order of w."""
        curves = {}
        for layer, (a, b) in enumerate(pairwise(self.columns), 1):
            few = len(a.boxes) * len(b.boxes) <= _MOST_CURVES
            if few and a.in_file and b.in_file and not (self.image and layer == 1):
                starts, ends = (y.ravel() for y in np.meshgrid(a.rows, b.rows))
                curves[layer] = (
                    np.column_stack([np.full(len(ends), a.right), starts]),
                    np.column_stack([np.full(len(ends), b.left), ends]),
                )
        return curves

    @lazy
    def matrices(self) -> dict[int, Array]:
        """For each layer whose weights are one image, its box. A row of it is a unit."""
        boxes, height = {}, self.size[1] - HEADER - FOOTER
        for layer, (a, b) in enumerate(pairwise(self.columns), 1):
            if layer not in self.curves and not (self.image and layer == 1):
                across = min(0.76 * (b.left - a.right), _CELL * len(a.boxes)) / 2
                down = max(min(0.8 * height, _CELL * len(b.boxes)), 2) / 2
                x, y = (a.right + b.left) / 2, HEADER + height / 2
                boxes[layer] = np.rint([x - across, y - down, x + across, y + down])
        return boxes

    @lazy
    def headings(self) -> list[Heading]:
        """Of the hidden layers, after one for their number."""
        hidden, middles = self.model.widths[1:-1], [(c.left + c.right) / 2 for c in self.columns]
        if not hidden:
            return []
        room, label = np.diff(middles).min(), self.model.activation.label
        named = text_width(f"{max(hidden)} {label}", 12) + 58 < room
        depth = counted(len(hidden), "layer")
        reach = text_width(depth, 12) / 2 + 20
        roomy = 2 * reach + 30 + named * text_width(label, 12) / 2 < middles[1]
        headings = [_heading(reach, depth, None, len(hidden) > 1, len(hidden) < MAX_HIDDEN_LAYERS)]
        for layer, units in enumerate(hidden, 1):
            text, fewer = f"{units} {label}" if named else str(units), sum(hidden) > 1
            allowed = (fewer, units < MAX_UNITS) if room > 50 else (False, False)
            headings.append(_heading(middles[layer], text, layer, *allowed))
        return headings[not roomy :]

    def button_at(self, point: Array) -> Button | None:
        buttons = (button for heading in self.headings for button in heading.buttons)
        return next((b for b in buttons if abs(point[0] - b.x) < 11 and point[1] < HEADER), None)

    def unit_at(self, point: Array) -> tuple[int, int] | None:
        for layer, column in enumerate(self.columns):
            for unit in np.flatnonzero(_holds(column.boxes, point)):
                return layer, int(unit)
        return None

    def edge_at(self, point: Array) -> Edge | None:
        """On a unit that is its bias, and on a pixel of a weight image that weight."""
        if found := self.unit_at(point):
            layer, unit = found
            if self.image and layer == 1:
                row, column = _cell(self.columns[1].boxes[unit], self.image, point)
                return Edge(1, unit, row * self.image[1] + column)
            return Edge(layer, unit, None) if layer and self.model.bias else None
        for layer, box in self.matrices.items():
            if _holds(box, point):
                return Edge(layer, *_cell(box, self._shape(layer), point))
        for layer, (starts, ends) in self.curves.items():
            if starts[0, 0] <= point[0] <= ends[0, 0]:
                distances = np.hypot(*(along(starts, ends) - point).T).min(axis=0)
                if distances.min() <= _REACH:
                    return Edge(layer, *divmod(int(distances.argmin()), self._shape(layer)[1]))
        return None

    def box_of(self, edge: Edge) -> Array | None:
        """Where a weight is, unless it is a curve."""
        unit: Array = self.columns[edge.layer].boxes[edge.unit]
        if edge.source is None:
            return unit
        if self.image and edge.layer == 1:
            return _box(unit, self.image, *divmod(edge.source, self.image[1]))
        if edge.layer in self.matrices:
            return _box(self.matrices[edge.layer], self._shape(edge.layer), edge.unit, edge.source)
        return None

    def _shape(self, layer: int) -> tuple[int, int]:
        return self.model.widths[layer], self.model.widths[layer - 1]


def along(starts: Array, ends: Array) -> Array:
    """Points on each of the curves that `Links` draws: by curve, then by point."""
    t = np.linspace(0, 1, 80)[:, None]
    shares = np.hstack([1.5 * t * (1 - t) + t**3, t * t * (3 - 2 * t)])
    return starts[:, None] + shares * (ends - starts)[:, None]


def _column(count: int, room: float, height: float, largest: float, *, packed: bool) -> Column:
    """From the origin. `packed` units take whichever grid makes them largest."""
    files = 1
    if packed or height < _LEAST_PITCH * count:
        files = max(range(1, count + 1), key=lambda n: min(room / n, height / -(-count // n)))
    rows = -(-count // files)
    pitch = height / rows if files == 1 else min(room / files, height / rows)
    side = max(np.floor(min(0.84 * pitch, room, largest)), 1)
    down = min(height / rows, 2.4 * side if files == 1 else pitch + 14 * packed)
    row, file = np.divmod(np.arange(count), files)
    left, top = np.rint(file * pitch), np.rint((height - side) / 2 + (row - (rows - 1) / 2) * down)
    return Column(np.column_stack([left, top, left + side, top + side]), files == 1)


def _heading(x: float, text: str, layer: int | None, *allowed: bool) -> Heading:
    reach = text_width(text, 12) / 2 + 11
    pairs = zip((-1, 1), allowed, strict=True)
    return Heading(
        x, text, tuple(Button(x + more * reach, layer, more) for more, ok in pairs if ok)
    )


def _holds(boxes: Array, point: Array) -> np.ndarray:
    return np.asarray(((boxes[..., :2] <= point) & (point < boxes[..., 2:])).all(axis=-1))


def _cell(box: Array, shape: tuple[int, int], point: Array) -> tuple[int, int]:
    across, down = (point - box[:2]) / (box[2:] - box[:2])
    return int(down * shape[0]), int(across * shape[1])


def _box(box: Array, shape: tuple[int, int], row: int, column: int) -> Array:
    size = (box[2:] - box[:2]) / shape[::-1]
    corner = box[:2] + size * (column, row)
    return np.concatenate([corner, corner + size])
