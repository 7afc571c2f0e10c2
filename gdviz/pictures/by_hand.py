"""Fitting by hand: the start, as a line in the data view that can be shifted and turned."""

from collections.abc import Iterator

import numpy as np

from gdviz.common.arrays import Array, norm
from gdviz.common.text import number
from gdviz.engine.surface import Extent
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.losses import sigmoid
from gdviz.pictures.chart import Chart
from gdviz.pictures.frame import Frame
from gdviz.pictures.shapes import Caption, Label, Line, Marker, Markers, Shape
from gdviz.scene.scene import Scene

_REACH = 0.3  # from the pivot to a handle, as a share of the window
_SAMPLES = np.linspace(-1.5, 1.5, 301)


def why_not_by_hand(scene: Scene) -> str | None:
    fit = scene.fit
    if not fit or not fit.objective().linear or fit.degree > 1:
        return "Fitting by hand needs a straight line: a linear model of degree 1 with one score"
    if not len(fit.data) or not Chart(fit, scene.view.features).shows_all_features:
        return "Fitting by hand needs points whose features are all in the plot"
    return None


class HandLine:
    """The score b + a·x in the plotted features, whatever scaling lies between it and w."""

    def __init__(self, chart: Chart, fit: FitObjective, w: Array, window: Extent) -> None:
        self._chart, self.shifts = chart, fit.train.intercept
        self._middle, self._size = np.mean(window, axis=1), np.ptp(window, axis=1)
        width = len(chart.columns)
        probes = np.zeros((width + 1, width))
        probes[1:, chart.columns] = np.eye(width)
        self._design = fit.train.features(probes)
        self._design[1:] -= self._design[0]  # so that it takes w to (b, a)
        self._b, *slopes = self._design @ w
        self._a = np.array(slopes)
        self._pivot = self._nearest_middle() if self.shifts else np.zeros(width)

    @property
    def exists(self) -> bool:
        """A score that is the same everywhere has no boundary."""
        return bool(self._a.any()) or not self._chart.is_pair

    def points(self, along: Array = _SAMPLES) -> Array:
        """On the line, at these shares of the window from the pivot."""
        if self._chart.is_pair:
            normal = self._a * self._size
            direction = np.array([-normal[1], normal[0]]) / norm(normal)
            return self._pivot + np.outer(along, direction * self._size)
        x = self._pivot[0] + along * self._size[0]
        scores = self._b + self._a[0] * x
        return np.column_stack([x, sigmoid(scores) if self._chart.on_probability else scores])

    def handles(self) -> Array:
        """The pivot, then the two that turn it."""
        steep = 0.0 if self._chart.is_pair else abs(self._a[0]) * self._size[0]
        height = 6.0 if self._chart.on_probability else self._size[1]
        return self.points(np.array([0, -_REACH, _REACH]) / max(steep / height, 1.0))

    def shifted(self, grip: Array, to: Array) -> Array:
        by = to - grip
        lift = 0.0 if self._chart.is_pair or self._chart.on_probability else by[1]
        return self._weights(self._b - self._a @ by[: len(self._a)] + lift, self._a)

    def turned(self, grip: Array, to: Array) -> Array:
        """About the pivot. A boundary keeps its steepness; a curve goes through `to`."""
        if self._chart.is_pair:
            before, after = (complex(*(p - self._pivot) / self._size) for p in (grip, to))
            normal = complex(*self._a * self._size) * np.exp(
                1j * np.angle(after * before.conjugate())
            )
            a = np.array([normal.real, normal.imag]) / self._size
            a *= norm(self._a) / norm(a)
        else:
            p = np.clip(to[1], 0.005, 0.995)
            score = np.log(p / (1 - p)) if self._chart.on_probability else to[1]
            run = to[0] - self._pivot[0]
            run = np.copysign(max(abs(run), self._size[0] / 200), run)
            a = (score - self._b - self._a * self._pivot) / run
        return self._weights(self._b + (self._a - a) @ self._pivot, a)

    def first_try(self) -> Array:
        """A level boundary across the window."""
        a = np.array([0.0, 8 / self._size[1]])
        return self._weights(-a @ self._pivot, a)

    def _nearest_middle(self) -> Array:
        """The boundary's point nearest the window's middle. A regression turns about the middle."""
        middle, size = self._middle[: len(self._a)], self._size[: len(self._a)]
        if not (self._chart.fit.classifies and self._a.any()):
            return middle
        normal = self._a * size
        nearest = middle - size * normal * (self._b + self._a @ middle) / (normal @ normal)
        in_view = self._chart.is_pair or abs(nearest[0] - middle[0]) < size[0] / 2
        return np.asarray(nearest) if in_view else middle

    def _weights(self, b: float, a: Array) -> Array:
        """With no more digits than a hand can mean."""
        rows = slice(not self.shifts, None)
        w = np.linalg.pinv(self._design[rows]) @ np.append(b, a)[rows]
        far = np.abs(self._middle / self._size).max()  # then the intercept cancels many digits
        digits = 4 + int(np.log10(max(far, 1.0)))
        return np.array([float(f"{weight:.{digits}g}") for weight in w])


def by_hand_shapes(frame: Frame, line: HandLine, *, handles: bool) -> Iterator[Shape]:
    """The line, and its loss against the selected run's at the playhead."""
    objective, scene = frame.results.objective, frame.scene
    if line.exists:
        yield Line(line.points(), "ink", 3.4)
        pivot, *ends = line.handles()
        yield Label(np.array(ends), "your fit", "ink")
        if handles:
            yield Markers(np.array(ends), Marker("circle", 13, "card", "ink", 2.4))
            yield Markers(pivot, Marker("square", 13 if line.shifts else 7, "card", "ink", 2.0))
    trace, step = frame.results.traces[scene.selected], frame.steps[scene.selected]
    yours, theirs = (objective.value(w) for w in (trace.w[0], frame.weights[scene.selected]))
    letter = frame.view.letter
    yield Caption(f"Your fit: {letter} = {number(yours, 4)}", "ink", (0, 0))
    if step:
        name = scene.run_names[scene.selected]
        yield Caption(f"{name}, step {step:,}: {letter} = {number(theirs, 4)}", frame.color, (0, 0))
