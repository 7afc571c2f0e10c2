"""Sweeps agree with the runs that a click on them loads."""

import numpy as np
import pytest

import gdviz
from gdviz.analysis.facts import Analysis
from gdviz.common.interrupt import Cancelled, watched_by
from gdviz.engine import ensemble
from gdviz.scene.edits import with_run
from gdviz.theory import sweep as sweeps
from gdviz.theory.sweep import sweep, sweep_key, sweepable
from tests.solvers.problems import scene_for, trace_of


def pictures(scene, against="", size=6):
    return list(sweep(scene, 0, Analysis(scene.problem.objective()), against, size))


@pytest.mark.parametrize(
    ("solver", "against"), [("gd", ""), ("adam", "beta1"), ("sgd", "batch_size"), ("newton", "")]
)
def test_each_cell_is_the_run_with_those_settings(solver, against):
    scene = scene_for(solver, steps=20)
    last = pictures(scene, against)[-1]
    assert (last.done, last.steps, last.start_loss) == (1, 20, pytest.approx(np.log(2)))
    assert np.isfinite(last.losses[:, :3]).all()
    for i, j in np.argwhere(np.isfinite(last.losses)):
        setting = {against: last.settings[i]} if against else {}
        loaded = with_run(scene, 0, step_size=last.step_sizes[j], **setting)
        assert last.losses[i, j] == pytest.approx(trace_of(loaded).losses()[-1], rel=1e-9)


def test_the_stable_region_of_momentum():
    scene = scene_for("momentum", "squared", steps=10)
    last, L = pictures(scene, "beta", size=14)[-1], gdviz.run(scene).analysis.L
    unstable = last.step_sizes * L > 2 * (1 + last.settings[:, None])
    assert np.array_equal(np.isinf(last.losses), unstable)
    assert unstable[:, -2:].all()
    assert not unstable[:, :7].any()


def test_pictures_sharpen_and_do_not_change_afterwards(monkeypatch):
    monkeypatch.setattr(sweeps, "_PICTURE_SECONDS", 0.0)
    monkeypatch.setattr(ensemble, "_MOST_AT_ONCE", 1)
    seen = pictures(scene_for("momentum", steps=5), "beta", size=4)
    assert [picture.done for picture in seen] == [count / 16 for count in range(1, 17)]
    assert [len(np.unique(picture.losses)) for picture in seen] == list(range(1, 17))
    assert np.array_equal(seen[3].losses[::2, ::2], seen[-1].losses[::2, ::2])


def test_it_holds_still_while_the_swept_settings_are_dragged():
    scene = scene_for("momentum", steps=5)
    dragged = with_run(scene, 0, step_size=123.0, beta=0.1, label="mine")
    assert sweep_key(scene, 0, "beta") == sweep_key(dragged, 0, "beta")
    assert np.array_equal(pictures(scene, "beta")[-1].losses, pictures(dragged, "beta")[-1].losses)
    others = [dragged, scene.replace(steps=6), scene.replace(start=(1, 0, 0))]
    assert len({sweep_key(other, 0) for other in [scene, *others]}) == 4


def test_what_can_be_swept():
    assert sweepable(scene_for("momentum"), 0) == {"beta": "β", "batch_size": "batch size"}
    assert sweepable(scene_for("gd", step_rule="exact"), 0) == {}
    assert pictures(scene_for("coordinate")) == []
    with pytest.raises(gdviz.InputError, match="beta"):
        pictures(scene_for("gd"), "beta")


def test_a_long_budget_is_capped():
    assert pictures(scene_for("gd", steps=10**6), size=2)[-1].steps == sweeps.MOST_STEPS


def test_it_can_be_cancelled():
    def cancel(_):
        raise Cancelled

    with watched_by(cancel), pytest.raises(Cancelled):
        pictures(scene_for("gd"))
