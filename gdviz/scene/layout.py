"""Which views a scene shows and where, for the window, exports and the web page alike."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from gdviz.data.images import image_shape
from gdviz.scene.edits import with_view
from gdviz.scene.scene import Scene
from gdviz.scene.view import Pane

PANES: tuple[Pane, ...] = get_args(Pane)
PANE_NAMES: dict[Pane, str] = {
    "data": "data",
    "network": "network",
    "surface": "surface",
    "convergence": "convergence",
    "explain": "explanation",
}

_LARGE = 0.69  # of the width


class Place(NamedTuple):
    """In shares of the whole, from the top left."""

    left: float
    top: float
    width: float
    height: float


_WHOLE = Place(0, 0, 1, 1)


def possible_panes(scene: Scene) -> tuple[Pane, ...]:
    """A formula has no data, and only a network, or a model of images, has units to show."""
    fit = scene.fit
    has = {"data": fit, "network": fit and (fit.network or image_shape(fit.data.features))}
    return tuple(pane for pane in PANES if has.get(pane, True))


def chosen_panes(scene: Scene) -> tuple[Pane, ...]:
    """Those that show while none is maximised."""
    possible = possible_panes(scene)
    return tuple(pane for pane in possible if pane in scene.view.panes) or possible


def shown_panes(scene: Scene) -> tuple[Pane, ...]:
    alone = scene.view.maximized
    return (alone,) if alone and alone in possible_panes(scene) else chosen_panes(scene)


def places(scene: Scene, *, staged: bool = False) -> dict[Pane, Place]:
    """They tile the whole. The large view, if there is one, is on the left.

    The room on a stage is wider and lower than at a desk, so two views get all its height.
    """
    panes, large = shown_panes(scene), scene.view.large
    if len(panes) > 1 and large and large in panes:
        others = [pane for pane in panes if pane != large]
        if len(others) < 4:
            width = _LARGE if "explain" in others else 0.62  # a plot needs more width than text
            return _row([large], _WHOLE._replace(width=width)) | _column(others, width)
        top, bottom = Place(0.5, 0, 0.5, 0.5), Place(0.5, 0.5, 0.5, 0.5)
        return {large: Place(0, 0, 0.5, 1)} | _row(others[:2], top) | _row(others[2:], bottom)
    if len(panes) <= 2:
        return _row(panes, _WHOLE)
    if len(panes) == 3:
        width = _LARGE if staged else 0.56
        return _row(panes[:1], _WHOLE._replace(width=width)) | _column(panes[1:], width)
    if staged and len(panes) == 4:
        return _row(panes[:2], _WHOLE._replace(width=0.72)) | _column(panes[2:], 0.72)
    split = 0.66 if len(panes) == 5 else 0.59
    return _row(panes[:2], Place(0, 0, 1, split)) | _row(panes[2:], Place(0, split, 1, 1 - split))


def explains_briefly(scene: Scene) -> bool:
    """On a stage, a step is worked out in full only where it has half the room or more."""
    panes = shown_panes(scene)
    roomy = scene.view.large == "explain" or (len(panes) <= 2 and scene.view.large not in panes)
    return "explain" in panes and len(panes) > 1 and not roomy


def with_pane(scene: Scene, pane: Pane, shown: bool) -> Scene:
    """The last view cannot be hidden."""
    wanted = set(shown_panes(scene)) - {pane} | ({pane} if shown else set())
    possible = possible_panes(scene)
    panes = tuple(each for each in possible if each in wanted)
    if not panes:
        return scene
    large = scene.view.large if scene.view.large in panes else None
    return with_view(scene, panes=() if panes == possible else panes, large=large, maximized=None)


def _row(panes: Sequence[Pane], room: Place) -> dict[Pane, Place]:
    wider = {"network": 1.5, "surface": 1.15 if len(panes) == 3 else 1.0}  # it has most buttons
    shares = [wider.get(pane, 1.0) for pane in panes]
    unit = room.width / sum(shares)
    return {
        pane: room._replace(left=room.left + unit * sum(shares[:i]), width=unit * shares[i])
        for i, pane in enumerate(panes)
    }


def _column(panes: Sequence[Pane], left: float) -> dict[Pane, Place]:
    shares = [0.86 if pane == "explain" else 1.0 for pane in panes]
    unit = 1 / sum(shares)
    return {
        pane: Place(left, unit * sum(shares[:i]), 1 - left, unit * shares[i])
        for i, pane in enumerate(panes)
    }
