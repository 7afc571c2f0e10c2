"""The two places for ridge's λ: w ← w − α(g + λw), or w ← w − αg − λw."""

from gdviz.common.errors import InputError
from gdviz.scene.edits import with_problem
from gdviz.scene.run import Run
from gdviz.scene.scene import Scene


def can_go_outside(scene: Scene) -> bool:
    """Whether every run's solver can subtract λw itself."""
    return bool(scene.fit) and all(run.definition.parameter_for("shrink") for run in scene.runs)


def outside_lambda(scene: Scene) -> float | None:
    """The λ that all the runs subtract outside α, if the scene is written that way."""
    values = {dict(run.own_parameters).get(_shrink(run)) for run in scene.runs}
    return values.pop() if scene.fit and not scene.fit.l2 and len(values) == 1 else None


def with_lambda(scene: Scene, value: float, *, outside: bool | None = None) -> Scene:
    """Ridge with this λ, in the place where it is now unless `outside` is given."""
    was_outside = outside_lambda(scene) is not None
    outside = was_outside if outside is None else outside
    if outside and value > 1:
        raise InputError("outside α, λ multiplies w by 1 − λ, so it can be at most 1")
    if outside or was_outside:
        shrink = value if outside else None
        runs = tuple(run.replace(**{_shrink(run): shrink}) for run in scene.runs)
        scene = scene.replace(runs=runs)
    return with_problem(scene, l2=0.0 if outside else value)


def with_place(scene: Scene, outside: bool) -> Scene:
    value = outside_lambda(scene) or (scene.fit.l2 if scene.fit else 0.0)
    return with_lambda(scene, value, outside=outside)


def without_penalties(scene: Scene) -> Scene:
    return with_problem(with_lambda(scene, 0.0), l1=0.0)


def _shrink(run: Run) -> str:
    return run.definition.parameter_for("shrink") or ""
