"""A pen that writes over the slide. Each scene keeps its ink until it is wiped."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPolygonF, QTransform
from PySide6.QtWidgets import QWidget

from gdviz.scene.layout import shown_panes
from gdviz.ui.context import Context
from gdviz.ui.faults import reporting_faults

_WIDTH = 3.2


class Pen(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setAccessibleName("Pen")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._context = context
        self.in_hand = False
        self._ink: dict[object, list[QPolygonF]] = {}  # in shares of the width and the height
        self._slide: object = None
        for changed in (context.document.turned, context.document.sync_due, context.restyled):
            changed.connect(self._find_slide)
        self._find_slide()

    @property
    def strokes(self) -> list[QPolygonF]:
        return self._ink.setdefault(self._slide, [])

    def toggle(self) -> None:
        self.in_hand = not self.in_hand
        self._refresh()

    def wipe(self) -> None:
        self.strokes.clear()
        self._refresh()

    def put_away(self) -> None:
        self.in_hand, self._ink = False, {}
        self._refresh()

    def _find_slide(self) -> None:
        """Ink points at things, so it shows only over the layout that it was written on."""
        document = self._context.document
        slide = document.state.slot, shown_panes(document.scene), self._context.presenting
        if slide != self._slide:
            self._slide = slide
            self._refresh()

    def _refresh(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not self.in_hand)
        self.setVisible(self.in_hand or bool(self.strokes))
        self.raise_()
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The right button takes back the last stroke."""
        if event.button() == Qt.MouseButton.LeftButton:
            self.strokes.append(QPolygonF([self._share(event)]))
            self.mouseMoveEvent(event)
        elif self.strokes:
            self.strokes.pop()
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and self.strokes:
            stroke, reach = self.strokes[-1], self._context.theme.px(_WIDTH + 2)
            last = self._to_pixels().map(stroke.last())
            stroke.append(self._share(event))
            changed = QRectF(last, event.position()).normalized()
            self.update(changed.adjusted(-reach, -reach, reach, reach).toAlignedRect())

    @reporting_faults()
    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._context.theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.pen(theme.error, _WIDTH))
            for stroke in map(self._to_pixels().map, self.strokes):
                painter.drawPoint(stroke.first())
                painter.drawPolyline(stroke)

    def _share(self, event: QMouseEvent) -> QPointF:
        return self._to_pixels().inverted()[0].map(event.position())

    def _to_pixels(self) -> QTransform:
        return QTransform.fromScale(self.width(), self.height())
