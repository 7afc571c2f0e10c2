"""Grids of thumbnails from which a lesson or a test function is chosen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil
from pathlib import Path

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QPainter, QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from gdviz.common.errors import InputError
from gdviz.files.lessons import lesson_paths
from gdviz.files.scene_file import read_deck
from gdviz.live.results import Results
from gdviz.objectives.gallery import GALLERY
from gdviz.scene.edits import with_test_function
from gdviz.scene.problems import Function
from gdviz.scene.scene import Scene
from gdviz.ui.context import Context
from gdviz.ui.controls.basic import STRETCH, button, fill, label, row
from gdviz.ui.faults import reporting_faults
from gdviz.ui.panels.thumbnails import computed, thumbnail
from gdviz.ui.playback.lanes import Lane, right_of_way

_ROWS = 3
_TILE_HEIGHT, _NARROWEST, _WIDEST, _GRID_WIDTH = 212, 190, 270, 970
_PADDING, _LEAST_PICTURE = 7, 80
_WRAP = Qt.TextFlag.TextWordWrap

Index = QModelIndex | QPersistentModelIndex


@dataclass
class Tile:
    title: str
    about: str = ""
    scene: Scene | None = None
    results: Results | None = None
    picture: QPixmap | None = None


class _TileDelegate(QStyledItemDelegate):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self._context = context
        self.tiles: Sequence[Tile] = ()
        self.size = self.picture_size = QSize()

    def arrange(self, tiles: Sequence[Tile], width: int) -> None:
        """The pictures take the room that the longest text leaves."""
        px = self._context.theme.px
        inner = width - 2 * px(_PADDING)
        words = max((sum(self._heights(tile, inner)) for tile in tiles), default=0)
        rest = words + 2 * px(_PADDING) + px(6)
        self.tiles = tiles
        self.picture_size = QSize(inner, max(px(_TILE_HEIGHT) - rest, px(_LEAST_PICTURE)))
        self.size = QSize(width, self.picture_size.height() + rest)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self.size

    @reporting_faults()
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, tile, pad = self._context.theme, self.tiles[index.row()], _PADDING
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        current = option.state & QStyle.StateFlag.State_Selected
        if current or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(theme.pen(theme.accent if current else theme.tint, 1.5))
            painter.setBrush(QColor(theme.tint))
            painter.drawRoundedRect(option.rect.adjusted(1, 1, -1, -1), theme.px(7), theme.px(7))
        box = QRect(option.rect.topLeft(), self.picture_size)
        box.translate(theme.px(pad), theme.px(pad))
        painter.fillRect(box, QColor(theme.window))
        if tile.picture:
            painter.drawPixmap(box.topLeft(), tile.picture)
        painter.setPen(QColor(theme.line))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5))
        words = QRect(box.left(), box.bottom() + theme.px(6), box.width(), option.rect.height())
        painter.setPen(QColor(theme.ink))
        painter.setFont(theme.font(13, bold=True))
        painter.drawText(words, _WRAP, tile.title)
        painter.setPen(QColor(theme.muted))
        painter.setFont(theme.font(12))
        painter.drawText(
            words.translated(0, self._heights(tile, box.width())[0]), _WRAP, tile.about
        )
        painter.restore()

    def _heights(self, tile: Tile, width: int) -> list[int]:
        theme = self._context.theme
        texts = (theme.font(13, bold=True), tile.title), (theme.font(12), tile.about)
        return [
            QFontMetrics(font).boundingRect(QRect(0, 0, width, 0), _WRAP, text).height() + 1
            for font, text in texts
        ]


class _Gallery(QDialog):
    """It opens on `tiles`, which `read` then replaces with fuller ones from a worker."""

    def __init__(
        self,
        context: Context,
        parent: QWidget,
        title: str,
        tiles: list[Tile],
        read: Callable[[], list[Tile]],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._context, self.tiles = context, tiles
        self.lane = Lane(self)
        self.grid, self._delegate = QListWidget(), _TileDelegate(context, self)
        self.grid.setObjectName("gallery")
        self.grid.setAccessibleName(title)
        self.grid.setItemDelegate(self._delegate)
        self.grid.setViewMode(QListWidget.ViewMode.IconMode)
        self.grid.setMovement(QListWidget.Movement.Static)
        self.grid.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.grid.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.grid.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.grid.addItems([tile.title for tile in tiles])
        self.grid.setCurrentRow(0)
        self.grid.clicked.connect(self.accept)
        hint = label("Click one, or use the arrows and Enter.", "hint")
        foot = row(hint, STRETCH, button("Cancel", self.reject))
        fill(QVBoxLayout(self), self.grid, foot, margins=(10, 10, 10, 10))
        self._fit_screen(foot.sizeHint().height())
        self._arrange()
        context.restyled.connect(self._arrange)
        self.lane.submit(read, self._receive_tiles)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.accept() if self.grid.hasFocus() and self.tiles else self.reject()
        else:
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self.lane.close()
        super().done(result)

    def _fit_screen(self, foot: int) -> None:
        px, room = self._context.theme.px, self.screen().availableSize() - QSize(10, 40)
        around = QSize(24 + px(9), 30 + foot)  # the margins, and room for a scroll bar
        width = min(px(_GRID_WIDTH), room.width() - around.width())
        columns = max(min(max(ceil(len(self.tiles) / _ROWS), 3), width // px(_NARROWEST)), 1)
        self._tile_width = min(width // columns, px(_WIDEST))
        rows = ceil(len(self.tiles) / columns)
        wanted = QSize(columns * self._tile_width, rows * px(_TILE_HEIGHT)) + around
        self.resize(wanted.boundedTo(room))

    def _arrange(self) -> None:
        self._delegate.arrange(self.tiles, self._tile_width)
        for place, tile in enumerate(self.tiles):
            item = self.grid.item(place)
            item.setText(tile.title)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, tile.about)
            self._draw(tile)
        self.grid.doItemsLayout()

    def _receive_tiles(self, tiles: list[Tile]) -> None:
        self.tiles = tiles
        self._arrange()
        size, scenes = self._delegate.picture_size, [tile.scene for tile in tiles]
        work = partial(_compute_all, scenes, size.width() / size.height())
        self.lane.submit(work, self._receive_results)

    def _receive_results(self, arrived: tuple[int, Results]) -> None:
        tile = self.tiles[arrived[0]]
        tile.results = arrived[1]
        self._draw(tile)

    def _draw(self, tile: Tile) -> None:
        if tile.results:
            size, theme = self._delegate.picture_size, self._context.theme
            with right_of_way():
                tile.picture = thumbnail(tile.results, size, self.devicePixelRatioF(), theme)
            self.grid.viewport().update()


class LessonGallery(_Gallery):
    def __init__(self, context: Context, parent: QWidget, chosen: Callable[[Path], object]) -> None:
        lessons = lesson_paths()
        paths = list(lessons.values())
        named = [Tile(name.replace("-", " ").capitalize()) for name in lessons]
        super().__init__(context, parent, "Lessons", named, lambda: [*map(_read, paths, named)])
        self.accepted.connect(lambda: chosen(paths[self.grid.currentRow()]))


class FunctionGallery(_Gallery):
    def __init__(self, context: Context, parent: QWidget) -> None:
        def read() -> list[Tile]:
            plain = Scene(Function("x"))
            return [
                Tile(entry.label, entry.about, with_test_function(plain, name))
                for name, entry in GALLERY.items()
            ]

        named = [Tile(entry.label, entry.about) for entry in GALLERY.values()]
        super().__init__(context, parent, "Test functions", named, read)
        self.accepted.connect(self._load)

    def _load(self) -> None:
        name = list(GALLERY)[self.grid.currentRow()]
        self._context.document.edit(with_test_function, name, anew=True)


def _read(path: Path, named: Tile) -> Tile:
    try:
        deck = read_deck(path)
    except InputError:  # opening it says why
        return Tile(named.title, "This lesson cannot be read.")
    cover = next((scene for scene in deck.scenes if scene.view.cover), deck.scenes[0])
    return Tile(deck.title or named.title, deck.about, cover)


def _compute_all(scenes: list[Scene | None], aspect: float) -> Iterator[tuple[int, Results]]:
    for place, scene in enumerate(scenes):
        if scene:
            yield place, computed(scene, aspect)
