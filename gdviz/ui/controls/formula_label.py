"""The objective, typeset. It shrinks to fit."""

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gdviz.ui.context import Context
from gdviz.ui.faults import reporting_faults

_SIZE = 17


class FormulaLabel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self.latex = context, ""
        self.setAccessibleName("Objective")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        context.typesetter.ready.connect(self.update)
        context.restyled.connect(self.updateGeometry)

    def show_latex(self, latex: str) -> None:
        if latex != self.latex:
            self.latex = latex
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self._context.theme.px(1.6 * _SIZE))

    @reporting_faults()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        theme = self._context.theme
        if not (formula := self.latex and self._context.typesetter.formula(self.latex, theme.ink)):
            if self._context.typesetter.refused(self.latex):
                painter.setFont(theme.font())
                painter.setPen(theme.muted)
                painter.drawText(
                    self.rect(),
                    Qt.AlignmentFlag.AlignCenter,
                    "This formula is too intricate to typeset",
                )
            return
        unit = formula.size(1)
        size = min(_SIZE * theme.scale, self.width() / unit.width(), self.height() / unit.height())
        spare = QPointF(self.width() - size * unit.width(), self.height() - size * unit.height())
        formula.draw(painter, spare / 2 + QPointF(0, formula.ascent(size)), size)
