"""One-hot encoding and standardisation of predictors."""

import numpy as np
import pytest
from arrays import make_training_set

from exactforest.engine.core.encoding import fit_encoding


@pytest.fixture
def encoding():
    stack = np.array([[[1, 2, 3]], [[7, 5, 7]]], np.float32)
    training_set = make_training_set(stack, [[0, 0], [0, 1], [0, 2]], [0, 1, 0], categorical_indices=[1])
    return fit_encoding(training_set, standardise=True)


def test_get_column_names_categorical_predictor_names_each_category(encoding):
    assert encoding.get_column_names(("dem", "cover")) == ["dem", "cover = 5", "cover = 7"]


@pytest.mark.parametrize(
    ("features", "expected"),
    [
        pytest.param([3, 7], [1 / np.sqrt(2 / 3), 0, 1], id="sampled_category"),
        pytest.param([6, 9], [4 / np.sqrt(2 / 3), 0, 0], id="unsampled_category"),
    ],
)
def test_encoding_standardises_values_and_indicates_categories(encoding, features, expected):
    np.testing.assert_allclose(encoding(np.float32([features])), [expected], rtol=1e-6)
