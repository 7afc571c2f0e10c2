"""The notes of `max-margin` are true of its runs."""

import numpy as np
from pytest import approx

from tests.lessons.claims import claims_of

claim = claims_of("max-margin")


@claim("Any separating line will do")
def test_the_perceptron_stops_at_a_narrow_margin(s):
    w = s.run.w[-1]
    assert s.mistakes(w) == 0
    assert all(s.mistakes(earlier) for earlier in s.run.w if (earlier != w).any())
    widest = s.margins(s.analysis.max_margin_direction).min()
    assert s.margins(w / np.linalg.norm(w)).min() < widest / 4
    others = [s.with_run(0, step_size=step) for step in (1, 2)]
    assert not any(other.mistakes(other.run.w[-1]) for other in others)
    assert len({played.angle()[-1].round() for played in (s, *others)}) == 3
    margins = np.sort(s.margins(s.analysis.max_margin_direction))
    assert margins[1] == approx(margins[0])
    assert margins[2] > 1.4 * margins[0]  # so no point seems to lack its diamond


@claim("The weights grow like a logarithm")
def test_each_decade_adds_the_same_length(s):
    assert s.analysis.has_minimizer is False
    added = np.diff(np.linalg.norm(s.run.w[[100, 1000, 10_000]], axis=1))
    assert added[1] == approx(added[0], rel=0.2)
    assert s.with_model(l2=0.01).run.status == "converged"


@claim("Descent finds the max margin")
def test_the_boundary_turns_toward_the_max_margin(s):
    assert s.angle()[1] > 25
    assert s.angle()[1000:].max() < 2
    margins = s.margins(s.analysis.max_margin_direction)

    def turn_when_moved(row):
        label = s.data.y[row]
        moved = s.data.with_example(row, s.data.x[row] - [0, 0.4 * label], label)
        w = np.array([s.run.w[-1], s.with_points(moved).run.w[-1]])
        return np.degrees(np.ptp(np.arctan2(*w.T)))

    assert turn_when_moved(margins.argmax()) < 0.001
    assert all(turn_when_moved(row) > 2 for row in np.argsort(margins)[:2])


@claim("Another solver, another line")
def test_adam_keeps_a_narrower_margin(s):
    ends = [run.w[-1] / np.linalg.norm(run.w[-1]) for run in s.runs]
    assert all(run.loss[-1] < 1e-3 for run in s.runs)
    assert 0 < s.margins(ends[1]).min() < 0.9 * s.margins(ends[0]).min()
    assert s.angle(0)[-1] < 3 < 25 < s.angle(1)[-1]
    faster = s.with_run(1, step_size=0.5)
    assert faster.run.loss[20] < s.run.loss[20] / 10
    assert faster.angle(1)[-1] > 25


@claim("Asking for the margin: the SVM")
def test_the_hinge_minimiser_has_the_max_margin(s):
    w = s.analysis.minimizer
    assert w / np.linalg.norm(w) == approx(s.analysis.max_margin_direction)
    assert s.angle()[-1] < 0.5
    soft = s.with_model(l2=1)
    assert (soft.margins(soft.analysis.minimizer) < 0.99).sum() > 2
    assert soft.angle()[-1] > 5


@claim("Challenge: reach the max margin")
def test_only_a_middling_step_turns_the_line_in_time(s):
    assert s.with_run(0, step_size=1.3).met
    bold = s.with_run(0, step_size=8)
    assert not bold.met
    assert np.diff(s.objective.gradient_norms(bold.run.w[:2])) < -1
