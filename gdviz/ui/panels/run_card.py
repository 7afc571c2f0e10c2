"""One run's controls, generated from its solver's definition."""

from functools import lru_cache, partial
from itertools import groupby

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from gdviz.common.errors import InputError
from gdviz.scene import edits
from gdviz.scene.network_edits import with_new_run_start
from gdviz.scene.problems import Problem
from gdviz.scene.ridge import outside_lambda
from gdviz.scene.run import Run
from gdviz.scene.scene import Scene
from gdviz.scene.settings import ChoiceSetting, NumberSetting, in_run, run_numbers
from gdviz.solvers.contract import SOLVERS
from gdviz.solvers.step_rules import STEP_RULES
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import Check, ElidedLabel, IconButton
from gdviz.ui.controls.choices import HEADING, Choice, Option
from gdviz.ui.controls.form import Form, Section
from gdviz.ui.controls.guides import Guides
from gdviz.ui.controls.text_entry import TextBox
from gdviz.ui.faults import reporting_faults
from gdviz.ui.style.icons import icon

_SAMPLINGS = {
    "random": "Draw at random",
    "shuffle": "Shuffle each epoch",
    "cyclic": "Take in order",
}


class RunCard(Section):
    def __init__(self, context: Context, guides: Guides, index: int) -> None:
        super().__init__(context, spacing=3)
        self.setContentsMargins(7, 6, 7, 5)
        self._guides, self._index, self._of_run = guides, index, f"of run {index + 1}"
        self._color, self._selected = "", False

    def list_controls(self, scene: Scene) -> None:
        run, index, guides = scene.runs[self._index], self._index, self._guides
        self._list_heading(scene, run)
        more = self.expanded and self._selected
        with self.add(run.solver, partial(Form, self.context, spacing=3)) as dials:
            for number in run_numbers(scene, index, guides.step_size(index), guides.span):
                if more or _is_plain(scene, number) or dials.is_held(number):
                    word = "step" if run.step_size else "auto"
                    text = f"{word} α" if number.setting == "step_size" else number.symbol
                    dials.number(guides.applied(number), text, self._color)
        if len(run.definition.step_rules) > 1 and (more or run.rule_name != "constant"):
            self.choice(_step_rules(scene.problem, run, index))
        examples = scene.problem.objective().examples
        if more and run.batch_on(examples) < examples:
            name, put = f"Sampling {self._of_run}", in_run(index, "sampling")
            self.choice(ChoiceSetting(name, _SAMPLINGS, run.sampling or "random", put))
        if more or run.start:
            self._list_start(scene, run)
        if more or (run.label and self._selected):
            box = self.add("name", partial(TextBox, f"Name {self._of_run}", self._rename))
            box.setPlaceholderText(f"Name: {run.name}")
            box.show_text(run.label or "")
        if self._selected:
            self._list_foot(run)

    def _list_heading(self, scene: Scene, run: Run) -> None:
        index = self._index
        look = self.context.theme.run_color(run.color), scene.selected == index
        with self.line("heading", spacing=2) as line:
            dot = line.button(f"Select run {index + 1}", "", self._select, role="dot")
            if look != (self._color, self._selected):
                self._color, self._selected = look
                dot.setIcon(icon("circle", self._color))
                self.update()
            if run.label and not self._selected:
                caption = line.add("caption", partial(ElidedLabel, role="name"))
                caption.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
                caption.setText(run.label)
            else:
                choose = self.editor(lambda s, name: edits.with_solver(s, index, name))
                solvers = line.add("solver", partial(Choice, f"Solver {self._of_run}", choose))
                solvers.offer(solver_options(scene.problem), run.solver)
            if len(scene.runs) > 1:
                name = f"Remove run {index + 1}"
                remove = partial(self.document.edit, edits.without_run, index)
                line.add(name, partial(IconButton, self.context, "close", name, remove, 13))

    def _list_start(self, scene: Scene, run: Run) -> None:
        with self.line("start") as line:
            about = "Otherwise it starts with the others"
            own = line.add("own", partial(Check, "Its own start", self._switch_start, about))
            own.setAccessibleName(f"Own start {self._of_run}")
            own.show_value(bool(run.start))
            line.gap()
            if run.start and scene.fit and scene.fit.network:
                line.button(f"New start {self._of_run}", "New start", self._redraw_start)

    def _list_foot(self, run: Run) -> None:
        with self.line("foot") as line:
            self.more_link(line, f"More settings {self._of_run}")
            if run.has_step_size:
                name = f"Automatic step size {self._of_run}"
                auto = line.button(name, "auto α", self._toggle_auto, role="toggle")
                auto.setCheckable(True)
                auto.setChecked(run.step_size is None)

    @reporting_faults()
    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.context.theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.pen(self._color, 1.5) if self._selected else theme.pen(theme.line))
            painter.setBrush(QColor(theme.card))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 6, 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._select()

    def _set(self, setting: str, value: object) -> None:
        self.document.edit(in_run(self._index, setting), value)

    def _select(self) -> None:
        self.document.set_view(selected=self._index)

    def _rename(self, text: str) -> None:
        if self._index < len(self.document.scene.runs):  # removing the run ends the typing too
            self._set("label", text.strip() or None)

    def _switch_start(self, own: bool) -> None:
        scene = self.document.scene
        if own and scene.fit and scene.fit.network:
            self._redraw_start()
        else:
            self._set("start", scene.start if own else None)
            if own:
                self.document.noted.emit("Click or drag on the map to move this run's start.")

    def _redraw_start(self) -> None:
        self.document.edit(with_new_run_start, self._index)

    def _toggle_auto(self) -> None:
        automatic = self.document.scene.runs[self._index].step_size is None
        self._set("step_size", self._guides.step_size(self._index) if automatic else None)


def _is_plain(scene: Scene, number: NumberSetting) -> bool:
    """Whether it is in sight without More."""
    solver = scene.runs[number.run or 0].definition
    if number.setting == solver.parameter_for("shrink") and outside_lambda(scene) is not None:
        return False  # the model's λ shows it
    if scene.fit and scene.fit.network and number.value == solver.defaults.get(number.setting):
        return False  # a network's settings need the room
    return not number.minor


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


def _step_rules(problem: Problem, run: Run, index: int) -> ChoiceSetting:
    objective = problem.objective()

    def objection(rule: str) -> str | None:
        try:
            return run.replace(step_rule=rule).objection(objective)
        except InputError as error:
            return str(error)

    rules = {rule: STEP_RULES[rule].label for rule in run.definition.step_rules}
    name, put = f"Step rule of run {index + 1}", in_run(index, "step_rule")
    return ChoiceSetting(name, rules, run.rule_name, put, {rule: objection(rule) for rule in rules})
