"""A run thinned to what a scene can keep of it."""

import numpy as np

from gdviz.engine.measures import MEASURES, measured, objection
from gdviz.engine.trace import Trace
from gdviz.live.curves import affordable_steps
from gdviz.scene.view import Ghost

_MOST_NUMBERS = 200_000


def ghost(trace: Trace, label: str, color: int) -> Ghost:
    plan = trace.plan
    steps = affordable_steps(plan, trace.steps, min(400, _MOST_NUMBERS // len(plan.start)))
    steps = steps[np.abs(trace.w[steps]).max(axis=1) <= 1e300]
    curves = {
        measure: measured(measure, plan.analysis, trace.w[steps])
        for measure in MEASURES
        if not objection(measure, plan.objective) and measure not in ("layers", "sharpness")
    }
    if "gap" in curves:
        best = plan.analysis.infimum
        curves["gap"] = curves["gap"] - (np.nan if best is None else best)
    kept = tuple(
        (measure, tuple(float(v) if np.isfinite(v) else None for v in values))
        for measure, values in curves.items()
        if np.isfinite(values).any()
    )
    examples = plan.pace.examples_after(steps).tolist()
    return Ghost(label, color, steps.tolist(), examples, trace.w[steps].tolist(), kept)
