"""Every step of every run, as CSV."""

from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

import numpy as np

from gdviz.common.arrays import blocks
from gdviz.common.interrupt import checkpoint
from gdviz.engine.trace import Trace
from gdviz.files.csv_export import BLOCK_CELLS, lines, text_cell, write_rows
from gdviz.objectives.fit import FitObjective
from gdviz.result import Result
from gdviz.scene.scene import Scene


def write_trace(path: Path, scene: Scene) -> None:
    traces = [run.trace for run in Result(scene).runs]
    objective = traces[0].plan.objective
    scaled = objective.fit if objective.fit and objective.fit.train.standardize else None
    names = [normalize("NFKC", name) for name in objective.names]  # w₀ as w0
    if linear := objective.linear:
        names = [f"w{j + (not linear.train.intercept)}" for j in range(objective.dimension)]
    if scaled:
        names += [f"coefficient of {role}" for role in scaled.roles]
    header = ["run", "step", "examples seen", "loss", *names]
    runs = [text_cell(name) for name in scene.run_names]
    write_rows(path, header, _rows(runs, traces, scaled, BLOCK_CELLS // len(header)), runs)


def _rows(
    names: list[str], traces: list[Trace], scaled: FitObjective | None, at_once: int
) -> Iterator[str]:
    for place, (name, trace) in enumerate(zip(names, traces, strict=True)):
        for block in blocks(len(trace.w), at_once):
            checkpoint((place + block.start / len(trace.w)) / len(traces))
            steps, w = np.arange(block.start, block.stop), trace.w[block]
            columns = [steps, trace.plan.pace.examples_after(steps), trace.losses(block), w]
            with np.errstate(all="ignore"):
                columns += [scaled.coefficients(w)] if scaled else []
            yield from (f"{name},{line}" for line in lines(np.column_stack(columns)))
