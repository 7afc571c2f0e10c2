"""Training and test error against λ, degree or width."""

from collections.abc import Iterator

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.text import counted
from gdviz.live.framing import padded
from gdviz.pictures.frame import Frame
from gdviz.pictures.picture import UNIT, Axes, Drawing, Page, Picture
from gdviz.pictures.shapes import Caption, Label, Line, Marker, Markers, Message, Shape
from gdviz.theory.capacity import Errors, capacities, capacity_of


class CapacityPicture(Picture):
    def axes(self, frame: Frame, aspect: float) -> Axes:
        errors, fit = frame.results.errors, frame.scene.fit
        if not errors or not fit:
            return Axes(UNIT)
        heights = np.concatenate(list(_curves(frame, errors).values()))
        heights = heights[np.isfinite(heights)]
        # One wild fit must not flatten the rest.
        top = min(heights.max(), 4 * np.quantile(heights, 0.8)) if heights.any() else 0.0
        top = top or heights.max(initial=0.0) or 1.0
        return Axes(
            (padded(across(errors, errors.values), 0.04), (-0.04 * top, 1.25 * top)),
            capacities(frame.scene)[errors.setting],
            "% wrong" if fit.classifies else "RMSE",
            log_x=errors.setting != "degree",
            whole_x=errors.setting == "degree",
            margin_texts=("training",),
        )

    def draw(self, frame: Frame, page: Page) -> Drawing:
        errors, fit = frame.results.errors, frame.scene.fit
        if not errors or not fit:
            why = "Sweeping…" if frame.results.objective.examples else "The sweep needs points"
            return Drawing(moving=[Message(why)])
        still = self.layer("errors", (errors, frame.color, page), _errors(frame, errors, page))
        now = capacity_of(fit, errors.setting)
        mark = [Line(page.upright(float(across(errors, np.array(now)))), "ink", 1.2)] if now else []
        return Drawing(still=[still], moving=mark)


def across(errors: Errors, values: Array) -> Array:
    return values if errors.setting == "degree" else np.log10(values)


def _curves(frame: Frame, errors: Errors) -> dict[str, Array]:
    scale = 100 if frame.scene.fit and frame.scene.fit.classifies else 1
    both = {"training": errors.train, "test": errors.test}
    return {name: scale * values for name, values in both.items() if values is not None}


def _errors(frame: Frame, errors: Errors, page: Page) -> Iterator[Shape]:
    yield page.grid()
    for name, heights in _curves(frame, errors).items():
        points, test = np.column_stack([across(errors, errors.values), heights]), name == "test"
        yield Line(points, frame.color, 2.4, dashed=test)
        yield Markers(
            points, Marker("circle", 7, "card" if test else frame.color, frame.color, 1.5)
        )
        for last in points[np.isfinite(heights)][-1:]:
            yield Label(last, name, frame.color, "margin")
    scene = frame.scene
    run = f"{counted(scene.steps, scene.clock[:-1])} of {scene.run_names[scene.selected]}"
    where = "At the minimiser" + f", or with none after {run}" * bool(errors.by_run)
    if not frame.results.objective.convex or errors.by_run == len(errors.values):
        where = f"After {run}"
    yield Caption(where + "…" * (not errors.done), "muted", (0, 0))
    if errors.test is None and page.size[1] > 150 * page.scale:
        yield Caption("Hold out test rows to see their error", "muted", (0, 0))
