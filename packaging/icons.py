"""Draws the icon in the formats that each platform wants."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from gdviz.common.paths import resource

SOURCE = resource("icons", "gdviz.svg")


def drawn(size: int, margin: float = 0) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        inset, side = size * margin, size * (1 - 2 * margin)
        QSvgRenderer(str(SOURCE)).render(painter, QRectF(inset, inset, side, side))
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))


def write_ico(path: Path) -> Path:
    images = [drawn(size) for size in (256, 64, 48, 32, 24, 16)]
    images[0].save(path, sizes=[image.size for image in images], append_images=images[1:])
    return path


def write_icns(path: Path) -> Path:
    drawn(1024, margin=100 / 1024).save(path)  # the margin of Apple's own icons
    return path
