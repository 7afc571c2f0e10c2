"""New, open, save, recent files, tables and the recovery of unsaved work."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from gdviz.common.errors import InputError
from gdviz.common.text import counted
from gdviz.files.lessons import is_lesson
from gdviz.files.scene_file import SUFFIX, is_scene_file, read_deck
from gdviz.scene.edits import with_data, with_view
from gdviz.scene.first import blank_scene
from gdviz.scene.scene import Deck, Scene
from gdviz.ui.context import Context
from gdviz.ui.controls.dialogs import ask_for_file, show_once
from gdviz.ui.documents import folders
from gdviz.ui.documents.drafts import Draft, abandoned_drafts
from gdviz.ui.documents.saver import Saver
from gdviz.ui.panels.status_line import StatusLine
from gdviz.ui.playback.player import Player

if TYPE_CHECKING:
    from gdviz.files.tables import Imported

_SCENES = f"gdviz scenes (*{SUFFIX})"
_TABLES = "*.csv *.tsv *.txt *.dat *.data *.xlsx *.ods"
_MOST_RECENT = 10


class Filing(QObject):
    def __init__(
        self, context: Context, player: Player, status: StatusLine, window: QWidget
    ) -> None:
        super().__init__(window)
        self._document, self._player = context.document, player
        self._status, self._window, self._lane = status, window, context.lane()
        self.saver = Saver(context)
        self.saver.failed.connect(lambda why: status.warn(why, stays=True))
        self.saver.saved.connect(self._saved)

    def new(self) -> None:
        self._replace(Deck((blank_scene(),)))

    def choose_and_open(self, *, tables_only: bool = False) -> None:
        kinds = f"Tables ({_TABLES})" if tables_only else f"Scenes and tables (*{SUFFIX} {_TABLES})"
        ask_for_file(self._window, "Open", [kinds, "All files (*)"], self.open)

    def open(self, path: Path) -> None:
        if is_scene_file(path):
            self._read(path, lambda deck: self._replace(deck, path))
        else:
            self.import_table(path)

    def show_opened(self, deck: Deck, path: Path | None, index: int = 0) -> None:
        """A lesson is opened as a copy, so that Save never writes over it."""
        own = None if path is None or is_lesson(path) else path.absolute()
        self._document.load(deck, own, index)
        if own:
            _remember(own)

    def save(self) -> None:
        self.saver.save(self._document.path) if self._document.path else self.save_as()

    def save_as(self) -> None:
        name = (
            self._document.path
            or f"{self._document.title or self._document.scene.title or 'Untitled'}{SUFFIX}"
        )
        ask_for_file(
            self._window,
            "Save as",
            [_SCENES],
            self.saver.save,
            saving=str(name),
            suffixes=(SUFFIX,),
        )

    def paste(self) -> None:
        if text := QGuiApplication.clipboard().text():
            self.import_table(text)
        else:
            self._status.note("Copy some cells from a spreadsheet first.")

    def import_table(self, source: Path | str) -> None:
        from gdviz.ui.panels.import_dialog import ImportDialog

        dialog = ImportDialog(source, self._window)
        dialog.imported.connect(self._use_table)
        show_once(dialog, modal=True)

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in _recent():
            menu.addAction(path.name.replace("&", "&&"), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("No recent files").setEnabled(False)

    def fill_drafts(self, menu: QMenu) -> None:
        menu.clear()
        for draft in abandoned_drafts():
            when = datetime.fromtimestamp(draft.written_at()).strftime("%d %b, %H:%M")
            menu.addAction(
                f"{draft.label().name[:60].replace('&', '&&')} ({when})",
                partial(self.recover, draft),
            )
        if menu.isEmpty():
            menu.addAction("No unsaved work").setEnabled(False)

    def resume(self, *, at_once: bool) -> None:
        """Bring back, or offer, the unsaved work that was open when gdviz last ended."""
        if draft := next((d for d in abandoned_drafts() if d.label().resumes), None):
            if at_once:
                self.recover(draft)
            else:
                self._status.note(
                    "There is unsaved work from last time.",
                    ("Restore it", partial(self.recover, draft)),
                )

    def recover(self, draft: Draft) -> None:
        def show(deck: Deck) -> None:
            if not draft.claim():
                self._status.note("That work is open in another window.")
                return
            label = draft.label()
            self.saver.adopt(draft)
            index = min(max(label.index, 0), len(deck.scenes) - 1)
            self._document.load(
                deck, Path(label.origin) if label.origin else None, index, saved=False
            )
            self._status.note("Your unsaved work is restored.")

        self._read(draft.file, lambda deck: self._make_way(partial(show, deck)))

    def _read(self, path: Path, then: Callable[[Deck], object]) -> None:
        def done(deck: Deck) -> None:
            self._status.dismiss()
            then(deck)

        def failed(error: Exception) -> None:
            if not isinstance(error, InputError):
                raise error
            self._status.warn(f"Not opened. {error}", stays=True)

        progress = partial(
            self._status.show_progress, f"Opening {path.name}…", cancel=self._lane.cancel
        )
        self._lane.submit(partial(read_deck, path), done, failed=failed, progress=progress)

    def _replace(self, deck: Deck, path: Path | None = None) -> None:
        self._make_way(partial(self.show_opened, deck, path))

    def _make_way(self, then: Callable[[], object]) -> None:
        unsaved = self._document.modified

        def proceed() -> None:
            if unsaved:
                self._status.note(
                    "Your unsaved changes are kept under File ▸ Recover unsaved work."
                )
            then()

        def failed(why: str) -> None:
            text = f"Your unsaved changes could not be kept. {why}. Save them elsewhere, or"
            self._status.note(text, ("discard them and go on", then), stays=True)

        self.saver.put_aside(proceed, failed)

    def _saved(self, path: Path) -> None:
        _remember(path)
        self._status.note(f"Saved {path.name}.")

    def _use_table(self, imported: "Imported") -> None:
        def change(scene: Scene) -> Scene:
            plain = {
                "intercept": True,
                "l2": 0.0,
                "l1": 0.0,
                "constraint": None,
                "test_fraction": 0.0,
            }
            scene = with_data(scene, imported.dataset, imported.task, **plain)
            return with_view(scene, playhead=0)

        if self._document.edit("Import table", change, anew=True):
            dropped = "".join(
                f"; {count:,} dropped: {why}" for why, count in imported.dropped.items()
            )
            self._status.note(f"{counted(len(imported.dataset), 'row')} used{dropped}.")
            self._player.play()


def _recent() -> list[Path]:
    return [Path(line) for line in str(folders.settings().value("recent", "")).splitlines()]


def _remember(path: Path) -> None:
    paths = [path, *(other for other in _recent() if other != path)][:_MOST_RECENT]
    folders.settings().setValue("recent", "\n".join(map(str, paths)))
