import numpy as np
from pytest import approx

from tests.lessons.claims import claims_of

claim = claims_of("neural-networks")


def accuracy(played):
    return played.run.scores.train.accuracy


@claim("Retrained under your hand")
def test_the_boundary_follows_a_point_and_melts_under_a_penalty(s):
    assert (s.run.steps, s.scene.view.playhead, accuracy(s)) == (500, 500, 1)

    def is_reached(row):
        x = s.data.x.copy()
        x[row] = -(x[row] + x[row + 2]) / 2  # the arms are each other's image through the origin
        moved = s.with_points(s.data.replace(x=x))
        before, after = (s.objective.mistakes(p.run.w[-1], moved.data)[row] for p in (s, moved))
        return before and not after

    assert sum(map(is_reached, range(10, 46, 5))) >= 6
    assert accuracy(s.with_model(l2=0.03)) < 0.8


@claim("XOR defeats a line")
def test_the_best_line_is_a_coin_toss(s):
    assert (s.analysis.minimum, s.run.loss[-1]) == approx((np.log(2),) * 2, abs=0.005)
    assert accuracy(s) <= 0.75
    assert all(s.with_run(0, step_size=step).run.loss.min() > 0.68 for step in (0.01, 3, 10))


@claim("Two hidden units solve it")
def test_two_nearly_parallel_lines_make_a_stripe(s):
    assert accuracy(s) == 1
    first, second = s.objective.model.layers(s.run.w[-1])[0][:, 1:]
    assert abs(first @ second) > 0.95 * np.linalg.norm(first) * np.linalg.norm(second)
    assert s.with_network(activation="identity").run.loss.min() > 0.68


@claim("A sum of hinges")
def test_the_fit_is_the_sum_of_four_hinges(s):
    w, x = s.run.w[-1], s.data.x
    hinges = np.maximum(0, w[0:8:2] + x * w[1:8:2])
    assert s.objective.predict(w, x)[0] == approx(w[8] + hinges @ w[9:])
    assert s.run.scores.train.r2 > 0.97
    assert s.with_network(hidden=(1,)).run.scores.train.r2 < 0.7


@claim("One step of backpropagation")
def test_the_chain_rule_gives_eight(s):
    edge, (before, after) = s.scene.view.edge, s.run.w[:2]
    assert s.objective.predict(before, s.data.x)[0] - s.data.y == approx([2])
    assert (s.objective.model.layers(before)[1][0, 1], s.data.x[0, 0]) == (2, 2)
    nudge = 1e-6 * np.eye(len(before))[edge]
    rise = s.objective.value(before + nudge) - s.objective.value(before - nudge)
    assert rise / 2e-6 == approx(8)
    assert (before[edge], after[edge]) == approx((1, 0.92))


@claim("Layers build on layers")
def test_two_layers_learn_three_spirals(s):
    assert (len(s.data.classes), len(s.scene.fit.network.hidden), accuracy(s)) == (3, 2, 1)


@claim("Challenge: fence in the circle")
def test_a_fence_needs_three_sides(s):
    assert not s.met
    assert [s.with_network(hidden=(units,)).met for units in (2, 3, 8)] == [False, True, True]
