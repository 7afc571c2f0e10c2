"""The first rows of a table as they were understood, with the chosen columns marked."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPalette
from PySide6.QtWidgets import QTableView, QWidget

from gdviz.common.text import counted
from gdviz.files.tables import Column, Selection, Table
from gdviz.files.tables.cells import short

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_ROOT = QModelIndex()
_NAME_LENGTH = 28
_MEASURED_ROWS = 5
_TINTS = {"target": 0.24, "feature": 0.1}


class TablePreview(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview of the table")
        self._cells = _Cells(self)
        self.setModel(self._cells)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setWordWrap(False)
        self.horizontalHeader().setHighlightSections(False)

    def show_table(self, table: Table | None) -> None:
        self._cells.beginResetModel()
        self._cells.columns, self._cells.parts = table.columns if table else (), {}
        self._cells.endResetModel()
        # Qt's own fitting would ask Python about every cell of every column.
        self.ensurePolished()
        metrics = QFontMetrics(self.font())
        self.verticalHeader().setDefaultSectionSize(round(1.6 * metrics.height()))
        for place, column in enumerate(self._cells.columns):
            rows = range(min(_MEASURED_ROWS, len(column.preview)))
            texts = [column.name, _kind(column), *(_cell(column, row) for row in rows)]
            widest = max(metrics.horizontalAdvance(short(text, _NAME_LENGTH)) for text in texts)
            self.setColumnWidth(place, widest + round(1.5 * metrics.height()))

    def mark(self, selection: Selection) -> None:
        cells, target = self._cells, selection.target or ""
        is_new = cells.parts.get(target) != "target"
        cells.parts = dict.fromkeys(selection.features, "feature") | {target: "target"}
        self.viewport().update()
        self.horizontalHeader().viewport().update()
        names = [column.name for column in cells.columns]
        if is_new and target in names:
            self.updateGeometries()
            self.scrollTo(cells.index(max(0, self.rowAt(0)), names.index(target)))


class _Cells(QAbstractTableModel):
    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self.columns: tuple[Column, ...] = ()
        self.parts: dict[str, str] = {}  # "target" or "feature", by column name

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns[0].preview) if self.columns and not parent.isValid() else 0

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, place: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if way == Qt.Orientation.Vertical or place >= len(self.columns):
            return place + 1 if role == Role.DisplayRole else None
        column = self.columns[place]
        if role == Role.DisplayRole:
            part = self.parts.get(column.name, "")
            return f"{short(column.name, _NAME_LENGTH)}\n{part or _kind(column)}"
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, row = self.columns[index.column()], index.row()
        if role == Role.DisplayRole:
            return _cell(column, row)
        if role == Role.TextAlignmentRole and column.kind == "numbers":
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Role.ForegroundRole and not column.shown(row):
            muted = self._view.palette().color(QPalette.ColorRole.Text)
            muted.setAlphaF(0.5)
            return muted
        if role == Role.FontRole and column.stray[row]:
            font = self._view.font()
            font.setStrikeOut(True)
            return font
        if role == Role.BackgroundRole and (part := self.parts.get(column.name)):
            tint = QColor(self._view.palette().color(QPalette.ColorRole.Accent))
            tint.setAlphaF(_TINTS[part])
            return tint
        return None


def _cell(column: Column, row: int) -> str:
    return column.shown(row) or (short(column.preview[row]) if column.stray[row] else "missing")


def _kind(column: Column) -> str:
    if column.doubt:
        return "ambiguous"
    if column.kind == "labels":
        return counted(len(column.words), "label")
    return f"numbers, {column.unit}" if column.unit else column.kind
