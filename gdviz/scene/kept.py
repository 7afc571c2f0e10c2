"""The controls that a scene keeps: on the stage, on a web page and in a challenge."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from gdviz.scene.edits import with_view
from gdviz.scene.network_edits import with_width
from gdviz.scene.scene import Scene
from gdviz.scene.settings import (
    ChoiceSetting,
    NumberSetting,
    problem_choices,
    problem_numbers,
    run_numbers,
)
from gdviz.scene.span import Span
from gdviz.scene.view import CONTROL_NAMES, Control

_MOST_LAYER_SLIDERS = 3
_MOST_POINTS = 1000
_SETTINGS: dict[Control, tuple[str, ...]] = {
    "data": ("condition", "angle", "size", "noise"),
    "model": ("activation", *(f"layer {k + 1}" for k in range(_MOST_LAYER_SLIDERS))),
    "loss": ("loss", "huber_delta"),
    "constraint": ("constraint", "radius", "lower", "upper"),
}  # any other control is the setting of its own name


def kept_controls(scene: Scene) -> tuple[Control, ...]:
    return tuple(name for name in CONTROL_NAMES if name in (scene.view.controls or ("step",)))


def with_kept(scene: Scene, control: Control, kept: bool) -> Scene:
    chosen = set(kept_controls(scene)) - {control} | ({control} if kept else set())
    controls = tuple(name for name in CONTROL_NAMES if name in chosen)
    return with_view(scene, controls=controls or ("nothing",))


def kept_sliders(scene: Scene, step_sizes: Sequence[float]) -> list[NumberSetting]:
    """`step_sizes` has each run's α, as its plan gives it: a scene may leave that automatic."""
    numbers = problem_numbers(scene) | dict(_layer_sliders(scene))
    if size := numbers.get("size"):
        numbers["size"] = replace(size, span=replace(size.span, high=max(_MOST_POINTS, size.value)))
    of_problem = [numbers[key] for key in _kept_settings(scene) if key in numbers]
    return [*of_problem, *_run_sliders(scene, step_sizes)]


def kept_choices(scene: Scene) -> list[ChoiceSetting]:
    """With only the options that can be chosen."""
    choices = problem_choices(scene)
    kept = (choices[key] for key in _kept_settings(scene) if key in choices)
    return [
        replace(c, options={k: text for k, text in c.options.items() if not c.objections.get(k)})
        for c in kept
    ]


def _kept_settings(scene: Scene) -> list[str]:
    return [key for control in kept_controls(scene) for key in _SETTINGS.get(control, (control,))]


def _layer_sliders(scene: Scene) -> Iterator[tuple[str, NumberSetting]]:
    hidden = scene.fit.network.hidden if scene.fit and scene.fit.network else ()
    for layer, units in enumerate(hidden if len(hidden) <= _MOST_LAYER_SLIDERS else ()):
        key, span = f"layer {layer + 1}", Span(1, max(16, *hidden), whole=True)
        symbol, put = key if hidden[1:] else "units", partial(with_width, layer)
        yield key, NumberSetting(f"Units in {key}", symbol, span, units, put)


def _run_sliders(scene: Scene, step_sizes: Sequence[float]) -> Iterator[NumberSetting]:
    kept, runs = kept_controls(scene), zip(scene.runs, step_sizes, strict=True)
    span = _step_span([run.step_size or auto for run, auto in runs if run.has_step_size] or [1.0])
    for index, (run, run_name) in enumerate(zip(scene.runs, scene.run_names, strict=True)):
        controls = {"step_size": "step", run.definition.parameter_for("momentum"): "momentum"}
        for number in run_numbers(scene, index, step_sizes[index], span):
            wanted = "runs" in kept or controls.get(number.setting) in kept
            if wanted and not number.minor and number.setting not in ("clip", "warmup"):
                yield replace(number, name=f"{number.symbol} of {run_name}")


def _step_span(steps: Sequence[float]) -> Span:
    """One scale for every run, from a power of ten to a power of ten."""
    low, high = (math.log10(min(max(step, 1e-150), 1e150)) for step in (min(steps), max(steps)))
    return Span(10.0 ** math.floor(low - 1), 10.0 ** math.ceil(high + 0.7), log=True)
