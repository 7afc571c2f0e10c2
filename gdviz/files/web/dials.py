"""The positions of a page's sliders and choices, and which combinations of them are computed."""

import math
import random
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any

import numpy as np

from gdviz.analysis.facts import Analysis
from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.common.text import number
from gdviz.engine.descent import Descent
from gdviz.engine.goal import standing
from gdviz.engine.plan import RunPlan
from gdviz.files.web.gestures import run_choices
from gdviz.scene.kept import kept_choices, kept_sliders
from gdviz.scene.scene import Scene
from gdviz.scene.settings import ChoiceSetting, NumberSetting
from gdviz.scene.span import POSITIONS

Setting = tuple[int, ...]  # a position for each dial

_MOST_POSITIONS, _LEAST_POSITIONS = 25, 7
_STEP_WORK = 8000  # for each layer, beside the step's examples × weights
_NUMBER = re.compile(r"(?<![\w.^])\d{1,9}(?:\.\d{1,9})?")
_TARGET = re.compile(rf"α[^.:,αβλ]*?\bto ({_NUMBER.pattern})")


@dataclass(frozen=True)
class Dial:
    name: str
    symbol: str  # empty for a choice among names
    run: int | None
    values: list[Any]
    texts: list[str]
    home: int  # the position of the scene as written
    put: Callable[[Scene, Any], Scene]
    axis: int | None  # of the surface, along which it moves the start


class Dials:
    """Each dial moves alone, except for those of `together`, which have every combination."""

    def __init__(
        self,
        scene: Scene,
        plans: Sequence[RunPlan],
        variants: int,
        work: float,
        start: Sequence[NumberSetting] = (),
    ) -> None:
        """It aims at no more than that many `variants`, nor that much `work` in running them."""
        self._scene, self._analysis = scene, plans[0].analysis
        affordable = work / sum(map(_work, plans))
        sliders = kept_sliders(scene, [plan.step_size for plan in plans])
        sliders = [*start, *sorted(sliders, key=lambda slider: slider.run is None)]
        choices = [choice for choice in kept_choices(scene) if len(_allowed(scene, choice)) > 1]
        choices += run_choices(scene)
        if affordable < 1:
            sliders, choices = [], []
        winning = self._winning(sliders, 2 * affordable * len(plans)) if scene.goal else {}
        room, options = min(variants, affordable), sum(len(choice.options) for choice in choices)
        self.together: list[int] = []
        if len(winning) == 2:
            self.together = list(winning)
        elif len(sliders) > 1 and len(start) == 2:
            self.together = [0, 1]
        elif len(sliders) + len(choices) == 2 and sliders:
            one_run = not choices and sliders[0].run == sliders[1].run is not None
            needed = _LEAST_POSITIONS * (options or _LEAST_POSITIONS)
            if (one_run or choices or scene.goal) and room >= needed:
                self.together = [0, 1]
        self.dials: list[Dial] = []
        for index, slider in enumerate(_reaching(one, scene.notes) for one in sliders):
            if index not in self.together:
                count = (room / (1 + 3 * bool(self.together)) - options) / len(sliders)
            else:
                count = room / options if self.together[1] >= len(sliders) else math.sqrt(room)
            values = _spread(slider, min(max(int(count), _LEAST_POSITIONS), _MOST_POSITIONS))
            values = _with_named(values, slider, scene.notes)
            values = sorted({*values, slider.value, winning.get(index, slider.value)})
            texts = {value: number(value, 7 if slider.span.whole else 3) for value in values}
            axis = index if index < len(start) else None
            self._add(slider, slider.symbol, texts, slider.run, axis)
        for choice in choices:
            self._add(choice, "", dict(choice.options))
        self.home: Setting = tuple(dial.home for dial in self.dials)

    def _add(
        self,
        kept: NumberSetting | ChoiceSetting,
        symbol: str,
        texts: dict[Any, str],
        run: int | None = None,
        axis: int | None = None,
    ) -> None:
        """Only the values that the scene allows, and none that reads the same as its own."""
        for value in list(texts):
            twin = value != kept.value and texts[value] == texts.get(kept.value)
            if twin or not _tried(self._scene, [(kept.put, value)]):
                del texts[value]
        texts.setdefault(kept.value, str(kept.value))
        values = list(texts)
        home = values.index(kept.value)
        shown = list(texts.values())
        self.dials.append(Dial(kept.name, symbol, run, values, shown, home, kept.put, axis))

    def settings(self) -> list[Setting]:
        """The scene as written comes first."""
        found = {self.home: None}
        for index in range(len(self.dials)):
            moving = self.together if index in self.together else [index]
            reach = (
                range(len(dial.values)) if i in moving else [dial.home]
                for i, dial in enumerate(self.dials)
            )
            found |= dict.fromkeys(product(*reach))
        return list(found)

    def moved(self, setting: Setting) -> list[tuple[Dial, Any]]:
        positions = zip(self.dials, setting, strict=True)
        return [(dial, dial.values[place]) for dial, place in positions if place != dial.home]

    def scene_at(self, setting: Setting) -> Scene | None:
        return _tried(self._scene, [(dial.put, value) for dial, value in self.moved(setting)])

    def _winning(self, sliders: list[NumberSetting], tries: float) -> dict[int, float]:
        """Values that meet the goal, which a slider's few positions might otherwise all miss."""
        for indices, count in _searches(sliders):
            if (count := min(count, int(tries ** (1 / len(indices))))) < 2:
                break
            tries -= count ** len(indices)
            chosen = [sliders[index] for index in indices]
            places = np.linspace(0, POSITIONS, count).round().astype(int).tolist()
            tried = list(product(*(sorted(set(map(one.span.value, places))) for one in chosen)))
            random.Random(0).shuffle(tried)  # the winners lie together, so one is soon found
            if met := next((values for values in tried if self._meets(chosen, values)), None):
                return dict(zip(indices, met, strict=True))
        return {}

    def _meets(self, sliders: list[NumberSetting], values: Sequence[float]) -> bool:
        checkpoint()
        edits = [(slider.put, value) for slider, value in zip(sliders, values, strict=True)]
        with suppress(InputError):
            if scene := _tried(self._scene, edits):
                same = scene.problem == self._scene.problem
                analysis = self._analysis if same else Analysis(scene.problem.objective())
                runs = scene.runs if sliders[0].run is None else [scene.runs[sliders[0].run]]
                traces = [Descent(RunPlan(scene, run, analysis)).finish() for run in runs]
                return standing(scene, traces).time is not None
        return False


def _searches(sliders: list[NumberSetting]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Which sliders to move, through how many positions: one at a time, then two of one run."""
    for index, slider in enumerate(sliders):
        yield (index,), 41 if slider.run is None else 126
    for first, second in combinations(range(len(sliders)), 2):
        if sliders[first].run == sliders[second].run is not None:
            yield (first, second), 41


def _reaching(slider: NumberSetting, notes: str) -> NumberSetting:
    """Its span takes in any "α to 10" of the notes, since a page has no box to type that in."""
    if slider.setting != "step_size":
        return slider
    named = map(float, _TARGET.findall(notes.replace("$", "").replace("\\alpha", "α")))
    values = [slider.span.low, slider.span.high, *filter(None, named)]
    return replace(slider, span=replace(slider.span, low=min(values), high=max(values)))


def _spread(slider: NumberSetting, count: int) -> list[float]:
    """Along the whole span, and closer together near the scene's own value."""
    span = slider.span
    if span.whole and span.high - span.low < count:
        return list(range(int(span.low), int(span.high) + 1))
    home = min(max(span.position(slider.value) / POSITIONS, 0), 1)
    offsets = np.linspace(-(home**0.7), (1 - home) ** 0.7, count)
    shares = home + np.sign(offsets) * np.abs(offsets) ** (1 / 0.7)
    values = [span.value(round(POSITIONS * share)) for share in shares.clip(0, 1).tolist()]
    del values[int(np.abs(offsets).argmin())]  # the scene's own takes its place
    return [float(f"{value:.2g}") if span.log and not span.whole else value for value in values]


def _with_named(values: list[float], slider: NumberSetting, notes: str) -> list[float]:
    """A number that the notes name, as in "try 0.05", takes the place of its nearest inner one."""
    span, values = slider.span, list(values)
    free = set(range(1, len(values) - 1))
    for named in dict.fromkeys(map(float, reversed(_NUMBER.findall(notes)))):
        fits = span.low < named < span.high and not (span.whole and named % 1)
        if fits and named != slider.value and len(free) > len(values) // 3:
            away = {i: abs(span.position(values[i]) - span.position(named)) for i in free}
            free.remove(nearest := min(away, key=away.__getitem__))
            values[nearest] = int(named) if span.whole else named
    return values


def _allowed(scene: Scene, choice: ChoiceSetting) -> list[Any]:
    return [value for value in choice.options if _tried(scene, [(choice.put, value)])]


def _tried(
    scene: Scene, edits: Sequence[tuple[Callable[[Scene, Any], Scene], Any]]
) -> Scene | None:
    try:
        for put, value in edits:
            scene = put(scene, value)
    except InputError:
        return None
    return scene


def _work(plan: RunPlan) -> float:
    """A run's steps, and the passes over its data for the curves and the surface."""
    objective = plan.objective
    layers = len(objective.fit.model.layout) if objective.fit else 1
    stepping = plan.steps * (layers * _STEP_WORK + plan.pace.batch * objective.dimension)
    return stepping + objective.examples * (300 * objective.dimension + _STEP_WORK) + _STEP_WORK
