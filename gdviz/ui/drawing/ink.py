"""Draws lines, marks, arrows, images and labels that are given in data coordinates."""

from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPainterPath, QPolygonF

from gdviz.common.arrays import Array, norm
from gdviz.ui.drawing.crowd import NO_CROWD, Corner
from gdviz.ui.drawing.geometry import segments, thinned
from gdviz.ui.drawing.mapping import Mapping
from gdviz.ui.drawing.marks import Marker, sprite
from gdviz.ui.style.theme import Theme, faded

Color = str | QColor

_LINES = PrimitiveArray(QLineF, 4)
_SPRITES = PrimitiveArray(QPainter.PixmapFragment, 10)
_SQUARE = Qt.PenCapStyle.SquareCap
_LABEL_SIDES = ((1, 0), (1, -1), (-1, 0), (-1, -1), (1, 1), (-1, 1), (0, -1.5), (0, 1.5))


class Ink:
    """With `exact`, as for an export, all is drawn as outlines and nothing is cached."""

    def __init__(self, painter: QPainter, mapping: Mapping, theme: Theme, *, exact: bool) -> None:
        self.painter, self.mapping, self.theme, self.exact = painter, mapping, theme, exact
        self.ratio = 1.0 if exact else painter.device().devicePixelRatioF()
        self.crowd = NO_CROWD
        self.taken: list[QRectF] = []  # by labels and marks that later labels keep clear of
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(mapping.rect)

    def line(self, points: ArrayLike, color: Color, width: float, *, dashed: bool = False) -> None:
        """A polyline, broken at rows of NaN. A width of 0 is a hairline, the fastest by far."""
        self.pixel_line(self.mapping.pixels(points), color, width, dashed=dashed)

    def pixel_line(
        self, pixels: Array, color: Color, width: float, *, dashed: bool = False
    ) -> None:
        pieces = segments(thinned(pixels, 0.5 if self.exact else 2.0))
        if self.exact:  # Qt writes a malformed PDF path for a line of no length
            pieces = pieces[(pieces[:, :2] != pieces[:, 2:]).any(axis=1)]
        if not len(pieces):
            return
        pen = self.theme.pen(color, width or 0.9 * self.exact, dashed=dashed)
        if self.exact or dashed:
            breaks = np.ones((len(pieces), 2), dtype=bool)  # one path keeps dashes and joins even
            breaks[:-1, 1] = (pieces[1:, :2] == pieces[:-1, 2:]).all(axis=1)
            path = pg.arrayToQPath(*pieces.reshape(-1, 2).T, breaks.ravel(), finiteCheck=False)
            self.painter.strokePath(path, pen)
            return
        pen.setCapStyle(_SQUARE)  # round caps take Qt's slow road
        self.painter.setPen(pen)
        _LINES.resize(len(pieces))
        _LINES.ndarray()[:] = pieces
        self.painter.drawLines(*_LINES.drawargs())

    def sticks(self, starts: Array, ends: Array, color: Color, width: float) -> None:
        """Separate straight lines."""
        joined = np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1)
        self.line(joined.reshape(-1, 2), color, width)

    def path(self, outline: ArrayLike) -> QPainterPath:
        pixels = np.clip(self.mapping.pixels(outline), -2e4, 2e4)
        return pg.arrayToQPath(*pixels[~np.isnan(pixels).any(axis=1)].T)

    def fill(self, outline: ArrayLike, color: Color) -> None:
        self.painter.fillPath(self.path(outline), QColor(color))

    def marks(self, points: ArrayLike, mark: Marker) -> None:
        self.pixel_marks(self.mapping.pixels(points).reshape(-1, 2), mark)

    def pixel_marks(self, pixels: Array, mark: Marker) -> None:
        if self.exact or len(pixels) < 3:
            room = self.mapping.rect.adjusted(-30, -30, 30, 30)
            for x, y in pixels.tolist():
                if room.left() < x < room.right() and room.top() < y < room.bottom():
                    mark.draw(self.painter, x, y, self.theme.scale)
            return
        pixels = pixels[self.mapping.inside(pixels, 30)]
        pixmap, ratio = sprite(mark, self.theme.scale * self.ratio), self.ratio
        _SPRITES.resize(len(pixels))
        fragments = _SPRITES.ndarray()
        fragments[:, :2] = np.rint(pixels * ratio) / ratio
        fragments[:, 2:] = 0, 0, pixmap.width(), pixmap.height(), 1 / ratio, 1 / ratio, 0, 1
        self.painter.drawPixmapFragments(*_SPRITES.drawargs(), pixmap)  # type: ignore[call-arg]

    def arrow(
        self, start: Array, end: Array, color: Color, label: str = "", *, dashed: bool = False
    ) -> None:
        tail, tip = self.mapping.pixels([start, end])
        length = norm(tip - tail) if self.mapping.inside(tail, 1e4) else 0.0
        if not 3 < length < 1e300:
            return
        along = (tip - tail) / length
        head = min(self.theme.px(11), 0.6 * length)
        self.pixel_line(np.array([tail, tip - 0.8 * head * along]), color, 2.0, dashed=dashed)
        if self.mapping.inside(tip, 20):
            self.arrowhead(tip, along, head, color)
        if label and length > self.theme.px(14):
            self.pixel_label(tail + min(length, self.theme.px(120)) * along, label, color, 12)

    def arrowhead(self, tip: Array, along: Array, size: float, color: Color) -> None:
        base, across = tip - size * along, 0.45 * size * along[::-1] * (1, -1)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(color))
        corners = (tip, base + across, base - across)
        self.painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))

    def pointer_to(self, point: Array, color: Color, label: str = "") -> bool:
        """If `point` is out of view, point to it from the edge, and say so."""
        pixel, rect = np.clip(self.mapping.pixels(point), -1e300, 1e300), self.mapping.rect
        if self.mapping.inside(pixel) or np.isnan(pixel).any():
            return False
        centre = np.array([rect.center().x(), rect.center().y()])
        along = (pixel - centre) / norm(pixel - centre)
        reach = 1 / np.abs(along / (rect.width() / 2 - 2, rect.height() / 2 - 2)).max()
        self.arrowhead(centre + reach * along, along, self.theme.px(15), color)
        if label:
            self.pixel_label(centre + (reach - self.theme.px(10)) * along, label, color, 12)
        return True

    def image(self, shades: Array, colors: np.ndarray, xs: Array, ys: Array) -> None:
        """`shades[i, j]`, from 0 to 1, at `(xs[j], ys[i])`. NaN is left blank."""
        with np.errstate(invalid="ignore"):
            pixels = colors[(np.clip(shades[::-1], 0, 1) * 255).astype(np.uint8)]
        pixels[np.isnan(shades[::-1])] = QColor(self.theme.card).rgb()
        height, width = pixels.shape
        picture = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGB32)
        corners = self.mapping.pixels([(xs[0], ys[-1]), (xs[-1], ys[0])])
        if not np.abs(corners).max() < 1e6:
            return
        # Samples lie at pixel centres, so the picture reaches half a cell further.
        half = (corners[1] - corners[0]) / (2 * max(width - 1, 1), 2 * max(height - 1, 1))
        target = QRectF(QPointF(*corners[0] - half), QPointF(*corners[1] + half))
        self.painter.save()
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        if self.exact:  # readers of SVG and PDF differ in how they clip and smooth an image
            rect = self.mapping.rect
            cut = QImage(rect.size().toSize(), QImage.Format.Format_RGB32)
            cut.fill(self.theme.card)
            with QPainter(cut) as own:
                own.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                own.drawImage(target.translated(-rect.topLeft()), picture)
            self.painter.drawImage(rect, cut)
        else:
            self.painter.drawImage(target, picture)
        self.painter.restore()

    def label(self, point: ArrayLike, text: str, color: Color, size: float = 13) -> None:
        self.pixel_label(self.mapping.pixels(point), text, color, size)

    def pixel_label(self, pixel: Array, text: str, color: Color, size: float) -> None:
        """Beside the point, where it hides least. With no free side it is left out."""
        if not self.mapping.inside(pixel):
            return
        metrics, gap = QFontMetricsF(self.theme.font(size)), self.theme.px(10)
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 6, metrics.height())
        best: tuple[int, QRectF] | None = None
        for right, down in _LABEL_SIDES:
            offset = right * (gap + box.width() / 2), down * (gap + box.height() / 4)
            box.moveCenter(QPointF(*pixel + offset))
            if self.mapping.rect.contains(box) and not any(map(box.intersects, self.taken)):
                hidden = self.crowd.count_in(box)
                if best is None or hidden < best[0]:
                    best = hidden, QRectF(box)
                if not hidden:
                    break
        if best:
            self._text(best[1], text, color, size, 0.85 if best[0] else 0.55)

    def tag(self, point: ArrayLike, text: str, color: Color) -> None:
        """A label right on the point."""
        box = QRectF(QPointF(), QFontMetricsF(self.theme.font(12)).size(0, text)).adjusted(
            -4, 0, 4, 0
        )
        box.moveCenter(QPointF(*self.mapping.pixels(point)))
        self._text(box, text, color, 12, 0.95)

    def caption(self, text: str, corner: Corner | None = None, color: Color = "") -> None:
        """Captions in one corner stack up."""
        corner = corner or self.crowd.quiet_corner
        room = self.mapping.rect.adjusted(4, 4, -4, -4)
        metrics = QFontMetricsF(self.theme.font(12))
        needed = metrics.boundingRect(room.adjusted(3, 0, -3, 0), Qt.TextFlag.TextWordWrap, text)
        box = QRectF(0, 0, needed.width() + 8, needed.height())
        box.moveLeft(room.left() + corner[0] * (room.width() - box.width()))
        box.moveTop(room.top() + corner[1] * (room.height() - box.height()))
        for _ in range(6):
            if any(map(box.intersects, self.taken)):
                box.translate(0, (1 - 2 * corner[1]) * (metrics.height() + 1))
        self._text(box, text, color or self.theme.ink, 12, 0.8)

    def message(self, text: str) -> None:
        self.painter.setFont(self.theme.font(15))
        self.painter.setPen(QColor(self.theme.muted))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        self.painter.drawText(self.mapping.rect.adjusted(12, 0, -12, 0), flags, text)

    def reserve(self, point: ArrayLike, size: float) -> None:
        x, y = self.mapping.pixels(point).tolist()
        side = self.theme.px(size)
        self.taken.append(QRectF(x - side / 2, y - side / 2, side, side))

    def _text(self, box: QRectF, text: str, color: Color, size: float, backing: float) -> None:
        self.taken.append(QRectF(box))
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(faded(self.theme.card, backing))
        self.painter.drawRoundedRect(box, self.theme.px(4), self.theme.px(4))
        self.painter.setFont(self.theme.font(size))
        self.painter.setPen(QColor(color))
        flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
        self.painter.drawText(box.adjusted(3, 0, 0, 0), flags, text)


@lru_cache(maxsize=16)
def color_table(*stops: str) -> np.ndarray:
    """256 colours that run evenly through `stops`, packed as QImage wants them."""
    table = pg.ColorMap(None, stops).getLookupTable(nPts=256, alpha=False).astype(np.uint32)
    return 0xFF000000 | table[:, 0] << 16 | table[:, 1] << 8 | table[:, 2]


@lru_cache(maxsize=64)
def mixed(base: str, color: str, share: float) -> str:
    a, b = np.array(QColor(base).getRgb()), np.array(QColor(color).getRgb())
    return QColor(*(a + share * (b - a)).round().astype(int).tolist()).name()
