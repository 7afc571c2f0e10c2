"""Where a plot is busy, so that text can keep out of the way."""

from collections.abc import Callable
from itertools import chain

import numpy as np
from PySide6.QtCore import QRectF

from gdviz.common.arrays import Array
from gdviz.common.lazy import lazy
from gdviz.pictures.geometry import joined
from gdviz.pictures.picture import Drawing
from gdviz.pictures.shapes import Caption, Corner, Line, Markers

_SAMPLES = 1200
_BOLD = 2.5  # a thinner line may be written over


class Crowd:
    """Of a drawing's trails, still markers, and bold lines as they first were."""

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

    def count_in(self, box: QRectF) -> int:
        (x, y), centre = self._pixels, box.center()
        across = np.abs(x - centre.x()) < box.width() / 2
        return int(np.count_nonzero(np.abs(y[across] - centre.y()) < box.height() / 2))

    def quiet_corner(self, plot: QRectF, pitch: float) -> Corner:
        """Captions stay in their corner while it will do."""
        if not self._settled:
            width, height = plot.width(), plot.height()
            shapes = chain(self._drawing.moving, *self._drawing.still)
            tall = pitch * (0.5 + sum(isinstance(s, Caption) and not s.corner for s in shapes))
            strip = QRectF(plot.left(), plot.top(), 0.6 * width, tall)
            counts = {
                (i, j): self.count_in(strip.translated(0.4 * i * width, j * (height - tall)))
                for j in (1, 0)
                for i in (0, 1)
            }
            best, self._settled = min(counts, key=counts.__getitem__), True
            if counts[self._corner] > 1.5 * counts[best]:
                self._corner = best
        return self._corner

    @lazy
    def _pixels(self) -> Array:
        still = [shape for layer in self._drawing.still for shape in layer]
        lines = [trail.points for trail, _ in self._drawing.trails]
        bold = [
            s.points[:: 1 + len(s.points) // 100]
            for s in still
            if isinstance(s, Line) and s.width > _BOLD
        ]
        bold += [s.points for s in self._drawing.under if isinstance(s, Line) and s.width > 1.5]
        corners = joined([*lines, *bold])
        # Long segments get points in between.
        shares = np.linspace(0, 1, min(_SAMPLES // len(corners) + 1, 16), endpoint=False)[:, None]
        along = corners[:-1, None] + shares * np.diff(corners, axis=0)[:, None]
        marked = [s.points for s in still if isinstance(s, Markers)]
        points = np.vstack([along.reshape(-1, 2), *marked * 8])  # worse to cover than a line
        return np.ascontiguousarray(self._to_pixels(points[:: 1 + len(points) // _SAMPLES]).T)
