"""The update rule, typeset, and under it the same rule with this step's numbers."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from operator import attrgetter

from PySide6.QtCore import QPointF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gdviz.common.text import counted, number, vector
from gdviz.live.moment import Moment
from gdviz.pictures.frame import Frame
from gdviz.pictures.update import terms_of
from gdviz.scene.layout import explains_briefly
from gdviz.ui.context import Context
from gdviz.ui.faults import reporting_faults
from gdviz.ui.style.typeset import TypesetMath
from gdviz.ui.views.explain.brief_step import BriefStep
from gdviz.ui.views.explain.rules import Placed, RulePainter

Row = tuple[float, str]  # an indent, and text
Length = Callable[[str], float]  # in pixels

_RULE_TO_TEXT = 1.3
_GAP = 1.4  # between rules on one line, in their font's size
_SMALLEST = 10
_LEGIBLE = 12  # below this, the sums that lead up to the step give way
_APART = ";   "
_BEFORE_OPERATOR = re.compile(r" (?=[=+−·/⊙] )")


class StepView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("step_view")
        self.setAccessibleName("This step")
        self._context = context
        self.exact = False  # draw the rules as outlines, for an export
        self.on_slide = False
        self._frame: Frame | None = None
        self._brief, self._rules = BriefStep(context), RulePainter(context)
        self._fitted: tuple[object, int, int] = (None, 0, 0)  # what for, the detail, the size
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        context.typesetter.ready.connect(self.update)

    def present(self, frame: Frame) -> None:
        before, self._frame = self._frame, frame
        shown = attrgetter("moment", "reveals", "view.letter")
        if not before or shown(before) != shown(frame):
            self.update()

    def text_lines(self, detail: int = 2) -> list[str]:
        """With less `detail` the lines before the last give only their results, or nothing."""
        if not (frame := self._frame) or not (moment := frame.moment) or not moment.record:
            return []
        if moment.is_last and not moment.r:
            return [f"The run ends where it starts, at w = {vector(moment.w, 7)}"]
        named = [line for line in moment.lines if line.name]
        lines = [line.text(reveals=frame.reveals) for line in named]
        results = _APART.join(f"{line.name} = {line.result}" for line in named[:-1])
        return lines if detail == 2 or not results else [*[results] * detail, lines[-1]]

    @reporting_faults()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._context.theme.card)
            self.draw(painter)

    def _is_brief(self) -> bool:
        """On the stage, and on a slide that gives its room to another view."""
        context, scene = self._context, self._context.document.scene
        squeezed = self.on_slide and scene.view.large is not None
        return (context.presenting or squeezed) and explains_briefly(scene)

    def draw(self, painter: QPainter) -> None:
        if not (frame := self._frame) or not (moment := frame.moment) or not moment.record:
            return
        if self._is_brief():
            self._brief.draw(painter, self.size(), frame, exact=self.exact)
            return
        theme, typesetter = self._context.theme, self._context.typesetter
        typeset = (typesetter.formula(line.latex, theme.ink) for line in moment.lines if line.latex)
        rules = [rule for rule in typeset if rule]
        size, rules, rows = self._fit(rules, (moment.plan.solver.name, len(moment.w)))
        placed, top = self._flow(rules, size * _RULE_TO_TEXT)
        self._rules.draw(painter, placed, QSizeF(self.width(), top), exact=self.exact)
        painter.setFont(theme.font(size / theme.scale))
        painter.setPen(theme.color("ink"))
        for indent, text in rows:
            painter.drawText(QPointF(indent, top + size), text)
            top += _pitch(size)
        painter.setFont(theme.font(min(size / theme.scale, 13)))
        painter.setPen(theme.color("muted"))
        if top + painter.fontMetrics().height() <= self.height():
            baseline = QPointF(0, top + painter.fontMetrics().ascent() + 2)
            painter.drawText(baseline, _summary(moment, frame.view.letter))

    def _fit(
        self, rules: list[TypesetMath], subject: object
    ) -> tuple[int, list[TypesetMath], list[Row]]:
        """The most detail, then the largest font. Both only ever fall, or it would jitter."""
        theme = self._context.theme
        key = subject, len(rules), self.size(), theme
        largest = max(theme.px(17), self.height() // 14)
        detail, size = self._fitted[1:] if self._fitted[0] == key else (2, largest)
        widest = max((rule.size(_RULE_TO_TEXT).width() for rule in rules), default=0.0)
        while True:
            length = cache(QFontMetricsF(theme.font(size / theme.scale)).horizontalAdvance)
            lines = self.text_lines(detail)
            roomy = len(lines) == 1 and size > theme.px(13)
            rows = [row for line in lines for row in _wrapped(line, length, self.width(), roomy)]
            shown = rules if detail else rules[-1:]
            height = self._flow(shown, size * _RULE_TO_TEXT)[1] + _pitch(size) * len(rows)
            height += _pitch(theme.px(13)) * (size > theme.px(13))  # for the summary
            tidy = len(lines) > 1 or len(rows) <= 2 or size <= theme.px(14)
            tidy &= all(x + length(text) <= self.width() for x, text in rows)
            if size <= _SMALLEST or (
                tidy and widest * size <= self.width() and height <= self.height()
            ):
                self._fitted = key, detail, size
                return size, shown, rows
            size -= 1
            if size < max(theme.px(_LEGIBLE), _SMALLEST + 1) and detail and len(lines) > 1:
                detail, size = detail - 1, largest

    def _flow(self, rules: Sequence[TypesetMath], size: float) -> tuple[Placed, float]:
        """The rules, wrapped like words, and the height that they take."""
        placed, x, row = [], 0.0, 0
        for rule in rules:
            if x and x + rule.size(size).width() > self.width():
                x, row = 0.0, row + 1
            placed.append((rule, QPointF(x, size * (1.05 + 1.45 * row)), size))
            x += rule.size(size).width() + _GAP * size
        return placed, size * (1.45 * row + 1.7)


def _summary(moment: Moment, letter: str) -> str:
    mistakes = "" if moment.mistakes is None else f", {counted(moment.mistakes, 'mistake')}"
    w = f"w = {vector(moment.w, 7)}, " if len(moment.w) == 1 else ""
    when = "At the end" if moment.is_last else f"At step {moment.r:,}"
    return f"{when}: {w}{letter} = {number(moment.loss, 6)}{mistakes}"


def _pitch(size: int) -> float:
    return 1.35 * size


def _wrapped(line: str, length: Length, width: float, result_apart: bool) -> list[Row]:
    """Breaks before an operator, and lines up what follows under the first equals sign."""
    if not result_apart and length(line) <= width:
        return [(0.0, line)]
    if _APART in line:
        return _filled(line.split(_APART), _APART, 0.0, length, width)
    first, *terms = terms_of(line, "=+−")
    indent = min(length(f"{first} "), width / 5)
    result = [(indent, terms.pop())] if result_apart and len(terms) > 1 else []
    pieces = [first]
    for term in terms:
        fits = indent + length(term) <= width
        pieces += [term] if fits else _BEFORE_OPERATOR.split(term)
    return _filled(pieces, " ", indent, length, width) + result


def _filled(
    pieces: Sequence[str], between: str, indent: float, length: Length, width: float
) -> list[Row]:
    rows = [(0.0, pieces[0])]
    for piece in pieces[1:]:
        left, text = rows[-1]
        if left + length(text + between + piece) > width:
            rows.append((indent, piece))
        else:
            rows[-1] = left, text + between + piece
    return rows
