"""Turns the table of commands into menus, shortcuts and the list of keys under Help."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from gdviz.ui.keys import keys_on, spelled


@dataclass(frozen=True)
class Command:
    text: str
    run: Callable[[], object]
    keys: str = ""  # as `keys_on` reads them
    checked: Callable[[], object] | None = None
    objection: Callable[[], str | None] | None = None  # why it does not apply just now
    opens_dialog: bool = False


@dataclass(frozen=True)
class Submenu:
    text: str
    entries: "Sequence[Entry] | Callable[[QMenu], None]"  # a function fills it as it opens


Entry = Command | Submenu | None  # None is a separator
Table = Mapping[str, Sequence[Entry]]


class Actions:
    """Shortcuts belong to the window, so they work with the menus hidden."""

    def __init__(self, window: QWidget, perform: Callable[[Command], None]) -> None:
        self._window, self._perform = window, perform
        self.by_text: dict[str, QAction] = {}
        self.keys: list[tuple[str, str, str]] = []  # menu, command, keys

    def build(self, bar: QMenuBar, table: Table) -> None:
        for title, entries in table.items():
            self.fill(bar.addMenu(title), entries, title.replace("&", ""))

    def fill(self, menu: QMenu, entries: Sequence[Entry], group: str = "") -> None:
        menu.setToolTipsVisible(True)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Command):
                self._add(menu, entry, group)
            elif callable(entry.entries):
                submenu = menu.addMenu(entry.text)
                submenu.aboutToShow.connect(lambda fill=entry.entries, own=submenu: fill(own))
            else:
                self.fill(menu.addMenu(entry.text), entry.entries, group)

    def _add(self, menu: QMenu, command: Command, group: str) -> None:
        if command.text not in self.by_text:
            action = self.by_text[command.text] = QAction(command.text, self._window)
            action.setCheckable(command.checked is not None)
            keys = keys_on(command.keys)
            action.setShortcuts([QKeySequence(key) for key in keys])
            action.triggered.connect(lambda: self._perform(command))
            self._window.addAction(action)
            if keys and group:
                self.keys.append((group, command.text, " or ".join(map(spelled, keys))))
        action = self.by_text[command.text]
        menu.addAction(action)
        if command.checked or command.objection:
            menu.aboutToShow.connect(lambda: _refresh(action, command))
            menu.aboutToHide.connect(lambda: action.setEnabled(True))  # its key then says why not


def _refresh(action: QAction, command: Command) -> None:
    reason = command.objection() if command.objection else None
    checked = bool(command.checked and command.checked())
    action.setChecked(checked)
    action.setEnabled(checked or not reason)
    action.setToolTip(reason or "")
