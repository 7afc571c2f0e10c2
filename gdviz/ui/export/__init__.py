"""Figures and animations of a scene, drawn without a window."""

from pathlib import Path

from PySide6.QtGui import QImage

from gdviz.scene.scene import Scene
from gdviz.ui.export.jobs import finish, image, to_file
from gdviz.ui.export.picture import Picture
from gdviz.ui.launch.startup import application

__all__ = ["Picture", "export_scene", "render_image"]


def export_scene(scene: Scene, out: Path, picture: Picture) -> str:
    """Write what `out`'s ending asks for. Gives a remark that the user should read, or nothing."""
    application(headless=True)
    return finish(to_file(scene, out, picture))


def render_image(scene: Scene, picture: Picture) -> QImage:
    """The figure, computed and drawn on this thread, which must be the GUI's."""
    application(headless=True)
    return finish(image(scene, picture))
