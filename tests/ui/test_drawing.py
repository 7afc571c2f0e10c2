"""The geometry of drawing, and that what is on screen is where it should be."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

import gdviz
from gdviz.pictures.geometry import segments, thinned
from gdviz.scene.edits import with_view
from gdviz.scene.first import welcome_scene
from gdviz.ui.drawing.crowd import Pieces
from gdviz.ui.drawing.lettering import Lettering
from gdviz.ui.style.theme import LIGHT


def color_at(user, view, point):
    return user.view(view).grab().toImage().pixelColor(user.spot(view, point)).name()


def test_a_segment_to_a_diverged_point_is_cut_along_its_own_direction():
    [[x1, y1, x2, y2]] = segments(np.array([[10.0, 20.0], [3e150, -1e150], [np.inf, 0]]))
    assert (x1, y1) == (10, 20) and x2 < 1e5 and (y2 - y1) / (x2 - x1) == pytest.approx(-1 / 3)


def test_thinning_keeps_the_ends_of_every_piece():
    piece = np.column_stack([np.linspace(0, 5, 50), np.zeros(50)])
    kept = thinned(np.vstack([piece, [[np.nan] * 2], piece + 100]), 2.0)
    assert len(kept) < 12 and {0, 5, 100, 105} <= set(kept[:, 0])


def test_a_long_line_is_hidden_only_by_a_box_that_it_crosses():
    diagonal = Pieces(np.array([[0.0, 0, 1000, 500]]))
    centres = np.array([(630, 317), (630, 338), (1040, 512)])
    assert (diagonal.hidden_by(centres, 30, 7) > 0).tolist() == [True, False, False]


def test_each_head_and_boundary_is_drawn_at_the_playhead_in_its_runs_colour(user):
    theme = user.window.context.theme
    user.document.seek(3)
    user.settle()
    for index, run in enumerate(gdviz.run(user.scene).runs):
        assert color_at(user, "surface_view", run.w[3]) == theme.runs[index]
    w = gdviz.run(user.scene).runs[0].w[3]
    on_boundary = np.array([-w[1], w[0]]) * 2.6 / np.abs(w).max()
    drawn = QColor(color_at(user, "data_view", on_boundary)).getRgb()
    np.testing.assert_allclose(drawn, QColor(theme.runs[0]).getRgb(), atol=40)


def test_scrubbing_back_leaves_no_trace_of_the_future(user):
    def picture(time):
        user.document.seek(time)
        return user.settle().view("surface_view").grab().toImage()

    first = picture(4)
    assert picture(60) != first and picture(4) == first


def test_a_users_names_are_drawn_as_text(open_scenes):
    names = {"features": ["<b>a</b>", "x & y"], "title": "<i>t</i>"}
    user = open_scenes(gdviz.from_arrays([[0, 1], [1, 0]], [1, -1], **names))
    assert user.view("data_view").getAxis("bottom").label.toPlainText().strip() == "<b>a</b>"
    assert user.window.top_bar.title.text == "<i>t</i>"


@pytest.mark.parametrize("scale", [1e-150, 1e150])
def test_extreme_data_is_framed_and_drawn(open_scenes, scale):
    x = np.array([[1, 2], [3, -1], [-2, 0.5]]) * scale
    user = open_scenes(with_view(gdviz.from_arrays(x, [1, -1, 1]), playhead=5))
    assert color_at(user, "data_view", x[0]) == user.window.context.theme.positive


def test_a_deeply_nested_formula_does_not_hold_up_the_typesetter(open_scenes):
    formula = "sqrt(1+1/(" * 9 + "x" + "))" * 9
    user = open_scenes(
        welcome_scene().replace(problem=gdviz.Function(formula), start=[1], runs=[gdviz.Run()])
    )
    assert user.window.context.typesetter.refused(user.window.card_grid.surface.formula.latex)


def test_a_drag_ends_on_the_picture_that_a_fresh_window_shows(user, open_scenes):
    user.document.seek(40)
    x = user.scene.problem.data.x[0]
    user.settle().drag("data_view", x, x + 0.3, x + 0.6)
    user.document.set_view(surface_x=(-4, 4), surface_y=(-3, 3))
    dragged = user.settle().view("surface_view").grab().toImage()
    fresh = open_scenes(with_view(user.scene, playhead=40))
    assert fresh.view("surface_view").grab().toImage() == dragged


def test_a_network_of_three_classes_is_drawn_and_edited(open_scenes):
    data = gdviz.Dataset([[0, 2], [2, -1], [-2, -1], [0, 0]], [0, 1, 2, 2])
    user = open_scenes(gdviz.Scene(gdviz.Fit(data, "softmax", model=gdviz.Network((4,))), steps=20))
    assert [color_at(user, "data_view", x) for x in data.x[:3]] == [*LIGHT.classes[:3]]
    user.view("data_view").editor.flip(3)
    user.settle().drag("data_view", (-2, -1), (-1.5, -1), (-1, -1))
    assert user.scene.fit.data.y.tolist() == [0, 1, 2, 0] and user.scene.fit.data.x[2, 0] > -1.1


def test_labels_hold_still_in_playback_and_never_overlap(user, monkeypatch):
    written, write = [], Lettering._write

    def record(self, box, text, *rest):
        written.append((text, QRectF(box)))
        write(self, box, text, *rest)

    monkeypatch.setattr(Lettering, "_write", record)
    view, pictures = user.view("surface_view"), []
    view.viewport().repaint()  # so that the captions are in a layer, and are not written again
    for time in range(0, 40, 3):
        written.clear()
        view.present(replace(user.frame, time=time, partway=0.5))
        view.viewport().repaint()
        pictures.append(dict(written))
    assert {"start", "best fit", "GD"} <= pictures[0].keys()
    for picture in pictures:
        assert picture == pictures[0]
    assert not any(a.intersects(b) for a, b in combinations(pictures[0].values(), 2))
