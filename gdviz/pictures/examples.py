"""The examples that are drawn, and what the selected run makes of them."""

from collections.abc import Iterator
from functools import lru_cache, reduce

import numpy as np

from gdviz.common.arrays import Array, Indices, read_only
from gdviz.common.text import counted
from gdviz.live.moment import followed_row
from gdviz.objectives.fit import FitObjective
from gdviz.pictures.frame import Frame
from gdviz.pictures.shapes import Caption, Marker, Markers, Shape, Symbol, Tint, faded

_MOST_SHOWN = 1500
_MOST_RINGS = 20  # more would hide the data, and the colour behind a point says as much
# Classes differ in shape as well as colour. After five, the shapes come round again.
_SYMBOLS: tuple[Symbol, ...] = ("triangle", "circle", "square", "diamond", "wedge")
_GLYPHS = "▲●■◆▼"


@lru_cache(maxsize=4)
def shown_rows(count: int) -> Indices:
    """Every row, or an even scatter of them. Adding a point shows it and leaves the rest be."""
    if count <= _MOST_SHOWN:
        return read_only(np.arange(count))
    older = count // 256 * 256
    scatter = np.arange(_MOST_SHOWN - 256) * 0.6180339887498949 % 1
    return read_only(np.union1d((scatter * older).astype(np.intp), np.arange(older, count)))


def lead(scores: Array, k: int) -> Array:
    """How far class `k` is ahead of the best of the others."""
    return scores[k] - reduce(np.maximum, (*scores[:k], *scores[k + 1 :]))


def class_marker(k: int, size: float) -> Marker:
    return Marker(_SYMBOLS[k % 5], size, f"class{k}")


class ShownExamples:
    """Its methods take the `points` where a picture puts them."""

    def __init__(self, fit: FitObjective) -> None:
        self.fit, data = fit, fit.train.data
        self.rows = rows = shown_rows(len(data))
        self.data = data if len(rows) == len(data) else data.replace(x=data.x[rows], y=data.y[rows])
        self.scores = fit.predictor(self.data.x)  # from weights
        self._held_out, count = fit.train.held_out[rows], len(rows)
        self._size = 12.0 if count <= 80 else 9.0 if count <= 160 else 7.0 if count <= 600 else 5.5

    def leads(self, w: Array) -> Array:
        """How far each example's own class is ahead."""
        scores = self.scores(w)
        return np.asarray(
            np.choose(self.data.labels, [lead(scores, k) for k in range(len(scores))])
        )

    def markers(self, points: Array) -> Iterator[Shape]:
        size = self._size
        labels = self.data.labels if self.fit.classifies else np.ones(len(points), dtype=int)
        for label in np.flatnonzero(np.bincount(labels))[::-1].tolist():
            symbol, color, alike = _SYMBOLS[label % 5], f"class{label}", labels == label
            if self.fit.train.test_count:
                hollow = Marker(symbol, size - 2, "card", color, 1.8)
                yield Markers(points[alike & self._held_out], hollow)
            rim = Tint(color, "ink", 0.45)  # a point lies on its own class's colour
            yield Markers(
                points[alike & ~self._held_out], Marker(symbol, size, color, rim, size / 12)
            )

    def batch(self, frame: Frame, points: Array) -> Iterator[Shape]:
        """A glow behind the examples that the next step looks at."""
        moment = frame.moment
        if moment and moment.record and moment.record.batch is not None and not moment.is_last:
            batch = np.isin(self.rows, self.fit.train.data_rows[moment.record.batch])
            glow = Marker("circle", self._size + 17, faded(frame.color, 0.45))
            yield Markers(points[batch], glow)

    def rings(self, frame: Frame, points: Array) -> Iterator[Shape]:
        """Around mistakes, the example that is followed, and the one under the pointer."""
        size = self._size
        if self.fit.classifies:
            leads = self.leads(frame.weights[frame.scene.selected])
            wrong = ~(leads > 0) & ~self._held_out
            count = int(np.count_nonzero(wrong))
            text = counted(count, "training mistake" if self.fit.train.test_count else "mistake")
            text += " in the sample" * (len(self.rows) < len(self.fit.train.data))
            if not leads.any():
                text = "Every point is a tie"
            elif 0 < count <= _MOST_RINGS:
                ring = Marker("circle", 1.75 * size, None, "ink", 1.3 if size > 6 else 0.7)
                yield Markers(points[wrong], ring)
                text += ", ringed"
            yield Caption(text, Tint(frame.color, "ink", 0.3) if len(frame.colors) > 1 else "ink")
        if (row := followed_row(frame.view, self.fit)) is not None:
            yield Markers(points[self.rows == row], Marker("square", size + 12, None, "ink", 2.5))
        if frame.hovered is not None:
            ring = Marker("circle", size + 14, None, "accent", 2.5)
            yield Markers(points[self.rows == frame.hovered], ring)

    def captions(self) -> Iterator[Shape]:
        total, classes = len(self.fit.train.data), self.data.classes
        if self.fit.classifies and classes != ("−1", "+1"):
            for k in reversed(range(len(classes))):
                sign = (" (−1)", " (+1)")[k] if self.fit.model.outputs == 1 else ""
                text = f"{_GLYPHS[k % 5]} {classes[k][:30]}{sign}"
                yield Caption(text, Tint(f"class{k}", "ink", 0.3))
        if len(self.rows) < total:
            yield Caption(f"A sample: {len(self.rows):,} of {total:,} rows are drawn")
        if self.fit.train.test_count:
            yield Caption("Hollow points are held out for testing")
