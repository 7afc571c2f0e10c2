"""One solver with its settings."""

from typing import Annotated, Any

import msgspec

from gdviz.common.errors import InputError, unknown
from gdviz.common.limits import MAX_RUNS
from gdviz.common.record import Count, Finite, Positive, conform
from gdviz.common.text import counted
from gdviz.objectives.objective import Objective
from gdviz.solvers import needs
from gdviz.solvers.contract import SOLVERS, Role, Solver
from gdviz.solvers.sampling import SAMPLINGS
from gdviz.solvers.step_rules import STEP_RULES, StepRule

_FIELDS: dict[str, Any] = {
    "step_size": Positive,
    "step_rule": str,
    "batch_size": Count,
    "sampling": str,
    "label": Annotated[str, msgspec.Meta(max_length=80)],
    "color": Annotated[int, msgspec.Meta(ge=0, lt=MAX_RUNS)],
    "start": tuple[Finite, ...],
    "clip": Positive,
    "warmup": Count,
}


class Run:
    """`Run("momentum", step_size=0.1, beta=0.8)`. A setting left out, or None, takes its default.

    The default step size is automatic. `color` is a place in the palette.
    """

    solver: str
    step_size: float | None
    step_rule: str | None
    batch_size: int | None
    sampling: str | None
    label: str | None
    color: int | None
    start: tuple[float, ...] | None  # in place of the scene's
    clip: float | None  # the longest gradient that the solver sees
    warmup: int | None  # the steps over which the step size rises from 0
    own_parameters: tuple[tuple[str, float], ...]

    def __init__(self, /, solver: str = "gd", **settings: Any) -> None:
        if conform("solver", solver, str) not in SOLVERS:
            raise unknown("solver", solver, SOLVERS)
        definition = SOLVERS[solver]
        kinds = _FIELDS | {
            name: Annotated[float, msgspec.Meta(ge=parameter.low, le=parameter.high)]
            for name, parameter in definition.parameters.items()
        }
        for name in settings.keys() - kinds.keys():
            raise unknown(f"field of a `{solver}` run:", name, kinds)
        given = {k: conform(k, v, kinds[k]) for k, v in settings.items() if v is not None}
        own = {name: given.pop(name) for name in definition.parameters if name in given}
        vars(self).update({name: given.get(name) for name in _FIELDS}, solver=solver)
        vars(self)["own_parameters"] = tuple(sorted(own.items()))
        self._require_settings_apply()

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Run cannot be changed; `replace` makes a changed copy")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Run) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"Run({', '.join(f'{key}={value!r}' for key, value in self.settings.items())})"

    @property
    def settings(self) -> dict[str, Any]:
        """What was set, as a scene file holds it."""
        given = {name: getattr(self, name) for name in _FIELDS} | dict(self.own_parameters)
        return {"solver": self.solver} | {k: v for k, v in given.items() if v is not None}

    def replace(self, **changes: Any) -> "Run":
        return Run(**self.settings | changes)

    @property
    def definition(self) -> Solver:
        return SOLVERS[self.solver]

    @property
    def name(self) -> str:
        return self.label or self.definition.short_label

    @property
    def parameters(self) -> dict[str, float]:
        return self.definition.defaults | dict(self.own_parameters)

    def value_for(self, role: Role) -> float:
        """The parameter that has this role, or 0 if the solver has none."""
        return self.parameters.get(self.definition.parameter_for(role) or "", 0.0)

    @property
    def rule_name(self) -> str:
        return self.step_rule or next(iter(self.definition.step_rules), "constant")

    @property
    def rule(self) -> StepRule:
        return STEP_RULES[self.rule_name]

    @property
    def has_step_size(self) -> bool:
        return self.definition.auto_step is not None and not self.rule.uses_minimum

    @property
    def computation(self) -> tuple[Any, ...]:
        """All that this run's iterates depend on: not its name or colour."""
        step = self.definition.step, self.step_size, self.rule_name
        extras = self.start, self.clip, self.warmup
        return *step, self.batch_size, self.sampling, self.own_parameters, *extras

    def batch_on(self, examples: int) -> int:
        """How many examples a step sees, out of that many."""
        return min(self.batch_size or self.definition.batch_size or examples, examples)

    def objection(self, objective: Objective) -> str | None:
        """Why this run makes no sense on `objective`, if it does not."""
        if reason := self.definition.objection(objective):
            return reason
        if self.start is not None and (reason := start_objection(self.start, objective)):
            return reason
        if self.batch_size and (lack := needs.data(objective)):
            return f"`batch_size` needs {lack}"
        if self.rule.full_batch and self.batch_on(objective.examples) < objective.examples:
            return f"the step rule `{self.rule_name}` needs a full batch"
        if self.rule.uses_minimum and not objective.convex:
            return f"the step rule `{self.rule_name}` needs a known minimum, so a convex problem"
        return None

    def _require_settings_apply(self) -> None:
        definition, name = self.definition, f"`{self.solver}`"
        if self.step_rule is not None and self.step_rule not in STEP_RULES:
            raise unknown("`step_rule`", self.step_rule, STEP_RULES)
        if self.sampling is not None and self.sampling not in SAMPLINGS:
            raise unknown("`sampling`", self.sampling, SAMPLINGS)
        for setting in ("step_size", "warmup"):
            if getattr(self, setting) and definition.auto_step is None:
                raise InputError(f"{name} chooses its own steps and takes no `{setting}`")
        if self.clip and definition.mistake_driven:
            raise InputError(f"{name} takes no gradient, so it has none to `clip`")
        allowed = definition.step_rules or ["constant"]
        if self.rule_name not in allowed:
            raise InputError(
                f"{name} cannot use the `step_rule` {self.step_rule}; it takes {', '.join(allowed)}"
            )
        if definition.batches == "fixed" and self.batch_size not in (None, definition.batch_size):
            sees = "one example" if definition.batch_size else "every example"
            raise InputError(f"{name} sees {sees} at each step and takes no `batch_size`")


def start_objection(start: tuple[float, ...], objective: Objective) -> str | None:
    if len(start) == objective.dimension:
        return None
    weights = counted(objective.dimension, "weight")
    return f"`start` has {counted(len(start), 'number')}, but this problem has {weights}"
