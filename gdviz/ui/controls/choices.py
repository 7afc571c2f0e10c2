"""Choosing one of several: a drop-down list, or a row of buttons."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QStandardItem, QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSizePolicy, QWidget

from gdviz.ui.controls.basic import button, fill, plain_tip

HEADING = object()  # as an option's value


class Option(NamedTuple):
    value: Any
    label: str
    objection: str | None = None  # why it cannot be chosen
    about: str = ""
    icon: QIcon | None = None


def options(labels: Mapping[Any, str]) -> list[Option]:
    return [Option(value, label) for value, label in labels.items()]


class Choice(QComboBox):
    def __init__(
        self, name: str, chosen: Callable[[Any], object], *, compact: bool = False
    ) -> None:
        """A `compact` one is as wide as the chosen option; any other takes the room it is given."""
        super().__init__(maxVisibleItems=32)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setToolTip(name)
        self._options: Sequence[Option] = ()
        self._sized_for = ""
        self._items, self._compact = QStandardItemModel(self), compact
        self.setModel(self._items)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        across = QSizePolicy.Policy.Fixed if compact else QSizePolicy.Policy.Expanding
        self.setSizePolicy(across, QSizePolicy.Policy.Fixed)
        self.currentIndexChanged.connect(lambda: chosen(self.value))

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()].value if self.currentIndex() >= 0 else None

    def offer(self, offered: Sequence[Option], value: Any) -> None:
        self.blockSignals(True)
        if offered != self._options:
            self._options = offered
            self._items.clear()
            for option in offered:
                self._items.appendRow(self._item(option))
        self.setCurrentIndex(next((i for i, o in enumerate(offered) if o.value == value), -1))
        self.blockSignals(False)
        if self._compact and self.currentText() != self._sized_for:
            self._sized_for = self.currentText()
            self.updateGeometry()

    def width_for(self, text: str) -> int:
        metrics = self.fontMetrics()
        extra = round(metrics.height() * (1.8 if self.property("role") == "title" else 2.2))
        if self._options and self._options[0].icon:
            extra += self.iconSize().width() + 4
        return metrics.horizontalAdvance(text) + extra

    def sizeHint(self) -> QSize:
        width = self.width_for(self.currentText() if self._compact else "")
        return QSize(width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def choose(self, value: Any) -> None:
        """As the user would."""
        index = next(i for i, option in enumerate(self._options) if option.value == value)
        if not self._options[index].objection:
            self.setCurrentIndex(index)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # it scrolls the sidebar; it must not change the scene on the way

    def _item(self, option: Option) -> QStandardItem:
        item = QStandardItem(option.label)
        if option.icon:
            item.setIcon(option.icon)
        item.setToolTip(plain_tip(option.objection or option.about))
        item.setEnabled(option.value is not HEADING and not option.objection)
        if option.value is HEADING:
            font = self.font()
            font.setBold(True)
            font.setPixelSize(max(font.pixelSize() * 4 // 5, 9))
            item.setFont(font)
            item.setText(option.label.upper())
        return item


class Segments(QWidget):
    def __init__(
        self, name: str, labels: Mapping[Any, str], chosen: Callable[[Any], object]
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.buttons = {
            value: button(text, partial(chosen, value), name=f"{name}: {text}")
            for value, text in labels.items()
        }
        for segment in self.buttons.values():
            segment.setCheckable(True)
            segment.clicked.connect(lambda: self.show_value(self._value))
        self._value: Any = None
        fill(QHBoxLayout(self), *self.buttons.values(), spacing=2)

    def fill_width(self) -> None:
        for segment in self.buttons.values():
            segment.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_value(self, value: Any) -> None:
        self._value = value
        for own, segment in self.buttons.items():
            segment.setChecked(own == value)
