"""One line that says how the runs end, and carries messages. Nothing in it is modal."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar

from gdviz.common.text import counted, number
from gdviz.engine.trace import Trace
from gdviz.pictures.frame import Frame
from gdviz.theory.stability import inertia
from gdviz.ui.controls.basic import Steady, button, fill, label

Action = tuple[str, Callable[[], object]]  # a button's label, and what it does

_NOTE_MS = 9000


class StatusLine(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("status_line")
        self._quiet = self.public = False
        self._described: object = None
        self._held: Callable[[], object] | None = None  # a message that waits for the lecture's end
        self._shown: tuple[str, str, Action | None] = "", "", None
        self.outcome = Steady("hint")
        self.outcome.setAccessibleName("Status")
        self.message = label(wrap=True)
        self.message.setAccessibleName("Message")
        self._progress = QProgressBar(maximum=1000)
        self._progress.setMaximumWidth(160)
        self._progress.setAccessibleName("Progress")
        self.button = button("", self._act, "link", "Act on the message")
        self._timer = QTimer(self, singleShot=True, interval=_NOTE_MS)
        self._timer.timeout.connect(self.dismiss)
        parts = (self.outcome, self.message, self._progress, self.button)
        layout = fill(QHBoxLayout(self), *parts, spacing=10, margins=(14, 2, 14, 3))
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.dismiss()

    def note(self, text: str, action: Action | None = None, *, stays: bool = False) -> None:
        self._show(text, "note", action, stays=stays)

    def warn(self, text: str, action: Action | None = None, *, stays: bool = False) -> None:
        action = action or ("Dismiss", self.dismiss)
        self._show(text[:1].upper() + text[1:], "problem", action, stays=stays)

    def confide(self, show: Callable[[], object]) -> None:
        """Show a message that is not for an audience: now, or else when they have gone."""
        if self.public:
            self._held = show
        else:
            show()

    def set_public(self, public: bool) -> None:
        self.public, held = public, self._held
        lasting = self._shown[0] and self._progress.isHidden() and not self._timer.isActive()
        self._held = partial(self._show, *self._shown) if public and lasting else None
        if public:
            self.dismiss()
        elif held:
            held()

    def show_progress(self, text: str, fraction: float, cancel: Callable[[], object]) -> None:
        self._show(text, "note", ("Cancel", cancel))
        self._progress.setValue(round(1000 * fraction))
        self._progress.show()

    def dismiss(self) -> None:
        self._show("", "", None)

    def dismiss_early(self) -> None:
        """Only a message that would go by itself."""
        if self._timer.isActive():
            self.dismiss()

    def set_quiet(self, quiet: bool) -> None:
        """A quiet line takes up room only while it has a message."""
        self._quiet = quiet
        self.setHidden(quiet and not self.message.text())

    def present(self, frame: Frame) -> None:
        if (frame.results, frame.reveals) != self._described and not frame.results.request.wordless:
            self._described = frame.results, frame.reveals
            self.outcome.setText(describe(frame))

    def _show(self, text: str, tone: str, action: Action | None, *, stays: bool = True) -> None:
        self._shown = text, tone, action
        self._timer.stop() if stays else self._timer.start()
        self.message.setText(text[:600])
        self.message.setVisible(bool(text))
        self.outcome.setVisible(not text)
        self._progress.hide()
        if self._quiet:
            self.setVisible(bool(text))
        self.button.setText(action[0] if action else "")
        self.button.setVisible(bool(action))
        if tone != self.property("tone"):
            self.setProperty("tone", tone)
            self.style().polish(self)
            self.update()

    def _act(self) -> None:
        action = self._shown[2]
        self.dismiss()
        if action:
            action[1]()


def describe(frame: Frame) -> str:
    results, facts = frame.results, frame.results.facts
    if not results.objective.examples:
        return "Click in the data view to place points. The right button places the other class."
    if not frame.reveals:
        return "The outcome is hidden until the end."
    parts = []
    if facts and facts.has_minimizer is False:
        parts.append(
            {
                "complete": "Separable: no finite minimiser",
                "quasi": "Quasi-separable: no finite minimiser",
            }.get(facts.separation or "", "No minimiser")
        )
    names = frame.scene.run_names
    for index in range(len(names)):
        verdict = results.verdict if index == frame.scene.selected else None
        kind = verdict.kind if verdict else "diverging" if results.diverging[index] else ""
        guidance = results.guidance[index]
        safe_step = guidance.safe_step if guidance and not frame.scene.goal else None
        parts.append(f"{names[index]}: {_ending(results.traces[index], safe_step, kind)}")
    return "  ·  ".join(parts)


def _ending(trace: Trace, safe_step: float | None, kind: str) -> str:
    steps = counted(trace.steps, "step")
    advice = (
        f" (safe below α = {number(safe_step)})"
        if safe_step and safe_step <= trace.plan.step_size
        else ""
    )
    if trace.status == "converged" and trace.plan.solver.mistake_driven:
        return f"no mistakes after {steps}"
    if trace.status == "converged":
        # Unless it is convex it may be resting on a saddle, or on a slope too flat to show.
        arrived = trace.plan.objective.convex and kind != "stalled"
        return f"converged in {steps}" if arrived else f"at rest after {steps}"
    if trace.status == "diverged":
        return f"{'undefined' if trace.undefined else 'diverged'} after {steps}{advice}"
    if kind == "diverging":  # on a quadratic a theorem says so, and elsewhere it is only measured
        plan = trace.plan
        certain = plan.objective.quadratic and inertia(plan) and plan.run.rule_name == "constant"
        return f"{'diverging' if certain else 'loss growing'}{advice}"
    if kind == "oscillating":
        return f"oscillating{advice}"
    return f"used all {steps}" if trace.status else f"computing, {steps} so far"
