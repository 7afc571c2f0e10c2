"""New, open, save, recent files, tables and the recovery of unsaved work."""

import os
from collections.abc import Callable
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from gdviz.common.errors import InputError
from gdviz.common.text import counted
from gdviz.data.dataset import Dataset, as_text
from gdviz.files.lessons import is_lesson
from gdviz.files.scene_file import SUFFIX, is_scene_file
from gdviz.files.versions import Opened, read_version
from gdviz.scene.edits import with_data, with_view
from gdviz.scene.first import blank_scene
from gdviz.scene.scene import Deck, Scene
from gdviz.ui.context import Context
from gdviz.ui.controls.dialogs import ask_for_file, file_name, show_once
from gdviz.ui.controls.text_entry import enter_typing
from gdviz.ui.documents import folders
from gdviz.ui.documents.drafts import Draft, abandoned_drafts, draft_to_resume
from gdviz.ui.documents.saver import Saver
from gdviz.ui.panels.import_origins import Origin, origin_of
from gdviz.ui.panels.status_line import Action, StatusLine
from gdviz.ui.playback.player import Player

if TYPE_CHECKING:
    from gdviz.files.tables import Imported

_SCENES = f"gdviz scenes (*{SUFFIX})"
_TABLES = "*.csv *.tsv *.txt *.dat *.data *.xlsx *.xls *.ods *.arff *.tab *.libsvm *.svm"
_MOST_RECENT = 10
_PLAIN = {"intercept": True, "l2": 0.0, "l1": 0.0, "constraint": None, "test_fraction": 0.0}


class Filing(QObject):
    def __init__(
        self, context: Context, player: Player, status: StatusLine, window: QWidget
    ) -> None:
        super().__init__(window)
        self._document, self._player = context.document, player
        self._status, self._window, self._lane = status, window, context.lane()
        self.saver = Saver(context)
        self.saver.not_saved.connect(self._not_saved)
        self.saver.not_drafted.connect(
            lambda why: status.confide(partial(status.warn, f"Autosave failed. {why}", stays=True))
        )
        self.saver.saved.connect(self._saved)

    def new(self) -> None:
        self._make_way(partial(self._document.load, Deck((blank_scene(),))))

    def choose_and_open(self, *, tables_only: bool = False) -> None:
        kinds = f"Tables ({_TABLES})" if tables_only else f"Scenes and tables (*{SUFFIX} {_TABLES})"
        ask_for_file(self._window, "Open", [kinds, "All files (*)"], self.open)

    def open(self, path: Path) -> None:
        if is_scene_file(path):
            show = partial(self.show_opened, path=path)
            self._read(path.name, partial(read_version, path), show, self._not_opened)
        else:
            self.import_table(path)

    def show_opened(self, opened: Opened, path: Path, index: int = 0) -> None:
        """A lesson is opened as a copy, so that Save never writes over it."""
        own = None if is_lesson(path) else path.absolute()
        self._document.load(opened.deck, own, index, seen=[opened.version], lesson=own is None)
        if own:
            _remember(own)

    def revert(self) -> None:
        """The unsaved changes stay among the drafts."""
        if path := self._document.path:
            self.open(path)

    def save(self) -> None:
        path = self._document.path
        self.saver.save_in_place(path) if path else self.save_as()

    def save_as(self, suggested: Path | None = None) -> None:
        if not self.may_ask():
            return
        document = self._document
        title = file_name(document.title) or file_name(document.scene.title) or "Untitled"
        name = str(suggested or document.path or f"{title}{SUFFIX}")
        ask_for_file(
            self._window, "Save as", [_SCENES], self.saver.save, saving=name, suffixes=(SUFFIX,)
        )

    def paste(self) -> None:
        if text := QGuiApplication.clipboard().text():
            self.import_table(text)
        else:
            self._status.note("Copy some cells from a spreadsheet first.")

    def import_table(self, source: Path | str) -> None:
        self._import(Origin(source))

    def change_columns(self) -> None:
        """The table that the data came from, with the same columns ticked. The model is kept."""
        fit = self._document.scene.fit
        if fit and (origin := origin_of(fit.data)):
            self._import(origin, fit.data)

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in _recent():
            menu.addAction(path.name.replace("&", "&&"), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("No recent files").setEnabled(False)

    def fill_drafts(self, menu: QMenu) -> None:
        menu.clear()
        lessons = menu.findChild(QMenu) or QMenu("Changes to built-in lessons", menu)
        lessons.clear()
        for draft in abandoned_drafts():
            label = draft.label()
            name = as_text(label.name)[:80].replace("&", "&&")
            when = datetime.fromtimestamp(draft.written_at()).strftime("%d %b, %H:%M")
            home = lessons if label.is_of_lesson else menu
            home.addAction(f"{name} ({when})", partial(self.recover, draft))
        if not lessons.isEmpty():
            menu.addMenu(lessons)
        if menu.isEmpty():
            menu.addAction("No unsaved work").setEnabled(False)

    def resume(self, *, at_once: bool) -> None:
        """Bring back, or offer, the unsaved work that was open when gdviz last ended."""
        if not (draft := draft_to_resume(self._document.path)):
            return
        name, restore = draft.label().name, partial(self.recover, draft)
        if draft.is_outdated():
            draft.put_aside()
            text = f"There are unsaved changes to {name} from before it was last saved."
            self._status.note(text, ("Look at them", restore))
        elif at_once:
            restore()
        else:
            self._status.note(
                f"There is unsaved work from last time: {name}.", ("Restore it", restore)
            )

    def recover(self, draft: Draft) -> None:
        def show(opened: Opened) -> None:
            if not draft.claim():
                self._status.note("That work is open in another window.")
                return
            deck, label = opened.deck, draft.label()
            self.saver.adopt(draft)
            origin = Path(label.origin) if label.origin else None
            index = min(max(label.index, 0), len(deck.scenes) - 1)
            self._document.load(
                deck, origin, index, seen=label.seen, saved=False, lesson=label.is_of_lesson
            )
            newer = f" {label.name} has been saved since, and is unchanged." * draft.is_outdated()
            revert = ("Open the saved file", self.revert) if origin else None
            self._confide(f"Your unsaved work is restored.{newer}", revert)

        def failed(why: str) -> None:
            draft.put_aside()  # it may need a solver that only the user's own program has
            self._status.warn(f"Unsaved work is kept, but cannot be opened here. {why}", stays=True)

        self._read(draft.label().name, draft.read, show, failed)

    def _read(
        self,
        name: str,
        read: Callable[[], Opened],
        show: Callable[[Opened], object],
        failed: Callable[[str], object],
    ) -> None:
        """Reads a file as the saves asked for so far leave it, and makes way for it."""
        saves = self.saver.saves

        def show_unless_saved_since(opened: Opened) -> None:
            show(opened) if saves == self.saver.saves else self._read(name, read, show, failed)

        def done(opened: Opened) -> None:
            self._status.dismiss()
            self._make_way(partial(show_unless_saved_since, opened))

        def refused(error: Exception) -> None:
            if not isinstance(error, InputError):
                raise error
            failed(str(error))

        progress = partial(self._status.show_progress, f"Opening {name}…", cancel=self._lane.cancel)
        self.saver.after_writes(
            lambda: self._lane.submit(read, done, failed=refused, progress=progress)
        )

    def _make_way(self, then: Callable[[], object]) -> None:
        enter_typing(self._window)

        def proceed() -> None:
            if self._document.modified:
                self._confide("Your unsaved changes are kept under File ▸ Recover unsaved work.")
            then()

        def failed(why: str) -> None:
            text = f"Your unsaved changes could not be kept. {why}. Save them elsewhere, or"
            self._status.note(text, ("discard them and go on", then), stays=True)

        self.saver.put_aside(proceed, failed)

    def _confide(self, text: str, action: Action | None = None) -> None:
        self._status.confide(partial(self._status.note, text, action))

    def may_ask(self) -> bool:
        """No dialog opens in front of an audience. If one may not, the status line says so."""
        if self._status.public:
            self._status.note("That opens a dialog, so leave presenter mode first (Esc).")
        return not self._status.public

    def _not_opened(self, why: str) -> None:
        self._status.warn(f"Not opened. {why}", stays=True)

    def _not_saved(self, why: str) -> None:
        path = self._document.path
        elsewhere = partial(self.save_as, path and _unused_name(path))
        self._status.warn(f"Not saved. {why}.", ("Save as…", elsewhere), stays=True)

    def _saved(self, path: Path) -> None:
        _remember(path)
        self._status.note(f"Saved {path.name}.")

    def _import(self, origin: Origin, current: Dataset | None = None) -> None:
        from gdviz.ui.panels.import_dialog import ImportDialog

        if self.may_ask():
            dialog = ImportDialog(origin, self._window, current)
            dialog.imported.connect(partial(self._use_table, origin.source, current is not None))
            show_once(dialog, modal=True)

    def _use_table(self, source: Path | str, again: bool, imported: "Imported") -> None:
        def change(scene: Scene) -> Scene:
            scene = with_data(scene, imported.dataset, imported.task, **({} if again else _PLAIN))
            return with_view(scene, playhead=0)

        if self._document.edit(change, anew=True):
            self._document.tables += [source.absolute()] if isinstance(source, Path) else []
            dropped = "".join(
                f"; {rows:,} dropped: {why}" for why, rows in imported.dropped.items()
            )
            self._status.note(f"{counted(len(imported.dataset), 'row')} used{dropped}.")
            self._player.play()


def _unused_name(path: Path) -> Path:
    names = (path.with_name(f"{path.stem} ({number}){SUFFIX}") for number in count(2))
    return next(name for name in names if not os.path.lexists(name))


def _recent() -> list[Path]:
    return [Path(line) for line in str(folders.settings().value("recent", "")).splitlines()]


def _remember(path: Path) -> None:
    if as_text(path) != str(path):  # Qt's settings hold only text
        return
    paths = [path, *(other for other in _recent() if other != path)][:_MOST_RECENT]
    folders.settings().setValue("recent", "\n".join(map(str, paths)))
