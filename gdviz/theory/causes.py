"""What may be wrong with a run. Each suspect comes with the change that removes it, for a trial."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from gdviz.common.arrays import norms
from gdviz.common.text import number
from gdviz.scene.edits import with_problem, with_run, with_view
from gdviz.scene.run import Run
from gdviz.scene.scene import Scene
from gdviz.solvers.contract import Role
from gdviz.solvers.scales import Scales
from gdviz.theory.evidence import CLEARLY, apart
from gdviz.theory.stability import inertia
from gdviz.theory.trials import Change, Edit, Trials

Suspects = Iterator[Change | None]

_MOST_IN_VIEW = 40  # weights; with more, the map is a thin slice and each minimiser is slow to find
STANDARDIZE = "Standardise"
_LONGEST_NAME = 20


def of_overshooting(trials: Trials) -> Suspects:
    """For a run that blows up, leaves the domain or ends above its start."""
    yield from _scaling(trials)
    yield _line_search(trials)
    yield from _step_size(trials, shorter=True)
    yield _without(trials, "momentum", "Momentum carries it too far.")


def of_bouncing(trials: Trials) -> Suspects:
    run = trials.run
    yield _l1_subgradient(trials)
    yield from _scaling(trials)
    yield _line_search(trials)
    # These bounce at any constant α, so α is not the first thing to blame.
    always = run.plan.stochastic or run.solver.normalizes or not run.objective.smooth
    if run.ends_above_start or not always:
        yield from _step_size(trials, shorter=True)
    if run.solver.normalizes and not (run.run.value_for("momentum") or run.plan.stochastic):
        cause = "Dividing by the gradient's size keeps its steps long."
        yield Change("", _replaced(trials, "gd"), cause)
    yield _constant_step(trials)
    yield from _step_size(trials, shorter=True)
    yield _without(trials, "momentum", "Momentum carries it too far.")


def of_slowness(trials: Trials) -> Suspects:
    run = trials.run
    yield from _scaling(trials)
    yield _without(trials, "decay", "Weight decay holds it away from the minimiser.")
    if run.run.rule.decays:
        cause = "The step size has decayed, so late steps do little."
        yield Change("Constant step", trials.same_step(step_rule="constant"), cause)
    yield from _step_size(trials, shorter=False)
    yield _l1_subgradient(trials)


def noise(trials: Trials) -> Change:
    """The same steps, each on every example."""
    plan = trials.run.plan
    fit = plan.objective.fit
    assert fit
    alpha = plan.step_size * (1 if fit.mean else plan.pace.batch / fit.examples)
    full = trials.setting(batch_size=fit.examples, step_size=alpha)

    def apply(scene: Scene) -> Scene:
        return full(scene.replace(clock="steps", steps=plan.steps))

    each = "example" if plan.pace.batch == 1 else "batch"
    return Change("", apply, f"Each {each} pulls its own way: a full batch gets nearer.")


def add_l2(trials: Trials) -> Suspects:
    """Enough to bring the minimiser into view, and too little to make α unstable; then less."""
    plan = trials.run.plan
    objective = plan.objective
    curvature = Scales(objective, plan.start, objective.examples, plan.steps).smoothness
    l2 = float(f"{min(curvature / 30, 0.3 / plan.step_size):.1g}")

    def penalized(factor: float) -> Change:
        return Change("Add L2", partial(with_problem, l2=float(f"{factor * l2:.1g}")))

    viewable = objective.dimension <= _MOST_IN_VIEW
    if viewable and trials.run.analysis.has_minimizer is False and not objective.l2:
        changes = map(penalized, (1, 3, 10, 30, 100, 0.3, 0.1))
        yield from (change for change in changes if _minimizer_in_view(trials, change))
    yield from map(penalized, (1, 0.1) if l2 / 10 > objective.l2 else ())
    if objective.free_intercept and trials.run.analysis.has_minimizer is False:
        everywhere = partial(with_problem, l2=objective.l2 or l2, penalize_intercept=True)
        yield Change("Add L2, intercept too", everywhere)


def _minimizer_in_view(trials: Trials, change: Change) -> bool:
    """With no minimiser the map frames the path, so the new one has to lie beside that."""
    trial, trace = trials.attempt(change.apply), trials.run.trace
    if not trial or (minimizer := trial.analysis.minimizer) is None:
        return False
    path = trace.w[trace.sampled(200)]
    slack = 0.1 * np.ptp(path, axis=0).max()
    low, high = path.min(axis=0) - slack, path.max(axis=0) + slack
    return bool(((low <= minimizer) & (minimizer <= high)).all())


def quoted(name: str) -> str:
    return f"“{name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + '…'}”"


def _step_size(trials: Trials, *, shorter: bool) -> Suspects:
    """The automatic step. If that is no help, a tenth of the run's own, or ten times it."""
    run, alpha = trials.run.run, trials.run.plan.step_size
    if not run.has_step_size:
        return

    def to(label: str, step: float, setting: float | None) -> Change:
        cause = f"α = {number(alpha)} is too {'large' if step < alpha else 'small'}"
        # Under `shrink` another α aims at another point, so the trial shows nothing about α.
        cause = "" if run.value_for("shrink") else f"{cause}: {number(step)} does better."
        return Change(label, trials.setting(step_size=setting), cause)

    automatic = trials.run.plan.varied(step_size=None).step_size
    if run.step_size and (automatic < alpha or not shorter):
        change = to("Automatic step", automatic, None)
        yield change
        trial = trials.attempt(change.apply)
        if trial and trials.helps(trial) and not trial.ends_above_start:
            return
    step = float(f"{alpha * (0.1 if shorter else 10):.1g}")
    yield to(f"α = {number(step)}", step, step)


def _line_search(trials: Trials) -> Change | None:
    if not trials.run.solver.second_order or trials.run.run.rule_name != "constant":
        return None
    search = trials.same_step(step_rule="backtracking")
    return Change("Backtrack", search, "Its full steps go too far: a line search does better.")


def _without(trials: Trials, role: Role, cause: str) -> Change | None:
    name = trials.run.solver.parameter_for(role)
    if not name or not trials.run.run.value_for(role):
        return None
    return Change(f"No {role}", trials.same_step(**{name: 0.0}), cause)


def _constant_step(trials: Trials) -> Change | None:
    run = trials.run
    if run.run.rule_name != "constant" or run.run.value_for("shrink"):
        return None
    decay, cause = trials.same_step(step_rule="cosine"), "A constant step keeps overshooting."
    if run.plan.stochastic:
        cause = ""
    elif not run.objective.smooth and (trial := trials.attempt(decay)):
        # The decayed run ends much nearer the bottom, so a slope that is as steep there is a kink.
        # A loss made of flat pieces can turn a run round nowhere else.
        flat_pieces = run.objective.linear and not run.objective.l2
        slopes = (norms(run.objective.gradients(r.trace.w[-8:])).max() for r in (run, trial))
        if flat_pieces or next(slopes) < CLEARLY * next(slopes):
            cause = "At a kink the slope does not shrink, so a constant step keeps overshooting."
    return Change("Decay the step", decay, cause)


def _l1_subgradient(trials: Trials) -> Change | None:
    run, objective = trials.run, trials.run.objective
    if not objective.l1 or not objective.smooth or run.solver.proximal:
        return None
    steps = run.late_steps if run.plan.thinned else slice(run.steps // 2, None)
    late = run.trace.w[steps] * objective.penalized
    if not (late.min(axis=0) * late.max(axis=0) < 0).any():
        return None
    # Only beside plain gradient descent is the threshold all that ISTA changes.
    plain = inertia(run.plan) == (0, 0) and run.run.rule_name == "constant"
    ista = _replaced(trials, "ista", run.run.step_size if plain else None)
    cause = "The L1 subgradient keeps pushing weights across zero." if plain else ""
    return Change("Use ISTA", ista, cause)


def _replaced(trials: Trials, solver: str, step_size: float | None = None) -> Edit:
    old, index = trials.run.run, trials.index
    new = Run(solver, step_size=step_size, start=old.start, color=old.color)
    return lambda scene: with_run(scene, index, new)


def _scaling(trials: Trials) -> Suspects:
    """Standardised features, with the run's own α and then with the automatic one."""
    fit, problem = trials.run.plan.objective.fit, trials.scene.fit
    if not fit or not problem or problem.standardize or fit.examples < 2:
        return
    train = fit.train
    columns = train.x[:, train.intercept :]
    sizes, spreads = norms(columns.T) / np.sqrt(fit.examples), columns.std(axis=0)
    oddness = np.where(spreads > 0, np.max([sizes, 1 / sizes, sizes / spreads], axis=0), 0.0)
    if not oddness.max(initial=0.0) > CLEARLY**2:
        return
    j = int(oddness.argmax())
    name = quoted(train.features.names(train.data.features)[train.intercept + j])
    span = " to ".join(apart(columns[:, j].min(), columns[:, j].max()))
    cause = f"The data is unscaled: {name} runs from {span}."
    if trials.run.run.step_size:
        automatic = trials.setting(step_size=None)
        both = Change(STANDARDIZE, lambda scene: automatic(_standardized(scene)), cause)
        # Scaling is to blame only if it adds something to what the automatic step does alone.
        alone, together = trials.attempt(automatic), trials.attempt(both.apply)
        heights = [t.level - t.floor if t else np.inf for t in (together, alone)]
        if alone and (alone.at_rest or not CLEARLY * heights[0] < heights[1]):
            return
        yield both
    yield Change(STANDARDIZE, _standardized, cause)


def _standardized(scene: Scene) -> Scene:
    """A linear model starts from the same predictions as before."""
    scaled = with_view(with_problem(scene, standardize=True), surface_x=None, surface_y=None)
    fit = scaled.problem.objective().fit
    if not fit or not fit.model.linear:
        return scaled

    def moved(start: tuple[float, ...]) -> tuple[float, ...]:
        if not any(start):
            return start
        to_raw = np.array([fit.coefficients(w) for w in np.eye(fit.dimension)])
        return tuple(np.linalg.solve(to_raw.T, start).tolist())

    runs = tuple(run.replace(start=run.start and moved(run.start)) for run in scene.runs)
    return scaled.replace(start=moved(scene.start), runs=runs)
