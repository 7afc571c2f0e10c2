"""Looks at the box from an angle, and fits it to the picture."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from gdviz.common.arrays import Array, Mask
from gdviz.ui.views.three_d.terrain import TOP, Terrain

USUAL_ANGLES = (-25.0, 40.0)  # see View.camera

_DISTANCE = 8.0  # from the eye to the middle of the box, along the floor
_SLACK = 0.014  # how far behind the surface, in depth, a point still counts as on it


def facing(terrain: Terrain, start: Array) -> tuple[float, float]:
    """Angles with the start at the back, so that descent comes down the screen."""
    lowest = terrain.nodes.reshape(-1, 3)[np.nan_to_num(terrain.heights, nan=np.inf).argmin()]
    descent = np.nan_to_num(lowest[:2] - terrain.across(start))
    turns = USUAL_ANGLES[0] + np.array([0, 50, -40, 90, -90, 140, -130, 180])  # none is edge on
    toward_eye = np.column_stack([np.sin(np.radians(turns)), -np.cos(np.radians(turns))])
    return float(turns[(toward_eye @ descent).argmax()]), USUAL_ANGLES[1]


class Camera:
    """`view` and `projection` are OpenGL's matrices. `margins`: left, top, right and bottom."""

    def __init__(
        self, angles: tuple[float, float], half: Array, size: tuple[int, int], margins: Array
    ) -> None:
        self.size, self.tilt = np.array(size), angles[1]
        turn, tilt = np.radians(angles)
        right = np.array([np.cos(turn), np.sin(turn), 0.0])
        back = np.array([np.sin(turn) * np.cos(tilt), -np.cos(turn) * np.cos(tilt), np.sin(tilt)])
        distance = _DISTANCE / max(np.cos(tilt), 0.04)  # so from above it looks like the map
        self.eye = distance * back + (0, 0, TOP / 2)
        self.view = np.eye(4)
        self.view[:3, :3] = right, np.cross(back, right), back
        self.view[:3, 3] = -self.view[:3, :3] @ self.eye

        corners = np.array([*product((-half[0], half[0]), (-half[1], half[1]), (0, TOP))])
        seen = (corners - self.eye) @ self.view[:3, :3].T
        slopes = seen[:, :2] / -seen[:, 2:]
        room = np.maximum(self.size - margins[:2] - margins[2:], self.size / 2)
        scale = 2 * (room / np.ptp(slopes, axis=0)).min() / self.size
        middle = (margins[:2] - margins[2:]) * (1, -1) / self.size
        shift = middle - scale * (slopes.min(axis=0) + slopes.max(axis=0)) / 2
        reach = np.hypot(np.hypot(*half), TOP)
        near, far = distance - reach, distance + reach
        self.projection = np.array(
            [
                [scale[0], 0, -shift[0], 0],
                [0, scale[1], -shift[1], 0],
                [0, 0, (far + near) / (near - far), 2 * far * near / (near - far)],
                [0, 0, -1, 0],
            ]
        )
        self._matrix = self.projection @ self.view

    def projected(self, points: ArrayLike) -> Array:
        """Pixels across and down, and depth from 0 to 1."""
        clip = np.asarray(points) @ self._matrix[:, :3].T + self._matrix[:, 3]
        return (clip[..., :3] / clip[..., 3:] * (1, -1, 1) + 1) / 2 * (*self.size, 1)

    def pixels(self, points: ArrayLike) -> Array:
        return self.projected(points)[..., :2]


@dataclass(frozen=True, eq=False)
class Sight:
    """What a camera sees of the surface."""

    camera: Camera
    depths: np.ndarray  # at each pixel of the picture, from 0 to 255

    def hides(self, points: Array, slack: float = _SLACK) -> Mask:
        projected = np.nan_to_num(self.camera.projected(points))
        shape = np.array(self.depths.shape[::-1])
        places = (projected[:, :2] * shape / self.camera.size).astype(np.intp)
        columns, rows = np.clip(places, 1, shape - 2).T
        # Depth changes fast where the surface is seen edge on, so the neighbours count too.
        around = [self.depths[rows + i, columns + j] for i in (-1, 1) for j in (-1, 1)]
        return projected[:, 2] > np.max(around, axis=0) / 255 + slack

    def split(self, points: Array, slack: float = _SLACK) -> tuple[Array, Array]:
        """A polyline's pixels twice over: where it is in sight, and where it is not."""
        pixels, hidden = self.camera.pixels(points), self.hides(points, slack)
        joined = hidden.copy()
        joined[1:] |= hidden[:-1]
        joined[:-1] |= hidden[1:]
        return np.where(hidden[:, None], np.nan, pixels), np.where(joined[:, None], pixels, np.nan)
