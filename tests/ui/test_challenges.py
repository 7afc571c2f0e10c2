"""Each built-in challenge can be met, on its web page and with the sliders of the stage."""

import pytest

from gdviz.analysis.facts import Analysis
from gdviz.engine.plan import RunPlan
from gdviz.files.lessons import lesson_paths
from gdviz.files.web.dials import Dials
from gdviz.files.web.recording import FULL
from gdviz.scene.kept import kept_choices, kept_sliders
from tests.lessons.claims import Played, scenes_of


def wins_on_the_page(scene):
    """For each setting that meets the goal, the values that it changes, by their control's name."""
    analysis = Analysis(scene.problem.objective())
    plans = [RunPlan(scene, run, analysis) for run in scene.runs]
    dials = Dials(scene, plans, FULL.variants, FULL.work)
    for setting in dials.settings():
        if (varied := dials.scene_at(setting)) and Played(varied).met:
            yield {dial.name: value for dial, value in dials.moved(setting)}


def met_on_the_stage(user, values):
    """With each slider at its nearest position to the value."""
    user.press("Shift+R")
    strip = user.settle().view("kept")
    sliders = kept_sliders(user.scene, [1.0] * len(user.scene.runs))
    for dial, kept in zip(strip.dials, sliders, strict=True):
        if kept.name in values:
            dial.slider.setValue(dial.number.span.position(values[kept.name]))
    for choice, kept in zip(strip.choices, kept_choices(user.scene), strict=True):
        if kept.name in values:
            choice.setCurrentIndex(list(kept.options).index(values[kept.name]))
    user.settle().press("End")
    return "✓" in user.settle().window.notes.goal.text()


@pytest.mark.parametrize("lesson", lesson_paths())
def test_a_challenge_is_not_met_until_its_controls_are_moved(open_scenes, lesson):
    scene = scenes_of(lesson)[-1]
    user = open_scenes(scene)
    user.press("F5")
    assert not met_on_the_stage(user, {})
    assert any(met_on_the_stage(user, values) for values in wins_on_the_page(scene))
