"""Looks at the box from an angle, and fits it to the picture."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from gdviz.common.arrays import Array, Mask, norm
from gdviz.ui.views.three_d.terrain import TOP, Terrain

USUAL_ANGLES = (-25.0, 29.0)  # until there is a terrain to face; see View.camera

_DISTANCE = 8.0  # from the eye to the middle of the box, along the floor
_WIDER = 0.45
_CORNERS = np.array([(-1, -1, 1, 1), (-1, 1, -1, 1)])[..., None]
_SLACK = 0.014  # how far behind the surface, in depth, a point still counts as on it


def facing(terrain: Terrain, start: Array) -> tuple[float, float]:
    """Angles from which descent comes down the screen, with no wall in front of it."""
    lowest = terrain.nodes.reshape(-1, 3)[np.nan_to_num(terrain.heights, nan=np.inf).argmin(), :2]
    spot = np.nan_to_num(terrain.across(start)).clip(-terrain.half, terrain.half)
    way = terrain.lifted(np.linspace(spot, lowest, 8))[:, None]
    distances = np.linspace(0.1, 1.5, 15)

    def merit(angles: tuple[float, float]) -> float:
        turn, tilt = np.radians(angles)
        to_eye = np.array([np.sin(turn), -np.cos(turn), np.tan(0.7 * tilt)])  # with room to spare
        rays = (way + distances[:, None] * to_eye).reshape(-1, 3)
        walls = np.minimum(terrain.lifted(rays[:, :2])[:, 2], TOP)
        hidden = (walls > rays[:, 2]).reshape(len(way), -1).any(axis=1).mean()
        head_on = to_eye[:2] @ (lowest - spot) / (norm(lowest - spot) or 1.0)
        # Seen a little from the side, a path shows its slope; a floor should lie across the screen.
        depth = np.abs(to_eye[:2]) @ terrain.half
        return float(min(head_on, 0.7) - 2 * hidden - 0.6 * depth - tilt)

    turns = (-25.0, 25.0, -50.0, 50.0, -75.0, 75.0, -105.0, 105.0, -130.0, 130.0, -155.0, 155.0)
    return max(product(turns, (29.0, 42.0)), key=merit)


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
        fits = room / np.ptp(slopes, axis=0)
        # A wide pane widens the bowl, but less and less as the view nears the map's.
        scale = (
            2 * np.minimum(fits, fits.min() * np.array([1 + _WIDER * np.cos(tilt), 1])) / self.size
        )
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
        width, height = self.size / 2
        to_pixels = [[width, 0, 0, width], [0, -height, 0, height], [0, 0, 0.5, 0.5], [0, 0, 0, 1]]
        self._matrix = (to_pixels @ self.projection @ self.view).T

    def projected(self, points: ArrayLike) -> Array:
        """Pixels across and down, and depth from 0 to 1."""
        seen = points @ self._matrix[:3] + self._matrix[3]
        return seen[..., :3] / seen[..., 3:]

    def pixels(self, points: ArrayLike) -> Array:
        return self.projected(points)[..., :2]


@dataclass(frozen=True, eq=False)
class Sight:
    """What a camera sees of the surface."""

    camera: Camera
    depths: np.ndarray  # at each pixel of the picture, from 0 to 255

    def hides(self, points: Array, slack: float = _SLACK) -> Mask:
        return self._hides(self.camera.projected(points), slack)

    def _hides(self, projected: Array, slack: float) -> Mask:
        shape = np.array(self.depths.shape[::-1])
        places = np.fmin(np.fmax(projected[:, :2] * shape / self.camera.size, 1), shape - 2)
        columns, rows = places.astype(np.intp).T
        # Depth changes fast where the surface is seen edge on, so the neighbours count too.
        around = self.depths[rows + _CORNERS[0], columns + _CORNERS[1]]
        return np.asarray(projected[:, 2] > around.max(axis=0) / 255 + slack)

    def split(self, points: Array, slack: float = _SLACK) -> tuple[Array, Array]:
        """A polyline's pixels twice over: where it is in sight, and where it is not."""
        projected = self.camera.projected(points)
        pixels, hidden = projected[:, :2], self._hides(projected, slack)
        joined = hidden.copy()
        joined[1:] |= hidden[:-1]
        joined[:-1] |= hidden[1:]
        return np.where(hidden[:, None], np.nan, pixels), np.where(joined[:, None], pixels, np.nan)
