"""The area of applicability."""

from dataclasses import replace

import numpy as np
import pytest
from arrays import make_random_fields, make_training_set, sample_random_cells
from scipy.spatial.distance import cdist

from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.validation.applicability import AreaOfApplicability

STACK = make_random_fields(seed=0, count=3, shape=(120, 120), smoothing_sigma=6)
CLASS_MAP = np.digitize(STACK[0], (-0.4, 0.4))  # Only the first predictor is important.
SCALED_STACK = STACK * np.float32([1e-9, 1e6, 1])[:, np.newaxis, np.newaxis]


def sample_class_map(stack, cells, **options):
    return make_training_set(stack, cells, CLASS_MAP[cells[:, 0], cells[:, 1]], **options)


def fit_applicability(training_set):
    return AreaOfApplicability.fit(training_set, seed=0, feedback=Feedback())


@pytest.fixture(scope="module")
def training_set():
    return sample_class_map(SCALED_STACK, sample_random_cells(0, SCALED_STACK, 400))


@pytest.fixture(scope="module")
def applicability(training_set):
    return fit_applicability(training_set)


def test_applicability_includes_all_samples(applicability, training_set):
    assert not applicability.compute_outside_mask(training_set.features).any()


def test_applicability_excludes_small_part_of_map(applicability):
    map_features = SCALED_STACK.reshape(3, -1).T
    assert 0 < applicability.compute_outside_mask(map_features).mean() < 0.15


@pytest.mark.parametrize(("predictor_index", "expected"), [(0, True), (1, False), (2, False)])
def test_applicability_excludes_extrapolation_only_in_important_predictor(
    applicability, training_set, predictor_index, expected
):
    values = training_set.features[:, predictor_index]
    extreme_features = training_set.features[[values.argmax()]]
    extreme_features[0, predictor_index] += 0.3 * values.std()
    assert applicability.compute_outside_mask(extreme_features).tolist() == [expected]


def test_applicability_excludes_unsampled_category():
    stack = np.float32([STACK[0], STACK[1] > 0])
    training_set = sample_class_map(stack, sample_random_cells(0, stack, 200), categorical_indices=[1])
    outside_mask = fit_applicability(training_set).compute_outside_mask(np.float32([[0, 0], [0, 1], [0, 2]]))
    assert outside_mask.tolist() == [False, False, True]


@pytest.mark.parametrize("has_outlier", [pytest.param(False, id="no_outlier"), pytest.param(True, id="outlier")])
def test_applicability_threshold_is_upper_whisker(has_outlier):
    cells = sample_random_cells(0, STACK, 200)
    sorted_values = np.cumsum(np.random.default_rng(0).uniform(1, 3, size=200)).astype(np.float32)
    if has_outlier:
        sorted_values[-1] += 50
    stack = STACK[:1].copy()
    stack[0, cells[:, 0], cells[:, 1]] = sorted_values
    training_set = sample_class_map(stack, cells)
    # Samples with adjacent values are in different groups, and therefore in different folds.
    value_ranks = np.argsort(np.argsort(training_set.features[:, 0]))
    training_set = replace(training_set, groups=value_ranks % 5)

    gaps = np.diff(sorted_values, prepend=-np.inf, append=np.inf)
    nearest_distances = np.minimum(gaps[:-1], gaps[1:])
    lower_quartile, upper_quartile = np.quantile(nearest_distances, (0.25, 0.75))
    upper_fence = upper_quartile + 1.5 * (upper_quartile - lower_quartile)
    assert (nearest_distances.max() > upper_fence) == has_outlier
    upper_whisker = min(upper_fence, nearest_distances.max())
    query_features = np.linspace(-10, 470, 5000, dtype=np.float32)[:, np.newaxis]
    relative_distances = cdist(query_features, training_set.features).min(axis=1) / upper_whisker

    actual = fit_applicability(training_set).compute_outside_mask(query_features)

    is_clear_of_threshold = np.abs(relative_distances - 1) > 0.01
    np.testing.assert_array_equal(actual[is_clear_of_threshold], relative_distances[is_clear_of_threshold] > 1)
