"""A run's loss in words, with only such numbers as can be read off the convergence plot.

The plot shows the scene's own loss, less the best value if that is known. A run's goal may be
something else: a local minimum, or the point that `shrink` aims at.
"""

from gdviz.common.arrays import Array
from gdviz.common.text import counted, number
from gdviz.theory.case import Case, apart


class Readings:
    def __init__(self, case: Case) -> None:
        self._case, analysis = case, case.plan.analysis
        losses, start = case.losses, case.first_loss
        if case.target is not analysis:
            losses = case.trace.losses(case.sampled.ravel()).reshape(3, -1)
            start = case.trace.losses([0])[0]
        best = analysis.infimum
        known = best is not None and losses.min() >= best - case.rounding
        self._base = best if known and best else 0.0
        self._best = "the minimum" if analysis.objective.convex else "the best value found"
        if analysis.minimizer is None:
            self._best = f"the limit of {number(self._base)}"
        self._name = f"gap to {self._best}" if known else "loss"
        self._above = f" above {self._best}" if known else ""
        self._digits = 2 if known else 3
        self._heights: Array = losses - self._base
        self._start, self._end = float(start - self._base), float(self._heights[-1, -1])
        self._on_course = known and case.goal == self._best

    def level(self) -> str:
        """Where it ends, as in: 0.4 above the minimum."""
        return f"{'' if self._above else 'at '}{number(self._end, self._digits)}{self._above}"

    def hover(self) -> str:
        late = self._heights[1:].mean()
        return f"The loss hovers about {number(late, self._digits)}{self._above}."

    def span(self) -> str:
        late = self._heights[1:]
        if late.max() - late.min() <= 0.02 * abs(late.max()):
            return f"with the loss {self.level()}"
        low, high = apart(late.min(), late.max(), self._digits)
        return f"with the loss about {low} to {high}{self._above}"

    def since_start(self) -> str:
        was, now = apart(self._start, self._end, self._digits)
        way = "up" if self._end > self._start else "down"
        return f"The {self._name} ends at {now}, {way} from {was} at the start."

    def pace(self) -> str:
        """What the second half achieved or, if its ends do not show that, the whole run."""
        case, halfway = self._case, float(self._heights[0, -1])
        aim = "" if self._on_course or case.floor is None else f" It is heading for {case.goal}."
        if case.steps < 2 or not self._end < halfway:
            return self.since_start() + aim
        if not (self._on_course and case.falls_steadily and self._end > 0):
            was, now = apart(halfway, self._end, self._digits)
            return f"The {self._name} ends at {now}, down from {was} halfway through.{aim}"
        steps = case.steps - int(case.sampled[0, -1])
        factor = (self._end / halfway) ** (1 / steps)
        rate = f"{number(100 - 100 * factor, 2)}%"
        if factor < 0.4:
            rate = f"{number(1 / factor, 2)}-fold"
        over = f"a step over the last {counted(steps, 'step')}" if steps > 1 else "in the last step"
        return f"The {self._name} ends at {number(self._end, 2)}, shrinking {rate} {over}."
