"""The examples, with every run's boundary or fitted curve."""

from collections.abc import Iterator

import msgspec
import numpy as np

from gdviz.common.text import counted
from gdviz.live.framing import with_aspect
from gdviz.objectives.fit import FitObjective
from gdviz.pictures.chart import Chart
from gdviz.pictures.examples import ShownExamples
from gdviz.pictures.frame import Frame
from gdviz.pictures.geometry import spots_on, sticks
from gdviz.pictures.network.units import large_unit
from gdviz.pictures.paths import penalty_captions
from gdviz.pictures.picture import UNIT, Axes, Drawing, Page, Picture
from gdviz.pictures.predictions import Predictions
from gdviz.pictures.shapes import Caption, Label, Line, Marker, Markers, Message, Shape, Tint, faded
from gdviz.scene.problems import Fit

_MOST_RESIDUALS = 300
_MOST_OVER_LINES = 80  # more points than this would hide the lines


class DataPicture(Picture):
    def axes(self, frame: Frame, aspect: float) -> Axes:
        if not (problem := frame.scene.fit):
            return Axes(UNIT)
        chart = self._chart(frame, problem)
        key = frame.results.request.data_framing, chart.columns, chart.titles
        x, y = self.kept("fitted", key, chart.fitted_window)
        # Equal units, where the features are alike, keep a boundary square to its weights.
        if chart.is_pair and 0.25 < (x[1] - x[0]) / (y[1] - y[0]) < 4:
            x, y = with_aspect((x, y), aspect)
        return Axes((frame.view.data_x or x, frame.view.data_y or y), *chart.titles)

    def draw(self, frame: Frame, page: Page) -> Drawing:
        problem, fit = frame.scene.fit, frame.results.objective.fit
        if not problem or not fit:
            return Drawing()
        chart = self._chart(frame, problem)
        if not len(chart.data):
            placing = chart.shows_all_features and page.interactive
            return Drawing(moving=[Message("Click to place points" if placing else "No points")])
        examples = self.kept(
            "examples",
            (fit.train, fit.model, problem.loss, problem.task),
            lambda: ShownExamples(fit),
        )
        model, w = self._model(chart, fit, page), frame.gliding[frame.scene.selected]
        scores = model.scores(frame.gliding)
        under: list[Shape] = [
            model.field(scores[frame.scene.selected]) if chart.is_pair else page.grid()
        ]
        unit, note = large_unit(frame, chart, fit, page.window)
        under[: bool(unit) and chart.is_pair] = unit
        if chart.data.width == 1 and len(chart.points) <= _MOST_RESIDUALS:
            predicted = np.column_stack([chart.points[:, 0], model.heights(examples.scores(w))])
            under.append(
                Line(sticks(chart.points, predicted), Tint("card", frame.color, 0.45), 1.3)
            )
        fitted = {i: model.line(scores[i]) for i in frame.drawing_order}
        tangled = chart.is_pair and problem.network  # several such boundaries hide each other
        lines: list[Shape] = [
            Line(line, faded(frame.colors[i], 0.55), 1.4)
            if tangled and i != frame.scene.selected
            else Line(line, frame.colors[i], 2.2 + (i == frame.scene.selected))
            for i, line in fitted.items()
        ]
        results, view = frame.results, frame.view
        key = model, chart, results.facts, id(results.max_margin), view.ghosts, view.overlays
        aims = self.layer("aims", (key, frame.reveals), _aims(frame, fit, chart, model, page))
        lines += [shape for shape in aims if not isinstance(shape, Label | Caption)]
        words = [shape for shape in aims if isinstance(shape, Label | Caption)]
        if (len(fitted) > 1 or view.ghosts) and not frame.dragging:
            names = frame.scene.run_names
            words += (
                Label(spots_on(line, page.holds), names[i], frame.colors[i], style="bold")
                for i, line in fitted.items()
            )
        moving = [
            *note,
            *examples.captions(),
            *penalty_captions(frame),
        ]
        if others := chart.data.width - len(chart.columns):
            moving.append(Caption(f"Lines hold the {counted(others, 'other feature')} at the mean"))
        if len(chart.points) > _MOST_OVER_LINES:
            moving += lines
        else:
            under += lines
        moving += [] if frame.dragging else words
        moving += examples.rings(frame, chart.points)  # last, since its caption changes
        under += examples.batch(frame, chart.points)
        points = self.layer(
            "points", (fit.train, chart.columns, chart.titles), examples.markers(chart.points)
        )
        return Drawing(under, [points], moving=moving)

    def _chart(self, frame: Frame, fit: Fit) -> Chart:
        key = fit, frame.view.features
        return self.kept("chart", key, lambda: Chart(fit, frame.view.features))

    def _model(self, chart: Chart, fit: FitObjective, page: Page) -> Predictions:
        """Expanding the features is slow, so a dragged point or λ keeps the last expansion."""
        by_data = fit.train if fit.train.standardize or not chart.shows_all_features else None
        form = msgspec.structs.asdict(chart.fit) | dict.fromkeys(("data", "generator", "l1", "l2"))
        key = by_data, form, fit.model.layout, chart.columns, page.window
        return self.kept("model", key, lambda: Predictions(chart, fit, page.window))


def _aims(
    frame: Frame, fit: FitObjective, chart: Chart, model: Predictions, page: Page
) -> Iterator[Shape]:
    """Ghosts, and what the runs are heading for."""
    results = frame.results
    for ghost in frame.view.ghosts:
        if len(ghost.w[-1]) == fit.dimension:
            color = faded(f"run{ghost.color}", 0.7)
            line = model.line(model.scores(np.array(ghost.w[-1])))
            yield Line(line, color, 2.0, dashed=True)
            yield Label(spots_on(line, page.holds), ghost.label, f"run{ghost.color}")
    if not frame.reveals:
        return
    if results.facts and results.facts.minimizer is not None:
        line = model.line(model.scores(results.facts.minimizer))
        yield Line(line, "ink", 1.6, dashed=True)
        yield Label(
            spots_on(line, page.holds), "best fit" if results.facts.exact else "best known", "ink"
        )
    if (widest := results.max_margin) and "margin" in frame.view.overlays:
        scores = model.scores(widest.direction / widest.margin)
        if chart.is_pair:
            yield Line(line := model.line(scores), "ink", 1.8, dashed=True)
            yield Label(spots_on(line, page.holds), "max margin", "ink")
            if not chart.fit.intercept and fit.train.degree == 1 and not fit.train.standardize:
                yield Markers(np.zeros(2), Marker("cross", 7, None, "ink", 1.6))
                yield Caption("No intercept: lines pass through the origin ×")
            for side in (-1.0, 1.0):
                yield Line(model.line(scores, side), "muted", 1.0, dashed=True)
        support = np.isin(chart.rows, fit.train.data_rows[widest.support])
        yield Markers(chart.points[support], Marker("diamond", 24, None, "ink", 1.6))
        yield Caption("Diamonds: the points on the margin")
