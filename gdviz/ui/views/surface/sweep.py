"""The sweep's plot. A click loads that setting."""

from PySide6.QtCore import QPointF, Qt

from gdviz.pictures.sweep import SweepPicture, settings_at
from gdviz.scene.edits import with_run
from gdviz.ui.context import Context
from gdviz.ui.drawing.plot import Drag, Plot


class SweepView(Plot):
    def __init__(self, context: Context) -> None:
        super().__init__(context, SweepPicture(), "sweep_view", "Sweep of the step size")

    def grab_at(self, position: QPointF, button: Qt.MouseButton) -> Drag | None:
        self._load(position)
        return self._load

    def _load(self, position: QPointF) -> None:
        if sweep := self.frame and self.frame.results.sweep:
            settings = settings_at(sweep, self.mapping.data(position))
            self.document.edit(lambda s: with_run(s, s.selected, **settings))
