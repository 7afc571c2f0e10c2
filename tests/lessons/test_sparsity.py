"""The notes of `sparsity` are true of its runs."""

import numpy as np
from pytest import approx

from tests.lessons.claims import claims_of, sign_changes

claim = claims_of("sparsity")


def stepped(s, r):
    """Before the projection."""
    w, x = s.run.w[r], s.data.x
    return w - s.run.step_size * x.T @ (x @ w - s.data.y) / len(x)


@claim("Step, then project")
def test_the_ball_shrinks_both_weights(s):
    norms = np.linalg.norm(s.run.w, axis=1)
    assert norms.max() <= 1 + 1e-12
    assert norms[2:] == approx(1)
    assert np.linalg.norm(stepped(s, s.scene.view.playhead)) > 1.25  # so the arrow can be seen
    free = np.linalg.lstsq(s.data.x, s.data.y)[0]
    assert ((s.run.w[-1] > 0.1) & (s.run.w[-1] < free)).all()
    assert s.with_radius(3).analysis.minimizer == approx(free)


@claim("Corners make zeros")
def test_the_l1_ball_drops_a_feature(s):
    assert abs(stepped(s, s.scene.view.playhead)).sum() > 1.25
    assert s.run.w[-1, 1] == 0
    assert s.analysis.minimizer == approx([1, 0])
    assert s.with_radius(2).run.w[-1, 1] > 0.2


@claim("Exactly zero takes a threshold")
def test_only_ista_lands_on_zero(s):
    assert (s.runs[1].w[15:, 1] == 0).all()
    hops = s.runs[0].w[25:, 1]
    smaller = s.with_run(0, step_size=0.05).runs[0].w[25:, 1]
    assert min(sign_changes(hops), sign_changes(smaller)) >= 6
    assert np.ptp(smaller) < np.ptp(hops) / 2


@claim("The lasso picks features")
def test_the_lasso_keeps_the_three_true_features(s):
    assert (s.run.w[1, 3:] > 0.1).all()
    assert np.flatnonzero(s.run.w[-1]).tolist() == [0, 1, 2]
    assert np.flatnonzero(s.analysis.minimizer).tolist() == [0, 1, 2]
    assert s.with_model(l1=0).run.w[-1].all()
    assert not s.with_model(l1=1.5).run.w[-1, :3].all()


@claim("Frank–Wolfe needs no projection")
def test_frank_wolfe_is_pulled_between_corners(s):
    assert abs(s.run.w).sum(axis=1).max() <= 2 + 1e-12
    assert sign_changes(np.diff(s.run.w[:, 1])) >= 8
    assert s.gap(1)[-1] < 1e-6 * s.floor(0)
    assert s.with_radius(1).run.w[-1] == approx([1, 0])


@claim("Challenge: drop five features")
def test_a_step_that_meets_the_goal_drops_the_five(s):
    assert s.run.w[-1].all()
    tuned = s.with_run(0, step_size=0.27)
    assert tuned.met
    assert np.flatnonzero(tuned.run.w[-1]).tolist() == [0, 1, 2]
    assert s.with_run(0, step_size=0.6).run.loss[-1] > 1e10
