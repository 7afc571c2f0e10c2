import numpy as np
import pytest
from scipy.optimize import nnls

from gdviz.analysis.facts import Analysis
from gdviz.analysis.separation import separable_margins
from gdviz.common.interrupt import watched_by
from tests.analysis.oracles import fit, random_fit, separable_by_linprog


@pytest.mark.parametrize("scale", [1e-150, 1e-9, 1e-3, 1, 1e9, 1e150])
def test_separation_matches_linprog_at_any_scale(scale, rounds=60):
    random, seen = np.random.default_rng(0), set()
    for _ in range(rounds):
        count, width = random.integers(1, 25), random.integers(1, 5)
        x = random.integers(-2, 3, size=(count, width))  # a lattice puts points on the boundary
        scores = x @ random.integers(-1, 2, width) + random.choice([0.1, 2]) * random.normal(
            size=count
        )
        y, intercept = np.sign(scores), bool(random.integers(2))
        expected = separable_by_linprog(fit(x, y, intercept=intercept).rows)
        kind = "complete" if expected.all() else "quasi" if expected.any() else "none"
        assert Analysis(fit(x * scale, y, intercept=intercept)).separation == kind
        seen.add(kind)
    assert seen == {"complete", "quasi", "none"}


@pytest.mark.parametrize(("gap", "kind"), [(1e-12, "complete"), (0, "quasi"), (-1e-12, "none")])
def test_a_hairline_decides(gap, kind):
    assert Analysis(fit([[0], [1], [1 + gap], [2]], [-1, -1, 1, 1])).separation == kind


def test_a_rare_category_among_many_rows_is_quasi_separation():
    random = np.random.default_rng(1)
    x, y = random.normal(size=(5000, 3)), random.choice([-1, 1], 5000)
    x[:, 2], y[:3] = np.arange(5000) < 3, 1
    objective = fit(x, y)
    facts = Analysis(objective)
    assert facts.separation == "quasi"
    assert facts.infimum == pytest.approx(Analysis(fit(x[3:], y[3:])).minimum * 4997 / 5000)


def test_regression_and_empty_data_have_no_separation():
    assert Analysis(fit([[1], [2]], [1, -1], "squared")).separation is None
    assert Analysis(fit(np.zeros((0, 1)), [])).separation is None


def test_another_penalty_reuses_the_work():
    objective = random_fit(np.random.default_rng(2), "logistic")
    first, work = separable_margins(objective), []
    with watched_by(work.append):
        assert Analysis(objective.replace(l2=1.0)).separation is not None
    assert not work and separable_margins(objective) is first


@pytest.mark.parametrize(("count", "width"), [(1, 2), (5, 8), (30, 2), (400, 5), (3000, 12)])
@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_max_margin_meets_the_optimality_conditions(count, width, scale):
    train = random_fit(np.random.default_rng(3), "logistic", count, width, noise=0).train
    objective = fit(train.data.x * scale, train.y)
    best = Analysis(objective).max_margin
    margins = objective.rows @ best.direction
    assert np.linalg.norm(best.direction) == pytest.approx(1)
    assert margins.min() == pytest.approx(best.margin) and best.margin > 0
    assert margins[best.support] == pytest.approx(best.margin)
    assert nnls(objective.rows[best.support].T, best.direction)[1] < 1e-8


@pytest.mark.parametrize("scale", [1e-150, 1e-9, 1, 1e9, 1e150])
def test_max_margin_by_hand(scale):
    facts = Analysis(fit(np.array([[0], [1], [3], [5]]) * scale, [-1, -1, 1, 1]))
    w = np.array([-2, 1 / scale])
    assert facts.max_margin_direction == pytest.approx(w / np.hypot(*w), rel=1e-9, abs=0)
    assert list(facts.max_margin.support) == [1, 2]


def test_overlapping_classes_have_no_margin():
    facts = Analysis(fit([[0], [1], [2]], [1, -1, 1]))
    assert facts.max_margin is None and facts.max_margin_direction is None
