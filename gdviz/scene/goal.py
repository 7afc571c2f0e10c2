"""A challenge that a scene sets, and which edits may be made to meet it."""

import hashlib
from typing import TYPE_CHECKING, Any

from gdviz.common.errors import InputError
from gdviz.common.record import Finite, Record
from gdviz.scene.view import Measure

if TYPE_CHECKING:
    from gdviz.scene.scene import Scene
    from gdviz.solvers.contract import Role

# What each kept control may change in a problem. Its other fields are the part "problem".
_PROBLEM_PARTS = {
    "data": ("data", "generator", "formula", "quadratic"),
    "loss": ("loss", "huber_delta"),
    **{name: (name,) for name in ("l2", "l1", "degree", "standardize", "constraint", "model")},
}
TESTABLE = "loss", "accuracy"
_ROLES: "tuple[Role, ...]" = ("momentum", "shrink")  # a run's settings that are parts of their own
_ALSO_FREES = {"runs": ("step", *_ROLES), "l2": ("shrink",)}  # λ may be written outside α
PART_NAMES = {
    "data": "the data or function",
    "loss": "the loss",
    "l2": "the L2 penalty",
    "l1": "the L1 penalty",
    "degree": "the degree",
    "standardize": "the scaling",
    "constraint": "the constraint",
    "model": "the model",
    "problem": "the problem",
    "solvers": "the choice of solvers",
    "step": "a step size",
    "momentum": "a run's momentum",
    "shrink": "λ outside α",
    "runs": "a run's setting",
    "start": "the start",
    "steps": "the number of steps",
    "seed": "the seed",
}


class Goal(Record, frozen=True, omit_defaults=True):
    """`Goal("gap", below=1e-6)`: some run must get there within the scene's steps."""

    measure: Measure
    below: Finite | None = None
    above: Finite | None = None
    test: bool = False  # measured on the held-out rows
    # A digest of each part of the scene as it was when the goal was set. The scene fills it in.
    set_on: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.below is None) == (self.above is None):
            raise InputError("a goal needs either `below` or `above`")
        if self.test and self.measure not in TESTABLE:
            raise InputError("only a goal for the `loss` or the `accuracy` can have `test`")

    @property
    def value(self) -> float:
        return self.below or self.above or 0.0

    def holds(self, values: Any) -> Any:
        return values > self.value if self.below is None else values < self.value

    def settled(self, scene: "Scene") -> "Goal":
        """Set on `scene`, unless it was set on another before."""
        if len(self.set_on) == len(PART_NAMES):
            return self
        return self.replace(set_on=tuple((_digests(scene) | dict(self.set_on)).items()))

    def departures(self, scene: "Scene") -> tuple[tuple[str, str], ...]:
        """Those of `set_on` that `scene` no longer matches."""
        now = _digests(scene)
        return tuple((part, was) for part, was in self.set_on if now.get(part, was) != was)

    def foul(self, scene: "Scene") -> str | None:
        """What was changed without a kept control, if anything was."""
        kept = scene.view.controls or ("step",)
        free = {*kept, *(part for control in kept for part in _ALSO_FREES.get(control, ()))}
        changed = (part for part, _ in self.departures(scene) if part not in free)
        return next((PART_NAMES[part] for part in changed), None)


def _digests(scene: "Scene") -> dict[str, str]:
    problem, runs = scene.problem, scene.runs
    fields = {name: getattr(problem, name) for name in problem.__struct_fields__}
    if scene.fit:
        fields["data"] = scene.fit.data.fingerprint
    parts: dict[str, Any] = {
        part: [fields.pop(name, None) for name in names] for part, names in _PROBLEM_PARTS.items()
    }
    parts |= {
        "problem": fields,
        "solvers": [
            (run.solver, run.rule_name, run.sampling, run.clip, run.warmup) for run in runs
        ],
        "step": [run.step_size for run in runs],
        "runs": [
            (run.batch_size, run.parameters | {run.definition.parameter_for(r): 0 for r in _ROLES})
            for run in runs
        ],
        **{str(role): [run.value_for(role) for run in runs] for role in _ROLES},
        # A higher degree adds weights, which start at zero.
        "start": [_nonzero(run.start or scene.start) for run in runs],
        "steps": (scene.steps, scene.clock, scene.tolerance),
        "seed": scene.seed,
    }
    return {
        part: hashlib.sha256(repr(parts[part]).encode()).hexdigest()[:12] for part in PART_NAMES
    }


def _nonzero(start: tuple[float, ...]) -> list[tuple[int, float]]:
    return [(place, value) for place, value in enumerate(start) if value]
