"""Places a plot's text where it hides least, and clear of other text."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from math import isfinite

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from gdviz.common.arrays import Array
from gdviz.pictures.shapes import Caption, Color, Label, faded
from gdviz.ui.drawing.crowd import Crowd
from gdviz.ui.style.theme import Theme

_SIDES = ((1, 0), (1, -1), (-1, 0), (-1, -1), (1, 1), (-1, 1), (0, -1.5), (0, 1.5))
_WRAPPED = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap


_font = lru_cache(maxsize=16)(Theme.font)


@lru_cache(maxsize=512)
def _size_of(text: str, theme: Theme, size: float, room: float = 1e6) -> QSizeF:
    metrics = QFontMetricsF(theme.font(size))
    return metrics.boundingRect(QRectF(0, 0, room, 1e6), Qt.TextFlag.TextWordWrap, text).size()


def width_of(texts: Iterable[str], theme: Theme) -> float:
    return max((_size_of(text, theme, 12).width() for text in texts), default=0.0)


class Lettering:
    """It works in pixels."""

    def __init__(self, painter: QPainter, rect: QRectF, theme: Theme, crowd: Crowd) -> None:
        self._painter, self._rect, self._theme, self._crowd = painter, rect, theme, crowd
        self.taken: list[QRectF] = []  # by text and markers that later text keeps clear of

    def reserve(self, pixel: Array, size: float) -> None:
        (x, y), side = pixel.tolist(), self._theme.px(size)
        if isfinite(x + y):
            self.taken.append(QRectF(x - side / 2, y - side / 2, side, side))

    def beside(self, pixels: Array, text: str, color: Color, size: float = 12) -> None:
        """With no free side, at any of the pixels, it is left out."""
        box, gap = self._box(text, size), self._theme.px(10)
        best: tuple[int, QRectF] | None = None
        for (right, down), (x, y) in product(_SIDES, pixels.reshape(-1, 2).tolist()):
            if not (isfinite(x + y) and self._rect.contains(x, y)):
                continue
            x, y = x + right * (gap + box.width() / 2), y + down * (gap + box.height() / 4)
            box.moveCenter(QPointF(x, y))
            if self._rect.contains(box) and not any(map(box.intersects, self.taken)):
                hidden = self._crowd.count_in(box)
                if best is None or hidden < best[0]:
                    best = hidden, QRectF(box)
                if not hidden:
                    break
        if best:
            self._write(best[1], text, color, size, 0.85 if best[0] else 0.55)

    def on(self, pixel: Array, text: str, color: Color) -> None:
        box = self._box(text, 12)
        box.moveCenter(QPointF(*pixel))
        self._write(box, text, color, 12, 0.95)

    def caption(self, caption: Caption) -> None:
        right, low = caption.corner or self._crowd.quiet_corner(self._rect)
        room = self._rect.adjusted(4, 4, -4, -4)
        box = self._box(caption.text, 12, room.width() - 8)
        box.moveLeft(room.left() + right * (room.width() - box.width()))
        box.moveTop(room.top() + low * (room.height() - box.height()))
        for _ in range(12):
            if any(map(box.intersects, self.taken)):
                box.translate(0, (1 - 2 * low) * (self._box("", 12).height() + 1))
        self._write(box, caption.text, caption.color, 12, 0.8)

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

    def _box(self, text: str, size: float, room: float = 1e6) -> QRectF:
        return QRectF(QPointF(), _size_of(text, self._theme, size, room) + QSizeF(7, 0))

    def _use(self, size: float, color: Color) -> None:
        self._painter.setFont(_font(self._theme, size))
        self._painter.setPen(self._theme.color(color))

    def _write(self, box: QRectF, text: str, color: Color, size: float, backing: float) -> None:
        self.taken.append(box)
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(self._theme.color(faded("card", backing)))
        self._painter.drawRoundedRect(box, self._theme.px(4), self._theme.px(4))
        self._use(size, color)
        self._painter.drawText(box.adjusted(3, 0, 0, 0), _WRAPPED, text)
