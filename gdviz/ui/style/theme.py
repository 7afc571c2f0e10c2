"""Colours and sizes: light or dark, for a desk or for the back row."""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette, QPen

from gdviz.common.paths import resource
from gdviz.pictures import palette as palettes
from gdviz.pictures.shapes import Color, Tint

_SOLID = QPen(QColor(), 1, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
_DASHED = QPen(QColor(), 1, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
_DASHED.setDashPattern([3.5, 2.5])


@dataclass(frozen=True)
class Theme(palettes.Palette):
    scale: float = 1.0  # of text and lines

    def __hash__(self) -> int:
        return hash((self.dark, self.scale))  # it is in the key of every cached colour and font

    def scaled(self, scale: float) -> "Theme":
        return replace(self, scale=scale)

    @property
    def negative(self) -> str:
        return self.classes[0]

    @property
    def positive(self) -> str:
        return self.classes[1]

    def color(self, color: Color) -> QColor:
        """What a picture's role looks like in this theme. It is shared: do not change it."""
        return _resolved(self, color)

    def px(self, size: float) -> int:
        return round(size * self.scale)

    def font(self, size: float = 13, *, bold: bool = False) -> QFont:
        return QFont(_font(self.px(size), bold))

    def pen(self, color: str | QColor, width: float = 1.0, *, dashed: bool = False) -> QPen:
        """A width of 0 gives a hairline, which Qt draws many times faster than any other."""
        pen = QPen(_DASHED if dashed else _SOLID)
        pen.setColor(color)
        pen.setWidthF(width * self.scale)
        return pen

    def run_color(self, place: int | None) -> str:
        return self.runs[place or 0]

    def palette(self) -> QPalette:
        palette, role = QPalette(QColor(self.card), QColor(self.card)), QPalette.ColorRole
        texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
        colors = dict.fromkeys(texts, self.ink) | {
            role.Base: self.card,
            role.ToolTipBase: self.card,
            role.AlternateBase: self.window,
            role.Highlight: self.accent,
            role.Accent: self.accent,
            role.Link: self.accent,
            role.HighlightedText: self.on_accent,
            role.PlaceholderText: self.muted,
            role.Mid: self.line,
        }
        for part, color in colors.items():
            palette.setColor(part, QColor(color))
        for part in texts:
            palette.setColor(QPalette.ColorGroup.Disabled, part, faded(self.muted, 0.6))
        return palette

    def style_sheet(self, *, staged: bool = False) -> str:
        """resources/style.qss, with `@name` for a colour and `@12` for a scaled length."""

        def fill(match: re.Match[str]) -> str:
            name = match[1]
            if name == "typeface":
                return typeface()
            if name == "icons":
                return resource("icons").as_posix()
            return f"{self.px(int(name))}px" if name.isdigit() else getattr(self, name)

        sheets = ("style.qss", "stage.qss")[: 1 + staged]
        return re.sub(r"@(\w+)", fill, "".join(resource(s).read_text("utf-8") for s in sheets))


@cache
def typeface() -> str:
    """The family that gdviz ships, so that a slide looks the same on every computer."""
    for file in sorted(resource("fonts").glob("*.otf")):
        QFontDatabase.addApplicationFont(str(file))
    return "Inter"


@lru_cache(maxsize=64)
def _font(pixels: int, bold: bool) -> QFont:
    font = QFont(typeface())
    font.setPixelSize(pixels)
    font.setBold(bold)
    font.setFeature(QFont.Tag("calt"), 0)  # in a PDF, its raised "=" and "(" would not be text
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font


@lru_cache(maxsize=512)
def _resolved(theme: Theme, color: Color) -> QColor:
    if isinstance(color, Tint):
        parts = zip(*(theme.color(role).getRgbF() for role in color[:2]), strict=True)
        red, green, blue, alpha = (a + color.share * (b - a) for a, b in parts)
        return QColor.fromRgbF(red, green, blue, alpha * color.opacity)
    series = theme.series.get(color[:-1])
    return QColor(series[int(color[-1])] if series else getattr(theme, color))


def faded(color: str, opacity: float) -> QColor:
    result = QColor(color)
    result.setAlphaF(opacity)
    return result


LIGHT, DARK = Theme(**vars(palettes.LIGHT)), Theme(**vars(palettes.DARK))
