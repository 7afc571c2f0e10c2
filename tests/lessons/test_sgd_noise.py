"""The notes of `sgd-noise` are true of its runs."""

import numpy as np
from pytest import approx

from gdviz.live.cloud import SEEDS
from tests.lessons.claims import claims_of, first

claim = claims_of("sgd-noise")


@claim("A cloud, not a point")
def test_a_constant_step_ends_in_a_cloud(s):
    assert s.run.verdict.kind == "noise_floor"

    def spread(played):
        return np.std([played.reseeded(by).run.w[-1] for by in range(1, SEEDS + 1)], axis=0)

    assert SEEDS == 24
    assert (spread(s) > 0.1).all()
    assert (spread(s.with_run(0, step_size=0.03)) < 0.75 * spread(s)).all()


@claim("Fast or accurate")
def test_the_floor_is_proportional_to_the_step(s):
    assert s.objective.dimension == 10
    for played in (s, s.reseeded(1), s.reseeded(2)):
        assert played.floor(0) / played.floor(1) == approx(10, rel=0.6)
    assert first(s.gap(1) < s.floor(1)) > 5 * first(s.gap(0) < s.floor(0))
    lower = s.with_run(0, step_size=0.01)
    assert lower.floor(0) < s.floor(0) / 2
    assert first(lower.gap(0) < lower.floor(0)) > 2 * first(s.gap(0) < s.floor(0))


@claim("Decay the step, but not too fast")
def test_one_schedule_sinks_and_one_strands(s):
    assert len({run.step_size for run in s.runs}) == 1
    assert 20 * s.floor(1) < s.floor(0) < s.floor(2) / 3
    assert s.with_run(2, step_size=0.5).floor(2) < s.floor(0) / 5


@claim("Average the iterates")
def test_the_mean_is_closer_than_the_iterates(s):
    doubled = s.with_run(0, step_size=0.08)
    assert doubled.floor() > 2 * s.floor()
    for played in (s, doubled):
        averaged = played.objective.value(played.run.w.mean(axis=0)) - played.analysis.minimum
        assert averaged < played.floor() / 20


@claim("Variance reduction removes the floor")
def test_svrg_and_saga_fall_in_a_straight_line(s):
    assert len({run.step_size for run in s.runs}) == 1
    assert s.runs[0].verdict.kind == "noise_floor"
    for index in (1, 2):
        digits = np.log10(s.gap(index))
        assert digits[-1] < -10
        assert np.corrcoef(digits, np.arange(len(digits)))[0, 1] < -0.98
    assert s.runs[1].steps == s.runs[2].steps / 2
    assert 1e-3 < s.with_run(0, step_size=0.005).floor(0) < s.floor(0) / 3


@claim("Challenge: under the floor")
def test_a_step_in_between_gets_low_enough_in_time(s):
    assert [s.with_run(0, step_size=a).met for a in (0.002, 0.01, 0.08)] == [False, True, False]
