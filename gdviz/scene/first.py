"""The scenes that a new document starts from."""

from gdviz.data.dataset import Dataset
from gdviz.data.generators import Recipe
from gdviz.scene.problems import Fit
from gdviz.scene.run import Run
from gdviz.scene.scene import Scene
from gdviz.scene.view import View


def welcome_scene() -> Scene:
    recipe = Recipe("overlapping", size=44, seed=3)
    return Scene(
        Fit(recipe.generate(), intercept=False, l2=0.02, generator=recipe),
        title="Gradient descent at work",
        start=(2.6, -1.2),
        steps=80,
        runs=(
            Run("gd", step_size=1.0),
            Run("momentum", step_size=1.0, beta=0.7),
            Run("minibatch", step_size=1.0, batch_size=4),
        ),
    )


def opening_scene() -> Scene:
    """The first launch: far enough in for the paths to have parted, and most points to be right."""
    return welcome_scene().replace(view=View(playhead=9, speed=5.0))


def blank_scene() -> Scene:
    """It rests on its last step, so that the fit follows each point that is placed."""
    return Scene(Fit(Dataset([], [])), steps=200, view=View(playhead=200))
