"""A scene as a NumPy script, assembled from the source of the code that gdviz itself runs."""

from gdviz.files.script.page import write_script

__all__ = ["write_script"]
