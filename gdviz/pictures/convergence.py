"""Each run's progress against steps, epochs or examples seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.text import number
from gdviz.engine.measures import MEASURES
from gdviz.engine.surface import Extent
from gdviz.live.framing import padded
from gdviz.pictures.frame import Frame
from gdviz.pictures.geometry import spots_on
from gdviz.pictures.picture import Axes, Drawing, Page, Picture, in_leaps
from gdviz.pictures.shapes import (
    Area,
    Caption,
    Color,
    Label,
    Line,
    Marker,
    Markers,
    Shape,
    Tint,
    Trail,
    faded,
)
from gdviz.scene.view import Measure, Range, TimeAxis
from gdviz.theory.stability import inertia

_TITLES = {"steps": "step", "epochs": "epoch", "examples": "examples seen"}
_MOST_DECADES = 14  # below the start; a gap smaller than that is rounding
_MOST_STAIRS = 200
_MOST_RISE = 4  # decades above the start that a diverging run is followed


@dataclass(frozen=True)
class _Scales:
    """From steps and values to the plot's coordinates."""

    measure: Measure
    axis: TimeAxis
    log_x: bool
    log_y: bool
    examples: int
    best: float | None

    @classmethod
    def of(cls, frame: Frame) -> "_Scales":
        view, results = frame.view, frame.results
        measure = results.measure
        best = results.best if measure == "gap" else 0.0
        log_y = view.log_y and MEASURES[measure].logarithmic
        examples = max(results.objective.examples, 1)
        return cls(measure, view.axis or frame.scene.clock, view.log_x, log_y, examples, best)

    def x(self, steps: Any, examples: Any) -> Array:
        x = np.asarray(steps if self.axis == "steps" else examples, dtype=float)
        x = x / self.examples if self.axis == "epochs" else x
        return np.log10(np.where(x > 0, x, np.nan)) if self.log_x else x

    def y(self, values: Array, *, from_best: bool = True) -> Array:
        """On a log scale, zero lies far below any range."""
        y = values - (np.nan if self.best is None else self.best) if from_best else values
        return np.log10(np.maximum(y, 1e-320)) if self.log_y else y


@dataclass(frozen=True, eq=False)
class _Series:
    trail: Trail
    name: str
    run: int | None  # the run whose playhead it follows; None if it is drawn whole
    in_range: bool = True  # whether the axes make room for it
    waits: bool = False  # for each batch, so that it is a staircase

    def reached(self, frame: Frame) -> Array:
        """Its points up to the playhead."""
        if self.run is None:
            return self.trail.points
        return self.trail.points[: self.trail.reached(frame.steps[self.run]) + 1]


class ConvergencePicture(Picture):
    _held: tuple[object, Extent] | None = None

    def axes(self, frame: Frame, aspect: float) -> Axes:
        scales, results, series = _Scales.of(frame), frame.results, self._series(frame)
        plain = replace(scales, best=None, examples=0)
        key = results.request.framing, frame.scene.steps, plain, frame.view.hide_future
        # Hold still under a drag, and during play once there is something to hold to.
        if frame.holding and frame.reveals and self._held and self._held[0] == key:
            window = self._held[1]
        else:
            shown = series, key, frame.reveals or frame.time, _goal(frame)
            window = self.kept("window", shown, lambda: _window(frame, scales, series))
            if (results.complete and results.facts) or frame.dragging:
                self._held = key, window
        title = "angle (°)" if scales.measure == "angle" else MEASURES[scales.measure].label
        title = gap_title(frame) if scales.measure == "gap" else title
        whole = scales.axis != "epochs" and not scales.log_x
        names = () if _names_inside(series) else tuple(one.name for one in series)
        return Axes(window, _TITLES[scales.axis], title, scales.log_x, scales.log_y, whole, names)

    def draw(self, frame: Frame, page: Page) -> Drawing:
        series, results, clock = self._series(frame), frame.results, frame.scene.clock
        pace = results.selected.plan.pace
        time = frame.time + (frame.partway or 0.0)
        steps = pace.steps_by(frame.time, clock) if clock == "examples" else time
        seen = time if clock == "examples" else pace.examples_after(frame.time)
        now = float(_Scales.of(frame).x(steps, seen))
        moving: list[Shape] = [Line(page.upright(now), faded("ink", 0.35), 0)]
        for one in series:
            color = one.trail.color
            if one.run is not None:
                onward = one.trail.onward(frame.progress[one.run])
                if one.waits and len(onward) and frame.steps[one.run] < one.trail.steps[-1]:
                    onward = np.array([onward[0], (now, onward[0, 1])])
                if len(onward) > 1:
                    moving.append(Line(onward, color, one.trail.width, one.trail.dashed))
                head = Marker(frame.symbols[one.run], 11, color, "card", 1.5)
                moving.append(Markers(onward[-1:], head))
        moving += self.layer(
            "names", (series, page, frame.reveals or frame.time), _names(frame, page, series)
        )
        key = series, results.cloud, frame.reveals, frame.shows_ahead, page, _goal(frame)
        still = self.layer("still", key, _still(frame, page, series))
        trails = [(one.trail, frame.progress[one.run]) for one in series if one.run is not None]
        return Drawing(still=[still], trails=trails, moving=moving)

    def _series(self, frame: Frame) -> list[_Series]:
        results, scales = frame.results, _Scales.of(frame)
        shown = results.curves, results.bounds, results.average, frame.view.ghosts
        key = shown, scales, frame.scene.runs, frame.scene.selected
        return self.kept("series", key, lambda: list(_all_series(frame, scales)))


def gap_title(frame: Frame) -> str:
    facts = frame.results.facts
    known = not facts or facts.exact or (facts.minimizer is None and facts.infimum is not None)
    return MEASURES["gap"].label if known else "loss − lowest known"


def time_at(frame: Frame, x: float) -> int:
    """The time on the scene's clock that is drawn at `x`."""
    scales, pace = _Scales.of(frame), frame.results.selected.plan.pace
    count = round(
        (10**x if scales.log_x else x) * (scales.examples if scales.axis == "epochs" else 1)
    )
    if (scales.axis == "steps") == (frame.scene.clock == "steps"):
        return count
    if scales.axis == "steps":
        return int(pace.examples_after(count))
    return pace.steps_by(count, "examples")


def _all_series(frame: Frame, scales: _Scales) -> Iterator[_Series]:
    results, names, selected = frame.results, frame.scene.run_names, frame.scene.selected

    def trail(run: int, steps: Any, y: Array, color: Color, width: float, *style: bool) -> Trail:
        x = scales.x(steps, results.traces[run].plan.pace.examples_after(steps))
        return Trail(steps, np.column_stack([x, y]), color, width, *style)

    for i in frame.drawing_order if results.objective.examples else ():
        curve, color = results.curves[i], frame.colors[i]
        if curve and curve.by_layer is not None:
            fit = results.objective.fit
            for depth, block in enumerate(fit.model.layout if fit and i == selected else ()):
                tint = Tint(color, "ink", 1 - depth / (len(curve.by_layer) - 1))
                y = scales.y(curve.by_layer[depth])
                yield _Series(trail(i, curve.steps, y, tint, 2.2), block.name, i)
        elif curve:
            steps = curve.steps
            width = 1.6 if results.traces[i].plan.stochastic and len(steps) > 400 else 2.6
            line = trail(i, steps, scales.y(curve.values), color, width)
            waits = _waits(frame, scales, i) and len(steps) == results.traces[i].steps + 1
            yield _Series(_staircase(line) if waits else line, names[i], i, waits=waits)
            if curve.test_values is not None and (i == selected or len(names) < 4):
                test = replace(trail(i, steps, scales.y(curve.test_values), color, 2), dashed=True)
                yield _Series(test, f"{names[i]}, test" if len(names) > 1 else "test", i)
    for i, (name, edge) in _edges(frame).items() if scales.measure == "sharpness" else ():
        ends = np.array([int(scales.log_x), max(results.traces[i].plan.steps, 1)])
        yield _Series(trail(i, ends, np.full(2, edge), frame.colors[i], 1.6), name, None)
    if average := results.average:
        y, tint = scales.y(average.values), Tint(frame.color, "ink", 0.6)
        yield _Series(trail(selected, average.steps, y, tint, 2.2), "average", selected)
    for bound, curve in results.bounds or ():
        if curve and bound.measure == scales.measure:
            line = trail(
                selected, curve.steps, scales.y(curve.values, from_best=False), "muted", 1.8
            )
            yield _Series(replace(line, dotted=bound.markers), bound.name, None, in_range=False)
    for ghost in frame.view.ghosts:
        if values := dict(ghost.curves).get(scales.measure):
            y = scales.y(np.array(values, dtype=float), from_best=False)
            points = np.column_stack([scales.x(ghost.steps, ghost.examples), y])
            tint = Tint(f"run{ghost.color}", "card", 0.35)
            yield _Series(Trail(np.array(ghost.steps), points, tint, 1.8), ghost.label, None)


def _names_inside(series: Sequence[_Series]) -> bool:
    """A margin is not worth its width for one name, or for a few long ones."""
    return len(series) == 1 or (len(series) <= 3 and any(len(one.name) > 12 for one in series))


def _names(frame: Frame, page: Page, series: Sequence[_Series]) -> Iterator[Shape]:
    for one in series:
        points = one.trail.points if frame.reveals else one.reached(frame)
        if not len(points := points[~np.isnan(points[:, 1])]):
            continue
        if not _names_inside(series):
            yield Label(points[-1], one.name, one.trail.color, "margin")
        else:
            spots = spots_on(points, page.holds) if frame.reveals else points[-1]
            yield Label(spots, one.name, one.trail.color, style="bold")


def _goal(frame: Frame) -> tuple[float, str] | None:
    """The height and name of the scene's goal, if that is set on the measure that is shown."""
    goal, scales = frame.scene.goal, _Scales.of(frame)
    if not goal or goal.measure != scales.measure or (scales.log_y and goal.value <= 0):
        return None
    name = f"{'test ' * goal.test}goal: {number(goal.value)}"
    return float(scales.y(np.array(goal.value), from_best=False)), name


def _waits(frame: Frame, scales: _Scales, run: int) -> bool:
    """Whether others step while it gathers a batch, and its steps are few enough to see."""
    plans = [trace.plan for trace in frame.results.traces]
    by_examples = frame.scene.clock == "examples" and scales.axis != "steps"
    slower = plans[run].pace.batch > min(plan.pace.batch for plan in plans)
    return by_examples and slower and plans[run].steps <= _MOST_STAIRS


def _staircase(trail: Trail) -> Trail:
    points = trail.points.repeat(2, axis=0)
    return replace(
        trail,
        steps=trail.steps.repeat(2)[1:],
        points=np.column_stack([points[1:, 0], points[:-1, 1]]),
    )


def _edges(frame: Frame) -> dict[int, tuple[str, float]]:
    """For each run that has one, the sharpness above which its steps are unstable."""
    edges = {}
    for i, plan in enumerate(trace.plan for trace in frame.results.traces):
        motion = inertia(plan)
        if motion and plan.run.rule_name == "constant" and not plan.run.value_for("shrink"):
            edge = motion.edge / plan.step_size
            edges[i] = f"{number(motion.edge)}/α = {number(edge)}", edge
    return edges


def _still(frame: Frame, page: Page, series: Sequence[_Series]) -> Iterator[Shape]:
    results, scales = frame.results, _Scales.of(frame)
    yield page.grid(log=scales.log_y)
    if (cloud := results.cloud) and frame.reveals:
        x = scales.x(cloud.steps, results.selected.plan.pace.examples_after(cloud.steps))
        low, high = (np.column_stack([x, scales.y(edge)]) for edge in cloud.band)
        yield Area(np.vstack([low, high[::-1]]), faded(frame.color, 0.22))
        yield Caption(f"Band: 80% of {len(cloud.w)} other seeds", frame.color)
    for one in series:
        trail = one.trail
        if one.run is None and trail.dotted:
            yield Markers(trail.points, Marker("diamond", 7, trail.color))
        elif one.run is None:
            yield Line(trail.points, trail.color, trail.width, dashed=True)
        elif frame.reveals:
            if frame.shows_ahead:
                yield page.ahead(trail)
            if len(trail.points) and results.traces[one.run].status == "converged":
                end = trail.points[-1]  # it rests there: lead the eye on to its name
                rest = np.array([end, (page.window[0][1], end[1])])
                yield Line(rest, faded(trail.color, 0.6), 1.0, dashed=True)
    if goal := _goal(frame):
        level = np.column_stack([page.window[0], np.full(2, goal[0])])
        yield Line(level, "accent", 2.0, dashed=True)
        yield Label(spots_on(level, page.holds), goal[1], "accent", style="bold")
    for note in _notes(frame):
        yield Caption(note, "muted")


def _window(frame: Frame, scales: _Scales, series: Sequence[_Series]) -> Extent:
    results, ends, firsts = frame.results, [], []
    early = results.ended and 2 * results.end < frame.scene.steps and not frame.view.hide_future
    for trace in results.traces:
        steps = max(trace.steps, 10) if early else max(trace.plan.steps, 1)
        ends.append(float(scales.x(steps, trace.plan.pace.examples_after(steps))))
        firsts.append(float(scales.x(1, trace.plan.pace.examples_after(1))))
    left = min(firsts) if scales.log_x else 0.0
    right = max(*ends, left + 1) if scales.log_x or not max(ends) else max(ends)
    x = left, right + 0.02 * (right - left)  # room for the last dot
    curves = [
        (one.trail.points if frame.reveals else one.reached(frame))[:, 1]
        for one in series
        if one.in_range
    ]
    low, high = _heights(scales, curves, whole=frame.reveals)
    if goal := _goal(frame):
        room = 0.08 * (max(high, goal[0]) - min(low, goal[0])) * (scales.measure != "accuracy")
        low, high = min(low, goal[0] - room), max(high, goal[0] + room)
    return x, (low, high)


def _heights(scales: _Scales, curves: list[Array], *, whole: bool) -> Range:
    """Curves that are not yet `whole` get room both ways, so the axis gives nothing away."""
    values = np.concatenate([np.empty(0), *curves])
    values = values[np.isfinite(values) & ((values > -300) | (not scales.log_y))]
    if scales.measure == "accuracy":
        settled = [curve[len(curve) // 20 + 1 :] for curve in curves]  # not the guess at the start
        low = np.floor(10 * np.nanmin(np.concatenate([[0.9], *settled])) - 0.3) / 10 * whole
        return max(low, 0.0), 1 + 0.05 * (1 - low)
    if not len(values):
        return (-3.0, 0.0) if scales.log_y else (0.0, 1.0)
    if scales.measure == "sharpness":  # a run that blows up must not flatten the rest
        top = min(values.max(), 4 * abs(np.median(values)) or np.inf, 1e280)
        return padded(np.array([min(values.min(), 0.0), top]), 0.08)
    starts = [y for curve in curves for y in curve[:2] if np.isfinite(y) and y >= values.min()]
    start = min(starts[:1] or values[:1])
    if not whole:
        least = 1.0 if scales.log_y else abs(start) or 1.0
        rise = min(in_leaps(values.max() - start, least), _MOST_RISE * least)
        fall = in_leaps(start - values.min(), least)
        if scales.log_y:
            return np.floor(start - min(fall, _MOST_DECADES)), np.ceil(2 * (start + rise)) / 2
        return padded(np.array([start - fall, start + rise]), 0.06)
    start = np.median(values) if scales.measure in ("norm", "layers") else start
    if scales.log_y:
        top = min(values.max(), start + _MOST_RISE)
        bottom = max(values.min(), min(start, top) - _MOST_DECADES)
        if top - bottom > 1.5:
            return np.floor(bottom), np.ceil(2 * top + 0.1) / 2
        middle = (top + bottom) / 2
        return min(bottom - 0.1, middle - 0.35), max(top + 0.1, middle + 0.35)
    if scales.measure == "angle":
        return padded(np.array([0.0, values.max()]), 0.06)
    low = min(values.min(), 0.0) if scales.measure != "loss" else values.min()
    explodes = start > low and values.max() > low + 10 * (start - low)
    top = low + 4 * (start - low) if explodes else values.max()
    return padded(np.array([low, min(top, 1e280)]), 0.06)


def _notes(frame: Frame) -> list[str]:
    """Why something that the user may expect is not drawn."""
    results, measure = frame.results, frame.results.measure
    quantity = MEASURES[measure]
    curves = [curve for curve in results.curves if curve]
    if not results.objective.examples:
        return []
    if quantity.needs and curves and all(np.isnan(curve.values).all() for curve in curves):
        return [f"The {quantity.label} needs {quantity.needs}"]
    if _Scales.of(frame).log_y and measure == "loss" and any((c.values < 0).any() for c in curves):
        return ["A log scale cannot show the negative losses"]
    if measure == "sharpness" and not _edges(frame):
        return ["The 2/α line needs full-batch GD with a constant step"]
    if measure == "layers" and len(curves) > 1:
        return [f"The layers of {frame.scene.run_names[frame.scene.selected]}"]
    if results.bounds is None:
        return []
    holding = [bound for bound, curve in results.bounds if curve]
    if any(bound.measure == measure for bound in holding):
        return [f"{b.name} is on the best so far" for b in holding if b.best_so_far]
    if holding:
        return [f"{holding[0].name} is drawn with “{MEASURES[holding[0].measure].label}”"]
    failures = [f"No bound: {bound.failure}" for bound, _ in results.bounds]
    return failures[:1] or ["No bound is drawn for this method"]
