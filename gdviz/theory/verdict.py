"""Says in words what a run did and, where a theorem or a trial run shows it, why."""

import re
from dataclasses import replace

import numpy as np

from gdviz.engine.trace import Trace
from gdviz.scene.scene import Scene
from gdviz.theory.caveats import CAVEATS
from gdviz.theory.evidence import Evidence
from gdviz.theory.outcomes import OUTCOMES, Verdict, under_way
from gdviz.theory.trials import TRIAL_STEPS, Trials

__all__ = ["Verdict", "judge"]

_SMOOTHNESS = re.compile("(?<=the limit )2/L = |(?<=smoothness )L = |(?<=the step )1/L ")


@np.errstate(all="ignore")
def judge(scene: Scene, index: int, trace: Trace, *, trials: bool = True) -> Verdict:
    """The verdict on `scene.runs[index]`, whose ended trace this is.

    Without `trials` it is quick enough for a drag: theorems and measurements, and no remedies.
    """
    if not trace.plan.objective.examples:
        return Verdict("stalled", "No points yet.", "There is nothing to fit until some are added.")
    run = Evidence(trace)
    tried = Trials(scene, index, run, TRIAL_STEPS if trials else 0)
    fitting = filter(None, (outcome(run, tried) for outcome in OUTCOMES))
    verdict = next(fitting, None) or under_way(run, tried)
    for caveat in CAVEATS if verdict.kind != "diverging" else ():
        verdict = caveat(verdict, run, tried) or verdict
    if scene.view.letter == "L":  # which is then the loss, and cannot be the smoothness too
        measured, reason = (_SMOOTHNESS.sub("", t) for t in (verdict.measured, verdict.reason))
        verdict = replace(verdict, measured=measured, reason=reason)
    # In a challenge, finding the cause and its cure is the student's task.
    return replace(verdict, reason="", remedies=()) if scene.goal else verdict
