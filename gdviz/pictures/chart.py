"""Which columns of a dataset go across and up, and the way back from a point to an example."""

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.lazy import lazy
from gdviz.engine.surface import Extent
from gdviz.live.framing import padded
from gdviz.objectives.losses import LOSSES
from gdviz.pictures.examples import shown_rows
from gdviz.scene.problems import Fit

_PROBABLE = ("logistic", "sigmoid_squared", "softmax")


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
        # With one feature, the height is a class's number, a probability or a score.
        self.on_classes = fit.classifies and len(fit.data.classes) > 2
        self.on_probability = fit.loss in _PROBABLE and not (self.is_pair or self.on_classes)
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
        if self.on_classes or not self.fit.classifies:
            return names[0], self.data.target
        return names[0], "score" if self.fit.network else "score w·x"

    def fitted_window(self) -> Extent:
        x, y = padded(self.points[:, 0]), padded(self.points[:, 1])
        if self.fit.classifies and not (self.is_pair or self.on_classes):
            if len(self.rows) < 10:  # leave room to see the sigmoid's shape
                x = padded(np.append(self.points[:, 0], [] if self.fit.intercept else 0.0), 0.8)
            y = (-0.15, 1.15) if self.on_probability else (-2.2, 2.2)
        return x, y

    def target(self, label: int) -> float:
        """The `y` of the class at this place in `classes`, going round after the last."""
        label %= len(self.data.classes)
        return float(label if LOSSES[self.fit.loss].multiclass else 2 * label - 1)

    def example_at(self, point: Array, label: int) -> tuple[Array, float]:
        """The example that would be drawn there. With one feature, its height gives its class."""
        if self.is_pair:
            return point[np.argsort(self.columns)], self.target(label)
        if self.on_classes:
            return point[:1], self.target(round(np.clip(point[1], 0, len(self.data.classes) - 1)))
        if self.fit.classifies:
            return point[:1], self.target(int(point[1] > 0.5 * self.on_probability))
        return point[:1], float(point[1])
