"""Which views a scene shows and where, for the window, exports and the web page alike."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from gdviz.data.images import image_shape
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

_LARGE = 0.64  # of the width


class Place(NamedTuple):
    """In shares of the whole, from the top left."""

    left: float
    top: float
    width: float
    height: float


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


def places(scene: Scene) -> dict[Pane, Place]:
    """They tile the whole. The large view, if there is one, is on the left."""
    panes, large = shown_panes(scene), scene.view.large
    if large not in panes:
        large = panes[0] if len(panes) == 3 else None
    if large is None or len(panes) == 1:
        if len(panes) <= 2:
            return _row(panes, 0, 1)
        split = 0.66 if "network" in panes else 0.59
        return _row(panes[:2], 0, split) | _row(panes[2:], split, 1 - split)
    others = [pane for pane in panes if pane != large]
    if len(others) == 4:
        top, bottom = _row(others[:2], 0, 0.5), _row(others[2:], 0.5, 0.5)
        return {large: Place(0, 0, 0.5, 1)} | {
            pane: place._replace(left=0.5 + place.left / 2, width=place.width / 2)
            for pane, place in (top | bottom).items()
        }
    width, each = _LARGE if large == scene.view.large else 0.56, 1 / len(others)
    return {large: Place(0, 0, width, 1)} | {
        pane: Place(width, row * each, 1 - width, each) for row, pane in enumerate(others)
    }


def _row(panes: Sequence[Pane], top: float, height: float) -> dict[Pane, Place]:
    shares = [1.5 if pane == "network" else 1.0 for pane in panes]
    whole = sum(shares)
    return {
        pane: Place(sum(shares[:column]) / whole, top, shares[column] / whole, height)
        for column, pane in enumerate(panes)
    }
