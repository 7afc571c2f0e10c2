"""The shortcuts that a fit can take when each example's one score is w·x."""

import numpy as np

from gdviz.common.arrays import Array, blocks
from gdviz.common.lazy import lazy
from gdviz.models.model import Model, Pull
from gdviz.objectives.fit import ALL, CACHE_CELLS, Batch, FitObjective
from gdviz.objectives.losses import Loss


class LinearFit(FitObjective):
    """One score w·x, so that each example's margin or error is t = row·w − offset."""

    @property
    def linear(self) -> "LinearFit":
        return self

    @lazy
    def rows(self) -> Array:
        return self.train.signed if self.loss.on_margin else self.train.x

    @lazy
    def offsets(self) -> Array | None:
        return None if self.loss.on_margin else self.train.y

    @lazy
    def _columns(self) -> Array:
        return self.rows.T

    @lazy
    def _scale(self) -> Array:
        return np.array(self.scale)  # NumPy would convert a float at every step

    def arguments(self, w: Array, batch: Batch = ALL) -> Array:
        """The margin or error of each example in `batch`."""
        t = w @ self.rows[batch].T
        return t if self.offsets is None else t - self.offsets[batch]

    def batch_slopes(self, w: Array, batch: Batch) -> tuple[Array, Pull]:
        rows = self.rows[batch]
        if rows.ndim > 2:
            return super().batch_slopes(w, batch)
        t = w.dot(rows.T) if self.offsets is None else w.dot(rows.T) - self.offsets[batch]
        return self.loss.slope(t), lambda slopes: slopes.dot(rows)

    def loss_gradient(self, w: Array) -> Array:
        t = w.dot(self._columns)
        if self.offsets is not None:
            t -= self.offsets
        return self._scale * self.loss.slope(t).dot(self.rows)

    def loss_hessian(self, w: Array) -> Array:
        hessian = np.zeros((*w.shape, self.dimension))
        for batch in blocks(self.examples, 200_000 // w.size):
            rows, bends = self.rows[batch], self.loss.curvature(self.arguments(w, batch))
            hessian += (rows.T * bends[..., None, :]) @ rows
        return self.scale * hessian

    def loss_sum(self, w: Array, batch: Batch) -> Array:
        return self.loss.totals(self.arguments(w, batch))


class LeastSquares(LinearFit):
    """Squared loss, whose values and full gradients cost the same however many rows there are."""

    @lazy
    def _hessian(self) -> Array:
        return (self.scale * self.train.gram).T

    @lazy
    def _pull(self) -> Array:
        return self.scale * (self.train.y @ self.train.x)

    def loss_gradient(self, w: Array) -> Array:
        return w.dot(self._hessian) - self._pull

    def loss_gradients(self, points: Array) -> Array:
        return self.loss_gradient(points)

    def loss_hessian(self, w: Array) -> Array:
        return self._hessian

    def loss_values(self, points: Array) -> Array:
        # Expanding the square with XᵀX instead would cancel away every digit near a good fit.
        triangle = self.train.triangle
        values = np.empty(len(points))
        for some in blocks(len(points), 4 * CACHE_CELLS // self.dimension):
            errors = triangle[:, :-1] @ points[some].T - triangle[:, -1:]
            values[some] = (0.5 * self.scale * errors * errors).sum(axis=0)
        return values


def fastest_fit(model: Model, loss: Loss) -> type[FitObjective]:
    if not model.linear or model.outputs > 1:
        return FitObjective
    return LeastSquares if loss.quadratic else LinearFit
