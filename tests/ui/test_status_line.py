import gdviz


def test_every_diverging_run_is_named_whether_or_not_it_is_selected(open_scenes):
    runs = tuple(gdviz.Run(step_size=alpha) for alpha in (0.9, 1.0, 1.1))
    user = open_scenes(gdviz.from_arrays([1, 2], [1.0, 2.5], intercept=False, runs=runs, steps=20))
    assert user.window.status.outcome.text().count("diverging (safe below α = 0.8)") == 3
