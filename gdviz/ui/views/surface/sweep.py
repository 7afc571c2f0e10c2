"""Where each step size ends up, alone or against a second setting. A click loads that setting."""

import numpy as np
from PySide6.QtCore import QPointF, Qt

from gdviz.common.arrays import Array
from gdviz.common.text import counted
from gdviz.live.framing import padded
from gdviz.pictures.frame import Frame
from gdviz.scene.edits import with_run
from gdviz.theory.sweep import Sweep, has_sweep, sweepable
from gdviz.ui.context import Context
from gdviz.ui.drawing.crowd import along
from gdviz.ui.drawing.ink import Ink, color_table, mixed
from gdviz.ui.drawing.layers import Layer
from gdviz.ui.drawing.marks import Marker
from gdviz.ui.drawing.plot import Axes, Drag, Plot

_DECADES = 12  # of the gap that are told apart


class SweepView(Plot):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "sweep_view", "Sweep of the step size")
        self._layer = Layer(opaque=True)

    def axes(self, frame: Frame, aspect: float) -> Axes:
        if not (sweep := frame.results.sweep):
            return Axes(self.mapping.window, "step size α", "", log_x=True)
        x = tuple(np.log10(sweep.step_sizes[[0, -1]]))
        if not sweep.against:
            return Axes(
                (x, padded(_log_gaps(frame, sweep)[0])),
                "step size α",
                "final loss − best",
                True,
                True,
            )
        title = sweepable(frame.scene, frame.scene.selected)[sweep.against]
        y = padded(_heights(sweep, sweep.settings), 0.0)
        return Axes((x, y), "step size α", title, log_x=True, log_y=_counts(sweep))

    def draw(self, ink: Ink, frame: Frame) -> None:
        results, theme = frame.results, ink.theme
        plan, run = results.selected.plan, frame.scene.runs[frame.scene.selected]
        if not (sweep := results.sweep):
            reason = "Sweeping…" if has_sweep(run) else f"{run.name} has no step size to sweep"
            ink.message(reason if results.objective.examples else "The sweep needs points")
            return
        color = theme.run_color(run.color)
        self._layer.draw(ink, (sweep, color), lambda on: self._draw_sweep(on, frame, sweep, color))
        bottom, top = self.mapping.window[1]
        guidance = results.guidance[frame.scene.selected]
        marks = guidance.marks["step_size"] if guidance and not sweep.against else []
        for _, step in marks:
            ink.line([(np.log10(step), y) for y in (bottom, top)], theme.muted, 1.2, dashed=True)
        for place, (name, step) in enumerate(marks, 1):  # each on its line, at its own height
            ink.tag((np.log10(step), top - 0.09 * place * (top - bottom)), name, theme.ink)
        x = np.log10(plan.step_size)
        if sweep.against:
            setting = run.parameters.get(sweep.against, plan.pace.batch)
            y = _heights(sweep, np.array([setting]))[0]
        else:
            y = min(np.interp(x, np.log10(sweep.step_sizes), _log_gaps(frame, sweep)[0]), top)
        if not ink.pointer_to(np.array([x, y]), color, run.name):
            ink.marks((x, y), Marker("circle", 14, color, theme.card, 2.0))

    def _draw_sweep(self, ink: Ink, frame: Frame, sweep: Sweep, color: str) -> None:
        theme, gaps, xs = ink.theme, _log_gaps(frame, sweep), np.log10(sweep.step_sizes)
        unstable, bad = ~np.isfinite(gaps), mixed(theme.card, theme.error, 0.3)
        if sweep.against:
            # The picture's rows are evenly spaced, and the settings need not be.
            heights = _heights(sweep, sweep.settings)
            ys = np.linspace(*self.mapping.window[1], 256)
            gaps = gaps[np.abs(heights - ys[:, None]).argmin(axis=1)].repeat(4, axis=1)
            low, high = padded(gaps[np.isfinite(gaps)], 0.0)
            colors = color_table(*theme.heights, mixed(theme.heights[-1], theme.accent, 0.5)).copy()
            colors[-1] = color_table(bad, bad)[0]
            ink.image(np.minimum((gaps - low) / (high - low) * 0.99, 1.0), colors, xs, ys)
            key = f"{'Brighter' if theme.dark else 'Paler'} is a lower loss"
        else:
            self.grid(ink)
            (bottom, top), half = self.mapping.window[1], (xs[1] - xs[0]) / 2
            edges = np.flatnonzero(np.diff(unstable[0], prepend=False, append=False))
            for left, right in np.append(xs - half, xs[-1] + half)[edges].reshape(-1, 2):
                ink.fill([(left, bottom), (right, bottom), (right, top), (left, top)], bad)
            curve = np.column_stack([xs, np.where(unstable[0], np.nan, gaps[0])])
            ink.line(curve, color, 2.6)
            self.keep_text_off(ink, sweep, lambda: along([curve]))
            key = "The loss"
        budget = counted(sweep.steps, frame.scene.clock[:-1])
        progress = "" if sweep.done == 1 else f" ({sweep.done:.0%} done)"
        ink.caption(f"{key} after {budget}{progress}")
        ink.caption("Red blows up" + ". Click to try a setting" * self.interactive)

    def grab_at(self, position: QPointF, button: Qt.MouseButton) -> Drag | None:
        self._load(position)
        return self._load

    def _load(self, position: QPointF) -> None:
        assert self.frame
        if not (sweep := self.frame.results.sweep):
            return
        x, y = self.mapping.data(position)
        settings = {"step_size": float(f"{10**x:.3g}")}
        if sweep.against:
            nearest = sweep.settings[np.abs(_heights(sweep, sweep.settings) - y).argmin()]
            settings[sweep.against] = round(nearest) if _counts(sweep) else float(f"{nearest:.4g}")
        self.document.edit("Load from sweep", lambda s: with_run(s, s.selected, **settings))


def _counts(sweep: Sweep) -> bool:
    return sweep.against == "batch_size"


def _heights(sweep: Sweep, settings: Array) -> Array:
    return np.log10(settings) if _counts(sweep) else settings


def _log_gaps(frame: Frame, sweep: Sweep) -> Array:
    facts = frame.results.facts
    known = facts.infimum if facts and facts.infimum is not None else np.inf
    best = min(known, sweep.losses.min(), sweep.start_loss)
    floor = (sweep.start_loss - best) * 10.0**-_DECADES or 1e-300
    with np.errstate(all="ignore"):
        return np.log10(np.maximum(sweep.losses - best, floor))
