"""Says in words what a run did, and why."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from gdviz.engine.trace import Trace
from gdviz.scene.scene import Scene

Kind = Literal[
    "diverging",
    "saddle",
    "converged",
    "no_minimizer",
    "oscillating",
    "noise_floor",
    "stalled",
    "converging",
]


@dataclass(frozen=True)
class Remedy:
    label: str
    apply: Callable[[Scene], Scene]


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    headline: str
    text: str
    remedies: tuple[Remedy, ...] = ()

    @property
    def full_text(self) -> str:
        return f"{self.headline} {self.text}"


def judge(scene: Scene, index: int, trace: Trace) -> Verdict:
    """The verdict on `scene.runs[index]`, whose ended trace this is."""
    if trace.status == "converged":
        return Verdict("converged", "Converged.", f"It took {trace.steps} steps.")
    if trace.status == "diverged":
        return Verdict("diverging", "Diverging.", "The iterates overflowed.")
    return Verdict("converging", "Still going.", "All steps were used.")
