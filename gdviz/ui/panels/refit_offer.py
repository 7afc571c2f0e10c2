"""Axes hold still under an edit, so when the minimum leaves the map this offers to follow it."""

from gdviz.pictures.frame import Frame
from gdviz.pictures.ground import place
from gdviz.scene.scene import Scene
from gdviz.ui.drawing.plot import Plot
from gdviz.ui.panels.status_line import StatusLine

_MINIMUM, _HAND = "The minimum is now out of view.", "Your fit is now out of view on the surface."


class RefitOffer:
    def __init__(self, surface: Plot, status: StatusLine) -> None:
        self._surface, self._status = surface, status
        self._checked: object = None
        self._followed: Scene | None = None  # none once a pan or a zoom has left the minimum
        surface.document.turned.connect(lambda: self._follow(None))

    def present(self, frame: Frame) -> None:
        facts, surface, scene = frame.results.facts, self._surface, frame.scene
        if frame.dragging or not frame.current or not frame.reveals or not surface.isVisible():
            return
        checked = facts, scene.start, surface.mapping
        if not facts or facts.minimizer is None or checked == self._checked:
            return
        self._checked = checked
        points = {_MINIMUM: facts.minimizer}
        if "by_hand" in scene.view.overlays:
            points[_HAND] = frame.results.selected.plan.start
        lost = [
            text
            for text, w in points.items()
            if not surface.mapping.inside(surface.mapping.pixels(place(frame, w))).all()
        ]
        if not lost:
            self._follow(scene)
        elif (before := self._followed) is None:
            return
        elif (before.problem, before.start) != (scene.problem, scene.start):
            self._followed = scene
            if _is_just_begun(before):
                self._refit()
            else:
                self._status.note(lost[0], ("Fit the view", self._refit))
        elif _ranges(before) != _ranges(scene):
            self._followed = None

    def _refit(self) -> None:
        self._surface.document.refit(data=False)

    def _follow(self, scene: Scene | None) -> None:
        self._followed = scene
        if self._status.message.text() in (_MINIMUM, _HAND):
            self._status.dismiss()


def _is_just_begun(scene: Scene) -> bool:
    """A view that was fitted to the first few points is not worth holding still."""
    objective = scene.problem.objective()
    few = scene.fit is not None and objective.examples <= min(objective.dimension, 3)
    return few and not any(_ranges(scene))


def _ranges(scene: Scene) -> tuple[object, object]:
    return scene.view.surface_x, scene.view.surface_y
