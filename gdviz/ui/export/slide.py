"""A scene's views laid out as a slide: titles, plots and a legend, with none of the controls."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent, QMargins, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter
from PySide6.QtWidgets import QComboBox, QTableView, QWidget

from gdviz.common.errors import InputError
from gdviz.pictures.frame import Frame
from gdviz.scene.edits import with_view
from gdviz.scene.layout import possible_panes, shown_panes
from gdviz.scene.scene import Deck, Scene
from gdviz.ui.cards.card import Card
from gdviz.ui.context import Context
from gdviz.ui.documents.document import Document
from gdviz.ui.drawing.plot import Plot
from gdviz.ui.export.figure import Figure
from gdviz.ui.export.table import draw_table
from gdviz.ui.shell.card_grid import CardGrid, concluded
from gdviz.ui.style.theme import DARK, LIGHT
from gdviz.ui.style.title import Title

if TYPE_CHECKING:  # importing it loads OpenGL
    from gdviz.ui.views.three_d.view import TerrainView

_LEAST_SCALE = 0.85  # of the type; a smaller slide is laid out at this and then shrunk
_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


class Slide:
    """It takes its views, their titles and their places from a card grid that is never shown."""

    def __init__(
        self,
        scene: Scene,
        figure: Figure,
        terrain: "TerrainView | None" = None,
        *,
        exact: bool = True,
    ) -> None:
        self.scene = scene = _as_pictured(scene, figure)
        self._figure, self._exact, panes = figure, exact, shown_panes(scene)
        alone = len(panes) == 1
        fits = min(figure.size[0] / 1280, figure.size[1] / 720)
        scale = round(max(1.6 * fits, _LEAST_SCALE) if alone else 1.15 * fits, 2)
        self._zoom = min(scale / _LEAST_SCALE, 1.0)
        self.theme = theme = (DARK if figure.dark else LIGHT).scaled(max(scale, _LEAST_SCALE))
        in_3d = scene.view.surface == "3d" and "surface" in panes
        self._terrain = terrain if in_3d else None
        self.flattened = in_3d and not terrain and scene.problem.objective().dimension > 1
        flat = with_view(scene, surface="map") if scene.view.surface == "3d" else scene
        document = Document(Deck((flat,)))
        self._card_grid = card_grid = CardGrid(Context(document, theme, live=False))
        document.setParent(card_grid)
        card_grid.explain.view("step").on_slide = True
        self._cards = [card for card in card_grid.cards if not card.isHidden()]
        self._lay_out(with_verdict=True)
        for part in self._rects:
            if hasattr(part, "exact"):
                part.exact = exact
            if isinstance(part, Plot):
                part.interactive = False

    @property
    def aspect(self) -> float:
        """Of the map, as it was last arranged."""
        return self._card_grid.surface.view("surface").aspect

    def present(self, frame: Frame) -> None:
        """A film keeps room for the verdict and ends on it. A still has it when the stage does."""
        self._frame, still = frame, self._exact
        due = concluded(frame) if still else frame.time >= frame.results.end
        self._shows_verdict = due or not frame.reveals  # then its box asks what will happen
        if still:
            self._lay_out(with_verdict=self._shows_verdict)
        for card in self._cards:
            card.present(frame)
        for remedy in self._card_grid.explain.verdict.remedies:
            remedy.hide()

    def image(self) -> QImage:
        image = QImage(*self._figure.pixels, QImage.Format.Format_RGB32)
        image.fill(self.theme.card)
        image.setDevicePixelRatio(max(self._figure.scale, 1.0))
        with QPainter(image) as painter:
            shrink = min(self._figure.scale, 1.0)  # Qt ignores a pixel ratio below 1
            painter.scale(shrink, shrink)
            painter.setRenderHint(
                QPainter.RenderHint.SmoothPixmapTransform, shrink * self._zoom < 1
            )
            self.paint(painter)
        image.setDevicePixelRatio(1.0)
        return image

    def paint(self, painter: QPainter) -> None:
        painter.fillRect(0, 0, *self._figure.size, QColor(self.theme.card))
        painter.scale(self._zoom, self._zoom)
        self._paint_titles(painter)
        self._paint_legend(painter)
        for part, rect in self._rects.items():
            if part is self._card_grid.explain.verdict and not self._shows_verdict:
                continue
            with _inside(painter, rect):
                self._paint_part(painter, part, QRectF(0, 0, rect.width(), rect.height()))

    def close(self) -> None:
        """At once, since the command line has no event loop to do it later."""
        self._card_grid.deleteLater()
        QCoreApplication.sendPostedEvents(self._card_grid, QEvent.Type.DeferredDelete)

    def _lay_out(self, *, with_verdict: bool) -> None:
        px, card_grid = self.theme.px, self._card_grid
        width, height = (int(side / self._zoom) for side in self._figure.size)
        page = QRect(0, 0, width, height).marginsRemoved(QMargins(*[px(6)] * 4))
        self._heading = _cut_top(page, px(32) if self.scene.title else 0)
        self._legend = self._flow_legend(page)
        card_grid.arrange(page, px(10))
        self._titles: dict[Card, QRect] = {}
        self._rects: dict[QWidget, QRect] = {}
        for card in self._cards:
            room = card.geometry().marginsRemoved(QMargins(px(6), 0, px(6), 0))
            self._titles[card] = _cut_top(room, px(24))
            if card is card_grid.surface:
                self._rects[card_grid.surface.formula] = _cut_top(room, px(30))
            if with_verdict and card is card_grid.explain and not card_grid.explain.following:
                verdict = card_grid.explain.verdict
                height = min(verdict.sizeHint().height(), room.height() // 2)
                self._rects[verdict] = room.adjusted(0, room.height() - height, 0, 0)
                room.adjust(0, 0, 0, -height - px(4))
            self._rects[card.shown] = room
        for part, rect in self._rects.items():
            part.setFixedSize(rect.size().expandedTo(QSize(1, 1)))

    def _flow_legend(self, page: QRect) -> list[QRectF]:
        """Takes a place for each run's name from the page's foot, unless a plot names them."""
        scene, px = self.scene, self.theme.px
        if len(scene.runs) < 2 or shown_panes(scene) != ("data",) or scene.view.data != "points":
            return []
        metrics, room = QFontMetricsF(self.theme.font(13)), page.width() - px(12)
        places, x, y = [], 0.0, 0
        for name in scene.run_names:
            width = min(metrics.horizontalAdvance(name) + px(44), room)
            if x + width > room:
                x, y = 0.0, y + px(20)
            places.append(QRectF(x, y, width, px(20)))
            x += width
        page.adjust(0, 0, 0, -y - px(22))
        left = page.center().x() - max(place.right() for place in places) / 2
        return [place.translated(left, page.bottom() + px(2)) for place in places]

    def _paint_legend(self, painter: QPainter) -> None:
        theme, scene = self.theme, self.scene
        for place, run, name in zip(self._legend, scene.runs, scene.run_names, strict=False):
            start = QPointF(place.left() + 2, place.center().y())
            painter.setPen(theme.pen(theme.run_color(run.color), 3.2))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.drawLine(start, start + QPointF(theme.px(18), 0))
            self._write(painter, place.adjusted(theme.px(27), 0, 0, 0), name, 13, theme.ink)

    def _paint_titles(self, painter: QPainter) -> None:
        theme, scene, time = self.theme, self.scene, self._frame.time
        rows = {card: QRectF(rect) for card, rect in self._titles.items()}
        heading = QRectF(self._heading).adjusted(theme.px(6), 0, -theme.px(6), 0)
        top_right = heading if scene.title else min(rows.values(), key=lambda r: (r.y(), -r.x()))
        clock = f"step {time:,}" if scene.clock == "steps" else f"examples seen: {time:,}"
        width = QFontMetricsF(theme.font(13)).horizontalAdvance(clock) + 2
        place = top_right.adjusted(top_right.width() - width, 0, 0, 0)
        self._write(painter, place, clock, 13, theme.muted)
        top_right.adjust(0, 0, -width - theme.px(12), 0)
        Title(scene.title, 19, theme, self._card_grid.data.context.typesetter).draw(
            painter, heading
        )
        for card, row in rows.items():
            label = card.title
            title = label.currentText() if isinstance(label, QComboBox) else label.property("text")
            if len(scene.runs) > 1 and self._shows_one_run(card):
                title += f": {scene.run_names[scene.selected]}"
            self._write(painter, row, title, 14, theme.ink, bold=True)

    def _shows_one_run(self, card: Card) -> bool:
        view = self.scene.view
        sweeps, follows = view.surface == "sweep", view.data in ("weights", "predicted")
        return {"data": follows, "surface": sweeps, "explain": True}.get(card.pane, False)

    def _paint_part(self, painter: QPainter, part: QWidget, rect: QRectF) -> None:
        if self._terrain and part is self._card_grid.surface.shown:
            ratio = max(painter.device().devicePixelRatioF(), 2.0 if self._exact else 1.0)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(
                rect, self._terrain.picture(rect.size().toSize(), self._frame, ratio, self.theme)
            )
        elif isinstance(part, Plot):
            part.paint_on(painter)
        elif isinstance(part, QTableView):
            draw_table(painter, part, rect, self.theme)
        else:
            painter.setClipRect(rect.adjusted(-2, -2, 2, 2))
            part.draw(painter)  # type: ignore[attr-defined]

    def _write(
        self, painter: QPainter, rect: QRectF, text: str, size: int, color: str, bold: bool = False
    ) -> None:
        painter.setFont(font := self.theme.font(size, bold=bold))
        painter.setPen(QColor(color))
        short = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
        painter.drawText(rect, _LINE, short)


def _as_pictured(scene: Scene, figure: Figure) -> Scene:
    if figure.view == "all":
        return with_view(scene, panes=(), large=None, maximized=None)
    if figure.view and figure.view not in possible_panes(scene):
        what = "is not of a network" if scene.fit else "minimises a formula"
        raise InputError(f"this scene {what}, so it has no {figure.view} view")
    return with_view(scene, maximized=figure.view or scene.view.maximized)


def _cut_top(room: QRect, height: int) -> QRect:
    top = QRect(room.left(), room.top(), room.width(), height)
    room.setTop(room.top() + height)
    return top


@contextmanager
def _inside(painter: QPainter, rect: QRect) -> Iterator[None]:
    painter.save()
    try:
        painter.translate(rect.topLeft())
        painter.setBrush(Qt.BrushStyle.NoBrush)
        yield
    finally:
        painter.restore()
