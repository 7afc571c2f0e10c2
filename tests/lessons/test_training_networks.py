import numpy as np
from pytest import approx

from gdviz.engine.measures import layer_norms
from gdviz.engine.units import idle_units
from tests.lessons.claims import claims_of

claim = claims_of("training-networks")


def dead(played, step=-1):
    return sum(int(layer.sum()) for layer in idle_units(played.objective, played.run.w[step]))


@claim("Never start at zero")
def test_units_that_start_alike_stay_alike(s):
    zero, random = s.runs
    alike, apart = (s.objective.model.layers(run.w[-1])[0] for run in s.runs)
    assert not zero.w[0].any()
    assert np.ptp(alike, axis=0).max() < 0.01 < 1 < np.ptp(apart, axis=0).max()
    assert zero.scores.train.r2 < 0.9 < 0.97 < random.scores.train.r2


@claim("Vanishing gradients")
def test_each_sigmoid_layer_shrinks_the_gradient(s):
    sizes = layer_norms(s.objective, s.run.w[:1])[:, 0]
    assert (np.diff(sizes) > 0).all()
    assert sizes[0] < sizes[-1] / 100
    assert s.run.loss[-1] > 0.69
    tanh = s.with_network(activation="tanh")
    sizes = layer_norms(tanh.objective, tanh.run.w[:1])[:, 0]
    assert sizes.min() > sizes.max() / 10
    assert tanh.run.scores.train.accuracy == 1


@claim("Dead ReLUs")
def test_large_steps_kill_units_for_good(s):
    assert [dead(s, step) for step in (0, 20, 100, -1)] == [0, 5, 5, 5]
    gentle = s.with_run(0, step_size=0.03)
    assert dead(gentle) == 0
    assert s.run.scores.train.r2 < 0.7 < 0.97 < gentle.run.scores.train.r2


@claim("SGD against Adam")
def test_sgd_needs_a_larger_step_than_adam(s):
    sgd, adam = s.runs
    assert sgd.step_size == adam.step_size
    assert np.median(adam.loss[-100:]) < 0.1 < 0.45 < sgd.loss.min()
    assert np.median(s.with_run(0, step_size=0.5).runs[0].loss[-100:]) < 0.15


@claim("Overfitting")
def test_the_test_loss_climbs_unless_the_weights_are_penalised(s):
    def test_loss(played):
        return played.objective.on_test_rows().loss_values(played.run.w[::10])

    assert s.run.loss[-1] < 0.01
    assert test_loss(s)[-1] > 2 * test_loss(s).min()
    assert test_loss(s.with_model(l2=0.003))[-1] < 1.1 * test_loss(s).min()


@claim("The edge of stability")
def test_the_sharpness_climbs_to_two_over_alpha(s):
    def sharpness(played):
        return played.objective.sharpnesses(played.run.w[::500])

    climb = sharpness(s)
    assert climb[0] < 4
    assert (np.diff(climb[:13]) > 0).all()
    assert climb[12:] == approx(20, rel=0.1)
    assert sharpness(s.with_run(0, step_size=0.2))[10:] == approx(10, rel=0.2)


@claim("Two solutions, and a hill between")
def test_swapped_units_are_as_good_and_far_away(s):
    first, swapped = (run.w[-1] for run in s.runs)
    assert swapped == approx(first[[3, 4, 5, 0, 1, 2, 6, 8, 7]], abs=1e-4)
    assert s.run.loss[-1] < 0.02 < 2 < s.objective.value((first + swapped) / 2)


@claim("Challenge: keep the units alive")
def test_only_a_middling_step_learns_the_spirals(s):
    assert not s.met
    assert dead(s) >= 8
    assert [s.with_run(0, step_size=step).met for step in (0.01, 0.1)] == [False, True]
