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
_MARKER = 60.0  # is as bad to cover as so many pixels of line


class Pieces:
    """Straight lines, a row (x₁, y₁, x₂, y₂) each. One of no length is a marker."""

    def __init__(self, rows: Array) -> None:
        x, y, to_x, to_y = rows[:: 1 + len(rows) // _MOST_PIECES].T
        self._x, self._y = (x + to_x) / 2, (y + to_y) / 2
        self._dx, self._dy = to_x - self._x, to_y - self._y
        self._halves = np.abs(self._dx), np.abs(self._dy)

    def hidden_by(self, box: QRectF) -> float:
        """Roughly how many pixels of line the box would cover."""
        (x, y), wide, high = box.center().toTuple(), box.width() / 2, box.height() / 2
        x, y, (dx, dy) = self._x - x, self._y - y, self._halves
        near = (np.abs(x) < wide + dx) & (np.abs(y) < high + dy)
        if not near.any():
            return 0.0
        near &= np.abs(x * self._dy - y * self._dx) <= dx * high + dy * wide
        dx, dy = dx[near], dy[near]
        lengths = 2 * np.hypot(dx, dy) / np.maximum(np.maximum(dx / wide, dy / high), 1)
        return float(np.where(lengths, lengths, _MARKER).sum())


class Crowd:
    """Of a drawing's trails, still markers, and bold lines as they first were, in pixels."""

    def __init__(
        self,
        drawing: Drawing | None = None,
        pixels: Callable[[Array], Array] = np.asarray,
        before: "Crowd | None" = None,
    ) -> None:
        self._drawing, self._to_pixels = drawing or Drawing(), pixels
        # By label: the pixels that it was beside, and which of them and which side it took.
        self.places: dict[object, tuple[object, tuple[int, tuple[float, float]]]] = {}
        self._corner: Corner = before._corner if before else (0, 1)
        self._settled = False

    def count_in(self, box: QRectF) -> float:
        reach = 0.4 * min(box.height(), 40)  # of a marker, which grows with the text
        return self._pieces.hidden_by(box.adjusted(-reach, -reach, reach, reach))

    def quiet_corner(self, plot: QRectF, pitch: float) -> Corner:
        """Captions stay in their corner while it will do."""
        if not self._settled:
            width, height = plot.width(), plot.height()
            shapes = chain(self._drawing.moving, *self._drawing.still)
            captions = [s for s in shapes if isinstance(s, Caption)]
            free, used = [s.text for s in captions if not s.corner], {s.corner for s in captions}
            wide = min(0.4 * pitch * max(map(len, free), default=0), width)
            tall = pitch * (0.5 + len(free))
            strip = QRectF(plot.left(), plot.top(), wide, tall)
            counts = {
                (i, j): self.count_in(strip.translated(i * (width - wide), j * (height - tall)))
                + _MARKER * ((i, j) in used)
                for j in (1, 0)
                for i in (0, 1)
            }
            best, self._settled = min(counts, key=counts.__getitem__), True
            if counts[self._corner] > 1.5 * counts[best]:
                self._corner = best
        return self._corner

    @lazy
    def _pieces(self) -> Pieces:
        still = [shape for layer in self._drawing.still for shape in layer]
        lines = [trail.points for trail, _ in self._drawing.trails]
        lines += [
            s.points
            for s in (*still, *self._drawing.under)
            if isinstance(s, Line) and s.width > BOLD
            for _ in range(1 + s.dashed)  # a dashed line stays where it is, so it counts twice
        ]
        marked = np.vstack([np.empty((0, 2)), *(s.points for s in still if isinstance(s, Markers))])
        dots = np.tile(self._to_pixels(marked), 2)
        return Pieces(np.vstack([segments(thinned(self._to_pixels(joined(lines)), 8.0)), dots]))
