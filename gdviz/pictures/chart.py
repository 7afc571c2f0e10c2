"""Which columns of a dataset go across and up, and the way back from a point to an example."""

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.lazy import lazy
from gdviz.engine.surface import Extent
from gdviz.live.framing import padded
from gdviz.pictures.examples import shown_rows
from gdviz.scene.problems import Fit


class Chart:
    """Two features of labelled points against each other, or one feature against the target."""

    def __init__(self, fit: Fit, chosen: tuple[int, int]) -> None:
        self.fit, self.data = fit, fit.data
        width = fit.data.width
        self.is_pair = fit.classifies and width > 1
        if not self.is_pair:
            self.columns = [min(chosen[0], width - 1)]
        else:
            self.columns = list(chosen) if width > max(chosen) > min(chosen) else [0, 1]
        self.shows_all_features = width == len(self.columns)
        self.on_probability = fit.loss in ("logistic", "sigmoid_squared") and not self.is_pair
        self.rows = shown_rows(len(fit.data))

    @lazy
    def points(self) -> Array:
        x, y = self.data.x[self.rows][:, self.columns], self.data.y[self.rows]
        return x if self.is_pair else np.column_stack([x, (y > 0) if self.on_probability else y])

    @property
    def titles(self) -> tuple[str, str]:
        names = [self.data.features[j] for j in self.columns]
        if self.is_pair:
            return names[0], names[1]
        if self.on_probability:
            return names[0], f"probability of {self.data.classes[1]}"
        return names[0], "score w·x" if self.fit.classifies else self.data.target

    def fitted_window(self) -> Extent:
        x, y = padded(self.points[:, 0]), padded(self.points[:, 1])
        if self.fit.classifies and not self.is_pair:
            if len(self.rows) < 10:  # leave room to see the sigmoid's shape
                x = padded(np.append(self.points[:, 0], [] if self.fit.intercept else 0.0), 0.8)
            y = (-0.15, 1.15) if self.on_probability else (-2.2, 2.2)
        return x, y

    def example_at(self, point: Array, label: float) -> tuple[Array, float]:
        """The example that would be drawn there. With one feature, its height gives its class."""
        if self.is_pair:
            return point[np.argsort(self.columns)], label
        if self.fit.classifies:
            return point[:1], 1.0 if point[1] > 0.5 * self.on_probability else -1.0
        return point[:1], float(point[1])
