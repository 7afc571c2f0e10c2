"""What a figure or an animation shows, and how large it is."""

from dataclasses import dataclass
from typing import Literal

from gdviz.common.errors import InputError
from gdviz.common.limits import require_at_most
from gdviz.scene.view import Pane

SMALLEST_SIDE, LARGEST_SIDE = 120, 8000
MOST_PIXELS = 100_000_000
MOST_FRAME_PIXELS = 3840 * 2160
MOST_FRAMES = 2000


@dataclass(frozen=True)
class Figure:
    view: Pane | Literal["all"] | None = None  # None: all, or the one that the scene maximises
    size: tuple[int, int] = (1280, 720)
    scale: float = 1.0  # pixels for each unit of `size`
    step: int | None = None  # on the scene's clock; an animation ends there
    dark: bool = False
    frames: int = 150  # the most that an animation has

    def __post_init__(self) -> None:
        if not all(SMALLEST_SIDE <= side <= LARGEST_SIDE for side in self.size):
            raise InputError(
                f"a size of {self.size[0]}x{self.size[1]} is outside the limits: "
                f"each side is from {SMALLEST_SIDE} to {LARGEST_SIDE:,}"
            )
        if not 0.1 <= self.scale <= 32:
            raise InputError(f"the scale must be from 0.1 to 32, not {self.scale:g}")
        if self.step is not None and self.step < 0:
            raise InputError(f"the step must be 0 or more, not {self.step}")
        if not 2 <= self.frames <= MOST_FRAMES:
            raise InputError(f"the frames must number from 2 to {MOST_FRAMES:,}, not {self.frames}")

    @property
    def pixels(self) -> tuple[int, int]:
        return round(self.size[0] * self.scale), round(self.size[1] * self.scale)

    def require_pixels_fit(self, *, animated: bool) -> None:
        width, height = self.pixels
        most, each = (MOST_FRAME_PIXELS, " a frame") if animated else (MOST_PIXELS, "")
        require_at_most(width * height, most, f"pixels{each} ({width}x{height})")
        require_at_most(max(width, height), 32_000, "pixels on one side")  # all that Qt paints
