"""Samples the loss over a window of a plane: roughly at once, then until it is right."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gdviz.common.arrays import Array, blocks
from gdviz.engine.plane import Plane
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.objective import Objective
from gdviz.scene.view import Range

Extent = tuple[Range, Range]
Evaluate = Callable[[Array], Array]

FINE = 257
_ROUGH = 65  # every fourth of those
_CURVE = 769  # samples of a loss with one weight
_ROUGH_TERMS = 130_000  # about a millisecond of example losses
_LEAST_NODES = 15
_MANY_WEIGHTS = 100
_SPARSE = 11  # samples a side, of a first look at a network's loss
_ROUGH_WEIGHT_TERMS = 2_500_000  # examples × weights, in all of those
_MOST_HEAVY_TERMS = 300_000_000  # a few seconds
_ACCURACY = 1e-3  # of the height above the lowest point


@dataclass(frozen=True, eq=False)
class Grid:
    """The unpenalised loss: `values[i, j]` is at `(xs[j], ys[i])`. One weight has a single row."""

    xs: Array
    ys: Array
    values: Array
    final: bool

    @property
    def is_fine(self) -> bool:
        return len(self.ys) >= FINE

    def thinned(self) -> "Grid":
        """With few enough samples to trace its contours under a drag."""
        if not self.is_fine:
            return self
        return Grid(self.xs[::4], self.ys[::4], self.values[::4, ::4], final=False)


def blank_grid(plane: Plane, window: Extent) -> Grid:
    xs, ys = _spread(np.array([-1.0, 1.0]), len(plane.axes), window)
    return Grid(xs, ys, np.full((len(ys), len(xs)), np.nan), final=True)


def amended_grid(grid: Grid, plane: Plane, old: FitObjective, new: FitObjective) -> Grid | None:
    """A grid of `old` made into one of `new`, if few terms of the same linear loss differ."""
    shared = min(old.examples, new.examples)
    differs = (old.train.x[:shared] != new.train.x[:shared]).any(axis=1)
    moved = np.flatnonzero(differs | (old.train.y[:shared] != new.train.y[:shared]))
    gone, come = (np.concatenate([moved, np.arange(shared, f.examples)]) for f in (old, new))
    if not shared or (len(gone) + len(come)) * grid.values.size > _ROUGH_TERMS:
        return None

    def change(w: Array) -> Array:
        return new.loss_sum(w, come) - (old.loss_sum(w, gone) if len(gone) else 0.0)

    with np.errstate(all="ignore"):
        before = grid.values / old.scale
        after = before + evaluated(change, plane, grid.xs, grid.ys)
    # Where a term that went was nearly all of the sum, what is left of it is mostly error.
    trusted = (after >= 0.05 * before).all()
    return Grid(grid.xs, grid.ys, new.scale * after, final=False) if trusted else None


def rough_grid(objective: Objective, plane: Plane, window: Extent) -> Grid:
    """The best that a millisecond or two can buy."""
    if len(plane.axes) == 1 and _CURVE * _cost(objective) <= _ROUGH_TERMS:
        return _direct(objective.loss_values, plane, window, _CURVE, final=True)
    if objective.fit and _is_heavy(objective, plane):
        rows = int(_ROUGH_WEIGHT_TERMS / objective.dimension / _SPARSE**2)
        return _sparse(objective.fit.estimate_from(max(rows, 16)), plane, window, _SPARSE, False)
    side = int((_ROUGH_TERMS / _cost(objective)) ** (1 / len(plane.axes)))
    if side >= _ROUGH * 4 // 5 or not (fit := objective.fit):
        return _direct(
            objective.loss_values, plane, window, min(side, _ROUGH * 3 // 2), final=False
        )
    nodes = min(max(side, _LEAST_NODES), 33)
    rows = max(3 * _ROUGH_TERMS // nodes ** len(plane.axes) // fit.model.outputs, 1)
    evaluate = fit.estimate_from(rows)
    if fit.loss.max_curvature is None:  # a polynomial would ring at a kink or a wall
        return _direct(evaluate, plane, window, 2 * nodes, final=False)
    return _interpolated(_at_nodes(evaluate, plane, window, nodes), window, _ROUGH, final=False)


def finer_grids(objective: Objective, plane: Plane, window: Extent) -> Iterator[Grid]:
    """Ever better grids. Interpolation is trusted only once it has predicted new samples."""
    if _is_heavy(objective, plane):
        sides = [n for n in (33, 65) if n * n * _cost(objective) < _MOST_HEAVY_TERMS]
        for side in (17, *sides):
            yield _sparse(
                objective.loss_values, plane, window, side, side == max(sides, default=17)
            )
        return
    size = FINE if len(plane.axes) == 2 else _CURVE
    costly = size ** len(plane.axes) * _cost(objective) > 30 * _ROUGH_TERMS
    if costly and objective.linear and objective.linear.loss.max_curvature:
        for nodes in (17, 33, 65, 129):
            values = _at_nodes(objective.loss_values, plane, window, nodes)
            right = _predicts_checks(values, objective, plane, window)
            yield _interpolated(values, window, size, final=right)
            if right:
                return
    elif costly:
        yield _direct(objective.loss_values, plane, window, size // 4, final=False)
    yield _direct(objective.loss_values, plane, window, size, final=True)


def grid_points(plane: Plane, xs: Array, ys: Array) -> Array:
    """The weights at each node of a grid, row after row."""
    # Stored by columns, since NumPy is slow along a short last axis.
    across, up = plane.axes[0, :, None] * xs, plane.axes[-1, :, None] * ys
    nodes = (across + plane.origin[:, None])[:, None, :] + up[:, :, None]
    return nodes.reshape(len(plane.origin), -1).T


def evaluated(evaluate: Evaluate, plane: Plane, xs: Array, ys: Array) -> Array:
    values = np.empty((len(ys), len(xs)))
    with np.errstate(all="ignore"):
        for rows in blocks(len(ys), min(16_384, 200_000 // len(plane.origin)) // len(xs)):
            values[rows] = evaluate(grid_points(plane, xs, ys[rows])).reshape(-1, len(xs))
    return values


def penalty_values(objective: Objective, plane: Plane, xs: Array, ys: Array) -> Array:
    """At a grid's nodes. Of many weights they are interpolated, which for L2 is exact."""

    def at(xs: Array, ys: Array) -> Array:
        return evaluated(lambda w: np.asarray(objective.penalties(w)), plane, xs, ys)

    side = 17 if objective.l1 else 4
    if not _is_heavy(objective, plane) or len(xs) <= side or objective.dimension <= _MANY_WEIGHTS:
        return at(xs, ys)
    matrix = _cubic_pieces(side, len(xs))
    with np.errstate(all="ignore"):
        return matrix @ at(*(np.linspace(v[0], v[-1], side) for v in (xs, ys))) @ matrix.T


def _cost(objective: Objective) -> float:
    """Of one value, in example losses."""
    if not objective.fit or objective.quadratic:
        return 1.0
    return max(objective.examples, 1) * (objective.fit.model.outputs + objective.dimension / 32)


def _is_heavy(objective: Objective, plane: Plane) -> bool:
    """Whether a value costs so much that the map must be filled in from few of them."""
    many = objective.dimension > _MANY_WEIGHTS and not objective.linear
    return bool(objective.fit) and len(plane.axes) == 2 and (many or not objective.finds_minimum)


def _sparse(evaluate: Evaluate, plane: Plane, window: Extent, side: int, final: bool) -> Grid:
    """Cubic pieces through `side` × `side` samples. In the logarithm, they stay above 0."""
    values, size = _direct(evaluate, plane, window, side, final=final).values, 2 * _ROUGH - 1
    matrix = _cubic_pieces(side, size if final else _ROUGH)
    if np.isfinite(values).all():
        floor = 1e-6 * np.median(values) + 1e-300
        values = np.maximum(np.exp(matrix @ np.log(values + floor) @ matrix.T) - floor, 0.0)
    return Grid(*_spread(np.linspace(-1, 1, len(values)), 2, window), values, final)


@lru_cache(maxsize=16)
def _cubic_pieces(nodes: int, size: int) -> Array:
    """The matrix that takes evenly spaced values to `size` of them, each from the nearest four."""
    places = np.linspace(0, nodes - 1, size)
    first = np.clip(places.astype(np.intp) - 1, 0, nodes - 4)
    weights = np.vander(places - first, 4) @ np.linalg.inv(np.vander(np.arange(4.0), 4))
    matrix = np.zeros((size, nodes))
    np.put_along_axis(matrix, first[:, None] + np.arange(4), weights, axis=1)
    return matrix


def _spread(unit: Array, plane_axes: int, window: Extent) -> tuple[Array, Array]:
    """Coordinates across the window, from positions in [−1, 1]."""
    xs, ys = (low + (high - low) * (unit + 1) / 2 for low, high in window)
    return xs, ys if plane_axes == 2 else np.zeros(1)


def _direct(evaluate: Evaluate, plane: Plane, window: Extent, size: int, *, final: bool) -> Grid:
    xs, ys = _spread(np.linspace(-1, 1, size), len(plane.axes), window)
    return Grid(xs, ys, evaluated(evaluate, plane, xs, ys), final)


def _nodes(count: int) -> Array:
    return -np.cos(np.linspace(0, math.pi, count))


def _at_nodes(evaluate: Evaluate, plane: Plane, window: Extent, count: int) -> Array:
    return evaluated(evaluate, plane, *_spread(_nodes(count), len(plane.axes), window))


@lru_cache(maxsize=16)
def _interpolation(nodes: int, size: int) -> Array:
    """The matrix that takes values at Chebyshev nodes to values at evenly spaced points."""
    vander = np.polynomial.chebyshev.chebvander
    return vander(np.linspace(-1, 1, size), nodes - 1) @ np.linalg.inv(
        vander(_nodes(nodes), nodes - 1)
    )


def _interpolated(values: Array, window: Extent, size: int, *, final: bool) -> Grid:
    matrix, flat = _interpolation(values.shape[1], size), len(values) == 1
    with np.errstate(all="ignore"):
        even = values @ matrix.T if flat else matrix @ values @ matrix.T
    return Grid(*_spread(np.linspace(-1, 1, size), 2 - flat, window), even, final)


def _predicts_checks(values: Array, objective: Objective, plane: Plane, window: Extent) -> bool:
    """Compare with direct values all over, and above all in the valley, where errors show."""
    grid = _interpolated(values, window, FINE, final=False)
    if not np.isfinite(grid.values).all():
        return False
    order = np.argsort(grid.values, axis=None)
    ranks = np.unique(np.geomspace(1, len(order), 96).astype(int)) - 1
    rows, columns = np.unravel_index(order[ranks], grid.values.shape)
    places = np.column_stack([grid.xs[columns], grid.ys[rows]])[:, : len(plane.axes)]
    with np.errstate(all="ignore"):
        truth = objective.loss_values(plane.points(places))
    valley = grid.values.flat[order[len(order) // 50]] - truth.min()
    allowed = _ACCURACY * (truth - truth.min() + abs(valley)) + 1e-13 * np.abs(truth)
    return bool((np.abs(grid.values[rows, columns] - truth) <= allowed).all())
