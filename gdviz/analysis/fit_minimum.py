"""The lowest point of a fit to data, or the limit that its loss falls toward."""

from dataclasses import dataclass

import numpy as np

from gdviz.analysis.design import AnyDesign, design_of
from gdviz.analysis.kinks import minimize_kinked
from gdviz.analysis.newton import SmoothLoss, newton
from gdviz.analysis.optimum import TIE, Optimum, distinct
from gdviz.analysis.separation import rough_weights, separable_margins
from gdviz.analysis.softmax_design import rivals_of
from gdviz.analysis.span import swallowed_span
from gdviz.common.arrays import EPSILON, Array, Mask, norm
from gdviz.objectives.constraints import Box
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.losses import Absolute, Exponential, Logistic


def has_minimizer(fit: FitObjective) -> bool | None:
    if not fit.loss.never_zero or not fit.examples:
        return True
    if _escaping(fit).any():
        return False
    return True if fit.convex or not fit.plain else None


def _escaping(fit: FitObjective) -> Mask:
    """The margins that can grow without end, at no cost."""
    if fit.plain:
        return separable_margins(fit)
    # Under a penalty only a free intercept can run off, and only against a class with no example.
    labels, classes = np.maximum(fit.train.y, 0).astype(np.intp), max(fit.model.outputs, 2)
    absent = fit.free_intercept & (np.bincount(labels, minlength=classes) == 0)
    return absent[rivals_of(labels, classes)].ravel()


def unattained_infimum(fit: FitObjective) -> float | None:
    """For a fit that has no minimiser."""
    origin, boundary = fit.project(np.zeros(fit.dimension)), ~_escaping(fit)
    if not boundary.any():
        return float(fit.penalties(origin))
    if not fit.convex:
        return None
    design = design_of(fit.train, fit.loss)
    loss = _Among(design.loss, boundary)
    w, converged = newton(fit, design, loss, origin)
    value = fit.scale * loss.value(design.arguments(w)).sum() + fit.penalties(w)
    return float(value) if converged and _is_resolved(fit, design, w, loss) else None


def minimize_fit(fit: FitObjective) -> Optimum:
    """For a fit that is not known to lack a minimiser."""
    origin = fit.project(np.zeros(fit.dimension))
    if not fit.examples or not fit.train.column_peaks.any():  # only the penalties vary
        return Optimum(origin[None], exact=True)
    design = design_of(fit.train, fit.loss)
    if not fit.convex:
        return _best_of_many(fit, design, origin)
    start = origin
    if isinstance(fit.loss, Logistic) and not (fit.l1 or fit.constraint):
        rough = rough_weights(fit)  # it is nearer than the origin, unless the penalty is strong
        start = rough if fit.penalties(rough) < fit.scale * fit.examples / 4 else origin
    elif fit.plain and not fit.loss.on_margin:  # least squares
        start = design.whitening.basis @ design.pull(-design.arguments(origin))
    elif isinstance(fit.loss, Exponential) and origin.any():  # it may overflow there
        start = newton(fit, design, Logistic(), origin)[0]
    optimum = descend(fit, design, start)
    w = optimum.points[0]
    exact = optimum.exact and _is_resolved(fit, design, w, design.loss)
    if fit.plain and design.whitening.null.size:
        # In wildly mixed units the way to the shortest minimiser is lost in rounding.
        shortest, value = design.whitening.least_norm(w), fit.value(w)
        if fit.value(shortest) <= value + TIE * max(value, TIE * fit.value(origin)):
            w = shortest
    return Optimum(fit.centred(w)[None], exact, slopes=optimum.slopes)


def _is_resolved(fit: FitObjective, design: AnyDesign, w: Array, loss: SmoothLoss) -> bool:
    """Whether rounding leaves no room for a value that is noticeably below the one at `w`."""
    t = design.arguments(w)
    value = fit.scale * loss.value(t).sum() + fit.penalties(w)
    at_origin = fit.scale * loss.value(design.arguments(np.zeros_like(w))).sum()
    allowed = 1e-6 * value + 1e-12 * at_origin
    if value <= allowed or not at_origin:  # no loss is below zero
        return True
    slope = fit.scale * norm(loss.slope(t))
    # A standardised column keeps the rounding that it had before it was centred.
    uncentred = np.abs(fit.coefficients(w)[~fit.model.biases]).reshape(fit.model.outputs, -1)
    rounding = design.rounding(w) + EPSILON * (uncentred @ np.abs(fit.train.features.centres)).sum()
    if slope * rounding > allowed:
        return False
    if swallowed_span(fit.train) is None:
        return True
    # The loss may fall along a swallowed direction, by at most this for each unit of weight.
    leak = 16 * EPSILON * slope * np.sqrt(fit.examples) * norm(design.peaks)
    box = fit.constraint
    reach = np.inf if box is None else box.upper - box.lower if isinstance(box, Box) else box.radius
    return bool(leak < fit.l1 or leak**2 < fit.l2 * allowed or leak * reach < allowed)


def descend(fit: FitObjective, design: AnyDesign, w: Array) -> Optimum:
    """The minimum that lies downhill from the feasible `w`."""
    if not fit.smooth:
        return minimize_kinked(fit, design, w)
    if fit.loss.uses_delta and fit.loss.delta < 1e4 * design.rounding(w):
        # Huber's rounded corner is lost in rounding, which leaves δ·|e|.
        twin = fit.replace(loss=Absolute(), scale=fit.scale * fit.loss.delta)
        return minimize_kinked(twin, design, w)
    w, converged = newton(fit, design, design.loss, w)
    return Optimum(w[None], exact=converged and fit.convex)


def _best_of_many(fit: FitObjective, design: AnyDesign, origin: Array) -> Optimum:
    """Descend from the logistic fit and from seeded starts around it; fewer on large data."""
    centre = newton(fit, design, Logistic(), origin)[0]
    basis, random = design.whitening.basis, np.random.default_rng(0)
    starts, cells = [centre, origin, 4 * centre], fit.examples * basis.shape[1]
    for spread in np.geomspace(1, 30, min(9, 200_000 // cells)):
        turn = random.standard_normal(basis.shape[1:])
        starts.append(centre + basis @ turn * (spread * np.sqrt(fit.examples) / norm(turn)))
    found, unfinished = [], []
    for start in starts[: 1 + 10_000_000 // cells]:
        w, converged = newton(fit, design, fit.loss, fit.project(start), steps=100)
        if fit.plain:
            # Where the sigmoids have saturated, a slope lost in rounding passes for a minimum.
            bends = np.linalg.eigvalsh(design.gram(fit.loss.curvature(design.arguments(w))))
            converged, w = converged and bends[0] > 1e-9, design.whitening.least_norm(w)
        if converged:
            found.append((fit.value(w), w))
        else:
            unfinished.append((fit.value(w), w))
    if fit.plain:
        escape = min((value for value, _ in unfinished), default=np.inf)
        return Optimum(distinct(found, fit.dimension), escape=escape)
    return Optimum(distinct(found or unfinished, fit.dimension))


@dataclass(frozen=True)
class _Among:
    """A loss that falls to 0, with the margins that are not `counted` sent to infinity."""

    loss: SmoothLoss
    counted: Mask

    def value(self, t: Array) -> Array:
        return self.loss.value(np.where(self.counted, t, np.inf))

    def slope(self, t: Array) -> Array:
        return self.loss.slope(np.where(self.counted, t, np.inf))

    def curvature(self, t: Array) -> Array:
        return self.loss.curvature(np.where(self.counted, t, np.inf))
