"""One number of the scene: a label, a slider and a spin box."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from gdviz.scene.scene import Scene
from gdviz.scene.span import Span
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import fill, label
from gdviz.ui.controls.numbers import NumberBox
from gdviz.ui.controls.slider import Slider

Setter = Callable[[Scene, Any], Scene]

LABEL_WIDTH = 50


class Dial(QWidget):
    def __init__(
        self,
        context: Context,
        text: str,
        name: str,
        span: Span,
        change: Setter,
        about: str = "",
    ) -> None:
        """`name` is for undo and screen readers. `change` puts a value into a scene."""
        super().__init__()
        self.setToolTip(about)
        self._context, self._name, self._change, self.span = context, name, change, span
        self._marked: dict[int, float] = {}
        self.label = label(text)
        self.slider = Slider(context, f"{name} slider")
        step = None if span.log else 1.0 if span.whole else (span.high - span.low) / 100
        self.box = NumberBox(name, self._edit, step=step and float(f"{step:.1g}"), whole=span.whole)
        layout = fill(QHBoxLayout(self), self.label, self.slider, self.box, spacing=3)
        for part in (self.label, self.slider, self.box):
            layout.setAlignment(part, Qt.AlignmentFlag.AlignTop)
        self.slider.valueChanged.connect(
            lambda at: self._edit(self._marked.get(at, self.span.value(at)))
        )
        self.slider.sliderPressed.connect(lambda: context.document.set_dragging(True))
        self.slider.sliderReleased.connect(lambda: context.document.set_dragging(False))
        self.slider.typed.connect(self.box.begin_typing)
        context.restyled.connect(self._restyle)
        self._restyle()

    def show_value(
        self, value: float, color: str = "", marks: Sequence[tuple[str, float]] = ()
    ) -> None:
        self._marked = {self.span.position(at): at for _, at in marks}
        self.slider.decorate(color, [(text, self.span.position(at)) for text, at in marks])
        # Under the keys, a slider must be free to move by less than one of a whole number.
        if self.span.value(self.slider.value()) != value:
            self.slider.show_position(self.span.position(value))
        self.box.show_value(value)

    def _edit(self, value: float) -> None:
        self.box.show_value(value)  # a drag syncs the controls only now and then
        action = f"Change {self._name[0].lower()}{self._name[1:]}"
        self._context.document.edit(action, lambda scene: self._change(scene, value), series=self)

    def _restyle(self) -> None:
        self.label.setMinimumSize(self._context.theme.px(LABEL_WIDTH), self._context.theme.px(24))
