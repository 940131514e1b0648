"""Regression-kriging of indicators."""

from dataclasses import replace

import numpy as np
import pytest
from arrays import make_random_fields, make_training_set, sample_random_cells
from datasets import fit_with_options, make_classification_dataset
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression

SINGLE_PATCH_SAMPLE_COUNT = 60
MULTIPLE_PATCH_SAMPLE_COUNT = 500


def compute_covariance(distances, sills, length_scales):
    nugget, *partial_sills = sills
    structures = [sill * np.exp(-distances / scale) for sill, scale in zip(partial_sills, length_scales, strict=True)]
    return nugget * (distances == 0) + sum(structures)


def predict_by_global_kriging(parameters, training_set, features, cells):
    """Add simple kriging from all samples, with one system for each class, to scikit-learn's logistic trend."""
    mean = training_set.features.mean(axis=0)
    std = training_set.features.std(axis=0)
    sample_design = (training_set.features - mean) / std
    trend = LogisticRegression(tol=1e-3).fit(sample_design.astype(float), training_set.target)
    residuals = np.eye(3)[training_set.target] - trend.predict_proba(sample_design)
    probabilities = trend.predict_proba((features - mean) / std)

    sample_distances = cdist(training_set.coordinates_m, training_set.coordinates_m)
    cell_distances = cdist(training_set.coordinates_m, training_set.predictor_grid.to_coordinates_m(cells))
    for class_index, sills in enumerate(np.transpose(parameters["variogram_sills"])):
        sample_covariance = compute_covariance(sample_distances, sills, parameters["variogram_scales"])
        cross_covariance = compute_covariance(cell_distances, sills, parameters["variogram_scales"])
        kriging_weights = np.linalg.solve(sample_covariance, cross_covariance)
        probabilities[:, class_index] += residuals[:, class_index] @ kriging_weights
    probabilities = probabilities.clip(min=0)
    return probabilities / probabilities.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("sample_count", "tolerance"),
    [
        pytest.param(SINGLE_PATCH_SAMPLE_COUNT, 0.002, id="single_patch"),
        pytest.param(MULTIPLE_PATCH_SAMPLE_COUNT, 0.03, id="multiple_patches"),
    ],
)
def test_regression_kriging_matches_global_kriging(sample_count, tolerance):
    training_set, features, cells, _ = make_classification_dataset(sample_count, cell_size=(10, 25))
    model = fit_with_options("regression-kriging", training_set)
    expected = predict_by_global_kriging(model.get_selected_parameters(), training_set, features, cells)
    np.testing.assert_allclose(model.predict(features, cells), expected, atol=tolerance)


@pytest.mark.parametrize("sample_count", [SINGLE_PATCH_SAMPLE_COUNT, MULTIPLE_PATCH_SAMPLE_COUNT])
def test_regression_kriging_is_independent_of_other_query_points(sample_count):
    training_set, features, cells, _ = make_classification_dataset(sample_count, cell_size=(10, 25))
    model = fit_with_options("regression-kriging", training_set)
    expected = model.predict(features, cells)[::7]
    np.testing.assert_allclose(model.predict(features[::7], cells[::7]), expected, atol=1.1e-3)


@settings(max_examples=20)
@given(
    seed=st.integers(0, 99),
    sample_count=st.integers(2, 400),
    cell_size=st.sampled_from([(1, 1), (0.5, 40), (900, 300)]),
    is_layered=st.booleans(),
)
def test_regression_kriging_adjacent_samples_are_honoured(seed, sample_count, cell_size, is_layered):
    stack = np.round(make_random_fields(seed, count=2, shape=(300, 40)))  # Many samples have equal predictors.
    cells = sample_random_cells(seed, stack[:, :21, :21], sample_count)
    target = cells[:, 0] // 6 if is_layered else np.random.default_rng(seed).integers(4, size=sample_count)
    training_set = make_training_set(stack, cells, target, cell_size=cell_size, class_names=tuple("abcd"))
    training_set = replace(training_set, is_training_sample=np.arange(sample_count) % 3 != 1)

    model = fit_with_options("regression-kriging", training_set)

    expected = np.eye(4)[training_set.target]
    np.testing.assert_array_equal(model.predict(training_set.features, training_set.cells), expected)


def test_regression_kriging_smooths_only_training_only_samples():
    training_set, *_ = make_classification_dataset(count=200, noise=3)
    is_hard_data = np.arange(200) % 2 == 0
    training_set = replace(training_set, is_hard_data=is_hard_data)

    model = fit_with_options("regression-kriging", training_set)
    probabilities = model.predict(training_set.features, training_set.cells)

    label_probabilities = probabilities[np.arange(200), training_set.target]
    np.testing.assert_array_equal(label_probabilities[is_hard_data], 1)
    assert label_probabilities[~is_hard_data].mean() < 0.8
