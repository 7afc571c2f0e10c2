"""A scene as a NumPy script or a notebook, assembled from the code that gdviz itself runs."""

from gdviz.files.script.notebook import write_notebook
from gdviz.files.script.page import write_script

__all__ = ["write_notebook", "write_script"]
