"""Examples that are images. A click follows one forward and back."""

import numpy as np
from PySide6.QtCore import QPointF, Qt

from gdviz.objectives.fit import FitObjective
from gdviz.pictures.diagram import Sheet
from gdviz.pictures.images import ImagesPicture
from gdviz.pictures.picture import Page
from gdviz.theory.backpropagation import Edge
from gdviz.ui.drawing.plot import Plot


class ImagesView(Plot):
    picture: ImagesPicture

    def click(self, position: QPointF, button: Qt.MouseButton) -> None:
        if fit := self.frame and self.frame.results.objective.fit:
            sheet = Sheet(Page(self.mapping.window, self.mapping.box[2:], self.context.theme.scale))
            (rows, boxes), point = self.picture.places(fit, sheet), self.mapping.data(position)
            distances = np.hypot(*((boxes[:, :2] + boxes[:, 2:]) / 2 - sheet.pixels(point)).T)
            if len(rows) and distances.min() < boxes[0, 2] - boxes[0, 0]:  # its label counts too
                row = int(rows[distances.argmin()])
                again = row == self.document.scene.view.example
                self.document.set_view(example=None if again else row, edge=_inked_edge(fit, row))


def _inked_edge(fit: FitObjective, row: int) -> int:
    """A weight on the darkest pixel. The first pixel is a blank corner, whose gradient is 0."""
    data = fit.train.data
    unit = int(data.labels[row]) % fit.model.outputs if fit.model.linear else 0
    return Edge(1, unit, int(data.x[row].argmax())).place(fit.model)
