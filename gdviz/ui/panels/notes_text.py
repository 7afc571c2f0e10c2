"""Shows Markdown with typeset maths. It loads nothing, and its links lead nowhere."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRect, QRectF, QRegularExpression, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPyTextObject,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtWidgets import QTextEdit

from gdviz.scene.notes import MARK, Maths, run_mentions, split_maths
from gdviz.scene.scene import Scene
from gdviz.ui.context import Context
from gdviz.ui.style.theme import Theme
from gdviz.ui.style.typeset import TypesetMath

_SIZE = 14
_LEADING = 1.35
_MATHS_X_HEIGHT = 0.479  # of the maths font, in ems
_MOST_FORMULAS = 200  # the typesetter must be able to keep them all at once
_MOST_FORESEEN = 30
_OBJECT = QTextFormat.ObjectTypes.UserObject.value
_PLACE = QTextFormat.Property.UserProperty.value
_DROPPED = (
    QTextFormat.Property.IsAnchor,
    QTextFormat.Property.AnchorHref,
    QTextFormat.Property.TextToolTip,
    QTextFormat.Property.ForegroundBrush,
    QTextFormat.Property.FontSizeAdjustment,
)
_DIALECT = QTextDocument.MarkdownFeature.MarkdownNoHTML  # and otherwise CommonMark


class _Formulas(QPyTextObject):
    """Draws formulas among the text, as outlines, so that they are sharp on any screen."""

    def __init__(self, page: QTextDocument) -> None:
        super().__init__(page)
        self.placed: list[TypesetMath] = []
        self.size = QFontMetricsF(page.defaultFont()).xHeight() / _MATHS_X_HEIGHT

    def insert(self, cursor: QTextCursor, formula: TypesetMath) -> None:
        # Qt hangs an object below the baseline by its font's descent, so the font is sized to suit.
        style = QTextCharFormat()
        font = cursor.document().defaultFont()
        depth = formula.size(self.size).height() - formula.ascent(self.size)
        font.setPixelSize(100)
        font.setPixelSize(min(max(round(100 * depth / QFontMetricsF(font).descent()), 1), 4000))
        style.setFont(font)
        style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignBaseline)
        style.setObjectType(_OBJECT)
        style.setProperty(_PLACE, len(self.placed))
        self.placed.append(formula)
        cursor.insertText("\N{OBJECT REPLACEMENT CHARACTER}", style)

    def intrinsicSize(self, doc: QTextDocument, position: int, style: QTextFormat) -> QSizeF:
        formula, size, descent = self._fitted(doc, style)
        return QSizeF(formula.size(size).width(), max(formula.ascent(size), 0) + descent)

    def drawObject(
        self,
        painter: QPainter,
        box: QRectF | QRect,
        doc: QTextDocument,
        position: int,
        style: QTextFormat,
    ) -> None:
        formula, size, descent = self._fitted(doc, style)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        formula.draw(painter, QPointF(box.left(), box.bottom() - descent), size)
        painter.restore()

    def _fitted(self, doc: QTextDocument, style: QTextFormat) -> tuple[TypesetMath, float, int]:
        formula = self.placed[style.intProperty(_PLACE)]
        size = min(self.size, max(doc.textWidth(), 1) / max(formula.size(1).width(), 0.01))
        return formula, size, round(QFontMetricsF(style.toCharFormat().font()).descent())


class NotesText(QTextEdit):
    reflowed = Signal()

    def __init__(self, context: Context, name: str) -> None:
        super().__init__()
        self.setObjectName("notes_text")
        self.setAccessibleName(name)
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setCursor(Qt.CursorShape.ArrowCursor)
        self._context = context
        self.notes, self._markdown = "", ""
        self._scene, self._size = context.document.scene, _SIZE
        self._colors: object = []
        self._maths: list[Maths] = []
        self._upcoming = ""
        self._awaited: set[str] = set()
        context.typesetter.ready.connect(self._receive_formula)
        context.restyled.connect(self._write)

    def show_notes(self, scene: Scene, upcoming: str = "", size: int = _SIZE) -> None:
        """The maths of `upcoming` notes is typeset afterwards, to be there when the page turns."""
        notes = scene.notes
        colors = [(*m[:2], scene.runs[m.run].color) for m in run_mentions(notes, scene)]
        self._scene = scene
        if (notes, colors, size) == (self.notes, self._colors, self._size):
            return
        self.notes, self._colors, self._size, self._upcoming = notes, colors, size, upcoming
        self._markdown, self._maths = split_maths(notes)
        self._write()

    def _receive_formula(self) -> None:
        if self._awaited and not self._wait_for_formulas():  # so that the text moves only once
            self._write()

    def _wait_for_formulas(self) -> bool:
        typesetter, ink = self._context.typesetter, self._context.theme.ink
        wanted = (maths.latex for maths in self._maths[:_MOST_FORMULAS])
        self._awaited = {
            x for x in wanted if not typesetter.formula(x, ink) and not typesetter.refused(x)
        }
        return bool(self._awaited)

    def _write(self) -> None:
        theme, scrolled = self._context.theme, self.verticalScrollBar().value()
        old = self.document()
        # It has no layout until it is finished, so it never looks for the pictures that it names.
        page = QTextDocument(self)
        page.setUndoRedoEnabled(False)
        page.setDefaultFont(theme.font(self._size))
        page.setDocumentMargin(0)
        page.setIndentWidth(theme.px(22))
        page.setMarkdown(self._markdown, _DIALECT)
        whole = QTextCursor(page)
        whole.beginEditBlock()
        _make_plain(page)
        _color_runs(page, self._scene, theme)
        formulas = _Formulas(page)
        self._wait_for_formulas()
        for maths, cursor in self._marked_places(page):
            self._put(maths, cursor, formulas)
        _space_out(page, theme, self._size)
        whole.endEditBlock()
        page.documentLayout().registerHandler(_OBJECT, formulas)
        page.documentLayout().documentSizeChanged.connect(self.reflowed)
        if old.parent() is self:
            old.deleteLater()
        self.setDocument(page)
        self.verticalScrollBar().setValue(scrolled)
        self.reflowed.emit()
        if self._upcoming and not self._awaited:
            self._look_ahead()

    def _look_ahead(self) -> None:
        for maths in split_maths(self._upcoming)[1][:_MOST_FORESEEN]:
            self._context.typesetter.formula(maths.latex, self._context.theme.ink)
        self._upcoming = ""

    def _marked_places(self, page: QTextDocument) -> Iterator[tuple[Maths, QTextCursor]]:
        mark, cursor = QRegularExpression(rf"{MARK}\d+{MARK}"), QTextCursor(page)
        while not (cursor := page.find(mark, cursor)).isNull():
            place = cursor.selectedText().strip(MARK)
            if len(place) < 6 and int(place) < len(self._maths):  # an entity can spell a mark
                yield self._maths[int(place)], cursor

    def _put(self, maths: Maths, cursor: QTextCursor, formulas: _Formulas) -> None:
        theme, style = self._context.theme, cursor.charFormat()
        is_code = style.fontFixedPitch() or cursor.blockFormat().nonBreakableLines()
        wanted = (
            not is_code
            and maths in self._maths[:_MOST_FORMULAS]
            and len(formulas.placed) < _MOST_FORMULAS
        )
        formula = self._context.typesetter.formula(maths.latex, theme.ink) if wanted else None
        cursor.removeSelectedText()
        if maths.display and not is_code:
            _set_apart(cursor)
        if formula:
            formulas.insert(cursor, formula)
            if cursor.document().characterAt(cursor.position()) in ",.;:!?)":
                cursor.insertText("\N{WORD JOINER}", style)  # so that no line starts with it
        else:
            cursor.insertText(maths.typed.replace("\n", " "), style)


def _blocks(page: QTextDocument) -> Iterator[QTextBlock]:
    return (page.findBlockByNumber(number) for number in range(page.blockCount()))


def _make_plain(page: QTextDocument) -> None:
    """Pictures give way to their descriptions, links become text, and all text has one size."""
    pieces = [
        (piece.position(), piece.length(), piece.charFormat())
        for block in _blocks(page)
        for piece in (place.fragment() for place in block)  # type: ignore[attr-defined]
    ]
    cursor, kind = QTextCursor(page), QTextFormat.Property
    for position, length, style in reversed(pieces):
        if not style.isImageFormat() and not any(map(style.hasProperty, _DROPPED)):
            continue
        cursor.setPosition(position)
        cursor.setPosition(position + length, QTextCursor.MoveMode.KeepAnchor)
        if style.isImageFormat():
            cursor.insertText(style.stringProperty(kind.ImageAltText), QTextCharFormat())
            continue
        for name in _DROPPED:
            style.clearProperty(name)
        cursor.setCharFormat(style)


def _color_runs(page: QTextDocument, scene: Scene, theme: Theme) -> None:
    cursor, style = QTextCursor(page), QTextCharFormat()
    style.setFontWeight(QFont.Weight.Bold)
    for block in _blocks(page):
        text = block.text()
        for mention in run_mentions(text, scene):
            # Qt counts a place in UTF-16 units.
            start, stop = (len(text[:end].encode("utf-16-le")) // 2 for end in mention[:2])
            cursor.setPosition(block.position() + start)
            cursor.setPosition(block.position() + stop, QTextCursor.MoveMode.KeepAnchor)
            style.setForeground(QColor(theme.run_color(scene.runs[mention.run].color)))
            cursor.mergeCharFormat(style)


def _set_apart(cursor: QTextCursor) -> None:
    """Put the cursor in a centred paragraph of its own."""
    if not cursor.atBlockEnd():
        cursor.insertBlock(QTextBlockFormat())
        if cursor.document().characterAt(cursor.position()) == " ":
            cursor.deleteChar()
        cursor.movePosition(QTextCursor.MoveOperation.PreviousCharacter)
    if not cursor.atBlockStart():
        cursor.insertBlock(QTextBlockFormat())
    centred = QTextBlockFormat()
    centred.setAlignment(Qt.AlignmentFlag.AlignHCenter)
    cursor.mergeBlockFormat(centred)


def _space_out(page: QTextDocument, theme: Theme, size: int) -> None:
    for block in _blocks(page):
        style = block.blockFormat()
        style.setLineHeight(
            theme.px(_LEADING * size), QTextBlockFormat.LineHeightTypes.MinimumHeight.value
        )
        style.setTopMargin(theme.px(3) if block.blockNumber() and not block.textList() else 0)
        style.setBottomMargin(0)
        style.setNonBreakableLines(False)
        QTextCursor(block).setBlockFormat(style)
