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
    assert len(first) == 25 and first.has_labels == (GENERATORS[name].task == "classification")
    assert first == Recipe(name, size=25, seed=1).generate() != Recipe(name, size=25).generate()


@pytest.mark.parametrize("noise", [0, 0.5, 1])
def test_the_separable_clouds_always_are(noise):
    for seed in range(10):
        data = Recipe("separable", 200, noise, seed).generate()
        assert (
            gdviz.run(gdviz.from_arrays(data.x, data.y, steps=0)).analysis.separation == "complete"
        )
