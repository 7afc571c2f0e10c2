"""The textbook convergence bounds, each beside its conditions and its source."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdviz.common.arrays import EPSILON, Array, Indices, blocks, norm, norms
from gdviz.common.lazy import lazy
from gdviz.common.text import number
from gdviz.engine.plan import RunPlan
from gdviz.theory.tuning import Tuning

_SAME = 1e-9  # how nearly a setting must equal the value that a theorem asks for


class _Setting:
    """The symbols of the theorems. The conditions see to it that those which are read exist."""

    def __init__(self, plan: RunPlan) -> None:
        self.plan, self.objective, self.tuning = plan, plan.objective, Tuning(plan.analysis)
        self.L, self.mu = self.tuning.L or math.nan, self.tuning.mu or 0.0
        self.kappa, self.q = self.tuning.kappa or math.inf, self.tuning.accelerated_rate or 0.0
        self.alpha, self.beta = plan.step_size, plan.run.value_for("momentum")

    @lazy
    def minimizer(self) -> Array:
        assert self.plan.analysis.minimizer is not None
        return self.plan.analysis.minimizer

    @lazy
    def R(self) -> np.float64:  # so that its square overflows without raising
        return np.float64(norm(self.plan.start - self.minimizer))

    @lazy
    def first_gap(self) -> float:
        return self.objective.value(self.plan.start) - self.objective.value(self.minimizer)

    @lazy
    def M(self) -> np.float64:
        """No subgradient is longer."""
        fit = self.objective.linear
        assert fit
        lengths = sum(norms(fit.rows[some]).sum() for some in blocks(fit.examples, 20_000))
        return np.float64(fit.scale * lengths + fit.l1 * math.sqrt(fit.dimension))

    @lazy
    def rounding(self) -> dict[str, float]:
        """By measure: how near float64 can be trusted to get. Theorems ignore rounding."""
        reach = 64 * EPSILON * (norm(self.minimizer) + self.R)
        distance = reach * min(self.kappa, 1e8)
        values = abs(self.objective.value(self.minimizer)) + abs(self.first_gap)
        bowl = np.nan_to_num(self.L * reach * distance)
        return {"distance": float(distance), "gap": float(64 * EPSILON * values + bowl)}


Condition = Callable[[_Setting], str | None]  # gives what is needed and lacking


@dataclass(frozen=True)
class _Theorem:
    name: str
    solvers: Sequence[str]
    conditions: Sequence[Condition]
    value: Callable[[_Setting, Array], Array]
    measure: Literal["gap", "distance"] = "gap"
    step_rule: str = "constant"
    for_kinks: bool = False


class Bound:
    def __init__(self, theorem: _Theorem, setting: _Setting) -> None:
        self._value, self._setting = theorem.value, setting
        self.name, self.measure = theorem.name, theorem.measure
        self.markers = theorem.step_rule != "constant"  # it speaks of single steps, not of a line
        self.best_so_far = theorem.for_kinks  # it bounds the lowest gap up to each step
        self.failure = _failure(theorem, setting)  # the first condition that does not hold

    @np.errstate(all="ignore")
    def at(self, steps: Indices) -> Array:
        """NaN where it says nothing: at the start, below rounding, or if a condition fails."""
        r = np.asarray(steps, dtype=float)
        if self.failure:
            return np.full(r.shape, np.nan)
        values = self._value(self._setting, r)
        speaks = (r >= 1) & (values > self._setting.rounding[self.measure]) & np.isfinite(values)
        return np.where(speaks, values, np.nan)

    def marked_steps(self, last: int) -> Indices:
        """The steps up to `last` that have a marker, which a thinned axis could miss."""
        return 2 ** np.arange(1, (last + 1).bit_length() if self.markers else 1) - 1


def _needs(what: str, holds: Callable[[_Setting], object]) -> Condition:
    return lambda s: None if holds(s) else what


def _equals(symbol: str, wanted: Callable[[_Setting], tuple[float, float]]) -> Condition:
    def condition(s: _Setting) -> str | None:
        given, value = wanted(s)
        same = math.isclose(given, value, rel_tol=_SAME)
        return None if same else f"{symbol} = {number(value)}"

    return condition


_ALWAYS = (
    _needs("some points", lambda s: s.objective.examples),
    _needs("a full batch", lambda s: not s.plan.stochastic),
    _needs("a convex objective", lambda s: s.objective.convex),
    _needs("shrink = 0", lambda s: not s.plan.run.value_for("shrink")),
    _needs("no clipping or warm-up", lambda s: not (s.plan.run.clip or s.plan.run.warmup)),
)
_HAS_L = _needs("a smoothness L", lambda s: s.tuning.L)
_SMOOTH = (
    _HAS_L,
    _needs("a smooth objective, so no L1", lambda s: not s.objective.l1),
    _needs("a problem with no constraint", lambda s: s.objective.constraint is None),
)
_STRONGLY_CONVEX = _needs("μ > 0", lambda s: s.tuning.kappa)
_CONTRACTS = _STRONGLY_CONVEX, _needs("α < 2/L", lambda s: s.alpha * s.L < 2)
_AT_1_OVER_L = _equals("α = 1/L", lambda s: (s.alpha, 1 / s.L))
_PROXIMAL = _HAS_L, _AT_1_OVER_L
_PLAIN = ("gd", "sgd", "minibatch")


def _contraction(s: _Setting, r: Array) -> Array:
    return max(abs(1 - s.alpha * s.L), abs(1 - s.alpha * s.mu)) ** r * s.R


def _silver(s: _Setting, r: Array) -> Array:
    k = np.log2(r + 1)
    value = s.L * s.R**2 / (1 + np.sqrt(4 * (1 + math.sqrt(2)) ** (2 * k) - 3))
    return np.where(k == k.round(), value, np.nan)


_THEOREMS = (
    _Theorem(  # Drori and Teboulle 2014
        "1/r bound",
        _PLAIN,
        [*_SMOOTH, _needs("α ≤ 1/L", lambda s: s.alpha * s.L <= 1 + _SAME)],
        lambda s, r: s.L * s.R**2 / (4 * r * s.L * s.alpha + 2),
    ),
    # Taylor, Hendrickx and Glineur 2018
    _Theorem("linear rate", _PLAIN, [*_SMOOTH, *_CONTRACTS], _contraction, "distance"),
    # Beck and Teboulle 2009
    _Theorem("ISTA 1/r bound", ["ista"], _PROXIMAL, lambda s, r: s.L * s.R**2 / (2 * r)),
    _Theorem("FISTA 1/r² bound", ["fista"], _PROXIMAL, lambda s, r: 2 * s.L * (s.R / (r + 1)) ** 2),
    # Taylor, Hendrickx and Glineur 2018
    _Theorem("linear rate", ["ista"], [_HAS_L, *_CONTRACTS], _contraction, "distance"),
    _Theorem(  # d'Aspremont, Scieur and Taylor 2021
        "Nesterov rate",
        ["nesterov"],
        [*_SMOOTH, _STRONGLY_CONVEX, _AT_1_OVER_L, _equals("β", lambda s: (s.beta, s.q))],
        lambda s, r: (1 - 1 / math.sqrt(s.kappa)) ** r * (s.first_gap + s.mu * s.R**2 / 2),
    ),
    _Theorem(  # Polyak 1964
        "heavy-ball rate",
        ["momentum"],
        [
            _needs("a quadratic", lambda s: s.objective.quadratic),
            *_SMOOTH,
            _STRONGLY_CONVEX,
            _equals("the best α", lambda s: (s.alpha, (1 + s.q) ** 2 / s.L)),
            _equals("the best β", lambda s: (s.beta, s.q**2)),
        ],
        lambda s, r: (1 + r * (1 + s.q)) * s.q**r * s.R,
        "distance",
    ),
    _Theorem(
        "subgradient bound",
        _PLAIN,
        [
            _needs("absolute or hinge loss", lambda s: s.objective.linear),
            _needs("L2 = 0", lambda s: not s.objective.l2),
        ],
        lambda s, r: s.R**2 / (2 * s.alpha * (r + 1)) + s.alpha * s.M**2 / 2,
        for_kinks=True,
    ),
    # Altschuler and Parrilo 2023
    _Theorem("silver bound", _PLAIN, [*_SMOOTH, _AT_1_OVER_L], _silver, step_rule="silver"),
)


@np.errstate(all="ignore")
def bounds_for(plan: RunPlan) -> tuple[Bound, ...]:
    """The bounds on this run's method, whether or not their conditions hold."""
    setting = _Setting(plan)
    return tuple(
        Bound(theorem, setting)
        for theorem in _THEOREMS
        if plan.run.solver in theorem.solvers
        and not (theorem.for_kinks and plan.objective.smooth)
        and theorem.step_rule in ("constant", plan.run.rule_name)
    )


def _failure(theorem: _Theorem, setting: _Setting) -> str | None:
    conditions = (
        *_ALWAYS,
        _needs("a constant step", lambda s: s.plan.run.rule_name == theorem.step_rule),
        *theorem.conditions,
        _needs("a minimiser", lambda s: s.plan.analysis.exact),  # last, as it is the slowest
    )
    lack = next(filter(None, (condition(setting) for condition in conditions)), None)
    return lack and f"needs {lack}"
