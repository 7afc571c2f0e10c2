"""The choice of plane, where there are more than two weights."""

from functools import partial

from PySide6.QtWidgets import QMenu

from gdviz.engine.plane import weight_labels, weight_plane
from gdviz.ui.cards.card import with_axis
from gdviz.ui.documents.document import Document


def fill_slice_menu(document: Document, menu: QMenu) -> None:
    view, objective = document.scene.view, document.scene.problem.objective()
    shown = weight_plane(objective, view.weights).weights or ()
    if len(shown) < 2:
        return

    def reframe(**changes: object) -> None:
        document.set_view(**changes, surface_x=None, surface_y=None)

    def add(to: QMenu, text: str, chosen: bool, **changes: object) -> None:
        action = to.addAction(text.replace("&", "&&"), partial(reframe, **changes))
        action.setCheckable(True)
        action.setChecked(chosen)

    for submenu in menu.findChildren(QMenu):
        submenu.deleteLater()
    menu.clear()
    for place, title in enumerate(("Across", "Up")):
        submenu = menu.addMenu(title)
        for j, label in enumerate(weight_labels(objective)):
            chosen = j == shown[place] and not view.principal_plane
            pair = with_axis((shown[0], shown[1]), place, j)
            add(submenu, label[:60], chosen, weights=pair, principal_plane=False)
    principal = view.principal_plane
    add(menu, "The plane in which the run moves most", principal, principal_plane=not principal)
