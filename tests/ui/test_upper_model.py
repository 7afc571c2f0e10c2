"""The parabola over a step, at the edge of what a float holds."""

import gdviz


def test_a_slope_whose_square_overflows_is_drawn_without_a_fault(open_scenes):
    view = gdviz.View(overlays=("upper_model",))
    runs = (gdviz.Run(step_size=1e-201),)
    scene = gdviz.Scene(gdviz.Function("1e200 x^2"), start=(1,), steps=3, runs=runs, view=view)
    user = open_scenes(scene).settle()
    plot = user.view("surface_view")
    with_model = plot.grab().toImage()
    user.document.set_view(overlays=())
    user.settle()
    assert plot.grab().toImage() != with_model
