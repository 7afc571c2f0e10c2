import numpy as np
from pytest import approx

from gdviz.data.builtin import BUILTIN_DATASETS
from tests.lessons.claims import claims_of

claim = claims_of("softmax")


def linear_scores(w, x):
    """A row for each example."""
    table = w.reshape(-1, 1 + x.shape[1])
    return table[:, 0] + x @ table[:, 1:].T


@claim("One score for each class")
def test_the_scores_stay_linear_wherever_a_point_goes(s):
    x = s.data.x.copy()
    x[0] = -2 * x[0]
    moved = s.with_points(s.data.replace(x=x))
    for played in (s, moved):
        w = played.run.w[-1]
        assert approx(linear_scores(w, x)) == played.objective.predict(w, x).T
    assert s.run.scores.train.accuracy > 0.9
    assert np.abs(moved.run.w[-1] - s.run.w[-1]).max() > 0.2


@claim("From scores to probabilities")
def test_the_followed_point_grows_more_probable(s):
    def own_probabilities(w):
        powers = np.exp(linear_scores(w, s.data.x))
        return powers[np.arange(len(s.data)), s.data.labels] / powers.sum(axis=1)

    first, last = own_probabilities(s.run.w[0]), own_probabilities(s.run.w[-1])
    row = s.scene.view.example
    assert (first[row], last[row]) == approx((1 / 3, 0.83), abs=0.005)
    assert s.run.loss[-1] == approx(-np.log(last).mean())


@claim("Three species of iris")
def test_only_two_species_are_confused(s):
    assert s.data == BUILTIN_DATASETS["iris_all"].load()
    confusion = s.run.scores.train.confusion
    assert confusion[0].tolist() == confusion[:, 0].tolist() == [50, 0, 0]
    assert min(confusion[1, 2], confusion[2, 1]) > 0
    slow = s.with_run(0, step_size=0.01).run.scores.train
    assert 1 - slow.accuracy > 4 * (1 - s.run.scores.train.accuracy)


@claim("Separable classes have no best fit")
def test_the_weights_grow_until_they_are_penalised(s):
    assert s.run.scores.train.accuracy == 1
    assert not s.analysis.has_minimizer
    assert (np.diff(np.linalg.norm(s.run.w, axis=1)) > 0).all()
    penalised = s.with_model(l2=0.1)
    assert penalised.analysis.has_minimizer
    assert penalised.run.status == "converged"


@claim("Ten templates for ten digits")
def test_the_template_of_zero_is_a_ring(s):
    digits = BUILTIN_DATASETS["digits"].load()
    assert s.data == digits.without(np.arange(len(digits)) >= len(s.data))
    zero = s.run.w[-1][1:65].reshape(8, 8)
    assert (zero[3:5, 3:5] < 0).all()
    assert min(zero[2:6, 2].sum(), zero[2:6, 5].sum(), zero[1, 3:5].sum(), zero[6, 3:5].sum()) > 0
    assert s.run.scores.test.accuracy > 0.9


@claim("Challenge: five classes, twenty steps")
def test_only_a_middling_step_meets_the_goal(s):
    assert not s.met
    assert s.with_run(0, step_size=8).met
    assert not s.with_run(0, step_size=1).met
