"""Steps a second through `gdviz.run`, with every loss recorded."""

import numpy as np

import gdviz
from gdviz.objectives.losses import LOSSES
from gdviz.solvers.contract import SOLVERS
from tests.benchmarks.rows import Row, benchmark, clouds, noisy_line, seconds


def rate(scene, repeats=5):
    def work():
        assert len(gdviz.run(scene).runs[0].loss) == scene.steps + 1

    return scene.steps / seconds(work, repeats)


def textbook_descent(x, y, step_size, steps):
    """As lecture notes print it: a gradient function, a loss function and two lists."""

    def loss(w):
        return np.mean(np.log(1 + np.exp(-y * (x @ w))))

    def gradient(w):
        return -np.mean((y / (1 + np.exp(y * (x @ w))))[:, None] * x, axis=0)

    w = np.zeros(x.shape[1])
    path, losses = [w], [loss(w)]
    for _ in range(steps):
        w = w - step_size * gradient(w)
        path.append(w)
        losses.append(loss(w))
    return losses


@benchmark
def logistic(peers):
    for n, steps in ((100, 5000), (1000, 3000), (1300, 3000), (10_000, 500), (100_000, 100)):
        x, y = clouds(n)
        scene = gdviz.from_arrays(x, y, step_size=1e-3, steps=steps)
        design = np.column_stack([np.ones(n), x])
        plain = steps / seconds(lambda d=design, y=y, s=steps: textbook_descent(d, y, 1e-3, s))
        yield Row(f"Logistic GD, n = {n:,}", rate(scene), "steps/s", 2, "textbook", plain)


@benchmark
def least_squares(peers):
    orange = peers.orange("least squares")
    for n in (100, 1000, 10_000, 1_000_000):
        scene = gdviz.from_arrays(*noisy_line(n), step_size=1e-5, steps=100_000)
        peer = orange.get(str(n))
        measure = f"Least-squares GD, n = {n:,}"
        yield Row(measure, rate(scene, 3), "steps/s", 2 if peer else None, "Orange", peer)


@benchmark
def formula(peers):
    problem = gdviz.Function("(1-x)^2 + 100(y-x^2)^2")
    runs = (gdviz.Run(step_size=1e-4),)
    scene = gdviz.Scene(problem, start=(-1.2, 1), steps=20_000, runs=runs)
    yield Row("Typed formula (Rosenbrock)", rate(scene), "steps/s", 30_000)


@benchmark
def sweep(peers):
    ours, released = peers.ours_and_released("sweeps")
    for (name, took), target in zip(ours.items(), (50, 5), strict=True):
        measure = f"A finished 64 × 64 sweep of 100 steps: {name}"
        yield Row(measure, took, "ms", target, "released", released.get(name))


@benchmark
def each_solver(peers):
    for name in SOLVERS:
        ball = gdviz.Ball(1.0) if name == "frank_wolfe" else None
        settings = {"solver": name, "constraint": ball, "l2": 0.01, "steps": 1000, "tolerance": 0}
        scene = gdviz.from_arrays(*clouds(200), **settings)
        yield Row(f"`{name}`, logistic, n = 200", rate(scene, 3), "steps/s")


@benchmark
def each_loss(peers):
    for name in LOSSES:
        scene = gdviz.from_arrays(*clouds(10_000), loss=name, steps=500, tolerance=0)
        yield Row(f"GD, `{name}` loss, n = 10,000", rate(scene, 3), "steps/s")
