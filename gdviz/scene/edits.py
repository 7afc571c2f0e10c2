"""Changes to a scene that always leave it valid, and never lose the user's points."""

from copy import copy
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import force_setattr
from numpy.typing import ArrayLike

from gdviz.common.errors import InputError
from gdviz.common.limits import MAX_RUNS
from gdviz.data.builtin import BUILTIN_DATASETS
from gdviz.data.dataset import Dataset, Task
from gdviz.data.generators import GENERATORS, Recipe, usual_loss
from gdviz.models.activations import ACTIVATIONS
from gdviz.objectives.gallery import GALLERY, quadratic_formula
from gdviz.objectives.losses import LOSSES
from gdviz.objectives.objective import Objective
from gdviz.scene.problems import Fit, Function, Network, Problem
from gdviz.scene.run import Run
from gdviz.scene.scene import Scene, objection
from gdviz.solvers.contract import SOLVERS


def with_view(scene: Scene, **changes: Any) -> Scene:
    """No view makes a scene invalid, so only the view is checked again."""
    if all(getattr(scene.view, name) is value for name, value in changes.items()):
        return scene
    shown = copy(scene)
    force_setattr(shown, "view", scene.view.replace(**changes))
    return shown


def with_problem(scene: Scene, problem: Problem | None = None, /, **changes: Any) -> Scene:
    """Another problem, or this one changed. The start and the runs are made to suit it."""
    problem = problem or scene.problem.replace(**changes)
    carried = partial(_carried_start, scene.problem.objective(), problem.objective())
    runs = []
    for place, run in enumerate(scene.runs):
        if run.start:
            start = carried(run.start) or drawn_start(problem, scene.seed, place)
            run = run.replace(start=start)
        runs.append(_suited(run, problem))
    return scene.replace(problem=problem, start=carried(scene.start), runs=tuple(runs))


def with_start(scene: Scene, w: ArrayLike, index: int | None = None) -> Scene:
    """Move the start of the run at `index`: its own if it has one, or else the shared one."""
    if index is not None and scene.runs[index].start:
        return with_run(scene, index, start=w)
    return scene.replace(start=w)


def drawn_start(problem: Problem, seed: int, place: int) -> tuple[float, ...]:
    """The model's usual start. A network's is another for each `place` among the runs."""
    return tuple(problem.objective().default_start(seed + 1000 * (place + 1)).tolist())


def with_points(scene: Scene, data: Dataset) -> Scene:
    """The same fit, on points that the user has edited."""
    return with_problem(scene, data=data, generator=None)


def with_data(scene: Scene, data: Dataset, task: Task, **changes: Any) -> Scene:
    """A fit to other data. The model is kept where it still makes sense."""
    loss = usual_loss(task, len(data.classes))
    fit = scene.fit or scene.shelved or Fit(data, loss, task=task)
    alike = fit.task == task and (len(fit.data.classes) > 2) == (len(data.classes) > 2)
    fields = {"data": data, "task": task, "generator": None, "degree": 1} | changes
    if fit.network:
        fields = {
            "standardize": has_awkward_units(data),
            "model": with_room_for_targets(fit.network, data),
        } | fields
    return _with_other_problem(scene, fit.replace(**{"loss": fit.loss if alike else loss} | fields))


def with_recipe(scene: Scene, recipe: Recipe) -> Scene:
    """Generated data. Changing only its size, noise, classes or seed keeps everything else."""
    fit, generator = scene.fit, GENERATORS[recipe.name]
    old = fit.generator if fit else None
    if old and old.name == recipe.name:
        loss = {} if old.loss == recipe.loss else {"loss": recipe.loss}
        return with_problem(scene, data=recipe.generate(), generator=recipe, **loss)
    degree = 1 if fit and fit.network else generator.degree
    curved = {"degree": degree, "intercept": True} if generator.degree > 1 else {}
    plain = {"intercept": True} if generator.task == "regression" else {}
    return with_data(scene, recipe.generate(), generator.task, generator=recipe, **plain | curved)


def with_test_function(scene: Scene, name: str) -> Scene:
    """A function from the gallery, with its own view, start and step size."""
    entry = GALLERY[name]
    shape = (10.0, 0.0) if entry.formula == quadratic_formula(10, 0) else None
    scene = _with_other_problem(scene, Function(entry.formula, quadratic=shape))
    runs = tuple(
        run.replace(step_size=entry.step_size) if run.solver == "gd" else run for run in scene.runs
    )
    view = scene.view.replace(surface_x=entry.x_range, surface_y=entry.y_range)
    return scene.replace(start=entry.start, steps=entry.steps, runs=runs, view=view)


def with_formula(scene: Scene, formula: str) -> Scene:
    if scene.function:
        return with_problem(scene, formula=formula, quadratic=None)
    scene = _with_other_problem(scene, Function(formula))
    return scene.replace(start=(-2.0, 1.5)[: len(scene.start)])


def shelf(scene: Scene) -> tuple[Fit, ...]:
    """Every fit to the user's own points that is not showing, newest first."""
    return (scene.shelved, *scene.shelved_earlier) if scene.shelved else scene.shelved_earlier


def with_shelf(scene: Scene, fits: tuple[Fit, ...]) -> Scene:
    return scene.replace(shelved=fits[0] if fits else None, shelved_earlier=fits[1:])


def with_shelved_points(scene: Scene, place: int = 0) -> Scene:
    return _with_other_problem(scene, shelf(scene)[place])


def loss_objection(fit: Fit, loss: str) -> str | None:
    if LOSSES[loss].on_margin and not fit.classifies:
        return f"The {LOSSES[loss].label.lower()} loss needs class labels, and this is regression"
    if fit.classifies and len(fit.data.classes) > 2 and not LOSSES[loss].multiclass:
        return f"The {LOSSES[loss].label.lower()} loss gives one score, too few for these classes"
    return None


def with_run(scene: Scene, index: int, run: Run | None = None, /, **changes: Any) -> Scene:
    runs = list(scene.runs)
    runs[index] = run or runs[index].replace(**changes)
    return scene.replace(runs=tuple(runs))


def with_solver(scene: Scene, index: int, solver: str) -> Scene:
    """Another solver, with the settings that mean the same to it."""
    old = scene.runs[index]
    run = Run(solver, color=old.color, start=old.start)
    kept = old.settings.keys() - {"solver", "label", "batch_size"}
    if SOLVERS[solver].family != old.definition.family:
        kept &= {"clip", "warmup"}
    for name in sorted(kept):
        run = _if_allowed(run, scene.problem, **{name: old.settings[name]})
    return with_run(scene, index, run)


def with_added_run(scene: Scene) -> Scene:
    """One more run, of the first common solver that is not racing yet."""
    if len(scene.runs) == MAX_RUNS:
        raise InputError(f"at most {MAX_RUNS} runs can race at once")
    racing = {run.solver for run in scene.runs}
    wanted = ("gd", "momentum", "minibatch", "adam", "sgd", "nesterov", *SOLVERS)
    fresh = (Run(name) for name in wanted if name not in racing)
    run = next((run for run in fresh if not objection(scene.problem, run)), Run())
    return with_view(scene.replace(runs=(*scene.runs, run)), selected=len(scene.runs))


def without_run(scene: Scene, index: int) -> Scene:
    runs = scene.runs[:index] + scene.runs[index + 1 :]
    selected = scene.selected - (index < scene.selected)
    return with_view(scene.replace(runs=runs), selected=selected)


def with_clock(scene: Scene, clock: str) -> Scene:
    """The other clock, with the budget and speed converted at a full batch a step."""
    examples = max(scene.problem.objective().examples, 1)
    factor = 1 if clock == scene.clock else examples if clock == "examples" else 1 / examples
    view = scene.view.replace(
        speed=scene.view.speed and max(scene.view.speed * factor, 1.0),
        playhead=round(scene.view.playhead * factor),
        axis=None,
    )
    steps = max(round(scene.steps * factor), 10)
    while True:
        try:
            return scene.replace(clock=clock, steps=steps, view=view)
        except InputError:  # a single-example run would be too long
            if not steps:
                raise
            steps //= 2


def built_in_name(data: Dataset) -> str | None:
    """The built-in dataset that this is, unedited."""
    credited = ((name, e) for name, e in BUILTIN_DATASETS.items() if e.credit == data.source)
    return next((name for name, entry in credited if entry.load() == data), None)


def has_awkward_units(data: Dataset) -> bool:
    """Whether some feature would saturate a network's first layer, or hardly move it."""
    x = data.x[:: len(data) // 2000 + 1]
    if len(x) < 2:
        return False
    spread = x.std(axis=0)
    varies = spread > 0
    return bool((varies & ((spread < 0.2) | (spread > 4) | (np.abs(x.mean(axis=0)) > 2.5))).any())


def with_room_for_targets(network: Network, data: Dataset) -> Network:
    """With ReLU, if units that saturate would need huge weights to reach these targets."""
    far = np.abs(data.y).max(initial=0) > 20 and ACTIVATIONS[network.activation].limits
    return network.replace(activation="relu") if far else network


def _plotted_pair(data: Dataset, classifies: bool) -> tuple[int, int]:
    """The first two features, passing over any that is constant or only an indicator."""
    if data.width <= 1 + classifies:  # all are plotted
        return 0, 1
    values = 1 + np.count_nonzero(np.diff(np.sort(data.x[:2000], axis=0), axis=0), axis=0)
    across, up = np.argsort(-np.minimum(values, 3), kind="stable")[:2].tolist()
    return across, up


def _with_other_problem(scene: Scene, problem: Problem) -> Scene:
    """A quite different problem: step sizes chosen for the old one mean nothing there."""
    old, fit = scene.fit, problem.objective().fit
    own = old and len(old.data) and not old.generator and not built_in_name(old.data)
    fits = (old, *shelf(scene)) if old and own else shelf(scene)
    scene = with_shelf(scene, tuple(f for f in fits if not fit or f.data != fit.train.data))
    runs = tuple(_suited(run.replace(step_size=None, start=None), problem) for run in scene.runs)
    view = scene.view.replace(
        **dict.fromkeys(("data_x", "data_y", "surface_x", "surface_y", "weights", "example")),
        features=_plotted_pair(fit.train.data, fit.classifies) if fit else (0, 1),
        data="predicted" if fit and not fit.classifies and fit.train.data.width > 1 else "points",
        ghosts=(),
    )
    if not fit:
        scene = with_clock(scene, "steps")
        view = view.replace(speed=scene.view.speed, axis=None)
    return scene.replace(problem=problem, start=(), runs=runs, view=view)


def _if_allowed(run: Run, problem: Problem, **changes: Any) -> Run:
    try:
        changed = run.replace(**changes)
    except InputError:
        return run
    return run if objection(problem, changed) else changed


def _suited(run: Run, problem: Problem) -> Run:
    """`run`, or the nearest one that makes sense on `problem`."""
    if not objection(problem, run):
        return run
    for dropped in (("step_rule",), ("step_rule", "batch_size", "sampling")):
        if (plainer := _if_allowed(run, problem, **dict.fromkeys(dropped))) is not run:
            return plainer
    return Run(color=run.color, start=run.start)


def _carried_start(old: Objective, new: Objective, start: tuple[float, ...]) -> tuple[float, ...]:
    """Each weight keeps its start, and a new one starts at zero. Other layers start afresh."""
    if old.linear and new.linear:
        gained = new.linear.train.intercept - old.linear.train.intercept
        start = (0.0, *start) if gained > 0 else start[-gained:]
    elif new.fit and not (new.linear and not old.fit):
        return start if old.fit and old.fit.model.layout == new.fit.model.layout else ()
    return tuple(np.pad(start, (0, new.dimension))[: new.dimension].tolist())
