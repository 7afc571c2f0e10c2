"""Each weight of the selected run over time. Weights that are exactly zero stand out."""

from collections.abc import Iterator

import numpy as np

from gdviz.common.arrays import Indices
from gdviz.common.text import counted, number
from gdviz.engine.plane import weight_labels
from gdviz.live.framing import padded
from gdviz.pictures.frame import Frame
from gdviz.pictures.picture import Axes, Drawing, Page, Picture, in_leaps
from gdviz.pictures.shapes import Caption, Label, Line, Marker, Markers, Shape, Tint, Trail
from gdviz.scene.view import Range

_MOST_NAMED = 10
_MOST_SHOWN = 250
_MOST_POINTS = 6000


class WeightsPicture(Picture):
    def axes(self, frame: Frame, aspect: float) -> Axes:
        trace, scene = frame.results.selected, frame.scene
        key, free = frame.results.request.framing, not (frame.holding and frame.reveals)
        span = self.kept("span", (key, frame.reveals), lambda: self._span(frame), renew=free)
        return Axes(
            ((0.0, 1.02 * max(trace.plan.steps, 1)), span),  # room for the last dots
            "step",
            f"weights of {scene.run_names[scene.selected]}",
            whole_x=True,
            margin_texts=(f"{max(self._names(frame), key=len)} = −0.000",),
        )

    def draw(self, frame: Frame, page: Page) -> Drawing:
        trails, step = self._trails(frame), frame.steps[frame.scene.selected]
        shown, names = self._shown(frame), self._names(frame)
        w = frame.weights[frame.scene.selected]
        heads = np.column_stack([np.full(len(shown), step), w[shown]])
        moving: list[Shape] = [Markers(heads, Marker("circle", 7, frame.color))]
        if (zeros := np.count_nonzero(w == 0)) and step:
            moving += (
                Markers(np.array([step, 0.0]), Marker("circle", 13, "card", "ink", 2.0)),
                Caption(f"Exactly 0: {zeros} of {counted(len(w), 'weight')}", corner=(0, 0)),
            )
        if len(shown) < len(w):
            moving.append(Caption(f"The {len(shown)} largest of {len(w):,} weights", corner=(0, 1)))
        ends = np.abs(frame.results.selected.w[-1][shown])
        for place in np.argsort(-ends, kind="stable")[:_MOST_NAMED]:
            j = shown[place]
            color = trails[place].color if w[j] else "muted"
            moving.append(Label(heads[place], f"{names[j]} = {number(w[j])}", color, "margin"))

        def still() -> Iterator[Shape]:
            yield page.grid()
            yield Line(np.outer(page.window[0], (1, 0)), "muted", 1.0)
            yield from map(page.ahead, trails if frame.reveals else ())

        layer = self.layer("still", (trails, frame.reveals, page), still())
        return Drawing(still=[layer], trails=[(trail, step) for trail in trails], moving=moving)

    def _span(self, frame: Frame) -> Range:
        trace, trails = frame.results.selected, self._trails(frame)
        if not frame.reveals:
            last = trails[0].reached(frame.steps[frame.scene.selected])
            so_far = max(np.abs(trail.points[: last + 1, 1]).max() for trail in trails)
            reach = 1.1 * in_leaps(so_far, np.abs(trace.w[:2]).max() or 1.0)
            return -reach, reach
        if trace.status == "diverged":
            return padded(trace.w[:4].ravel())
        return padded(np.concatenate([[0.0], *(trail.points[:, 1] for trail in trails)]))

    def _names(self, frame: Frame) -> list[str]:
        def short() -> list[str]:
            labels = weight_labels(frame.results.objective)
            return [label.partition(" (")[2][:-1] or label for label in labels]

        return self.kept("names", frame.results.objective, short)

    def _shown(self, frame: Frame) -> Indices:
        trace = frame.results.selected

        def largest() -> Indices:
            return np.sort(np.argsort(-np.abs(trace.w[-1]), kind="stable")[:_MOST_SHOWN])

        return self.kept("shown", trace, largest)

    def _trails(self, frame: Frame) -> list[Trail]:
        trace = frame.results.selected

        def build() -> list[Trail]:
            count = len(shown := self._shown(frame))
            steps = trace.sampled(min(max(_MOST_POINTS // count, 40), 1000))
            colors = [Tint(frame.color, "ink", share) for share in (0.0, 0.3, 0.6)]
            return [
                Trail(steps, np.column_stack([steps, values]), colors[j % 3], 2.2 * (count <= 24))
                for j, values in enumerate(trace.w[steps][:, shown].T)
            ]

        return self.kept("trails", (trace, frame.color), build)
