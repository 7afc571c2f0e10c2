"""Edits the open lesson: its title, the order of its scenes, and their notes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QObject, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from gdviz.scene.kept import kept_controls, with_kept
from gdviz.scene.scene import MAX_NOTES, MAX_TITLE
from gdviz.scene.view import CONTROL_NAMES, Control
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import STRETCH, Check, button, column, fill, label, row
from gdviz.ui.keys import hint, keys_on
from gdviz.ui.panels.deck_fields import Field
from gdviz.ui.panels.deck_goal import GoalRow
from gdviz.ui.panels.notes_text import NotesText
from gdviz.ui.style.title import Title
from gdviz.ui.views.explain.tables import Index

_DOCUMENT_KEYS = ("Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Y", "Ctrl+S")  # text fields do not get these


class _TitleRow(QStyledItemDelegate):
    """Typesets the maths in a scene's title."""

    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self._context = context

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self._context.theme.px(24))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, rect = self._context.theme, QRectF(option.rect)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, theme.color("tint"))
        title = Title(index.data(), 13, theme, self._context.typesetter, bold=False)
        title.draw(painter, rect.adjusted(theme.px(6), 0, -theme.px(4), 0))
        painter.restore()


class DeckEditor(QDialog):
    """Every change goes straight to the document, so there is nothing to apply or to lose."""

    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Deck and notes")
        self._document = context.document
        self._build_texts(context)
        self._build_list()
        self.scenes.setItemDelegate(_TitleRow(context, self.scenes))
        context.typesetter.ready.connect(self.scenes.viewport().update)
        self.kept = {
            control: Check(text, partial(self._keep, control))
            for control, text in CONTROL_NAMES.items()
        }
        self.goal = GoalRow(self._document)
        self._lay_out(context)
        self._bind_keys(parent)
        self._document.sync_due.connect(self.sync)
        self._document.refused.connect(self.message.setText)
        self.sync()
        self.notes.widget.setFocus()

    def _build_texts(self, context: Context) -> None:
        line, notes = QLineEdit(), QPlainTextEdit()
        # Retitling makes an undo entry each time, so it waits until the typing is over.
        line.editingFinished.connect(self._retitle)
        notes.setTabChangesFocus(True)
        notes.setPlaceholderText(r"Markdown, with $\alpha < 2/L$ for maths and $$…$$ to display it")
        self.lesson_title = Field(line, "Lesson title", MAX_TITLE)
        self.scene_title = Field(
            QLineEdit(), "Scene title", MAX_TITLE, partial(self._write, "title")
        )
        self.notes = Field(notes, "Scene notes", MAX_NOTES, partial(self._write, "notes"))
        self.preview = NotesText(context, "Preview of the notes")
        self.preview.setProperty("role", "preview")
        self.message = label("", "error", wrap=True)
        for field in (self.lesson_title, self.scene_title, self.notes):
            field.widget.installEventFilter(self)
            field.objected.connect(self.message.setText)

    def _build_list(self) -> None:
        self.scenes = QListWidget()
        self.scenes.setObjectName("scenes")
        self.scenes.setAccessibleName("Scenes")
        self.scenes.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.scenes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scenes.currentRowChanged.connect(self._document.go_to)
        self.scenes.model().rowsMoved.connect(self._follow_drag)
        self.scenes.doubleClicked.connect(self._rename)
        self._add = button(
            "+ Add", self._document.add_scene, name=f"Add a copy of this scene ({hint('Ctrl+M')})"
        )
        self._up = button("↑", partial(self._move, -1), name=f"Move up ({hint('Alt+Up')})")
        self._down = button("↓", partial(self._move, 1), name=f"Move down ({hint('Alt+Down')})")
        self._delete = button(
            "Delete", self._delete_scene, name=f"Delete this scene ({hint('Del')})"
        )

    def _lay_out(self, context: Context) -> None:
        px = context.theme.px
        deck = column(
            label("LESSON TITLE", "section"),
            self.lesson_title.widget,
            label("SCENES", "section"),
            self.scenes,
            row(self._add, self._up, self._down, STRETCH, self._delete),
        )
        deck.setFixedWidth(px(250))
        checks = QWidget()
        grid = QGridLayout(checks)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(px(16))
        for place, check in enumerate(self.kept.values()):
            grid.addWidget(check, *divmod(place, 4))
        scene = column(
            label("SCENE TITLE", "section"),
            self.scene_title.widget,
            label("NOTES", "section"),
            self.notes.widget,
            label("PREVIEW", "section"),
            self.preview,
            label("CONTROLS TO KEEP WHILE PRESENTING", "section"),
            checks,
            label("GOAL", "section"),
            self.goal,
        )
        body, foot = row(deck, scene, spacing=px(16)), QWidget()
        fill(QHBoxLayout(foot), self.message, button("Close", self.accept)).setStretch(0, 1)
        fill(QVBoxLayout(self), body, foot, spacing=8, margins=(12, 12, 12, 12)).setStretch(0, 1)
        self.resize(QSize(px(820), px(590)).boundedTo(self.screen().availableSize() * 0.92))

    def _bind_keys(self, window: QWidget) -> None:
        document = self._document
        anywhere: dict[str, Callable[[], object]] = {
            "Ctrl+Z": document.undo,
            "Ctrl+Shift+Z": document.redo,
            "Ctrl+Y": document.redo,
            "Ctrl+M": self._document.add_scene,
            "Alt+Up": partial(self._move, -1),
            "Alt+Down": partial(self._move, 1),
            "Ctrl+[|PgUp": lambda: document.go_to(document.index - 1),
            "Ctrl+]|PgDown": lambda: document.go_to(document.index + 1),
            "F2": self._rename,
        }
        for keys, act in anywhere.items():
            for key in keys_on(keys):
                QShortcut(QKeySequence(key), self).activated.connect(act)
        delete = QShortcut(self.scenes)
        delete.setKeys([QKeySequence(key) for key in keys_on("Del")])
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        delete.activated.connect(self._delete_scene)
        self.addActions([a for a in window.actions() if QKeySequence("Ctrl+S") in a.shortcuts()])

    def sync(self) -> None:
        document, scene = self._document, self._document.scene
        count = len(document.scenes)
        with QSignalBlocker(self.scenes):
            while self.scenes.count() > count:
                self.scenes.takeItem(count)
            self.scenes.addItems([""] * (count - self.scenes.count()))
            for place, each in enumerate(document.scenes):
                title = " ".join(each.title.split()) or "Untitled"
                self.scenes.item(place).setText(f"{place + 1}.  {title}")
            self.scenes.setCurrentRow(document.index)
        self._up.setEnabled(document.index > 0)
        self._down.setEnabled(document.index < count - 1)
        self._delete.setEnabled(count > 1)
        self.lesson_title.show_text(document.title)
        self.scene_title.show_text(scene.title)
        self.notes.show_text(scene.notes)
        self.preview.show_notes(scene)
        for control, check in self.kept.items():
            check.show_value(control in kept_controls(scene))
        self.goal.sync(scene)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        if QKeySequence(event.keyCombination()).toString() not in _DOCUMENT_KEYS:
            return False
        self._retitle()
        return True

    def done(self, result: int) -> None:
        self._retitle()
        super().done(result)

    def _retitle(self) -> None:
        self._document.retitle(self.lesson_title.text)

    def _write(self, field: str, text: str) -> None:
        self._document.edit(lambda scene: scene.replace(**{field: text}), series=field)

    def _keep(self, control: Control, kept: bool) -> None:
        self._document.edit(with_kept, control, kept)

    def _rename(self) -> None:
        self.scene_title.widget.setFocus()
        self.scene_title.widget.selectAll()

    def _delete_scene(self) -> None:
        document = self._document
        if order := [place for place in range(len(document.scenes)) if place != document.index]:
            document.rearrange(order, min(document.index, len(order) - 1))

    def _move(self, by: int) -> None:
        self._carry(self._document.index, self._document.index + by)

    def _follow_drag(self, _: QModelIndex, first: int, __: int, ___: QModelIndex, to: int) -> None:
        self._carry(first, to - (to > first))

    def _carry(self, source: int, target: int) -> None:
        order = list(range(len(self._document.scenes)))
        if target in order:
            order.insert(target, order.pop(source))
            self._document.rearrange(order, target)
