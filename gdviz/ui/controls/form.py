"""A column or a line of controls, each of which exists only while it is shown."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Self, TypeVar

from PySide6.QtWidgets import QBoxLayout, QLabel, QSizePolicy, QToolButton, QWidget

from gdviz.scene.scene import Scene
from gdviz.scene.settings import ChoiceSetting, NumberSetting, Put
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import Check, button, fill, label
from gdviz.ui.controls.choices import Choice, Option, Segments
from gdviz.ui.controls.dial import Dial

Widget = TypeVar("Widget", bound=QWidget)


class Form(QWidget):
    """Inside `with form:`, list what it holds now. Each control has a name of its own.

    One that was listed last time is kept, with the callbacks that it was built with, and shows
    its new value. One that is not listed again is deleted.
    """

    def __init__(self, context: Context, *, across: bool = False, spacing: int = 4) -> None:
        super().__init__()
        self.context, self.document = context, context.document
        ways = QBoxLayout.Direction
        box = QBoxLayout(ways.LeftToRight if across else ways.TopToBottom, self)
        self._box = fill(box, spacing=spacing)
        self.shown: dict[str, Any] = {}
        self._listed: dict[str, Any] = {}

    def __enter__(self) -> Self:
        self._listed = {}
        return self

    def __exit__(self, *error: object) -> None:
        before, self.shown = self.shown, self._listed
        for name in before.keys() - self.shown.keys():
            self._box.removeWidget(before[name])
            before[name].hide()
            before[name].deleteLater()  # the garbage collector could free it on a worker, and crash
        for place, (name, widget) in enumerate(self.shown.items()):
            if name not in before:
                self._box.insertWidget(place, widget)
                widget.show()

    def add(self, name: str, build: Callable[[], Widget]) -> Widget:
        self._listed[name] = self.shown.get(name) or build()
        return self._listed[name]

    def line(self, name: str, spacing: int = 4) -> "Form":
        return self.add(name, partial(Form, self.context, across=True, spacing=spacing))

    def gap(self) -> None:
        """It takes a line's spare room."""
        self.add("gap", _gap)

    def label(self, text: str, role: str, *, wrap: bool = False) -> QLabel:
        """One of each role."""
        shown = self.add(role, partial(label, "", role, wrap=wrap))
        shown.setText(text)
        return shown

    def button(
        self, name: str, text: str, clicked: Callable[[], object], role: str = "link"
    ) -> QToolButton:
        shown = self.add(name, partial(button, text, clicked, role, name))
        shown.setText(text)
        return shown

    def number(self, number: NumberSetting, text: str = "", color: str = "") -> None:
        dial = self.add(number.name, partial(Dial, self.context, number))
        dial.label.setText(text or number.symbol)
        dial.show_number(number, color)

    def is_held(self, number: NumberSetting) -> bool:
        return number.name in self.shown and self.shown[number.name].slider.isSliderDown()

    def choice(self, choice: ChoiceSetting) -> None:
        offered = [Option(k, text, choice.objections.get(k)) for k, text in choice.options.items()]
        build = partial(Choice, choice.name, self.editor(choice.put))
        self.add(choice.name, build).offer(offered, choice.value)

    def check(self, name: str, value: bool, put: Put, about: str) -> None:
        self.add(name, partial(Check, name, self.editor(put), about)).show_value(value)

    def segments(
        self, name: str, labels: Mapping[Any, str], value: Any, chosen: Callable[[Any], object]
    ) -> Segments:
        shown = self.add(name, partial(Segments, name, labels, chosen))
        shown.show_value(value)
        return shown

    def editor(self, put: Put) -> Callable[[Any], object]:
        return lambda value: self.document.edit(put, value)


def _gap() -> QWidget:
    gap = QWidget()
    gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return gap


class Section(Form):
    """A form with a "More" link."""

    expanded = False

    def list_controls(self, scene: Scene) -> None:
        raise NotImplementedError

    def sync(self, scene: Scene) -> None:
        with self:
            self.list_controls(scene)

    def more_link(self, line: Form, name: str) -> None:
        line.button(name, "Less ▴" if self.expanded else "More ▸", self._toggle)
        line.gap()

    def _toggle(self) -> None:
        self.expanded = not self.expanded
        self.document.sync_due.emit()
