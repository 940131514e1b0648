"""k-nearest neighbours and the neighbour search."""

from dataclasses import replace

import numpy as np
import pytest
from arrays import make_training_set
from datasets import fit_with_options, make_classification_dataset
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from exactforest.engine.models.baselines import knn
from exactforest.engine.models.baselines.neighbour_search import NearestNeighbourSearch
from exactforest.engine.runtime.errors import UserError

TRAINING_SET, MAP_FEATURES, MAP_CELLS, _ = make_classification_dataset(count=200)


def compute_inverse_square_weights(distances):
    return 1 / np.maximum(distances, 1e-15) ** 2


def select_neighbour_count(noise):
    training_set, *_ = make_classification_dataset(count=400, noise=noise)
    return fit_with_options("knn", training_set).get_selected_parameters()["nearest"]


@pytest.mark.parametrize("is_regression", [pytest.param(False, id="classifier"), pytest.param(True, id="regressor")])
@pytest.mark.parametrize(
    ("options", "neighbour_count", "weights"),
    [
        pytest.param({"nearest": 5, "neighbour_weights": "equal"}, 5, "uniform", id="equal_weights"),
        pytest.param({"nearest": 7}, 7, compute_inverse_square_weights, id="inverse_square_weights"),
        pytest.param({"all_neighbours": True}, 200, compute_inverse_square_weights, id="all_neighbours"),
    ],
)
def test_knn_matches_sklearn(options, neighbour_count, weights, is_regression):
    target = TRAINING_SET.target * 1.5 if is_regression else TRAINING_SET.target
    map_std = MAP_FEATURES.std(axis=0)  # Predictors are standardised over the map, not over the samples.
    reference_class = KNeighborsRegressor if is_regression else KNeighborsClassifier
    reference = reference_class(n_neighbors=neighbour_count, weights=weights, algorithm="kd_tree")
    reference.fit(TRAINING_SET.features / map_std, target)
    predict_reference = reference.predict if is_regression else reference.predict_proba
    expected = predict_reference(MAP_FEATURES / map_std).reshape(len(MAP_FEATURES), -1)

    scales = np.float32([1, 1000, 0.01])
    scaled_stack = TRAINING_SET.predictor_grid.overview * scales[:, np.newaxis, np.newaxis]
    model = fit_with_options("knn", make_training_set(scaled_stack, TRAINING_SET.cells, target), **options)
    actual = model.predict(MAP_FEATURES * scales, MAP_CELLS)

    assert np.isclose(actual, expected, atol=1e-4).mean() > 0.999  # Near ties may be broken differently.


@pytest.mark.parametrize(
    "options", [pytest.param({}, id="nearest"), pytest.param({"all_neighbours": True}, id="all_neighbours")]
)
def test_knn_regressor_zero_distance_returns_sample(options):
    training_set = replace(TRAINING_SET, class_names=(), target=np.random.default_rng(0).normal(size=200))
    predictions = fit_with_options("knn", training_set, **options).predict(training_set.features, training_set.cells)
    np.testing.assert_allclose(predictions[:, 0], training_set.target, atol=1e-12)


def test_knn_clean_labels_select_few_neighbours():
    assert select_neighbour_count(noise=0) <= 10


def test_knn_noisy_labels_select_many_neighbours():
    assert select_neighbour_count(noise=4) >= 20


def test_knn_all_neighbours_with_equal_weights_raises():
    with pytest.raises(UserError, match="inverse-square"):
        fit_with_options("knn", TRAINING_SET, all_neighbours=True, neighbour_weights="equal")


def test_knn_all_neighbours_with_too_many_samples_raises(monkeypatch):
    monkeypatch.setattr(knn, "MAX_GLOBAL_SAMPLES", 100)
    with pytest.raises(UserError, match="up to 100 samples, and there are 200"):
        fit_with_options("knn", TRAINING_SET, all_neighbours=True)


@given(
    seed=st.integers(0, 99),
    sample_count=st.integers(1, 300),
    neighbour_count=st.integers(1, 60),
    column_count=st.integers(4, 9),
    has_ties=st.booleans(),
)
def test_neighbour_search_matches_full_sort(seed, sample_count, neighbour_count, column_count, has_ties):
    points = np.random.default_rng(seed).normal(size=(sample_count + 20, column_count)).astype(np.float32)
    points = points.round(decimals=0 if has_ties else 6)
    samples = points[:sample_count]
    query_points = points[-25:]  # Up to five of these are also samples.
    all_squared_distances = cdist(query_points, samples, metric="sqeuclidean")

    squared_distances, indices = NearestNeighbourSearch(samples, neighbour_count).query(query_points)

    np.testing.assert_allclose(squared_distances, np.sort(all_squared_distances)[:, :neighbour_count], rtol=1e-5)
    np.testing.assert_allclose(squared_distances, np.take_along_axis(all_squared_distances, indices, axis=1), rtol=1e-5)
    assert np.diff(np.sort(indices)).all(), "A neighbour is repeated."
