"""The choice of plane, where there are more than two weights."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QDialog, QFormLayout, QMenu, QSpinBox, QWidget

from gdviz.engine.plane import weight_labels, weight_plane
from gdviz.live.between import compared_runs
from gdviz.live.landscape import is_principal
from gdviz.ui.cards.card import with_axis
from gdviz.ui.controls.basic import ElidedLabel, row
from gdviz.ui.controls.dialogs import OkAndCancel, show_once
from gdviz.ui.documents.document import Document

_MOST_LISTED = 40


def fill_slice_menu(document: Document, menu: QMenu) -> None:
    scene, view, objective = document.scene, document.scene.view, document.scene.problem.objective()
    principal, pair = is_principal(view, objective), compared_runs(scene)
    shown = weight_plane(objective, view.weights).weights or ()
    if len(shown) < 2:
        return

    def add(to: QMenu, text: str, chosen: bool, **changes: object) -> None:
        action = to.addAction(text.replace("&", "&&"), partial(_reframe, document, **changes))
        action.setCheckable(True)
        action.setChecked(chosen)

    for submenu in menu.findChildren(QMenu):
        submenu.deleteLater()
    menu.clear()
    labels = weight_labels(objective)
    for place, title in enumerate(("Across", "Up") if len(labels) <= _MOST_LISTED else ()):
        submenu = menu.addMenu(title)
        for j, label in enumerate(labels):
            chosen = j == shown[place] and not (principal or pair)
            axes = with_axis((shown[0], shown[1]), place, j)
            add(submenu, label[:60], chosen, weights=axes, principal_plane=False)
    if len(labels) > _MOST_LISTED:
        window = (menu.parentWidget() or menu).window()
        menu.addAction("Two weights…", lambda: show_once(WeightsDialog(document, window, shown)))
    moves = "The plane in which the run moves most"
    chosen = principal and not pair
    add(menu, moves, chosen, principal_plane=not chosen, weights=shown if chosen else view.weights)
    names = scene.run_names
    for other in set(range(len(names))) - {scene.selected}:
        ends, text = (scene.selected, other), f"{names[scene.selected][:28]} to {names[other][:28]}"
        add(menu, f"The line from the end of {text}", ends == pair, between=ends, surface="map")


class WeightsDialog(QDialog):
    """Two weights by number, where there are too many for a menu."""

    def __init__(self, document: Document, parent: QWidget, shown: Sequence[int]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Two weights")
        objective, form = document.scene.problem.objective(), QFormLayout(self)
        self._document, labels = document, weight_labels(objective)
        self._first = int(not (objective.fit and objective.fit.model.bias))  # as in their names
        self._boxes = [QSpinBox(), QSpinBox()]
        for box, title, j in zip(self._boxes, ("Across", "Up"), shown, strict=True):
            role = ElidedLabel(labels[j])
            box.setAccessibleName(f"Weight {title.lower()}")
            box.setRange(self._first, len(labels) - 1 + self._first)
            box.setValue(j + self._first)
            box.valueChanged.connect(lambda n, role=role: role.setText(labels[n - self._first]))
            form.addRow(title, row(box, role))
        form.addRow(OkAndCancel(self))
        self.setMinimumWidth(380)

    def accept(self) -> None:
        across, up = (box.value() - self._first for box in self._boxes)
        if across == up:
            self._document.noted.emit("A plane needs two different weights")
            return
        _reframe(self._document, weights=(across, up), principal_plane=False)
        super().accept()


def _reframe(document: Document, **changes: object) -> None:
    document.set_view(**{"between": None} | changes, surface_x=None, surface_y=None)
