"""Terms laid out as a flat list of steps, to evaluate at one point or at many."""

from typing import Any

import numpy as np

from gdviz.common.arrays import Array, blocks
from gdviz.objectives.formula.terms import OPERATIONS, VARIABLES, Term, ordered

_BLOCK_CELLS = 500_000  # steps × points held at once


class Program:
    """Slots hold the variables, then the constants, then each step's result.

    Equal subterms share a slot, so each is computed once.
    """

    def __init__(self, roots: list[Term], dimension: int) -> None:
        terms = ordered(roots)
        self.variables = VARIABLES[:dimension]
        # Adding zero makes −0.0 and 0.0 one constant.
        self.constants = list({t.value + 0.0: None for t in terms if t.value is not None})
        leaves: list[object] = [*self.variables, *self.constants]
        known = {repr(leaf): slot for slot, leaf in enumerate(leaves)}  # NaN is unequal to itself
        numbered: dict[tuple[str, tuple[int, ...]], int] = {}
        slots: dict[Term, int] = {}
        for term in terms:
            if term.value is not None:
                slots[term] = known[repr(term.value + 0.0)]
            elif not term.args:
                slots[term] = self.variables.index(term.op)
            else:
                step = term.op, tuple(slots[arg] for arg in term.args)
                slots[term] = numbered.setdefault(step, len(leaves) + len(numbered))
        self.steps = list(numbered)
        self.outputs = [slots[root] for root in roots]
        wired = [(OPERATIONS[op], args[0], (*args, None)[1]) for op, args in self.steps]
        self._on_floats = [(operation.scalar, i, j) for operation, i, j in wired]
        self._on_arrays = [(operation.array, i, j) for operation, i, j in wired]

    def at(self, w: Array) -> list[float]:
        """The outputs at one point, in Python floats, which are far quicker than tiny arrays."""
        try:
            return self._run(self._on_floats, w.tolist())
        except (ArithmeticError, ValueError):
            return self.over(w[None])[0].tolist()

    def over(self, points: Array) -> Array:
        """A row of outputs for each row of `points`."""
        results = np.empty((len(points), len(self.outputs)))
        with np.errstate(all="ignore"):
            for rows in blocks(len(points), _BLOCK_CELLS // (len(self.steps) + 1)):
                columns = list(np.ascontiguousarray(points[rows].T, dtype=float))
                for index, output in enumerate(self._run(self._on_arrays, columns)):
                    results[rows, index] = output
        return results

    def _run(self, steps: list[tuple[Any, Any, Any]], slots: list[Any]) -> list[Any]:
        slots += self.constants
        for function, i, j in steps:
            slots.append(function(slots[i]) if j is None else function(slots[i], slots[j]))
        return [slots[output] for output in self.outputs]
