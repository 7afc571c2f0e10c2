"""Making a six-scene lesson into a web page, and playing it in Chromium."""

import shutil
import tempfile
from pathlib import Path

import numpy as np

from gdviz.cli import main
from tests.benchmarks.rows import Row, benchmark, seconds

# The milliseconds that each frame of each scene takes to draw, painting included.
# The best of five passes counts, since the browser shares its cores.
DRAW_ALL = """() => players.flatMap((player) => player.frames.map((_, place) => {
    const began = performance.now();
    player.goTo(place);
    for (const view of player.views) view.context?.getImageData(0, 0, 1, 1);
    return performance.now() - began;
}))"""


@benchmark
def page(peers):
    from playwright.sync_api import sync_playwright

    from tests.web.conftest import FLAGS

    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "lesson.html")
        took = seconds(lambda: main(["export", "momentum", str(out)]), 1)
        yield Row("The momentum lesson as a web page: to make", took, "s", 20)
        yield Row("The same page: its size", out.stat().st_size / 1e6, "MB", 3)
        if chromium := shutil.which("chromium"):
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
                tab = browser.new_page(viewport={"width": 1280, "height": 900})
                tab.goto(out.as_uri())
                tab.wait_for_selector(".loaded")
                slow = np.percentile(np.min([tab.evaluate(DRAW_ALL) for _ in range(5)], 0), 95)
            yield Row(
                "The same page: a frame with no GPU, best of 5, 95th percentile",
                slow,
                "ms",
                1000 / 60,
            )
