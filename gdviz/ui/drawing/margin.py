"""Names in a plot's right margin, level with their curves and clear of each other."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from gdviz.ui.drawing.ink import Ink
from gdviz.ui.style.theme import Theme


class MarginLabel(NamedTuple):
    height: float  # in data coordinates
    text: str
    color: str


def margin_for(theme: Theme, texts: Iterable[str]) -> int:
    """In coarse steps, so that a changing number does not move the plot."""
    widest = max(map(QFontMetricsF(theme.font(12)).horizontalAdvance, texts), default=0.0)
    return theme.px(24) * int(np.ceil((widest + theme.px(10)) / theme.px(24)))


def draw_margin_labels(ink: Ink, labels: Sequence[MarginLabel], margin: int) -> None:
    """If there is no room for all, the last ones are left out."""
    if not labels:
        return
    rect, font = ink.mapping.rect, ink.theme.font(12)
    metrics = QFontMetricsF(font)
    pitch = metrics.height()
    labels = sorted(labels[: int(rect.height() // pitch)], key=lambda label: -label.height)
    wanted = np.nan_to_num(ink.mapping.pixels([(0, label.height) for label in labels]))
    stack = pitch * np.arange(len(labels))
    tops = np.maximum.accumulate(
        np.clip(wanted[:, 1] - pitch / 2, rect.top(), rect.bottom()) - stack
    )
    tops = np.minimum(tops, rect.bottom() - pitch * len(labels)) + stack
    room = margin - ink.theme.px(8)
    ink.painter.setClipping(False)
    ink.painter.setFont(font)
    for label, top in zip(labels, tops, strict=True):
        ink.painter.setPen(QColor(label.color))
        text = metrics.elidedText(label.text, Qt.TextElideMode.ElideMiddle, room)
        ink.painter.drawText(QRectF(rect.right() + ink.theme.px(7), top, room + 1, pitch), text)
    ink.painter.setClipping(True)
