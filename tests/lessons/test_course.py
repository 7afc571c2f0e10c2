"""What holds for every built-in lesson."""

import importlib
import re

import pytest

from gdviz.common.paths import resource
from gdviz.data.builtin import BUILTIN_DATASETS
from gdviz.files.lessons import lesson_paths
from gdviz.files.scene_file import read_deck
from gdviz.scene.edits import built_in_name
from gdviz.scene.overlays import overlay_objection
from gdviz.scene.problems import Fit
from tests.lessons.claims import CLAIMED, scenes_of

each_lesson = pytest.mark.parametrize("lesson", lesson_paths())


def test_the_course_opens_with_the_two_core_lessons():
    names = list(lesson_paths())
    assert names[:2] == ["linear-regression", "logistic-regression"]
    assert len(names) == len(list(resource("lessons").iterdir()))


@each_lesson
def test_every_scene_has_a_test_of_its_claim(lesson):
    importlib.import_module(f"tests.lessons.test_{lesson.replace('-', '_')}")
    claimed = sorted(title for name, title in CLAIMED if name == lesson)
    assert claimed == sorted(scene.title for scene in scenes_of(lesson))


@each_lesson
def test_a_lesson_is_short_and_says_what_it_is_about(lesson):
    deck = read_deck(lesson_paths()[lesson])
    assert deck.title
    assert 0 < len(deck.about) <= 100
    assert 3 <= len(deck.scenes) <= 8


@each_lesson
def test_notes_are_a_few_sentences_and_something_to_try(lesson):
    for scene in scenes_of(lesson):
        point, _, attempt = scene.notes.partition("\n\n")
        assert len(re.findall(r"\.(?: |$)", point)) in (1, 2, 3), scene.title
        assert scene.goal or attempt.startswith("**Try:** "), scene.title
        assert point.count("$") % 2 == attempt.count("$") % 2 == 0, scene.title


@each_lesson
def test_a_scene_plays_in_a_few_seconds_with_overlays_that_apply(lesson):
    for scene in scenes_of(lesson):
        assert 4 <= scene.steps / scene.view.speed <= 10, scene.title
        assert scene.view.playhead <= scene.steps, scene.title
        assert not any(overlay_objection(scene, name) for name in scene.view.overlays), scene.title


@each_lesson
def test_generated_data_matches_its_recipe(lesson):
    for scene in scenes_of(lesson):
        if isinstance(scene.problem, Fit) and scene.problem.generator:
            assert scene.problem.data == scene.problem.generator.generate(), scene.title


def test_real_data_is_unchanged_and_keeps_its_credit():
    for scene in scenes_of("feature-scaling"):
        data = scene.problem.data
        assert data.source == BUILTIN_DATASETS[built_in_name(data)].credit


@pytest.mark.parametrize(
    ("lesson", "reduction", "letter"),
    [("linear-regression", "sum", "J"), ("logistic-regression", "mean", "L")],
)
def test_the_core_lessons_penalise_every_weight_and_keep_one_notation(lesson, reduction, letter):
    for scene in scenes_of(lesson):
        assert scene.problem.penalize_intercept
        assert (scene.problem.reduction, scene.view.letter) == (reduction, letter)


@each_lesson
def test_a_lesson_has_one_cover_and_ends_with_a_challenge(lesson):
    scenes = scenes_of(lesson)
    assert sum(scene.view.cover for scene in scenes) == 1
    assert scenes[-1].goal
