"""The loss over the surface view's window, sampled afresh or amended from the last time."""

from collections.abc import Iterator
from typing import NamedTuple

from gdviz.engine.plane import Plane
from gdviz.engine.surface import Extent, Grid, amended_grid, blank_grid, finer_grids, rough_grid
from gdviz.objectives.objective import Objective
from gdviz.scene.scene import Scene


class Sampled(NamedTuple):
    surface: "Surface"
    grid: Grid


class Surface:
    """Two with one `key` are the same. It leaves out the penalties, so dragging λ keeps a grid."""

    def __init__(
        self, scene: Scene, objective: Objective, plane: Plane, window: Extent, *, hidden: bool
    ) -> None:
        self._objective, self._plane, self._window, self._hidden = objective, plane, window, hidden
        fit, function = scene.fit, scene.function
        loss = (fit.loss, fit.huber_delta, fit.reduction) if fit else function and function.formula
        self._all_but_examples = loss, objective.names, plane.key, window[: len(plane.axes)]
        self.key = self._all_but_examples, fit and fit.preparation, hidden

    def roughly(self, last: Sampled | None) -> Sampled:
        if self._hidden:
            return Sampled(self, blank_grid(self._plane, self._window))
        amended = self._amended(last) if last else None
        return Sampled(self, amended or rough_grid(self._objective, self._plane, self._window))

    def finely(self) -> Iterator[Sampled]:
        for grid in finer_grids(self._objective, self._plane, self._window):
            yield Sampled(self, grid)

    def _amended(self, last: Sampled) -> Grid | None:
        old, new = last.surface._objective.linear, self._objective.linear
        alike = last.surface._all_but_examples == self._all_but_examples
        if not (old and new and alike) or new.quadratic:  # whose values cost little whatever n
            return None
        return amended_grid(last.grid.thinned(), self._plane, old, new)
