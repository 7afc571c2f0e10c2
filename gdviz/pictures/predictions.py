"""What any model says across a window: a field of classes and their borders, or a curve."""

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.contours import Contours
from gdviz.engine.surface import Extent
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.losses import sigmoid
from gdviz.pictures.chart import Chart
from gdviz.pictures.examples import lead
from gdviz.pictures.geometry import joined, where_positive
from gdviz.pictures.shapes import Image

_NODES = np.array([72, 56])
_MOST_WEIGHTS = (
    600  # of a model that gets all those nodes; a larger one gets fewer, down to a ninth
)
_CURVE = 240
_ACROSS, _UP = (np.linspace((1, 0), (0, 1), count) for count in _NODES)  # from corners to nodes


class Predictions:
    """Features that are not shown stand at their mean."""

    def __init__(self, chart: Chart, fit: FitObjective, window: Extent) -> None:
        self._chart = chart
        self._straight = bool(chart.is_pair and fit.linear and fit.train.degree == 1)
        across, up = (_NODES * np.sqrt(np.clip(_MOST_WEIGHTS / fit.dimension, 1 / 9, 1))).astype(
            int
        )
        self._xs = np.linspace(*window[0], across if chart.is_pair else _CURVE)
        self._ys = np.linspace(*window[1], up) if chart.is_pair else np.zeros(1)
        sampled = window if self._straight else (self._xs, self._ys)  # the corners tell all
        self._nodes = np.dstack(np.meshgrid(*sampled))
        x = np.zeros((self._nodes[..., 0].size, chart.data.width))
        x += chart.data.x[chart.rows].mean(axis=0) if len(chart.rows) else 0.0
        x[:, chart.columns] = self._nodes.reshape(-1, 2)[:, : len(chart.columns)]
        self._predict = fit.predictor(x)

    def field(self, scores: Array) -> Image:
        """The winning class's colour, as strong as its lead in probability over the runner-up."""
        if self._straight:
            scores = _UP @ scores @ _ACROSS.T
        first, second = np.maximum(*scores[:2]), np.minimum(*scores[:2])
        winner = (scores[1] > scores[0]).astype(np.intp)
        for k, score in enumerate(scores[2:], 2):
            winner[score > first] = k
            first, second = np.maximum(first, score), np.maximum(second, np.minimum(first, score))
        ramps = tuple(("card", f"shade{k}") for k in range(len(scores)))
        return Image(np.tanh((first - second) / 2), self._xs, self._ys, ramps, winner)

    def line(self, scores: Array, margin: float = 0.0) -> Array:
        """The fitted curve, or where a class leads by `margin`: at 0, the decision boundary."""
        if not self._chart.is_pair:
            return np.column_stack([self._xs, self.heights(scores)[0]])
        if len(scores) > 2 and not margin:
            return self._borders(scores)
        # Every border has a class other than the first on one side.
        return joined([self._zero(lead(scores, k) - margin) for k in range(1, len(scores))])

    def heights(self, scores: Array) -> Array:
        """Where scores are drawn, with one feature across."""
        if len(scores) == 1:
            return scores[0]
        if self._chart.on_classes:
            return np.asarray(scores.argmax(axis=0), dtype=float)
        return sigmoid(lead(scores, 1)) if self._chart.on_probability else lead(scores, 1)

    def scores(self, w: Array) -> Array:
        """At the nodes, for one model or for a row of weights each."""
        return self._predict(w).reshape(*w.shape[:-1], -1, *self._nodes.shape[:2])

    def _borders(self, scores: Array) -> Array:
        """Pair by pair, since a class's lead has a kink where three meet, which a grid blurs."""
        winner, count = scores.argmax(axis=0), len(scores)
        meet = np.zeros((count, count), dtype=bool)
        meet[winner[:-1], winner[1:]] = meet[winner[:, :-1], winner[:, 1:]] = True
        pairs = np.argwhere(np.triu(meet | meet.T, 1))
        ties = [self._zero(scores[i] - scores[j]) for i, j in pairs]
        line = np.vstack([np.empty((0, 2)), *ties])
        tied = pairs.repeat(list(map(len, ties)), axis=0).T, np.arange(len(line))
        there = self._interpolated(scores, line)
        level, there[tied] = there[tied][0], -np.inf
        return where_positive(line, level - there.max(axis=0))

    def _interpolated(self, scores: Array, points: Array) -> Array:
        first, last = self._nodes[0, 0], self._nodes[-1, -1]
        cells = np.array(self._nodes.shape[1::-1]) - 1
        places = np.nan_to_num((points - first) / (last - first)) * cells
        corners = places.astype(int).clip(0, cells - 1)
        (x, y), (across, up) = corners.T, (places - corners).T
        low, high = (
            scores[:, row, x] * (1 - across) + scores[:, row, x + 1] * across for row in (y, y + 1)
        )
        return np.asarray(low * (1 - up) + high * up)

    def _zero(self, values: Array) -> Array:
        if self._straight:
            corners, at = self._nodes.reshape(4, 2), values.ravel().tolist()
            crossings = [
                corners[i] + (corners[j] - corners[i]) * (at[i] / (at[i] - at[j]))
                for i, j in ((0, 1), (1, 3), (3, 2), (2, 0))
                if (at[i] > 0) != (at[j] > 0)
            ]
            return np.array(crossings).reshape(-1, 2)
        if not 0 < (size := np.abs(values).max()) < np.inf:
            return np.empty((0, 2))
        return joined([Contours(self._xs, self._ys, values / size).line(0)])
