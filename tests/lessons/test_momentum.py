"""The notes of `momentum` are true of its runs."""

import numpy as np
from pytest import approx

from tests.lessons.claims import claims_of, sign_changes

claim = claims_of("momentum")


@claim("Momentum gathers speed")
def test_momentum_cancels_the_zigzag_and_keeps_the_rest(s):
    assert s.runs[0].step_size == s.runs[1].step_size
    assert s.distance(0)[-1] / s.distance(0)[0] == approx(0.3, abs=0.05)
    assert s.distance(1)[-1] / s.distance(1)[0] < 0.03
    assert sign_changes(s.runs[0].w[:, 1]) == s.runs[0].steps
    assert abs(s.runs[1].w[15:, 1]).max() < abs(s.runs[0].w[15:, 1]).min() / 10
    assert s.with_run(1, beta=0).run.w == approx(s.runs[0].w)


@claim("One step, taken apart")
def test_a_move_is_the_sum_of_two_arrows(s):
    before, w, after = s.run.w[s.scene.view.playhead - 1 :][:3]
    carried, fresh = 0.7 * (w - before), -s.run.step_size * np.array([1, 6]) * w
    assert after == approx(w + carried + fresh)
    assert before[1] > 0 > w[1]
    assert carried[1] < 0 < fresh[1]


@claim("Too little, right, too much")
def test_the_best_beta_is_where_swinging_begins(s):
    assert [sign_changes(run.w[:, 0]) for run in s.runs[:2]] == [0, 0]
    assert sign_changes(s.runs[2].w[:, 0]) >= 3
    assert s.gap(1)[-1] < 1e-5 * min(s.gap(0)[-1], s.gap(2)[-1])
    critical = (1 - np.sqrt(s.runs[1].step_size * s.analysis.mu)) ** 2
    assert s.scene.runs[1].parameters["beta"] == approx(critical, abs=0.01)
    floors = [s.with_run(2, beta=beta).floor(2) for beta in (0.95, 0.9, 0.8)]
    assert (np.diff(floors) < 0).all()


@claim("Every step size and momentum at once")
def test_the_best_runs_are_beyond_plain_descent(s):
    assert (2 / s.analysis.L, s.scene.steps) == (0.08, 40)
    grid = [(a, b) for a in (0.03, 0.06, 0.08, 0.11, 0.14) for b in (0, 0.2, 0.45, 0.7, 0.9)]
    runs = {(a, b): s.with_run(0, step_size=a, beta=b).run for a, b in grid}
    assert min(grid, key=lambda cell: runs[cell].loss[-1]) == (0.11, 0.45)
    for (a, b), run in runs.items():
        assert (run.verdict.kind == "diverging") == (a > 2 * (1 + b) / 25)
    assert s.with_run(0, beta=0.3).run.verdict.kind == "diverging"


@claim("Nesterov: from κ to √κ")
def test_nesterov_needs_root_kappa_steps(s):
    assert s.condition == approx(100)
    assert (s.run.step_size, s.scene.runs[1].parameters["beta"]) == approx((0.01, 9 / 11))
    tenfold = [50 / np.log10(s.gap(i)[50] / s.gap(i)[100]) for i in (0, 1)]
    assert tenfold == approx([100, 10], rel=0.3)
    assert (np.diff(s.gap(1)) < 0).all()
    assert sign_changes(np.diff(s.with_run(1, beta=0.95).gap(1))) >= 4


@claim("Round the bend")
def test_momentum_follows_rosenbrock_to_the_end(s):
    assert s.runs[0].step_size == s.runs[1].step_size
    assert s.run.w[1000] == approx([1, 1], abs=0.02)
    assert 0 < s.runs[0].w[1000, 0] < 0.4
    assert s.with_run(1, beta=0.5).distance(1)[-1] > 0.5


@claim("Challenge: tune the heavy ball")
def test_it_takes_both_sliders(s):
    assert (s.analysis.L, s.analysis.mu) == approx((100, 1))
    assert not any(s.with_run(0, step_size=a).met for a in np.linspace(0.002, 0.04, 20))
    assert not any(s.with_run(0, beta=beta).met for beta in np.linspace(0, 0.99, 100))
    assert s.with_run(0, step_size=0.03).run.verdict.kind == "diverging"
    assert s.with_run(0, step_size=0.03, beta=0.7).met
