"""The shipped datasets are the published ones."""

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris

from gdviz.data.builtin import BUILTIN_DATASETS
from gdviz.data.images import image_shape
from gdviz.files.tables import Selection, read_table, select


@pytest.mark.parametrize("name", ["penguins", "iris", "engel", "longley"])
def test_the_table_reader_finds_the_same_dataset(name):
    builtin = BUILTIN_DATASETS[name]
    negative, positive = builtin.classes or (None, None)
    selection = Selection(builtin.target, builtin.features, positive, negative)
    imported = select(read_table(builtin.path), selection)
    assert imported.dataset.replace(source=builtin.credit) == builtin.load()
    assert imported.task == builtin.task


def test_iris_matches_scikit_learn():
    dataset, iris = BUILTIN_DATASETS["iris"].load(), load_iris()
    assert dataset.x.tolist() == iris.data[50:, 2:].tolist()
    assert dataset.y.tolist() == (2 * iris.target[50:] - 3).tolist()


def test_all_three_species_are_there():
    dataset, iris = BUILTIN_DATASETS["iris_all"].load(), load_iris()
    assert (dataset.x == iris.data[:, 2:]).all() and (dataset.y == iris.target).all()
    assert list(dataset.classes) == list(iris.target_names)
    penguins = BUILTIN_DATASETS["penguins_all"].load()
    assert np.bincount(penguins.labels).tolist() == [151, 68, 123]


def test_the_digits_match_scikit_learn_and_are_known_for_images():
    dataset, digits = BUILTIN_DATASETS["digits"].load(), load_digits()
    assert (dataset.x.reshape(-1, *image_shape(dataset.features)) == digits.images).all()
    assert (dataset.y == digits.target).all() and list(dataset.features) == digits.feature_names
    assert image_shape(dataset.features[1:]) is None
    assert image_shape(("x", *dataset.features[1:])) is None


def test_each_starts_with_a_loss_that_suits_it():
    losses = [BUILTIN_DATASETS[name].loss for name in ("iris", "iris_all", "digits", "engel")]
    assert losses == ["logistic", "softmax", "softmax", "squared"]


def test_longley_gives_the_coefficients_that_nist_certifies():
    dataset = BUILTIN_DATASETS["longley"].load()
    slopes = np.linalg.lstsq(dataset.x - dataset.x.mean(axis=0), dataset.y)[0]
    assert slopes[[0, -1]] == pytest.approx([15.0618722713733, 1829.15146461355])
