"""All that a solver may ask about its problem. Batches and step rules are settled here."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np

from gdviz.common.arrays import Array, Indices, norms
from gdviz.common.lazy import lazy
from gdviz.models.model import Pull
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.objective import Objective

Choose = Callable[["Oracle", Array, Array], float]  # a step rule: from w and a direction


@dataclass(eq=False)
class Oracle:
    """The `f` of a step function. For many runs at once, w has a row and α an entry for each."""

    objective: Objective
    rule: Choose
    alpha: float
    steps: int
    batch_size: int
    proximal: bool  # the solver deals with l1 itself, so it stays out of the gradient
    minimum: float
    clip: float | None = None
    warmup: int | None = None

    r: int = 0  # steps taken so far
    batch: Indices | None = None  # this step's examples; None is all of them
    memory: Any = None  # the step rule's own state
    # Recent full gradients with their points, by the point's id. None if points may be changed.
    known: dict[int, tuple[Array, Array]] | None = field(default_factory=dict)

    def __post_init__(self) -> None:
        objective = self.objective
        self.fit = cast(FitObjective, objective)  # for what only runs on data
        self.penalized = objective.penalized  # w̃ = f.penalized * w
        self.count, self.l1, self.last_step = objective.examples, objective.l1, self.alpha
        self._l1_slope = 0.0 if self.proximal else objective.l1

    def gradient(self, w: Array) -> Array:
        """The gradient on this step's batch."""
        if self.batch is None:
            g = self.full_gradient(w)
        else:
            slopes, pull = self.fit.batch_slopes(w, self.batch)
            g = pull(slopes) * self.example_weight()
            if self.objective.l2:
                ridge = self.objective.ridge
                g += (ridge if self.fit.mean else self.share() * ridge) * w
            if self._l1_slope:
                g += self.share() * self._l1_slope * self.penalized * np.sign(w)
        if not self.clip:
            return g
        self.note(unclipped=g, unclipped_norm=(length := norms(g)), clip=self.clip)
        return g * (self.clip / np.maximum(length, self.clip))[..., None]

    def full_gradient(self, w: Array) -> Array:
        """The gradient on every example. Line searches and the stopping test reuse it."""
        known, key = self.known, id(w)
        if known is None:
            g = self.objective.gradient(w)
        elif key in known:
            g = known[key][1]
        else:
            known[key] = w, (g := self.objective.gradient(w))
        return g + self._l1_slope * self.penalized * np.sign(w) if self._l1_slope else g

    def value(self, w: Array) -> float:
        return self.objective.value(w)

    def hessian(self, w: Array) -> Array:
        return self.objective.hessian(w)

    def step_size(self, w: Array, direction: Array) -> float:
        """How far to go from w along −direction, by the run's step rule."""
        step = self.rule(self, w, direction)
        if self.warmup and self.r + 1 < self.warmup:
            self.note(full_alpha=step, warmup=self.warmup)
            step = step * ((self.r + 1) / self.warmup)
        self.last_step = step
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
            vertex[..., held] = self.objective.constraint.vertex(g[..., held])
        return vertex

    @lazy
    def coordinate_smoothness(self) -> Array:
        """Lⱼ for each weight. Infinite where it is 0, so that a step of 1/Lⱼ is no move."""
        curvatures = cast(Array, self.objective.weight_curvatures)
        return np.where(curvatures > 0, curvatures, np.inf)

    def layers(self, w: Array) -> list[Array]:
        """Views of w as a matrix for each of the model's layers, with a row for each unit."""
        return [block.matrix(w) for block in self.fit.model.layout]

    def examples(self) -> Indices:
        """The indices of this step's examples."""
        return np.arange(self.count) if self.batch is None else self.batch

    def example(self) -> tuple[Array, float]:
        """The features and target of this step's one example."""
        index = self.examples()[0]
        return self.fit.train.x[index], self.fit.train.y[index]

    def slopes(self, w: Array) -> tuple[Array, Pull]:
        """The slopes of this step's examples, and the way from slopes to a summed gradient."""
        return self.fit.batch_slopes(w, self.examples())

    def starts_epoch(self) -> bool:
        return self.r % math.ceil(self.count / self.batch_size) == 0

    def example_weight(self) -> float:
        """What one example of the batch counts for in the batch's gradient."""
        return 1 / self.examples().shape[-1] if self.fit.mean else 1.0

    def share(self) -> float:
        """The fraction of the full gradient that the batch's gradient estimates."""
        if self.batch is None or self.fit.mean:
            return 1.0
        return self.batch.shape[-1] / self.count

    def landing(self, w: Array, step: float) -> Array:
        """Where a step of this size that reaches w really ends."""
        return self.prox(w, step) if self.proximal else self.objective.project(w)

    def promised_fall(self, w: Array, g: Array, trial: Array) -> float:
        """How much F would fall from w to `trial` if its smooth part were linear."""
        by_prox = self.l1 - self._l1_slope
        return max(g.dot(w - trial) + by_prox * self.penalized.dot(np.abs(w) - np.abs(trial)), 0.0)
