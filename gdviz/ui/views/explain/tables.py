"""Each example's part in this step, and the problem's curvature, as tables."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from gdviz.pictures.frame import Frame
from gdviz.pictures.tables import EMPTY, Table, coefficient_table, curvature_table, example_table
from gdviz.theory.contributions import MOST_EXAMPLES
from gdviz.ui.context import Context
from gdviz.ui.faults import reporting_faults

Index = QModelIndex | QPersistentModelIndex

_TEXT_ON_STAGE = 18
_FOREGROUND = Qt.ItemDataRole.ForegroundRole.value


class _Cells(QAbstractTableModel):
    """Asks for a cell's text only when it is in view."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.table = EMPTY
        self.color: Callable[[int], QColor | None] = lambda row: None

    def show(self, table: Table) -> None:
        if table[:2] == self.table[:2]:
            self.table = table
        else:
            self.beginResetModel()
            self.table = table
            self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return self.table.rows

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.table.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        return self.table.headings[section] if across and role == 0 else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == 0:  # the display role; comparing with Qt's enum would slow every frame
            return self.table.cell(index.row(), index.column())
        return self.color(index.row()) if role == _FOREGROUND else None


class _Table(QTableView):
    def __init__(self, context: Context, name: str, title: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setObjectName(name)
        self.setAccessibleName(title)
        self._context, self._cells, self.why_empty = context, _Cells(self), ""
        self._presented: object = None
        self.setModel(self._cells)
        self.setTabKeyNavigation(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)

    def _show(self, table: Table) -> None:
        self._cells.show(table)
        self._fit_rows()
        self.viewport().update()

    def _fit_rows(self) -> None:
        """A few rows close up rather than scroll."""
        theme, rows = self._context.theme, max(self._cells.rowCount(), 1)
        room = self.viewport().height() // rows
        self.verticalHeader().setDefaultSectionSize(
            room if theme.px(15) <= room < theme.px(20) else theme.px(20)
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()

    @reporting_faults()
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._cells.rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(self._context.theme.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect(), flags, self.why_empty)


class ExamplesView(_Table):
    """Pointing at a row rings its point, and pointing at a point picks its row."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, "examples_view", "Each example's part in this step")
        self._rows = np.arange(0)
        self.setMouseTracking(True)
        self.entered.connect(lambda index: context.hovered.emit(int(self._rows[index.row()])))

    def present(self, frame: Frame) -> None:
        parts = frame.moment.contributions if frame.moment else None
        self.why_empty = f"This table is for data of 1 to {MOST_EXAMPLES} examples"
        if parts is not self._presented and parts:
            self._rows, muted = parts.rows, QColor(self._context.theme.muted)
            self._cells.color = lambda i: None if parts.in_batch[i] else muted
            self._show(example_table(parts))
            self.horizontalHeader().setSectionResizeMode(3, QHeaderView.ResizeMode.Fixed)
            self.setColumnWidth(3, self.viewport().width() * 2 // 5)
        elif not parts and frame.moment:
            self._show(EMPTY)
        self._presented = parts
        for place in np.flatnonzero(self._rows == frame.hovered):
            self.selectRow(int(place))
        if frame.hovered is None and not self.hasFocus():
            self.clearSelection()

    def leaveEvent(self, event: QEvent) -> None:
        self._context.hovered.emit(None)


class CurvatureView(_Table):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "curvature_view", "Curvature")
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setStretchLastSection(True)
        context.restyled.connect(self._fit_rows)

    def present(self, frame: Frame) -> None:
        curvature = frame.results.curvature
        self.why_empty = "Working it out…"
        if curvature is not self._presented:
            self._presented = curvature
            self._show(curvature_table(curvature))

    def _fit_rows(self) -> None:
        """On the stage, in the largest type that fits."""
        theme, cells, sheet = self._context.theme, self._cells, ""
        if self._context.presenting and (rows := cells.rowCount()):
            metrics = QFontMetricsF(theme.font(_TEXT_ON_STAGE))
            wide = theme.px(32) + sum(
                max(metrics.horizontalAdvance(cells.index(i, j).data()) for i in range(rows))
                for j in range(cells.columnCount())
            )
            pitch = min(self.height() // rows, theme.px(1.6 * _TEXT_ON_STAGE))
            size = min(theme.px(_TEXT_ON_STAGE) * min(self.width() / wide, 1), pitch / 1.3)
            sheet = f"QTableView {{ font-size: {max(int(size), 8)}px; border: none; }}"
            sheet += f"QTableView::item {{ padding-right: {theme.px(6)}px; }}"
            self.verticalHeader().setDefaultSectionSize(pitch)
        else:
            super()._fit_rows()
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)


class CoefficientsView(_Table):
    """The weights at the playhead, beside the same model in the data's own units."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, "coefficients_view", "Coefficients")
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a category is at a name's end

    def present(self, frame: Frame) -> None:
        shown = frame.results, frame.steps[frame.scene.selected], frame.reveals
        if shown != self._presented:
            self._presented = shown
            self._show(table := coefficient_table(frame))
            wide = self.fontMetrics().horizontalAdvance("−0.0001234567") + self._context.theme.px(8)
            for column in range(1, len(table.headings)):  # the names get what is left
                self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
                self.setColumnWidth(column, min(wide, self.width() // len(table.headings)))
