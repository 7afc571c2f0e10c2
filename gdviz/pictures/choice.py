"""The pictures that stand in for a card's usual view, when the scene asks for them."""

from gdviz.data.images import image_shape
from gdviz.live.between import compared_runs
from gdviz.live.moment import followed_row, shown_explanation
from gdviz.pictures.between import BetweenPicture
from gdviz.pictures.capacity import CapacityPicture
from gdviz.pictures.images import ImagesPicture
from gdviz.pictures.network.working import WorkingPicture
from gdviz.pictures.picture import Picture
from gdviz.pictures.scores import ScoresPicture
from gdviz.scene.scene import Scene
from gdviz.theory.capacity import capacities


def data_picture(scene: Scene) -> type[Picture] | None:
    """A plot of two pixels would say nothing of images."""
    fit = scene.fit
    images = fit and fit.classifies and fit.data.width > 2 and image_shape(fit.data.features)
    return ImagesPicture if images and scene.view.data == "points" else None


def surface_picture(scene: Scene) -> type[Picture] | None:
    if scene.view.surface == "sweep" and scene.view.sweep in capacities(scene):
        return CapacityPicture
    return BetweenPicture if compared_runs(scene) else None


def explain_picture(scene: Scene) -> type[Picture] | None:
    objective = scene.problem.objective()
    shown = shown_explanation(scene.view, objective)
    if shown == "step" and followed_row(scene.view, objective) is not None:
        return WorkingPicture
    return ScoresPicture if shown == "scores" else None
