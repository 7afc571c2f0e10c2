"""A contour map scaled into a small box, where single precision is enough, and paths laid on it."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from gdviz.common.arrays import Array, Mask, norms
from gdviz.common.contours import Contours
from gdviz.common.lazy import lazy
from gdviz.live.contour_map import ContourMap
from gdviz.pictures.geometry import clipped, joined, thinned

# The floor is at height 0, with the origin at its middle. Whatever its shape, it has one area.
_QUARTER_AREA = 0.8
LOWEST, TOP = 0.2, 1.1
RING = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)])
_SPACING = 0.02  # of the points of a laid path
_MOST_POINTS = 5000  # that are added to one
_MOST_REMEMBERED = 48

T = TypeVar("T")


def _remembered(method: Callable[["Terrain", Array], T]) -> Callable[["Terrain", Array], T]:
    """Turning the view lays the same points again and again. Do not change what it returns."""

    def remembering(terrain: "Terrain", points: Array) -> T:
        known, key = terrain.known, (method, points.tobytes())
        if key not in known:
            if len(known) == _MOST_REMEMBERED:
                known.clear()
            known[key] = method(terrain, points)
        return known[key]

    return remembering


class Terrain:
    """Given a `start`, it is cut level a little above that, which gives a bowl its rim."""

    def __init__(
        self, contour_map: ContourMap, start: Array | None, *, log: bool, equal_aspect: bool
    ) -> None:
        self.contour_map, self.log, self._axes = contour_map, log, (contour_map.xs, contour_map.ys)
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
        if start is not None:
            sides = np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]])
            column, row = (np.abs(at - x).argmin() for at, x in zip(self._axes, start, strict=True))
            rim = max(np.quantile(sides, 0.25), self.low + 1.2 * (values[row, column] - self.low))
            self.high = float(rim) if self.low < rim < self.high else self.high
        self.flat = not contour_map.tone(np.array(self.high)) > 0
        self.heights = self.height(values)
        self.known: dict[object, Any] = {}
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

    @lazy
    def nodes(self) -> Array:
        """The grid's points in the box, by row and column."""
        counts = self.heights.shape[::-1]
        xs, ys = (np.linspace(-half, half, n) for half, n in zip(self.half, counts, strict=True))
        return np.dstack([*np.meshgrid(xs, ys), self.heights])

    def spread(self, most: int) -> tuple[np.ndarray, ...]:
        """Picks at most this many rows and columns of the grid, with both its edges."""
        return np.ix_(
            *(np.linspace(0, n - 1, min(n, most)).astype(int) for n in self.heights.shape)
        )

    @lazy
    def rim(self) -> Array:
        """The surface's edge, at the box's sides and at its top."""
        xs, ys = self.nodes[0, :, 0], self.nodes[:, 0, 1]
        flat = joined([Contours(xs, ys, self.heights).line(TOP)])
        sides = self.laid(self.coordinates(RING * self.half))
        return np.vstack([sides, np.column_stack([flat, np.full(len(flat), TOP)])])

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

    @_remembered
    def over(self, points: Array) -> Array:
        """The points of the surface over these of the plane. One above the box has no height."""
        lifted = self.lifted(self.across(points.reshape(-1, 2)))
        lifted[lifted[:, 2] > TOP + 1e-6, 2] = np.nan
        return lifted

    @_remembered
    def nearest(self, point: Array) -> tuple[Array, Array | None]:
        """The same for one point, held inside the box. If it lies beyond, also a step that way."""
        spot = self.across(point)
        edge = spot / max(np.abs(spot / self.half).max(), 1.0)
        held = np.nan_to_num(self.lifted(edge[None])[0])  # on the floor, where it is blank
        too_high, held[2] = held[2] > TOP + 1e-6, min(held[2], TOP)
        if not self.holds(spot):
            return held, np.append(0.1 * edge, 0)
        return held, np.array([0, 0, 0.1]) if too_high else None

    @_remembered
    def laid(self, path: Array) -> Array:
        """A polyline of the plane, following the surface and cut off at the box's sides."""
        spots = thinned(self.across(path), _SPACING / 5)
        starts, ends = clipped(spots[:-1], spots[1:], self.half)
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
        return points
