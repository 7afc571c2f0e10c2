"""The update rule, typeset, and under it the same rule with this step's numbers."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from gdviz.common.text import counted, number, superscript, vector
from gdviz.live.moment import Moment
from gdviz.theory.arithmetic import WorkedLine
from gdviz.ui.context import Context
from gdviz.ui.frame import Frame
from gdviz.ui.typeset import Formula

_RULE_TO_TEXT = 1.3
_GAP = 1.4  # between rules on one line, in their font's size
_SMALLEST = 10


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

    def text_lines(self, *, split: bool = False) -> list[str]:
        """The numbers. With `split`, a result goes on a line of its own."""
        if not (moment := self._moment) or not moment.record:
            return []
        if moment.is_last:
            return [f"The run ends at w⁽{superscript(moment.r)}⁾ = {vector(moment.w, 7)}"]
        return [text for line in moment.lines for text in _worked(line, split, self._reveals)]

    def summary(self) -> str:
        if not (moment := self._moment) or not moment.record:
            return ""
        mistakes = "" if moment.mistakes is None else f", {counted(moment.mistakes, 'mistake')}"
        return f"At step {moment.r:,}: {self._letter} = {number(moment.loss, 6)}{mistakes}"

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
        split = len(moment.lines) == 1 and self.height() > theme.px(95)
        lines = self.text_lines(split=split)
        size = self._font_size(rules, lines, (moment.course.solver.name, len(moment.w), split))
        places, top = self._flow(rules, size * _RULE_TO_TEXT)
        self._draw_rules(painter, rules, places, size * _RULE_TO_TEXT, top)
        font = theme.font()
        for text, color in [*((line, theme.ink) for line in lines), (self.summary(), theme.muted)]:
            font.setPixelSize(size if color == theme.ink else min(size, theme.px(13)))
            metrics = QFontMetricsF(font)
            if top + metrics.height() > self.height() + 2:
                return
            painter.setFont(font)
            painter.setPen(QColor(color))
            indent = metrics.horizontalAdvance(lines[0].partition("=")[0]) * text.startswith("=")
            text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, self.width() - indent)
            painter.drawText(QPointF(indent, top + metrics.ascent()), text)
            top += _pitch(size)

    def _font_size(self, rules: Sequence[Formula], lines: Sequence[str], subject: object) -> int:
        """The largest that fits. For one rule it only ever shrinks, so that it does not jitter."""
        theme = self._context.theme
        key = subject, len(rules), self.size(), theme
        largest = max(theme.px(18), self.height() // 14)
        size = self._fitted[1] if self._fitted[0] == key else largest
        metrics = QFontMetricsF(theme.font(100 / theme.scale))
        widest = max(map(metrics.horizontalAdvance, lines), default=0.0) / 100
        widest = max([widest, *(rule.size(_RULE_TO_TEXT).width() for rule in rules)])
        while size > _SMALLEST:
            height = self._flow(rules, size * _RULE_TO_TEXT)[1] + _pitch(size) * len(lines)
            if widest * size <= self.width() and height <= self.height():
                break
            size -= 1
        self._fitted = key, size
        return size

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


def _worked(line: WorkedLine, split: bool, reveals: bool) -> list[str]:
    if not line.name:
        return []
    sums = f"{line.name} = {line.numbers}" if line.numbers else line.name
    result = f"= {line.result if reveals or not line.numbers else '?'}"
    return [sums, result] if split and line.numbers else [f"{sums} {result}"]
