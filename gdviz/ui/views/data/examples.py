"""Draws the examples, and what the selected run makes of them. Shared by the data views."""

import numpy as np

from gdviz.common.arrays import Array
from gdviz.data.examples import Examples
from gdviz.objectives.fit import FitObjective
from gdviz.pictures.frame import Frame
from gdviz.scene.problems import Fit
from gdviz.ui.drawing.ink import Ink, mixed
from gdviz.ui.drawing.marks import Marker
from gdviz.ui.style.theme import faded
from gdviz.ui.views.data.chart import example_mark, shown_rows


class ShownExamples:
    def __init__(self, fit: Fit, train: Examples) -> None:
        self.train, self.classifies = train, fit.classifies
        self.rows = shown_rows(len(fit.data))
        self.y, self.held_out = fit.data.y[self.rows], train.held_out[self.rows]
        self.design = train.features(fit.data.x[self.rows])

    def draw(self, ink: Ink, points: Array) -> None:
        for label in (1.0, -1.0) if self.classifies else (None,):
            alike = self.y == label if label else np.ones(len(self.y), dtype=bool)
            for hollow in (True, False):
                mark = example_mark(ink.theme, label, len(self.rows), hollow=hollow)
                ink.marks(points[alike & (self.held_out == hollow)], mark)

    def draw_batch(self, ink: Ink, frame: Frame, points: Array) -> None:
        """A glow behind the examples that the next step looks at."""
        moment = frame.moment
        if moment and moment.record and moment.record.batch is not None and not moment.is_last:
            batch = np.isin(self.rows, self.train.data_rows[moment.record.batch])
            color = faded(ink.theme.run_color(frame.scene.runs[frame.scene.selected].color), 0.45)
            ink.marks(
                points[batch],
                Marker("circle", self._size(ink) + 17, color.name(color.NameFormat.HexArgb)),
            )

    def draw_rings(self, ink: Ink, frame: Frame, points: Array, scores: Array) -> None:
        """Around mistakes, and around the example under the pointer."""
        size = self._size(ink)
        if self.classifies:
            ring = Marker("circle", 1.75 * size, None, ink.theme.ink, 1.3 if size > 6 else 0.7)
            ink.marks(points[~(scores * self.y > 0) & ~self.held_out], ring)
        if frame.hovered is not None:
            ring = Marker("circle", size + 14, None, ink.theme.accent, 2.5)
            ink.marks(points[self.rows == frame.hovered], ring)

    def draw_captions(self, ink: Ink) -> None:
        total, classes = len(self.train.data), self.train.data.classes
        if self.classifies and classes != ("−1", "+1"):
            ink.caption(
                f"● {classes[1][:30]} (+1)", color=mixed(ink.theme.positive, ink.theme.ink, 0.2)
            )
            ink.caption(
                f"▲ {classes[0][:30]} (−1)", color=mixed(ink.theme.negative, ink.theme.ink, 0.3)
            )
        if len(self.rows) < total:
            ink.caption(f"A sample: {len(self.rows):,} of {total:,} rows are drawn")
        if self.train.test_count:
            ink.caption("Hollow points are held out for testing")

    def _size(self, ink: Ink) -> float:
        return example_mark(ink.theme, None, len(self.rows)).size


def fit_of(frame: Frame) -> tuple[Fit, Examples] | None:
    fit, objective = frame.scene.problem, frame.results.objective
    if isinstance(fit, Fit) and isinstance(objective, FitObjective):
        return fit, objective.train
    return None
