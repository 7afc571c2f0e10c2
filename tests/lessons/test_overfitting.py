"""The notes of `overfitting` are true of its runs."""

import numpy as np
from pytest import approx

from tests.lessons.claims import claims_of

claim = claims_of("overfitting")


@claim("Too simple")
def test_a_line_underfits(s):
    cubic = s.with_model(degree=3)
    assert s.gap()[-1] < 1e-9
    assert s.run.verdict.healthy
    assert cubic.run.loss[-1] < s.run.loss[-1] / 2
    assert cubic.held_out_loss(cubic.run.w[-1]) < s.held_out_loss(s.run.w[-1]) / 2


@claim("Too flexible")
def test_degree_eleven_chases_the_noise(s):
    assert (s.objective.dimension, s.objective.examples) == (12, 14)
    assert s.gap()[1] < 1e-9
    cubic = s.with_model(degree=3)
    assert cubic.run.loss[-1] > 5 * s.run.loss[-1]
    assert cubic.held_out_loss(cubic.run.w[-1]) < s.held_out_loss(s.run.w[-1]) / 100


@claim("Ridge calms the curve")
def test_a_small_penalty_beats_none_and_a_large_one(s):
    none, large = s.with_model(l2=0), s.with_model(l2=10)
    assert abs(none.run.w[-1]).max() > 100 * abs(s.run.w[-1]).max()
    assert s.scene.view.ghosts[0].w[-1] == approx(none.run.w[-1], rel=1e-4)
    for worse in (none, large):
        assert worse.held_out_loss(worse.run.w[-1]) > 3 * s.held_out_loss(s.run.w[-1])


@claim("Stop early")
def test_the_test_loss_turns_back_up(s):
    held_out, playhead = s.held_out_loss(s.run.w), s.scene.view.playhead
    assert (np.diff(s.run.loss) < 0).all()
    assert held_out.argmin() == approx(playhead, abs=10)
    assert held_out[-1] > 5 * held_out[playhead]
    assert s.run.verdict.kind == "overfitting"
    assert [remedy.label for remedy in s.run.verdict.remedies] == ["Stop early", "Add L2"]
    rows = s.objective.train.test
    leftmost = rows.x[:, 1].argmin()
    assert rows.x[leftmost] @ s.run.w[-1] < rows.y[leftmost] - 2


@claim("The same in classification")
def test_a_flexible_boundary_loses_test_accuracy(s):
    assert (np.diff(s.run.loss[[10, 100, 1000, 2000]]) < 0).all()
    assert (np.diff(s.held_out_loss(s.run.w[[100, 1000, 2000]])) > 0).all()
    assert ("explain" in s.scene.view.panes, s.scene.view.explain) == (True, "scores")
    accuracy = s.held_out_accuracy(s.run.w)
    assert (accuracy.max(), accuracy[-1]) == approx((0.9, 0.76))
    assert s.held_out_accuracy(s.with_model(l2=0.01).run.w[-1]) == approx(0.9)


@claim("Challenge: predict the hollow points")
def test_the_best_penalty_for_the_test_is_not_the_best_for_training(s):
    weak, right, strong = (s.with_model(l2=l2) for l2 in (0.001, 0.03, 1))
    assert [played.met for played in (weak, right, strong)] == [False, True, False]
    assert right.held_out_loss(right.run.w[-1]) < 0.04
    assert s.run.loss[-1] < s.objective.values(weak.run.w[-1:])[0]
