"""The line or plane of weight space that the surface view shows."""

from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array
from gdviz.objectives.objective import Objective


@dataclass(frozen=True, eq=False)
class Plane:
    origin: Array
    axes: Array  # orthonormal, one a row; one row for a single weight
    labels: tuple[str, ...]
    weights: tuple[int, ...] | None  # which weights the axes are, unless they are principal ones

    @property
    def is_slice(self) -> bool:
        return len(self.axes) < len(self.origin)

    @property
    def key(self) -> tuple[bytes, bytes]:
        return self.origin.tobytes(), self.axes.tobytes()

    def coordinates(self, points: Array) -> Array:
        """Where points fall on the plane. On a plane of weights, those weights themselves."""
        return points @ self.axes.T if self.weights is None else points[..., self.weights]

    def points(self, coordinates: Array) -> Array:
        return self.origin + coordinates @ self.axes

    def moved(self, w: Array, coordinates: Array) -> Array:
        """`w`, changed only in the directions shown, so that it falls at `coordinates`."""
        return self.through(w).points(coordinates)

    def through(self, anchor: Array) -> "Plane":
        origin = anchor - self.coordinates(anchor) @ self.axes
        return Plane(origin, self.axes, self.labels, self.weights)


def weight_plane(objective: Objective, chosen: tuple[int, int] | None) -> Plane:
    d = objective.dimension
    weights: tuple[int, ...] = tuple(range(min(d, 2)))
    if d > 2 and chosen and chosen[0] != chosen[1] and max(chosen) < d:
        weights = chosen
    elif d > 2 and objective.fit and objective.fit.model.bias:
        weights = (1, 2)
    labels = weight_labels(objective)
    axes = 1.0 * (np.arange(d) == np.array(weights)[:, None])
    return Plane(np.zeros(d), axes, tuple(labels[j] for j in weights), weights)


def principal_plane(path: Array) -> Plane:
    """The two directions in which `path` spreads most."""
    spread = path - path[-1]
    spread = spread / (np.abs(spread).max() or 1.0)
    if len(spread) < spread.shape[1]:  # there are fewer points than weights
        mixes = np.linalg.eigh(spread @ spread.T)[1][:, :-3:-1]
        # The weights' own axes fill in where the path has fewer than two directions.
        axes = np.linalg.qr(np.hstack([spread.T @ mixes, np.eye(spread.shape[1], 2)]))[0].T[:2]
    else:
        axes = np.linalg.eigh(spread.T @ spread)[1][:, :-3:-1].T
    axes = axes.copy()
    axes *= np.where(axes @ spread[0] > 0, -1.0, 1.0)[:, None]  # the run goes from left to right
    labels = ("principal axis 1", "principal axis 2")
    return Plane(np.zeros(path.shape[1]), axes, labels, None)


def weight_labels(objective: Objective) -> tuple[str, ...]:
    """Each weight's symbol, with what it multiplies where the symbol does not say."""
    if not (fit := objective.fit):
        return objective.names
    obvious = {"x", *(name.replace("w", "x") for name in fit.names)}
    return tuple(
        name if role in obvious and fit.train.degree == 1 else f"{name} ({role})"
        for name, role in zip(fit.names, fit.roles, strict=True)
    )
