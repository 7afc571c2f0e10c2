"""The sizes of a problem from which automatic step sizes are made."""

import math

import numpy as np

from gdviz.analysis.curvature import largest_curvature, smoothness
from gdviz.common.arrays import Array, norm
from gdviz.common.lazy import lazy
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.objective import Objective


class Scales:
    """What a run of `steps` steps from `start`, on batches of `batch_size`, is up against."""

    def __init__(self, objective: Objective, start: Array, batch_size: int, steps: int) -> None:
        self._objective, self._start, self._batch_size = objective, start, batch_size
        self.steps = max(steps, 1)
        self.stochastic = batch_size < objective.examples

    @lazy
    def smoothness(self) -> float:
        """The curvature that a step must respect: L itself for a full batch, where L exists."""
        objective, m, n = self._objective, self._batch_size, self._objective.examples
        if not isinstance(objective, FitObjective):
            return smoothness(objective) or self._formula_curvature() or self._kink_curvature()
        if not objective.smooth:
            return objective.l2 + self._kink_curvature()
        steepest = objective.loss.max_curvature or self._loss_curvature_at_start(objective)
        ridge = np.diag(objective.l2 * objective.penalized)
        whole = largest_curvature(objective.scale * steepest * objective.train.gram + ridge)
        if not self.stochastic:
            return whole
        longest_row = np.einsum("ij,ij->i", objective.rows, objective.rows).max()
        single = n * objective.scale * steepest * longest_row + objective.l2
        # The expected smoothness of a batch (Gower et al. 2019), doubled to calm the noise.
        expected = (n * (m - 1) * whole + (n - m) * single) / (m * (n - 1))
        return 2 * expected * (1 if objective.mean else m / n)

    @lazy
    def distance(self) -> float:
        """Roughly how far the run has to go."""
        if not isinstance(self._objective, FitObjective):
            return max(norm(self._start), 1.0)
        return max(norm(self._guess - self._start), norm(self._guess) / 10) or 1.0

    @lazy
    def reach(self) -> float:
        """`distance` for steps whose length ignores curvature: the touchiest weight sets it."""
        objective = self._objective
        if not isinstance(objective, FitObjective) or not objective.examples:
            return self.distance
        x = objective.train.x
        scores = max(norm(x @ (self._guess - self._start)), norm(x @ self._guess) / 10)
        touchiest = math.sqrt(np.diag(objective.train.gram).max())
        return min(self.distance, 3 * scores / touchiest) if scores and touchiest else self.distance

    @lazy
    def _guess(self) -> Array:
        """A least-squares fit lies near most losses' minimisers. Margins are aimed at 2."""
        assert isinstance(self._objective, FitObjective)
        train = self._objective.train
        unit = np.where(train.column_peaks > 0, train.column_peaks, 1.0)
        gram = train.gram / unit / unit[:, None]
        if not np.isfinite(gram).all():
            return np.zeros_like(self._start)
        fitted = np.linalg.lstsq(gram, train.y @ train.x / unit)[0] / unit
        return fitted * (2 if self._objective.loss.on_margin else 1)

    def _kink_curvature(self) -> float:
        """What makes 1/L the subgradient method's step, distance / (slope · √steps)."""
        objective = self._objective
        if isinstance(objective, FitObjective):
            # A batch's subgradient is as long as its rows, whether or not they agree.
            row = math.sqrt(np.trace(objective.train.gram) / max(objective.examples, 1))
            slope = row * (1 if objective.mean else self._batch_size)
        else:
            slope = norm(objective.gradient(self._start)) or 1.0
        return slope * math.sqrt(self.steps) / self.reach

    def _loss_curvature_at_start(self, objective: FitObjective) -> float:
        return float(objective.loss.curvature(objective.arguments(self._start)).max(initial=1.0))

    def _formula_curvature(self) -> float:
        """The most curvature near the start, among the lower points that a descent can reach."""
        objective = self._objective
        offsets = np.random.default_rng(0).uniform(-1, 1, (96, objective.dimension))
        points = self._start + self.distance * offsets
        lower = points[objective.values(points) <= objective.value(self._start)]
        curvatures = [largest_curvature(objective.hessian(w)) for w in (self._start, *lower[:24])]
        most = max(filter(math.isfinite, curvatures), default=0.0)
        return most if objective.smooth else most + self._kink_curvature()
