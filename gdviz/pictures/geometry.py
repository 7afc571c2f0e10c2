"""Builds polylines, and cuts them down to what the pixels can show."""

from collections.abc import Callable, Sequence

import numpy as np

from gdviz.common.arrays import Array

_BREAK = np.full((1, 2), np.nan)
_SPOTS = np.array([0.9, 0.1, 0.8, 0.2, 0.95, 0.05, 0.85, 0.15, 0.7, 0.3, 0.6, 0.4, 0.5])
_FAR = 20_000.0  # pixels; Qt's rasteriser is exact well past this


def thinned(pixels: Array, cell: float) -> Array:
    """Without the points that fall in the same cell as the one before."""
    if len(pixels) < 12:
        return pixels
    cells = np.floor(pixels / cell)
    cells = np.ascontiguousarray(cells).view(complex)[:, 0]  # one comparison for x and y
    keep = np.ones(len(pixels), dtype=bool)
    keep[1:-1] = (cells[1:-1] != cells[:-2]) | np.isnan(cells[2:])  # or it ends a piece
    return pixels.compress(keep, axis=0)


def joined(lines: Sequence[Array]) -> Array:
    """Several polylines as one, broken by rows of NaN."""
    return np.concatenate([_BREAK, *(part for line in lines for part in (line, _BREAK))])


def sticks(starts: Array, ends: Array) -> Array:
    """Separate straight lines, as one broken polyline."""
    return np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2)


def where_positive(line: Array, values: Array) -> Array:
    """The parts of a polyline where `values`, which are linear between its points, exceed 0."""
    kept = values > 0
    cuts = np.flatnonzero(kept[:-1] != kept[1:])
    shares = values[cuts] / (values[cuts] - values[cuts + 1])
    ends = line[cuts] + shares[:, None] * (line[cuts + 1] - line[cuts])
    return np.insert(np.where(kept[:, None], line, np.nan), cuts + 1, ends, axis=0)


def segments(pixels: Array) -> Array:
    """A row (x₁, y₁, x₂, y₂) for each piece of a polyline. NaN breaks the line."""
    pieces = np.concatenate([pixels[:-1], pixels[1:]], axis=1)
    if np.abs(pixels).max(initial=0.0) < _FAR:
        return pieces
    distances = np.abs(pixels[:, 0]) + np.abs(pixels[:, 1])
    size = distances[:-1] + distances[1:]
    if (far := (size >= _FAR) & (size < 1e300)).any():
        pieces[far] = np.hstack(clipped(pieces[far, :2], pieces[far, 2:], np.full(2, _FAR)))
        size[far] = np.abs(pieces[far]).sum(axis=1)
    return pieces.compress(size < 1e300, axis=0)


def clipped(starts: Array, ends: Array, half: Array) -> tuple[Array, Array]:
    """The part of each segment within ±`half` (Liang and Barsky), or one end as NaN.

    An end that is inside stays exactly as it is.
    """
    # Measured from the nearer end, since the other may be so far that it swallows the box.
    flipped = (np.abs(starts).max(axis=1) > np.abs(ends).max(axis=1))[:, None]
    near, far = np.where(flipped, ends, starts), np.where(flipped, starts, ends)
    with np.errstate(all="ignore"):
        move, edge = far - near, half * (1 + 1e-10)
        crossings = np.stack([(-edge - near) / move, (edge - near) / move])
        enter = np.maximum(crossings.min(axis=0).max(axis=1), 0.0)[:, None]
        leave = np.minimum(crossings.max(axis=0).min(axis=1), 1.0)[:, None]
        first, last = near + enter * move, np.where(leave == 1, far, near + leave * move)
    within = (np.maximum(np.abs(first), np.abs(last)) < half * (1 + 1e-6)).all(axis=1)
    first[~((enter <= leave)[:, 0] & within)] = np.nan
    return np.where(flipped, last, first), np.where(flipped, first, last)


def ellipse(centre: Array, axes: Array) -> Array:
    """The outline with these two semi-axes, one a row."""
    angles = np.linspace(0, 2 * np.pi, 97)
    return centre + np.column_stack([np.cos(angles), np.sin(angles)]) @ axes


def spots_on(line: Array, in_view: Callable[[Array], np.ndarray]) -> Array:
    """Places for a label along a polyline, first near its ends, where a plot is usually empty."""
    line = line[np.isfinite(line).all(axis=1)]
    if len(line) == 2:
        return line[0] + _SPOTS[:, None] * (line[1] - line[0])
    line = line[in_view(line)]
    return line[(len(line) * _SPOTS).astype(int)] if len(line) else line
