"""Whatever a user does, nothing raises, the picture is true, undo is exact and nothing leaks."""

import pytest

from tests.ui.monkey import Monkey


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_session(user, seed, tmp_path):
    monkey = Monkey(user, seed, tmp_path)
    everywhere, in_window = monkey.widget_count()
    for _ in range(250):
        monkey.act()
    monkey.compare()
    everywhere_after, in_window_after = monkey.widget_count()
    assert everywhere_after - in_window_after <= everywhere - in_window
    assert in_window_after < in_window + 200  # views that are built when first shown
