"""Examples that are images, each with what the selected run takes it for."""

import numpy as np

from gdviz.common.arrays import Array, Indices
from gdviz.data.images import image_shape
from gdviz.live.moment import followed_row
from gdviz.objectives.fit import FitObjective
from gdviz.pictures.diagram import Diagram, Sheet, shortened
from gdviz.pictures.frame import Frame
from gdviz.pictures.picture import Drawing, Page
from gdviz.pictures.shapes import Message, Shape, Tiles

_PITCH = np.array([50.0, 66.0])
_SIDE, _FOOTER = 42, 22


class ImagesPicture(Diagram):
    def places(self, fit: FitObjective, sheet: Sheet) -> tuple[Indices, Array]:
        """The rows that are shown, and a box for each. Test rows tell more, so they come first."""
        room = np.array([sheet.width, sheet.height - _FOOTER])
        zoom = max(1.0, float(np.sqrt(room.prod() / _PITCH.prod() / 80)))
        across, down = np.maximum(room // (zoom * _PITCH), 1).astype(int)
        rows = np.argsort(~fit.train.held_out, kind="stable")[: across * down]
        cells = np.column_stack(np.divmod(np.arange(len(rows)), across)[::-1])
        corners = np.rint(np.add(cells, (0.08, 0.05)) * room / (across, down))
        return rows, np.hstack([corners, corners + round(zoom * _SIDE)])

    def draw(self, frame: Frame, page: Page) -> Drawing:
        fit, sheet = frame.results.objective.fit, Sheet(page)
        if not fit or not fit.examples or not (shape := image_shape(fit.train.data.features)):
            return Drawing(moving=[Message("No points")])
        data = fit.train.data
        rows, boxes = self.kept("places", (fit.train, page), lambda: self.places(fit, sheet))
        predict = self.kept("predict", (fit, page), lambda: fit.predictor(data.x[rows]))
        scores = predict(frame.weights[frame.scene.selected])
        tied = (scores == scores.max(axis=0)).sum(axis=0) != 1
        said = scores.argmax(axis=0)
        wrong = tied | (said != data.labels[rows])
        moving: list[Shape] = [sheet.outlines(boxes[wrong & ~tied], "error", 2.0)]
        for i, (left, _, right, bottom) in enumerate(boxes.tolist()):
            text = "?" if tied[i] else shortened(data.classes[said[i]], 13, right - left)
            color = "muted" if tied[i] else "error" if wrong[i] else "ink"
            moving.append(sheet.text((left + right) / 2, bottom + 10, text, color, 13))
        followed = boxes[rows == followed_row(frame.view, fit)]
        moving.append(sheet.outlines(np.add(followed, (-2, -2, 2, 2)), "accent", 3.0))
        ink = (data.x[rows] / (data.peak or 1.0)).reshape(-1, *shape)
        which = "test images" if fit.train.held_out[rows].all() else "images"
        note = shortened(
            f"The first {len(rows)} {which}, as predicted. Red is wrong.", 12, sheet.width
        )
        still: list[Shape] = [
            Tiles(ink, sheet.boxes(boxes), (("window", "ink"),), smooth=False),
            sheet.text(4, sheet.height - _FOOTER / 2 + 2, note, "muted", align=0),
        ]
        return Drawing(still=[self.layer("images", (fit.train, page), still)], moving=moving)
