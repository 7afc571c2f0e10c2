"""The sizes of a problem from which automatic step sizes are made."""

import math

import numpy as np

from gdviz.analysis.curvature import largest_curvature, smoothness
from gdviz.common.arrays import Array, norm
from gdviz.common.lazy import lazy
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.objective import Objective
from gdviz.solvers.network_scales import NetworkScales


class Scales:
    """What a run of `steps` steps from `start`, on batches of `batch_size`, is up against."""

    def __init__(self, objective: Objective, start: Array, batch_size: int, steps: int) -> None:
        self.objective, self.start, self._batch_size = objective, start, batch_size
        self.steps = max(steps, 1)
        self.stochastic = batch_size < objective.examples
        fit = objective.fit
        self.network = NetworkScales(fit) if fit and len(fit.model.layout) > 1 else None
        # Whether all that is known of the curvature is what it is near the start.
        self.is_local = not (fit.model.linear or self.network) if fit else not objective.quadratic

    @lazy
    def smoothness(self) -> float:
        """The curvature that a step must respect: L itself for a full batch, where L exists."""
        objective, m, n = self.objective, self._batch_size, self.objective.examples
        if not (fit := objective.fit):
            return smoothness(objective) or self._nearby_curvature() or self._kink_curvature()
        noise = 1 + 12 / m if self.stochastic else 1.0
        if self.network:
            return self.network.curvature * noise * (1 if fit.mean else m) + fit.l2
        if self.is_local:
            return self._nearby_curvature() * noise or self._kink_curvature()
        if not objective.smooth:
            return objective.l2 + self._kink_curvature()
        steepest = fit.loss.max_curvature or self._loss_curvature_at_start(fit)
        ridge = np.diag(fit.ridge[: fit.train.dimension])
        whole = largest_curvature(fit.scale * steepest * fit.train.gram + ridge)
        if not self.stochastic:
            return whole
        rows = np.einsum("ij,ij->i", fit.train.x, fit.train.x)
        # Softmax's slope is bounded, so a rare long row (of standardised pixels) does no harm.
        row = rows.max() if fit.linear else min(rows.max(), 4 * rows.mean())
        single = n * fit.scale * steepest * row + fit.l2
        # The expected smoothness of a batch (Gower et al. 2019), doubled to calm the noise.
        expected = (n * (m - 1) * whole + (n - m) * single) / (m * (n - 1))
        return 2 * expected * (1 if fit.mean else m / n)

    @lazy
    def distance(self) -> float:
        """Roughly how far the run has to go."""
        if not self.objective.linear:
            return max(norm(self.start), 1.0)
        return max(norm(self._guess - self.start), norm(self._guess) / 10) or 1.0

    @lazy
    def reach(self) -> float:
        """`distance` for steps whose length ignores curvature: the touchiest weight sets it."""
        objective = self.objective.fit
        if not objective or not objective.examples:
            return self.distance
        if self.network:
            return 16 * self.network.weight_step
        if not objective.linear:  # a move of this size changes a class's score by a few
            return 3 / (math.sqrt(np.diag(objective.train.gram).max() / objective.examples) or 1.0)
        x = objective.train.x
        scores = max(norm(x @ (self._guess - self.start)), norm(x @ self._guess) / 10)
        touchiest = math.sqrt(np.diag(objective.train.gram).max())
        return min(self.distance, 3 * scores / touchiest) if scores and touchiest else self.distance

    @property
    def bouncing_step(self) -> float:
        """For a method that ends up bouncing by about α: as small as the budget allows."""
        return self.averaged_step / 3 if self.network else self.reach * min(4 / self.steps, 0.1)

    @property
    def averaged_step(self) -> float:
        """For a method that averages such steps: enough to arrive early in the budget."""
        if self.network:  # it has nowhere to arrive, and learns for as long as it is given
            return self.network.weight_step * self._calm
        return self.reach * min(10 / self.steps, 0.1)

    @property
    def layer_step(self) -> float:
        """For a method that moves each layer's matrix by α in spectral norm."""
        return self.network.layer_step * self._calm if self.network else self.bouncing_step

    @property
    def _calm(self) -> float:
        """A step that ignores the gradient's size must be shorter when the gradient is noisy."""
        return (1 + 12 / self._batch_size) ** -0.5 if self.stochastic else 1.0

    @lazy
    def _guess(self) -> Array:
        """A least-squares fit lies near most losses' minimisers. Margins are aimed at 2."""
        fit = self.objective.linear
        assert fit
        train = fit.train
        unit = np.where(train.column_peaks > 0, train.column_peaks, 1.0)
        gram = train.gram / unit / unit[:, None]
        if not np.isfinite(gram).all():
            return np.zeros_like(self.start)
        fitted = np.linalg.lstsq(gram, train.y @ train.x / unit)[0] / unit
        return fitted * (2 if fit.loss.on_margin else 1)

    def _kink_curvature(self) -> float:
        """What makes 1/L the subgradient method's step, distance / (slope · √steps)."""
        objective = self.objective
        if fit := objective.fit:
            # A batch's subgradient is as long as its rows, whether or not they agree.
            row = math.sqrt(np.trace(fit.train.gram) / max(fit.examples, 1))
            slope = row * (1 if fit.mean else self._batch_size)
        else:
            slope = norm(objective.gradient(self.start)) or 1.0
        return slope * math.sqrt(self.steps) / self.reach

    def _loss_curvature_at_start(self, fit: FitObjective) -> float:
        margins = fit.linear.arguments(self.start) if fit.linear else np.zeros(1)
        return float(fit.loss.curvature(margins).max(initial=1.0))

    def _nearby_curvature(self) -> float:
        """The most curvature near the start, among the lower points that a descent can reach."""
        objective = self.objective
        offsets = np.random.default_rng(0).uniform(-1, 1, (96, objective.dimension))
        points = self.start + self.distance * offsets
        lower = points[objective.values(points) <= objective.value(self.start)]
        curvatures = [largest_curvature(objective.hessian(w)) for w in (self.start, *lower[:24])]
        most = max(filter(math.isfinite, curvatures), default=0.0)
        return most if objective.smooth else most + self._kink_curvature()
