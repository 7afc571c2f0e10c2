"""Figures and animations of a scene, and handouts of a deck, drawn without a window."""

from pathlib import Path

from gdviz.scene.scene import Deck, Scene
from gdviz.ui.export.figure import Figure
from gdviz.ui.export.handout import handout
from gdviz.ui.export.jobs import finish, to_file
from gdviz.ui.launch.startup import application

__all__ = ["Figure", "export_handout", "export_scene"]


def export_scene(scene: Scene, out: Path, figure: Figure) -> str:
    """Write what `out`'s ending asks for. Gives a remark that the user should read, or nothing."""
    application(headless=True)
    return finish(to_file(scene, out, figure))


def export_handout(deck: Deck, out: Path, figure: Figure) -> str:
    application(headless=True)
    return finish(handout(deck, out, figure))
