"""Verdicts name what happened, and their remedies cure it."""

import re

import numpy as np
import pytest

import gdviz
from gdviz.engine.descent import Descent
from gdviz.objectives.fit import FitObjective
from gdviz.objectives.losses import LOSSES
from gdviz.scene.edits import with_view
from gdviz.scene.goal import Goal
from gdviz.solvers.step_rules import STEP_RULES
from gdviz.theory.evidence import Evidence
from gdviz.theory.trials import TRIAL_STEPS, Trials
from gdviz.theory.verdict import judge
from tests.solvers.problems import BUILT_IN, data, trace_of

X, TARGETS = data("squared", count=40)
LABELS = data("logistic", count=40)
HOUSES = X * [500, 1] + [2000, 3]
SEPARABLE = X, np.sign(X @ [1, -2])
L = np.linalg.norm(np.column_stack([np.ones(40), X]), 2) ** 2 / 40


def fit(x=X, y=TARGETS, **settings):
    return gdviz.from_arrays(x, y, **settings)


def typed(formula, *start, steps=200, tolerance=1e-10, **run):
    settings = {"start": start, "steps": steps, "tolerance": tolerance}
    return gdviz.Scene(gdviz.Function(formula), runs=(gdviz.Run(**run),), **settings)


def verdict_on(scene):
    return gdviz.run(scene).runs[0].verdict


@pytest.mark.parametrize("step_size", [2.5 / L, 1e-3 / L])
def test_a_challenge_says_what_happened_and_not_how_to_mend_it(step_size):
    scene = fit(step_size=step_size, steps=20)
    told, posed = verdict_on(scene), verdict_on(scene.replace(goal=Goal("gap", below=1e-6)))
    assert told.remedies and "α" in told.text
    assert posed.headline == told.headline and posed.text
    assert not posed.remedies and "α" not in posed.text


def test_a_scene_that_calls_its_loss_L_does_not_call_the_smoothness_that():
    text = verdict_on(with_view(typed("x^2", 1, step_size=1.5, steps=9), letter="L")).text
    assert text.startswith("α = 1.5 is above the limit 1 (smoothness 2).")


def test_silver_steps_are_given_ten_times_the_steps_like_any_schedule():
    scene = fit(step_rule="silver", steps=1000, tolerance=0)
    evidence = Evidence(gdviz.run(scene).runs[0].trace)
    assert Trials(scene, 0, evidence, TRIAL_STEPS).longer.steps == 10_000


AUTO = "Automatic step"

# The scene, the verdict's kind, words that it must hold, and its remedies.
CASES = {
    "converged": (fit(), "converged", "reached the minimum"),
    "never allowed to stop": (fit(tolerance=0), "converged", "within 200 steps"),
    "cut short": (fit(steps=6), "converging", "a step", "More steps"),
    "Newton's widening swings": (
        typed("sqrt(1+x^2)", 1.05, steps=4, solver="newton"),
        *("diverging", "a line search does better", "Backtrack", "α = 0.1"),
    ),
    "just unstable": (fit(step_size=2.001 / L, steps=5), "diverging", "by 1.001", AUTO),
    "overflow": (fit(step_size=1e6), "diverging", f"2/L = {2 / L:.3g}", AUTO),
    "at the edge": (fit(step_size=2 / L), "oscillating", "exactly the limit 2/L", AUTO),
    "inside the edge": (fit(step_size=1.999 / L), "converging", "too large", AUTO, "More steps"),
    "momentum past 2/L": (
        fit(solver="momentum", step_size=3.5 / L),
        "converging",
        "",
        "More steps",
    ),
    "unstable momentum": (
        fit(solver="momentum", beta=0.5, step_size=3.1 / L),
        *("diverging", f"{3 / L:.3g}", AUTO),
    ),
    "unstable Nesterov": (
        fit(solver="nesterov", beta=0.5, step_size=1.6 / L),
        *("diverging", f"{1.5 / L:.3g}", AUTO, "No momentum"),
    ),
    "unstable shrink": (
        fit(shrink=0.5, step_size=1.6 / L, penalize_intercept=True),
        *("diverging", f"{1.5 / L:.3g}", "Automatic step"),
    ),
    "no error on the unstable axis": (typed("x^2 + 9y^2", 1, 0, step_size=0.4), "converged", ""),
    "unscaled, NaN": (
        fit(HOUSES, features=("area", "rooms"), step_size=0.01),
        *("diverging", "unscaled: “area”", "Standardise", AUTO),
    ),
    "unscaled, slow": (fit(HOUSES), "stalled", "unscaled", "Standardise"),
    "unscaled, logistic": (
        fit(LABELS[0] * [500, 1], LABELS[1], step_size=0.1),
        *("oscillating", "unscaled", "Standardise", AUTO),
    ),
    "tiny step": (fit(step_size=1e-8), "stalled", "too small", AUTO),
    "narrow valley": (typed("x^2 + 900y^2", 1, 1), "converging", "κ = 900", "More steps"),
    "logistic bounces": (
        fit(*LABELS, step_size=100),
        *("oscillating", "too large", AUTO, "Decay the step"),
    ),
    "noise": (
        fit(solver="sgd", steps=2000),
        "noise_floor",
        "pulls its own way",
        "Decay the step",
        "α = 0.007",
    ),
    "fading noise": (
        fit(solver="sgd", steps=2000, step_size=0.2, step_rule="inverse_sqrt"),
        *("converging", "hovers lower"),
    ),
    "LMS blows up": (fit(solver="sgd", step_size=1.2), "diverging", "grown", "Automatic step"),
    "kink": (typed("|x|", 1, step_size=0.3), "oscillating", "kink", "Decay the step", AUTO),
    "L1 subgradient": (fit(l1=1.5), "oscillating", "subgradient", "Use ISTA", "α = 0.08"),
    "shrink": (fit(shrink=0.1, step_size=0.5), "converged", "L2 = 0.2,"),
    "shrink and decay": (fit(shrink=0.1, step_rule="inverse"), "stalled", "keeps changing"),
    "separable": (fit(*SEPARABLE), "no_minimizer", "toward 0", "Add L2"),
    "quasi-separable": (
        fit([[0], [0], [1], [-1]], [1, -1, 1, -1]),
        *("no_minimizer", f"toward {np.log(2) / 2:.3g}", "Add L2"),
    ),
    "one class": (
        fit(X, np.ones(40), l2=0.1),
        "no_minimizer",
        "one class",
        "Add L2, intercept too",
    ),
    "many minimisers": (fit(X[:, [0, 0]]), "converged", "“x₁” and “x₂” are collinear"),
    "no points": (fit(np.empty((0, 2)), []), "stalled", "No points"),
    "no steps": (fit(steps=0), "stalled", "No steps", "More steps"),
    "perceptron, done": (fit(*SEPARABLE, solver="perceptron", steps=5000), "converged", "own side"),
    "perceptron, never": (fit(*LABELS, solver="perceptron"), "noise_floor", "No boundary"),
    "Newton overshoots": (
        fit(*LABELS, solver="newton", start=(5, -5, 5)),
        *("stalled", "too far", "Backtrack", "α = 0.1"),
    ),
    "saddle": (typed("x^2 - y^2", 1, 0, step_size=0.1), "saddle", "curvature −2"),
    "saddle, not stopped": (typed("x^2-y^2", 1, 0, step_size=0.1, tolerance=0), "saddle", ""),
    "peak": (typed("cos(x)", 0), "saddle", "peak"),
    "inflection": (typed("x^3", 0), "stalled", "flat ground"),
    "local minimum": (
        typed("(x^2-1)^2 + 0.3x", 1.7, step_size=0.05),
        "converged",
        "lowest value known is",
    ),
    "plateau": (typed("1 - exp(-x^2)", 4.5, step_size=0.1), "stalled", "2,000 steps would"),
    "asymptote": (typed("exp(-x)", 0), "no_minimizer", "No minimum"),
    "bottomless": (typed("x^3", -1, step_size=0.1), "diverging", "kept falling"),
    "quartic": (typed("x^4", 1.9, step_size=1), "diverging", "no finite number", AUTO),
    "undefined": (typed("x - log(x)", 3, step_size=9), "diverging", "negative number", AUTO),
    "undefined start": (typed("sqrt(x)", -1), "diverging", "Move the start"),
    "look-ahead leaves the domain": (
        typed("x log(x)", 3, solver="nesterov", step_size=0.1),
        *("diverging", "log of a negative number", AUTO, "No momentum"),
    ),
    "a fall is not the step's fault": (typed("x exp(-x)", 0.6, step_size=1), "diverging", "Fell"),
    "a ring of minima": (typed("(x^2+y^2-1)^2", 0.5, 0.5), "converged", "just as low"),
    "lower along a curve": (typed("(y-x^2)(y-2x^2)", 0, 1, solver="newton"), "stalled", "flat"),
    "trapped": (typed("(x^2-1)^2 + 0.3x", 1.7, step_size=0.01, steps=60), "stalled", "Trapped"),
    "saddle ahead": (typed("x^2 - y^2", 1, 0, step_size=0.1, steps=20), "saddle", "Heading"),
    "noise that dies": (
        fit([1, 2, 3], [3.0, 5, 7], solver="sgd", step_size=0.3),
        *("converging", "", AUTO, "More steps"),
    ),
    "strong convexity": (
        fit(*LABELS, l2=0.1, intercept=False, step_size=1, steps=20),
        *("converging", "L2 = 0.1 makes it strongly convex", "More steps"),
    ),
    "rounding": (typed("x - log(x)", 3, step_size=10, step_rule="backtracking"), "converged", ""),
}


@pytest.mark.parametrize("name", CASES)
def test_the_verdict(name):
    scene, kind, words, *remedies = CASES[name]
    verdict = verdict_on(scene)
    assert verdict.kind == kind, verdict
    assert words in verdict.full_text
    assert [remedy.label for remedy in verdict.remedies] == remedies


def gap_left(scene):
    result = gdviz.run(scene)
    run = result.runs[0]
    if run.status == "diverged" or result.analysis.has_minimizer is False:
        return np.inf
    target = run.trace.plan.target
    late = run.w[-1:] if run.status == "converged" else run.w[-1 - run.steps // 20 :]
    with np.errstate(over="ignore"):
        return target.objective.values(late).mean() - target.minimum


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if len(case) > 3])
def test_each_remedy_helps(name):
    scene = CASES[name][0]
    verdict = verdict_on(scene)
    for remedy in verdict.remedies:
        cured = remedy.apply(scene)
        assert gap_left(cured) < 0.8 * gap_left(scene), remedy.label
        assert verdict_on(cured).kind != "diverging"


def test_the_measured_rate_is_the_theory():
    # The error shrinks by 1 − αλ = 0.98 a step, and so the gap by 1 − 0.98² = 3.96%.
    assert "4% a step" in verdict_on(typed("x^2", 1, step_size=0.01, steps=100)).text


def test_no_rate_is_quoted_across_a_plateau():
    scene = typed("x^2 - y^2 + y^4/4", -2, 1e-6, step_size=0.1, steps=100)
    assert "a step" not in verdict_on(scene).text


def test_a_missing_intercept_is_named_and_offered():
    x = np.vstack([X[:9] / 4 + 1, X[:9] / 4 + 3])
    scene = fit(x, np.repeat([-1, 1], 9), intercept=False, l2=0.02, step_size=1)
    verdict = verdict_on(scene)
    assert "intercept is off" in verdict.text and not verdict.healthy
    cured = gdviz.run(verdict.remedies[0].apply(scene))
    assert (np.sign(cured.runs[0].w[-1] @ [np.ones(18), *x.T]) == np.repeat([-1, 1], 9)).all()


def test_trials_keep_to_their_budget_and_the_quick_verdict_makes_none(monkeypatch):
    scene = fit(*LABELS, solver="sgd", steps=3000)
    trace, lengths, finish = trace_of(scene), [], Descent.finish
    monkeypatch.setattr(Descent, "finish", lambda d: lengths.append(d.plan.steps) or finish(d))
    quick = judge(scene, 0, trace, trials=False)
    assert (lengths, quick.reason, quick.remedies) == ([], "", ())
    assert judge(scene, 0, trace).reason
    assert max(lengths) == TRIAL_STEPS and len(lengths) < 10


def random_scene(rng):
    loss = str(rng.choice(list(LOSSES)))
    x, y = data(loss, rng.integers(99), 12)
    count = rng.choice([1, 2, 12, 12, 12])
    options = {
        "l2": 10 ** rng.uniform(-3, 1),
        "l1": 10 ** rng.uniform(-3, 0),
        "constraint": gdviz.Box(-1.0, 0.5),
        "step_size": 10 ** rng.uniform(-6, 4),
        "step_rule": str(rng.choice(list(STEP_RULES))),
        "batch_size": 3,
        "shrink": 0.05,
        "reduction": "sum",
        "intercept": False,
        "tolerance": 0,
        "start": None,
    }
    chosen = {key: value for key, value in options.items() if rng.random() < 0.25}
    if "start" in chosen:
        chosen["start"] = tuple(5 * rng.normal(size=2 + chosen.get("intercept", 1)))
    units = rng.choice([1, 1, 1, 1e3, 1e-5, 1e150, 1e-150], 2)
    steps, solver = int(rng.choice([0, 1, 2, 5, 40, 40])), str(rng.choice(BUILT_IN))
    return fit(x[:count] * units, y[:count], loss=loss, solver=solver, steps=steps, **chosen)


def test_any_scene_gets_a_short_well_formed_verdict():
    rng, judged = np.random.default_rng(0), 0
    while judged < 250:
        try:
            scene = random_scene(rng)
        except gdviz.InputError:
            continue
        verdict, judged = verdict_on(scene), judged + 1
        assert verdict.headline.endswith(".")
        assert verdict.text.endswith(".")
        assert len(verdict.text) <= 200, verdict
        assert not re.search(r"undefined|None|  ", verdict.text), verdict
        assert all(remedy.apply(scene) != scene for remedy in verdict.remedies)


def test_the_quick_verdict_on_a_longer_trace_costs_no_more(monkeypatch):
    counts, loss_values = [], FitObjective.loss_values

    def counting(self, points):
        counts[-1] += len(points)
        return loss_values(self, points)

    for steps in (3000, 20_000):
        scene = fit(*LABELS, solver="sgd", steps=steps)
        trace = trace_of(scene)
        assert trace.plan.analysis.infimum > 0
        counts.append(0)
        with monkeypatch.context() as patch:
            patch.setattr(FitObjective, "loss_values", counting)
            judge(scene, 0, trace, trials=False)
    assert 0 < max(counts) < 1.1 * min(counts)


def test_a_perfect_step_is_not_called_100_percent_nearer():
    scene = gdviz.Scene(gdviz.Function("x^2"), start=(1,), runs=(gdviz.Run(step_size=0.5),))
    assert "1/L lands on the minimiser" in gdviz.run(scene).runs[0].verdict.text


def test_a_stall_is_not_explained_by_a_promise_to_converge():
    x = np.arange(1950, 2049, 2.0)
    verdict = gdviz.run(gdviz.from_arrays(x, np.sin(x / 9), degree=6)).runs[0].verdict
    assert verdict.kind == "stalled" and "convex" not in verdict.text
