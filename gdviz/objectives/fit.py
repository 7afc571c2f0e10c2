"""The objective of a model fitted to data."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array, Indices, Mask, blocks
from gdviz.common.lanczos import largest_eigenvalues
from gdviz.common.lazy import lazy
from gdviz.data.dataset import Dataset
from gdviz.data.examples import Examples
from gdviz.models.model import Model, Pull
from gdviz.objectives.losses import Loss
from gdviz.objectives.objective import Objective

Batch = Indices | slice  # of examples; indices may have a row for each of several runs

ALL = slice(None)
CACHE_CELLS = 32_000  # temporaries of this size stay in the processor's cache
_SAFE_SCORE = 300.0  # no loss overflows below this, not even the exponential


@dataclass(frozen=True, eq=False, repr=False)
class FitObjective(Objective):
    """F(w) = scale · Σᵢ ℓ(the model's scores for xᵢ, yᵢ) + penalties."""

    train: Examples
    model: Model
    loss: Loss
    scale: float  # 1/n for a mean, 1 for a sum
    mean: bool = True
    classifies: bool = True
    penalize_intercept: bool = False

    def __post_init__(self) -> None:
        model, loss = self.model, self.loss
        self._describe(
            dimension=model.dimension,
            examples=self.train.count,
            smooth=loss.smooth and model.smooth,
            convex=loss.convex and model.linear,
            quadratic=loss.quadratic and model.linear,
            free_intercept=model.bias and not self.penalize_intercept,
            finds_minimum=model.linear,
        )

    @property
    def fit(self) -> "FitObjective":
        return self

    @property
    def names(self) -> tuple[str, ...]:
        return self.model.names

    @lazy
    def roles(self) -> tuple[str, ...]:
        """What each weight multiplies and, with several units, which one it feeds."""
        data, roles = self.train.data, list[str]()
        sources = self.train.features.names(data.features)
        if self.linear:
            return sources
        for depth, block in enumerate(self.model.layout, 1):
            units = tuple(f"unit {depth}.{unit + 1}" for unit in range(block.units))
            if depth == len(self.model.layout):
                named = tuple(
                    f"class {name}" if name.isdecimal() else name for name in data.classes
                )
                units = named if block.units > 1 else ("score",)
            roles += [f"{source} → {unit}" for unit in units for source in sources]
            sources = ("bias",) * block.bias + units
        return tuple(roles)

    def coefficients(self, w: Array) -> Array:
        """The weights that give the same scores on the data's own units."""
        first = self.model.layout[0]
        converted = self.train.features.coefficients(first.matrix(w)).reshape(*w.shape[:-1], -1)
        return np.concatenate([converted, w[..., first.span.stop :]], axis=-1)

    def predict(self, w: Array, x: Array) -> Array:
        """What the model says of each row of `x`, which is in the data's own units.

        A regression gives one row, of values. A classifier gives a row of scores for each class:
        the highest wins, and their softmax is the logistic model's probabilities.
        """
        return self.predictor(x)(w)

    def predictor(self, x: Array) -> Callable[[Array], Array]:
        """`predict`, for rows that stay the same while the weights change."""
        design = self.train.features(x)

        def predict(w: Array) -> Array:
            parts = [design[rows] for rows in blocks(len(x), 8 * CACHE_CELLS // self._units)]
            scores = np.concatenate([self.model.forward(w, p)[0] for p in parts or [design]], -1)
            return self.loss.class_scores(scores) if self.classifies else scores

        return predict

    def mistakes(self, w: Array, data: Dataset) -> Mask:
        """The examples whose own class does not strictly win."""
        return ~_wins(self.predict(w, data.x), data.labels)

    def accuracies(self, points: Array) -> Array:
        """The share of the fitted examples whose own class strictly wins."""

        def right(w: Array, batch: slice) -> Array:
            scores = self.loss.class_scores(self.model.forward(w, self.train.x[batch])[0])
            return _wins(scores, np.maximum(self.train.y[batch], 0)).sum(axis=-1)

        return self._sum(points, right) / max(self.examples, 1)

    def batch_slopes(self, w: Array, batch: Batch) -> tuple[Array, Pull]:
        """Each example's slope in its scores, and the way from those to their summed gradient."""
        scores, pull = self.model.forward(w, self.train.x[batch])
        return self.loss.score_slopes(scores, self.train.y[batch]), pull

    def loss_gradient(self, w: Array) -> Array:
        if self.examples * self._units > 32 * CACHE_CELLS:
            return self.loss_gradients(w.reshape(-1, self.dimension)).reshape(w.shape)
        return self.scale * self._gradient_sum(w, ALL)

    def loss_gradients(self, points: Array) -> Array:
        return self.scale * self._sum(points, self._gradient_sum, self.dimension)

    def loss_values(self, points: Array) -> Array:
        return self.scale * self._sum(points, self.loss_sum)

    def loss_hessian(self, w: Array) -> Array:
        size = self.dimension
        points, axes = np.broadcast_arrays(w[..., None, :], np.eye(size))
        rows = self._loss_hessian_products(points.reshape(-1, size), axes.reshape(-1, size))
        return rows.reshape(axes.shape)

    def sharpnesses(self, points: Array) -> Array:
        if self.dimension <= 30 or self.linear:
            return super().sharpnesses(points)
        values = np.empty(len(points))
        for some in blocks(len(points), CACHE_CELLS // self.dimension):
            at = points[some]
            values[some] = largest_eigenvalues(
                lambda v, at=at: self._loss_hessian_products(at, v) + self.ridge * v,  # type: ignore[misc]
                at.shape,
            )
        return values

    def curvature_bound(self) -> Array | None:
        if self.loss.max_curvature is None or not self.model.linear:
            return None
        ridge = np.diag(self.ridge[: self.train.dimension])
        return self.scale * self.loss.max_curvature * self.train.gram + ridge

    def finite(self, points: Array) -> Mask:
        # Evaluating the loss costs a pass over the data, so do it only where it could overflow.
        safe_score = _SAFE_SCORE if self.loss.max_curvature is None and self.loss.smooth else 1e140
        finite = self.model.score_bound(points, self.train.column_peaks) < safe_score
        finite &= np.isfinite(self.penalties(points)) & self._targets_are_tame
        if not finite.all():
            finite[~finite] = super().finite(points[~finite])
        return finite

    def estimate_from(self, count: int) -> Callable[[Array], Array]:
        """`loss_values`, estimated from at most `count` of the examples."""
        if count >= self.examples:
            return self.loss_values
        scale = self.scale * self.examples / count
        return self.replace(train=self.train.sample(count), scale=scale).loss_values

    def on_test_rows(self) -> "FitObjective | None":
        """The unpenalised loss of the held-out rows, scaled to compare with the training loss."""
        if (test := self.train.test) is None:
            return None
        scale = self.scale * self.examples / test.count
        return self.replace(train=test, scale=scale, l2=0.0, l1=0.0, constraint=None)

    def centred(self, w: Array) -> Array:
        """Adding one vector to every class's weights changes no softmax. This takes that vector
        out of a linear model, wherever no penalty or constraint has a say in it."""
        if not self.model.linear or self.model.outputs == 1:
            return w
        shared = self.model.layout[0].matrix(w).mean(axis=-2)
        held = 0.0 if self.plain else self.penalized
        return w - np.tile(shared, self.model.outputs) * (1 - held)

    @lazy
    def _targets_are_tame(self) -> bool:
        return bool(np.abs(self.train.y).max(initial=0.0) < 1e140)

    @lazy
    def _units(self) -> int:
        """How many numbers the model holds at once for each example."""
        return max(self.model.widths[1:])

    def loss_sum(self, w: Array, batch: Batch) -> Array:
        return self.loss.score_totals(
            self.model.forward(w, self.train.x[batch])[0], self.train.y[batch]
        )

    def _gradient_sum(self, w: Array, batch: Batch) -> Array:
        slopes, pull = self.batch_slopes(w, batch)
        return pull(slopes)

    def _loss_hessian_products(self, points: Array, vectors: Array) -> Array:
        def products(pairs: Array, batch: slice) -> Array:
            x, y, w = self.train.x[batch], self.train.y[batch], pairs[:, 0]
            scores = self.model.forward(w, x)[0]
            rates, pull_rate = self.model.along(w, pairs[:, 1], x)
            return pull_rate(self.loss.score_slopes(scores, y), self.loss.bend(scores, y, rates))

        return self.scale * self._sum(np.stack([points, vectors], 1), products, self.dimension)

    def _sum(self, points: Array, term: Callable[[Array, slice], Array], *shape: int) -> Array:
        """The sum of `term` over batches that cover the examples, for each point."""
        total, cells = np.zeros((len(points), *shape)), CACHE_CELLS // self._units
        # With many columns the product is the cost, and it wants several points at a time.
        rows_at_once = min(max(self.examples, 1), cells // min(self.train.dimension, 16))
        for batch in blocks(self.examples, rows_at_once):
            for some in blocks(len(points), cells // rows_at_once):
                total[some] += term(points[some], batch)
        return total


def _wins(scores: Array, labels: Array | Indices) -> Mask:
    own = labels == np.arange(scores.shape[-2])[:, None]
    return np.where(own, scores, -np.inf).max(axis=-2) > np.where(own, -np.inf, scores).max(axis=-2)
