"""One number of the scene: a label, a slider and a spin box."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from gdviz.scene.scene import Scene
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import fill, label
from gdviz.ui.controls.numbers import NumberBox
from gdviz.ui.controls.slider import POSITIONS, Slider

Setter = Callable[[Scene, Any], Scene]

LABEL_WIDTH = 50


@dataclass(frozen=True)
class Span:
    """What a slider covers. The box beside it takes any value that the scene allows."""

    low: float
    high: float
    log: bool = False
    whole: bool = False
    from_zero: bool = False  # on a log scale, the very left is 0

    def position(self, value: float) -> int:
        if self.high <= self.low or (self.log and value <= 0):
            return 0
        scale = math.log if self.log else float
        share = (scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low))
        return round(POSITIONS * min(max(share, -1.0), 2.0))

    def value(self, position: int) -> float:
        share = position / POSITIONS
        if self.from_zero and not position:
            return 0.0
        if self.log:
            value = self.low * (self.high / self.low) ** share
            return round(value) if self.whole else float(f"{value:.{2 + (share < 1)}g}")
        value = self.low + (self.high - self.low) * share
        digits = 2 - math.floor(math.log10(self.high - self.low or 1) + 0.01)
        return round(value) if self.whole else min(max(round(value, digits), self.low), self.high)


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
