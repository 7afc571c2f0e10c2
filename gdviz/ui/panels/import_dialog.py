"""Shows a table as it was understood, and lets the user choose a dataset from it."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QProgressBar,
    QPushButton,
    QWidget,
)

from gdviz.common.errors import InputError
from gdviz.common.interrupt import checkpoint
from gdviz.common.text import counted
from gdviz.data.dataset import Dataset
from gdviz.files.tables import (
    Ambiguous,
    Imported,
    Selection,
    Table,
    TableError,
    TableOptions,
    parse_table,
    read_table,
    select,
    suggest,
)
from gdviz.files.tables.cells import listed, short
from gdviz.ui.controls.basic import STRETCH, fill, label
from gdviz.ui.controls.dialogs import OkAndCancel
from gdviz.ui.panels.import_forms import ReadingForm, SelectionForm
from gdviz.ui.panels.import_origins import Origin, remember
from gdviz.ui.panels.import_preview import TablePreview
from gdviz.ui.playback.lanes import Lane

_PASTED = "Pasted table"
_FIRST_FEATURES = 2  # as many as the data view can show
_REASONS_SHOWN = 4
_DIFFERS = (
    "The scene's points are not this table's: they were edited, or the file has changed. "
    "Importing replaces them, and Undo brings them back."
)
_GONE = "The file is no longer there. This is the table as it was when you imported it."


class ImportDialog(QDialog):
    """It opens with `origin`'s answers. `current` is the scene's data, if it came from there."""

    imported = Signal(object)

    def __init__(
        self, origin: Origin, parent: QWidget | None, current: Dataset | None = None
    ) -> None:
        super().__init__(parent)
        self._source, self._wanted, self._kept = origin.source, origin.selection, origin.table
        self._options, self._current = origin.options or TableOptions(), current
        self._notice = ""
        self._table: Table | None = None
        self._outcome: Imported | None = None
        self._doubt: Ambiguous | None = None
        self._working = self._accept_when_ready = False
        self._lane = Lane(self)
        self._build(self._source.name if isinstance(self._source, Path) else _PASTED)
        self._reading.edited.connect(self._read)
        self._columns.edited.connect(self._select)
        self._columns.target_chosen.connect(self._retarget)
        self._read()

    def accept(self) -> None:
        """Enter need not wait for the work in hand."""
        if self._working:
            self._accept_when_ready = True
        elif outcome := self._outcome:
            source = self._source.absolute() if isinstance(self._source, Path) else self._source
            origin = Origin(source, self._reading.options, self._columns.selection, self._table)
            remember(outcome.dataset, origin)
            super().accept()
            self.imported.emit(outcome)

    def done(self, result: int) -> None:
        super().done(result)
        self._lane.close()
        self._preview.show_table(None)
        self._table = self._outcome = self._kept = self._current = None

    def _build(self, name: str) -> None:
        self.setWindowTitle("Import a table")
        title, self._size = label(short(name, 48), "title"), label(role="hint")
        self._reading = ReadingForm(self._options, is_file=isinstance(self._source, Path))
        self._columns, self._preview = SelectionForm(), TablePreview()
        self._error, self._status, self._details = messages = [
            label(role=role, wrap=True) for role in ("error", "", "hint")
        ]
        for message, called in zip(messages, ("problem", "status", "details"), strict=True):
            message.setObjectName(called)
        self._progress = QProgressBar()
        self._progress.setAccessibleName("Progress")
        self._progress.setTextVisible(False)
        self._answers = [QPushButton(), QPushButton()]
        buttons = OkAndCancel(self, "Import")
        for button in (buttons.cancel, *self._answers):
            button.setAutoDefault(False)
        self._import = buttons.ok
        self._import.setDefault(True)
        for button in self._answers:
            button.clicked.connect(self._on_answered)
        top = fill(QHBoxLayout(), title, self._size, STRETCH, spacing=10)
        bottom = fill(QHBoxLayout(), *self._answers, self._progress, STRETCH, buttons, spacing=10)
        bottom.setStretchFactor(self._progress, 100)
        grid = QGridLayout(self)
        grid.setContentsMargins(16, 14, 16, 14)
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(8)
        grid.addLayout(top, 0, 0, 1, 2)
        grid.addWidget(self._columns, 1, 0, 2, 1)
        grid.addWidget(self._reading, 1, 1)
        grid.addWidget(self._preview, 2, 1)
        for row, message in enumerate(messages, start=3):
            grid.addWidget(message, row, 0, 1, 2)
        grid.addLayout(bottom, 6, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(2, 1)
        self.resize(self.screen().availableSize().boundedTo(QSize(1080, 620)))

    def _read(self) -> None:
        source, options = self._source, self._reading.options
        if self._table:
            same_sheet = options.sheet in (None, self._table.options.sheet)
            self._wanted = self._columns.selection if same_sheet else None
        wanted, self._table = self._wanted, None
        self._columns.setEnabled(False)
        self._preview.show_table(None)
        self._size.clear()
        self._begin()
        self._report("Reading…")
        self._progress.setValue(0)
        self._progress.show()
        # `Path.exists` raises where a folder may not be entered.
        gone = isinstance(source, Path) and not os.path.exists(source)  # noqa: PTH110
        if kept := self._kept if gone else None:
            self._notice = _GONE
            self._reading.setEnabled(False)
        self._lane.submit(
            lambda: _load(kept or source, options, wanted),
            self._on_read,
            failed=self._on_failed,
            progress=lambda fraction: self._progress.setValue(round(100 * fraction)),
        )

    def _on_read(self, loaded: tuple[Table, Selection | InputError]) -> None:
        table, selection = loaded
        self._table = table
        size = [table.format, counted(table.all_rows, "row"), counted(len(table.columns), "column")]
        self._size.setText(", ".join(filter(None, size)))
        self._reading.show_table(table)
        self._preview.show_table(table)
        if isinstance(selection, InputError):
            self._on_failed(selection)
        else:
            self._columns.setEnabled(True)
            if self._reading.options == self._options:
                self._columns.setFocus()
            self._on_suggested(selection)

    def _retarget(self, target: str) -> None:
        if table := self._table:
            kept = tuple(name for name in self._columns.selection.features if name != target)

            def work() -> Selection:
                suggestion = suggest(table, target, _FIRST_FEATURES)
                return replace(suggestion, features=kept or suggestion.features)

            self._begin()
            self._lane.submit(work, self._on_suggested, failed=self._on_failed)

    def _on_suggested(self, selection: Selection) -> None:
        if self._table:
            self._columns.show_selection(self._table, selection)
            self._select()

    def _select(self) -> None:
        if not (table := self._table):
            return
        selection = self._columns.selection
        self._preview.mark(selection)
        self._begin()
        if selection.features or not self._columns.offers_features:
            self._lane.submit(
                lambda: _choose(table, selection), self._on_selected, failed=self._on_failed
            )
        else:
            self._lane.cancel()
            self._end()
            self._report("Tick at least one feature.")

    def _on_selected(self, chosen: tuple[Imported, str]) -> None:
        self._outcome, summary = chosen
        data, current, self._current = self._outcome.dataset, self._current, None
        if current is not None and not _same_points(data, current):
            self._notice = f"{self._notice} {_DIFFERS}".strip()
        warning = self._outcome.warning and f"{self._outcome.warning}."
        alert = "\n".join(filter(None, (warning, self._notice)))
        accepted = self._accept_when_ready and not alert  # it has to be seen first
        self._end()
        details = _dropped(self._outcome.dropped)
        if data.omitted.columns:
            details += f" Columns left out: {listed(data.omitted.columns, most=8)}."
        self._report(summary, details, alert)
        if accepted:
            self.accept()

    def _on_failed(self, error: Exception) -> None:
        self._end()
        if isinstance(error, Ambiguous):
            self._report(error.question.replace("`", ""), doubt=error)
        elif isinstance(error, InputError):
            cause = error.cause if isinstance(error, TableError) else str(error)
            self._report(error=f"Cannot import: {short(cause.replace('`', ''), 400)}.")
        else:
            self._report(error=f"Cannot import: {type(error).__name__}.")
            raise error

    def _on_answered(self) -> None:
        if doubt := self._doubt:
            answers = dict(zip(self._answers, doubt.choices, strict=True))
            self._reading.settle(doubt.option, answers[self.sender()])  # type: ignore[index]

    def _begin(self) -> None:
        self._outcome, self._working = None, True
        self._import.setEnabled(True)

    def _end(self) -> None:
        self._working = self._accept_when_ready = False
        self._progress.hide()
        self._import.setEnabled(self._outcome is not None)

    def _report(
        self, status: str = "", details: str = "", error: str = "", doubt: Ambiguous | None = None
    ) -> None:
        for shown, text in ((self._status, status), (self._details, details), (self._error, error)):
            shown.setText(text)
            shown.setVisible(bool(text))
        self._doubt = doubt
        answers = doubt.choices.values() if doubt else ("", "")
        for button, answer in zip(self._answers, answers, strict=True):
            button.setText(answer)
            button.setAccessibleName(answer or "Answer")
            button.setVisible(bool(answer))


def _load(
    source: Path | str | Table, options: TableOptions, wanted: Selection | None
) -> tuple[Table, Selection | InputError]:
    """A table with nothing to fit is still shown, so that the user can see why."""
    if isinstance(source, Table):
        table = source
    elif isinstance(source, Path):
        table = read_table(source, options)
    else:
        table = parse_table(source, _PASTED, options)
    for column in table.columns:  # so that the window finds these computed
        checkpoint()
        _ = column.labels, column.count
    targets = {column.name for column in table.columns if column.can_be_target}
    features = {column.name for column in table.columns if column.can_be_feature}
    if wanted and wanted.target in targets and wanted.features and features >= {*wanted.features}:
        return table, wanted
    try:
        return table, suggest(table, most=_FIRST_FEATURES)
    except InputError as error:
        return table, error


def _choose(table: Table, selection: Selection) -> tuple[Imported, str]:
    imported = select(table, selection)
    dataset = imported.dataset
    summary = f"{counted(len(dataset), 'row')} used, with {counted(dataset.width, 'feature')}"
    if imported.task == "classification":
        counts = np.bincount(dataset.labels, minlength=len(dataset.classes))
        named = zip(counts, dataset.classes, strict=True)
        parts = [f"{count:,} of class {short(name, 24)}" for count, name in named]
        summary += ": " + (" and ".join(parts[::-1]) if len(parts) == 2 else ", ".join(parts))
    return imported, summary + "."


def _same_points(a: Dataset, b: Dataset) -> bool:
    """Two classes are −1 and +1 under one loss, and 0 and 1 under another."""
    same_labels = a.has_labels and np.array_equal(a.labels, b.y)
    return np.array_equal(a.x, b.x) and (np.array_equal(a.y, b.y) or same_labels)


def _dropped(dropped: dict[str, int]) -> str:
    if not dropped:
        return "No rows dropped."
    reasons = sorted(dropped.items(), key=lambda reason: -reason[1])
    parts = [f"{reason} ({count:,})" for reason, count in reasons[:_REASONS_SHOWN]]
    if rest := sum(count for _, count in reasons[_REASONS_SHOWN:]):
        parts.append(f"other reasons ({rest:,})")
    return f"{counted(sum(dropped.values()), 'row')} dropped: {'; '.join(parts)}."
