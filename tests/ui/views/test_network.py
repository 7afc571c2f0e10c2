"""The network view, used with the mouse."""

from pathlib import Path

import numpy as np
import pytest

import gdviz
from gdviz.data.builtin import BUILTIN_DATASETS
from gdviz.data.generators import Recipe
from gdviz.files.scene_file import decode_deck
from gdviz.pictures.diagram import Sheet
from gdviz.pictures.network.diagram import NetworkPicture
from gdviz.pictures.network.layout import along
from gdviz.pictures.network.working import WorkingPicture
from gdviz.pictures.picture import UNIT, Page
from gdviz.pictures.scores import ScoresPicture
from gdviz.pictures.shapes import Links, Text, Tiles
from gdviz.scene.edits import with_view
from tests.pictures.test_pictures import frames, shapes

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def network(hidden=(3, 2), data=None, loss="logistic", **settings):
    data = data or Recipe("xor", 16).generate()
    fit = gdviz.Fit(data, loss, model=gdviz.Network(hidden) if hidden else gdviz.Linear())
    return gdviz.Scene(fit, runs=(gdviz.Run("gd", step_size=0.3),), **{"steps": 20} | settings)


def drawn(picture, scene, kind, time=5, size=(800, 500)):
    return shapes(picture().draw(frames(scene, time)[0], Page(UNIT, size)), kind)


def click(user, pixels):
    user.click("network_view", user.view("network_view").sheet.at(pixels))
    user.settle()


def test_the_buttons_change_units_and_layers_and_can_be_undone(open_scenes):
    user = open_scenes(network())
    for wanted, hidden in (((2, 1), (3, 3)), ((1, -1), (2, 3)), ((None, 1), (2, 3, 3))):
        buttons = [
            b for heading in user.view("network_view").places.headings for b in heading.buttons
        ]
        click(user, (next(b.x for b in buttons if b[1:] == wanted), 10))
        assert user.scene.fit.network.hidden == hidden
    user.press("Ctrl+Z")
    assert user.scene.fit.network.hidden == (2, 3)


def test_a_point_and_an_edge_are_followed_until_a_click_elsewhere(open_scenes):
    user = open_scenes(network())
    assert user.view("scores_view").isVisible()
    user.click("data_view", user.scene.fit.data.x[5])
    starts, ends = user.settle().view("network_view").places.curves[2]
    click(user, along(starts, ends)[5, 40])  # from unit 1.3 to unit 2.2
    assert (user.scene.view.example, user.scene.view.edge) == (5, 9 + 4 + 3)
    assert user.view("working_view").isVisible()
    click(user, (3, 40))
    assert user.view("scores_view").isVisible() and user.view("verdict").isVisible()


def test_pointing_at_a_unit_shows_it_on_the_data(open_scenes):
    user = open_scenes(network())
    view, before = user.view("network_view"), user.view("data_view").grab().toImage()
    user.point_at("network_view", view.sheet.at(view.places.columns[1].boxes[2, :2] + 5))
    assert user.settle().frame.unit == (1, 2)
    assert user.view("data_view").grab().toImage() != before


def test_a_tile_is_its_units_output_with_the_top_row_first():
    scene = network((1,), start=(0, 0, 1, 0, 1), steps=0)  # h = tanh(x₂)
    scene = with_view(scene, data_x=(-1, 1), data_y=(-2, 3))
    (tile,) = drawn(NetworkPicture, scene, Tiles, 0)[1].shades
    assert tile[:, 3] == pytest.approx((1 + np.tanh(np.linspace(3, -2, len(tile)))) / 2)


@pytest.mark.parametrize("edges", ["weights", "gradients"])
def test_edges_have_the_signs_and_the_order_of_size_of_what_they_show(edges):
    scene = with_view(network((3,)), network=edges)
    w = gdviz.run(scene).runs[0].w[5]
    values = (w if edges == "weights" else scene.problem.objective().gradient(w))[:9].reshape(3, 3)
    links = drawn(NetworkPicture, scene, Links)
    found = [
        (-end[1], -start[1], width * (1 if one.color.role == "plus" else -1))
        for one in links
        for start, end, width in zip(one.starts, one.ends, one.widths, strict=True)
        if end[0] < 0.6
    ]
    widths = np.array(sorted(found))[:, 2]
    assert (np.sign(widths) == np.sign(values[:, 1:].ravel())).all()
    assert (np.argsort(np.abs(widths)) == np.argsort(np.abs(values[:, 1:].ravel()))).all()


def test_softmax_on_the_digits_shows_each_class_its_weights_as_an_image():
    digits = BUILTIN_DATASETS["digits"].load()
    start = np.zeros((10, 65))
    start[7, 1 + 8 * 2 + 5] = 1
    few = digits.replace(x=digits.x[:12], y=digits.y[:12])
    scene = network((), few, "softmax", start=tuple(start.ravel()), steps=0)
    images = drawn(NetworkPicture, scene, Tiles, 0)[1].shades
    assert images.shape == (10, 8, 8) and np.argwhere(images != 0.5).tolist() == [[7, 2, 5]]


@pytest.mark.parametrize("hidden", [(1,), (16,), (64, 64), (8,) * 8])
@pytest.mark.parametrize("size", [(120, 90), (560, 330), (1800, 900)])
def test_every_box_is_on_the_page(hidden, size):
    scene = with_view(network(hidden, steps=1), example=0, edge=99_999)
    boxes = np.vstack([tiles.boxes for tiles in drawn(NetworkPicture, scene, Tiles, 1, size)])
    assert boxes.min() > -0.02 and boxes.max() < 1.02


def test_scores_count_the_predictions():
    scene = network()
    fit, w = scene.problem.objective(), gdviz.run(scene).runs[0].w[5]
    pairs = 2 * scene.fit.data.labels + fit.predict(w, scene.fit.data.x).argmax(axis=0)
    texts = [text.text for text in drawn(ScoresPicture, scene, Text)]
    assert texts[-4:] == [str(np.sum(pairs == cell)) for cell in range(4)]
    assert f"{np.isin(pairs, (0, 3)).mean():.1%}" in texts


def test_the_manual_shows_the_sums_of_its_scene(capsys):
    page = (Path(__file__).parents[3] / "docs/networks.md").read_text(encoding="utf-8")
    python, sums, file = (block.partition("\n")[2] for block in page.split("```")[1::2])
    (scene,) = decode_deck(file.encode()).scenes
    texts = [text.text for text in drawn(WorkingPicture, scene, Text, 0, (3000, 900))]
    assert [line for line in sums.splitlines() if line not in texts] == [], texts
    exec(python, {})
    assert capsys.readouterr().out == "Fits the data.\n"


def test_scores_are_numbered_as_their_classes_are():
    scene = with_view(network((), Recipe("blobs", 9).generate(), "softmax"), example=0)
    text = " ".join(line.text for line in drawn(WorkingPicture, scene, Text))
    assert "class 0" in text and "−log p₀" in text and "(x₁ → class 0)" in text


def test_a_click_on_a_digit_or_its_label_follows_it(open_scenes):
    user = open_scenes(network((4,), BUILTIN_DATASETS["digits"].load(), "softmax", steps=2))
    view = user.view("images_view")
    sheet = Sheet(Page(view.mapping.window, view.mapping.box[2:], 1.0))
    rows, boxes = view.picture.places(user.frame.results.objective.fit, sheet)
    for place, down in ((3, -20), (8, 9)):
        user.click("images_view", sheet.at(np.add(boxes[place, [0, 3]], (20, down))))
        assert user.settle().scene.view.example == rows[place]
        assert user.scene.fit.data.x[rows[place], user.scene.view.edge - 1] >= 15
