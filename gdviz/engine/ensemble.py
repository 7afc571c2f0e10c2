"""Many variants of one run, advanced together as the rows of one array."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from gdviz.common.arrays import Array, Indices, blocks
from gdviz.common.interrupt import checkpoint
from gdviz.engine.descent import Descent
from gdviz.engine.plan import RunPlan, SolverState
from gdviz.engine.stopping import Stopping
from gdviz.solvers.oracle import Oracle

_CACHE_CELLS = 24_000  # the temporaries of one step stay in the processor's cache
_MOST_AT_ONCE = 4096


def run_variants(
    plan: RunPlan, variants: Mapping[str, Any], steps: Indices
) -> Iterator[tuple[slice, Array]]:
    """The iterates at `steps` (rising) of runs that differ from `plan`, a few runs at a time.

    `variants` has an array with an entry a run for `start`, `step_size`, `seed` or any parameter.
    Each result is by run, then by step. A run that has converged stays, and one that has
    diverged is not finite. A solver or step rule that takes one run at a time is looped over.
    """
    count = len(next(iter(variants.values())))
    together = plan.solver.vectorized and plan.run.rule.vectorized
    for some in blocks(count, _runs_at_once(plan) if together else 1):
        chosen = {name: values[some] for name, values in variants.items()}
        with np.errstate(all="ignore"):
            iterates = (_together if together else _alone)(plan, chosen, steps)
        yield some, iterates


def _runs_at_once(plan: RunPlan) -> int:
    objective = plan.objective
    rows = 1 if objective.quadratic and not plan.stochastic else plan.pace.batch
    units = max(objective.fit.model.widths[1:]) if objective.fit else 1
    weights = objective.dimension ** (2 if plan.solver.second_order else 1)
    return min(_CACHE_CELLS // max(rows * units, weights), _MOST_AT_ONCE)


def _alone(plan: RunPlan, variants: dict[str, Any], steps: Indices) -> Array:
    trace = Descent(plan.varied(**{name: one for name, (one,) in variants.items()})).finish()
    iterates = trace.w[np.minimum(steps, trace.steps)]
    iterates[(steps > trace.steps) & (trace.status == "diverged")] = np.nan
    return iterates[None]


def _together(plan: RunPlan, variants: dict[str, Any], steps: Indices) -> Array:
    count = len(next(iter(variants.values())))
    starts = variants.pop("start", np.tile(plan.start, (count, 1)))
    f, seeds = plan.oracle(Oracle), variants.pop("seed", None)
    if "step_size" in variants:
        f.alpha = variants.pop("step_size")[:, None]
    advance = plan.stepper(f, seeds, {name: values[:, None] for name, values in variants.items()})
    state: SolverState = (plan.feasible(starts),)
    iterates, stopping = np.empty((count, len(steps), len(plan.start))), Stopping(plan)
    ends, ended, r = np.empty_like(starts), np.zeros(count, dtype=bool), 0
    unhindered = not plan.objective.l1 and plan.objective.constraint is None
    for place, until in enumerate(steps.tolist()):
        while r < until and not ended.all():
            checkpoint()
            f.known = known = dict[int, tuple[Array, Array]]()
            before, state, r = state[0], advance(state, r), r + 1
            # A stochastic run that gets within the tolerance on its way stays there by itself.
            if not plan.tolerance or (plan.stochastic and r > 1):
                continue
            tested = ~ended
            if known and unhindered:  # the gradient that the step took anyway rules most runs out
                g = next(iter(known.values()))[1]
                tested &= np.einsum("ij,ij->i", g, g) <= plan.tolerance**2
            if len(near := np.flatnonzero(tested)):
                gradients = known[id(before)][1][near] if id(before) in known else None
                near = near[stopping.converged(before[near], gradients, state[0][near])]
                ends[near], ended[near] = before[near], True
        iterates[:, place] = np.where(ended[:, None], ends, state[0])
    return iterates
