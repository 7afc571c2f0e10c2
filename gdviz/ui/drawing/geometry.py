"""Cuts polylines down to what the pixels can show."""

import numpy as np

from gdviz.common.arrays import Array

_FAR = 20_000.0  # pixels; Qt's rasteriser is exact well past this


def thinned(pixels: Array, cell: float) -> Array:
    """Without the points that fall in the same cell as the one before."""
    if len(pixels) < 3:
        return pixels
    cells = np.floor(pixels / cell)
    keep = np.ones(len(pixels), dtype=bool)
    keep[1:-1] = (cells[1:-1, 0] != cells[:-2, 0]) | (cells[1:-1, 1] != cells[:-2, 1])
    return pixels[keep]


def segments(pixels: Array) -> Array:
    """A row (x₁, y₁, x₂, y₂) for each piece of a polyline. NaN breaks the line."""
    pieces = np.hstack([pixels[:-1], pixels[1:]])
    size = np.abs(pieces).max(axis=1, initial=0.0)
    near = size < _FAR
    if near.all():
        return pieces
    return np.vstack([pieces[near], _clipped(pieces[~near & (size < 1e300)])])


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
