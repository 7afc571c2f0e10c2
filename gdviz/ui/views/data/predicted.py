"""The selected run's predictions against the truth, however many features there are."""

import numpy as np
from PySide6.QtCore import QPointF

from gdviz.common.arrays import Array
from gdviz.live.framing import padded
from gdviz.live.memo import Memo
from gdviz.pictures.frame import Frame
from gdviz.ui.context import Context
from gdviz.ui.drawing.ink import Ink
from gdviz.ui.drawing.plot import Axes, Plot
from gdviz.ui.views.data.examples import ShownExamples, fit_of


class PredictedView(Plot):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "predicted_view", "Predicted against actual")
        self._memo = Memo()
        self._points = np.empty((0, 2))

    def axes(self, frame: Frame, aspect: float) -> Axes:
        fitted, examples = fit_of(frame), self._examples(frame)
        if not fitted or not examples:
            return Axes(self.mapping.window, "", "")
        data, results = fitted[0].data, frame.results
        if not examples.classifies:
            span = padded(examples.y)
            return Axes((span, span), f"actual {data.target}", "predicted")

        def reach() -> float:
            scores = np.abs(examples.design @ results.selected.w[-1])
            return 1.15 * min(max(float(scores.max(initial=0.0)), 2.0), 1e100)

        key = results.request.framing, results.ended or frame.holding
        score = self._memo.now("reach", key, reach)
        rows = f"{data.classes[0]} below, {data.classes[1]} above"
        return Axes(((-score, score), (-1.8, 1.8)), "score w·x", rows)

    def draw(self, ink: Ink, frame: Frame) -> None:
        if not (examples := self._examples(frame)):
            return
        scores: Array = (
            examples.design @ frame.results.selected.w[frame.steps[frame.scene.selected]]
        )
        if examples.classifies:
            jitter = examples.rows * 0.7548776662 % 1 - 0.5  # so that the points do not pile up
            self._points = np.column_stack([scores, examples.y + jitter])
            ideal = np.array([(0, -2), (0, 2)])
        else:
            self._points = np.column_stack([examples.y, scores])
            ideal = np.transpose([self.mapping.window[0]] * 2)
            self.grid(ink)
        ink.line(ideal, ink.theme.ink, 1.6, dashed=True)
        examples.draw_batch(ink, frame, self._points)
        examples.draw(ink, self._points)
        examples.draw_rings(ink, frame, self._points, scores)
        examples.draw_captions(ink)
        if outside := int((~self.mapping.inside(self.mapping.pixels(self._points))).sum()):
            ink.caption(f"{outside:,} of the predictions lie out of view", (0, 0))

    def hover(self, position: QPointF | None) -> None:
        examples, row = self.frame and self._examples(self.frame), None
        if position is not None and examples and len(examples.rows) == len(self._points) > 0:
            offsets = self.mapping.pixels(self._points) - (position.x(), position.y())
            nearest = np.hypot(*offsets.T).argmin()
            row = (
                int(examples.rows[nearest])
                if self.is_near(position, self._points[nearest])
                else None
            )
        self.context.hovered.emit(row)

    def _examples(self, frame: Frame) -> ShownExamples | None:
        if not (fitted := fit_of(frame)):
            return None
        return self._memo.now(
            "examples", (fitted[1], fitted[0].task), lambda: ShownExamples(*fitted)
        )
