"""The notes of `step-size` are true of its runs."""

import numpy as np
from pytest import approx

from tests.lessons.claims import claims_of, sign_changes

claim = claims_of("step-size")


@claim("Why 1/L is safe")
def test_the_parabola_lies_above_the_loss(s):
    L, (w,), (after,) = s.analysis.L, s.run.w[0], s.run.w[1]
    assert s.run.step_size == approx(1 / L)
    moves = np.linspace(-8, 8, 33)
    parabola = s.run.loss[0] + L * (w - after) * moves + L * moves**2 / 2
    assert (parabola >= s.objective.values((w + moves)[:, None]) - 1e-12).all()
    assert (np.diff(s.run.loss) < 0).all()
    errors = s.with_run(0, step_size=4).run.w[1:, 0] - s.analysis.minimizer
    assert sign_changes(errors) == len(errors) - 1
    assert -4 * s.objective.hessian(s.analysis.minimizer)[0, 0] < -2  # so the minimum repels it


@claim("The cliff at 2/L")
def test_larger_steps_end_lower_until_the_cliff(s):
    assert (s.analysis.L, s.scene.steps) == (10, 40)
    runs = [s.with_run(0, step_size=a).run for a in (0.01, 0.1, 0.15, 0.18, 0.2, 0.21)]
    assert (np.diff([run.loss[-1] for run in runs[:4]]) < 0).all()
    assert [run.verdict.kind for run in runs[3:]] == ["converging", "oscillating", "diverging"]


@claim("A narrow valley")
def test_descent_zigzags_across_and_creeps_along(s):
    assert s.condition == approx(20)
    assert sign_changes(s.run.w[:, 1]) == s.run.steps
    assert sign_changes(s.run.w[:, 0]) == 0
    calm = s.with_run(0, step_size=0.05).run
    assert calm.w[1:, 1] == approx(0)
    assert np.log(s.run.w[-1, 0] / -4) / np.log(calm.w[-1, 0] / -4) == approx(2, abs=0.1)


@claim("The condition number sets the pace")
def test_each_step_removes_one_part_in_kappa(s):
    for kappa in (10, 100):
        distance = s.with_bowl(kappa, 45).distance()
        assert distance[2:] / distance[1:-1] == approx(1 - 1 / kappa)
    assert s.condition == approx(10)
    assert s.with_bowl(1, 45).run.steps == 1


@claim("The best constant step")
def test_two_over_l_plus_mu_is_fastest(s):
    assert s.run.step_size == approx(2 / (s.analysis.L + s.analysis.mu))
    assert abs(s.run.w[1:] / s.run.w[:-1]) == approx((s.condition - 1) / (s.condition + 1))
    rates = [np.log(s.distance(i)[-1] / s.distance(i)[-2]) for i in range(3)]
    assert rates[1] / rates[0] == approx(2, abs=0.15)
    assert rates[2] > rates[1]
    for step in (0.19, 0.21):
        assert s.with_run(1, step_size=step).distance(1)[-1] > s.distance(1)[-1]


@claim("Challenge: find the best step")
def test_the_step_from_theory_meets_the_goal(s):
    assert (s.analysis.L, s.analysis.mu) == approx((15, 1))
    assert [s.with_run(0, step_size=a).met for a in (1 / 15, 2 / 16, 0.13)] == [False, True, False]
