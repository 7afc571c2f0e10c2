"""What can be drawn over the views, and when each makes sense."""

from gdviz.scene.scene import Scene
from gdviz.scene.view import Overlay

OVERLAYS: dict[Overlay, str] = {
    "arrows": "Arrows: how the step is made",
    "field": "Gradient field",
    "basins": "Basins: where each start ends",
    "axes": "The Hessian's axes",
    "upper_model": "The quadratic upper model",
    "path": "Regularisation path",
    "level": "The contour that touches the penalty",
    "losses": "Other losses, for comparison",
    "by_hand": "Fit by hand",
    "margin": "Max margin",
    "bounds": "Bounds from theory",
    "cloud": "Cloud of other seeds",
    "average": "Averaged iterate",
}


def overlay_objection(scene: Scene, overlay: Overlay) -> str | None:
    objective, run = scene.problem.objective(), scene.runs[scene.selected]
    fit = scene.fit
    stochastic = run.batch_on(objective.examples) < objective.examples
    needs: dict[Overlay, tuple[object, str]] = {
        "field": (objective.dimension > 1, "at least two weights"),
        "axes": (
            objective.dimension > 1 and objective.smooth,
            "a smooth loss of two or more weights",
        ),
        "upper_model": (objective.dimension == 1, "a single weight"),
        "path": (fit and objective.convex, "a convex fit to data"),
        "level": (
            objective.dimension == 2 and (objective.l1 or objective.l2),
            "two weights and a penalty",
        ),
        "losses": (fit and scene.view.data == "losses", "the data view that shows the loss"),
        "margin": (fit and fit.classifies, "class labels"),
        "cloud": (stochastic and run.sampling != "cyclic", "a selected run that draws at random"),
        "average": (stochastic, "a selected run that is stochastic"),
    }
    met, need = needs.get(overlay, (True, ""))
    return None if met else f"This needs {need}"
