"""The examples, with every run's boundary or fitted curve. Points are placed and dragged here."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from gdviz.common.arrays import Array
from gdviz.common.text import counted
from gdviz.engine.surface import Extent
from gdviz.live.framing import with_aspect
from gdviz.live.memo import Memo
from gdviz.objectives.losses import sigmoid
from gdviz.pictures.frame import Frame
from gdviz.ui.context import Context
from gdviz.ui.drawing.ink import Ink, color_table, mixed
from gdviz.ui.drawing.layers import Layer
from gdviz.ui.drawing.marks import Marker
from gdviz.ui.drawing.plot import Axes, Drag, Plot
from gdviz.ui.style.theme import faded
from gdviz.ui.views.data.chart import Chart, Predictions
from gdviz.ui.views.data.editor import BRUSH, Editor
from gdviz.ui.views.data.examples import ShownExamples, fit_of

_MOST_RESIDUALS = 300
_MOST_OVER_LINES = 80  # more points than this would hide the lines


class PointsView(Plot):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "data_view", "Data and model")
        self.editor = Editor(self)
        self._memo, self._points_layer = Memo(), Layer(opaque=False)
        self._pointer: QPointF | None = None
        self._moving = False

    def axes(self, frame: Frame, aspect: float) -> Axes:
        if not (chart := self._chart(frame)):
            return Axes(self.mapping.window, "", "")
        key = frame.results.request.data_framing, chart.columns, chart.titles
        x, y = self._memo.now("fitted", key, chart.fitted_window)
        # Equal units, where the features are alike, keep a boundary square to its weights.
        if chart.is_pair and 0.25 < (x[1] - x[0]) / (y[1] - y[0]) < 4:
            x, y = with_aspect((x, y), aspect)
        return Axes((frame.view.data_x or x, frame.view.data_y or y), *chart.titles)

    def navigate(self, window: Extent) -> None:
        self.document.set_view(data_x=window[0], data_y=window[1])

    def draw(self, ink: Ink, frame: Frame) -> None:
        chart, fitted = self._chart(frame), fit_of(frame)
        if not chart or not fitted:
            return
        fit, train = fitted
        examples = self._memo.now("examples", (train, fit.task), lambda: ShownExamples(fit, train))
        model = self._model(chart, frame)
        runs = zip(frame.results.traces, frame.steps, strict=True)
        weights = [trace.w[step] for trace, step in runs]
        w = weights[frame.scene.selected]
        scores = examples.design @ w
        self.keep_text_off(ink, chart, lambda: chart.points)

        def draw_lines() -> None:
            for index in frame.drawing_order:
                color = ink.theme.run_color(frame.scene.runs[index].color)
                ink.line(
                    model.line(weights[index]), color, 3.2 if index == frame.scene.selected else 2.2
                )
            self._draw_references(ink, frame, chart, model)

        def draw_points() -> None:
            examples.draw_batch(ink, frame, chart.points)
            key = examples, chart.columns, chart.titles
            self._points_layer.draw(ink, key, lambda on: examples.draw(on, chart.points))
            examples.draw_rings(ink, frame, chart.points, scores)

        if len(fit.data):
            self._draw_background(ink, frame, chart, model, w, scores)
            crowded = len(examples.rows) > _MOST_OVER_LINES
            for draw in (draw_points, draw_lines) if crowded else (draw_lines, draw_points):
                draw()
        else:
            placing = chart.shows_all_features and self.interactive
            ink.message("Click to place points" if placing else "No points")
        examples.draw_captions(ink)
        if not chart.shows_all_features:
            others = counted(fit.data.width - len(chart.columns), "other feature")
            ink.caption(f"Lines hold the {others} at the mean")
        self._draw_pointer(ink)

    def _chart(self, frame: Frame) -> Chart | None:
        if not (fitted := fit_of(frame)):
            return None
        fit, features = fitted[0], frame.view.features
        return self._memo.now(
            "chart", (fit.data, fit.task, fit.loss, features), lambda: Chart(fit, features)
        )

    def _model(self, chart: Chart, frame: Frame) -> Predictions:
        fitted, window = fit_of(frame), self.mapping.window
        assert fitted
        fit, train = fitted
        by_data = train if fit.standardize or not chart.shows_all_features else None
        key = by_data, fit.degree, fit.intercept, chart.columns, chart.titles, window
        return self._memo.now("model", key, lambda: Predictions(chart, train, window))

    def _draw_background(
        self, ink: Ink, frame: Frame, chart: Chart, model: Predictions, w: Array, scores: Array
    ) -> None:
        theme = ink.theme
        if chart.is_pair:
            tints = [mixed(theme.card, color, 0.3) for color in (theme.negative, theme.positive)]
            colors = color_table(tints[0], theme.card, tints[1])
            ink.image(sigmoid(model.scores(w)), colors, model.xs, model.ys)
            return
        self.grid(ink)
        if chart.shows_all_features and len(scores) <= _MOST_RESIDUALS:
            predicted = np.column_stack([chart.points[:, 0], chart.heights(scores)])
            color = theme.run_color(frame.scene.runs[frame.scene.selected].color)
            ink.sticks(chart.points, predicted, mixed(theme.card, color, 0.45), 1.3)

    def _draw_references(self, ink: Ink, frame: Frame, chart: Chart, model: Predictions) -> None:
        """Ghosts, and what the runs are heading for."""
        results, theme = frame.results, ink.theme
        for ghost in frame.view.ghosts:
            if len(ghost.w[-1]) == results.objective.dimension:
                color = faded(theme.run_color(ghost.color), 0.5)
                ink.line(model.line(np.array(ghost.w[-1])), color, 2.0, dashed=True)
        if not frame.reveals:
            return
        if results.facts and results.facts.minimizer is not None:
            ink.line(model.line(results.facts.minimizer), theme.ink, 1.6, dashed=True)
        if (margin := results.max_margin) and "margin" in frame.view.overlays:
            fitted = fit_of(frame)
            assert fitted
            w = margin.direction / margin.margin
            if chart.is_pair:
                ink.line(model.level(w), theme.ink, 1.8, dashed=True)
                for side in (-1.0, 1.0):
                    ink.line(model.level(w, side), theme.muted, 1.0, dashed=True)
            support = np.isin(chart.rows, fitted[1].data_rows[margin.support])
            ink.marks(chart.points[support], Marker("diamond", 24, None, theme.ink, 1.6))
            ink.caption("Diamonds: the support vectors of the max margin")

    def _draw_pointer(self, ink: Ink) -> None:
        if self._pointer is not None and (self._moving or self.editor.tool != "place"):
            size = 26 if self._moving else 2 * BRUSH
            at = np.array([[self._pointer.x(), self._pointer.y()]])
            ink.pixel_marks(at, Marker("circle", size, None, ink.theme.accent, 1.5))

    def grab_at(self, position: QPointF, button: Qt.MouseButton) -> Drag | None:
        if not (drag := self.editor.grab_at(position, button)):
            return None
        self._moving = self.editor.tool == "place"

        def follow(to: QPointF) -> None:
            self._pointer = to
            drag(to)
            if (self.frame and not self.frame.current) or self.editor.tool == "erase":
                self.refresh()

        return follow

    def click(self, position: QPointF, button: Qt.MouseButton) -> None:
        self.editor.click(position, button)

    def hover(self, position: QPointF | None) -> None:
        self._pointer, self._moving = position, False
        placing = self.editor.tool == "place"
        row = self.editor.row_at(position) if position is not None and placing else None
        shape = Qt.CursorShape.CrossCursor if row is None else Qt.CursorShape.OpenHandCursor
        self.viewport().setCursor(shape)
        self.context.hovered.emit(row)
        if not placing:
            self.refresh()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        row = self.editor.row_at(event.position())
        if (
            row is None
            or self.editor.tool != "place"
            or event.button() != Qt.MouseButton.LeftButton
        ):
            super().mouseDoubleClickEvent(event)
        else:
            self.editor.flip(row)
