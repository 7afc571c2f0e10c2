"""A whole deck as a PDF: each scene's title, its notes and its figure."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QRectF, QSizeF, Qt
from PySide6.QtGui import QAbstractTextDocumentLayout, QColor, QPainter, QPdfWriter

from gdviz.common.errors import naming
from gdviz.common.interrupt import checkpoint
from gdviz.engine.goal import goal_sentence
from gdviz.files.atomic import write_bytes
from gdviz.live.results import Results
from gdviz.pictures.maths import to_svg
from gdviz.scene.edits import with_view
from gdviz.scene.layout import shown_panes
from gdviz.scene.notes import split_maths
from gdviz.scene.scene import Deck, Scene
from gdviz.ui.context import Context
from gdviz.ui.documents.document import Document
from gdviz.ui.export import vector
from gdviz.ui.export.figure import Figure
from gdviz.ui.export.jobs import FLATTENED, Job, computed
from gdviz.ui.export.slide import Slide
from gdviz.ui.panels.notes_text import NotesText
from gdviz.ui.style.theme import DARK, LIGHT
from gdviz.ui.style.title import Title

_PAGE = 1123, 794  # A4 on its side, at 96 to the inch
_LEFT, _TOP, _FOOT = 44, 30, 44
_WIDTH, _TITLE, _LEAST_FIGURE = _PAGE[0] - 2 * _LEFT, 44, 440
_ROOM = _PAGE[1] - _TOP - _TITLE - _FOOT


class _Sheet(NamedTuple):
    scene: Scene
    number: int
    kind: str = ""  # a question or an answer


def handout(deck: Deck, out: Path, figure: Figure) -> Job[str]:
    """Of `figure`, only the view and the theme count."""
    sheets, buffer, remark = list(_sheets(deck)), QBuffer(), ""
    pdf = vector.pdf_writer(buffer, _PAGE, deck.title or deck.scenes[0].title)
    context = Context(Document(deck), DARK if figure.dark else LIGHT, live=False)
    notes = NotesText(context, "Notes")
    context.document.setParent(notes)
    try:
        with QPainter(pdf) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            pages = _Pages(pdf, painter, context, deck)
            for done, sheet in enumerate(sheets):
                yield partial(_typeset, sheet.scene, done / len(sheets))
                notes.show_notes(sheet.scene, size=16)
                top = pages.write(sheet, notes)
                size = _WIDTH + 24, _PAGE[1] - _FOOT - top
                wanted = replace(figure, size=size, scale=1.0, step=None)
                untitled = sheet.scene.replace(title="")
                with naming(f"scene {sheet.number}"), closing(Slide(untitled, wanted)) as slide:
                    results = yield from computed(slide, wanted)
                    pages.draw(slide, top, _last_word(sheet, results))
                    remark = FLATTENED if slide.flattened else remark
    finally:
        notes.deleteLater()
        QCoreApplication.sendPostedEvents(notes, QEvent.Type.DeferredDelete)  # as a slide does
    yield partial(write_bytes, out, bytes(buffer.data().data()))
    return remark


def _sheets(deck: Deck) -> Iterator[_Sheet]:
    for number, scene in enumerate(deck.scenes, 1):
        if scene.goal:
            scene = scene.replace(notes=f"{scene.notes}\n\n**Challenge.** {goal_sentence(scene)}")
        if scene.view.hide_future:
            yield _Sheet(scene, number, "Question")
            yield _Sheet(with_view(scene, hide_future=False, playhead=0), number, "Answer")
        else:
            yield _Sheet(scene, number)


def _typeset(scene: Scene, done: float) -> None:
    for maths in split_maths(f"{scene.title}\n\n{scene.notes}")[1]:
        checkpoint(done)
        to_svg(maths.latex)  # so that drawing finds it typeset
    checkpoint(done)


def _last_word(sheet: _Sheet, results: Results) -> str:
    """An answer gives the verdict, if its figure does not."""
    wanted = sheet.kind == "Answer" and "explain" not in shown_panes(sheet.scene)
    return results.verdict.full_text if wanted and results.verdict else ""


class _Pages:
    def __init__(self, pdf: QPdfWriter, painter: QPainter, context: Context, deck: Deck) -> None:
        self._pdf, self._painter, self._context, self._deck = pdf, painter, context, deck
        self._theme, self._count = context.theme, 0

    def write(self, sheet: _Sheet, notes: NotesText) -> int:
        """The notes, over as many pages as they need. Gives where the figure may start."""
        text, painter = notes.document(), self._painter
        text.setPageSize(QSizeF(_WIDTH, _ROOM))
        for page in range(text.pageCount()):
            self._begin(sheet)
            how = QAbstractTextDocumentLayout.PaintContext()
            how.palette, how.clip = self._theme.palette(), QRectF(0, page * _ROOM, _WIDTH, _ROOM)
            painter.save()
            painter.translate(_LEFT, _TOP + _TITLE - page * _ROOM)
            painter.setClipRect(how.clip.adjusted(-4, 0, 4, 0))
            text.documentLayout().draw(painter, how)
            painter.restore()
        last = text.documentLayout().blockBoundingRect(text.lastBlock()).bottom() % _ROOM
        if _ROOM - last < _LEAST_FIGURE:
            self._begin(sheet)
            last = 0
        return _TOP + _TITLE + int(last) + 6

    def draw(self, slide: Slide, top: int, last_word: str) -> None:
        self._painter.save()
        self._painter.translate(_LEFT - 12, top)
        slide.paint(self._painter)
        self._painter.restore()
        room = QRectF(_LEFT, _PAGE[1] - _FOOT, _WIDTH - 240, _FOOT - 6)
        self._say(room, last_word, self._theme.ink, Qt.AlignmentFlag.AlignLeft)

    def _begin(self, sheet: _Sheet) -> None:
        painter, theme, deck = self._painter, self._theme, self._deck
        if self._count:
            self._pdf.newPage()
        self._count += 1
        painter.fillRect(0, 0, *_PAGE, QColor(theme.card))
        row = QRectF(_LEFT, _TOP, _WIDTH, _TITLE - 8)
        place = f"{sheet.kind}    {sheet.number} / {len(deck.scenes)}"
        self._say(row, place, theme.accent if sheet.kind else theme.muted)
        title = Title(sheet.scene.title, 26, theme, self._context.typesetter)
        title.draw(painter, row.adjusted(0, 0, -150, 0))
        foot = QRectF(_LEFT + _WIDTH - 230, _PAGE[1] - _FOOT, 230, _FOOT - 6)
        self._say(foot, deck.title, theme.muted)

    def _say(
        self,
        room: QRectF,
        text: str,
        color: str,
        side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignRight,
    ) -> None:
        self._painter.setFont(self._theme.font(13))
        self._painter.setPen(QColor(color))
        flags = side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
        self._painter.drawText(room, flags, text)
