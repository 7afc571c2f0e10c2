"""The loss along the straight line from one run's last weights to another's."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gdviz.common.arrays import Array, norm
from gdviz.engine.trace import Trace
from gdviz.scene.scene import Scene

SHARES = np.linspace(-0.25, 1.25, 97)  # 0 is the first run's end, and 1 the second's


@dataclass(frozen=True, eq=False)
class Between:
    shares: Array
    values: Array
    test_values: Array | None
    distance: float


def compared_runs(scene: Scene) -> tuple[int, int] | None:
    """The view's two runs, if it shows the line between them and the scene still has both."""
    pair = scene.view.between if scene.view.surface == "map" else None
    return pair if pair and pair[0] != pair[1] and max(pair) < len(scene.runs) else None


@np.errstate(all="ignore")
def between(first: Trace, second: Trace, stride: int) -> Between:
    objective, shares, move = first.plan.objective, SHARES[::stride], second.w[-1] - first.w[-1]
    points, test = (
        first.w[-1] + np.outer(shares, move),
        objective.fit and objective.fit.on_test_rows(),
    )
    return Between(
        shares, objective.values(points), test.values(points) if test else None, norm(move)
    )


def finely_between(first: Trace, second: Trace) -> Iterator[Between]:
    return (between(first, second, stride) for stride in (4, 1))
