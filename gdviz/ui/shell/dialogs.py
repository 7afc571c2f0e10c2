"""Opens the window's dialogs. Each is imported when first wanted, which keeps the launch quick."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog

from gdviz.common.lazy import lazy
from gdviz.ui.controls.dialogs import show_once
from gdviz.ui.shell.workspace import Workspace

if TYPE_CHECKING:
    from gdviz.ui.export.exporter import Exporter


class Dialogs:
    def __init__(self, window: Workspace, keys: list[tuple[str, str, str]]) -> None:
        self._window, self._context, self._keys = window, window.context, keys

    @lazy
    def exporter(self) -> "Exporter":
        from gdviz.ui.export.exporter import Exporter

        return Exporter(self._context, self._window.card_grid, self._window.status)

    def keys(self) -> None:
        from gdviz.ui.panels.keys_dialog import KeysDialog

        if not self._raised(KeysDialog):
            show_once(KeysDialog(self._keys, self._window))

    def about(self) -> None:
        from gdviz.ui.panels.about import AboutDialog

        show_once(AboutDialog(self._window), modal=True)

    def start(self) -> None:
        from gdviz.ui.panels.start_dialog import StartDialog

        show_once(StartDialog(self._context.document, self._window), modal=True)

    def deck(self) -> None:
        from gdviz.ui.panels.deck_editor import DeckEditor

        if not self._raised(DeckEditor):
            show_once(DeckEditor(self._context, self._window))

    def lessons(self) -> None:
        from gdviz.ui.panels.galleries import LessonGallery

        show_once(LessonGallery(self._context, self._window, self._window.filing.open), modal=True)

    def functions(self) -> None:
        from gdviz.ui.panels.galleries import FunctionGallery

        show_once(FunctionGallery(self._context, self._window), modal=True)

    def close_all(self) -> None:
        for dialog in self._window.findChildren(QDialog):
            dialog.reject()

    def _raised(self, kind: type[QDialog]) -> bool:
        shown = [dialog for dialog in self._window.findChildren(kind) if dialog.isVisible()]
        for dialog in shown:
            dialog.raise_()
            dialog.activateWindow()
        return bool(shown)
