"""One run's controls, generated from its solver's definition."""

from functools import lru_cache
from itertools import groupby
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gdviz.common.errors import InputError
from gdviz.pictures.frame import Frame
from gdviz.scene import edits
from gdviz.scene.network_edits import with_new_run_start
from gdviz.scene.problems import Problem
from gdviz.scene.ridge import outside_lambda
from gdviz.scene.run import Run
from gdviz.scene.scene import Scene
from gdviz.scene.span import Span
from gdviz.solvers.contract import SOLVERS
from gdviz.solvers.step_rules import STEP_RULES
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import STRETCH, Check, ElidedLabel, IconButton, button, fill, row
from gdviz.ui.controls.choices import HEADING, Choice, Option, options
from gdviz.ui.controls.dial import Dial, Setter
from gdviz.ui.controls.step_scale import step_span
from gdviz.ui.controls.text_entry import TextBox
from gdviz.ui.faults import reporting_faults
from gdviz.ui.style.icons import icon

_SAMPLINGS = options(
    {"random": "Draw at random", "shuffle": "Shuffle each epoch", "cyclic": "Take in order"}
)
_WITHOUT_L = {"1/L": "safe", "2/L": "limit"}


class RunCard(QWidget):
    """For one solver, at one place among the runs. Another solver needs another card."""

    def __init__(self, context: Context, index: int, run: Run) -> None:
        super().__init__()
        self._context, self._document, self._index = context, context.document, index
        self.definition = definition = run.definition
        self._look: tuple[str, bool] = ("", False)
        self._expanded = False
        self._frame: Frame | None = None
        self._course_step: float | None = None
        self._marks: dict[str, list[tuple[str, float]]] = {}
        of_run = f"of run {index + 1}"
        self._dot = button("", self._select, "flat", f"Select run {index + 1}")
        self._dot.setObjectName("run_dot")
        self.solver = Choice(f"Solver {of_run}", self._choose_solver)
        self._remove = IconButton(context, "close", f"Remove run {index + 1}", self._remove_run, 13)
        self.step = Dial(
            context,
            "step α",
            f"Step size {of_run}",
            step_span(context, None),
            self._setter("step_size"),
        )
        self._batch = Dial(
            context,
            "batch",
            f"Batch size {of_run}",
            Span(1, 2, True, True),
            self._setter("batch_size"),
        )
        self._dials = {
            name: Dial(
                context, p.label, f"{name.replace('_', ' ').capitalize()} {of_run}",
                Span(p.log or p.low, p.high, bool(p.log), from_zero=bool(p.log) and not p.low),
                self._setter(name), p.about,
            )
            for name, p in definition.parameters.items()
        }  # fmt: skip
        self._rule = Choice(
            f"Step rule {of_run}", lambda rule: self._set("Change step rule", step_rule=rule)
        )
        self._sampling = Choice(
            f"Sampling {of_run}", lambda s: self._set("Change sampling", sampling=s)
        )
        self._name = TextBox(f"Name {of_run}", self._rename)
        self._document.turning.connect(self._name.drop_typing)
        self._extras = {
            "clip": Dial(
                context, "clip", f"Clip {of_run}", Span(0.01, 100, log=True, from_zero=True),
                self._setter("clip", off=0),
                "A longer gradient is scaled down to this length. 0 is no clipping.",
            ),
            "warmup": Dial(
                context, "warm-up", f"Warm-up {of_run}", Span(1, 1000, True, True, from_zero=True),
                self._setter("warmup", off=0),
                "The steps over which the step size rises to α. 0 is no warm-up.",
            ),
        }  # fmt: skip
        self._own = Check("Its own start", self._own_start, "Otherwise it starts with the others")
        self._own.setAccessibleName(f"Own start {of_run}")
        self._redraw = button("New start", self._redraw_start, "link", f"New start {of_run}")
        self._start = row(self._own, STRETCH, self._redraw)
        self._auto = button("auto α", self._toggle_auto, "toggle", f"Automatic step size {of_run}")
        self._auto.setCheckable(True)
        self._more = button("More ▸", self._toggle_more, "link", f"More settings {of_run}")
        self._footer = row(self._more, STRETCH, self._auto)
        self._caption = ElidedLabel(role="name")
        self._caption.setSizePolicy(self.solver.sizePolicy())
        header = row(self._dot, self._caption, self.solver, self._remove, spacing=2)
        dials = (self.step, *self._dials.values(), self._batch, *self._extras.values())
        parts = (*dials, self._rule, self._sampling, self._start, self._name)
        fill(QVBoxLayout(self), header, *parts, self._footer, spacing=3, margins=(7, 6, 7, 5))

    def discard(self) -> None:
        self._name.drop_typing()
        self.hide()
        self.deleteLater()  # the garbage collector could free it on a worker thread, and crash

    def sync(self, scene: Scene) -> None:
        run, definition = scene.runs[self._index], self.definition
        theme, objective = self._context.theme, scene.problem.objective()
        color, selected = theme.run_color(run.color), scene.selected == self._index
        if (color, selected) != self._look:
            self._look = color, selected
            self._dot.setIcon(icon("circle", color))
            self.update()
        more = self._expanded and selected
        self.solver.offer(solver_options(scene.problem), run.solver)
        self._caption.setText(run.label or "")
        self._caption.setVisible(bool(run.label) and not selected)
        self.solver.setVisible(self._caption.isHidden())
        self._remove.setVisible(len(scene.runs) > 1)
        has_step = definition.auto_step is not None and not run.rule.uses_minimum
        self.step.setVisible(has_step)
        self._show_values(run, color)
        network = bool(scene.fit and scene.fit.network)
        shared = outside_lambda(scene) is not None  # the model's λ shows it
        for name, dial in self._dials.items():
            parameter = definition.parameters[name]
            changed = run.parameters[name] != definition.defaults[name]
            changed &= not (shared and parameter.role == "shrink")
            plain = not parameter.advanced and not network  # a network's settings need the room
            dial.setVisible(more or changed or plain or dial.slider.isSliderDown())
        applies = {"clip": not definition.mistake_driven, "warmup": definition.auto_step}
        for name, dial in self._extras.items():
            value = getattr(run, name) or 0
            dial.setVisible(bool(applies[name] and (more or value or dial.slider.isSliderDown())))
            dial.show_value(value, color)
        self._start.setVisible(more or bool(run.start))
        self._own.show_value(bool(run.start))
        self._redraw.setVisible(network and bool(run.start))
        examples = objective.examples
        batches = definition.batches == "any" and examples > 1 and not run.rule.full_batch
        chosen = run.batch_size or (definition.batch_size or 0) > 1
        self._batch.setVisible(batches and bool(more or chosen))
        self._batch.span = Span(1, max(examples, 2), log=True, whole=True)
        self._batch.show_value(run.batch_on(examples), color)
        self._rule.setVisible(
            len(definition.step_rules) > 1 and (more or run.rule_name != "constant")
        )
        if not self._rule.isHidden():
            self._rule.offer(
                [_rule_option(scene.problem, run, r) for r in definition.step_rules], run.rule_name
            )
        self._sampling.setVisible(run.batch_on(examples) < examples and more)
        self._sampling.offer(_SAMPLINGS, run.sampling or "random")
        self._name.setVisible(more or (bool(run.label) and selected))
        self._name.setPlaceholderText(f"Name: {run.name}")
        self._name.show_text(run.label or "")
        self._footer.setVisible(selected)
        self._auto.setVisible(has_step)
        self._auto.setChecked(run.step_size is None)
        self._more.setText("Less ▴" if more else "More ▸")

    def present(self, frame: Frame) -> None:
        """The automatic step size and the sliders' marks come from the worker."""
        results, scene = frame.results, self._document.scene
        if (
            self._index >= len(results.traces)
            or frame.scene.runs[self._index].definition is not self.definition
        ):
            return
        self._frame, self._marks = frame, frame.slider_marks(self._index)
        self._course_step = results.traces[self._index].plan.step_size
        self._show_values(scene.runs[self._index], self._look[0])

    def _show_values(self, run: Run, color: str) -> None:
        for name, dial in self._dials.items():
            dial.show_value(run.parameters[name], color, self._marks.get(name, ()))
        step = run.step_size or self._course_step or 1.0
        marks = self._marks.get("step_size", [])
        if self._document.scene.view.letter == "L":  # which then names the objective alone
            marks = [(_WITHOUT_L.get(text, "" if "L" in text else text), at) for text, at in marks]
        self.step.span = step_span(self._context, self._frame)
        self.step.label.setText("step α" if run.step_size else "auto α")
        self.step.show_value(step, color, marks)

    @reporting_faults()
    def paintEvent(self, event: QPaintEvent) -> None:
        theme, (color, selected) = self._context.theme, self._look
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.pen(color if selected else theme.line, 1.5 if selected else 1))
            painter.setBrush(QColor(theme.card))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 6, 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._select()

    def _setter(self, name: str, off: float | None = None) -> Setter:
        """The value `off` leaves the setting out."""
        return lambda s, v: edits.with_run(s, self._index, **{name: None if v == off else v})

    def _set(self, action: str, **changes: Any) -> None:
        self._document.edit(action, lambda scene: edits.with_run(scene, self._index, **changes))

    def _select(self) -> None:
        self._document.set_view(selected=self._index)

    def _choose_solver(self, name: str) -> None:
        self._document.edit(
            "Change solver", lambda scene: edits.with_solver(scene, self._index, name)
        )

    def _remove_run(self) -> None:
        self._document.edit("Remove run", lambda scene: edits.without_run(scene, self._index))

    def _rename(self, text: str) -> None:
        if self._index < len(self._document.scene.runs):
            self._set("Rename run", label=text.strip() or None)

    def _own_start(self, own: bool) -> None:
        scene = self._document.scene
        if own and scene.fit and scene.fit.network:
            self._redraw_start()
        else:
            self._set("Switch own start", start=scene.start if own else None)
            if own:
                self._document.noted.emit("Click or drag on the map to move this run's start.")

    def _redraw_start(self) -> None:
        self._document.edit("New start", lambda scene: with_new_run_start(scene, self._index))

    def _toggle_auto(self) -> None:
        automatic = self._document.scene.runs[self._index].step_size is None
        self._set("Switch automatic step", step_size=self._course_step if automatic else None)

    def _toggle_more(self) -> None:
        self._expanded = not self._expanded
        self.sync(self._document.scene)


def solver_options(problem: Problem) -> list[Option]:
    objective = problem.objective()
    return _solver_options(tuple((name, s.objection(objective)) for name, s in SOLVERS.items()))


@lru_cache(maxsize=4)
def _solver_options(objections: tuple[tuple[str, str | None], ...]) -> list[Option]:
    offered = []
    for family, members in groupby(objections, key=lambda entry: SOLVERS[entry[0]].family):
        offered.append(Option(HEADING, family))
        offered += [
            Option(name, SOLVERS[name].label, why, SOLVERS[name].citation) for name, why in members
        ]
    return offered


def _rule_option(problem: Problem, run: Run, rule: str) -> Option:
    try:
        why = run.replace(step_rule=rule).objection(problem.objective())
    except InputError as error:
        why = str(error)
    return Option(rule, STEP_RULES[rule].label, why)
