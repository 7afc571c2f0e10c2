"""A spin box for numbers of any size."""

import math
import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QSizePolicy

from gdviz.common.errors import InputError
from gdviz.common.text import number
from gdviz.ui.controls.text_entry import is_enter, is_numeric

_ROUND_NUMBERS = (1, 1.5, 2, 3, 5, 7)


def typed_number(text: str, *, whole: bool = False) -> float:
    """With a decimal point or comma, or as a fraction. In a whole number, commas group digits."""
    plain = "".join(text.split()).replace("−", "-").replace(",", "" if whole else ".")
    above, _, below = plain.partition("/")
    try:
        value = float(above) / float(below or 1)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"“{text}” is not a number")
    return value


def listed(text: str) -> list[str]:
    """The items of "8, 4", "8 4" or "[8; 4]"."""
    return re.findall(r"[^\s,;()\[\]]+", text)


class NumberBox(QDoubleSpinBox):
    """Space and the left and right arrows stay with playback, except in the middle of typing."""

    refused = Signal(str)

    def __init__(
        self,
        name: str,
        changed: Callable[[float], object],
        *,
        step: float | None = None,
        whole: bool = False,
        characters: int = 7,
    ) -> None:
        """Without a `step`, the up and down keys go through round numbers, decade by decade."""
        self._step, self._whole, self._characters = step, whole, characters
        super().__init__()
        self.setKeyboardTracking(False)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setDecimals(320)  # or it would round 1e-5 to 0
        self.setRange(-1e300, 1e300)
        self.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(name)
        self._changed = changed
        self.valueChanged.connect(self._report)

    def show_value(self, value: float) -> None:
        if value != self.value() and not (self.hasFocus() and self.lineEdit().isModified()):
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)
            self.lineEdit().setCursorPosition(0)

    def begin_typing(self, text: str) -> None:
        self.setFocus()
        self.selectAll()
        self.lineEdit().insert(text)

    def drop_typing(self) -> None:
        self.lineEdit().setText(self.textFromValue(self.value()))

    def hideEvent(self, event: QHideEvent) -> None:
        """Qt would enter what is half typed, perhaps into the scene that has hidden the box."""
        if not event.spontaneous():
            self.drop_typing()
        super().hideEvent(event)

    def _report(self, value: float) -> None:
        self.lineEdit().setModified(False)
        self._changed(round(value) if self._whole else value)

    def textFromValue(self, value: float) -> str:
        if self._whole:
            return f"{value:,.0f}"
        texts = [number(value, digits) for digits in range(4, 1, -1)]
        return next((text for text in texts if len(text) <= self._characters), texts[-1])

    def valueFromText(self, text: str) -> float:
        if text == self.textFromValue(self.value()):
            return self.value()  # it is shown rounded, and passing through must not round it
        try:
            return typed_number(text, whole=self._whole)
        except InputError as error:
            if text.strip():
                self.refused.emit(str(error))
            return self.value()

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return QValidator.State.Acceptable, text, position

    def stepBy(self, steps: int) -> None:
        value = self.value()
        if self._step:
            self.setValue(round(value + steps * self._step, 10))
            return
        decade = math.floor(math.log10(value)) if value > 0 else -4
        near = [float(f"{m}e{decade + d}") for d in (-1, 0, 1) for m in _ROUND_NUMBERS]
        near = [float(round(v)) for v in (0, 1, *near)] if self._whole else near
        beyond = [v for v in near if (v - value) * steps > 0]
        self.setValue(min(beyond, key=lambda v: abs(v - value), default=value))

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance("0" * self._characters)
        return QSize(
            width + self.fontMetrics().height() * 2 // 3, self.fontMetrics().height() * 8 // 5
        )

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            typing = self.lineEdit().isModified()
            if event.key() == Qt.Key.Key_Escape and typing:
                self.drop_typing()
                event.accept()
                return True
            if event.key() == Qt.Key.Key_Space or not (is_numeric(event) or typing):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if is_enter(event):
            self.clearFocus()  # so that the next key is a command again

    def wheelEvent(self, event: QWheelEvent) -> None:
        super().wheelEvent(event) if self.hasFocus() else event.ignore()
