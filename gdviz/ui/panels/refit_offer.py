"""Axes hold still under an edit, so when the minimum leaves the map this offers to follow it."""

from gdviz.pictures.frame import Frame
from gdviz.pictures.ground import place
from gdviz.ui.drawing.plot import Plot
from gdviz.ui.panels.status_line import StatusLine

_TEXT = "The minimum is now out of view."


class RefitOffer:
    def __init__(self, surface: Plot, status: StatusLine) -> None:
        self._surface, self._status = surface, status
        self._facts: object = None
        self._seen_for: object = None  # the problem whose minimum was last in view
        surface.document.turned.connect(lambda: self._saw(None))

    def present(self, frame: Frame) -> None:
        facts, surface = frame.results.facts, self._surface
        if frame.dragging or not frame.current or not frame.reveals or not surface.isVisible():
            return
        if not facts or facts.minimizer is None or (facts, surface.mapping) == self._facts:
            return
        self._facts, problem = (facts, surface.mapping), frame.scene.problem
        if surface.mapping.inside(surface.mapping.pixels(place(frame, facts.minimizer))).all():
            self._saw(problem)
        elif self._seen_for is not None:
            if self._seen_for != problem:  # and not a pan or a zoom
                refit = "Fit the view", lambda: surface.document.refit(data=False)
                self._status.note(_TEXT, refit)
            self._seen_for = None

    def _saw(self, problem: object) -> None:
        self._seen_for = problem
        if self._status.message.text() == _TEXT:
            self._status.dismiss()
