"""Changes to a scene's network: the switch to one and back, its layers and its start."""

from collections import Counter
from typing import Any

import numpy as np

from gdviz.common.errors import InputError
from gdviz.common.limits import MAX_RUNS
from gdviz.scene.edits import (
    drawn_start,
    has_awkward_units,
    with_clock,
    with_problem,
    with_room_for_targets,
    with_run,
    with_view,
)
from gdviz.scene.problems import Linear, Network
from gdviz.scene.ridge import outside_lambda, with_lambda
from gdviz.scene.run import Run
from gdviz.scene.scene import Scene

_STEPS = 300
_MOST_IN_A_BATCH = 2000  # with more rows, a run on all of them could not follow a drag
_BATCH = 128
_MILD_L2 = 1e-3


def with_network(scene: Scene) -> Scene:
    """A network in place of the linear model, shown trained. Adam races the runs that suit it."""
    if not (fit := scene.fit) or fit.network:
        return scene
    # A penalty or constraint that was chosen for a few weights would hold a network's near zero.
    l2 = fit.l2 if fit.l2 <= _MILD_L2 else 0.0
    linear = with_clock(with_lambda(scene, l2, outside=False), "steps").replace(steps=_STEPS)
    scene = with_problem(
        linear,
        model=with_room_for_targets(Network((8, 8) if fit.data.width <= 2 else (16,)), fit.data),
        degree=1,
        intercept=True,
        standardize=fit.standardize or has_awkward_units(fit.data),
        l1=0.0,
        constraint=None,
    )
    pairs = zip(scene.runs, linear.runs, strict=True)
    suited = [run for run, was in pairs if run.solver == was.solver]
    batch = _BATCH if len(fit.data) > _MOST_IN_A_BATCH else None
    adam = next((run for run in suited if run.solver == "adam"), Run("adam", batch_size=batch))
    runs = adam, *(run for run in suited if run is not adam)
    scene = _for_other_model(scene.replace(runs=runs[:MAX_RUNS]))
    return with_view(scene, selected=0, playhead=_STEPS, speed=60.0, example=None)


def dropped(before: Scene, after: Scene) -> list[str]:
    """What `with_network` did not keep, in words."""
    if not (old := before.fit) or not (new := after.fit):
        return []
    settings = {
        "the L2 penalty": old.l2 != new.l2 or outside_lambda(before),
        "the L1 penalty": old.l1,
        "the constraint": old.constraint,
        f"degree {old.degree}": old.degree > 1,
    }
    solvers = Counter(run.name for run in before.runs) - Counter(run.name for run in after.runs)
    return [name for name, was_set in settings.items() if was_set] + [*solvers.elements()]


def with_linear_model(scene: Scene) -> Scene:
    if not scene.fit or not scene.fit.network:
        return scene
    return _for_other_model(with_problem(scene, model=Linear()))


def with_layers(scene: Scene, hidden: tuple[int, ...]) -> Scene:
    """Hidden layers of these widths."""
    if tuple(hidden) == _network(scene).hidden:
        return scene
    return _without_ranges(_changed(scene, hidden=hidden))


def with_units(scene: Scene, layer: int, more: int) -> Scene:
    """`more` units, or fewer, in a hidden layer, counted from 0."""
    return with_width(layer, scene, _network(scene).hidden[layer] + more)


def with_width(layer: int, scene: Scene, units: int) -> Scene:
    """A layer left with no units goes."""
    hidden = list(_network(scene).hidden)
    hidden[layer] = units
    if max(hidden) < 1:
        raise InputError("a network needs at least one hidden unit")
    return with_layers(scene, tuple(width for width in hidden if width > 0))


def with_depth(scene: Scene, more: int) -> Scene:
    """`more` hidden layers like the last, or fewer."""
    hidden = _network(scene).hidden
    if len(hidden) + more < 1:
        raise InputError("a network needs at least one hidden layer")
    return with_layers(scene, (hidden + hidden[-1:] * more)[: len(hidden) + more])


def with_activation(scene: Scene, activation: str) -> Scene:
    return _changed(scene, activation=activation)


def with_start_scale(scene: Scene, scale: float) -> Scene:
    """Every start scaled alike. At 0 all weights start at zero."""
    old = _network(scene).init_scale
    scene = _changed(scene, init_scale=scale)

    def scaled(start: tuple[float, ...]) -> tuple[float, ...]:
        return tuple((np.array(start) * (scale / old) + 0.0).tolist()) if old else ()

    runs = tuple(
        run.replace(start=scaled(run.start) or drawn_start(scene.problem, scene.seed, place))
        if run.start
        else run
        for place, run in enumerate(scene.runs)
    )
    return scene.replace(start=scaled(scene.start), runs=runs)


def with_new_start(scene: Scene) -> Scene:
    """Another draw of the start that the runs share."""
    return _without_ranges(_with_nonzero_scale(scene).replace(start=(), seed=scene.seed + 1))


def with_new_run_start(scene: Scene, index: int) -> Scene:
    """Another draw for one run alone."""
    old = scene.runs[index].start or ()
    seed = scene.seed + abs(hash(old))  # of floats, so the same on every launch
    return with_run(
        scene, index, start=drawn_start(_with_nonzero_scale(scene).problem, seed, index)
    )


def _network(scene: Scene) -> Network:
    if not scene.fit or not scene.fit.network:
        raise InputError("this model is not a network")
    return scene.fit.network


def _changed(scene: Scene, **changes: Any) -> Scene:
    return with_problem(scene, model=_network(scene).replace(**changes))


def _with_nonzero_scale(scene: Scene) -> Scene:
    return _changed(scene, init_scale=_network(scene).init_scale or 1.0)


def _without_ranges(scene: Scene) -> Scene:
    return with_view(scene, surface_x=None, surface_y=None, weights=None)


def _for_other_model(scene: Scene) -> Scene:
    """Step sizes, starts and ghosts mean nothing to the other kind of model."""
    runs = tuple(run.replace(step_size=None, start=None) for run in scene.runs)
    return with_view(_without_ranges(scene.replace(runs=runs)), ghosts=(), measure=None)
