"""A relief scaled into a small box, where single precision is enough, and paths laid on it."""

from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array, Indices, Mask, norms
from gdviz.live.contour_map import ContourMap

# The floor is at height 0, with the origin at its middle. Whatever its shape, it has one area.
_QUARTER_AREA = 0.8
LOWEST, TOP = 0.28, 0.96
_SPACING = 0.012  # of the points of a laid path
_MOST_POINTS = 5000  # that are added to one


@dataclass(frozen=True, eq=False)
class Laid:
    """A polyline in the box, broken at rows of NaN."""

    points: Array
    toward: Indices  # for each point, the path's corner that it is at or is heading for
    corners: Mask  # which points are those corners


class Terrain:
    def __init__(self, contour_map: ContourMap, *, log: bool, equal_aspect: bool) -> None:
        self.contour_map, self.log = contour_map, log
        self.window = np.array([contour_map.xs[[0, -1]], contour_map.ys[[0, -1]]])
        spans = self.window[:, 1] - self.window[:, 0]
        shape = np.maximum(spans / spans.max(), 0.1) if equal_aspect else np.array([4.0, 3.0])
        self.half = shape * np.sqrt(_QUARTER_AREA / shape.prod())
        values = np.where(np.isfinite(contour_map.values), contour_map.values, np.nan)
        # A spike is cut off, or it would flatten all the rest.
        highest = float(np.fmax.reduce(values, axis=None, initial=contour_map.low))
        self.low, self.high = (
            contour_map.low,
            min(highest, contour_map.high + (contour_map.high - contour_map.low)),
        )
        self.flat = not contour_map.tone(np.array(self.high)) > 0
        self.heights = self.height(values)
        self.blank = bool(np.isnan(values).all())

    def height(self, values: Array) -> Array:
        """How high these values of the objective are in the box."""
        with np.errstate(all="ignore"):
            if self.flat:
                shares = 0.0 * values
            elif self.log:
                shares = self.contour_map.tone(values) / self.contour_map.tone(np.array(self.high))
            else:
                shares = (values - self.low) / (self.high - self.low)
        return LOWEST + (TOP - LOWEST) * np.minimum(shares, 3.0)

    def across(self, coordinates: Array) -> Array:
        """From the plane's coordinates to the floor's."""
        low, high = self.window.T
        with np.errstate(all="ignore"):
            shares = np.clip((coordinates - low) / (high - low), -1e300, 1e300)
        return (2 * shares - 1) * self.half

    def coordinates(self, spots: Array) -> Array:
        low, high = self.window.T
        return low + (spots / self.half + 1) / 2 * (high - low)

    def holds(self, spots: Array) -> Mask:
        return np.asarray((np.abs(spots) <= self.half + 1e-9).all(axis=-1))

    def nodes(self, stride: int = 1) -> Array:
        """The grid's points in the box, by row and column."""
        rows, columns = self.heights.shape
        xs = np.linspace(-self.half[0], self.half[0], columns)[::stride]
        ys = np.linspace(-self.half[1], self.half[1], rows)[::stride]
        return np.dstack([*np.meshgrid(xs, ys), self.heights[::stride, ::stride]])

    def lifted(self, spots: Array) -> Array:
        """The points of the surface over `spots`. Their height is NaN where there is none."""
        last = np.array(self.heights.shape[::-1]) - 1
        places = np.clip(np.nan_to_num(spots / self.half + 1) / 2, 0, 1) * last
        cells = np.minimum(places.astype(np.intp), last - 1)
        (column, row), (right, up) = cells.T, (places - cells).T
        around = np.array([self.heights[row + i, column + j] for i in (0, 1) for j in (0, 1)])
        weights = np.array([(1 - up) * (1 - right), (1 - up) * right, up * (1 - right), up * right])
        weights = (weights + 1e-12) * ~np.isnan(around)  # so that a path may touch a blank's edge
        with np.errstate(all="ignore"):
            heights = np.nansum(weights * around, axis=0) / weights.sum(axis=0)
        return np.column_stack([spots, np.where(self.holds(spots), heights, np.nan)])

    def laid(self, spots: Array) -> Laid:
        """The path through `spots`, following the surface and cut off at the box's sides."""
        starts, ends = _cut(spots[:-1], spots[1:], self.half)
        kept = np.flatnonzero(~np.isnan(starts + ends).any(axis=1))
        starts, ends = starts[kept], ends[kept]
        lengths = norms(ends - starts)
        parts = np.ceil(lengths / max(_SPACING, lengths.sum() / _MOST_POINTS)).astype(np.intp)
        parts = np.maximum(parts, 1)
        broken = np.ones(len(kept), dtype=bool)
        broken[:-1] = (ends[:-1] != starts[1:]).any(axis=1)
        counts = parts + 1 + broken
        piece = np.repeat(np.arange(len(kept)), counts)
        shares = (np.arange(len(piece)) - (counts.cumsum() - counts)[piece]) / parts[piece]
        points = self.lifted(starts[piece] + shares[:, None] * (ends - starts)[piece])
        points[(shares > 1) | ~(points[:, 2] <= TOP + 1e-6)] = np.nan
        arrives = (ends == spots[kept + 1]).all(axis=1)
        return Laid(points, kept[piece] + 1, (shares == 1) & arrives[piece])


def _cut(starts: Array, ends: Array, half: Array) -> tuple[Array, Array]:
    """The part of each segment within ±`half`, or NaN. An end that is inside stays as it is."""
    # Measured from the nearer end, since the other may be so far that it swallows the box.
    flipped = (np.abs(starts).max(axis=1) > np.abs(ends).max(axis=1))[:, None]
    near, far = np.where(flipped, ends, starts), np.where(flipped, starts, ends)
    with np.errstate(all="ignore"):
        move, edge = far - near, half + 1e-10
        crossings = np.stack([(-edge - near) / move, (edge - near) / move])
        enter = np.maximum(crossings.min(axis=0).max(axis=1), 0.0)[:, None]
        leave = np.minimum(crossings.max(axis=0).min(axis=1), 1.0)[:, None]
        first, last = near + enter * move, np.where(leave == 1, far, near + leave * move)
    within = (np.maximum(np.abs(first), np.abs(last)) < half + 1e-6).all(axis=1)
    first[~((enter <= leave)[:, 0] & within)] = np.nan
    return np.where(flipped, last, first), np.where(flipped, first, last)
