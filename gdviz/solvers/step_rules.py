"""How long each step is: schedules, and rules that look at the objective.

Each gives the step for a move from w to w − step · direction. `f.alpha` is the run's step size α.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array
from gdviz.solvers.oracle import Choose, Oracle


@dataclass(frozen=True)
class StepRule:
    label: str
    latex: str
    arithmetic: str  # for α, as in an `Equation`; `alpha0` is the run's step size
    choose: Choose
    full_batch: bool = False
    decays: bool = False
    uses_minimum: bool = False  # F* then takes the place of α
    vectorized: bool = True  # it serves many runs at once


STEP_RULES: dict[str, StepRule] = {}


def _rule(
    label: str, latex: str, arithmetic: str = "", **traits: bool
) -> Callable[[Choose], Choose]:
    def register(choose: Choose) -> Choose:
        STEP_RULES[choose.__name__] = StepRule(label, latex, arithmetic, choose, **traits)
        return choose

    return register


@_rule("Constant", "")
def constant(f: Oracle, w: Array, direction: Array) -> float:
    return f.alpha


@_rule("Decay as 1/r", r"\alpha = \alpha_0 / (r + 1)", "alpha0 / (r + 1)", decays=True)
def inverse(f: Oracle, w: Array, direction: Array) -> float:
    return f.alpha / (f.r + 1)


@_rule("Decay as 1/√r", r"\alpha = \alpha_0 / \sqrt{r + 1}", "alpha0 / sqrt(r + 1)", decays=True)
def inverse_sqrt(f: Oracle, w: Array, direction: Array) -> float:
    return f.alpha / math.sqrt(f.r + 1)


@_rule(
    "Cosine decay",
    r"\alpha = \alpha_0 (1 + \cos(\pi r / T)) / 2",
    "alpha0 * (1 + cos(pi * r / steps)) / 2",
    decays=True,
)
def cosine(f: Oracle, w: Array, direction: Array) -> float:
    return f.alpha * (1 + math.cos(math.pi * f.r / max(f.steps, 1))) / 2


@_rule(
    "Backtracking",
    r"\text{halve } \alpha_0 \text{ until } F \text{ falls}",
    "alpha0 / 2**halvings",
    full_batch=True,
    vectorized=False,
)
def backtracking(f: Oracle, w: Array, direction: Array) -> float:
    """Halve until F falls by a small share of what its slope promises (Armijo 1966)."""
    step, value, g = f.alpha, f.value(w), f.full_gradient(w)
    rejected = []
    for _ in range(200):
        trial = f.landing(w - step * direction, step)
        if f.value(trial) <= value - 1e-4 * f.promised_fall(w, g, trial):
            break
        rejected.append(trial)
        step /= 2
    f.note(rejected=rejected, halvings=len(rejected))
    return step


@_rule(
    "Exact line search",
    r"\alpha \text{ minimises } F \text{ along the line}",
    full_batch=True,
    vectorized=False,
)
def exact(f: Oracle, w: Array, direction: Array) -> float:
    """Bracket the zero of the slope along the line, then close in by the Illinois method."""
    ceiling = f.value(w) + 1e-12 * abs(f.value(w))

    def slope(step: float) -> float:
        point = w - step * direction  # a higher or undefined point counts as far too far
        return -direction.dot(f.full_gradient(point)) if f.value(point) <= ceiling else math.inf

    first = -direction.dot(f.full_gradient(w))
    if not first < 0:
        return 0.0
    low, at_low, high, at_high = 0.0, first, f.alpha, slope(f.alpha)
    while at_high < 1e-12 * first and high < 1e18 * f.alpha:
        low, at_low, high, at_high = high, at_high, 2 * high, slope(2 * high)
    if at_high <= -1e-12 * first:
        return high
    moved = ""
    for _ in range(100):
        share = at_low / (at_low - at_high) if math.isfinite(at_high) else 0.5
        step = low + share * (high - low)
        at_step = slope(step)
        touching = (high - low) * np.abs(direction) <= 2 * np.spacing(np.abs(w))
        if abs(at_step) <= -1e-12 * first or touching.all():
            return step if math.isfinite(at_step) else low
        if at_step < 0:
            low, at_low, at_high, moved = step, at_step, at_high / (1 + (moved == "low")), "low"
        else:
            high, at_high, at_low, moved = step, at_step, at_low / (1 + (moved == "high")), "high"
    return low


@_rule(
    "Barzilai–Borwein",
    r"\alpha = \Delta w \cdot \Delta w \,/\, \Delta w \cdot \Delta g",
    "(dw @ dw) / (dw @ dg)",
    full_batch=True,
    vectorized=False,
)
def barzilai_borwein(f: Oracle, w: Array, direction: Array) -> float:
    """The inverse of the curvature that the last step met (Barzilai and Borwein 1988)."""
    g = f.full_gradient(w)
    (w_before, g_before), f.memory = f.memory or (w, g), (w, g)
    dw, dg = w - w_before, g - g_before
    if not dw.dot(dg) > 0:
        return f.alpha
    f.note(dw=dw, dg=dg)
    return dw.dot(dw) / dw.dot(dg)


@_rule(
    "Polyak",
    r"\alpha = (F - F^*) / \|g\|^2",
    "(F - F_best) / norm(g)**2",
    full_batch=True,
    uses_minimum=True,
    vectorized=False,
)
def polyak(f: Oracle, w: Array, direction: Array) -> float:
    g, value = f.full_gradient(w), f.value(w)
    if not (g.dot(g) > 0 and value > f.minimum):
        return 0.0
    f.note(F=value, F_best=f.minimum)
    return (value - f.minimum) / g.dot(g)


@_rule(
    "Silver steps",
    r"\alpha = \alpha_0 (1 + \rho^{\nu(r + 1) - 1})",
    "alpha0 * (1 + (1 + sqrt(2))**(twos - 1))",
    full_batch=True,
)
def silver(f: Oracle, w: Array, direction: Array) -> float:
    """Mostly short steps, with ever rarer long ones (Altschuler and Parrilo 2023)."""
    twos = ((f.r + 1) & -(f.r + 1)).bit_length() - 1  # factors of 2 in r + 1
    f.note(twos=twos)
    return f.alpha * (1 + (1 + math.sqrt(2)) ** (twos - 1))


SCHEDULES = tuple(name for name, rule in STEP_RULES.items() if not rule.full_batch)
