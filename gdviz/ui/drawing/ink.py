"""Draws a picture's shapes with Qt, for the window, for 3D and for every export."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPolygonF

from gdviz.common.arrays import Array, norm
from gdviz.common.lazy import lazy
from gdviz.pictures.geometry import segments, thinned
from gdviz.pictures.shapes import (
    Area,
    Arrow,
    Caption,
    Color,
    Image,
    Label,
    Landmark,
    Line,
    Links,
    Marker,
    Markers,
    Message,
    Ramp,
    Shape,
    Text,
    Tiles,
    Trail,
)
from gdviz.ui.drawing.crowd import BOLD, Crowd
from gdviz.ui.drawing.lettering import Lettering, Phase
from gdviz.ui.drawing.mapping import Mapping
from gdviz.ui.drawing.marks import draw_marker, sprite
from gdviz.ui.style.theme import Theme

_LINES = PrimitiveArray(QLineF, 4)
_SPRITES = PrimitiveArray(QPainter.PixmapFragment, 10)
_HINT = QPainter.RenderHint


@dataclass
class Ink:
    painter: QPainter
    mapping: Mapping
    theme: Theme
    exact: bool = False  # as for an export: all is drawn as outlines, and nothing is cached
    rough: bool = False  # as for a drag: speed matters more than finish
    margin: int = 0  # to the right of the plot, in pixels, for labels
    phase: Phase = "playing"
    crowd: Crowd = field(default_factory=Crowd)

    def __post_init__(self) -> None:
        self.ratio = 1.0 if self.exact else self.painter.device().devicePixelRatioF()
        self.painter.setRenderHint(_HINT.Antialiasing)
        self.painter.setClipRect(self.mapping.rect)

    @lazy
    def text(self) -> Lettering:
        return Lettering(self.painter, self.mapping.rect, self.theme, self.crowd, self.exact)

    @property
    def look(self) -> object:
        """All that decides which pixels a shape gets."""
        return self.mapping, self.theme, self.ratio

    def on(self, painter: QPainter) -> Self:
        """For a layer, which may outlast the drag."""
        return replace(self, painter=painter, rough=False)

    def pixels(self, points: Array) -> Array:
        return self.mapping.pixels(points)

    def draw(self, shapes: Sequence[Shape]) -> None:
        if landmarks := [shape.point for shape in shapes if isinstance(shape, Landmark)]:
            for pixel in self.pixels(np.array(landmarks)):
                self.text.reserve(pixel, 14)
        for arrow in (shape for shape in shapes if isinstance(shape, Arrow)):
            tail, tip = self.arrow_ends(arrow)
            for share in (0.15, 0.3, 0.45, 0.6, 0.75, 0.9, 1.0):
                self.text.reserve(tail + share * (tip - tail), 9)
        in_margin, captions = [], [shape for shape in shapes if isinstance(shape, Caption)]
        for shape in shapes:
            match shape:
                case Line():
                    self.line(shape)
                case Markers():
                    self.markers(shape)
                case Landmark():
                    self.landmark(shape)
                case Label(place="margin"):
                    in_margin.append((float(self.pixels(shape.point)[1]), shape))
                case Label(place="on"):
                    self.text.on(self.pixels(shape.point), shape.text, shape.color)
                case Label():
                    spots, name = self.pixels(shape.point), shape.text
                    self.text.beside(spots, name, shape.color, shape.style, phase=self.phase)
                case Arrow():
                    self.arrow(shape)
                case Area():
                    self.area(shape)
                case Image():
                    self.image(shape)
                case Tiles():
                    self.tiles(shape)
                case Links():
                    self.links(shape)
                case Text():
                    self.text.at(self.pixels(shape.point), shape)
                case Caption() if captions:
                    self.text.captions(captions)
                    captions = []
                case Message():
                    self.text.message(shape.text)
        if in_margin:
            self.text.in_margin(in_margin, self.margin)

    def line(self, line: Line) -> None:
        self.stroke(self.pixels(line.points), line.color, line.width, line.dashed)

    def trail(self, trail: Trail, first: int, last: int) -> None:
        """From one of its points to another."""
        pixels = self.pixels(trail.points[first : last + 1])
        if not trail.joined:
            self.stamp(thinned(pixels[1:], 2.0), Marker("circle", 2 * trail.width + 1, trail.color))
            return
        self.stroke(pixels, trail.color, trail.width, trail.dashed)
        if trail.dotted:
            self.dots(pixels, trail.color, 2 * trail.width + 1)

    def markers(self, markers: Markers) -> None:
        self.stamp(self.pixels(markers.points).reshape(-1, 2), markers.marker)

    def landmark(self, landmark: Landmark) -> None:
        pixel, rect = self.pixels(landmark.point).clip(-1e300, 1e300), self.mapping.rect
        if np.isnan(pixel).any():
            return
        if rect.contains(*pixel.tolist()):
            self.stamp(pixel[None], landmark.marker)
        else:
            centre = np.array([rect.center().x(), rect.center().y()])
            along = (pixel - centre) / norm(pixel - centre)
            reach = 1 / np.abs(along / (rect.width() / 2 - 2, rect.height() / 2 - 2)).max()
            self.arrowhead(centre + reach * along, along, self.theme.px(15), landmark.color)
            pixel = centre + (reach - self.theme.px(10)) * along
        if landmark.label:
            self.text.beside(pixel, landmark.label, landmark.color, landmark.style)

    def arrow(self, arrow: Arrow) -> None:
        tail, tip = self.arrow_ends(arrow)
        length = norm(tip - tail) if self.mapping.inside(tail, 1e4) else 0.0
        if not 3 < length < 1e300:
            return
        along, head = (tip - tail) / length, min(self.theme.px(12), 0.5 * length)
        self.stroke(np.array([tail, tip - 0.8 * head * along]), arrow.color, 2.4, arrow.dashed)
        if self.mapping.inside(tip, 20):
            self.arrowhead(tip, along, head, arrow.color)
        if arrow.label and length > self.theme.px(14):
            named = tail + min(length, self.theme.px(160)) * np.outer((0.55, 1.0), along)
            self.text.beside(named, arrow.label, arrow.color, dodges=True)

    def arrow_ends(self, arrow: Arrow) -> Array:
        return self.pixels(np.array([arrow.start, arrow.end]))

    def area(self, area: Area) -> None:
        pixels, color = self.pixels(area.outline).clip(-2e4, 2e4), self.theme.color(area.color)
        if self.exact or area.outside or color.alpha() < 255:
            path = pg.arrayToQPath(*pixels.T, connect="finite")
            if area.outside:
                path.addRect(self.mapping.rect)  # Qt fills what is inside an odd number of rings
            self.painter.fillPath(path, color)
            return
        # Solid bands tile the plot. Unsmoothed they leave no seams, and fill many times faster.
        pixels[np.isnan(pixels[:, 0])] = pixels[0]  # each ring is reached and left by one line
        polygon = pg.functions.create_qpolygonf(len(pixels))
        pg.functions.ndarray_from_qpolygonf(polygon)[:] = pixels
        self.painter.setRenderHint(_HINT.Antialiasing, False)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(color)
        self.painter.drawPolygon(polygon)
        self.painter.setRenderHint(_HINT.Antialiasing)

    def image(self, image: Image) -> None:
        corners = self.pixels(np.array([(image.xs[0], image.ys[-1]), (image.xs[-1], image.ys[0])]))
        if not np.abs(corners).max() < 1e6:
            return
        table = _color_table(image.ramps, self.theme)
        places = (image.shades.clip(0, 1) * 255).astype(np.uint8) + 256 * np.intp(image.which)
        colors = table.take(places[::-1])
        colors[blank := np.isnan(image.shades[::-1])] = 0
        opaque = table.min() >> 24 == 255 and not blank.any()
        form = QImage.Format.Format_RGB32 if opaque else QImage.Format.Format_ARGB32
        height, width = colors.shape
        source = QImage(colors.data, width, height, 4 * width, form)
        # Samples lie at pixel centres, so the image reaches half a cell further.
        half = (corners[1] - corners[0]) / (2 * max(width - 1, 1), 2 * max(height - 1, 1))
        target = QRectF(QPointF(*corners[0] - half), QPointF(*corners[1] + half))
        if self.exact:  # readers of SVG and PDF differ in how they clip and smooth an image
            cut = QImage(self.mapping.rect.size().toSize(), QImage.Format.Format_ARGB32)
            cut.fill(0)
            with QPainter(cut) as own:
                own.setRenderHint(_HINT.SmoothPixmapTransform)
                own.drawImage(target.translated(-self.mapping.rect.topLeft()), source)
            source, target = cut, self.mapping.rect
        self.painter.save()
        self.painter.setRenderHint(_HINT.Antialiasing, False)
        self.painter.setRenderHint(_HINT.SmoothPixmapTransform)
        self.painter.drawImage(target, source)
        self.painter.restore()

    def tiles(self, tiles: Tiles) -> None:
        count, height, width = tiles.shades.shape
        places = (np.nan_to_num(tiles.shades, nan=0.5).clip(0, 1) * 255).astype(np.intp)
        places += 256 * np.arange(len(tiles.ramps))[:, None, None]
        colors = np.ascontiguousarray(_color_table(tiles.ramps, self.theme).take(places))
        corners = np.rint(self.pixels(tiles.boxes.reshape(-1, 2))).reshape(count, 4)
        self.painter.save()
        self.painter.setRenderHint(_HINT.Antialiasing, False)
        self.painter.setRenderHint(_HINT.SmoothPixmapTransform, tiles.smooth)
        for tile, (left, top, right, bottom) in zip(colors, corners.tolist(), strict=True):
            source = QImage(tile.data, width, height, 4 * width, QImage.Format.Format_RGB32)
            target = QRectF(left, top, right - left, bottom - top)
            if self.exact:  # readers of SVG and PDF differ in how they smooth an image
                size, modes = (target.size() * 2).toSize(), Qt.TransformationMode
                mode = modes.SmoothTransformation if tiles.smooth else modes.FastTransformation
                source = source.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, mode)
            self.painter.drawImage(target, source)
        self.painter.restore()

    def links(self, links: Links) -> None:
        pen = self.theme.pen(self.theme.color(links.color))
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        rows = np.column_stack([self.pixels(links.starts), self.pixels(links.ends), links.widths])
        for x, y, to_x, to_y, width in rows.tolist():
            path = QPainterPath(QPointF(x, y))
            path.cubicTo((x + to_x) / 2, y, (x + to_x) / 2, to_y, to_x, to_y)
            pen.setWidthF(width * self.theme.scale)
            self.painter.strokePath(path, pen)

    # In pixels

    def stroke(self, pixels: Array, color: Color, width: float, dashed: bool = False) -> None:
        pieces = segments(
            thinned(pixels, 0.5 if self.exact else 4.0 if self.rough and width else 2.0)
        )
        if self.exact:  # Qt writes a malformed PDF path for a line of no length
            pieces = pieces[(pieces[:, :2] != pieces[:, 2:]).any(axis=1)]
        if not len(pieces):
            return
        if width > BOLD:
            self.text.lines.append(pieces)
        pen = self.theme.pen(self.theme.color(color), width or 0.9 * self.exact, dashed=dashed)
        if self.exact or (dashed and len(pieces) > 1):
            breaks = np.ones((len(pieces), 2), dtype=bool)  # one path keeps dashes and joins even
            breaks[:-1, 1] = (pieces[1:, :2] == pieces[:-1, 2:]).all(axis=1)
            path = pg.arrayToQPath(*pieces.reshape(-1, 2).T, breaks.ravel(), finiteCheck=False)
            self.painter.strokePath(path, pen)
            return
        if not dashed:
            pen.setCapStyle(Qt.PenCapStyle.SquareCap)  # round caps take Qt's slow road
        self.painter.setPen(pen)
        _LINES.resize(len(pieces))
        _LINES.ndarray()[:] = pieces
        self.painter.drawLines(*_LINES.drawargs())

    def dots(self, pixels: Array, color: Color, size: float) -> None:
        """On each point after the first, where they would not run together."""
        apart = np.maximum(*np.abs(pixels[1:] - pixels[:-1]).T) > self.theme.px(3)
        self.stamp(pixels[1:].compress(apart, axis=0), Marker("circle", size, color))

    def stamp(self, pixels: Array, marker: Marker) -> None:
        """Sprites are quick, but sit on whole pixels, so a few markers are drawn as outlines."""
        pixels, ratio = pixels.compress(self.mapping.inside(pixels, 30), axis=0), self.ratio
        if self.exact or (len(pixels) < 3 and not self.rough):
            for x, y in pixels.tolist():
                draw_marker(self.painter, marker, x, y, self.theme)
            return
        pixmap = sprite(marker, self.theme, ratio)
        _SPRITES.resize(len(pixels))
        fragments = _SPRITES.ndarray()
        fragments[:, :2] = np.rint(pixels * ratio) / ratio
        fragments[:, 2:] = 0, 0, pixmap.width(), pixmap.height(), 1 / ratio, 1 / ratio, 0, 1
        self.painter.drawPixmapFragments(*_SPRITES.drawargs(), pixmap)  # type: ignore[call-arg]

    def arrowhead(self, tip: Array, along: Array, size: float, color: Color) -> None:
        base, across = tip - size * along, 0.45 * size * along[::-1] * (1, -1)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(self.theme.color(color))
        corners = (tip, base + across, base - across)
        self.painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))


@lru_cache(maxsize=16)
def _color_table(ramps: tuple[Ramp, ...], theme: Theme) -> np.ndarray:
    """256 colours for each ramp, one ramp after another, packed as QImage wants them."""
    maps = (
        pg.ColorMap(None, [theme.color(c) for c in ramp * (1 + (len(ramp) < 2))]) for ramp in ramps
    )
    table = np.vstack([one.getLookupTable(nPts=256, alpha=True) for one in maps]).astype(np.uint32)
    return table[:, 3] << 24 | table[:, 0] << 16 | table[:, 1] << 8 | table[:, 2]
