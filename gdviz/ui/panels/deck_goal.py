"""The deck editor's row for a scene's goal."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from gdviz.engine.measures import MEASURES
from gdviz.scene.goal import TESTABLE, Goal
from gdviz.scene.scene import Scene
from gdviz.ui.controls.basic import STRETCH, button, fill
from gdviz.ui.controls.choices import Choice, Option, options
from gdviz.ui.controls.numbers import NumberBox
from gdviz.ui.documents.document import Document

_TEST = "test "
_SIDES = options({"below": "below", "above": "above"})


class GoalRow(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.measure = Choice("Goal", lambda name: self._set(measure=name), compact=True)
        self.side = Choice("Side of the goal", lambda side: self._set(side=side), compact=True)
        self.value = NumberBox("Value of the goal", lambda value: self._set(value=value))
        self.value.refused.connect(document.refused)
        self._renew = button("Set on this scene", self._set, name="Count from the scene as it is")
        fill(QHBoxLayout(self), self.measure, self.side, self.value, self._renew, STRETCH)

    def sync(self, scene: Scene) -> None:
        goal = scene.goal
        measures = [Option(name, q.label) for name, q in MEASURES.items() if name != "layers"]
        if (scene.fit and scene.fit.test_fraction) or (goal and goal.test):
            measures += [Option(_TEST + name, _TEST + name) for name in TESTABLE]
        self.measure.offer([Option("", "No goal"), *measures], _name(goal))
        self.side.offer(_SIDES, _side(goal))
        self.value.show_value(goal.value if goal else 0.0)
        for part in (self.side, self.value):
            part.setVisible(goal is not None)
        self._renew.setVisible(bool(goal and goal.foul(scene)))

    def _set(self, measure: str | None = None, side: str = "", value: float | None = None) -> None:
        def change(scene: Scene) -> Scene:
            old = scene.goal
            name = _name(old) if measure is None else measure
            if not name:
                return scene.replace(goal=None)
            bound = {side or _side(old): (old.value if old else 0.001) if value is None else value}
            if measure and measure.endswith("accuracy"):
                bound = {"above": 0.95}
            goal = Goal(name.removeprefix(_TEST), test=name.startswith(_TEST), **bound)  # type: ignore[arg-type]
            return scene.replace(goal=goal)

        self._document.edit(change)


def _name(goal: Goal | None) -> str:
    return _TEST * goal.test + goal.measure if goal else ""


def _side(goal: Goal | None) -> str:
    return "above" if goal and goal.below is None else "below"
