"""The plot of error against λ, degree or width. A click loads that setting."""

import numpy as np
from PySide6.QtCore import QPointF, Qt

from gdviz.pictures.capacity import CapacityPicture, across
from gdviz.theory.capacity import with_capacity
from gdviz.ui.context import Context
from gdviz.ui.drawing.plot import Drag, Plot


class CapacityView(Plot):
    def __init__(self, context: Context) -> None:
        super().__init__(context, CapacityPicture(), "capacity_view", "Training and test error")

    def grab_at(self, position: QPointF, button: Qt.MouseButton) -> Drag | None:
        self._load(position)
        return self._load

    def _load(self, position: QPointF) -> None:
        if errors := self.frame and self.frame.results.errors:
            offsets = across(errors, errors.values) - self.mapping.data(position)[0]
            value = errors.values[np.abs(offsets).argmin()].item()
            self.document.edit(with_capacity, errors.setting, value)
