"""What a slide shows of a step."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

import gdviz
from gdviz.scene.edits import with_view
from gdviz.ui.export import Figure, export_scene
from gdviz.ui.style.theme import LIGHT


@pytest.mark.parametrize(("large", "brief"), [("surface", True), ("explain", False), (None, False)])
def test_a_step_is_a_short_table_beside_an_enlarged_view(qapp, tmp_path, large, brief):
    run = gdviz.Run("momentum", step_size=0.1, beta=0.5)
    scene = gdviz.Scene(gdviz.Function("x^2 + 5y^2"), start=(-4, 1), steps=9, runs=(run,))
    export_scene(with_view(scene, large=large, playhead=2), path := tmp_path / "a.svg", Figure())
    texts = {text.strip() for text in ElementTree.parse(path).getroot().itertext()}
    assert ({"now", "carried", "downhill", "next"} <= texts) == brief


BOWL = gdviz.Scene(
    gdviz.Function("x^2 + 5y^2"), start=(-4, 1), steps=9, runs=(gdviz.Run("gd", step_size=0.3),)
)


@pytest.mark.parametrize(
    ("step", "hidden", "told"),
    [(2, False, False), (9, False, True), (2, True, False), (9, True, False)],
)
def test_a_still_has_the_verdict_only_at_an_end_that_is_not_hidden(
    qapp, tmp_path, step, hidden, told
):
    export_scene(with_view(BOWL, hide_future=hidden), path := tmp_path / "a.svg", Figure(step=step))
    assert ("Diverg" in path.read_text(encoding="utf-8")) == told


@pytest.mark.parametrize("hidden", [False, True])
def test_a_film_has_the_verdict_in_its_last_frame_alone(qapp, tmp_path, hidden):
    figure = Figure(size=(640, 360), scale=1.0, frames=4)
    export_scene(with_view(BOWL, hide_future=hidden), path := tmp_path / "a.gif", figure)
    with Image.open(path) as film:
        frames = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(film)]
    shares = [(frame == ImageColor.getrgb(LIGHT.bad)).all(axis=2).mean() for frame in frames]
    assert [share > 0.01 for share in shares] == [False, False, False, True]
