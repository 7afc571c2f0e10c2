"""Every picture by its name, and which of them a pane shows."""

from gdviz.data.images import image_shape
from gdviz.live.between import compared_runs
from gdviz.live.moment import followed_row, shown_explanation
from gdviz.pictures.between import BetweenPicture
from gdviz.pictures.capacity import CapacityPicture
from gdviz.pictures.convergence import ConvergencePicture
from gdviz.pictures.data import DataPicture
from gdviz.pictures.images import ImagesPicture
from gdviz.pictures.losses import LossesPicture
from gdviz.pictures.network.diagram import NetworkPicture
from gdviz.pictures.network.working import WorkingPicture
from gdviz.pictures.picture import Picture
from gdviz.pictures.predicted import PredictedPicture
from gdviz.pictures.scores import ScoresPicture
from gdviz.pictures.surface import SurfacePicture
from gdviz.pictures.sweep import SweepPicture
from gdviz.pictures.weights import WeightsPicture
from gdviz.scene.scene import Scene
from gdviz.scene.view import Explanation, Pane
from gdviz.theory.capacity import capacities

PICTURES: dict[str, tuple[type[Picture], str]] = {  # each with its title
    "data": (DataPicture, "Data and model"),
    "images": (ImagesPicture, "Images"),
    "predicted": (PredictedPicture, "Predicted and actual"),
    "weights": (WeightsPicture, "Weights over time"),
    "losses": (LossesPicture, "Loss of each example"),
    "network": (NetworkPicture, "Network"),
    "surface": (SurfacePicture, "Loss surface"),
    "between": (BetweenPicture, "Loss between two runs' ends"),
    "sweep": (SweepPicture, "Sweep of the step size"),
    "capacity": (CapacityPicture, "Training and test error"),
    "convergence": (ConvergencePicture, "Convergence"),
    "scores": (ScoresPicture, "Scores"),
    "working": (WorkingPicture, "Backpropagation"),
}
EXPLANATIONS: dict[Explanation, str] = {
    "step": "This step",
    "scores": "Scores",
    "examples": "Each example",
    "coefficients": "Coefficients",
    "curvature": "Curvature",
}


def shown_in(scene: Scene, pane: Pane) -> str:
    """The name of a picture, or else of an explanation in words. A table of data is its plot."""
    view, fit = scene.view, scene.fit
    match pane:
        case "data" if view.data == "points":  # a plot of two pixels would say nothing of images
            pixels = fit.data.features if fit and fit.classifies else ()
            return "images" if len(pixels) > 2 and image_shape(pixels) else "data"
        case "data":
            return "data" if view.data == "table" else view.data
        case "surface" if view.surface == "sweep" and view.sweep in capacities(scene):
            return "capacity"
        case "surface" if compared_runs(scene):
            return "between"
        case "surface" if view.surface == "sweep":
            return "sweep"
        case "explain":
            objective = scene.problem.objective()
            shown = shown_explanation(view, objective)
            follows = shown == "step" and followed_row(view, objective) is not None
            return "working" if follows else shown
    return pane
