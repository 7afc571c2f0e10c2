"""Which examples a linear classifier can put strictly on their own side, making no mistake.

A few steps of logistic regression usually end in a proof, one way or the other. Failing that, a
linear program either separates the examples, or its dual names a few with a positive
combination that is zero. Those must all lie on the boundary, so the search goes on among the
weights that keep them there. Every answer of the solver is checked in float64.
"""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from gdviz.analysis.design import AnyDesign, design_of
from gdviz.analysis.softmax_design import MarginRows
from gdviz.analysis.span import swallowed_span
from gdviz.common.arrays import EPSILON, Array, Indices, Mask, blocks, norm, norms
from gdviz.common.interrupt import checkpoint
from gdviz.data.examples import Examples
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.linear_fit import LinearFit
from gdviz.objectives.losses import Logistic

Rows = Array | MarginRows

_TOLERANCE = 1e-9  # the solver's answers mean nothing below this
_ROUNDING = 4 * EPSILON
_MAX_ZOOMS = 30
_LOGISTIC_STEPS = 40


@dataclass(frozen=True)
class Separability:
    separable: Mask  # the margins z that are above 0 under some weights that leave no z < 0
    weights: Array  # of a rough logistic fit: a good start for other searches


_known: WeakKeyDictionary[Examples, dict[int, Separability]] = WeakKeyDictionary()


def separability(fit: FitObjective) -> Separability:
    """Worked out once for all the losses and penalties that share the examples. There are some."""
    known = _known.setdefault(fit.train, {})
    if fit.dimension not in known:
        design = design_of(LinearFit(fit.train, fit.model, Logistic(), 1.0) if fit.linear else fit)
        separated, weights = _logistic_proof(design)
        if not separated and (span := swallowed_span(fit.train)) is not None:
            separable = _separable_within(span, fit)
        elif separated is None:
            separable = separable_rows(design.rows, design.whitening.basis)
        else:
            separable = np.full(len(design.rows), separated)
        known[fit.dimension] = Separability(separable, weights)
    return known[fit.dimension]


def _separable_within(span: Array, fit: FitObjective) -> Mask:
    """Separation depends only on the space that the columns span."""
    y, classes = fit.train.y, fit.model.outputs
    if fit.linear:
        return separable_rows(span * y[:, None], np.eye(span.shape[1]))
    rows = MarginRows(span, y.astype(np.intp), classes)
    free = rows.shape[1] - span.shape[1]  # the last class's scores may as well be 0
    return separable_rows(rows, np.eye(rows.shape[1], free))


def _logistic_proof(design: AnyDesign) -> tuple[bool | None, Array]:
    """True if all margins are separable, False if none is, None without proof; and the fit."""
    basis, loss = design.whitening.basis, design.logistic
    w, margins = np.zeros(len(basis)), np.zeros(len(design.rows))
    if not basis.size:
        return False, w
    blur = _ROUNDING * (design.peaks @ np.abs(basis)).sum()  # of a whitened row
    pulls = -loss.slope(margins)
    for _ in range(_LOGISTIC_STEPS):
        bends, axes = np.linalg.eigh(design.gram(loss.curvature(margins)))
        if not bends[0] > 1e-13 * bends[-1]:
            break
        step = basis @ (axes @ (design.pull(pulls) @ axes / bends))
        change = design.rows @ step
        # The rows weighted by the pulls, as Newton's model has them after the step, sum to zero.
        # After so short a step those weights are all positive, so no margin can rise unless
        # another falls (Stiemke's lemma).
        if np.abs(change).max() < 0.4 and bends[0] > _TOLERANCE + 8 * blur * pulls.sum():
            return False, w + step
        before = pulls @ change
        while -(pulls := -loss.slope(margins + change)) @ change > before / 2 > 0:  # far too long
            step, change = step / 2, change / 2
        w, margins = w + step, margins + change
        if margins.min() > 0 and _certain_margins(design.rows, w).min() > 0:
            return True, w
    return None, np.zeros_like(w)


def separable_rows(rows: Rows, basis: Array) -> Mask:
    """The rows positive under some w that makes none negative. `basis` whitens the rows."""
    candidates = _off_boundary(rows, basis, 0.0)
    zooms = 0
    while candidates.any():
        obstacle = _obstacle(rows, candidates, basis)
        if obstacle is None:
            break
        seen = rows[obstacle] @ basis
        lengths = norms(seen)
        noise = _ROUNDING * norm(norms(np.abs(rows[obstacle]) @ np.abs(basis)) / lengths)
        _, singular, axes = np.linalg.svd(seen / lengths[:, None])
        rank = max(int((singular > noise).sum()), 1)
        if rank == len(obstacle) and zooms < _MAX_ZOOMS:
            # No combination is zero after all: the gap was too thin for the solver, so widen it.
            basis = basis @ axes.T
            basis[:, :rank] /= singular
            zooms += 1
            continue
        rank = min(rank, max(len(obstacle) - 1, 1))
        candidates[obstacle] = False
        if rank == len(axes):
            return np.zeros_like(candidates)
        blur = np.abs(basis).sum(axis=1) * noise / singular[rank - 1]
        basis = basis @ axes[rank:].T
        candidates &= _off_boundary(rows, basis, blur)
    return candidates


def _off_boundary(rows: Rows, basis: Array, blur: Array | float) -> Mask:
    """The rows whose margin the weights in `basis` can move, given each weight's uncertainty."""
    moved = np.zeros(len(rows), dtype=bool)
    for some in blocks(len(rows), 200_000 // rows.shape[1]):
        reach = np.abs(rows[some] @ basis).sum(axis=1)
        moved[some] = reach > (np.abs(rows[some]) * blur).sum(axis=1)
    return moved


def _obstacle(rows: Rows, candidates: Mask, basis: Array) -> Indices | None:
    """A few candidates that seem to defy separation, or None if all of them were separated."""
    program = _MarginProgram(basis.shape[1])
    batch = 24 + 3 * basis.shape[1]
    added = np.flatnonzero(candidates)
    added = working = added[:: max(len(added) // batch, 1)]
    while True:
        checkpoint()
        seen = rows[added] @ basis
        program.add(seen / norms(seen)[:, None])
        direction, margin, duals = program.solve()
        if margin > 0:
            margins = _certain_margins(rows, basis @ direction)
            wrong = candidates & (margins <= 0)
            if not wrong.any():
                return None
            wrong[working] = False
            added = np.flatnonzero(wrong)
        if margin <= _TOLERANCE or not len(added):
            return working[duals >= _TOLERANCE * duals.max()]
        if len(added) > batch:
            added = added[np.argpartition(margins[added], batch)[:batch]]
        working = np.concatenate([working, added])


def _certain_margins(rows: Rows, w: Array) -> Array:
    """The margins, less what rounding could have added to them."""
    margins = np.empty(len(rows))
    for some in blocks(len(rows), 200_000 // len(w)):
        margins[some] = rows[some] @ w - _ROUNDING * (np.abs(rows[some]) @ np.abs(w))
    return margins


class _MarginProgram:
    """Maximise t such that rows @ v ≥ t and |v| ≤ 1. Adding rows keeps the solver's progress."""

    def __init__(self, dimension: int) -> None:
        import highspy

        self._highs = highs = highspy.Highs()
        self._paused = highspy.HighsModelStatus.kIterationLimit
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("threads", 1)
        highs.setOptionValue("presolve", "off")
        highs.setOptionValue("primal_feasibility_tolerance", _TOLERANCE)
        highs.setOptionValue("dual_feasibility_tolerance", _TOLERANCE)
        highs.setOptionValue("simplex_iteration_limit", 200)  # a chance to cancel
        bounds = np.append(np.ones(dimension), dimension + 1.0)
        highs.addVars(dimension + 1, -bounds, bounds)
        highs.changeColCost(dimension, -1.0)

    def add(self, rows: Array) -> None:
        count, width = len(rows), rows.shape[1] + 1
        entries = np.column_stack([rows, np.full(count, -1.0)]).ravel()
        places = np.arange(len(entries), dtype=np.int32)
        lower, upper = np.zeros(count), np.full(count, np.inf)
        starts = places[::width].copy()
        self._highs.addRows(count, lower, upper, len(entries), starts, places % width, entries)

    def solve(self) -> tuple[Array, float, Array]:
        """v, t and each row's multiplier."""
        self._highs.run()
        while self._highs.getModelStatus() == self._paused:
            checkpoint()
            self._highs.run()
        solution = self._highs.getSolution()
        *direction, margin = solution.col_value
        return np.array(direction), margin, np.abs(solution.row_dual)
