"""Places a plot's text where it hides least, and clear of other text."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from math import inf, isfinite
from typing import Literal

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPainterPath, QPixmap

from gdviz.common.arrays import Array
from gdviz.pictures.shapes import Caption, Color, Label, Style, Text, faded
from gdviz.ui.drawing.crowd import Crowd, Pieces
from gdviz.ui.style.theme import Theme

# A passing picture is about to be replaced by a finer one, so labels wait for that.
Phase = Literal["playing", "passing", "resting"]

_SIDES = np.array([(1, 0), (1, -1), (-1, 0), (-1, -1), (1, 1), (-1, 1), (0, -1.5), (0, 1.5)])
_ON_LINE = 3.0  # times as bad as on one that is still to come: it would read as that line's name
_WRAPPED = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap

_LABEL = 14
_HALO = faded("card", 0.85)
_PLATE = faded("card", 0.7)
_AROUND = ((1.6, 0), (-1.6, 0), (0, 1.6), (0, -1.6), *product((-1.1, 1.1), repeat=2))


@lru_cache(maxsize=32)
def _font(theme: Theme, size: float, style: Style = "plain") -> QFont:
    font = theme.font(size, bold=style == "bold")
    if style == "symbol":
        font.setFamilies(["STIX Two Text", "Times New Roman", "Liberation Serif", "DejaVu Serif"])
        font.setItalic(True)
    return font


@lru_cache(maxsize=512)
def _size_of(
    text: str, theme: Theme, size: float, style: Style = "plain", room: float = 1e6
) -> QSizeF:
    metrics = QFontMetricsF(_font(theme, size, style))
    return metrics.boundingRect(QRectF(0, 0, room, 1e6), Qt.TextFlag.TextWordWrap, text).size()


def width_of(texts: Iterable[str], theme: Theme) -> float:
    return max((_size_of(text, theme, 12).width() for text in texts), default=0.0)


class Lettering:
    """It works in pixels."""

    def __init__(
        self, painter: QPainter, rect: QRectF, theme: Theme, crowd: Crowd, exact: bool
    ) -> None:
        self._painter, self._rect, self._theme, self._crowd = painter, rect, theme, crowd
        self._exact = exact
        self.taken: list[QRectF] = []  # by text, which later text keeps clear of
        self._passing: list[QRectF] = []  # by markers and arrows
        self.lines: list[Array] = []  # the pieces of the bold ones that were drawn so far

    def reserve(self, pixel: Array, size: float) -> None:
        (x, y), side = pixel.tolist(), self._theme.px(size)
        if isfinite(x + y):
            self._passing.append(QRectF(x - side / 2, y - side / 2, side, side))

    def beside(
        self,
        pixels: Array,
        text: str,
        color: Color,
        style: Style = "plain",
        *,
        dodges: bool = False,
        phase: Phase = "playing",
    ) -> None:
        """It keeps the side that it had, while it can. With no free side, it is left out.

        With several anchors it also leaves a line or a point that it comes to hide.
        """
        anchors, name = pixels.reshape(-1, 2), (text.partition("=")[0], color)
        box, gap = self._box(text, _LABEL, style), self._theme.px(10)
        wide, high, where = box.width() / 2, box.height() / 2, anchors.tolist()
        centres = (anchors[:, None] + _SIDES * (gap + wide, gap + high / 2)).reshape(-1, 2)

        def is_free(place: int, of: list[QRectF]) -> bool:
            x, y = where[place // len(_SIDES)]
            if not (isfinite(x + y) and self._rect.contains(x, y)):
                return False
            box.moveCenter(QPointF(*centres[place].tolist()))
            return self._rect.contains(box) and not any(map(box.intersects, of))

        everything = self.taken + self._passing
        before, place = self._crowd.places.get(name, (None, len(centres)))
        # Unless it `dodges`, what holds still lets a run go by.
        obstacles = self.taken if before == where and not dodges else everything
        stays = place < len(centres) and is_free(place, obstacles)
        # A name on a line that moves must not end up across it, or across another.
        rechecks = phase == "resting" or (phase == "playing" and before != where)
        if not stays or (rechecks and len(where) > 1):
            lines = Pieces(np.vstack([np.empty((0, 4)), *self.lines]))

            def hidden_at(places: Array) -> Array:
                on_lines = lines.hidden_by(places, wide, high)
                return _ON_LINE * on_lines + self._crowd.hidden_by(places, wide, high)

            if worst := hidden_at(centres[[place]])[0] / 2 if stays else inf:
                better = np.flatnonzero((hidden := hidden_at(centres)) < worst)
                ranked = better[hidden[better].argsort(kind="stable")].tolist()
                free = (other for other in ranked if is_free(other, everything))
                place = next(free, place if stays else len(centres))
        if place < len(centres) and is_free(place, []):
            self._crowd.places[name] = where, place
            self._write(box, text, color, _LABEL, style)

    def on(self, pixel: Array, text: str, color: Color) -> None:
        box = self._box(text, 12)
        box.moveCenter(QPointF(*pixel))
        self._write(box, text, color, 12)

    def captions(self, captions: Sequence[Caption]) -> None:
        """Those that name no corner are listed from the bottom up, wherever they go."""
        for caption in captions:
            if caption.corner:
                self._caption(caption, *caption.corner)
        if free := [caption for caption in captions if not caption.corner]:
            right, low = self._crowd.quiet_corner(self._rect, self._theme.px(17))
            for caption in free if low else reversed(free):
                self._caption(caption, right, low)

    def _caption(self, caption: Caption, right: int, low: int) -> None:
        room, cramped = self._rect.adjusted(4, 4, -4, -4), self._rect.height() < self._theme.px(180)
        size = 20 if caption.style == "symbol" else 10 if cramped else 12
        box = self._box(caption.text, size, caption.style, room.width() - 8)
        box.moveLeft(room.left() + right * (room.width() - box.width()))
        box.moveTop(room.top() + low * (room.height() - box.height()))
        for _ in range(24):
            if other := next(filter(box.intersects, self.taken), None):
                box.moveTop(other.top() - box.height() - 1 if low else other.bottom() + 1)
        if caption.style != "symbol":  # small text needs more than a halo over dark ground
            self._painter.fillRect(box.adjusted(0, 0, 0, 1).toRect(), self._theme.color(_PLATE))
        self._write(box, caption.text, caption.color, size, caption.style)

    def at(self, pixel: Array, text: Text) -> None:
        self._painter.setFont(_font(self._theme, text.size, "bold" if text.bold else "plain"))
        self._painter.setPen(self._theme.color(text.color))
        (x, y), metrics = pixel.tolist(), self._painter.fontMetrics()
        x -= text.align and text.align * metrics.horizontalAdvance(text.text)
        self._painter.drawText(QPointF(x, y + metrics.capHeight() / 2), text.text)

    def message(self, text: str) -> None:
        self._use(15, "muted")
        flags = _WRAPPED | Qt.AlignmentFlag.AlignHCenter
        self._painter.drawText(self._rect.adjusted(12, 0, -12, 0), flags, text)

    def in_margin(self, labels: Sequence[tuple[float, Label]], margin: int) -> None:
        """Each as near its row as the others allow. With no room for all, the last are left out."""
        rect, metrics = self._rect, QFontMetricsF(_font(self._theme, 12))
        pitch, room = metrics.height(), margin - self._theme.px(8)
        labels = sorted(labels[: int(rect.height() // pitch)], key=lambda pair: pair[0])
        wanted = np.nan_to_num([row - pitch / 2 for row, _ in labels]).clip(
            rect.top(), rect.bottom()
        )
        stack = pitch * np.arange(len(labels))
        tops = np.minimum(
            np.maximum.accumulate(wanted - stack), rect.bottom() - pitch * len(labels)
        )
        self._painter.setClipping(False)
        for (_, label), top in zip(labels, (tops + stack).tolist(), strict=True):
            self._use(12, label.color)
            text = metrics.elidedText(label.text, Qt.TextElideMode.ElideMiddle, room)
            self._painter.drawText(
                QPointF(rect.right() + self._theme.px(7), top + metrics.ascent()), text
            )
        self._painter.setClipping(True)

    def _box(self, text: str, size: float, style: Style = "plain", room: float = 1e6) -> QRectF:
        return QRectF(QPointF(), _size_of(text, self._theme, size, style, room) + QSizeF(7, 0))

    def _use(self, size: float, color: Color) -> None:
        self._painter.setFont(_font(self._theme, size))
        self._painter.setPen(self._theme.color(color))

    def _write(
        self, box: QRectF, text: str, color: Color, size: float, style: Style = "plain"
    ) -> None:
        """With a halo, which hides less than a box would."""
        self.taken.append(box)
        painter, theme, font = self._painter, self._theme, _font(self._theme, size, style)
        if not self._exact:
            ratio, sides = painter.device().devicePixelRatioF(), box.size().toTuple()
            corner = QPointF((box.topLeft() * ratio).toPoint()) / ratio
            painter.drawPixmap(corner, _haloed(text, color, size, style, sides, theme, ratio))
            return
        metrics, halo = QFontMetricsF(font), theme.color(_HALO)
        if box.height() > 1.5 * metrics.height():
            painter.fillRect(box, halo)
        elif style != "symbol":
            outline = QPainterPath()
            baseline = box.center().y() + (metrics.ascent() - metrics.descent()) / 2
            outline.addText(box.left() + 3, baseline, font, text)
            painter.strokePath(outline, theme.pen(halo, 3.0))
        painter.setFont(font)
        painter.setPen(theme.color(color))
        painter.drawText(box.adjusted(3, 0, 0, 0), _WRAPPED, text)


@lru_cache(maxsize=128)
def _haloed(
    text: str,
    color: Color,
    size: float,
    style: Style,
    sides: tuple[float, float],
    theme: Theme,
    ratio: float,
) -> QPixmap:
    box = QRectF(3, 0, sides[0] - 3, sides[1])
    pixmap = QPixmap((QSizeF(*sides) * ratio + QSizeF(1, 1)).toSize())
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setFont(_font(theme, size, style))
        painter.setPen(theme.color(_HALO))
        for right, down in _AROUND if style != "symbol" else ():
            painter.drawText(
                box.translated(right * theme.scale, down * theme.scale), _WRAPPED, text
            )
        painter.setPen(theme.color(color))
        painter.drawText(box, _WRAPPED, text)
    return pixmap
