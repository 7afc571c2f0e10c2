"""What a solver is, and the registry that selectors, files and tests are built from.

A solver is a function `step(f, w, *state, **parameters)`. It asks the oracle `f` for gradients and
a step size, and returns the next iterate, or a tuple of that and its new state. The defaults of its
positional arguments are the starting state; its keyword-only arguments are the user's parameters.
"""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, Literal, NamedTuple, TypeVar

from gdviz.common.errors import InputError, unknown
from gdviz.common.lazy import lazy
from gdviz.objectives.objective import Objective
from gdviz.solvers.scales import Scales
from gdviz.solvers.step_rules import STEP_RULES
from gdviz.solvers.trial import tried_step

Step = TypeVar("Step", bound=Callable[..., Any])
Need = Callable[[Objective], str | None]  # says what a solver needs and this objective lacks
# momentum: the share of the last move that is kept. shrink: w̃ is multiplied by 1 − shrink at each
# step. decay: by 1 − α·decay.
Role = Literal["momentum", "shrink", "decay"]


@dataclass(frozen=True)
class Parameter:
    """A solver's setting, with its bounds. A `log` slider spans from `log` up to `high`."""

    label: str
    low: float = 0.0
    high: float = 1.0
    log: float | None = None
    about: str = ""
    advanced: bool = False  # shown only under "More"
    role: Role | None = None  # what theory may take it for


@dataclass(frozen=True)
class Equation:
    """A line of an update rule: as typeset, and as arithmetic that this step's numbers go into.

    The arithmetic is an assignment in Python syntax. It may name `w`, `g`, `alpha`, `r`, the
    parameters, the state, whatever the solver notes, and `x_next` for the new value of `w` or of a
    state `x`. The line applies only `when` a named quantity is there and not zero, and
    not if that is so of any that `unless` names.
    """

    latex: str
    arithmetic: str = ""
    when: str = ""
    unless: str = ""

    def __post_init__(self) -> None:
        if self.arithmetic:
            assignment(self.arithmetic)


@cache
def assignment(arithmetic: str) -> tuple[str, ast.expr]:
    """The two sides of `name = expression`."""
    try:
        match ast.parse(arithmetic).body:
            case [ast.Assign(targets=[ast.Name(id=name)], value=expression)]:
                return name, expression
    except SyntaxError:
        pass
    raise InputError(f"an equation's arithmetic must read `name = expression`, not `{arithmetic}`")


class Inertia(NamedTuple):
    """The method is w ← w + carried·Δ − α∇F(w + look_ahead·Δ), where Δ is its last move."""

    carried: float = 0.0
    look_ahead: float = 0.0

    @property
    def edge(self) -> float:
        """The α·L above which a quadratic diverges: 2 without momentum."""
        return 2 * (1 + self.carried) / (1 + 2 * self.look_ahead)


def no_inertia(**_: float) -> Inertia:
    return Inertia()


def inverse_smoothness(scales: Scales, **_: float) -> float:
    return 1 / scales.smoothness


@dataclass(frozen=True)
class Solver:
    name: str
    step: Callable[..., Any]
    label: str
    short_label: str = ""  # beside a curve
    family: str = "Your own"
    rule: Sequence[Equation] = ()
    citation: str = ""
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    auto_step: Callable[..., float] | None = inverse_smoothness  # None: it has no step size
    step_rules: Sequence[str] = tuple(STEP_RULES)  # the first is the default
    batch_size: int | None = None  # the default; None is every example
    batches: Literal["any", "fixed"] = "any"
    needs: Sequence[Need] = ()
    inertia: Callable[..., Inertia] | None = None  # from its parameters; theory follows from it
    anneals: bool = False  # its steps shrink by themselves
    normalizes: bool = False  # it divides by the gradient's recent size
    second_order: bool = False  # it solves with the Hessian, so the data's units do not matter
    proximal: bool = False  # it deals with l1 and the constraint itself
    feasible_start: bool = False  # its start is projected onto the constraint
    full_pass_each_epoch: bool = False
    variance_reduced: bool = False  # its noise dies away without the step having to
    mistake_driven: bool = False  # it ignores the loss, and ends when no example is wrong
    vectorized: bool = (
        False  # its step takes a row of w, and of any parameter, for each of many runs
    )

    @property
    def built_in(self) -> bool:
        return str(self.step.__module__).startswith(f"{__package__}.")

    @property
    def defaults(self) -> dict[str, float]:
        return dict(self.step.__kwdefaults__ or {})

    @lazy
    def state_names(self) -> list[str]:
        arguments = list(inspect.signature(self.step).parameters.values())[2:]
        return [a.name for a in arguments if a.kind is a.POSITIONAL_OR_KEYWORD]

    def parameter_for(self, role: Role) -> str | None:
        """The name of the parameter that has this role, if one does."""
        return next((name for name, p in self.parameters.items() if p.role == role), None)

    def automatic_step(self, scales: Scales, **parameters: float) -> float:
        """`auto_step`, put to a trial where it could only guess at the curvature."""
        assert self.auto_step
        alpha = float(self.auto_step(scales, **parameters))
        if not scales.is_local or scales.stochastic or not self.inertia:
            return alpha
        step = partial(self.step, **parameters)
        return tried_step(scales, step, self.inertia(**parameters).edge, alpha)

    def objection(self, objective: Objective) -> str | None:
        """Why this solver makes no sense on `objective`, if it does not."""
        lack = next(filter(None, (need(objective) for need in self.needs)), None)
        return lack and f"{self.label} needs {lack}"


SOLVERS: dict[str, Solver] = {}

# A run's parameters share its entry in a scene file with these.
_RUN_FIELDS = {"solver", "step_size", "step_rule", "batch_size", "sampling", "label", "color"}


def solver(
    label: str, *, parameters: Mapping[str, Parameter] | None = None, **details: Any
) -> Callable[[Step], Step]:
    """Register a step function under its own name. `details` are the other fields of `Solver`."""

    def register(step: Step) -> Step:
        name, defaults = step.__name__, step.__kwdefaults__ or {}
        if name in SOLVERS and SOLVERS[name].built_in:
            raise InputError(f"`{name}` is a built-in solver; give the function another name")
        for argument in list(inspect.signature(step).parameters.values())[2:]:
            if argument.default is argument.empty:
                raise InputError(f"`{argument.name}` of solver `{name}` needs a default value")
        if taken := _RUN_FIELDS & defaults.keys():
            raise InputError(f"`{taken.pop()}` is a setting of every run; rename that parameter")
        described = {key: _loose_parameter(key, value) for key, value in defaults.items()}
        for key, parameter in (parameters or {}).items():
            if key not in defaults:
                raise unknown("keyword-only argument", key, defaults)
            described[key] = parameter
        details.setdefault("short_label", label)
        SOLVERS[name] = Solver(name, step, label, parameters=described, **details)
        return step

    return register


def _loose_parameter(name: str, default: float) -> Parameter:
    reach = 1.0 if abs(default) < 1 else 10.0 * abs(default)
    return Parameter(name, -reach if default < 0 else 0.0, reach)
