"""The lowest points of a typed formula."""

from itertools import product

import numpy as np

from gdviz.analysis.local_search import Budget, is_strict_minimum, local_minimum
from gdviz.analysis.optimum import Optimum, distinct, tie
from gdviz.common.arrays import Array, norm, norms
from gdviz.objectives.objective import Objective

EVALUATIONS = 32_000  # one descent can use 30,000, so that of a convex formula is never cut short
_GRIDS = {5.0: 80, 0.5: 8, 20.0: 8, 500.0: 4}  # half a grid's width: the most starts taken from it
_MOST_TIES = 4  # the corners of a box
_ANGLES = np.arange(16) * np.pi / 8
_COMPASS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).round(15)


def minimize_formula(objective: Objective) -> Optimum:
    if objective.quadratic and not objective.constraint:
        return _bottom_of_quadratic(objective)
    origin = objective.project(np.zeros(objective.dimension))
    starts = [(origin, 1.0), *([] if objective.convex else _dips(objective))]
    if objective.convex and not np.isfinite(objective.value(origin)):
        starts = _dips(objective)[:1]
    found, escape, left = [], np.inf, EVALUATIONS
    for start, radius in starts:
        # A valley with no end must leave something for the other starts.
        share = left if objective.convex else left // 4
        budget = Budget(share)
        w, at_rest = (
            local_minimum(objective, start, radius, budget) if share > 0 else (start, False)
        )
        left -= share - budget.left
        value = objective.value(w)
        if at_rest and _is_minimum(objective, w):
            found.append((value, w))
        elif value < escape:
            escape = value
    if not objective.convex and not objective.constraint:
        far = np.geomspace(1e3, 1e6, 4)[:, None, None] * _compass(objective)
        escape = np.fmin.reduce(objective.values(far.reshape(-1, len(origin))), initial=escape)
    lowest = min([escape, *(value for value, _ in found)])
    tied = lowest + tie(lowest)
    found = [(value, w) for value, w in found if value <= tied or not _is_doubtful(objective, w)]
    minima = distinct(found, len(origin), unit=0.01)
    return Optimum(minima, objective.convex and bool(found), float(escape))


def is_only_minimizer(objective: Objective, w: Array) -> bool | None:
    """For a convex formula: whether descents from all around its minimiser `w` come back to it."""
    if objective.smooth and np.linalg.eigvalsh(_balanced(objective.hessian(w))[0])[0] > 1e-14:
        return True
    if objective.quadratic and not objective.constraint:
        return False
    size = 1 + norm(w)
    turned = np.array([[0.8, 0.6], [-0.6, 0.8]])[: len(w), : len(w)]
    starts = [objective.project(w + size * way) for way in (*turned, *-turned)]
    ends = [
        local_minimum(objective, start, size, Budget(EVALUATIONS // len(starts)))
        for start in starts
    ]
    spreads = norms(np.array([end for end, _ in ends]) - w) / size
    if spreads.max() < 1e-6:
        return True
    return False if (spreads[[at_rest for _, at_rest in ends]] > 1e-3).any() else None


def _is_doubtful(objective: Objective, w: Array) -> bool:
    """With no curvature one way, a curved path may lead down though no straight one does."""
    around = w + 1e-6 * _compass(objective)
    on_edge = (objective.project(around) != around).any()
    if not objective.smooth or on_edge or objective.convex:
        return False
    return bool(np.isfinite(objective.hessian(w)).all()) and not is_strict_minimum(objective, w)


def _bottom_of_quadratic(objective: Objective) -> Optimum:
    w: Array = np.zeros(objective.dimension)
    if objective.convex:
        hessian, tilt = objective.hessian(w), objective.gradient(w)
        balanced, units = _balanced(hessian)
        if np.linalg.eigvalsh(balanced)[0] > 1e-14:
            inverse: Array = np.linalg.inv(balanced) / units / units[:, None]
        else:
            inverse = np.asarray(np.linalg.pinv(hessian, rtol=1e-13), dtype=float)
        for _ in range(2):  # the second step removes the first's rounding
            w -= inverse @ objective.gradient(w)
        noise = 1e-12 * (np.abs(hessian) @ np.abs(w) + np.abs(tilt))
        if (np.abs(objective.gradient(w)) <= noise).all():
            return Optimum(w[None], exact=True)
    return Optimum(np.zeros((0, len(w))), escape=-np.inf)


def _balanced(hessian: Array) -> tuple[Array, Array]:
    """The Hessian in units that put ones on its diagonal, and those units."""
    units = np.sqrt(np.abs(np.diag(hessian)))
    units[units == 0] = 1.0
    return np.nan_to_num(hessian / units / units[:, None], posinf=0.0, neginf=0.0), units


def _dips(objective: Objective) -> list[tuple[Array, float]]:
    """Starts, each with its grid's spacing: the points of seeded grids that no neighbour beats."""
    size, random = objective.dimension, np.random.default_rng(0)
    count = 1001 if size == 1 else 61
    starts = []
    for reach, most in _GRIDS.items():
        spacing = 2 * reach / (count - 1)
        lines = np.linspace(-reach, reach, count) + spacing * random.uniform(-0.5, 0.5, (size, 1))
        points = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, size)
        points = objective.project(points)
        values = objective.values(points).reshape((count,) * size)
        values[np.isnan(values)] = np.inf
        padded = np.pad(values, 1, constant_values=np.inf)
        dips, sloping = values < np.inf, np.zeros(values.shape, dtype=bool)
        for shift in product(range(3), repeat=size):
            neighbours = padded[tuple(slice(first, first + count) for first in shift)]
            dips &= values <= neighbours
            sloping |= (values < neighbours) & (neighbours < np.inf)
        points = np.unique(points[(dips & sloping).ravel()], axis=0)
        heights = objective.values(points)
        lowest = np.argsort(heights, kind="stable")
        # Every point of a level valley is a dip, and a few of them tell all there is to know.
        ties_before = np.arange(len(lowest)) - np.searchsorted(heights[lowest], heights[lowest])
        lowest = lowest[ties_before < _MOST_TIES]
        lowest = lowest[: most if objective.smooth else 6]  # a descent along kinks is slower
        starts += [(point, spacing) for point in points[lowest]]
    return starts


def _compass(objective: Objective) -> Array:
    return _COMPASS if objective.dimension == 2 else _COMPASS[::8, :1]


def _is_minimum(objective: Objective, w: Array) -> bool:
    """False at a saddle, at a pole, and on a slope that only rounding has levelled."""
    value, ways = objective.value(w), _compass(objective)
    hessian = objective.hessian(w)
    if np.isfinite(hessian).all():
        axes = np.linalg.eigh(hessian)[1].T
        ways = np.vstack([ways, axes, -axes])
    if not objective.convex:
        around = objective.project(w + 1e-3 * min(norm(w) or 1, 1) * ways)
        rises = objective.values(around) - value
        pole = value < -1e9 and (rises > -value / 2).all()
        if pole or (rises < -1e-13 * abs(value) - 1e-25).any():
            return False
    if objective.constraint:
        return True
    return not any(_fades_along(objective, w, value, way) for way in ways)


def _fades_along(objective: Objective, w: Array, value: float, way: Array) -> bool:
    """Whether the formula only tends to `value` in that direction, as exp(−x) tends to zero.

    Near a floor that is reached, each thousandfold fall in height takes far less distance than the
    last. On the way to an asymptote it takes about as much, or more.
    """
    far = 1e3 * (1 + norm(w))
    # A hump on the way, as in x²·exp(−x), parts `w` from whatever lies beyond.
    ahead = objective.values(w + np.geomspace(1e-6 * far, far, 60)[:, None] * way)
    if not (ahead <= value + 1e-13 * max(abs(value), 1e-100)).all():
        return False
    foot = w - (w @ way) * way

    def heights(places: Array) -> Array:
        return np.abs(objective.values(foot + places[:, None] * way) - value)

    places = np.sinh(np.linspace(-1, 1, 1000) * np.arcsinh(far))
    profile = heights(places)
    unit = max(abs(value), np.fmin(np.fmax.reduce(profile), 1.0))
    if profile[-1] > 1e-12 * unit:  # something lower lies beyond
        return False
    crossings = []
    for level in unit * np.array([1e-6, 1e-9, 1e-12]):
        if not (profile > level).any():
            return False
        last = np.flatnonzero(profile > level)[-1]
        finer = np.linspace(places[last], places[last + 1], 200)
        crossings.append(finer[heights(finer) > level].max(initial=finer[0]))
    earlier, later = np.diff(crossings)
    return bool(later > earlier / 2 > 0)
