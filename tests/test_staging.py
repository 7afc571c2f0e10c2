"""Layouts, kept controls and the splitting of notes."""

from itertools import combinations

import numpy as np
import pytest

from gdviz import Function, Run, Scene
from gdviz.files.scene_file import decode_deck, encode_deck
from gdviz.scene.edits import with_view
from gdviz.scene.first import welcome_scene
from gdviz.scene.kept import kept_choices, kept_controls, kept_sliders, with_kept
from gdviz.scene.layout import PANES, places, shown_panes, with_pane
from gdviz.scene.network_edits import with_network
from gdviz.scene.notes import run_mentions, split_maths, title_pieces
from gdviz.scene.scene import Deck
from gdviz.scene.view import CONTROL_NAMES

BOWL = Scene(Function("x^2 + 3y^2"))


@pytest.mark.parametrize("staged", [False, True])
def test_every_layout_tiles_the_room_and_the_large_view_has_half_of_it(staged):
    network = with_network(welcome_scene())
    x, y = np.random.default_rng(0).random((2, 500))
    for panes in (chosen for count in range(1, 6) for chosen in combinations(PANES, count)):
        for large in (None, *panes):
            found = places(with_view(network, panes=panes, large=large), staged=staged)
            assert set(found) == set(panes)
            covers = sum(
                (left < x) & (x < left + width) & (top < y) & (y < top + height)
                for left, top, width, height in found.values()
            )
            assert (covers == 1).all()
            assert not large or found[large].width * found[large].height >= 0.5


def test_views_that_a_problem_lacks_are_passed_over_and_one_always_shows():
    usual = ("surface", "convergence", "explain")
    assert shown_panes(with_view(BOWL, panes=("data",), maximized="network")) == usual
    alone = with_view(BOWL, panes=("surface", "explain"), maximized="convergence")
    assert shown_panes(alone) == shown_panes(with_pane(alone, "convergence", False))
    assert shown_panes(with_pane(alone, "surface", True)) == ("surface", "convergence")


def test_a_layout_is_saved():
    scene = with_view(welcome_scene(), panes=("data", "surface"), large="data")
    assert places(decode_deck(encode_deck(Deck((scene,)))).scenes[0]) == places(scene)


def test_a_scene_keeps_each_step_size_until_it_is_told_otherwise():
    scene = BOWL.replace(runs=(Run("gd", step_size=0.004), Run("momentum")))
    first, second = kept_sliders(scene, [0.004, 0.04])
    assert (first.value, second.value) == (0.004, 0.04) and first.span == second.span
    assert second.put(scene, 0.1).runs[1].step_size == 0.1
    assert [s.symbol for s in kept_sliders(with_kept(scene, "runs", True), [1, 1])] == [*"ααβ"]
    assert kept_controls(with_kept(scene, "step", False)) == ()


@pytest.mark.parametrize("scene", [welcome_scene(), with_network(welcome_scene())])
def test_each_kept_control_changes_its_own_value(scene):
    scene, steps = with_view(scene, controls=tuple(CONTROL_NAMES)), [1.0] * len(scene.runs)
    for slider in kept_sliders(scene, steps):
        value = slider.span.value(310)
        after = {s.name: s.value for s in kept_sliders(slider.put(scene, value), steps)}
        assert after[slider.name] == value != slider.value
    for choice in kept_choices(scene):
        value = next(option for option in choice.options if option != choice.value)
        after = {c.name: c.value for c in kept_choices(choice.put(scene, value))}
        assert after[choice.name] == value


def test_brackets_mark_maths_as_dollars_do():
    found = split_maths(r"\( f(x) \) and \[ \left[ a \right] \], not \\(this\\) or \(open")[1]
    assert [(m.latex, m.display) for m in found] == [
        ("f(x)", False),
        (r"\displaystyle \left[ a \right]", True),
    ]
    before, maths, after = title_pieces(r"*Why* \(1/L\) costs $5")
    assert (before, maths.latex, after) == ("*Why* ", "1/L", " costs $5")


def test_only_a_name_that_means_one_run_is_a_mention():
    runs = Run("gd"), Run("momentum"), Run("adam", label="Right"), Run("adam", label="C++")
    text = "Gradient descent, momentum, GDP, the right one, Right, Adam, C++ and Momentum-like"
    found = [(text[a:b], run) for a, b, run in run_mentions(text, BOWL.replace(runs=runs))]
    assert found == [("Gradient descent", 0), ("momentum", 1), ("Right", 2), ("C++", 3)]
    twins = BOWL.replace(runs=(Run("gd", step_size=0.1), Run("gd", step_size=0.2)))
    assert [m.run for m in run_mentions("GD is slow, but not GD α = 0.2.", twins)] == [1]
