"""A slide as SVG or PDF."""

import html
import re

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QFont, QFontInfo, QFontMetricsF, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from gdviz.ui.export.slide import Slide

_DPI = 96
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_TEXT = re.compile(r'(<text [^>]*font-size="(\d+)" font-weight="(\d+)"[^>]*)>([^<]+)</text>')


def svg(slide: Slide, size: tuple[int, int]) -> bytes:
    buffer, page = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny cannot clip
    page.setOutputDevice(buffer)
    page.setResolution(_DPI)
    page.setSize(QSize(*size))
    page.setViewBox(QRect(0, 0, *size))
    page.setTitle(slide.scene.title or "gdviz")
    page.setDescription("Drawn by gdviz")
    with QPainter(page) as painter:
        slide.paint(painter)
    text = _NOT_IN_XML.sub("", bytes(buffer.data().data()).decode())
    # Qt names the font that it asked for, such as "Sans Serif", which means nothing to a browser.
    font = slide.theme.font()
    families = f"'{QFontInfo(font).family()}', Helvetica, Arial, sans-serif"
    text = _TEXT.sub(lambda found: _with_its_width(found, font), text)
    return text.replace(f'font-family="{font.family()}"', f'font-family="{families}"').encode()


def _with_its_width(found: re.Match[str], font: QFont) -> str:
    """Qt writes a line in pieces, which would overlap where a wider font stands in for ours."""
    tag, size, weight, words = found.groups()
    if f'font-family="{font.family()}"' not in tag:
        return found[0]
    font.setPixelSize(int(size))
    font.setWeight(QFont.Weight(int(weight)))
    width = QFontMetricsF(font).horizontalAdvance(html.unescape(words))
    return f'{tag} textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs">{words}</text>'


def pdf(slide: Slide, size: tuple[int, int]) -> bytes:
    buffer = QBuffer()
    page = pdf_writer(buffer, size, slide.scene.title)
    with QPainter(page) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        slide.paint(painter)
    return bytes(buffer.data().data())


def pdf_writer(buffer: QBuffer, size: tuple[int, int], title: str) -> QPdfWriter:
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    page, points = QPdfWriter(buffer), QSizeF(*size) * (72 / _DPI)
    page.setResolution(_DPI)
    page.setPageSize(
        QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    page.setPageMargins(QMarginsF())
    page.setTitle(title)
    page.setCreator("gdviz")
    return page
