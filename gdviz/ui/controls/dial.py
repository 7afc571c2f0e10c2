"""One number of the scene: a label, a slider and a spin box."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from gdviz.scene.settings import NumberSetting
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import fill, label
from gdviz.ui.controls.numbers import NumberBox
from gdviz.ui.controls.slider import Slider


class Dial(QWidget):
    def __init__(self, context: Context, number: NumberSetting) -> None:
        super().__init__()
        self.setToolTip(number.about or number.name)
        self._document, self.number, span = context.document, number, number.span
        self.label = label(number.symbol, "dial")
        self.slider = Slider(context, f"{number.name} slider")
        step = (
            None if span.log else 1 if span.whole else float(f"{(span.high - span.low) / 100:.1g}")
        )
        self.box = NumberBox(number.name, self._edit, step=step, whole=span.whole)
        layout = fill(QHBoxLayout(self), spacing=3)
        for part in (self.label, self.slider, self.box):
            layout.addWidget(part, alignment=Qt.AlignmentFlag.AlignTop)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderPressed.connect(lambda: context.document.set_dragging(True))
        self.slider.sliderReleased.connect(lambda: context.document.set_dragging(False))
        self.box.refused.connect(context.document.refused)
        self.slider.typed.connect(self.box.begin_typing)

    def show_number(self, number: NumberSetting, color: str = "") -> None:
        if self.slider.isSliderDown():  # its scale holds still under the hand
            number = replace(number, span=self.number.span)
        self.number, span = number, number.span
        self.slider.decorate(color, [(text, span.position(at)) for text, at in number.marks])
        # Under the keys, a slider must be free to move by less than one of a whole number.
        if span.value(self.slider.value()) != number.value:
            self.slider.show_position(span.position(number.value))
        self.box.show_value(number.value)

    def _slide(self, position: int) -> None:
        span = self.number.span
        marked = (at for _, at in self.number.marks if span.position(at) == position)
        self._edit(next(marked, span.value(position)))

    def _edit(self, value: float) -> None:
        self.box.show_value(value)  # a drag syncs the controls only now and then
        self._document.edit(self.number.put, value, series=self)
