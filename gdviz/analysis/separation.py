"""Which examples a linear classifier can put strictly on their own side, making no mistake.

A few steps of logistic regression usually end in a proof that all can be, or none, or that most
must lie on the boundary. For the rest, a linear program either separates them, or its dual names
a few with a positive combination that is zero. Those too must lie on the boundary, so the search
goes on among the weights that keep them there. Every answer of the solver is checked in float64.
"""

import numpy as np

from gdviz.analysis.design import AnyDesign, design_of
from gdviz.analysis.softmax_design import MarginRows
from gdviz.analysis.span import swallowed_span
from gdviz.common.arrays import EPSILON, Array, Indices, Mask, blocks, norm, norms
from gdviz.common.interrupt import checkpoint
from gdviz.common.memo import memoized
from gdviz.data.examples import Examples
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.losses import Logistic, Softmax

Rows = Array | MarginRows

_TOLERANCE = 1e-9  # the solver's answers mean nothing below this
_ROUNDING = 4 * EPSILON
_MAX_ZOOMS = 30
_LOGISTIC_STEPS = 40
_SHORT_STEP = 0.4  # in any margin
_FAR_MARGIN = 14.0  # where the logistic loss pulls by less than a millionth


def separable_margins(fit: FitObjective) -> Mask:
    """The margins that are above 0 under some weights that leave none below. There are examples."""
    return _separable_margins(fit.train, fit.model.outputs)


def rough_weights(fit: FitObjective) -> Array:
    """Of an unpenalised logistic fit: a good start for other searches."""
    w, separated = _logistic_fit(fit.train, fit.model.outputs)
    return np.zeros_like(w) if separated is None else w


@memoized
def _separable_margins(train: Examples, outputs: int) -> Mask:
    w, separated = _logistic_fit(train, outputs)
    if not separated and (span := swallowed_span(train)) is not None:
        # Separation depends only on the space that the columns span.
        if outputs == 1:
            return separable_rows(span * train.y[:, None], np.eye(span.shape[1]))
        rows = MarginRows(span, train.y.astype(np.intp), outputs)
        free = rows.shape[1] - span.shape[1]  # the last class's scores may as well be 0
        return separable_rows(rows, np.eye(rows.shape[1], free))
    if separated is not None:
        return np.full(train.count * max(outputs - 1, 1), separated)
    design = design_of(train, Logistic() if outputs == 1 else Softmax())
    return separable_rows(design.rows, *_free_weights(design, design.rows @ w))


@memoized
def _logistic_fit(train: Examples, outputs: int) -> tuple[Array, bool | None]:
    """With True if that separates all margins, and False if it proves that none is separable."""
    design = design_of(train, Logistic() if outputs == 1 else Softmax())
    basis, loss = design.whitening.basis, design.loss
    w, margins = np.zeros(len(basis)), np.zeros(len(design.rows))
    if not basis.size:
        return w, False
    pulls = -loss.slope(margins)
    for _ in range(_LOGISTIC_STEPS):
        gram = design.gram(loss.curvature(margins))
        gram.flat[:: len(gram) + 1] += 1e-13  # separable margins leave it singular in the end
        step = basis @ np.linalg.solve(gram, design.pull(pulls))
        change = design.rows @ step
        if _is_balanced(design, gram, pulls, change):
            return w + step, False
        if not (gain := pulls @ change) > np.exp(-_FAR_MARGIN) / 10:  # only far margins still grow
            break
        while -(pulls := -loss.slope(margins + change)) @ change > gain / 2:  # far too long
            step, change, gain = step / 2, change / 2, gain / 2
        w, margins = w + step, margins + change
        if margins.min() > 0 and _certain_margins(design.rows, w).min() > 0:
            return w, True
    return w, None


def _is_balanced(design: AnyDesign, gram: Array, pulls: Array, change: Array) -> bool:
    """Whether Newton's step, which makes this `change`, shows that no margin can rise for free.

    The rows weighted by the pulls, as Newton's model has them after the step, sum to zero. After a
    short step those weights are all positive, which is the proof (Stiemke's lemma).
    """
    if not np.abs(change).max() < _SHORT_STEP:
        return False
    return bool(np.linalg.eigvalsh(gram)[0] > _TOLERANCE + 8 * _blur(design) * pulls.sum())


def _blur(design: AnyDesign) -> float:
    """The rounding in a whitened row."""
    return float(_ROUNDING * (design.peaks @ np.abs(design.whitening.basis)).sum())


def _free_weights(design: AnyDesign, margins: Array) -> tuple[Array, Array | None]:
    """A basis of the weights that may separate anything, and the `blur` that it has.

    If the margins that a long logistic fit leaves near 0 are balanced, they must all stay at 0.
    """
    basis, loss, near = design.whitening.basis, design.loss, margins < _FAR_MARGIN
    sizes, axes = np.linalg.eigh(design.gram(loss.curvature(np.where(near, 0.0, np.inf))))
    seen, margins = axes[:, sizes > 1e-5], np.where(near, margins, np.inf)
    if not seen.size:
        return basis, None
    gram, pulls = seen.T @ design.gram(loss.curvature(margins)) @ seen, -loss.slope(margins)
    step = basis @ (seen @ np.linalg.lstsq(gram, design.pull(pulls) @ seen)[0])
    if _is_balanced(design, gram, pulls, (design.rows @ step)[near]):
        free = basis @ axes[:, sizes <= 1e-5]
        # Rounding turns a Gram matrix's axes, and by more the less it sees of any of them.
        spread = sizes[-1] / sizes[-seen.shape[1]]
        blur = _blur(design) * np.sqrt(spread) + _ROUNDING * spread
        if (_reach(design.rows, free)[0][near] <= blur).all():
            return free, np.full(len(margins), blur)
    return basis, None


def separable_rows(rows: Rows, basis: Array, blur: Array | None = None) -> Mask:
    """The rows positive under some w that makes none negative.

    `basis` whitens the rows. If it is inexact, each row's margin under it is off by its `blur`.
    """
    blur = np.zeros(len(rows)) if blur is None else blur
    reach, rounding = _reach(rows, basis)
    candidates, zooms = reach > blur + rounding, 0
    while candidates.any() and (obstacle := _obstacle(rows, candidates, basis, blur)) is not None:
        seen = rows[obstacle] @ basis
        lengths = norms(seen)
        noise = norm((blur + rounding)[obstacle] / lengths)
        _, singular, axes = np.linalg.svd(seen / lengths[:, None])
        rank = max(int((singular > noise).sum()), 1)
        if rank == len(obstacle) and zooms < _MAX_ZOOMS:
            # No combination is zero after all: the gap was too thin for the solver, so widen it.
            basis, blur, zooms = basis @ axes.T, blur / singular[-1], zooms + 1
            basis[:, :rank] /= singular
            reach, rounding = _reach(rows, basis)
            continue
        rank = min(rank, max(len(obstacle) - 1, 1))
        basis, blur = basis @ axes[rank:].T, blur + rounding + reach * noise / singular[rank - 1]
        reach, rounding = _reach(rows, basis)
        candidates &= reach > blur + rounding
        candidates[obstacle] = False
    return candidates


def _reach(rows: Rows, basis: Array) -> tuple[Array, Array]:
    """How far the weights in `basis` can move each margin, and the rounding in that."""
    reach, sizes = np.empty(len(rows)), np.empty(len(rows))
    for some in blocks(len(rows), 200_000 // rows.shape[1]):
        part = rows[some]
        reach[some], sizes[some] = norms(part @ basis), np.abs(part) @ norms(basis)
    return reach, _ROUNDING * sizes


def _obstacle(rows: Rows, candidates: Mask, basis: Array, blur: Array) -> Indices | None:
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
            margins = _certain_margins(rows, basis @ direction) - blur * norm(direction)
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
