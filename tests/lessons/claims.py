"""Ties a test to the scene of a built-in lesson whose notes it checks."""

import functools

import numpy as np

import gdviz
from gdviz.engine.descent import Descent
from gdviz.engine.goal import standing
from gdviz.engine.measures import measured
from gdviz.engine.plan import RunPlan
from gdviz.objectives.gallery import quadratic_formula
from gdviz.scene import edits
from gdviz.scene.kept import kept_sliders
from gdviz.scene.layout import shown_panes

CLAIMED = set()

scenes_of = functools.cache(gdviz.load)


def claims_of(lesson):
    """`@claim(title)` makes a test of a function that takes that scene, played."""

    def claim(title):
        CLAIMED.add((lesson, title))

        def as_test(check):
            def test():
                (scene,) = (scene for scene in scenes_of(lesson) if scene.title == title)
                check(Played(scene))

            return test

        return as_test

    return claim


class Played:
    """A scene's result, and the changes that a presenter can make with the controls it keeps."""

    def __init__(self, scene):
        result = gdviz.run(scene)
        self.scene, self.analysis, self.runs = scene, result.analysis, result.runs
        self.run = self.runs[scene.selected]
        self.objective = self.analysis.objective

    def with_run(self, index, **changes):
        sliders = kept_sliders(self.scene, [run.step_size for run in self.runs])
        assert set(changes) <= {slider.setting for slider in sliders if slider.run == index}
        return Played(edits.with_run(self.scene, index, **changes))

    def with_solver(self, index, solver):
        assert "runs" in self.scene.view.controls
        return Played(edits.with_solver(self.scene, index, solver))

    def with_model(self, **changes):
        controls = {"loss" if name == "huber_delta" else name for name in changes}
        assert controls <= set(self.scene.view.controls)
        return Played(edits.with_problem(self.scene, **changes))

    def with_network(self, **changes):
        return self.with_model(model=self.scene.fit.network.replace(**changes))

    def with_radius(self, radius):
        return self.with_model(constraint=self.scene.problem.constraint.replace(radius=radius))

    def with_bowl(self, condition, degrees):
        assert "data" in self.scene.view.controls
        assert self.scene.problem.quadratic
        return Played(edits.with_formula(self.scene, quadratic_formula(condition, degrees)))

    def with_points(self, data):
        assert "data" in shown_panes(self.scene)
        return Played(edits.with_points(self.scene, data))

    def with_start(self, *start):
        assert "surface" in shown_panes(self.scene)
        return Played(self.scene.replace(start=tuple(map(float, start))))

    def reseeded(self, by):
        return Played(self.scene.replace(seed=self.scene.seed + by))

    @property
    def met(self):
        """Whether a run meets the scene's goal."""
        plans = (RunPlan(self.scene, run, self.analysis) for run in self.scene.runs)
        return standing(self.scene, [Descent(plan).finish() for plan in plans]).time is not None

    @property
    def data(self):
        return self.scene.problem.data

    @property
    def condition(self):
        return self.analysis.L / self.analysis.mu

    def gap(self, index=0):
        return self.runs[index].loss - self.analysis.infimum

    def floor(self, index=0):
        """The mean gap over the run's second half."""
        gap = self.gap(index)
        return gap[len(gap) // 2 :].mean()

    def distance(self, index=0):
        return measured("distance", self.analysis, self.runs[index].w)

    def angle(self, index=0):
        """From the max-margin direction, in degrees."""
        return measured("angle", self.analysis, self.runs[index].w)

    def margins(self, w):
        return self.objective.train.signed @ w

    def mistakes(self, w):
        return int((self.margins(w) <= 0).sum())

    def held_out_loss(self, w):
        rows, loss = self.objective.train.test, self.scene.problem.loss
        scores = w @ rows.x.T
        each = (
            (scores - rows.y) ** 2 / 2 if loss == "squared" else np.logaddexp(0, -rows.y * scores)
        )
        return each.mean(axis=-1)

    def held_out_accuracy(self, w):
        return (w @ self.objective.train.test.signed.T > 0).mean(axis=-1)


def sign_changes(values):
    return int((values[1:] * values[:-1] < 0).sum())


def first(condition):
    """The first step at which it holds."""
    return int(np.flatnonzero(condition)[0])
