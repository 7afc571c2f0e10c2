"""The one scale that all the α sliders of a scene share."""

from weakref import WeakKeyDictionary

import numpy as np

from gdviz.pictures.frame import Frame
from gdviz.scene.span import Span
from gdviz.ui.context import Context

_FIRST = Span(1e-4, 10, log=True)
_spans: WeakKeyDictionary[Context, Span] = WeakKeyDictionary()


def step_span(context: Context, frame: Frame | None) -> Span:
    """It follows the problem, but not under the hand."""
    span = _spans.get(context, _FIRST)
    if frame and not context.document.dragging and (landmarks := _landmarks(context, frame)):
        span = _spans[context] = _around(span, landmarks)
    return span


def _landmarks(context: Context, frame: Frame) -> list[float]:
    """Every run's step size, and the marks on its slider."""
    results, landmarks = frame.results, []
    runs = zip(context.document.scene.runs, results.traces, results.guidance, strict=False)
    for run, trace, guidance in runs:
        if run.definition.auto_step and not run.rule.uses_minimum:
            landmarks.append(run.step_size or trace.plan.step_size)
            landmarks += [at for _, at in guidance.marks.get("step_size", ())] if guidance else []
    return landmarks


def _around(span: Span, landmarks: list[float]) -> Span:
    """Few enough decades to aim between 1/L and 2/L. It stays as it is while that will do."""
    low, high = np.clip([min(landmarks), max(landmarks)], 1e-150, 1e150).tolist()
    has_room = span.low * 2 <= low and high <= span.high / 1.3
    if has_room and span.high / span.low < 1000 * (high / low):
        return span
    return Span(low / 30, high * (4 if len(landmarks) > 2 else 20), log=True)
