"""How a dataset and a linear model's predictions lie on the page."""

import contourpy
import numpy as np

from gdviz.common.arrays import Array, Indices
from gdviz.common.lazy import lazy
from gdviz.data.dataset import Dataset
from gdviz.data.examples import Examples
from gdviz.engine.surface import Extent
from gdviz.live.framing import padded
from gdviz.objectives.losses import sigmoid
from gdviz.scene.problems import Fit
from gdviz.ui.drawing.marks import Marker
from gdviz.ui.style.theme import Theme

_MOST_SHOWN = 1500


def shown_rows(count: int) -> Indices:
    """Every row, or an even scatter of them. Adding a point shows it and leaves the rest be."""
    if count <= _MOST_SHOWN:
        return np.arange(count)
    older = count // 256 * 256
    scatter = np.arange(_MOST_SHOWN - 256) * 0.6180339887498949 % 1
    return np.union1d((scatter * older).astype(np.intp), np.arange(older, count))


def example_mark(theme: Theme, label: float | None, count: int, *, hollow: bool = False) -> Marker:
    """Classes differ in shape as well as colour. `label` is None in regression."""
    color = theme.negative if label == -1 else theme.positive
    size = 12.0 if count <= 80 else 9.0 if count <= 160 else 7.0 if count <= 600 else 5.5
    shape = "triangle" if label == -1 else "circle"
    if hollow:
        return Marker(shape, size - 2, theme.card, color, 1.8)  # type: ignore[arg-type]
    return Marker(shape, size, color, theme.card, size / 10)  # type: ignore[arg-type]


class Chart:
    """Two features of labelled points against each other, or one feature against the target."""

    def __init__(self, fit: Fit, chosen: tuple[int, int]) -> None:
        self.fit, self.data = fit, fit.data
        width = fit.data.width
        self.is_pair = fit.classifies and width > 1
        valid = max(chosen) < width and chosen[0] != chosen[1]
        self.columns = list(chosen if valid else (min(chosen[0], width - 1), 1))[: 1 + self.is_pair]
        if self.is_pair and not valid:
            self.columns = [0, 1]
        self.shows_all_features = width == len(self.columns)
        self.probabilities = fit.loss in ("logistic", "sigmoid_squared")
        self.rows = shown_rows(len(fit.data))

    @lazy
    def points(self) -> Array:
        x, y = self.data.x[self.rows][:, self.columns], self.data.y[self.rows]
        return x if self.is_pair else np.column_stack([x, (y > 0) if self._on_probability else y])

    @property
    def titles(self) -> tuple[str, str]:
        names = [self.data.features[j] for j in self.columns]
        if self.is_pair:
            return names[0], names[1]
        if self._on_probability:
            return names[0], f"probability of {self.data.classes[1]}"
        return names[0], "score w·x" if self.fit.classifies else self.data.target

    def fitted_window(self) -> Extent:
        x, y = padded(self.points[:, 0]), padded(self.points[:, 1])
        if self.fit.classifies and not self.is_pair:
            if len(self.rows) < 10:  # leave room to see the sigmoid's shape
                x = padded(np.append(self.points[:, 0], [] if self.fit.intercept else 0.0), 0.8)
            y = (-0.15, 1.15) if self._on_probability else (-2.2, 2.2)
        return x, y

    def example_at(self, point: Array, label: float) -> tuple[Array, float]:
        """The example that would be drawn there. With one feature, its height gives its class."""
        if self.is_pair:
            return point[np.argsort(self.columns)], label
        if self.fit.classifies:
            return point[:1], 1.0 if point[1] > 0.5 * self._on_probability else -1.0
        return point[:1], float(point[1])

    def heights(self, scores: Array) -> Array:
        return sigmoid(scores) if self._on_probability else scores

    @property
    def _on_probability(self) -> bool:
        return self.probabilities and not self.is_pair


class Predictions:
    """A model's scores over a window. Features that are not shown stand at their mean."""

    def __init__(self, chart: Chart, train: Examples, window: Extent) -> None:
        self._chart, self._train = chart, train
        self.xs = np.linspace(*window[0], 72 if chart.is_pair else 240)
        self.ys = np.linspace(*window[1], 56) if chart.is_pair else np.zeros(1)
        self._design = self._design_over(self.xs, self.ys)
        self._corners = np.array([(x, y) for y in window[1] for x in window[0]])
        self._corner_design = self._design[[0, len(self.xs) - 1, -len(self.xs), -1]]

    def scores(self, w: Array) -> Array:
        return (self._design @ w).reshape(len(self.ys), -1)

    def level(self, w: Array, score: float = 0.0) -> Array:
        """Where the score has this value: at 0, the decision boundary."""
        if self._train.degree == 1:
            return self._straight_level(w, score)
        scores = self.scores(w) - score
        size = np.abs(scores).max()
        if not 0 < size < np.inf:
            return np.empty((0, 2))
        kind = contourpy.LineType.ChunkCombinedNan
        lines = contourpy.contour_generator(self.xs, self.ys, scores / size, line_type=kind).lines(
            0
        )
        return np.empty((0, 2)) if lines[0][0] is None else np.asarray(lines[0][0])

    def _straight_level(self, w: Array, score: float) -> Array:
        """Where the score crosses that value between the window's corners."""
        scores = (self._corner_design @ w - score).tolist()
        crossings = [
            self._corners[i]
            + (self._corners[j] - self._corners[i]) * (scores[i] / (scores[i] - scores[j]))
            for i, j in ((0, 1), (1, 3), (3, 2), (2, 0))
            if (scores[i] > 0) != (scores[j] > 0)
        ]
        return np.reshape(crossings, (-1, 2))

    def line(self, w: Array) -> Array:
        """The boundary, or the fitted curve."""
        if self._chart.is_pair:
            return self.level(w)
        return np.column_stack([self.xs, self._chart.heights(self.scores(w)[0])])

    def _design_over(self, xs: Array, ys: Array) -> Array:
        chart = self._chart
        x = np.tile(_means(chart.data, chart.rows), (len(xs) * len(ys), 1))
        shown = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
        x[:, chart.columns] = shown[:, : len(chart.columns)]
        return self._train.features(x)


def _means(data: Dataset, rows: Indices) -> Array:
    return data.x[rows].mean(axis=0) if len(rows) else np.zeros(data.width)
