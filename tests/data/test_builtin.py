"""The shipped datasets are the published ones."""

import numpy as np
import pytest
from sklearn.datasets import load_iris

from gdviz.data.builtin import BUILTIN_DATASETS
from gdviz.files.tables import Selection, read_table, select


@pytest.mark.parametrize("name", BUILTIN_DATASETS)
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


def test_longley_gives_the_coefficients_that_nist_certifies():
    dataset = BUILTIN_DATASETS["longley"].load()
    slopes = np.linalg.lstsq(dataset.x - dataset.x.mean(axis=0), dataset.y)[0]
    assert slopes[[0, -1]] == pytest.approx([15.0618722713733, 1829.15146461355])
