"""How steps, examples seen and the scene's clock convert into each other."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from gdviz.scene.run import Run

Clock = Literal["steps", "examples"]


@dataclass(frozen=True)
class Pace:
    """A run sees `batch` examples a step and `per_epoch` an epoch, `upfront` of them at once."""

    batch: int
    steps_per_epoch: int
    per_epoch: int
    upfront: int

    @classmethod
    def of(cls, run: Run, examples: int) -> "Pace":
        n = max(examples, 1)
        batch = run.batch_on(n)
        steps = math.ceil(n / batch)
        upfront = n * run.definition.full_pass_each_epoch
        # Batches drawn afresh are all full; a pass through the data may end on a short one.
        seen = n if run.sampling in ("shuffle", "cyclic") else steps * batch
        return cls(batch, steps, seen + upfront, upfront)

    def examples_after(self, steps: Any) -> Any:
        """For a number of steps, or an array of them."""
        epochs, more = divmod(steps, self.steps_per_epoch)
        return epochs * self.per_epoch + more * self.batch + (more > 0) * self.upfront

    def time_of(self, steps: Any, clock: Clock) -> Any:
        return steps if clock == "steps" else self.examples_after(steps)

    def steps_by(self, time: int, clock: Clock) -> int:
        """How many whole steps are done when the clock reads `time`."""
        if clock == "steps":
            return time
        epochs, left = divmod(time, self.per_epoch)
        return epochs * self.steps_per_epoch + max(left - self.upfront, 0) // self.batch
