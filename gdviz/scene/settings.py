"""Each adjustable setting of a scene, described once for the sidebar, the stage and web pages."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from gdviz.data.generators import MOST_CLASSES
from gdviz.models.activations import ACTIVATIONS
from gdviz.objectives.constraints import Ball, Box, L1Ball
from gdviz.objectives.gallery import quadratic_formula
from gdviz.objectives.losses import LOSSES
from gdviz.scene import edits, network_edits, ridge
from gdviz.scene.scene import Scene
from gdviz.scene.span import Span

Put = Callable[[Scene, Any], Scene]  # the scene with another value; it may raise InputError

_PENALTY = Span(1e-4, 100, log=True, from_zero=True)
_OUTSIDE_PENALTY = Span(1e-5, 1, log=True, from_zero=True)
_CONSTRAINTS = {
    "none": "No constraint",
    "ball": "Ball: ‖w‖ ≤ R",
    "l1_ball": "L1 ball: ‖w‖₁ ≤ R",
    "box": "Box: a ≤ w ≤ b",
}
# A name, a symbol and a span for each setting.
_OF_FIT = {
    "test_fraction": ("Share held out for testing", "test", Span(0, 0.9)),
    "huber_delta": ("Huber threshold", "δ", Span(0.01, 10, log=True)),
    "l1": ("Penalty L1", "λ₁", _PENALTY),
    "degree": ("Degree", "degree", Span(1, 12, whole=True)),
}
_OF_RECIPE = {
    "size": ("Number of points", "points", Span(4, 10_000, log=True, whole=True)),
    "noise": ("Noise", "noise", Span(0, 1)),
}
_OF_BOWL = {
    "condition": ("Condition number", "κ", Span(1, 1000, log=True)),
    "angle": ("Angle of the valley", "angle", Span(0, 180, whole=True)),
}
_OF_CONSTRAINT = {
    "radius": ("Radius", "R", Span(0.01, 100, log=True)),
    "lower": ("Lower bound", "a", Span(-5, 5)),
    "upper": ("Upper bound", "b", Span(-5, 5)),
}


@dataclass(frozen=True)
class NumberSetting:
    name: str  # in words, and unlike any other of its scene's
    symbol: str
    span: Span
    value: float
    put: Put
    about: str = ""
    run: int | None = None  # that it belongs to
    setting: str = ""  # of that run
    minor: bool = False  # it is seldom needed, and is at its default
    marks: Sequence[tuple[str, float]] = ()  # named values, such as 1/L


@dataclass(frozen=True)
class ChoiceSetting:
    name: str
    options: Mapping[Any, str]
    value: Any
    put: Put
    objections: Mapping[Any, str | None] = field(default_factory=dict)  # to some of the options


def problem_numbers(scene: Scene) -> dict[str, NumberSetting]:
    """Those that apply to this scene."""
    return dict(_data_numbers(scene)) | dict(_model_numbers(scene))


def problem_choices(scene: Scene) -> dict[str, ChoiceSetting]:
    choices = {}
    if fit := scene.fit:
        if fit.network:
            names = {name: activation.label for name, activation in ACTIVATIONS.items()}
            choices["activation"] = ChoiceSetting(
                "Activation", names, fit.network.activation, network_edits.with_activation
            )
        losses = {name: loss.label for name, loss in LOSSES.items()}
        objections = {name: edits.loss_objection(fit, name) for name in LOSSES}
        choices["loss"] = ChoiceSetting("Loss", losses, fit.loss, in_problem("loss"), objections)
        scalings = {False: "Raw features", True: "Standardised"}
        choices["standardize"] = ChoiceSetting(
            "Features", scalings, fit.standardize, in_problem("standardize")
        )
    constraint = scene.problem.constraint
    kind = constraint.__struct_config__.tag if constraint else "none"
    return choices | {
        "constraint": ChoiceSetting("Constraint", _CONSTRAINTS, kind, _put_constraint)
    }


def run_numbers(scene: Scene, index: int, step_size: float, steps: Span) -> Iterator[NumberSetting]:
    """`step_size` is the run's automatic one, and `steps` the span that all runs' share."""
    run, examples = scene.runs[index], scene.problem.objective().examples
    solver = run.definition

    def number(setting: str, symbol: str, span: Span, value: float, **more: Any) -> NumberSetting:
        name = f"{setting.replace('_', ' ').capitalize()} of run {index + 1}"
        put = more.pop("put", in_run(index, setting))
        return NumberSetting(name, symbol, span, value, put, run=index, setting=setting, **more)

    def optional(setting: str, symbol: str, span: Span, about: str) -> NumberSetting:
        def put(scene: Scene, value: float) -> Scene:
            return edits.with_run(scene, index, **{setting: value or None})

        value = getattr(run, setting) or 0
        return number(setting, symbol, span, value, put=put, about=about, minor=not value)

    if run.has_step_size:
        yield number("step_size", "α", steps, run.step_size or step_size)
    for name, p in solver.parameters.items():
        span = Span(p.log or p.low, p.high, log=bool(p.log), from_zero=bool(p.log and not p.low))
        minor = p.advanced and run.parameters[name] == solver.defaults[name]
        yield number(name, p.label, span, run.parameters[name], about=p.about, minor=minor)
    if solver.batches == "any" and examples > 1 and not run.rule.full_batch:
        span = Span(1, examples, log=True, whole=True)
        minor = not run.batch_size and (solver.batch_size or 1) == 1
        yield number("batch_size", "batch", span, run.batch_on(examples), minor=minor)
    if not solver.mistake_driven:
        about = "A longer gradient is scaled down to this length. 0 is no clipping."
        yield optional("clip", "clip", Span(0.01, 100, log=True, from_zero=True), about)
    if solver.auto_step:
        about = "The steps over which the step size rises to α. 0 is no warm-up."
        span = Span(1, 1000, log=True, whole=True, from_zero=True)
        yield optional("warmup", "warm-up", span, about)


def in_problem(setting: str) -> Put:
    return lambda scene, value: edits.with_problem(scene, **{setting: value})


def in_run(index: int, setting: str) -> Put:
    return lambda scene, value: edits.with_run(scene, index, **{setting: value})


def in_recipe(setting: str) -> Put:
    def put(scene: Scene, value: float) -> Scene:
        recipe = scene.fit and scene.fit.generator
        return edits.with_recipe(scene, recipe.replace(**{setting: value})) if recipe else scene

    return put


def _data_numbers(scene: Scene) -> Iterator[tuple[str, NumberSetting]]:
    if bowl := scene.function and scene.function.quadratic:
        for place, (key, words) in enumerate(_OF_BOWL.items()):
            yield key, NumberSetting(*words, bowl[place], partial(_put_in_bowl, place))
    if recipe := scene.fit and scene.fit.generator:
        for key, words in _OF_RECIPE.items():
            yield key, NumberSetting(*words, getattr(recipe, key), in_recipe(key))
        if count := recipe.class_count:
            span = Span(2, MOST_CLASSES, whole=True)
            yield "classes", NumberSetting("Classes", "classes", span, count, in_recipe("classes"))


def _model_numbers(scene: Scene) -> Iterator[tuple[str, NumberSetting]]:
    fit, constraint = scene.fit, scene.problem.constraint
    if fit:
        outside = ridge.outside_lambda(scene)
        span, l2 = (_PENALTY, fit.l2) if outside is None else (_OUTSIDE_PENALTY, outside)
        yield "l2", NumberSetting("Penalty L2", "λ", span, l2, ridge.with_lambda)
        for key, words in _OF_FIT.items():
            if key != "huber_delta" or LOSSES[fit.loss].uses_delta:
                yield key, NumberSetting(*words, getattr(fit, key), in_problem(key))
    if fit and fit.network:
        scale = NumberSetting(
            "Scale of the start",
            "start ×",
            Span(0.01, 30, log=True, from_zero=True),
            fit.network.init_scale,
            network_edits.with_start_scale,
            "Multiplies the random starting weights. At 0 they are all zero.",
        )
        yield "init_scale", scale
    for key, words in _OF_CONSTRAINT.items():
        if hasattr(constraint, key):
            yield key, NumberSetting(*words, getattr(constraint, key), partial(_put_bound, key))


def _put_in_bowl(place: int, scene: Scene, value: float) -> Scene:
    if not scene.function or not scene.function.quadratic:
        return scene
    shape = list(scene.function.quadratic)
    shape[place] = value
    return edits.with_problem(scene, formula=quadratic_formula(*shape), quadratic=shape)


def _put_bound(name: str, scene: Scene, value: float) -> Scene:
    """A constraint's radius, or a side of its box. One side pushes the other along."""
    constraint = scene.problem.constraint
    if isinstance(constraint, Box):
        lower = value if name == "lower" else min(constraint.lower, value)
        upper = value if name == "upper" else max(constraint.upper, value)
        return edits.with_problem(scene, constraint=Box(lower, upper))
    return edits.with_problem(scene, constraint=constraint and constraint.replace(radius=value))


def _put_constraint(scene: Scene, kind: str) -> Scene:
    radius = getattr(scene.problem.constraint, "radius", 1.0)
    made = {"ball": Ball(radius), "l1_ball": L1Ball(radius), "box": Box(-1, 1)}
    return edits.with_problem(scene, constraint=made.get(kind))
