"""The objective of a linear model fitted to data."""

import copy
from collections.abc import Callable

import numpy as np

from gdviz.common.arrays import Array, Indices, Mask, blocks
from gdviz.common.lazy import lazy
from gdviz.data.dataset import Dataset
from gdviz.data.examples import Examples
from gdviz.models.linear import LinearModel
from gdviz.objectives.constraints import Constraint
from gdviz.objectives.losses import Loss
from gdviz.objectives.objective import Objective

_CACHE_CELLS = 32_000  # temporaries of this size stay in the processor's cache
_SAFE_SCORE = 300.0  # no loss overflows below this, not even the exponential


class FitObjective(Objective):
    """F(w) = scale · Σᵢ ℓ(tᵢ) + penalties, where t = rows @ w − offsets are margins or errors."""

    def __init__(
        self,
        train: Examples,
        loss: Loss,
        *,
        mean: bool = True,
        classifies: bool = True,
        penalize_intercept: bool = False,
        l2: float = 0.0,
        l1: float = 0.0,
        constraint: Constraint | None = None,
    ) -> None:
        free = train.intercept and not penalize_intercept
        super().__init__(train.dimension, free_intercept=free, l2=l2, l1=l1, constraint=constraint)
        self.train, self.loss, self.mean, self.classifies = train, loss, mean, classifies
        self.examples = train.count
        self.scale = 1 / max(train.count, 1) if mean else 1.0
        self.smooth, self.convex, self.quadratic = loss.smooth, loss.convex, loss.quadratic
        self.model = LinearModel(train.dimension - train.intercept, 1, train.intercept)
        self.names = self.model.names

    @property
    def fit(self) -> "FitObjective":
        return self

    @property
    def linear(self) -> "FitObjective":
        return self

    def predict(self, w: Array, x: Array) -> Array:
        """What the model says of each row of `x`, which is in the data's own units.

        A regression gives one row, of values. A classifier gives a row of scores for each class:
        the highest wins, and their softmax is the logistic model's probabilities.
        """
        scores = self.model.forward(w, self.train.features(x))[0]
        return np.concatenate([-scores, scores], axis=-2) / 2 if self.classifies else scores

    def mistakes(self, w: Array, data: Dataset) -> Mask:
        """The examples whose own class does not strictly win."""
        scores, own = self.predict(w, data.x), (data.labels, np.arange(len(data)))
        return (scores < scores[own]).sum(axis=0) < len(scores) - 1

    @lazy
    def rows(self) -> Array:
        return self.train.signed if self.loss.on_margin else self.train.x

    @lazy
    def offsets(self) -> Array | None:
        return None if self.loss.on_margin else self.train.y

    def with_l2(self, l2: float) -> "FitObjective":
        twin = copy.copy(self)
        twin.l2, twin._ridge = l2, l2 * self.penalized
        return twin

    def arguments(self, w: Array, batch: Indices | slice = slice(None)) -> Array:
        """The margin or error of each example in `batch`, for one point or a row of them each."""
        t = w @ self.rows[batch].T
        return t if self.offsets is None else t - self.offsets[batch]

    def batch_slopes(self, w: Array, batch: Indices | slice) -> tuple[Array, Array]:
        """Slopes and rows: an example's loss has the gradient slope × row."""
        rows = self.rows[batch]
        t = rows.dot(w) if self.offsets is None else rows.dot(w) - self.offsets[batch]
        return self.loss.slope(t), rows

    def loss_gradient(self, w: Array) -> Array:
        slopes, rows = self.batch_slopes(w, slice(None))
        return self.scale * slopes.dot(rows)

    def loss_values(self, points: Array) -> Array:
        return self.scale * self._sum(points, lambda t, _: self.loss.totals(t))

    def estimate_from(self, count: int) -> Callable[[Array], Array]:
        """`loss_values`, estimated from at most `count` of the examples."""
        if count >= self.examples:
            return self.loss_values
        chosen = np.random.default_rng(0).integers(self.examples, size=count)
        sample = copy.copy(self)
        sample.examples, sample.scale = count, self.scale * self.examples / count
        vars(sample)["rows"] = np.asfortranarray(self.rows[chosen])
        vars(sample)["offsets"] = None if self.offsets is None else self.offsets[chosen]
        return sample.loss_values

    def loss_gradients(self, points: Array) -> Array:
        def gradients(t: Array, batch: slice) -> Array:
            return self.loss.slope(t) @ self.rows[batch]

        return self.scale * self._sum(points, gradients, self.dimension)

    def loss_hessian(self, w: Array) -> Array:
        hessian = np.zeros((self.dimension, self.dimension))
        for batch in blocks(self.examples, 200_000 // self.dimension):
            rows = self.rows[batch]
            hessian += (rows.T * self.loss.curvature(self.arguments(w, batch))) @ rows
        return self.scale * hessian

    def curvature_bound(self) -> Array | None:
        if self.loss.max_curvature is None:
            return None
        return self.scale * self.loss.max_curvature * self.train.gram + np.diag(self._ridge)

    def finite(self, points: Array) -> Mask:
        # Evaluating the loss costs a pass over the data, so do it only where it could overflow.
        safe_score = _SAFE_SCORE if self.loss.max_curvature is None and self.smooth else 1e140
        finite = np.abs(points) @ self.train.column_peaks < safe_score
        finite &= np.isfinite(self.penalties(points)) & self._targets_are_tame
        finite[~finite] = super().finite(points[~finite])
        return finite

    def accuracies(self, points: Array) -> Array:
        """The share of examples strictly on their own side of the boundary."""
        correct = np.zeros(len(points))
        for some in blocks(len(points), 8 * _CACHE_CELLS // max(self.examples, 1)):
            correct[some] = (points[some] @ self.train.signed.T > 0).sum(axis=1)
        return correct / max(self.examples, 1)

    def on_test_rows(self) -> "FitObjective | None":
        """The unpenalised loss of the held-out rows, scaled to compare with the training loss."""
        if self.train.test is None:
            return None
        test = type(self)(self.train.test, self.loss, classifies=self.classifies)
        test.scale *= self.scale * self.examples
        return test

    @lazy
    def _targets_are_tame(self) -> bool:
        return bool(np.abs(self.train.y).max(initial=0.0) < 1e140)

    def _sum(self, points: Array, term: Callable[[Array, slice], Array], *shape: int) -> Array:
        total = np.zeros((len(points), *shape))
        # With many weights the product is the cost, and it wants several points at a time.
        rows_at_once = min(max(self.examples, 1), _CACHE_CELLS // min(self.dimension, 16))
        for batch in blocks(self.examples, rows_at_once):
            for some in blocks(len(points), _CACHE_CELLS // rows_at_once):
                total[some] += term(self.arguments(points[some], batch), batch)
        return total


class LeastSquares(FitObjective):
    """Squared loss, whose values and full gradients cost the same however many rows there are."""

    @lazy
    def _hessian(self) -> Array:
        return self.scale * self.train.gram

    @lazy
    def _pull(self) -> Array:
        return self.scale * (self.train.y @ self.train.x)

    def loss_gradient(self, w: Array) -> Array:
        return self._hessian.dot(w) - self._pull

    def loss_gradients(self, points: Array) -> Array:
        return points @ self._hessian - self._pull

    def loss_hessian(self, w: Array) -> Array:
        return self._hessian

    def loss_values(self, points: Array) -> Array:
        # Expanding the square with XᵀX instead would cancel away every digit near a good fit.
        triangle = self.train.triangle
        values = np.empty(len(points))
        for some in blocks(len(points), 4 * _CACHE_CELLS // self.dimension):
            errors = triangle[:, :-1] @ points[some].T - triangle[:, -1:]
            values[some] = (0.5 * self.scale * errors * errors).sum(axis=0)
        return values
