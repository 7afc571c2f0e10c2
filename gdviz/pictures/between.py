"""The loss along the straight line between two runs' ends."""

from collections.abc import Iterator

import numpy as np

from gdviz.common.text import number
from gdviz.live.between import SHARES, Between, compared_runs
from gdviz.live.framing import padded
from gdviz.pictures.frame import Frame
from gdviz.pictures.picture import Axes, Drawing, Page, Picture
from gdviz.pictures.shapes import Caption, Label, Landmark, Line, Marker, Message, Shape


class BetweenPicture(Picture):
    def axes(self, frame: Frame, aspect: float) -> Axes:
        line, y = frame.results.between, (0.0, 1.0)
        if line:
            inside = np.abs(line.shares - 0.5) < 0.55
            curves = (c[inside] for c in (line.values, line.test_values) if c is not None)
            low, high = padded(np.concatenate(list(curves)), 0.1)
            y = low, high + 0.2 * (high - low)
        title = "share of the way from one end to the other"
        return Axes(((float(SHARES[0]), float(SHARES[-1])), y), title, frame.view.letter)

    def draw(self, frame: Frame, page: Page) -> Drawing:
        line, pair = frame.results.between, compared_runs(frame.scene)
        if not frame.results.objective.examples:
            return Drawing(moving=[Message("The surface appears once there are points")])
        if not frame.reveals or not line or not pair:
            return Drawing(moving=[Message("The line appears when both runs have ended")])
        key = line, frame.scene.runs, page
        return Drawing(still=[self.layer("line", key, _line(frame, page, line, pair))])


def _line(frame: Frame, page: Page, line: Between, pair: tuple[int, int]) -> Iterator[Shape]:
    yield page.grid()
    yield Line(np.column_stack([line.shares, line.values]), "accent", 2.6)
    if line.test_values is not None:
        points = np.column_stack([line.shares, line.test_values])
        yield Line(points, "accent", 2.0, dashed=True)
        yield Label(points[len(points) // 3 :: 4], "test", "accent")
    for share, run in enumerate(pair):
        point = np.array([share, np.interp(share, line.shares, line.values)])
        marker = Marker(frame.symbols[run], 13, frame.colors[run], "card", 1.6)
        yield Landmark(point, marker, frame.colors[run], frame.scene.run_names[run])
    yield Caption(f"A straight line between two ends, {number(line.distance)} apart", corner=(0, 0))
