"""The loss against an example's margin or error, with the examples on the curve."""

from collections.abc import Iterator

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.text import counted
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.losses import LOSSES, Loss
from gdviz.pictures.frame import Frame
from gdviz.pictures.picture import UNIT, Axes, Drawing, Page
from gdviz.pictures.predicted import ExamplesPicture
from gdviz.pictures.shapes import Caption, Label, Line, Shape, Tint

_LEAST_REACH = 3.0
_MOST_MARGIN_LOSS = 10.0  # or the exponential would flatten the others
_COMPARED = ("squared", "absolute", "huber", "logistic", "hinge", "exponential", "perceptron")


class LossesPicture(ExamplesPicture):
    def axes(self, frame: Frame, aspect: float) -> Axes:
        results = frame.results
        if not (fit := results.objective.fit):
            return Axes(UNIT)
        loss = _curve(fit)

        def window() -> tuple[tuple[float, float], tuple[float, float]]:
            last = results.selected.steps if frame.reveals and not any(results.diverging) else 0
            ends = np.unique(np.geomspace(1, last + 1, 8).round().astype(int) - 1).tolist()
            seen = np.concatenate([self._arguments(fit, results.selected.w[r]) for r in ends])
            seen = seen[np.abs(seen) < 1e100]
            if loss.on_margin:  # the losses differ near 0, and a poor start must not hide that
                seen = seen.clip(0, 2 * _LEAST_REACH)
            least = _LEAST_REACH if loss.on_margin else 1e-9
            reach = 1.15 * (float(np.abs(seen).max(initial=least)) if len(seen) else _LEAST_REACH)
            low = -1.15 * _LEAST_REACH if loss.on_margin else -reach
            top = min(float(loss.value(np.array([low]))[0]), 1e100) or 1.0
            top = min(top, _MOST_MARGIN_LOSS) if loss.on_margin else top
            return (low, reach), (-0.07 * top, 1.07 * top)

        key = results.request.framing, results.ended or frame.holding, frame.reveals, loss
        x, y = self.kept("window", key, window)
        across = "margin: y · score" if loss.on_margin else "error: prediction − y"
        if fit.loss.multiclass:
            across = "margin: log-odds of the true class"
        return Axes((x, y), across, "loss of one example")

    def draw(self, frame: Frame, page: Page) -> Drawing:
        if not (fit := frame.results.objective.fit):
            return Drawing()
        loss = _curve(fit)
        arguments = self._arguments(fit, frame.gliding[frame.scene.selected])
        points = np.column_stack([arguments, loss.value(arguments)])
        moving = self.example_shapes(frame, fit, points)
        if outside := np.count_nonzero(~page.holds(points)):
            moving.append(Caption(f"{counted(int(outside), 'example')} out of view", corner=(1, 0)))
        compared = "losses" in frame.view.overlays
        shapes = _curves(loss, fit.loss.label, frame.color, page, compared=compared)
        key = fit.loss, frame.color, page, compared
        return Drawing(still=[self.layer("curves", key, shapes)], moving=moving)

    def _arguments(self, fit: FitObjective, w: Array) -> Array:
        examples = self.examples(fit)
        scores, data = examples.scores(w), examples.data
        if not fit.classifies:
            return np.asarray(scores[0] - data.y)
        own = np.arange(len(scores))[:, None] == data.labels
        odds = (scores * own).sum(axis=0) - np.logaddexp.reduce(np.where(own, -np.inf, scores))
        # A loss of the error meets labels of ±1, and the score is the margin times the label.
        return np.asarray(odds if _curve(fit).on_margin else data.y * odds - data.y)


def _curve(fit: FitObjective) -> Loss:
    """Softmax's loss is the logistic loss of the true class's log-odds."""
    return LOSSES["logistic"]() if fit.loss.multiclass else fit.loss


def _curves(loss: Loss, name: str, color: str, page: Page, *, compared: bool) -> Iterator[Shape]:
    xs = np.union1d(np.linspace(*page.window[0], 200), (0.0, 1.0))  # with the kinks

    def graph(of: Loss) -> Array:
        return np.column_stack([xs, of.value(xs)])

    yield page.grid()
    yield page.zero_axes()
    others = [LOSSES[key](loss.delta) for key in _COMPARED] if compared else []
    others = [one for one in others if one.on_margin == loss.on_margin and one.label != loss.label]
    curves = [(name, graph(loss), Tint(color), True)]
    for hue, other in zip((2, 3, 7, 6), others, strict=False):
        curves.append((other.label, graph(other), Tint(f"class{hue}", "muted", 0.25), False))
    for _, points, tint, own in reversed(curves):
        yield Line(points, tint, 3.4 if own else 1.8)
    for k, (text, points, tint, own) in enumerate(curves):  # each name at its own height
        points = points[page.holds(points)]
        height = (0.55, 0.85, 0.7, 0.4, 0.25)[k] * page.window[1][1]
        spots = points[np.abs(points[:, 1] - height).argsort()[:24:3]]
        yield Label(spots, text, tint, style="bold" if own else "plain")
