"""The controls that a scene keeps: on the stage, on a web page and in a challenge."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from gdviz.models.activations import ACTIVATIONS
from gdviz.objectives.constraints import Ball, Box, L1Ball
from gdviz.objectives.gallery import quadratic_formula
from gdviz.objectives.losses import LOSSES
from gdviz.scene import edits, network_edits, ridge
from gdviz.scene.scene import Scene
from gdviz.scene.span import Span
from gdviz.scene.view import CONTROL_NAMES, Control

_PENALTY = Span(1e-4, 100, log=True, from_zero=True)
_MOST_LAYER_SLIDERS = 3
_CONSTRAINTS = {"none": "No constraint", "ball": "Ball", "l1_ball": "L1 ball", "box": "Box"}


@dataclass(frozen=True)
class KeptSlider:
    name: str  # in words, and unlike any other of its scene's
    symbol: str
    value: float
    span: Span
    put: Callable[[Scene, Any], Scene]  # it may raise InputError
    run: int | None = None  # whose colour it takes
    setting: str = ""  # of that run


@dataclass(frozen=True)
class KeptChoice:
    name: str
    value: Any
    options: Mapping[Any, str]
    put: Callable[[Scene, Any], Scene]


def kept_controls(scene: Scene) -> tuple[Control, ...]:
    return tuple(name for name in scene.view.controls or ("step",) if name in CONTROL_NAMES)


def with_kept(scene: Scene, control: Control, kept: bool) -> Scene:
    chosen = set(kept_controls(scene)) - {control} | ({control} if kept else set())
    controls = tuple(name for name in CONTROL_NAMES if name in chosen)
    return edits.with_view(scene, controls=controls or ("nothing",))


def kept_sliders(scene: Scene, step_sizes: Sequence[float]) -> list[KeptSlider]:
    """`step_sizes` has each run's α, as its plan gives it: a scene may leave that automatic."""
    kept = kept_controls(scene)
    sliders = [slider for control, slider in _problem_sliders(scene) if control in kept]
    of_runs = _run_sliders(scene, step_sizes)
    return sliders + [slider for control, slider in of_runs if {control, "runs"} & set(kept)]


def kept_choices(scene: Scene) -> list[KeptChoice]:
    kept = kept_controls(scene)
    return [choice for control, choice in _choices(scene) if control in kept]


def _run_sliders(scene: Scene, step_sizes: Sequence[float]) -> Iterator[tuple[Control, KeptSlider]]:
    steps = {
        index: run.step_size or step_sizes[index]
        for index, run in enumerate(scene.runs)
        if run.definition.auto_step is not None and not run.rule.uses_minimum
    }
    shared = _step_span(list(steps.values()) or [1.0])
    examples = scene.problem.objective().examples
    for index, (run, run_name) in enumerate(zip(scene.runs, scene.run_names, strict=True)):
        definition = run.definition
        settings = [("step_size", "α", steps[index], shared)] if index in steps else []
        for name, p in definition.parameters.items():
            if not p.advanced or run.parameters[name] != definition.defaults[name]:
                span = Span(
                    p.log or p.low, p.high, bool(p.log), from_zero=bool(p.log and not p.low)
                )
                settings.append((name, p.label, run.parameters[name], span))
        batches = definition.batches == "any" and examples > 1 and not run.rule.full_batch
        if batches and (run.batch_size or (definition.batch_size or 0) > 1):
            span = Span(1, examples, log=True, whole=True)
            settings.append(("batch_size", "batch", run.batch_on(examples), span))
        controls: dict[str | None, Control] = {
            "step_size": "step",
            definition.parameter_for("momentum"): "momentum",
        }
        for setting, symbol, value, span in settings:
            put = partial(_put_in_run, index, setting)
            slider = KeptSlider(f"{symbol} of {run_name}", symbol, value, span, put, index, setting)
            yield controls.get(setting, "runs"), slider


def _step_span(steps: Sequence[float]) -> Span:
    """One scale for every run, from a power of ten to a power of ten."""
    low, high = (math.log10(min(max(step, 1e-150), 1e150)) for step in (min(steps), max(steps)))
    return Span(10.0 ** math.floor(low - 1), 10.0 ** math.ceil(high + 0.7), log=True)


def _problem_sliders(scene: Scene) -> Iterator[tuple[Control, KeptSlider]]:
    def field(name: str, words: str, symbol: str, span: Span) -> KeptSlider:
        return KeptSlider(words, symbol, getattr(fit, name), span, partial(_put_in_problem, name))

    fit, constraint = scene.fit, scene.problem.constraint
    if bowl := scene.function and scene.function.quadratic:
        kappa, angle = Span(1, 1000, log=True), Span(0, 180, whole=True)
        yield "data", KeptSlider("Condition number", "κ", bowl[0], kappa, partial(put_in_bowl, 0))
        yield "data", KeptSlider("Angle", "angle", bowl[1], angle, partial(put_in_bowl, 1))
    if fit and (recipe := fit.generator):
        size, put = Span(4, max(1000, recipe.size), log=True, whole=True), put_in_recipe
        yield "data", KeptSlider("Points", "points", recipe.size, size, partial(put, "size"))
        yield "data", KeptSlider("Noise", "noise", recipe.noise, Span(0, 1), partial(put, "noise"))
    if fit and fit.network and len(fit.network.hidden) <= _MOST_LAYER_SLIDERS:
        for layer, units in enumerate(hidden := fit.network.hidden):
            name = f"Units in layer {layer + 1}"
            symbol = "units" if len(hidden) == 1 else f"layer {layer + 1}"
            span = Span(1, max(16, *hidden), whole=True)
            yield "model", KeptSlider(name, symbol, units, span, partial(_put_in_layer, layer))
    if fit:
        if LOSSES[fit.loss].uses_delta:
            yield "loss", field("huber_delta", "Huber threshold", "δ", Span(0.01, 10, log=True))
        outside = ridge.outside_lambda(scene)
        l2, span = (fit.l2, _PENALTY) if outside is None else (outside, replace(_PENALTY, high=1))
        yield "l2", KeptSlider("L2 penalty", "λ", l2, span, ridge.with_lambda)
        yield "l1", field("l1", "L1 penalty", "λ₁", _PENALTY)
        yield "degree", field("degree", "Degree", "degree", Span(1, 12, whole=True))
    for name, words, symbol, span in (
        ("radius", "Radius", "R", Span(0.01, 100, log=True)),
        ("lower", "Lower bound", "a", Span(-5, 5)),
        ("upper", "Upper bound", "b", Span(-5, 5)),
    ):
        if hasattr(constraint, name):
            put_bound = partial(with_bound, name)
            yield (
                "constraint",
                KeptSlider(words, symbol, getattr(constraint, name), span, put_bound),
            )


def _choices(scene: Scene) -> Iterator[tuple[Control, KeptChoice]]:
    if fit := scene.fit:
        if fit.network:
            names = {name: activation.label for name, activation in ACTIVATIONS.items()}
            yield (
                "model",
                KeptChoice(
                    "Activation", fit.network.activation, names, network_edits.with_activation
                ),
            )
        losses = {
            name: loss.label for name, loss in LOSSES.items() if not edits.loss_objection(fit, name)
        }
        yield "loss", KeptChoice("Loss", fit.loss, losses, partial(_put_in_problem, "loss"))
        scalings = {False: "Raw features", True: "Standardised"}
        put = partial(_put_in_problem, "standardize")
        yield "standardize", KeptChoice("Features", fit.standardize, scalings, put)
    constraint = scene.problem.constraint
    kind = constraint.__struct_config__.tag if constraint else "none"
    yield "constraint", KeptChoice("Constraint", kind, _CONSTRAINTS, _put_constraint)


def with_bound(name: str, scene: Scene, value: float) -> Scene:
    """A constraint's radius, or a side of its box. One side pushes the other along."""
    constraint = scene.problem.constraint
    if isinstance(constraint, Box):
        lower = value if name == "lower" else min(constraint.lower, value)
        upper = value if name == "upper" else max(constraint.upper, value)
        return edits.with_problem(scene, constraint=Box(lower, upper))
    return edits.with_problem(scene, constraint=constraint and constraint.replace(radius=value))


def _put_in_run(index: int, setting: str, scene: Scene, value: float) -> Scene:
    return edits.with_run(scene, index, **{setting: value})


def _put_in_problem(name: str, scene: Scene, value: object) -> Scene:
    return edits.with_problem(scene, **{name: value})


def put_in_recipe(setting: str, scene: Scene, value: float) -> Scene:
    recipe = scene.fit.generator if scene.fit else None
    return edits.with_recipe(scene, recipe.replace(**{setting: value})) if recipe else scene


def put_in_bowl(place: int, scene: Scene, value: float) -> Scene:
    if not scene.function or not scene.function.quadratic:
        return scene
    shape = list(scene.function.quadratic)
    shape[place] = value
    return edits.with_problem(scene, formula=quadratic_formula(*shape), quadratic=shape)


def _put_in_layer(layer: int, scene: Scene, units: int) -> Scene:
    if not (network := scene.fit.network if scene.fit else None):
        return scene
    hidden = tuple(units if place == layer else old for place, old in enumerate(network.hidden))
    return network_edits.with_layers(scene, hidden)


def _put_constraint(scene: Scene, kind: str) -> Scene:
    radius = getattr(scene.problem.constraint, "radius", 1.0)
    made = {"ball": Ball(radius), "l1_ball": L1Ball(radius), "box": Box(-1, 1)}
    return edits.with_problem(scene, constraint=made.get(kind))
