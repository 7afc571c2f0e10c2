"""The examples as a table, for typing exact values."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from gdviz.common.errors import InputError
from gdviz.data.dataset import Dataset
from gdviz.pictures.chart import Chart
from gdviz.pictures.frame import Frame
from gdviz.scene.class_edits import without_points
from gdviz.scene.edits import with_points
from gdviz.scene.problems import Fit
from gdviz.scene.scene import Scene
from gdviz.ui.context import Context
from gdviz.ui.controls.numbers import typed_number

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_DELETING = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


class _Model(QAbstractTableModel):
    """A row for each example, and a blank one at the end to type a new example into."""

    def __init__(self, context: Context, parent: QTableView) -> None:
        super().__init__(parent)
        self._document = context.document
        self.dataset = Dataset([], [])
        self.by_name = False  # among many classes a number alone says little

    def show(self, data: Dataset) -> None:
        if (len(data), data.features) == (len(self.dataset), self.dataset.features):
            self.dataset = data
            self.dataChanged.emit(self.index(0, 0), self.index(len(data), data.width))
        else:
            self.beginResetModel()
            self.dataset = data
            self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.dataset) + 1

    def columnCount(self, parent: Index | None = None) -> int:
        return self.dataset.width + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return (*self.dataset.features, self.dataset.target)[section]
        return str(section + 1) if section < len(self.dataset) else "new"

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role not in (Role.DisplayRole, Role.EditRole):
            return None
        data, row = self.dataset, index.row()
        if row == len(data):
            return ""
        if self.by_name and index.column() == data.width:
            return data.classes[data.labels[row]]
        value = data.y[row] if index.column() == data.width else data.x[row, index.column()]
        return repr(float(value)).removesuffix(".0")

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        row, column, text = index.row(), index.column(), str(value).strip()

        def change(scene: Scene) -> Scene:
            fit = scene.fit
            assert fit
            data = fit.data
            if row >= len(data):
                data = data.with_added(np.zeros(data.width), 1.0 if fit.classifies else 0.0)
            example = np.append(data.x[row], data.y[row])
            is_label = fit.classifies and column == data.width
            example[column] = _typed_label(text, fit) if is_label else typed_number(text)
            return with_points(scene, data.with_example(row, example[:-1], example[-1]))

        is_fit = bool(self._document.scene.fit)
        return bool(text) and is_fit and self._document.edit(change)


def _typed_label(text: str, fit: Fit) -> float:
    """A class's name or its number."""
    names, chart = [name.casefold() for name in fit.data.classes], Chart(fit, (0, 1))
    if text.casefold() in names:
        return chart.target(names.index(text.casefold()))
    if (label := typed_number(text)) in range(-(len(names) == 2), len(names)):
        return chart.target(max(int(label), 0))
    allowed = "+1 or −1 (or 0)" if len(names) == 2 else f"a name, or from 0 to {len(names) - 1}"
    raise InputError(f"a class label is {allowed}")


class TableView(QTableView):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._model = context, _Model(context, self)
        self.setObjectName("table_view")
        self.setAccessibleName("Table of examples")
        self.setModel(self._model)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(context.theme.px(24))
        context.document.changed.connect(self._sync)  # a frame comes too late for the next key

    def present(self, frame: Frame) -> None:
        self._sync()

    def _sync(self) -> None:
        fit = self._context.document.scene.fit
        if fit and fit.data is not self._model.dataset:
            current = self.currentIndex().row(), self.currentIndex().column()
            self._model.by_name = fit.classifies and len(fit.data.classes) > 2
            self._model.show(fit.data)
            self.setCurrentIndex(self._model.index(*current))
            modes = QHeaderView.ResizeMode
            self.horizontalHeader().setSectionResizeMode(
                modes.Stretch if fit.data.width < 5 else modes.Interactive
            )

    def event(self, event: QEvent) -> bool:
        """Typing goes into a cell, not to the window's one-key commands. Space still plays."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            commanded = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            own = event.text().strip() or event.key() in (*_DELETING, Qt.Key.Key_Escape)
            if own and not commanded:
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        data = self._model.dataset
        if event.key() == Qt.Key.Key_Escape:  # Tab goes from cell to cell, so this is the way out
            self.clearFocus()
        elif event.key() in _DELETING:
            doomed = np.zeros(len(data) + 1, dtype=bool)
            for span in self.selectionModel().selection().toList():
                doomed[span.top() : span.bottom() + 1] = True
            if doomed[:-1].any():
                self._context.document.edit(without_points, doomed[:-1])
        else:
            super().keyPressEvent(event)
