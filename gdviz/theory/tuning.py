"""What a problem's curvature says about the step size and the momentum."""

import math

import numpy as np

from gdviz.analysis.facts import Analysis
from gdviz.common.arrays import EPSILON
from gdviz.common.lazy import lazy
from gdviz.common.text import number
from gdviz.engine.plan import RunPlan
from gdviz.theory.stability import inertia

SliderMark = tuple[str, float]


class Tuning:
    """Each is None where it does not exist. Only the local curvatures need the minimiser."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.mu = analysis, analysis.mu
        self.L = analysis.L if analysis.L and math.isfinite(analysis.L) else None
        ratio = self.L / self.mu if self.L and self.mu else math.inf
        self.kappa = max(ratio, 1.0) if math.isfinite(ratio) else None

    @property
    def accelerated_rate(self) -> float | None:
        """q = (√κ − 1)/(√κ + 1), which is also Nesterov's β."""
        return self.kappa and (math.sqrt(self.kappa) - 1) / (math.sqrt(self.kappa) + 1)

    @property
    def best_step(self) -> float | None:
        """The constant step with the fastest rate on a quadratic."""
        if not (self.L and self.mu and self.kappa and self.analysis.objective.quadratic):
            return None
        return 2 / (self.L + self.mu)

    @property
    def best_momentum(self) -> tuple[float, float] | None:
        """The heavy ball's fastest step size and β on a quadratic."""
        if not (self.L and self.mu and self.best_step):
            return None
        return 4 / (math.sqrt(self.L) + math.sqrt(self.mu)) ** 2, (self.accelerated_rate or 0) ** 2

    @lazy
    def local_curvatures(self) -> tuple[float, float] | None:
        """The least and the most curvature at the minimiser."""
        objective = self.analysis.objective
        if not objective.smooth or not objective.examples or self.analysis.minimizer is None:
            return None
        with np.errstate(all="ignore"):
            hessian = objective.hessian(self.analysis.minimizer)
        if not np.isfinite(hessian).all():
            return None
        least, most = np.linalg.eigvalsh(hessian)[[0, -1]].tolist()
        return (least if abs(least) > 16 * EPSILON * abs(most) else 0.0), most


def step_marks(plan: RunPlan) -> list[SliderMark]:
    """The step sizes that mean something to this run, smallest first."""
    tuning, motion, run = Tuning(plan.analysis), inertia(plan), plan.run
    if motion is None or tuning.L is None or (run.rule.full_batch and run.rule_name != "silver"):
        return []
    marks = [("1/L", 1 / tuning.L)]
    if run.rule_name != "constant" or run.value_for("shrink"):
        return marks
    if not any(motion):
        marks.append(("2/L", 2 / tuning.L))
    elif plan.objective.quadratic:
        marks.append(("limit", motion.edge / tuning.L))
    if tuning.best_step and tuning.best_momentum and not motion.look_ahead:
        # The step of the best pair is also the best for any larger β, but not for a smaller one.
        marks.append(
            ("best", min((1 + motion.carried) * tuning.best_step, tuning.best_momentum[0]))
        )
    # Where κ = 1 the best step is 1/L, and one mark will do.
    distinct = [marks[0], *(m for m in marks[1:] if not math.isclose(m[1], marks[0][1]))]
    return sorted(distinct, key=lambda mark: mark[1])


def parameter_marks(plan: RunPlan, name: str) -> list[SliderMark]:
    """The values of one of the solver's parameters that mean something at this run's step."""
    tuning, shape = Tuning(plan.analysis), plan.solver.inertia
    if name != plan.solver.parameter_for("momentum") or shape is None:
        return []
    if plan.stochastic or plan.run.rule_name != "constant" or not (tuning.L and tuning.mu):
        return []
    flat, steep = (math.sqrt(plan.step_size * c) for c in (tuning.mu, tuning.L))
    if shape(**plan.run.parameters | {name: 1.0}).look_ahead:
        label = "best" if plan.objective.quadratic else "theory"
        return [(label, max(1 - flat, 0) / (1 + flat))] if steep <= 1 + 1e-9 else []
    # The least β at which both the flattest and the steepest direction ring, and so fade as √β.
    best = max(abs(1 - flat), abs(1 - steep))
    return [("best", best**2)] if tuning.best_momentum and best < 1 else []


def describe_curvature(analysis: Analysis) -> list[tuple[str, str]]:
    """Labels and values for a small panel."""
    tuning, objective = Tuning(analysis), analysis.objective
    no_L = "no bound known" if objective.smooth else "none: it has a kink"
    no_mu = "lost in rounding" if objective.convex else "not known to be convex"
    rows = [
        ("smoothness L", no_L if analysis.L is None else number(analysis.L)),
        ("strong convexity μ", no_mu if tuning.mu is None else number(tuning.mu)),
    ]
    if tuning.L and tuning.mu is not None:
        rows.append(("condition number κ", number(tuning.kappa or math.inf)))
    if tuning.best_step and tuning.best_momentum:
        step, beta = tuning.best_momentum
        rows.append(("best step", number(tuning.best_step)))
        rows.append(("best momentum", f"α = {number(step)}, β = {number(beta)}"))
    if not objective.quadratic and tuning.local_curvatures:
        least, most = tuning.local_curvatures
        span = number(most) if objective.dimension == 1 else f"{number(least)} to {number(most)}"
        rows.append((f"local curvature at {'w*' if analysis.exact else 'lowest known'}", span))
        if least > 0 and objective.dimension > 1:
            rows.append(("local κ", number(most / least)))
    return rows
