"""What a slide shows of a step."""

from xml.etree import ElementTree

import pytest

import gdviz
from gdviz.scene.edits import with_view
from gdviz.ui.export import Figure, export_scene


@pytest.mark.parametrize(("large", "brief"), [("surface", True), ("explain", False), (None, False)])
def test_a_step_is_a_short_table_beside_an_enlarged_view(qapp, tmp_path, large, brief):
    run = gdviz.Run("momentum", step_size=0.1, beta=0.5)
    scene = gdviz.Scene(gdviz.Function("x^2 + 5y^2"), start=(-4, 1), steps=9, runs=(run,))
    export_scene(with_view(scene, large=large, playhead=2), path := tmp_path / "a.svg", Figure())
    texts = {text.strip() for text in ElementTree.parse(path).getroot().itertext()}
    assert ({"now", "carried", "downhill", "next"} <= texts) == brief
