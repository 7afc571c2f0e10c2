"""The update rule, typeset, and under it the same rule with this step's numbers."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from gdviz.common.text import counted, number, vector
from gdviz.live.moment import Moment
from gdviz.theory.arithmetic import WorkedLine
from gdviz.ui.context import Context
from gdviz.ui.frame import Frame
from gdviz.ui.typeset import Formula

Row = tuple[float, str]  # an indent, and text

_RULE_TO_TEXT = 1.3
_GAP = 1.4  # between rules on one line, in their font's size
_SMALLEST = 10
_BEFORE_OPERATOR = re.compile(r" (?=[=+−·/⊙] )")


class StepView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("step_view")
        self.setAccessibleName("This step")
        self._context = context
        self.exact = False  # draw the rules as outlines, for an export
        self._moment: Moment | None = None
        self._reveals = True
        self._letter = "F"
        self._fitted: tuple[object, int] = (None, 0)  # a font size, and what it was fitted for
        self._rules: tuple[object, QPixmap] = (None, QPixmap())
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        context.typesetter.ready.connect(self.update)

    def present(self, frame: Frame) -> None:
        shown = frame.moment, frame.reveals, frame.view.letter
        if shown != (self._moment, self._reveals, self._letter):
            self._moment, self._reveals, self._letter = shown
            self.update()

    def text_lines(self) -> list[str]:
        if not (moment := self._moment) or not moment.record:
            return []
        if moment.is_last and not moment.r:
            return [f"The run ends where it starts, at w = {vector(moment.w, 7)}"]
        return [_worked(line, self._reveals) for line in moment.lines if line.name]

    def summary(self) -> str:
        if not (moment := self._moment) or not moment.record:
            return ""
        mistakes = "" if moment.mistakes is None else f", {counted(moment.mistakes, 'mistake')}"
        step = f"{moment.r:,}, the last" if moment.is_last else f"{moment.r:,}"
        return f"At step {step}: {self._letter} = {number(moment.loss, 6)}{mistakes}"

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._context.theme.card)
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        if not (moment := self._moment) or not moment.record:
            return
        theme, typesetter = self._context.theme, self._context.typesetter
        typeset = (typesetter.formula(line.latex, theme.ink) for line in moment.lines if line.latex)
        rules = [rule for rule in typeset if rule]
        size, rows = self._fit(rules, self.text_lines(), (moment.course.solver.name, len(moment.w)))
        places, top = self._flow(rules, size * _RULE_TO_TEXT)
        self._draw_rules(painter, rules, places, size * _RULE_TO_TEXT, top)
        painter.setFont(theme.font(size / theme.scale))
        painter.setPen(QColor(theme.ink))
        room = int((self.height() + 2 - top) // _pitch(size))
        if len(rows) > room > 1:  # the last rows hold the step itself
            rows = [(0.0, "… (every line shows in a larger view)"), *rows[1 - room :]]
        for indent, text in rows:
            painter.drawText(QPointF(indent, top + size), text)
            top += _pitch(size)
        painter.setFont(theme.font(min(size / theme.scale, 13)))
        painter.setPen(QColor(theme.muted))
        if top + painter.fontMetrics().height() <= self.height():
            painter.drawText(QPointF(0, top + painter.fontMetrics().ascent() + 2), self.summary())

    def _fit(
        self, rules: Sequence[Formula], lines: Sequence[str], subject: object
    ) -> tuple[int, list[Row]]:
        """The largest font that fits. For one rule it only shrinks, so that it does not jitter."""
        theme = self._context.theme
        key = subject, len(rules), self.size(), theme
        size = self._fitted[1] if self._fitted[0] == key else max(theme.px(17), self.height() // 14)
        widest = max((rule.size(_RULE_TO_TEXT).width() for rule in rules), default=0.0)
        while True:
            metrics = QFontMetricsF(theme.font(size / theme.scale))
            rows = [
                row
                for line in lines
                for row in _wrapped(line, metrics, self.width(), len(lines) == 1)
            ]
            height = self._flow(rules, size * _RULE_TO_TEXT)[1] + _pitch(size) * len(rows)
            tidy = len(lines) > 1 or len(rows) <= 2 or size <= theme.px(14)
            if size <= _SMALLEST or (
                tidy and widest * size <= self.width() and height <= self.height()
            ):
                self._fitted = key, size
                return size, rows
            size -= 1

    def _flow(self, rules: Sequence[Formula], size: float) -> tuple[list[QPointF], float]:
        """Where each rule's baseline starts when they wrap like words, and the height they take."""
        places, x, row = [], 0.0, 0
        for rule in rules:
            if x and x + rule.size(size).width() > self.width():
                x, row = 0.0, row + 1
            places.append(QPointF(x, size * (1.05 + 1.45 * row)))
            x += rule.size(size).width() + _GAP * size
        return places, size * (1.45 * row + 1.7)

    def _draw_rules(
        self,
        painter: QPainter,
        rules: Sequence[Formula],
        places: Sequence[QPointF],
        size: float,
        height: float,
    ) -> None:
        def paint(on: QPainter) -> None:
            for rule, place in zip(rules, places, strict=True):
                rule.draw(on, place, size)

        if self.exact:
            paint(painter)
            return
        ratio = self.devicePixelRatioF()
        key = rules, size, self.width(), ratio
        if key != self._rules[0]:
            pixmap = QPixmap((QRectF(0, 0, self.width(), height).size() * ratio).toSize())
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(self._context.theme.card)
            with QPainter(pixmap) as own:
                paint(own)
            self._rules = key, pixmap
        painter.drawPixmap(0, 0, self._rules[1])


def _pitch(size: int) -> float:
    return 1.35 * size


def _worked(line: WorkedLine, reveals: bool) -> str:
    if not line.numbers:
        return f"{line.name} = {line.result}"
    return f"{line.name} = {line.numbers} = {line.result if reveals else '?'}"


def _wrapped(line: str, metrics: QFontMetricsF, width: float, result_apart: bool) -> list[Row]:
    """Breaks before an operator, and lines up what follows under the first equals sign."""
    if not result_apart and metrics.horizontalAdvance(line) <= width:
        return [(0.0, line)]
    first, *pieces = _BEFORE_OPERATOR.split(line)
    indent = min(metrics.horizontalAdvance(f"{first} "), width / 5)
    rows = [(0.0, first)]
    for place, piece in enumerate(pieces):
        left, text = rows[-1]
        is_result = place and piece.startswith("=")
        if (result_apart and is_result) or left + metrics.horizontalAdvance(
            f"{text} {piece}"
        ) > width:
            rows.append((indent, piece))
        else:
            rows[-1] = left, f"{text} {piece}"
    return rows
