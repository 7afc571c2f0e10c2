"""Features, scaling and the split, against scikit-learn."""

import numpy as np
import pytest
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import gdviz
from gdviz.data.examples import Examples
from gdviz.data.generators import GENERATORS, Recipe


def test_scaling_is_learnt_from_the_training_rows_alone():
    data = Recipe("moons", size=60).generate()
    train = Examples(data, degree=3, standardize=True, test_fraction=0.25)
    expanded = PolynomialFeatures(3, include_bias=False).fit_transform(data.x)
    expected = StandardScaler().fit(expanded[~train.held_out]).transform(expanded)
    assert (train.count, train.test.count) == (45, 15)
    np.testing.assert_allclose(train.x[:, 1:], expected[~train.held_out], atol=1e-12)
    np.testing.assert_allclose(train.test.x[:, 1:], expected[train.held_out], atol=1e-12)
    w = np.arange(10.0)
    coefficients = train.features.coefficients(w)
    np.testing.assert_allclose(
        coefficients[0] + expanded @ coefficients[1:], w[0] + expected @ w[1:]
    )


@pytest.mark.parametrize("name", GENERATORS)
def test_a_generator_depends_on_its_seed_alone(name):
    first = Recipe(name, size=25, seed=1).generate()
    assert len(first) == 25 and first.has_labels == (Recipe(name).loss == "logistic")
    assert first == Recipe(name, size=25, seed=1).generate() != Recipe(name, size=25).generate()


@pytest.mark.parametrize("noise", [0, 0.5, 1])
def test_the_separable_clouds_always_are(noise):
    for seed in range(10):
        data = Recipe("separable", 200, noise, seed).generate()
        assert (
            gdviz.run(gdviz.from_arrays(data.x, data.y, steps=0)).analysis.separation == "complete"
        )


@pytest.mark.parametrize("classes", [3, 4, 5])
@pytest.mark.parametrize("name", ["blobs", "circles", "spirals"])
def test_a_shape_with_more_classes_keeps_them_even_and_apart(name, classes):
    recipe = Recipe(name, size=600, noise=0.1, classes=classes)
    data = recipe.generate()
    assert recipe.loss == "softmax" and len(data.classes) == classes
    assert np.bincount(data.labels).tolist() == [600 // classes] * classes
    nearest = np.linalg.norm(data.x[:, None] - data.x, axis=2).argsort(axis=1)[:, 1]
    assert (data.y[nearest] == data.y).mean() > 0.99


def test_classes_are_refused_where_the_shape_has_no_such_choice():
    assert Recipe("spirals", classes=2).generate() == Recipe("spirals").generate()
    for name, classes in [("xor", 3), ("sine", 2), ("blobs", 6)]:
        with pytest.raises(gdviz.InputError, match="classes"):
            Recipe(name, classes=classes)


def _bare_draws(seed):
    for draw in ("random", "standard_normal", "permutation"):
        yield getattr(np.random.default_rng(seed), draw)(2000)
    for name in GENERATORS:
        data = Recipe(name, size=2000, seed=seed).generate()
        yield from (*data.x.T, data.y)


@pytest.mark.parametrize("seed", [0, 1, 7])
def test_the_split_is_unrelated_to_data_drawn_from_the_same_seed(seed):
    held_out = Examples(
        Recipe("line", 2000).generate(), test_fraction=0.4, split_seed=seed
    ).held_out
    assert held_out.sum() == 800
    for column in (np.arange(2000), *_bare_draws(seed)):
        assert abs(np.corrcoef(column, held_out)[0, 1]) < 4 / 2000**0.5
