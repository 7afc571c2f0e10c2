"""gdviz shows gradient descent at work. Importing it loads no Qt."""

from gdviz.api import from_arrays, from_table, load, run, save, show
from gdviz.common.errors import InputError
from gdviz.common.version import VERSION as __version__
from gdviz.data.dataset import Dataset
from gdviz.objectives.constraints import Ball, Box, L1Ball
from gdviz.scene.goal import Goal
from gdviz.scene.problems import Fit, Function, Linear, Network
from gdviz.scene.run import Run
from gdviz.scene.scene import Scene
from gdviz.scene.view import View
from gdviz.solvers.contract import Equation, Parameter, solver

__all__ = [
    "Ball",
    "Box",
    "Dataset",
    "Equation",
    "Fit",
    "Function",
    "Goal",
    "InputError",
    "L1Ball",
    "Linear",
    "Network",
    "Parameter",
    "Run",
    "Scene",
    "View",
    "__version__",
    "from_arrays",
    "from_table",
    "load",
    "run",
    "save",
    "show",
    "solver",
]
