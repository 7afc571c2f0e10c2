"""The controls that a scene keeps, beside the play button on the stage."""

from functools import partial
from math import ceil

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from gdviz.scene.kept import kept_choices, kept_sliders
from gdviz.scene.settings import ChoiceSetting, NumberSetting
from gdviz.ui.context import Context
from gdviz.ui.controls.choices import Choice, options
from gdviz.ui.controls.dial import Dial
from gdviz.ui.controls.guides import Guides

_WIDEST, _NARROWEST = 255, 150  # a dial
_TRANSPORT = 330  # what is left for playing and scrubbing


class KeptStrip(QWidget):
    def __init__(self, context: Context, guides: Guides) -> None:
        super().__init__()
        self.setObjectName("kept")
        self._context, self._document, self._guides = context, context.document, guides
        self._built: object = None
        self._rows = 1
        self.dials: list[Dial] = []
        self.choices: list[Choice] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        guides.due.connect(self._sync)

    def _sync(self) -> None:
        context, scene, guides = self._context, self._document.scene, self._guides
        if not context.presenting:
            self._build([], [], None)
            return
        steps = [guides.step_size(index) for index in range(len(scene.runs))]
        sliders, choices = kept_sliders(scene, steps), kept_choices(scene)
        kinds = [(s.run, s.setting, s.symbol) for s in sliders], [c.name for c in choices]
        self._build(sliders, choices, (kinds, context.theme, self.window().width()))
        for dial, slider in zip(self.dials, sliders, strict=True):
            run = None if slider.run is None else scene.runs[slider.run]
            color = context.theme.run_color(run.color) if run else ""
            if (sheet := f"color: {color or context.theme.ink}") != dial.label.styleSheet():
                dial.label.setStyleSheet(sheet)
            dial.show_number(guides.applied(slider), color)
        # Marks hang below a slider, so as much room above keeps it level with the playhead's.
        tall = max((dial.slider.sizeHint().height() for dial in self.dials), default=0)
        above = max(tall - context.theme.px(24), 0) if self._rows == 1 else 0
        self._grid.setContentsMargins(0, above, 0, 0)
        for control, choice in zip(self.choices, choices, strict=True):
            control.offer(options(dict(choice.options)), choice.value)

    def _build(
        self, sliders: list[NumberSetting], choices: list[ChoiceSetting], key: object
    ) -> None:
        if key == self._built:
            return
        self._built, px = key, self._context.theme.px
        for old in (*self.choices, *self.dials):
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.choices = [Choice(c.name, partial(self._choose, c), compact=True) for c in choices]
        self.dials = [Dial(self._context, slider) for slider in sliders]
        parts, gap = [*self.choices, *self.dials], px(12)
        if not parts:
            return
        room = self.window().width() - px(_TRANSPORT + 50)
        rows = ceil(len(parts) / max(room // (px(_NARROWEST) + gap), 1))
        self._rows, columns = rows, ceil(len(parts) / rows)
        self._grid.setHorizontalSpacing(gap)
        self._grid.setVerticalSpacing(0)
        for dial in self.dials:
            dial.box.setAlignment(Qt.AlignmentFlag.AlignLeft)
            dial.setFixedWidth(min(room // columns - gap, px(_WIDEST)))
        for place, part in enumerate(parts):
            column, row = divmod(place, rows)  # so that a run's β is under its α
            self._grid.addWidget(part, row, column, Qt.AlignmentFlag.AlignTop)

    def _choose(self, choice: ChoiceSetting, value: object) -> None:
        self._document.edit(choice.put, value)
