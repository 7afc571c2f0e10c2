"""Reading a table, and writing an animation."""

import tempfile
from pathlib import Path

import numpy as np

from gdviz.files.tables import Selection, read_table, select
from gdviz.scene.first import welcome_scene
from tests.benchmarks.rows import Row, benchmark, clouds, seconds


def write_table(folder, rows):
    path = Path(folder, "table.csv")
    np.savetxt(path, np.column_stack(clouds(rows)), "%.6g", ",", header="a,b,y", comments="")
    return path


@benchmark
def table(peers):
    with tempfile.TemporaryDirectory() as folder:
        path = write_table(folder, 1_000_000)
        readers = (
            lambda: np.loadtxt(path, delimiter=",", skiprows=1),
            lambda: select(read_table(path), Selection("y", ("a", "b"))),
        )
        # In turns, and the best of each: a busy machine interrupts the longer one more often.
        plain, ours = np.min([[seconds(read, 1) for read in readers] for _ in range(5)], axis=0)
    yield Row("Open a table of 1,000,000 × 3", ours, "s", 1 / 3, "`np.loadtxt`", plain)


@benchmark
def gif(peers):
    from gdviz.cli import main
    from gdviz.files.scene_file import write_deck
    from gdviz.scene.edits import with_view
    from gdviz.scene.scene import Deck

    with tempfile.TemporaryDirectory() as folder:
        file, scene = Path(folder, "race.gdviz"), welcome_scene().replace(steps=149, tolerance=0)
        write_deck(file, Deck((with_view(scene, speed=10),)))
        took = seconds(lambda: main(["export", str(file), str(file.with_suffix(".gif"))]), 1)
    yield Row("Export 150 frames at 720p as GIF", took, "s", 5)
