"""The selected run's predictions against the truth, however many features there are."""

import numpy as np

from gdviz.common.arrays import Array
from gdviz.live.framing import padded
from gdviz.objectives.fit import FitObjective
from gdviz.pictures.examples import ShownExamples, lead
from gdviz.pictures.frame import Frame
from gdviz.pictures.picture import UNIT, Axes, Drawing, Page, Picture, in_leaps
from gdviz.pictures.shapes import Caption, Line, Shape


class ExamplesPicture(Picture):
    """It puts each example somewhere other than at its features."""

    def examples(self, fit: FitObjective) -> ShownExamples:
        return self.kept("examples", fit, lambda: ShownExamples(fit))

    def example_shapes(self, frame: Frame, fit: FitObjective, points: Array) -> list[Shape]:
        shown = self.examples(fit)
        marks = *shown.batch(frame, points), *shown.markers(points), *shown.rings(frame, points)
        return [*marks, *shown.captions()]


class PredictedPicture(ExamplesPicture):
    def axes(self, frame: Frame, aspect: float) -> Axes:
        results = frame.results
        if not (fit := results.objective.fit):
            return Axes(UNIT)
        data = self.examples(fit).data
        if not fit.classifies:
            return Axes((padded(data.y), padded(data.y)), f"actual {data.target}", "predicted")

        def reach() -> float:
            w = results.selected.w[-1] if frame.reveals else frame.weights[frame.scene.selected]
            size = float(np.abs(self.points(fit, w)[:, 0]).max(initial=2.0))
            return 1.15 * (min(size, 1e100) if frame.reveals else in_leaps(size, 2.0))

        key = results.request.framing, results.ended or frame.holding, frame.reveals
        score = self.kept("reach", key, reach, renew=not frame.reveals)
        if (count := len(data.classes)) > 2:
            window = (-score, score), (-0.5, count - 0.5)
            return Axes(window, "lead of the true class over the next best", "true class")
        window = (-score, score), (-1.8, 1.8)
        rows = f"{data.classes[0]} below, {data.classes[1]} above"
        return Axes(window, "score w·x" if fit.linear else "score", rows)

    def draw(self, frame: Frame, page: Page) -> Drawing:
        if not (fit := frame.results.objective.fit):
            return Drawing()
        points = self.points(fit, frame.gliding[frame.scene.selected])
        ideal = page.upright(0) if fit.classifies else np.transpose([page.window[0]] * 2)
        lines = [page.grid()] * (not fit.classifies) + [Line(ideal, "ink", 1.6, dashed=True)]
        moving = self.example_shapes(frame, fit, points)
        if outside := np.count_nonzero(~page.holds(points)):
            moving.append(Caption(f"{outside:,} of the predictions lie out of view", corner=(0, 0)))
        return Drawing(still=[self.layer("ideal", (fit.classifies, page), lines)], moving=moving)

    def points(self, fit: FitObjective, w: Array) -> Array:
        examples = self.examples(fit)
        data = examples.data
        if not fit.classifies:
            return np.column_stack([data.y, examples.scores(w)[0]])
        jitter = examples.rows * 0.7548776662 % 1 - 0.5  # so that the points do not pile up
        if len(data.classes) == 2:
            return np.column_stack([lead(examples.scores(w), 1), 2 * data.labels - 1 + jitter])
        return np.column_stack([examples.leads(w), data.labels + jitter / 2])
