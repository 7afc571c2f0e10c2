"""What the views are given to draw."""

from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array
from gdviz.common.lazy import lazy
from gdviz.live.moment import Moment
from gdviz.live.results import Results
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
