"""Colours and sizes: light or dark, for a desk or for the back row."""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette, QPen

from gdviz.common.paths import resource
from gdviz.pictures.shapes import Color, Tint

_SOLID = QPen(QColor(), 1, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
_DASHED = QPen(QColor(), 1, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
_DASHED.setDashPattern([3.5, 2.5])


@dataclass(frozen=True)
class Theme:
    dark: bool
    window: str
    card: str
    ink: str
    muted: str
    line: str
    accent: str
    on_accent: str
    tint: str  # behind a chosen button
    good: str  # behind a verdict
    warning: str
    bad: str
    error: str  # the text of a message
    veil: str  # over what a constraint rules out; translucent
    downhill: str  # the terms of an update, and their arrows
    carried: str
    shrink: str
    plus: str  # a positive weight or output
    minus: str
    classes: tuple[str, ...]
    runs: tuple[str, ...]
    heights: tuple[str, ...]  # the surface, from low to high
    scale: float = 1.0  # of text and lines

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
        font = QFont(typeface())
        font.setPixelSize(self.px(size))
        font.setBold(bold)
        font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
        return font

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


@lru_cache(maxsize=512)
def _resolved(theme: Theme, color: Color) -> QColor:
    if isinstance(color, Tint):
        parts = zip(*(theme.color(role).getRgbF() for role in color[:2]), strict=True)
        red, green, blue, alpha = (a + color.share * (b - a) for a, b in parts)
        return QColor.fromRgbF(red, green, blue, alpha * color.opacity)
    series = {"run": theme.runs, "class": theme.classes, "height": theme.heights}.get(color[:-1])
    return QColor(series[int(color[-1])] if series else getattr(theme, color))


def faded(color: str, opacity: float) -> QColor:
    result = QColor(color)
    result.setAlphaF(opacity)
    return result


# The run and class colours follow Okabe and Ito's and Tol's colour-blind safe palettes.
LIGHT = Theme(
    dark=False,
    window="#f3f5f8",
    card="#ffffff",
    ink="#1c2430",
    muted="#5f6b7a",
    line="#d5dbe3",
    accent="#0072b2",
    on_accent="#ffffff",
    tint="#dcebf7",
    good="#ebf6f0",
    warning="#fdf4e0",
    bad="#fceceb",
    error="#b3261e",
    veil="#4d5f6b7a",
    downhill="#0072b2",
    carried="#9a4fb5",
    shrink="#b8336a",
    plus="#1f9a8a",
    minus="#8662b8",
    classes=(
        *("#e69f00", "#0072b2", "#cc79a7", "#009e73", "#882255"),
        *("#56b4e9", "#999933", "#332288", "#d55e00", "#666666"),
    ),
    runs=("#d55e00", "#009e73", "#9a4fb5", "#332288", "#cc3377", "#7a7a10", "#1b8fcf", "#6b4226"),
    heights=("#fffdf0", "#e3f0e6", "#c0dde2", "#a0c1d9", "#8ba4cd"),
)
DARK = Theme(
    dark=True,
    window="#10141a",
    card="#1a2029",
    ink="#eef2f6",
    muted="#9ba8b8",
    line="#364150",
    accent="#56b4e9",
    on_accent="#0b1520",
    tint="#24405a",
    good="#1b3129",
    warning="#372f1b",
    bad="#3c2226",
    error="#ff9a90",
    veil="#991a2029",
    downhill="#56b4e9",
    carried="#cf9bf0",
    shrink="#ff8fb8",
    plus="#3cc7b2",
    minus="#b08ce8",
    classes=(
        *("#f0b232", "#56b4e9", "#ee99c4", "#35d0a0", "#ff7373"),
        *("#99eeff", "#bbcc33", "#a99cff", "#ff8a4c", "#bbbbbb"),
    ),
    runs=("#ff8a4c", "#35d0a0", "#cf9bf0", "#f0e442", "#ff7fb0", "#b5d96b", "#8fd3ff", "#d9b99b"),
    heights=("#285a80", "#20476f", "#1a355b", "#152445", "#10162d"),
)
