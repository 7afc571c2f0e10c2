"""All that a solver may ask about its problem. Batches and step rules are settled here."""

import math
from typing import Any, cast

import numpy as np

from gdviz.common.arrays import Array, Indices
from gdviz.common.lazy import lazy
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.objective import Objective
from gdviz.solvers.step_rules import Choose


class Oracle:
    """The `f` of a step function."""

    def __init__(
        self,
        objective: Objective,
        rule: Choose,
        alpha: float,
        steps: int,
        batch_size: int,
        proximal: bool,
        minimum: float,
    ) -> None:
        self.objective, self.rule, self.alpha, self.steps = objective, rule, alpha, steps
        self.batch_size, self.proximal, self.minimum = batch_size, proximal, minimum
        self.fit = cast(FitObjective, objective)  # for what only runs on data
        self.penalized = objective.penalized  # w̃ = f.penalized * w
        self.l1 = 0.0 if proximal else objective.l1  # the part that goes into the gradient
        self.r = 0  # steps taken so far
        self.batch: Indices | None = None  # this step's examples; None is all of them
        self.memory: Any = None  # the step rule's own state
        self.last_step = alpha
        self.known: dict[bytes, Array] = {}  # recent full gradients, by their point

    def gradient(self, w: Array) -> Array:
        """The gradient on this step's batch."""
        if self.batch is None:
            return self.full_gradient(w)
        slopes, rows = self.fit.batch_slopes(w, self.batch)
        g = slopes.dot(rows) * self.example_weight()
        if self.objective.l2:
            g += self.share() * self.objective.l2 * self.penalized * w
        if self.l1:
            g += self.share() * self.l1 * self.penalized * np.sign(w)
        return g

    def full_gradient(self, w: Array) -> Array:
        """The gradient on every example. Line searches and the stopping test reuse it."""
        point = w.tobytes()
        g = self.known.get(point)
        if g is None:
            g = self.known[point] = self.objective.gradient(w)
        return g + self.l1 * self.penalized * np.sign(w) if self.l1 else g

    def value(self, w: Array) -> float:
        return self.objective.value(w)

    def hessian(self, w: Array) -> Array:
        return self.objective.hessian(w)

    def step_size(self, w: Array, direction: Array) -> float:
        """How far to go from w along −direction, by the run's step rule."""
        self.last_step = step = self.rule(self, w, direction)
        return step

    def note(self, **quantities: Any) -> None:
        """Name intermediates for the arrows and "This step". Only a replay listens."""

    def prox(self, w: Array, step: float) -> Array:
        """Soft-threshold for the l1 penalty, then project onto the constraint."""
        return self.objective.prox(w, step * self.share())

    def vertex(self, g: Array) -> Array:
        """The constraint's extreme point that lies furthest along −g; 0 for a free intercept."""
        vertex, held = np.zeros_like(g), self.penalized > 0
        if self.objective.constraint is not None:
            vertex[held] = self.objective.constraint.vertex(g[held])
        return vertex

    @lazy
    def coordinate_smoothness(self) -> Array:
        """Lⱼ for each weight. Infinite where it is 0, so that a step of 1/Lⱼ is no move."""
        diagonal = np.diag(cast(Array, self.objective.curvature_bound()))
        return np.where(diagonal > 0, diagonal, np.inf)

    def examples(self) -> Indices:
        """The indices of this step's examples."""
        return np.arange(self.objective.examples) if self.batch is None else self.batch

    def example(self) -> tuple[Array, float]:
        """The features and target of this step's one example."""
        index = self.examples()[0]
        return self.fit.train.x[index], self.fit.train.y[index]

    def slopes(self, w: Array) -> tuple[Array, Array]:
        """Slopes and rows for this step's examples: each one's loss has gradient slope × row."""
        return self.fit.batch_slopes(w, self.examples())

    def starts_epoch(self) -> bool:
        return self.r % math.ceil(self.objective.examples / self.batch_size) == 0

    def example_weight(self) -> float:
        """What one example of the batch counts for in the batch's gradient."""
        return 1 / len(self.examples()) if self.fit.mean else 1.0

    def share(self) -> float:
        """The fraction of the full gradient that the batch's gradient estimates."""
        if self.batch is None or self.fit.mean:
            return 1.0
        return len(self.batch) / self.objective.examples

    def landing(self, w: Array, step: float) -> Array:
        """Where a step of this size that reaches w really ends."""
        return self.prox(w, step) if self.proximal else self.objective.project(w)

    def promised_fall(self, w: Array, g: Array, trial: Array) -> float:
        """How much F would fall from w to `trial` if its smooth part were linear."""
        by_prox = self.objective.l1 - self.l1
        return max(g.dot(w - trial) + by_prox * self.penalized.dot(np.abs(w) - np.abs(trial)), 0.0)
