"""Plots in which a press or a drag picks a value: the playhead, or a setting from a sweep."""

import numpy as np
from PySide6.QtCore import QPointF, Qt

from gdviz.common.arrays import Array
from gdviz.pictures.capacity import across
from gdviz.pictures.convergence import time_at
from gdviz.pictures.frame import Frame
from gdviz.pictures.sweep import settings_at
from gdviz.scene.edits import with_run
from gdviz.theory.capacity import with_capacity
from gdviz.ui.drawing.plot import Drag, Plot


class _PickingPlot(Plot):
    def pick(self, frame: Frame, point: Array) -> None:
        raise NotImplementedError

    def grab_at(self, position: QPointF, button: Qt.MouseButton) -> Drag | None:
        self._drag_to(position)
        return self._drag_to

    def _drag_to(self, position: QPointF) -> None:
        assert self.frame
        self.pick(self.frame, self.mapping.data(position))


class ConvergenceView(_PickingPlot):
    def pick(self, frame: Frame, point: Array) -> None:
        self.document.seek(time_at(frame, point[0]))


class SweepView(_PickingPlot):
    def pick(self, frame: Frame, point: Array) -> None:
        if sweep := frame.results.sweep:
            self.document.edit(lambda s: with_run(s, s.selected, **settings_at(sweep, point)))


class CapacityView(_PickingPlot):
    def pick(self, frame: Frame, point: Array) -> None:
        if errors := frame.results.errors:
            nearest = np.abs(across(errors, errors.values) - point[0]).argmin()
            self.document.edit(with_capacity, errors.setting, errors.values[nearest].item())
