"""The controls that a scene keeps, beside the play button on the stage."""

from functools import partial
from math import ceil

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from gdviz.pictures.frame import Frame
from gdviz.scene.kept import KeptChoice, KeptSlider, kept_choices, kept_sliders
from gdviz.ui.context import Context
from gdviz.ui.controls.choices import Choice, options
from gdviz.ui.controls.dial import Dial
from gdviz.ui.controls.step_scale import step_span

_WIDEST, _NARROWEST = 255, 150  # a dial
_TRANSPORT = 330  # what is left for playing and scrubbing


class KeptStrip(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("kept")
        self._context, self._document = context, context.document
        self._frame: Frame | None = None
        self._built: object = None
        self._rows = 1
        self.dials: list[Dial] = []
        self.choices: list[Choice] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._document.sync_due.connect(self.sync)
        context.restyled.connect(self.sync)

    def present(self, frame: Frame) -> None:
        fresh = not self._frame or frame.results is not self._frame.results
        self._frame = frame
        if fresh and not self._document.dragging:  # or else it waits for the next sync
            self.sync()

    def sync(self) -> None:
        context, scene, frame = self._context, self._document.scene, self._frame
        if not context.presenting:
            self._build([], [], None)
            return
        own = frame and frame.results.request.framing == self._document.framing
        results = frame.results if frame and own else None
        if results and len(results.traces) != len(scene.runs):
            results = None
        steps = [t.plan.step_size for t in results.traces] if results else [1.0] * len(scene.runs)
        sliders, choices = kept_sliders(scene, steps), kept_choices(scene)
        kinds = [(s.run, s.setting, s.symbol) for s in sliders], [c.name for c in choices]
        self._build(sliders, choices, (kinds, context.theme, self.window().width()))
        shared = step_span(context, frame if results else None)
        for dial, slider in zip(self.dials, sliders, strict=True):
            if not self._document.dragging:
                dial.span = shared if slider.setting == "step_size" else slider.span
            color, marks = "", []
            if slider.run is not None:
                color = context.theme.run_color(scene.runs[slider.run].color)
                if frame and results:
                    marks = frame.slider_marks(slider.run).get(slider.setting, [])
            if scene.view.letter == "L":  # which then names the objective alone
                marks = [("" if "L" in text else text, at) for text, at in marks]
            if (sheet := f"color: {color or context.theme.ink}") != dial.label.styleSheet():
                dial.label.setStyleSheet(sheet)
            dial.show_value(slider.value, color, marks)
        # Marks hang below a slider, so as much room above keeps it level with the playhead's.
        tall = max((dial.slider.sizeHint().height() for dial in self.dials), default=0)
        above = max(tall - context.theme.px(24), 0) if self._rows == 1 else 0
        self._grid.setContentsMargins(0, above, 0, 0)
        for control, choice in zip(self.choices, choices, strict=True):
            control.offer(options(dict(choice.options)), choice.value)

    def _build(self, sliders: list[KeptSlider], choices: list[KeptChoice], key: object) -> None:
        if key == self._built:
            return
        self._built, px = key, self._context.theme.px
        for old in (*self.choices, *self.dials):
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.choices = [Choice(c.name, partial(self._choose, c), compact=True) for c in choices]
        self.dials = [Dial(self._context, s.symbol, s.name, s.span, s.put) for s in sliders]
        parts, gap = [*self.choices, *self.dials], px(12)
        if not parts:
            return
        room = self.window().width() - px(_TRANSPORT + 50)
        rows = ceil(len(parts) / max(room // (px(_NARROWEST) + gap), 1))
        self._rows, columns = rows, ceil(len(parts) / rows)
        self._grid.setHorizontalSpacing(gap)
        self._grid.setVerticalSpacing(0)
        for dial in self.dials:
            dial.label.setMinimumWidth(1 if rows == 1 else px(14))
            dial.box.setAlignment(Qt.AlignmentFlag.AlignLeft)
            dial.setFixedWidth(min(room // columns - gap, px(_WIDEST)))
        for place, part in enumerate(parts):
            column, row = divmod(place, rows)  # so that a run's β is under its α
            self._grid.addWidget(part, row, column, Qt.AlignmentFlag.AlignTop)

    def _choose(self, choice: KeptChoice, value: object) -> None:
        self._document.edit(f"Change {choice.name.lower()}", lambda s: choice.put(s, value))
