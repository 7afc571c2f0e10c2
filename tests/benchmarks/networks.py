"""Networks: their steps, retraining under a drag, playback, and the largest that are allowed."""

from functools import partial
from time import thread_time
from timeit import repeat

import numpy as np

import gdviz
from gdviz.data.builtin import BUILTIN_DATASETS
from gdviz.data.generators import Recipe
from gdviz.scene.edits import with_view
from tests.benchmarks.portable import PLOTS, drag
from tests.benchmarks.rows import Row, benchmark
from tests.benchmarks.window import frame_times, longest_pause, opened
from tests.ui.driver import wait


def spirals(hidden=(8, 8), steps=300, size=200):
    fit = gdviz.Fit(Recipe("spirals", size).generate(), model=gdviz.Network(hidden))
    return gdviz.Scene(fit, runs=(gdviz.Run("adam", step_size=0.02),), steps=steps, tolerance=0)


@benchmark
def network_steps(peers):
    x = np.random.default_rng(0).normal(size=(250, 2))
    for hidden in ((4, 2), (8, 8), (32, 32)):
        for batch in (10, 250):
            run, shape = gdviz.Run("gd", step_size=0.03, batch_size=batch), (2, *hidden, 1)
            y, name = np.sign(x[:, 0] * x[:, 1]), "-".join(map(str, shape))
            scene = gdviz.from_arrays(x, y, hidden=hidden, runs=(run,), steps=3000)
            theirs = peers.trainers(f"{name}:{batch}")
            took = min(repeat(partial(gdviz.run, scene), timer=thread_time, repeat=3, number=1))
            faster = max(theirs, key=theirs.get, default="")
            measure, target = f"Network {name}, batches of {batch}", 3 if theirs else None
            yield Row(measure, scene.steps / took, "steps/s", target, faster, theirs.get(faster))


@benchmark
def network_drag(peers):
    for hertz in (125, 500):
        found = drag("a point", hertz, spirals(), (*PLOTS, "network_view"))
        used = f"{found['processor ms']:.1f} ms of processor each"
        yield Row(
            f"Drag a point and retrain 2-8-8-1 at {hertz} Hz ({used})",
            found["rate"],
            "updates/s",
            20,
        )


@benchmark
def network_frame(peers):
    with opened(spirals(steps=6000)) as user:
        times, shown = frame_times(user, 100), []
        user.document.set_view(speed=1200)
        user.window.scheduler.framed.connect(lambda frame: shown.append(frame.time))
        user.settle().player.play()
        wait(3000)
    yield Row("Network's playback frame, 95th percentile", np.quantile(times, 0.95), "ms", 16.7)
    yield Row(
        "Network's frames shown, at 1,200 epochs a second", len(set(shown)) / 3, "frames/s", 60
    )


@benchmark
def network_pause(peers):
    import resource  # which Windows lacks

    digits = gdviz.Fit(BUILTIN_DATASETS["digits"].load(), "softmax", l2=1e-4, standardize=True)
    largest = digits.replace(model=gdviz.Network((64, 64, 16), "relu"), test_fraction=0.2)
    runs = (gdviz.Run("adam", batch_size=32),)
    loads = {
        "softmax on the digits": gdviz.Scene(digits, runs=runs),
        "8 layers of 32": with_view(spirals((32,) * 8), measure="sharpness"),
        "9,530 weights, 100,000 steps": gdviz.Scene(largest, runs=runs, steps=100_000, tolerance=0),
    }
    for name, scene in loads.items():
        with opened(spirals(steps=1), (1280, 720)) as user:
            before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            took = longest_pause(user, lambda u=user, s=scene: u.document.edit(lambda _: s))
            frame = np.median(frame_times(user, 20, 30))
        yield Row(f"Longest pause: {name}", took, "ms", 50)
        yield Row(f"Playback frame: {name}", frame, "ms")
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024 - before
    yield Row(f"Growth of peak memory: {name}", grown, "MB")
