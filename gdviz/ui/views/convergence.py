"""Each run's progress against steps, epochs or examples seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt

from gdviz.common.arrays import Array
from gdviz.engine.measures import MEASURES
from gdviz.engine.surface import Extent
from gdviz.live.framing import padded
from gdviz.live.memo import Memo
from gdviz.pictures.frame import Frame
from gdviz.scene.view import Measure, TimeAxis
from gdviz.ui.context import Context
from gdviz.ui.drawing.crowd import along
from gdviz.ui.drawing.ink import Ink, mixed
from gdviz.ui.drawing.layers import Trail, TrailLayer
from gdviz.ui.drawing.margin import MarginLabel, draw_margin_labels, margin_for
from gdviz.ui.drawing.marks import Marker
from gdviz.ui.drawing.plot import Axes, Drag, Plot
from gdviz.ui.style.theme import faded

_TITLES = {"steps": "step", "epochs": "epoch", "examples": "examples seen"}
_MOST_DECADES = 14  # below the start; a gap smaller than that is rounding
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
        best = results.best if view.measure == "gap" else 0.0
        log_y = view.log_y and view.measure != "accuracy"
        examples = max(results.objective.examples, 1)
        return cls(view.measure, view.axis or frame.scene.clock, view.log_x, log_y, examples, best)

    def x(self, steps: Any, examples: Any) -> Array:
        x = np.asarray(steps if self.axis == "steps" else examples, dtype=float)
        x = x / self.examples if self.axis == "epochs" else x
        return np.log10(np.where(x > 0, x, np.nan)) if self.log_x else x

    def y(self, values: Array, *, from_best: bool = True) -> Array:
        """On a log scale, zero lies far below any range."""
        y = values - (np.nan if self.best is None else self.best) if from_best else values
        return np.log10(np.maximum(y, 1e-320)) if self.log_y else y


@dataclass(frozen=True, eq=False)
class _Line:
    trail: Trail
    name: str
    run: int | None  # the run whose playhead it follows; None if it is drawn whole
    in_range: bool = True  # whether the axes make room for it


class ConvergenceView(Plot):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "convergence_view", "Convergence")
        self._memo, self._layer = Memo(), TrailLayer()

    def axes(self, frame: Frame, aspect: float) -> Axes:
        scales, results = _Scales.of(frame), frame.results
        lines = self._lines(frame)
        # Hold still under a drag, and during play once there is something to hold to.
        key = results.request.framing, frame.scene.steps, replace(scales, best=None, examples=0)
        window = self._memo.known("held", key) if frame.holding else None
        if not window:
            fitted = lines, frame.view.hide_future, key
            window = self._memo.now("fitted", fitted, lambda: _fitted(frame, scales, lines))
            if (results.complete and results.facts) or self.document.dragging:
                self._memo.keep("held", key, window)
        names = [line.name for line in lines]
        margin = min(margin_for(self.context.theme, names), self.width() // 3)
        title = "angle (°)" if scales.measure == "angle" else MEASURES[scales.measure].label
        whole = scales.axis != "epochs" and not scales.log_x
        return Axes(window, _TITLES[scales.axis], title, scales.log_x, scales.log_y, whole, margin)

    def draw(self, ink: Ink, frame: Frame) -> None:
        lines, theme, results = self._lines(frame), ink.theme, frame.results
        followed = [(line.trail, frame.steps[line.run]) for line in lines if line.run is not None]
        key = lines, results.cloud, frame.reveals, results.bounds
        solid = [(trail, step) for trail, step in followed if not trail.dashed]
        self._layer.draw(ink, key, lambda on: self._draw_still(on, frame, lines), solid)
        for trail, step in followed:
            if trail.dashed:
                trail.draw(ink, 0, trail.reached(step))
        x = self._x_of_time(frame, frame.time)
        ink.line([(x, y) for y in self.mapping.window[1]], theme.ink, 1.2)
        labels = []
        for line in lines:
            trail = line.trail
            last = (
                len(trail.steps) - 1 if line.run is None else trail.reached(frame.steps[line.run])
            )
            if last >= 0 and line.run is not None:
                ink.marks(trail.points[last], Marker("circle", 9, trail.color, theme.card))
            heights = trail.points[: None if frame.reveals else last + 1, 1]
            if line.name and len(heights := heights[~np.isnan(heights)]):
                labels.append(MarginLabel(heights[-1], line.name, trail.color))
        draw_margin_labels(ink, labels, self.right_margin)

    def _draw_still(self, ink: Ink, frame: Frame, lines: Sequence[_Line]) -> None:
        results, scales, theme = frame.results, _Scales.of(frame), ink.theme
        self.grid(ink)
        if results.cloud or results.bounds is not None:
            self.keep_text_off(ink, lines, lambda: along([line.trail.points for line in lines]))
        if (cloud := results.cloud) and frame.reveals:
            x = scales.x(cloud.steps, results.selected.plan.pace.examples_after(cloud.steps))
            low, high = (np.column_stack([x, scales.y(edge)]) for edge in cloud.band)
            color = theme.run_color(frame.scene.runs[frame.scene.selected].color)
            ink.fill(np.vstack([low, high[::-1]]), faded(color, 0.22))
            ink.caption(f"Band: 80% of {len(cloud.w)} other seeds", color=color)
        for line in lines:
            trail = line.trail
            if line.run is not None and frame.reveals:
                trail.draw_ahead(ink)
                if len(trail.points) and results.traces[line.run].status == "converged":
                    x, y = trail.points[-1]  # it rests there: lead the eye on to its name
                    rest = [(x, y), (self.mapping.window[0][1], y)]
                    ink.line(rest, faded(trail.color, 0.6), 1.0, dashed=True)
            elif line.run is None and trail.dotted:
                ink.marks(trail.points, Marker("diamond", 7, trail.color))
            elif line.run is None:
                trail.draw(ink, 0, len(trail.steps))
        for note in _notes(frame):
            ink.caption(note, color=theme.muted)

    def _lines(self, frame: Frame) -> list[_Line]:
        results, scales, theme = frame.results, _Scales.of(frame), self.context.theme
        shown = results.curves, results.bounds, results.average, frame.view.ghosts
        key = shown, scales, theme, frame.scene.runs, frame.scene.selected
        with np.errstate(all="ignore"):
            return self._memo.now("lines", key, lambda: self._build_lines(frame, scales))

    def _build_lines(self, frame: Frame, scales: _Scales) -> list[_Line]:
        results, scene, theme = frame.results, frame.scene, self.context.theme

        def trail(
            index: int, steps: Any, y: Array, color: str, width: float, **style: bool
        ) -> Trail:
            x = scales.x(steps, results.traces[index].plan.pace.examples_after(steps))
            return Trail(steps, np.column_stack([x, y]), color, width, **style)

        lines, names, selected = [], scene.run_names, scene.selected
        for i in frame.drawing_order if results.objective.examples else ():
            if curve := results.curves[i]:
                color = theme.run_color(scene.runs[i].color)
                width = 1.6 if results.traces[i].plan.stochastic and len(curve.steps) > 400 else 2.6
                lines.append(
                    _Line(trail(i, curve.steps, scales.y(curve.values), color, width), names[i], i)
                )
                if curve.test_values is not None and (i == selected or len(names) < 4):
                    test = trail(
                        i, curve.steps, scales.y(curve.test_values), color, 2.0, dashed=True
                    )
                    lines.append(_Line(test, f"{names[i]}, test" if len(names) > 1 else "test", i))
        if average := results.average:
            color = mixed(theme.run_color(scene.runs[selected].color), theme.ink, 0.6)
            lines.append(
                _Line(
                    trail(selected, average.steps, scales.y(average.values), color, 2.2),
                    "average",
                    selected,
                )
            )
        for bound, curve in results.bounds or ():
            if curve and bound.measure == scales.measure:
                y = scales.y(curve.values, from_best=False)
                style = {"dotted": bound.markers, "dashed": True}
                lines.append(
                    _Line(
                        trail(selected, curve.steps, y, theme.muted, 1.8, **style),
                        bound.name,
                        None,
                        in_range=False,
                    )
                )
        for ghost in frame.view.ghosts:
            if values := dict(ghost.curves).get(scales.measure):
                y = scales.y(np.array(values, dtype=float), from_best=False)
                points = np.column_stack([scales.x(ghost.steps, ghost.examples), y])
                color = mixed(theme.card, theme.run_color(ghost.color), 0.65)
                lines.append(
                    _Line(
                        Trail(np.array(ghost.steps), points, color, 1.8, dashed=True),
                        ghost.label,
                        None,
                    )
                )
        return lines

    def _x_of_time(self, frame: Frame, time: int) -> float:
        pace, clock = frame.results.selected.plan.pace, frame.scene.clock
        steps = pace.steps_by(time, clock)
        return float(
            _Scales.of(frame).x(steps, time if clock == "examples" else pace.examples_after(steps))
        )

    def grab_at(self, position: QPointF, button: Qt.MouseButton) -> Drag | None:
        self._scrub(position)
        return self._scrub

    def _scrub(self, position: QPointF) -> None:
        assert self.frame
        scales, scene = _Scales.of(self.frame), self.frame.scene
        pace, x = self.frame.results.selected.plan.pace, self.mapping.data(position)[0]
        x = (10**x if scales.log_x else x) * (scales.examples if scales.axis == "epochs" else 1)
        on_clock = (scales.axis == "steps") == (scene.clock == "steps")
        if on_clock:
            self.document.seek(round(x))
        elif scales.axis == "steps":
            self.document.seek(pace.examples_after(round(x)))
        else:
            self.document.seek(pace.steps_by(round(x), "examples"))


def _fitted(frame: Frame, scales: _Scales, lines: Sequence[_Line]) -> Extent:
    results = frame.results
    with np.errstate(all="ignore"):
        ends, firsts = [], []
        for trace in results.traces:
            early = (
                results.ended and 2 * results.end < frame.scene.steps and not frame.view.hide_future
            )
            steps = max(trace.steps if early else trace.plan.steps, 10 if early else 1)
            ends.append(float(scales.x(steps, trace.plan.pace.examples_after(steps))))
            firsts.append(float(scales.x(1, trace.plan.pace.examples_after(1))))
    left = min(firsts) if scales.log_x else 0.0
    right = max(*ends, left + 1) if scales.log_x or not max(ends) else max(ends)
    x = left, right + 0.02 * (right - left)  # room for the last dot
    curves = [line.trail.points[:, 1] for line in lines if line.in_range]
    values = np.concatenate([np.empty(0), *curves])
    values = values[np.isfinite(values) & ((values > -300) | (not scales.log_y))]
    if scales.measure == "accuracy":
        settled = [curve[len(curve) // 20 + 1 :] for curve in curves]  # not the guess at the start
        low = np.floor(10 * np.nanmin(np.concatenate([[0.9], *settled])) - 0.3) / 10
        return x, (max(low, 0.0), 1 + 0.05 * (1 - low))
    if not len(values):
        return x, (-3.0, 0.0) if scales.log_y else (0.0, 1.0)
    starts = [y for curve in curves for y in curve[:2] if np.isfinite(y) and y >= values.min()]
    start = min(starts[:1] or values[:1]) if scales.measure != "norm" else np.median(values)
    if scales.log_y:
        top = min(values.max(), start + _MOST_RISE)
        bottom = max(values.min(), min(start, top) - _MOST_DECADES)
        if top - bottom > 1.5:
            return x, (np.floor(bottom), np.ceil(2 * top + 0.1) / 2)
        return x, (
            min(bottom - 0.1, (top + bottom) / 2 - 0.35),
            max(top + 0.1, (top + bottom) / 2 + 0.35),
        )
    low = min(values.min(), 0.0) if scales.measure != "loss" else values.min()
    top = min(values.max(), low + 4 * (start - low)) if start > low else values.max()
    return x, padded(np.array([low, min(top, 1e280)]), 0.06)


def _notes(frame: Frame) -> list[str]:
    """Why something that the user may expect is not drawn."""
    results, measure = frame.results, frame.view.measure
    quantity = MEASURES[measure]
    curves = [curve for curve in results.curves if curve]
    if not results.objective.examples:
        return []
    if quantity.needs and curves and all(np.isnan(curve.values).all() for curve in curves):
        return [f"The {quantity.label} needs {quantity.needs}"]
    if _Scales.of(frame).log_y and measure == "loss" and any((c.values < 0).any() for c in curves):
        return ["A log scale cannot show the negative losses"]
    if results.bounds is None:
        return []
    holding = [bound for bound, curve in results.bounds if curve]
    if any(bound.measure == measure for bound in holding):
        return [f"{b.name} is on the best so far" for b in holding if b.best_so_far]
    if holding:
        return [f"{holding[0].name} is drawn with “{MEASURES[holding[0].measure].label}”"]
    failures = [f"No bound: {bound.failure}" for bound, _ in results.bounds]
    return failures[:1] or ["No bound is drawn for this method"]
