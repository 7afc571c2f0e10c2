"""A verdict, and the evidence that it is reached from."""

from dataclasses import dataclass
from typing import Literal

from gdviz.analysis.optimum import TIE
from gdviz.common.lazy import lazy
from gdviz.common.text import number
from gdviz.engine.trace import Trace
from gdviz.objectives.fit import FitObjective
from gdviz.scene.scene import Scene
from gdviz.theory.progress import Progress
from gdviz.theory.remedies import Remedies, Remedy
from gdviz.theory.scaling import Scaling
from gdviz.theory.stability import NEUTRAL, Stability, inertia, stability
from gdviz.theory.tuning import tuning

Kind = Literal[
    "diverging",
    "saddle",
    "converged",
    "no_minimizer",
    "oscillating",
    "noise_floor",
    "stalled",
    "converging",
]


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    headline: str
    text: str
    remedies: tuple[Remedy, ...] = ()

    @property
    def full_text(self) -> str:
        return f"{self.headline} {self.text}"


def said(kind: Kind, headline: str, text: str, *remedies: Remedy | None) -> Verdict:
    """A verdict with the first two of `remedies` that exist."""
    return Verdict(kind, headline, text.strip(), tuple(filter(None, remedies))[:2])


def apart(a: float, b: float, least: int = 3) -> tuple[str, str]:
    """Two numbers, with enough digits to tell them apart."""
    digits = next((n for n in range(least, 12) if number(a, n) != number(b, n)), least)
    return number(a, digits), number(b, digits)


class Case(Progress):
    """One ended run in its scene."""

    def __init__(self, scene: Scene, index: int, trace: Trace) -> None:
        super().__init__(trace)
        self.run, self.solver, self.alpha = (
            self.plan.run,
            self.plan.solver,
            self.plan.step_size,
        )
        self.fit = self.objective if isinstance(self.objective, FitObjective) else None
        self.remedies = Remedies(scene, index, self.plan)
        self.scaling = Scaling.of(scene.problem, self.plan.objective)
        self.shrink = self.run.parameters.get("shrink", 0.0)

    @lazy
    def linear(self) -> Stability | None:
        return stability(self.trace)

    @property
    def step_times_L(self) -> float | None:
        """α·L, for the runs to which it means something."""
        if inertia(self.plan) is None or self.run.rule_name != "constant":
            return None
        L = tuning(self.plan.analysis).L
        return L and self.alpha * L

    @property
    def memory(self) -> float:
        """The share of its last move that a run with momentum carries into the next."""
        motion = inertia(self.plan)
        return motion.carried if motion else self.run.parameters.get("beta1", 0.0)

    @property
    def must_settle(self) -> bool:
        """Theory says that its ripples die away, however slowly."""
        motion, product, objective = inertia(self.plan), self.step_times_L, self.objective
        if motion is None or product is None or self.run.parameters.get("beta") == 1:
            return False
        if self.linear:
            return True
        if not objective.convex or (objective.l1 and not self.solver.proximal):
            return False
        return product <= 1 + NEUTRAL if motion.look_ahead else not motion.carried and product < 2

    @property
    def goal(self) -> str:
        """Where the run is heading."""
        if self.target is not self.plan.analysis:
            return f"the minimum for L2 = {number(self.objective.l2)} (where shrink aims)"
        if self.objective.convex:
            return "the minimum"
        return "the best value found" if self.is_best(self.floor) else "a local minimum"

    def is_best(self, value: float | None) -> bool:
        """Whether the analysis has found nothing lower."""
        best = self.target.minimum
        if best is None or value is None:
            return False
        return value <= best + 1e3 * TIE * max(abs(best), 1e-3)
