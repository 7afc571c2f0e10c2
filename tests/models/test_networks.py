"""Networks and softmax, against a forward pass written here and differentiated numerically."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

import gdviz
from gdviz.data.dataset import Dataset
from gdviz.data.examples import Examples
from tests.solvers.problems import classes, data

# Each takes complex numbers, for the complex-step derivative.
ACTIVATIONS = {
    "tanh": np.tanh,
    "relu": lambda z: z * (z.real > 0),
    "leaky_relu": lambda z: np.where(z.real > 0, z, 0.01 * z),
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "identity": lambda z: z,
}
LOSSES = {
    "squared": lambda s, y: (s[:, 0] - y) ** 2 / 2,
    "logistic": lambda s, y: np.log(1 + np.exp(-y * s[:, 0])),
    "exponential": lambda s, y: np.exp(-y * s[:, 0]),
    "softmax": lambda s, y: np.log(np.exp(s).sum(axis=1)) - s[range(len(y)), y.astype(int)],
}


def forward(fit, w, h):
    """The scores, and the sum of the squared weights that are not biases."""
    hidden = fit.network.hidden if fit.network else ()
    squares = 0
    for depth, units in enumerate([*hidden, 3 if fit.loss == "softmax" else 1]):
        layer, w = np.split(w, [units * (h.shape[1] + fit.intercept)])
        biases, weights = np.split(layer.reshape(units, -1), [int(fit.intercept)], axis=1)
        h, squares = h @ weights.T + biases.sum(axis=1), squares + (weights**2).sum()
        h = ACTIVATIONS[fit.network.activation](h) if depth < len(hidden) else h
    assert not len(w)
    return h, squares


def value(fit, w):
    scores, squares = forward(fit, w, fit.data.x)
    return getattr(np, fit.reduction)(LOSSES[fit.loss](scores, fit.data.y)) + fit.l2 / 2 * squares


def gradient(fit, w):
    return np.array([value(fit, w + 1e-30j * axis).imag / 1e-30 for axis in np.eye(len(w))])


def fit_of(loss, hidden=(), activation="tanh", init_scale=1.0, **settings):
    model = {"model": gdviz.Network(hidden, activation, init_scale)} if hidden else {}
    return gdviz.Fit(Dataset(*data(loss)), loss, **model, **settings)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(
    ("hidden", "activation", "settings"),
    [
        ((), "tanh", {"l2": 0.3}),
        *(((4, 3), name, {"l2": 0.1}) for name in ACTIVATIONS),
        ((3,), "sigmoid", {"intercept": False, "reduction": "sum"}),
        ((2, 1, 3), "tanh", {"intercept": False, "l2": 0.2}),
    ],
)
def test_values_gradients_hessians_and_sharpness(loss, hidden, activation, settings):
    fit = fit_of(loss, hidden, activation, **settings)
    objective = fit.objective()
    points = 0.7 * np.random.default_rng(0).normal(size=(3, objective.dimension))
    np.testing.assert_allclose(objective.values(points), [value(fit, w) for w in points])
    expected = [gradient(fit, w) for w in points]
    np.testing.assert_allclose(objective.gradients(points), expected, atol=1e-12)
    np.testing.assert_allclose(objective.gradient(w := points[0]), expected[0], atol=1e-12)
    nudges = 1e-6 * np.eye(len(w))
    hessian = (objective.gradients(w + nudges) - objective.gradients(w - nudges)) / 2e-6
    np.testing.assert_allclose(objective.hessian(w), hessian, rtol=1e-6, atol=1e-6)
    top = np.linalg.eigvalsh(hessian)[-1]
    assert objective.sharpnesses(points)[0] == pytest.approx(top, rel=1e-5)


@pytest.mark.parametrize("init_scale", [0, 0.01, 1, 5])
@pytest.mark.parametrize("loss", ["squared", "softmax"])
def test_sharpness_of_a_wider_network_is_the_top_eigenvalue(loss, init_scale):
    objective = fit_of(loss, (12, 12), init_scale=init_scale).objective()
    points = np.array([objective.default_start(seed) for seed in range(4)])
    tops = [np.linalg.eigvalsh(objective.hessian(w))[-1] for w in points]
    np.testing.assert_allclose(objective.sharpnesses(points), tops, rtol=1e-5)


def test_softmax_keeps_its_digits_at_any_score():
    fit = gdviz.Fit(Dataset([1.0], [0], classes=list("abc")), "softmax", intercept=False)
    points = np.array([[0, 1000, -1000], [40, 0, 0], [1e300, 1e300, 1e300]], dtype=float)
    expected = [1000, 2 * np.exp(-40), np.log(3)]
    np.testing.assert_allclose(fit.objective().values(points), expected, rtol=1e-12)
    np.testing.assert_allclose(fit.objective().gradient(points[1]), np.exp(-40) * np.r_[-2, 1, 1])


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_start_has_zero_biases_and_normal_weights(activation):
    w = fit_of("logistic", (64, 50), activation, init_scale=0.5).objective().default_start(3)
    first, second, last = w[:192].reshape(64, 3), w[192:-51].reshape(50, 65), w[None, -51:]
    for layer in (first, second, last):
        deviation = 0.5 * np.sqrt((2 if "relu" in activation else 1) / (layer.shape[1] - 1))
        assert not layer[:, 0].any()
        assert stats.kstest(layer[:, 1:].ravel() / deviation, "norm").pvalue > 0.01


def test_the_start_has_a_stream_of_its_own_and_is_the_same_for_every_run():
    fit = fit_of("logistic", (64, 30), intercept=False)
    runs = gdviz.Run("gd"), gdviz.Run("sgd"), gdviz.Run("adam", start=(0.5,) * 2078)
    first, second, own = (r.w[0] for r in gdviz.run(gdviz.Scene(fit, steps=1, runs=runs)).runs)
    assert (first == second).all() and (own == 0.5).all()
    held_out = Examples(Dataset(first, first), test_fraction=0.5).held_out
    for other in (
        np.random.default_rng(0).normal(size=2078),
        fit.objective().default_start(1),
        held_out,
    ):
        assert abs(np.corrcoef(first, other)[0, 1]) < 4 / 2078**0.5


@pytest.mark.parametrize(
    ("hidden", "reason"),
    [
        ((2,) * 9, "8 `hidden` layers"),
        ((65,), "64 units"),
        ((64,) * 4, "10,000 weights"),
        ((0,), "hidden"),
    ],
)
def test_a_network_past_a_limit_is_refused(hidden, reason):
    with pytest.raises(gdviz.InputError, match=reason):
        fit_of("logistic", hidden)


def test_ten_classes_are_the_most():
    assert gdviz.Fit(Dataset(*classes(kinds=10)), "softmax").objective().dimension == 30
    with pytest.raises(gdviz.InputError, match="10 classes"):
        gdviz.Fit(Dataset(*classes(kinds=11)), "softmax")


@pytest.mark.parametrize(
    ("run", "network", "reason"),
    [
        (gdviz.Run("saga"), [(4,)], "linear model"),
        (gdviz.Run("perceptron"), [(4,)], "linear model"),
        (gdviz.Run("coordinate"), [(4,)], "a network has none"),
        (gdviz.Run("newton"), [(40, 40)], "1,000 weights"),
        (gdviz.Run("bfgs"), [(4,), "relu"], "the activation has a kink"),
        (gdviz.Run(step_rule="polyak"), [(4,)], "known minimum"),
        (gdviz.Run(start=(0, 0, 0)), [(4,)], "17 weights"),
    ],
)
def test_a_run_that_makes_no_sense_on_a_network_says_why(run, network, reason):
    with pytest.raises(gdviz.InputError, match=reason):
        gdviz.Scene(fit_of("logistic", *network), runs=(run,))


def test_nothing_is_claimed_of_a_network():
    facts = gdviz.run(gdviz.Scene(fit_of("squared", (3,), "identity", l2=1), steps=1)).analysis
    assert [facts.minimizer, facts.has_minimizer, facts.infimum, facts.L, facts.mu] == [None] * 5


@pytest.mark.parametrize("hidden", [(), (5,)])
@pytest.mark.parametrize("loss", ["squared", "logistic", "softmax"])
def test_scores_match_scikit_learn_in_the_units_of_the_data(loss, hidden):
    fit = fit_of(loss, hidden, standardize=True, test_fraction=0.4)
    run = gdviz.run(gdviz.Scene(fit, steps=15)).runs[0]
    held_out = fit.objective().train.held_out
    for ours, rows in ((run.scores.train, ~held_out), (run.scores.test, held_out)):
        scores, y = forward(fit, run.coefficients, fit.data.x[rows])[0], fit.data.y[rows]
        if loss == "squared":
            assert ours.r2 == pytest.approx(metrics.r2_score(y, scores))
            assert ours.rmse == pytest.approx(metrics.root_mean_squared_error(y, scores))
        else:
            said = scores.argmax(axis=1) if loss == "softmax" else np.sign(scores[:, 0])
            assert ours.accuracy == pytest.approx(metrics.accuracy_score(y, said))
            assert (ours.confusion == metrics.confusion_matrix(y, said)).all()
