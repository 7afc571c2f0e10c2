"""The import dialog's controls: how to read a table, and which columns to take from it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from gdviz.common.limits import MAX_CLASSES
from gdviz.files.tables import DECIMALS, DELIMITERS, Selection, Table, TableOptions
from gdviz.ui.controls.basic import button

Choices = Iterable[tuple[str, object]]

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
# Fusion's own outline vanishes on a dark palette.
_EMPTY_BOX = "::indicator:unchecked { border: 1px solid palette(placeholder-text); margin: 1px }"
_ENCODINGS = {
    "Unicode or Western": "",
    **{"Central European": "cp1250", "Cyrillic": "cp1251", "Cyrillic (KOI8-R)": "koi8-r"},
    **{"Greek": "cp1253", "Turkish": "cp1254", "Hebrew": "cp1255", "Arabic": "cp1256"},
    **{"Baltic": "cp1257", "Vietnamese": "cp1258", "Thai": "cp874", "Japanese": "cp932"},
    **{"Chinese, simplified": "gb18030", "Chinese, traditional": "cp950", "Korean": "cp949"},
    **{"Mac Roman": "mac-roman", "Western (DOS)": "cp850", "UTF-16, no mark": "utf-16-le"},
}
# Each option's title, its width in characters, its row, and its choices.
_READING: dict[str, tuple[str, int, int, Mapping[str, object]]] = {
    "sheet": ("Sheet", 10, 0, {}),
    "delimiter": ("Separator", 7, 0, {name.title(): mark for name, mark in DELIMITERS.items()}),
    "decimal": ("Decimal mark", 5, 0, {name.title(): mark for name, mark in DECIMALS.items()}),
    "header": ("Header", 3, 0, {"Yes": True, "No": False}),
    "encoding": ("Encoding", 16, 1, _ENCODINGS),
    "transpose": ("Rows are", 8, 1, {"Examples": False, "Variables": True}),
    "day_first": ("Dates", 9, 1, {"Day first": True, "Month first": False}),
    "stack": ("Repeats", 9, 1, {"One table": True, "Separate": False}),
}


class ReadingForm(QWidget):
    """Each control shows what was worked out, until the user overrules it."""

    edited = Signal()

    def __init__(self, options: TableOptions, *, is_file: bool) -> None:
        super().__init__()
        self.options, self._is_file = options, is_file
        lines, rows = QVBoxLayout(self), (QHBoxLayout(), QHBoxLayout())
        lines.setContentsMargins(0, 0, 0, 0)
        self._boxes: dict[str, tuple[QLabel, QComboBox]] = {}
        for option, (title, characters, line, choices) in _READING.items():
            label, box = QLabel(title), _combo_box(title, characters)
            _fill(box, choices.items(), None)
            box.setPlaceholderText("?")
            box.setCurrentIndex(-1)
            box.currentIndexChanged.connect(partial(self._on_chosen, option))
            self._boxes[option] = label, box
            rows[line].addWidget(label)
            rows[line].addWidget(box)
            label.setBuddy(box)
            label.setContentsMargins(6, 0, 0, 0)
        for row in rows:
            row.addStretch()
            lines.addLayout(row)
        for option in ("sheet", "day_first", "stack"):
            self._show_option(option, False)

    def settle(self, option: str, value: object) -> None:
        # What was settled for one sheet says nothing about another.
        base = TableOptions() if option == "sheet" else self.options
        value = None if value == "" else value
        self.options = replace(base, **{option: value})  # type: ignore[arg-type]
        self.edited.emit()

    def show_table(self, table: Table) -> None:
        _fill(self._boxes["sheet"][1], ((sheet, sheet) for sheet in table.sheets), None)
        self._show_option("sheet", len(table.sheets) > 1)
        self._show_option("delimiter", not table.sheets and not table.format)
        self._show_option("decimal", not table.format)
        self._show_option("header", not table.format)
        self._show_option("encoding", self._is_file and not table.sheets)
        self._show_option(
            "transpose",
            table.options.transpose is not False
            or self.options.transpose is False
            or (not table.format and table.rows <= len(table.columns)),
        )
        in_doubt = any(column.doubt for column in table.columns if column.kind == "dates")
        self._show_option("day_first", in_doubt or table.options.day_first is not None)
        self._show_option("stack", table.options.stack is not None)
        for option, (_, box) in self._boxes.items():
            with QSignalBlocker(box):
                value = getattr(table.options, option)
                value = (value or "") if option == "encoding" else value
                box.setCurrentIndex(-1 if value is None else box.findData(value))

    def _show_option(self, option: str, visible: bool) -> None:
        for widget in self._boxes[option]:
            widget.setVisible(visible)

    def _on_chosen(self, option: str, index: int) -> None:
        self.settle(option, self._boxes[option][1].itemData(index))


class SelectionForm(QWidget):
    edited = Signal()
    target_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._table: Table | None = None
        self._target, self._task = _combo_box("Target"), _combo_box("Task", 17)
        self._positive, self._negative = _combo_box("Positive class"), _combo_box("Negative class")
        self._features = QListWidget()
        self._features.setAccessibleName("Features")
        self._features.setUniformItemSizes(True)
        self._features.setSpacing(2)
        self._features.setStyleSheet(_EMPTY_BOX)
        self._features.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        heading = QHBoxLayout()
        heading.addWidget(QLabel("Features"), 1)
        for text, state in (("All", _CHECKED), ("None", _UNCHECKED)):
            tick = partial(self._set_all, state)
            heading.addWidget(button(text, tick, "link", f"{text} of the features"))
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for box in (self._target, self._task, self._positive, self._negative):
            self._form.addRow(box.accessibleName(), box)
        self._form.addRow(heading)
        self._form.addRow(self._features)
        self.setFocusProxy(self._target)
        self._target.currentTextChanged.connect(self.target_chosen)
        for box in (self._task, self._positive, self._negative):
            box.currentIndexChanged.connect(self._on_classes_edited)
        self._features.itemChanged.connect(self.edited)
        self._show_classes(None, None)

    @property
    def selection(self) -> Selection:
        return Selection(
            self._target.currentData(),
            tuple(item.text() for item in self._items() if item.checkState() == _CHECKED),
            self._positive.currentData(),
            self._negative.currentData(),
            self._task.currentData(),
        )

    @property
    def offers_features(self) -> bool:
        return self._features.count() > 0

    def show_selection(self, table: Table, selection: Selection) -> None:
        self._table = table
        names = [column.name for column in table.columns if column.can_be_target]
        _fill(self._target, zip(names, names, strict=True), selection.target)
        target = table.column(selection.target or "")
        tasks = [("Regression", "regression")] if target.kind == "numbers" else []
        many = 2 < len(target.labels) <= MAX_CLASSES
        tasks += [(f"All {len(target.labels)} classes (softmax)", "softmax")] if many else []
        two = "Two classes" if many else "Classification"
        tasks += [(two, "classification")] if target.labels else []
        _fill(self._task, tasks, selection.task)
        self._show_classes(selection.positive, selection.negative)
        with QSignalBlocker(self._features):
            self._features.clear()
            for column in table.columns:
                if column.can_be_feature and column is not target:
                    item = QListWidgetItem(column.name, self._features)
                    item.setCheckState(
                        _CHECKED if column.name in selection.features else _UNCHECKED
                    )
        if ticked := [item for item in self._items() if item.checkState() == _CHECKED]:
            self._features.scrollToItem(ticked[0])

    def _show_classes(self, positive: str | None, negative: str | None) -> None:
        labels = []
        if self._table and self._task.currentData() == "classification":
            labels = list(self._table.column(self._target.currentData()).labels)
        if labels and positive not in labels:
            positive = labels[-1]
        others = [(label, label) for label in labels if label != positive]
        _fill(self._positive, zip(labels, labels, strict=True), positive)
        _fill(self._negative, [("All the others", None), *others], negative)
        self._form.setRowVisible(self._positive, bool(labels))
        self._form.setRowVisible(self._negative, len(labels) > 2)

    def _on_classes_edited(self) -> None:
        self._show_classes(self._positive.currentData(), self._negative.currentData())
        self.edited.emit()

    def _items(self) -> list[QListWidgetItem]:
        return [self._features.item(row) for row in range(self._features.count())]

    def _set_all(self, state: Qt.CheckState) -> None:
        with QSignalBlocker(self._features):
            for item in self._items():
                item.setCheckState(state)
        self.edited.emit()


def _combo_box(name: str, characters: int = 14) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(characters)
    box.setMaxVisibleItems(16)
    return box


def _fill(box: QComboBox, choices: Choices, current: object) -> None:
    with QSignalBlocker(box):
        box.clear()
        for text, value in choices:
            box.addItem(text, value)
        box.setCurrentIndex(max(0, box.findData(current)))
