"""A run's way across the surface: pale where it is old, with its name beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gdviz.common.arrays import Array, Indices, norms
from gdviz.common.lazy import lazy
from gdviz.common.text import number
from gdviz.pictures.frame import Frame
from gdviz.pictures.picture import Page
from gdviz.pictures.shapes import Caption, Line, Marker, Markers, Shape, Tint, Trail, faded

_OLD = 0.42  # how far the old part's colour has gone towards the ground's
_FRESH = 260  # pixels behind the head at full strength, at most; as many again are half faded
NOISY_START, _NOISY_TAIL = 25, 6  # steps of a noisy path that are joined up
_SHARES = np.append(np.geomspace(1e-12, 0.02, 24), np.linspace(0.04, 1, 40))  # for a name


class Path:
    """A `noisy` one is a cloud of dots, since lines would merge into a blob."""

    def __init__(self, steps: Indices, points: Array, color: str, *, noisy: bool) -> None:
        self.points, self.color, self.noisy = points, color, noisy
        self.bold = Trail(steps, points, color, dotted=True)
        old = replace(self.bold, color=Tint(color, "height1", _OLD), width=2.2)
        self._faded, self._plain = [old], [self.bold]
        if noisy:
            cloud = Trail(steps, points, faded(color, 0.5), 1.5, joined=False)
            start = Trail(steps[:NOISY_START], points[:NOISY_START], old.color, 1.5)
            self._faded = self._plain = [start, cloud]

    def trails(self, *, plain: bool) -> list[Trail]:
        return self._plain if plain else self._faded

    def recent(self, step: float, head: Array, page: Page, *, flat: bool) -> Iterator[Shape]:
        """Drawn over the faded trail, up to the head. On terrain lines are slow, so it is one."""
        last, color = self.bold.reached(step), self.color
        if last < 0:
            return
        if self.noisy:
            tail = self.points[max(last - _NOISY_TAIL, 0) : last + 1]
            yield Line(np.vstack([tail, head]), color, 1.6)
            return
        lengths = self._lengths
        fresh = min(_FRESH * float(np.sqrt(page.units.prod())), 0.4 * lengths[last])
        older, newer = lengths.searchsorted(lengths[last] - fresh * np.array([2, 1])).clip(0, last)
        newer = min(newer, max(last - 1, 0))
        if flat and older < newer:
            yield Line(self.points[older : newer + 1], Tint(color, "height1", _OLD / 2), 2.4)
        yield Line(np.vstack([self.points[newer : last + 1], head]), color, 2.8)
        if flat:
            yield Markers(self.points[max(newer, 1) : last + 1][:12], Marker("circle", 6, color))

    def at(self, shares: Array) -> Array:
        """The points at these shares of its length."""
        lengths = self._lengths
        spots = [np.interp(shares * lengths[-1], lengths, column) for column in self.points.T]
        return np.column_stack(spots)

    @lazy
    def _lengths(self) -> Array:
        moves = np.nan_to_num(norms(np.diff(self.points, axis=0)), posinf=0.0)
        return np.append(0.0, moves.cumsum())


def name_spots(paths: Sequence[Path], page: Page) -> list[Array]:
    """For each path, points where it is in view and furthest from the others."""
    spots = [path.at(_SHARES) for path in paths]
    places = []
    for index, own in enumerate(spots):
        others = np.vstack([own[:1], *spots[:index], *spots[index + 1 :]])
        across, up = (np.subtract.outer(own[:, j], others[:, j]) / page.units[j] for j in (0, 1))
        clearance = np.sqrt((across * across + up * up).min(axis=1))
        merit = np.minimum(clearance, 90) - 30 * np.abs(_SHARES - 0.5)
        best = np.argsort(np.where(page.holds(own), -np.nan_to_num(merit), np.inf))
        places.append(own[best[:24:3]])
    return places


def run_labels(frame: Frame) -> list[str]:
    """Each run's name and α. Where all share one α, β is what tells them apart."""
    symbol, values = "α", _step_sizes(frame)
    if _shared_step_size(frame):
        symbol, values = "β", [run.value_for("momentum") for run in frame.scene.runs]
    return [
        f"{name}, {symbol} = {number(value, 3)}" if value and symbol not in name else name
        for name, value in zip(frame.scene.run_names, values, strict=True)
    ]


def step_size_caption(frame: Frame) -> Iterator[Shape]:
    if (shared := _shared_step_size(frame)) and not frame.dragging:
        yield Caption(f"α = {number(shared, 3)} for every run", style="bold")


def _step_sizes(frame: Frame) -> list[float | None]:
    """Of the runs whose step is one number."""
    plans = (trace.plan for trace in frame.results.traces)
    return [
        plan.step_size
        if (plan.run.step_size or plan.solver.auto_step) and plan.run.rule_name == "constant"
        else None
        for plan in plans
    ]


def _shared_step_size(frame: Frame) -> float | None:
    first, *others = _step_sizes(frame)
    return first if set(others) == {first} else None


def penalty_captions(frame: Frame) -> Iterator[Shape]:
    objective = frame.results.objective
    for name, strength in (("L2 penalty: λ", objective.l2), ("L1 penalty: λ₁", objective.l1)):
        if strength and not frame.dragging:
            yield Caption(f"{name} = {number(strength, 3)}", style="bold")
