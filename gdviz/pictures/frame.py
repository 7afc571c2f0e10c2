"""What the views are given to draw."""

from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.lazy import lazy
from gdviz.live.facts import Marks
from gdviz.live.moment import Moment
from gdviz.live.results import Results
from gdviz.pictures.motion import ARROWS_SHARE, SLOW, progress, row_at, speed_at
from gdviz.pictures.shapes import RUN_SYMBOLS, Symbol
from gdviz.scene.scene import Scene
from gdviz.scene.view import View


@dataclass(frozen=True, eq=False)
class Frame:
    results: Results
    view: View  # its ranges may be newer than the results', so that panning never waits
    time: int
    moment: Moment | None
    current: bool = True  # no newer scene is being computed
    holding: bool = False  # the user is dragging or playing, so nothing may jump
    hovered: int | None = None  # the dataset's row under the pointer, in any view
    dragging: bool = False  # another frame is about to replace this one, so it may be drawn roughly
    # While the playhead moves, how far it is past `time`. Shapes follow it, and numbers never do.
    partway: float | None = None
    unit: tuple[int, int] | None = None  # under the pointer: its layer, with the inputs as 0

    @property
    def scene(self) -> Scene:
        return self.results.scene

    @lazy
    def steps(self) -> list[int]:
        """Each run's iterate at the playhead."""
        return [trace.step_at(self.time, self.scene.clock) for trace in self.results.traces]

    @lazy
    def weights(self) -> Array:
        """A row for each run: where it is at the playhead."""
        runs = zip(self.results.traces, self.steps, strict=True)
        return np.array([trace.w[step] for trace, step in runs])

    @lazy
    def pace(self) -> float:
        """Clock units a second, at the playhead."""
        return speed_at(self.view, self.time, self.results.end)

    @lazy
    def progress(self) -> list[float]:
        """Each run's step as it is drawn, with a fraction while it is on its way to the next."""
        if self.partway is None:
            return list(self.steps)
        time, clock = self.time + self.partway, self.scene.clock
        pace, wait = (1.0, 0.0) if self.partway < 0 else (self.pace, self._wait)
        return [progress(trace, time, clock, pace, wait) for trace in self.results.traces]

    @lazy
    def gliding(self) -> Array:
        """`weights` as they are drawn."""
        if self.partway is None:
            return self.weights
        runs = zip(self.results.traces, self.progress, strict=True)
        return np.array([row_at(trace.w, step) for trace, step in runs])

    @property
    def growth(self) -> float:
        """How much of the next step's arrows is drawn, from 0 to 1."""
        if self.partway is not None and self.partway < 0:
            return 0.0
        return min(self.partway / self._wait, 1.0) if self.partway is not None and self._wait else 1

    @property
    def hurried(self) -> bool:
        """Whether steps go by too fast for words about one of them to be read."""
        return self.partway is not None and self.pace > SLOW

    @property
    def _wait(self) -> float:
        return ARROWS_SHARE if "arrows" in self.view.overlays and self.pace <= SLOW else 0.0

    @lazy
    def symbols(self) -> list[Symbol]:
        return [RUN_SYMBOLS[run.color or 0] for run in self.scene.runs]

    @lazy
    def colors(self) -> list[str]:
        """The role of each run's colour."""
        return [f"run{run.color or 0}" for run in self.scene.runs]

    @property
    def color(self) -> str:
        """Of the selected run."""
        return self.colors[self.scene.selected]

    @lazy
    def reveals(self) -> bool:
        """Whether what is still to come may be shown."""
        return not self.view.hide_future or self.time >= self.results.end

    def slider_marks(self, run: int) -> dict[str, Marks]:
        """By setting. A challenge has none, since they would give its answer away."""
        guidance = self.results.guidance[run]
        return guidance.marks if guidance and not self.scene.goal else {}

    @property
    def shows_ahead(self) -> bool:
        """Whether to draw whole paths faintly. At the end they are covered, so a drag skips it."""
        return self.reveals and not (self.dragging and self.time >= self.results.end)

    @lazy
    def drawing_order(self) -> list[int]:
        """The runs from the bottom up: noisy ones under quiet ones, then the selected on top."""
        plans = [trace.plan for trace in self.results.traces]
        return sorted(
            range(len(plans)),
            key=lambda i: (
                plans[i].pace.batch,
                plans[i].solver.variance_reduced,
                i == self.scene.selected,
            ),
        )
