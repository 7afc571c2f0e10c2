"""Draws a step for the back row: the objective, the rule in colour and a short table."""

from collections.abc import Sequence

from PySide6.QtCore import QMargins, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from gdviz.pictures.frame import Frame
from gdviz.pictures.update import Piece, Row, brief
from gdviz.scene.objective_latex import objective_latex
from gdviz.ui.context import Context
from gdviz.ui.style.typeset import TypesetMath
from gdviz.ui.views.explain.rules import Placed, RulePainter

_RULE, _OBJECTIVE, _TEXT = 25, 17, 17
_PITCH = 1.42
_GAP = 0.3  # before a term, in the font's size

Line = tuple[float, list[TypesetMath]]  # a font's size, and what is set in it


class BriefStep:
    def __init__(self, context: Context) -> None:
        self._context, self._rules = context, RulePainter(context)

    def draw(self, painter: QPainter, size: QSize, frame: Frame, *, exact: bool) -> None:
        """`exact` draws the rules as outlines, for an export."""
        assert frame.moment
        theme, scene, letter = self._context.theme, frame.scene, frame.view.letter
        step = brief(frame.moment, frame.color, letter, reveals=frame.reveals)
        left, width = theme.px(8), size.width() - theme.px(8)
        objective = Piece(objective_latex(scene), "muted")
        staged = self._context.presenting  # a slide has the objective and the run in its titles
        lines = [self._line([objective], _OBJECTIVE, width)] if staged else []
        if staged and len(scene.runs) > 1:
            painter.setFont(theme.font(14, bold=True))
            painter.setPen(theme.color(frame.color))
            painter.drawText(left, theme.px(14), scene.run_names[scene.selected])
            painter.translate(0, theme.px(20))
            size = size.shrunkBy(QMargins(0, theme.px(20), 0, 0))
        rule_size = _RULE if len(step.rules) < 3 else _OBJECTIVE
        rules = [self._line(rule, rule_size, width) for rule in step.rules]
        smallest = min((font for font, _ in rules), default=0)
        lines += [(smallest, pieces) for _, pieces in rules]
        table = _PITCH * theme.px(_TEXT) * len(step.rows)
        # The objective and the lines that lead up to the update give way before the type does.
        while len(lines) > 1 and _height(lines) + table > 1.25 * size.height():
            del lines[0]
        shrink = min(max(size.height() / (_height(lines) + table + 1), 0.3), 1.0)
        lines = [(font * shrink, pieces) for font, pieces in lines]
        room = QSizeF(size.width(), _height(lines))
        self._rules.draw(painter, _placed(lines, left), room, exact=exact)
        self._draw_table(painter, step.rows, QRectF(left, _height(lines), width, table * shrink))

    def _line(self, pieces: Sequence[Piece], size: float, width: float) -> Line:
        theme, formula = self._context.theme, self._context.typesetter.formula
        # An empty group makes a leading sign an operator, with its usual space after it.
        typeset = (
            formula("{} " * (latex[0] in "+-") + latex, theme.color(color).name())
            for latex, color in pieces
        )
        ready = [piece for piece in typeset if piece]
        length = sum(piece.size(1).width() + _GAP for piece in ready)
        return min(size * theme.scale, width / (length or 1)), ready

    def _draw_table(self, painter: QPainter, rows: Sequence[Row], room: QRectF) -> None:
        theme, pitch = self._context.theme, room.height() / len(rows)
        size, middle = pitch / _PITCH / theme.scale, Qt.AlignmentFlag.AlignVCenter
        room.setWidth(min(room.width() - theme.px(6), theme.px(20 * size)))
        names = QFontMetricsF(theme.font(size)).horizontalAdvance("downhill  ")
        for place, row in enumerate(rows):
            cell = QRectF(room.x(), room.y() + place * pitch, room.width(), pitch)
            total = place == len(rows) - 1
            if total and place:
                painter.setPen(theme.pen(theme.line))
                painter.drawLine(cell.topLeft(), cell.topRight())
            painter.setPen(theme.color(row.color))
            painter.setFont(theme.font(size))
            painter.drawText(cell, middle, row.name)
            length = QFontMetricsF(theme.font(size, bold=total)).horizontalAdvance(row.value)
            fitted = size * min(0.97 * (cell.width() - names) / length, 1)
            painter.setFont(theme.font(max(fitted, 5), bold=total))
            painter.drawText(cell, middle | Qt.AlignmentFlag.AlignRight, row.value)


def _placed(lines: Sequence[Line], left: float) -> Placed:
    placed = []
    for place, (size, pieces) in enumerate(lines):
        x, y = left, _height(lines[:place]) + 1.1 * size
        for piece in pieces:
            placed.append((piece, QPointF(x, y), size))
            x += piece.size(size).width() + _GAP * size
    return placed


def _height(lines: Sequence[Line]) -> float:
    return sum(1.7 * size for size, _ in lines)
