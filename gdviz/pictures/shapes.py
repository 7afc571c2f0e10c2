"""The vocabulary of every picture.

Points are in data coordinates; on a log axis those are the logarithms. Widths and sizes are in
pixels at scale 1. A colour is a role, which a theme resolves: "ink", "muted", "line", "card",
"accent", "error", "veil", "plus", "minus", "run0", "class0", "height0" and so on.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from gdviz.common.arrays import Array, Indices


class Tint(NamedTuple):
    """One role's colour, mixed with a `share` of another's."""

    role: str
    other: str = "card"
    share: float = 0.0
    opacity: float = 1.0


Color = str | Tint
Ramp = tuple[Color, ...]  # evenly spaced, from a shade of 0 to a shade of 1
Corner = tuple[int, int]  # (0, 0) is top left, and (1, 1) bottom right
Symbol = Literal["circle", "triangle", "square", "diamond", "wedge", "star", "cross"]
Style = Literal["plain", "bold", "symbol"]  # of text; a symbol is large, in italics

HEIGHTS: Ramp = tuple(f"height{k}" for k in range(5))
# By a run's place in the palette, so that runs differ in shape as well as hue.
RUN_SYMBOLS: tuple[Symbol, ...] = ("circle", "diamond", "triangle", "wedge") * 2


def along(ramp: Ramp, shade: float) -> Tint:
    """The colour at a shade from 0 to 1, of a ramp of plain roles."""
    place = min(int(shade * (len(ramp) - 1)), len(ramp) - 2)
    return Tint(str(ramp[place]), str(ramp[place + 1]), shade * (len(ramp) - 1) - place)


def faded(color: Color, opacity: float) -> Tint:
    tint = Tint(color) if isinstance(color, str) else color
    return tint._replace(opacity=tint.opacity * opacity)


class Marker(NamedTuple):
    symbol: Symbol
    size: float
    fill: Color | None
    edge: Color | None = None
    edge_width: float = 1.2


@dataclass(frozen=True, eq=False)
class Line:
    """A polyline, broken at rows of NaN. A width of 0 is a hairline, the fastest by far."""

    points: Array
    color: Color
    width: float
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Trail:
    """A line that the playhead reveals."""

    steps: Indices
    points: Array  # at those steps
    color: Color
    width: float = 2.6
    dashed: bool = False
    dotted: bool = False  # each iterate has a dot
    joined: bool = True  # or else there are only the dots

    def reached(self, step: float) -> int:
        """The last of its points at or before `step`; −1 if it has none."""
        return int(self.steps.searchsorted(step, side="right")) - 1

    def onward(self, step: float) -> Array:
        """Its last point at or before `step`, and where it is at `step` itself."""
        last = self.reached(step)
        ends = self.points[max(last, 0) : last + 2]
        if last < 0 or len(ends) < 2 or self.steps[last] == step:
            return ends[:1]
        share = (step - self.steps[last]) / (self.steps[last + 1] - self.steps[last])
        return np.array([ends[0], ends[0] + share * (ends[1] - ends[0])])

    def ahead(self, scale: float) -> Line:
        """All of it, faintly. A hairline would be lost on a projector or a dense screen."""
        if scale > 1 and (len(self.points) <= 120 or self._is_calm()):
            return Line(self.points, faded(self.color, 0.45), 1.8, self.dashed)
        width = 0.9 if self.dashed or scale > 1.2 else 0.0
        return Line(self.points, faded(self.color, 0.55 if width else 0.7), width, self.dashed)

    def _is_calm(self) -> bool:
        """A wide line that goes up and down many times is slow to draw, and merges into a band."""
        heights = self.points[np.isfinite(self.points[:, 1]), 1]
        return len(heights) < 2 or bool(np.abs(np.diff(heights)).sum() <= 6 * np.ptp(heights))


@dataclass(frozen=True, eq=False)
class Markers:
    points: Array  # one point, or a row for each
    marker: Marker


@dataclass(frozen=True, eq=False)
class Landmark:
    """A marker that must be found. Text keeps clear of it; out of view, the edge points to it."""

    point: Array
    marker: Marker
    color: Color  # of its label, and of the pointer
    label: str = ""
    style: Style = "plain"


@dataclass(frozen=True, eq=False)
class Arrow:
    start: Array
    end: Array
    color: Color
    label: str = ""
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Area:
    """What is inside an odd number of closed rings, which rows of NaN keep apart."""

    outline: Array
    color: Color
    outside: bool = False  # fill all but the outline's inside


@dataclass(frozen=True, eq=False)
class Image:
    """`shades[i, j]`, from 0 to 1, at `(xs[j], ys[i])`, which are evenly spaced. NaN is clear."""

    shades: Array
    xs: Array
    ys: Array
    ramps: tuple[Ramp, ...]
    which: np.ndarray | int = 0  # of the ramps, at each node


@dataclass(frozen=True, eq=False)
class Label:
    """Text beside a point, on it, or level with it in the right margin.

    Beside it, the painter takes the side that hides least, and of several points the best.
    """

    point: Array
    text: str
    color: Color
    place: Literal["beside", "on", "margin"] = "beside"
    style: Style = "plain"


@dataclass(frozen=True)
class Caption:
    """Text in a corner, or else in the emptiest one. Captions in one corner stack up."""

    text: str
    color: Color = "ink"
    corner: Corner | None = None
    style: Style = "plain"


@dataclass(frozen=True)
class Message:
    """Why there is nothing to show."""

    text: str


@dataclass(frozen=True, eq=False)
class Text:
    """One line, exactly there. The point is at half its height, and `align` of its width."""

    point: Array
    text: str
    color: Color = "ink"
    size: float = 12
    align: float = 0.5
    bold: bool = False


@dataclass(frozen=True, eq=False)
class Tiles:
    """Small images. Each of `shades`, from 0 to 1 and top row first, fills its box."""

    shades: Array
    boxes: Array  # a row (left, top, right, bottom) for each
    ramps: tuple[Ramp, ...]  # one for all, or one for each
    smooth: bool = True


@dataclass(frozen=True, eq=False)
class Links:
    """Curves that leave their starts and reach their ends level, each with its own width."""

    starts: Array
    ends: Array
    widths: Array
    color: Color


Writing = Label | Caption | Message | Text
Shape = Line | Links | Markers | Landmark | Arrow | Area | Image | Tiles | Writing
