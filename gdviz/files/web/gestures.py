"""What a scene's notes ask of the pointer and the keys, and how much of that a page can do."""

import re
from functools import partial

from gdviz.engine.surface import Extent
from gdviz.scene.edits import with_start, with_view
from gdviz.scene.layout import shown_panes
from gdviz.scene.scene import Scene
from gdviz.scene.settings import ChoiceSetting, NumberSetting
from gdviz.scene.span import Span

_MOVE = r"\b(?:drag|move|nudge)\s+"
_ON_START = re.compile(rf"{_MOVE}the\s+start\b", re.IGNORECASE)
_ON_PLOT = re.compile(
    rf"\bclick\b|\bpoint\s+at\s+an?\b|{_MOVE}(?:an?|the|one|any)\s+(?:\w+\s+)?"
    r"(?:points?|outliers?|line)\b",
    re.IGNORECASE,
)


def moves_start(scene: Scene) -> bool:
    """The notes ask for it, and a place on the surface is all of the weights."""
    if not _ON_START.search(scene.notes) or scene.goal or scene.view.surface != "map":
        return False
    upright = scene.view.weights in (None, (0, 1)) and not scene.view.between
    return upright and "surface" in shown_panes(scene) and scene.problem.objective().dimension <= 2


def needs_window(scene: Scene) -> bool:
    unmet = _ON_START.search(scene.notes) and not moves_start(scene)
    return bool(unmet or _ON_PLOT.search(scene.notes))


def run_choices(scene: Scene) -> list[ChoiceSetting]:
    """A list of the runs, in place of the key that selects the next one."""
    if len(scene.runs) < 2 or not re.search(r"\b[Pp]ress \W*N\b", scene.notes):
        return []
    names = {run: f"Show {name}" for run, name in enumerate(scene.run_names)}
    return [
        ChoiceSetting("Run shown", names, scene.selected, lambda s, run: with_view(s, selected=run))
    ]


def start_sliders(scene: Scene, window: Extent) -> list[NumberSetting]:
    """One for each weight, over nearly all of the surface's `window`."""
    objective, sliders = scene.problem.objective(), []
    start = scene.starting_weights(objective, scene.runs[scene.selected]).tolist()
    for axis, (name, value) in enumerate(zip(objective.names, start, strict=True)):
        low, high = window[axis]
        span = Span(low + 0.08 * (high - low), high - 0.08 * (high - low))
        put = partial(_put_in_start, axis)
        sliders.append(NumberSetting(f"{name} at the start", f"start {name}", span, value, put))
    return sliders


def _put_in_start(axis: int, scene: Scene, value: float) -> Scene:
    start = scene.starting_weights(scene.problem.objective(), scene.runs[scene.selected])
    start[axis] = value
    return with_start(scene, start.tolist(), scene.selected)
