"""Detection of predictors that leak the target."""

import numpy as np
import pytest
from arrays import make_random_fields, make_training_set, sample_random_cells

from exactforest.engine.validation.leakage import find_leaking_predictors

FIELDS = make_random_fields(seed=0, count=3, shape=(120, 120), smoothing_sigma=6)
CLASS_MAP = np.digitize(FIELDS[0], (-0.4, 0.4))
STACK = np.float32(
    [
        FIELDS[0] + 0.3 * FIELDS[1],  # p0: informative, but not a copy of any target.
        np.array([7, 2, 5])[CLASS_MAP],  # p1: the recoded classes.
        np.ones(CLASS_MAP.shape),  # p2: constant.
        np.exp(-FIELDS[2]),  # p3: a monotonic function of the continuous target.
    ]
)


@pytest.mark.parametrize(
    ("target_map", "expected"),
    [
        pytest.param(CLASS_MAP, ["p1"], id="classification"),
        pytest.param(FIELDS[2].astype(float), ["p3"], id="regression"),
        # Predicting the majority class has an accuracy above 95%.
        pytest.param((FIELDS[2] + FIELDS[1] > 2.8).astype(int), [], id="imbalanced_classes"),
    ],
)
def test_find_leaking_predictors_names_only_copies_of_target(target_map, expected):
    cells = sample_random_cells(0, STACK, 300)
    training_set = make_training_set(STACK, cells, target_map[cells[:, 0], cells[:, 1]])
    assert find_leaking_predictors(training_set) == expected
