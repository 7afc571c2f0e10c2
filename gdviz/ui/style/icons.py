"""The window's few icons, as SVG paths on a 16 × 16 grid, drawn in the theme's colours."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

_STROKED = {
    "restart": "M3.5 3v10M12.5 3.5v9L6 8z",
    "back": "M10.5 3.5v9L4 8z",
    "forward": "M5.5 3.5v9L12 8z",
    "undo": "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H6",
    "redo": "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 000 7H10",
    "previous": "M10 3.5L5.5 8l4.5 4.5",
    "next": "M6 3.5L10.5 8 6 12.5",
    "close": "M4.5 4.5l7 7M11.5 4.5l-7 7",
    "maximize": "M9.5 3H13v3.5M13 3L9.5 6.5M6.5 13H3V9.5M3 13l3.5-3.5",
    "restore": "M13 6.5H9.5V3M13.5 2.5l-4 4M3 9.5h3.5V13M2.5 13.5l4-4",
    "pen": "M2.5 13.5l1-3.5 7.5-7.5 2.5 2.5L6 12.5zM9.5 4l2.5 2.5",
    "sliders": "M2 4.5h12M2 11.5h12M6 2.5v4M10.5 9.5v4",
    "dice": "M4 2.5h8A1.5 1.5 0 0113.5 4v8a1.5 1.5 0 01-1.5 1.5H4A1.5 1.5 0 "
    "012.5 12V4A1.5 1.5 0 014 2.5zM5.5 5.5h.1M8 8h.1M10.5 10.5h.1",
}
_FILLED = {
    "play": "M5 2.5v11L14 8z",
    "pause": "M4 3h3v10H4zM9 3h3v10H9z",
    "circle": "M8 3a5 5 0 100 10A5 5 0 008 3z",
    "triangle": "M8 2.5l6 10.5H2z",
}


@cache
def icon(name: str, color: str) -> QIcon:
    style = f'fill="{color}"' if name in _FILLED else f'fill="none" stroke="{color}"'
    result = QIcon()
    for mode, opacity in ((QIcon.Mode.Normal, 1), (QIcon.Mode.Disabled, 0.3)):
        svg = (
            f'<svg viewBox="0 0 16 16"><path d="{(_STROKED | _FILLED)[name]}" {style} '
            f'opacity="{opacity}" stroke-width="1.4" stroke-linecap="round" '
            'stroke-linejoin="round"/></svg>'
        )
        pixmap = QPixmap(64, 64)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            QSvgRenderer(svg.encode()).render(painter)
        result.addPixmap(pixmap, mode)
    return result
