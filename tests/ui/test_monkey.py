"""Whatever a user does, nothing raises, the picture is true, undo is exact and nothing leaks."""

import pytest

from tests.ui.monkey import Monkey


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_session(user, seed, tmp_path):
    monkey = Monkey(user, seed, tmp_path)
    before = monkey.widget_count()
    for _ in range(250):
        monkey.act()
    monkey.compare()
    assert monkey.widget_count() <= before + 10  # Qt makes a few when they are first needed
