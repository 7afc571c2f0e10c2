"""Cuts polylines down to what the pixels can show."""

from collections.abc import Sequence

import numpy as np

from gdviz.common.arrays import Array

_BREAK = np.full((1, 2), np.nan)
_FAR = 20_000.0  # pixels; Qt's rasteriser is exact well past this


def thinned(pixels: Array, cell: float) -> Array:
    """Without the points that fall in the same cell as the one before."""
    if len(pixels) < 12:
        return pixels
    cells = np.floor(pixels / cell)
    keep = np.ones(len(pixels), dtype=bool)
    keep[1:-1] = (cells[1:-1, 0] != cells[:-2, 0]) | (cells[1:-1, 1] != cells[:-2, 1])
    keep[:-1] |= np.isnan(cells[1:, 0])  # the end of a piece
    return pixels[keep]


def joined(lines: Sequence[Array]) -> Array:
    """Several polylines as one, broken by rows of NaN."""
    return np.concatenate([_BREAK, *(part for line in lines for part in (line, _BREAK))])


def segments(pixels: Array) -> Array:
    """A row (x₁, y₁, x₂, y₂) for each piece of a polyline. NaN breaks the line."""
    pieces = np.concatenate([pixels[:-1], pixels[1:]], axis=1)
    distances = np.abs(pixels[:, 0]) + np.abs(pixels[:, 1])
    size = distances[:-1] + distances[1:]
    near = size < _FAR
    if near.all():
        return pieces
    far = ~near & (size < 1e300)
    return np.vstack([pieces[near], _clipped(pieces[far])]) if far.any() else pieces[near]


def _clipped(pieces: Array) -> Array:
    """The part of each piece within reach (Liang and Barsky), measured from its nearer end."""
    flipped = np.abs(pieces[:, :2]).max(axis=1) > np.abs(pieces[:, 2:]).max(axis=1)
    pieces = np.where(flipped[:, None], pieces[:, [2, 3, 0, 1]], pieces)
    start, move = pieces[:, :2], pieces[:, 2:] - pieces[:, :2]
    with np.errstate(all="ignore"):
        crossings = np.stack([(-_FAR - start) / move, (_FAR - start) / move])
        enter = np.maximum(crossings.min(axis=0).max(axis=1), 0.0)[:, None]
        leave = np.minimum(crossings.max(axis=0).min(axis=1), 1.0)[:, None]
        inside = np.hstack([start + enter * move, start + leave * move])
    return inside[(enter < leave)[:, 0] & (np.abs(inside).max(axis=1) < 2 * _FAR)]


def ellipse(centre: Array, axes: Array) -> Array:
    """The outline with these two semi-axes, one a row."""
    angles = np.linspace(0, 2 * np.pi, 97)
    return centre + np.column_stack([np.cos(angles), np.sin(angles)]) @ axes
