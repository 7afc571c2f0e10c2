"""The analysis and the theory, read out on a worker so that the window computes nothing."""

import numpy as np

from gdviz.analysis.facts import Analysis
from gdviz.analysis.optimum import tie
from gdviz.engine.plan import RunPlan
from gdviz.theory.tuning import describe_curvature, parameter_marks, step_marks

Marks = list[tuple[str, float]]


class Facts:
    """The analysis, read out in full."""

    def __init__(self, analysis: Analysis) -> None:
        self.separation, self.has_minimizer = analysis.separation, analysis.has_minimizer
        self.minimizer, self.coefficients = analysis.minimizer, analysis.coefficients
        self.minimum, self.infimum = analysis.minimum, analysis.infimum
        self.exact, self.unique = analysis.exact, analysis.unique
        self.local_minima, self.L = analysis.local_minima, analysis.L
        self.tied = int(self.minimizer is not None)  # how many of the local minima are the best
        if self.minimum is not None and not self.exact:
            with np.errstate(all="ignore"):
                values = analysis.objective.values(self.local_minima)
            self.tied = max(int(np.count_nonzero(values <= self.minimum + tie(self.minimum))), 1)


class Guidance:
    """For one run: where its sliders have marks, and where it aims if not at the minimiser."""

    def __init__(self, plan: RunPlan) -> None:
        self.marks: dict[str, Marks] = {"step_size": step_marks(plan)}
        self.marks |= {name: parameter_marks(plan, name) for name in plan.run.parameters}
        edges = (step for name, step in self.marks["step_size"] if name in ("2/L", "limit"))
        self.safe_step = next(edges, None)
        self.aim = None if plan.target is plan.analysis else plan.target.minimizer


class Curvature:
    def __init__(self, analysis: Analysis) -> None:
        self.rows = describe_curvature(analysis)
