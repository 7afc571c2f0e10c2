"""Opens dialogs without a nested event loop, and frees them when they close."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QWidget

from gdviz.ui.documents import folders

_NOT_IN_NAMES = re.compile(r'[\\/:*?"<>|\x00-\x1f]')


def file_name(title: str) -> str:
    """As much of `title` as every system allows in a file's name."""
    return " ".join(_NOT_IN_NAMES.sub(" ", title).split())[:60].strip(" .")


def show_once(dialog: QDialog, *, modal: bool = False) -> None:
    dialog.finished.connect(dialog.deleteLater)
    dialog.open() if modal else dialog.show()


class OkAndCancel(QDialogButtonBox):
    def __init__(self, dialog: QDialog, verb: str = "OK") -> None:
        super().__init__()
        self.ok = self.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.cancel = self.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        for button in (self.ok, self.cancel):
            button.setAccessibleName(button.text())
        self.accepted.connect(dialog.accept)
        self.rejected.connect(dialog.reject)


def ask_for_file(
    parent: QWidget,
    title: str,
    kinds: Sequence[str],
    chosen: Callable[[Path], object],
    *,
    saving: str = "",
    suffixes: Sequence[str] = (),
) -> None:
    """To open, or with `saving`, a suggested name, to write. `suffixes` go with `kinds`."""
    dialog = QFileDialog(parent, title, str(folders.settings().value("folder", str(Path.home()))))
    dialog.setNameFilters(kinds)
    dialog.setFileMode(
        QFileDialog.FileMode.AnyFile if saving else QFileDialog.FileMode.ExistingFile
    )
    if saving:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffixes[0])
        dialog.filterSelected.connect(
            lambda kind: dialog.setDefaultSuffix(suffixes[kinds.index(kind)])
        )
        dialog.selectFile(saving)

    def accept(file: str) -> None:
        path = Path(file)
        folders.settings().setValue("folder", str(path.parent))
        # In "step 0.5" Qt takes ".5" for the ending, and so adds none.
        if saving and path.suffix.lower() not in suffixes:
            path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
            if os.path.lexists(path):  # and so it has not asked about replacing this one
                ask_for_file(parent, title, kinds, chosen, saving=str(path), suffixes=suffixes)
                return
        chosen(path)

    dialog.fileSelected.connect(accept)
    show_once(dialog, modal=True)
