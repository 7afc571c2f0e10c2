"""The bulk evaluation of a fit keeps every digit."""

import math

import numpy as np
import pytest

from gdviz.objectives.losses import Logistic


@pytest.mark.parametrize("columns", [1, 25, 201, 5333])
@pytest.mark.parametrize(("centre", "spread"), [(0, 0.01), (0, 3), (45, 2), (-1000, 500)])
def test_folded_logistic_totals_are_exact(columns, centre, spread):
    z = np.random.default_rng(0).normal(centre, spread, (20, columns))
    exact = [math.fsum(row) for row in np.logaddexp(0, -z)]
    np.testing.assert_allclose(Logistic().totals(z), exact, rtol=1e-14)
