"""Draws a table's model as lines of text, with no scroll bars or selection."""

import re

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter
from PySide6.QtWidgets import QTableView

from gdviz.common.text import counted, number
from gdviz.ui.style.theme import Theme

_SIZES = range(16, 10, -1)
_PITCH = 1.5  # of rows, in their font's size
_MOST_COLUMNS = 12
_TYPED_NUMBER = re.compile(r"-?\d+\.\d+(e[-+]\d+)?")


def draw_table(painter: QPainter, table: QTableView, rect: QRectF, theme: Theme) -> None:
    """In the largest type that fits. Rows and columns that are left over are counted."""
    model = table.model()
    count, width = model.rowCount(), model.columnCount()
    if count and not any(model.index(count - 1, j).data() for j in range(width)):
        count -= 1  # the blank row for typing into
    if not count:
        painter.setFont(theme.font(14))
        painter.setPen(QColor(theme.muted))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(rect, flags, getattr(table, "why_empty", "No points"))
        return
    columns = range(min(width, _MOST_COLUMNS))
    headings = [model.headerData(j, Qt.Orientation.Horizontal) for j in columns]
    first = int(any(headings))
    most = int(rect.height() // (_PITCH * theme.px(_SIZES[-1])))
    rows = [[_short(model.index(i, j).data()) for j in columns] for i in range(min(count, most))]
    lines = [headings, *rows] if first else rows
    for size in _SIZES:
        metrics, pitch = QFontMetricsF(theme.font(size)), _PITCH * theme.px(size)
        widest = (
            max((metrics.horizontalAdvance(line[j]) for line in lines), default=0) for j in columns
        )
        widths = [min(text + pitch, 0.6 * rect.width()) for text in widest]
        if sum(widths) <= rect.width() and pitch * (first + count) <= rect.height():
            break
    while sum(widths) > rect.width():  # a number that was cut short would mislead
        widths.pop()
    if first + count > most or len(widths) < width:
        lines = lines[: max(most - 1, first)]
    more = ((first + count - len(lines), "more row"), (width - len(widths), "more column"))
    rest = " and ".join(counted(*part) for part in more if part[0])
    stretch = min(rect.width() / sum(widths), 1.6)
    painter.setFont(theme.font(size))
    for i, line in enumerate(lines):
        own = model.index(i - first, 0).data(Qt.ItemDataRole.ForegroundRole)
        painter.setPen(QColor(theme.muted if i < first else own or theme.ink))
        cell = QRectF(rect.left(), rect.top() + i * pitch, 0, pitch)
        for text, natural in zip(line, widths, strict=False):
            cell = QRectF(cell.right(), cell.top(), natural * stretch, pitch)
            short = metrics.elidedText(text, Qt.TextElideMode.ElideRight, cell.width() - 4)
            painter.drawText(
                cell, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, short
            )
    if first:
        rule = QRectF(rect.left(), rect.top() + pitch - 1, sum(widths) * stretch, 1)
        painter.fillRect(rule, QColor(theme.line))
    painter.setPen(QColor(theme.muted))
    foot = rect.adjusted(0, pitch * len(lines), 0, 0)
    painter.drawText(foot, Qt.AlignmentFlag.AlignVCenter, rest and f"… and {rest}")


def _short(cell: str) -> str:
    """The table of data holds every digit, for editing."""
    return number(float(cell), 7) if len(cell) > 12 and _TYPED_NUMBER.fullmatch(cell) else cell
