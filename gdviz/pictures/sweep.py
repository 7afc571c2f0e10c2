"""Where each step size ends up, alone or against a second setting."""

import re
from collections.abc import Iterator

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.text import counted, number
from gdviz.live.framing import padded
from gdviz.pictures.convergence import gap_title
from gdviz.pictures.diagram import text_width
from gdviz.pictures.frame import Frame
from gdviz.pictures.picture import UNIT, Axes, Drawing, Page, Picture
from gdviz.pictures.shapes import (
    HEIGHTS,
    Area,
    Caption,
    Image,
    Label,
    Landmark,
    Line,
    Marker,
    Message,
    Ramp,
    Shape,
    Text,
    Tint,
    faded,
)
from gdviz.pictures.ticks import ticks
from gdviz.theory.sweep import Sweep, sweepable

_DECADES = 12  # of the gap that are told apart
_FREE = (0, 1)  # small steps leave the loss high, and the names of steps are at the top
_BLOWN = Tint("card", "error", 0.3)


class SweepPicture(Picture):
    def axes(self, frame: Frame, aspect: float) -> Axes:
        if not (sweep := frame.results.sweep):
            return Axes(UNIT, "step size α", log_x=True)
        x = tuple(np.log10(sweep.step_sizes[[0, -1]]))
        if not sweep.against:
            y = padded(_log_gaps(frame, sweep)[0])
            return Axes((x, y), "step size α", _gap_title(frame), log_x=True, log_y=True)
        title = sweepable(frame.scene, frame.scene.selected)[sweep.against]
        y = padded(_heights(sweep, sweep.settings), 0.0)
        return Axes((x, y), "step size α", title, log_x=True, log_y=_counts(sweep))

    def draw(self, frame: Frame, page: Page) -> Drawing:
        results, run = frame.results, frame.scene.runs[frame.scene.selected]
        if not (sweep := results.sweep):
            why = "Sweeping…" if run.has_step_size else f"{run.name} has no step size to sweep"
            why = why if results.objective.examples else "The sweep needs points"
            return Drawing(moving=[Message(why)])
        key = sweep, results.facts, frame.color, page
        still = self.layer("losses", key, _losses(frame, sweep, page))
        return Drawing(still=[still], moving=list(_settings(frame, sweep, page)))


def settings_at(sweep: Sweep, point: Array) -> dict[str, float]:
    """The run's settings that are drawn there."""
    settings = {"step_size": float(f"{10 ** point[0]:.3g}")}
    if sweep.against:
        nearest = sweep.settings[np.abs(_heights(sweep, sweep.settings) - point[1]).argmin()]
        settings[sweep.against] = round(nearest) if _counts(sweep) else float(f"{nearest:.4g}")
    return settings


def _losses(frame: Frame, sweep: Sweep, page: Page) -> Iterator[Shape]:
    gaps, xs = _log_gaps(frame, sweep), np.log10(sweep.step_sizes)
    if sweep.against:
        # The picture's rows are evenly spaced, and the settings need not be.
        heights, ys = _heights(sweep, sweep.settings), np.linspace(*page.window[1], 256)
        gaps = gaps[np.abs(heights - ys[:, None]).argmin(axis=1)].repeat(4, axis=1)
        low, high = padded(gaps[np.isfinite(gaps)], 0.0)
        ramps = (*HEIGHTS, Tint("height4", "accent", 0.5)), (_BLOWN,)
        yield Image((gaps - low) / (high - low), xs, ys, ramps, np.isinf(gaps))
        yield from _color_bar(_gap_title(frame), ramps[0], low, high, page)
    else:
        yield page.grid(log=True)
        unstable, half = ~np.isfinite(gaps[0]), (xs[1] - xs[0]) / 2
        edges = np.flatnonzero(np.diff(unstable, prepend=False, append=False))
        for left, right in np.append(xs - half, xs[-1] + half)[edges].reshape(-1, 2):
            yield Area(np.vstack([page.upright(left), page.upright(right)[::-1]]), _BLOWN)
        yield Line(np.column_stack([xs, np.where(unstable, np.nan, gaps[0])]), frame.color, 2.6)


def _color_bar(title: str, ramp: Ramp, low: float, high: float, page: Page) -> Iterator[Shape]:
    """In the top left corner, for gaps from 10 ** `low` to 10 ** `high`."""

    def at(across: float, down: float) -> Array:
        return np.array([page.window[0][0], page.window[1][1]]) + page.units * (across, -down)

    yield Area(np.array([at(6, 6), at(206, 6), at(206, 62), at(6, 62)]), faded("card", 0.9))
    yield Text(at(106, 18), title)
    shades = np.tile(np.linspace(0, 1, 160), (12, 1))
    (left, top), (right, bottom) = at(26, 29), at(186, 41)
    yield Image(shades, np.linspace(left, right, 160), np.linspace(bottom, top, 12), (ramp,))
    for value, text in zip(*ticks(low, high, 160, across=True, log=True), strict=True):
        yield Text(at(26 + 160 * (value - low) / (high - low), 51), text, "muted")


def _settings(frame: Frame, sweep: Sweep, page: Page) -> Iterator[Shape]:
    """The step sizes that theory names, and the run's own."""
    plan, run = frame.results.selected.plan, frame.scene.runs[frame.scene.selected]
    guidance, (bottom, top) = frame.results.guidance[frame.scene.selected], page.window[1]
    marks = guidance.marks["step_size"] if guidance and not sweep.against else []
    if sweep.against and (facts := frame.results.facts) and facts.L and not _counts(sweep):
        marks = [("2/L, the limit of plain descent", 2 / facts.L)]
    for _, step in marks:
        yield Line(page.upright(np.log10(step)), "ink" if sweep.against else "muted", 1.6, True)
    for row, (name, step) in enumerate(marks):
        x, text = np.log10(step), f"{name} = {number(step, 3)}"
        if sweep.against:
            yield Label(np.column_stack([[x] * 9, np.linspace(top, bottom, 11)[1:-1]]), name, "ink")
            continue
        # The lines are close together, so a name ends at its own, and covers any other.
        high = _log_gap_at(frame, sweep, x - 40 * page.units[0]) > 0.7 * top + 0.3 * bottom
        end = (x, (top + bottom) / 2 if high else top) - page.units * (3, 14 + 19 * row)
        wide = text_width(text, 12)
        yield Area(end + page.units * [(1, 9), (-wide, 9), (-wide, -9), (1, -9)], "card")
        yield Text(end, text, align=1)
    if not sweep.against and any(re.search(r"\bL\b", name) for name, _ in marks):
        yield Caption("Dashed: steps from the smoothness L", "muted", _FREE)
    yield Caption("Red blows up" + ". Click to try a setting" * page.interactive, corner=_FREE)
    progress = "" if sweep.done == 1 else f" ({sweep.done:.0%} done)"
    budget = counted(sweep.steps, frame.scene.clock[:-1])
    yield Caption(f"The loss after {budget}{progress}", corner=_FREE)
    x = np.log10(plan.step_size)
    if sweep.against:
        y = _heights(sweep, np.array([run.parameters.get(sweep.against, plan.pace.batch)]))[0]
    else:
        y = min(_log_gap_at(frame, sweep, x), top - 9 * page.units[1])
    point, marker = np.array([x, y]), Marker("circle", 14, frame.color, "card", 2.0)
    yield Landmark(point, marker, frame.color, "" if page.holds(point) else run.name)


def _gap_title(frame: Frame) -> str:
    return f"final {gap_title(frame) if frame.results.objective.finds_minimum else 'loss'}"


def _counts(sweep: Sweep) -> bool:
    return sweep.against == "batch_size"


def _heights(sweep: Sweep, settings: Array) -> Array:
    return np.log10(settings) if _counts(sweep) else settings


def _log_gap_at(frame: Frame, sweep: Sweep, x: float) -> float:
    return float(np.interp(x, np.log10(sweep.step_sizes), _log_gaps(frame, sweep)[0]))


def _log_gaps(frame: Frame, sweep: Sweep) -> Array:
    """A network has no known best, and its sweep's own lowest cell would look like a deep well."""
    facts = frame.results.facts
    known = facts.infimum if facts and facts.infimum is not None else np.inf
    best = min(known, sweep.losses.min(), sweep.start_loss)
    best = best if frame.results.objective.finds_minimum else 0.0
    floor = (sweep.start_loss - best) * 10.0**-_DECADES or 1e-300
    with np.errstate(all="ignore"):
        return np.log10(np.maximum(sweep.losses - best, floor))
