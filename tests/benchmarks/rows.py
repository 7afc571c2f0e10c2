"""The rows of the speed table, and the problems that they are measured on."""

from dataclasses import dataclass
from time import perf_counter

import numpy as np

BENCHMARKS = {}


def benchmark(function):
    BENCHMARKS[function.__name__] = function
    return function


@dataclass
class Row:
    """With a `peer`, the target is how many times better gdviz must be. Otherwise it is a limit."""

    measure: str
    value: float
    unit: str
    target: float | None = None
    peer: str = ""
    baseline: float | None = None
    enough: float | None = None  # a rate that meets the target whatever the peer's

    def __str__(self):
        more_is_better = self.unit.endswith("/s")
        baseline = ratio = target = met = ""
        if self.baseline:
            times = self.value / self.baseline if more_is_better else self.baseline / self.value
            baseline, ratio = f"{self.peer} {self._shown(self.baseline)}", f"{times:.2f}×"
            met = self.target and times >= self.target
        if self.peer and self.target:
            target = f"{self.target:.3g}×"
        elif self.target:
            target = f"{'≥' if more_is_better else '≤'} {self._shown(self.target)}"
            met = self.value >= self.target if more_is_better else self.value <= self.target
        if self.enough:
            target, met = f"{target} or {self.enough:g}", self.value >= self.enough or met
        met = {True: "yes", False: "**no**"}.get(met, "")
        cells = self.measure, self._shown(self.value), baseline, ratio, target, met
        return f"| {' | '.join(cells)} |"

    def _shown(self, value):
        return f"{float(f'{value:.3g}'):,.10g} {self.unit}"


def seconds(work, repeats=5):
    """The median time that `work` takes."""
    times = []
    for _ in range(repeats):
        began = perf_counter()
        work()
        times.append(perf_counter() - began)
    return float(np.median(times))


def clouds(n, seed=0, width=2):
    random = np.random.default_rng(seed)
    y = np.resize([1.0, -1.0], n)
    return random.normal(size=(n, width)) + np.outer(y, np.resize([0.8, 0.5], width)) / width, y


def noisy_line(n, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(-2, 3, size=(n, 1))
    return x, 1 + 2 * x[:, 0] + random.normal(size=n)
