"""Each weight of the selected run over time. Weights that are exactly zero stand out."""

import numpy as np

from gdviz.common.text import counted, number
from gdviz.engine.measures import sampled_steps
from gdviz.engine.plane import weight_labels
from gdviz.live.framing import padded
from gdviz.live.memo import Memo
from gdviz.pictures.frame import Frame
from gdviz.ui.context import Context
from gdviz.ui.drawing.ink import Ink, mixed
from gdviz.ui.drawing.layers import Trail, TrailLayer
from gdviz.ui.drawing.margin import MarginLabel, draw_margin_labels, margin_for
from gdviz.ui.drawing.marks import Marker
from gdviz.ui.drawing.plot import Axes, Plot

_MOST_NAMED = 10
_MOST_POINTS = 6000


class WeightsView(Plot):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "weights_view", "Weights over time")
        self._memo, self._layer = Memo(), TrailLayer()

    def axes(self, frame: Frame, aspect: float) -> Axes:
        trace, theme = frame.results.selected, self.context.theme
        values = np.concatenate([[0.0], *(trail.points[:, 1] for trail in self._trails(frame))])
        if trace.status == "diverged":
            values = trace.w[:4].ravel()
        key = frame.results.request.framing
        span = self._memo.known("span", key) if frame.holding else None
        span = span or self._memo.keep("span", key, padded(values))
        widest = [f"{label} = −0.000" for label in self._labels(frame)]
        margin = min(margin_for(theme, widest), self.width() * 2 // 5)
        window = (0.0, max(trace.plan.steps, 1)), span
        return Axes(
            window,
            "step",
            f"weights of {frame.scene.run_names[frame.scene.selected]}",
            whole_x=True,
            right_margin=margin,
        )

    def draw(self, ink: Ink, frame: Frame) -> None:
        trails, step = self._trails(frame), frame.steps[frame.scene.selected]
        w = frame.results.selected.w[step]

        def still(on: Ink) -> None:
            self.grid(on)
            on.line([(x, 0) for x in self.mapping.window[0]], on.theme.muted, 1.0)
            for trail in trails if frame.reveals else ():
                trail.draw_ahead(on)

        self._layer.draw(ink, (trails, frame.reveals), still, [(trail, step) for trail in trails])
        ink.marks(np.column_stack([np.full(len(w), step), w]), Marker("circle", 7, trails[0].color))
        zero = np.flatnonzero(w == 0)
        if len(zero) and step:
            ink.marks([(step, 0.0)], Marker("circle", 13, ink.theme.card, ink.theme.ink, 2.0))
            ink.caption(f"Exactly 0: {len(zero)} of {counted(len(w), 'weight')}", (0, 0))
        named = np.argsort(-np.abs(frame.results.selected.w[-1]), kind="stable")[:_MOST_NAMED]
        names = self._labels(frame)
        labels = [
            MarginLabel(
                w[j], f"{names[j]} = {number(w[j])}", trails[j].color if w[j] else ink.theme.muted
            )
            for j in named
        ]
        draw_margin_labels(ink, labels, self.right_margin)

    def _labels(self, frame: Frame) -> list[str]:
        def short() -> list[str]:
            labels = weight_labels(frame.results.objective)
            return [label.partition(" (")[2][:-1] or label for label in labels]

        return self._memo.now("labels", frame.results.objective, short)

    def _trails(self, frame: Frame) -> list[Trail]:
        trace, theme = frame.results.selected, self.context.theme

        color = theme.run_color(frame.scene.runs[frame.scene.selected].color)

        def build() -> list[Trail]:
            count = trace.w.shape[1]
            steps = sampled_steps(trace.steps, min(max(_MOST_POINTS // count, 40), 1000))
            width = 2.2 if count <= 24 else 0.0
            return [
                Trail(
                    steps,
                    np.column_stack([steps, values]),
                    mixed(color, theme.ink, j % 3 * 0.3),
                    width,
                )
                for j, values in enumerate(trace.w[steps].T)
            ]

        return self._memo.now("trails", (trace, theme, color), build)
