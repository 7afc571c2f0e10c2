"""The convergence plot. Pressing in it moves the playhead."""

from PySide6.QtCore import QPointF, Qt

from gdviz.pictures.convergence import ConvergencePicture, time_at
from gdviz.ui.context import Context
from gdviz.ui.drawing.plot import Drag, Plot


class ConvergenceView(Plot):
    def __init__(self, context: Context) -> None:
        super().__init__(context, ConvergencePicture(), "convergence_view", "Convergence")

    def grab_at(self, position: QPointF, button: Qt.MouseButton) -> Drag | None:
        self._scrub(position)
        return self._scrub

    def _scrub(self, position: QPointF) -> None:
        assert self.frame
        self.document.seek(time_at(self.frame, self.mapping.data(position)[0]))
