"""The notes of `saddles` are true of its runs."""

import numpy as np
from pytest import approx

from tests.lessons.claims import claims_of, first

claim = claims_of("saddles")

SHALLOW, _, DEEP = sorted(np.roots([4, 0, -4, 0.3]), reverse=True)


@claim("The nearest valley wins")
def test_descent_settles_in_the_nearer_well(s):
    assert s.run.w[-1] == approx([SHALLOW], abs=1e-3)
    assert s.gap()[-1] > 0.5
    assert s.with_start(-0.1).run.w[-1] == approx([DEEP], abs=1e-3)


@claim("Momentum can roll over the hump")
def test_momentum_reaches_the_deeper_well(s):
    assert [run.w[-1, 0] for run in s.runs] == approx([SHALLOW, DEEP], abs=0.01)
    assert s.with_run(1, beta=0.6).run.w[-1] == approx([SHALLOW], abs=0.01)


@claim("Four minima, four basins")
def test_the_start_decides_the_minimum(s):
    hilltop, angles = np.array([-0.27, -0.92]), np.radians(np.arange(10, 360, 30))
    starts = hilltop + 0.7 * np.column_stack([np.cos(angles), np.sin(angles)])
    ends = [s.with_start(*start).run for start in starts]
    assert len({tuple(run.w[-1].round()) for run in ends if run.loss[-1] < 0.01}) == 4


@claim("Stuck on a saddle")
def test_descent_along_the_ridge_stops_at_the_saddle(s):
    assert not s.run.w[:, 1].any()
    assert s.run.verdict.kind == "saddle"
    for side in (1, -1):
        assert s.with_start(-2.4, side * 0.01).run.w[-1] == approx([0, side * 2**0.5], abs=1e-6)


@claim("A saddle only delays")
def test_the_offset_grows_by_a_fifth_each_step(s):
    assert s.runs[0].w[:40, 1] == approx(1e-6 * 1.2 ** np.arange(40))
    assert abs(s.runs[0].loss[20:60]).max() < 0.01
    assert [run.loss[-1] for run in s.runs] == approx([-1, -1])
    left_at = [first(run.loss < -0.5) for run in s.runs]
    assert left_at[1] < 0.7 * left_at[0]
    doubled = s.with_run(0, step_size=0.2).runs[0]
    assert first(doubled.loss < -0.5) == approx(left_at[0] / 2, rel=0.15)


@claim("Challenge: get past the saddle")
def test_a_larger_step_escapes_until_it_is_unstable(s):
    assert s.analysis.infimum == approx(-1)
    assert s.run.w[-1] == approx([0, 0], abs=0.01)
    assert [s.with_run(0, step_size=step).met for step in (0.2, 0.4, 1)] == [False, True, False]
