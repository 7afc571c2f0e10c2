"""Where a plot is busy, so that text can keep out of the way."""

from collections.abc import Callable
from itertools import chain

import numpy as np
from PySide6.QtCore import QRectF

from gdviz.common.arrays import Array
from gdviz.common.lazy import lazy
from gdviz.pictures.geometry import joined, segments, thinned
from gdviz.pictures.picture import Drawing
from gdviz.pictures.shapes import Caption, Corner, Line, Markers

BOLD = 1.5  # a thinner line may be written over
_MOST_PIECES = 1200
_CORNERS = (0, 1), (1, 1), (0, 0), (1, 0)
_MARKER = 60.0  # is as bad to cover as so many pixels of line


class Pieces:
    """Straight lines, a row (x₁, y₁, x₂, y₂) each. One of no length is a marker."""

    def __init__(self, rows: Array) -> None:
        x, y, to_x, to_y = rows[:: 1 + len(rows) // _MOST_PIECES].T
        self._x, self._y = (x + to_x) / 2, (y + to_y) / 2
        self._dx, self._dy = to_x - self._x, to_y - self._y
        self._halves = np.abs(self._dx), np.abs(self._dy)

    def hidden_by(self, centres: Array, wide: float, high: float) -> Array:
        """Roughly how many pixels of line each box covers. They reach so far from their centres."""
        x, y = self._x - centres[:, :1], self._y - centres[:, 1:]
        near = (np.abs(x) < wide + self._halves[0]) & (np.abs(y) < high + self._halves[1])
        boxes, pieces = np.nonzero(near)
        if not len(boxes):
            return np.zeros(len(centres))
        dx, dy = self._dx[pieces], self._dy[pieces]
        across = np.abs(x[near] * dy - y[near] * dx) <= np.abs(dx) * high + np.abs(dy) * wide
        lengths = 2 * np.hypot(dx, dy) / np.maximum(np.maximum(abs(dx / wide), abs(dy / high)), 1)
        hidden = np.where(lengths, lengths, _MARKER) * across
        return np.bincount(boxes, hidden, len(centres))  # type: ignore[return-value]


class Crowd:
    """Of what stays where it is in a drawing: trails, markers and bold lines, in pixels."""

    def __init__(
        self,
        drawing: Drawing | None = None,
        pixels: Callable[[Array], Array] = np.asarray,
        before: "Crowd | None" = None,
    ) -> None:
        self._drawing, self._to_pixels = drawing or Drawing(), pixels
        # By label: the pixels that it was beside, and which of the places round them it took.
        self.places: dict[object, tuple[object, int]] = {}
        self._corner: Corner = before._corner if before else (0, 1)
        self._settled = False

    def hidden_by(self, centres: Array, wide: float, high: float) -> Array:
        reach = min(0.7 * high, 12)  # of a marker, which grows with the text
        return self._pieces.hidden_by(centres, wide + reach, high + reach)

    def quiet_corner(self, plot: QRectF, pitch: float) -> Corner:
        """Captions stay in their corner while it will do."""
        if not self._settled:
            width, height = plot.width(), plot.height()
            shapes = chain(self._drawing.moving, *self._drawing.still)
            captions = [s for s in shapes if isinstance(s, Caption)]
            free, used = [s.text for s in captions if not s.corner], {s.corner for s in captions}
            wide = min(0.4 * pitch * max(map(len, free), default=0), width)
            tall = pitch * (0.5 + len(free))
            first = plot.left() + wide / 2, plot.top() + tall / 2
            centres = first + np.multiply(_CORNERS, (width - wide, height - tall))
            hidden = self.hidden_by(centres, wide / 2, tall / 2).tolist()
            counts = {c: n + _MARKER * (c in used) for c, n in zip(_CORNERS, hidden, strict=True)}
            best, self._settled = min(counts, key=counts.__getitem__), True
            if counts[self._corner] > 1.5 * counts[best]:
                self._corner = best
        return self._corner

    @lazy
    def _pieces(self) -> Pieces:
        still = [shape for layer in self._drawing.still for shape in layer]
        lines = [trail.points for trail, _ in self._drawing.trails]
        aims = [s for s in self._drawing.under if isinstance(s, Line) and s.dashed]
        lines += [s.points for s in (*still, *aims) if isinstance(s, Line) and s.width > BOLD]
        marked = np.vstack([np.empty((0, 2)), *(s.points for s in still if isinstance(s, Markers))])
        dots = np.tile(self._to_pixels(marked), 2)
        return Pieces(np.vstack([segments(thinned(self._to_pixels(joined(lines)), 8.0)), dots]))
