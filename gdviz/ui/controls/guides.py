"""What the worker's results add to the controls: automatic step sizes, marks and the α scale."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from gdviz.live.facts import Marks
from gdviz.pictures.frame import Frame
from gdviz.scene.settings import NumberSetting
from gdviz.scene.span import Span
from gdviz.ui.context import Context

_WITHOUT_L = {"1/L": "safe", "2/L": "limit"}


class _RunGuide(NamedTuple):
    solver: str
    step_size: float
    marks: dict[str, Marks]


class Guides(QObject):
    due = Signal()  # the controls should show the scene, and these, again

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._document = context.document
        self.span = Span(1e-4, 10, log=True)  # of every α slider
        self.separation: str | None = None
        self._runs: list[_RunGuide] = []
        self._results: object = None
        self._synced = self._document.scene  # as the controls show it
        self._shown: object = None
        self._syncing = False
        self._document.sync_due.connect(self._sync)
        self._document.changed.connect(self._follow_runs)
        context.restyled.connect(self._sync)

    def present(self, frame: Frame) -> None:
        if (results := frame.results) is not self._results:
            self._results = results
            self.separation = results.facts.separation if results.facts else None
            self._runs = [
                _RunGuide(trace.plan.run.solver, trace.plan.step_size, frame.slider_marks(index))
                for index, trace in enumerate(results.traces)
            ]
        # In a drag, and after a click in a plot, the document asks for a sync after the plots.
        document = self._document
        awaited = document.dragging or self._synced.problem is not document.scene.problem
        if (self._runs, self.separation) != self._shown and not awaited:
            self._sync()

    def step_size(self, index: int) -> float:
        return self._of_run(index).step_size

    def applied(self, number: NumberSetting) -> NumberSetting:
        if number.run is None:
            return number
        marks = self._of_run(number.run).marks.get(number.setting, [])
        if self._synced.view.letter == "L":  # which then names the objective alone
            marks = [(_WITHOUT_L.get(text, "" if "L" in text else text), at) for text, at in marks]
        span = self.span if number.setting == "step_size" else number.span
        return replace(number, span=span, marks=marks)

    def _of_run(self, index: int) -> _RunGuide:
        solver = self._synced.runs[index].solver
        known = index < len(self._runs) and self._runs[index].solver == solver
        return self._runs[index] if known else _RunGuide(solver, 1.0, {})

    def _follow_runs(self) -> None:
        """Even in a drag, no control may outlive its run."""
        if len(self._document.scene.runs) < len(self._synced.runs):
            self._sync()

    def _sync(self) -> None:
        if self._syncing:  # taking a control away can end a drag, or enter what was typed
            QTimer.singleShot(0, self, self._sync)
            return
        self._synced, self._syncing = self._document.scene, True
        self._shown = self._runs, self.separation
        try:
            if not self._document.dragging:
                self._fit_span()
            self.due.emit()
        finally:
            self._syncing = False

    def _fit_span(self) -> None:
        """Few enough decades to aim between 1/L and 2/L. It stays as it is while that will do."""
        landmarks = []
        for run, guide in zip(self._synced.runs, self._runs, strict=False):
            if run.has_step_size:
                landmarks.append(run.step_size or guide.step_size)
                landmarks += [at for _, at in guide.marks.get("step_size", ())]
        if not landmarks:
            return
        low, high = np.clip([min(landmarks), max(landmarks)], 1e-150, 1e150).tolist()
        has_room = self.span.low * 2 <= low and high <= self.span.high / 1.3
        if not (has_room and self.span.high / self.span.low < 1000 * (high / low)):
            self.span = Span(low / 30, high * (4 if len(landmarks) > 2 else 20), log=True)
