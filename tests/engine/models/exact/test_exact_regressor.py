"""The default method for a continuous target, on arrays."""

from dataclasses import replace

import numpy as np
import pytest
from arrays import list_all_cells, make_random_fields, make_training_set, sample_random_cells
from datasets import fit_with_options
from grade_field import SHAPE, STACK, TRUE_VALUES
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import root_mean_squared_error

from exactforest.engine.core.windows import Window, iterate_tiles

ALL_FEATURES = STACK.reshape(2, -1).T
ALL_CELLS = list_all_cells(SHAPE)


@pytest.fixture(scope="module")
def training_set():
    cells = sample_random_cells(0, STACK, 300)
    return make_training_set(STACK, cells, TRUE_VALUES[*cells.T], cell_size=(10.0, 12.0))


@pytest.fixture(scope="module")
def model(training_set):
    return fit_with_options("exact", training_set)


@pytest.fixture(scope="module")
def outputs(model):
    """The mean, the standard deviation, P10 and P90 at every cell."""
    return model.predict(ALL_FEATURES, ALL_CELLS)


@pytest.fixture(scope="module")
def is_unsampled(training_set):
    return ~training_set.contains_cells(ALL_CELLS)


@pytest.fixture(scope="module", params=[pytest.param(False, id="linear"), pytest.param(True, id="log")])
def dense_quantile_outputs(request, model):
    """The mean, the standard deviation and 400 equally spaced quantiles at every cell."""
    levels = tuple((np.arange(400) + 0.5) / 400)
    return model.with_inverse_transform(levels, is_log_transformed=request.param).predict(ALL_FEATURES, ALL_CELLS)


def test_regressor_outlier_influence_decays_with_distance(training_set, outputs):
    outlier_index = np.abs(training_set.cells - 32).sum(axis=1).argmin()
    target = training_set.target.copy()
    target[outlier_index] += 3
    outlier_model = fit_with_options("exact", replace(training_set, target=target))
    changes = outlier_model.predict(ALL_FEATURES, ALL_CELLS)[:, 0] - outputs[:, 0]

    distances = np.abs(ALL_CELLS - training_set.cells[outlier_index]).sum(axis=1)
    assert changes[distances == 0].mean() == pytest.approx(3)
    assert changes[distances == 0].mean() > changes[distances == 1].mean() > 1.5 > changes[distances == 4].mean() > 0
    assert abs(changes[distances > 20].mean()) < 0.05


def test_regressor_predict_tile_matches_predict(training_set, model, outputs):
    raster = np.zeros((4, *SHAPE))
    for window in iterate_tiles(SHAPE, 23):
        raster[:, *window.slices] = model.predict_tile(training_set.predictor_grid.read_window(window), window)
    np.testing.assert_allclose(raster.reshape(4, -1).T, outputs, atol=1e-5)


def test_regressor_predict_tile_all_nodata_returns_nan(model):
    features = np.full((2, 20, 20), np.nan, dtype=np.float32)
    assert np.isnan(model.predict_tile(features, Window(0, 0, 20, 20))).all()


@pytest.mark.parametrize("method", ["exact", "kriging"])
@pytest.mark.parametrize("grid_size", [64, 200])
def test_regressor_std_is_zero_only_at_samples(method, grid_size):
    shape = (grid_size, grid_size)
    stack = make_random_fields(5, 2, shape)
    true_values = np.exp(stack[0] + make_random_fields(6, 1, shape, smoothing_sigma=8)[0]).astype(float)
    sample_cells = sample_random_cells(0, stack, 150)
    training_set = make_training_set(stack, sample_cells, true_values[*sample_cells.T])
    cells = list_all_cells(shape)
    stds = fit_with_options(method, training_set).predict(stack.reshape(2, -1).T, cells)[:, 1]
    np.testing.assert_array_equal(cells[stds == 0], training_set.cells)


def test_regressor_quantiles_are_monotonic(dense_quantile_outputs):
    assert np.diff(dense_quantile_outputs[:, 2:], axis=1).min() >= 0


def test_regressor_mean_matches_quantiles(dense_quantile_outputs):
    means, stds = dense_quantile_outputs[:, :2].T
    # Equally spaced quantiles only approximate the tails, which matter in a skewed distribution.
    tolerances = 0.1 * stds + 1e-5 * np.abs(means)
    assert (np.abs(dense_quantile_outputs[:, 2:].mean(axis=1) - means) <= tolerances).all()


def test_regressor_std_matches_quantiles(dense_quantile_outputs):
    stds = dense_quantile_outputs[:, 1]
    np.testing.assert_allclose(dense_quantile_outputs[:, 2:].std(axis=1), stds, rtol=0.1, atol=1e-5)


def test_regressor_is_more_accurate_than_random_forest(training_set, outputs, is_unsampled):
    true_values = TRUE_VALUES.ravel()[is_unsampled]
    forest_outputs = fit_with_options("forest", training_set, trees=32).predict(ALL_FEATURES, ALL_CELLS)
    forest_rmse = root_mean_squared_error(true_values, forest_outputs[is_unsampled, 0])
    assert root_mean_squared_error(true_values, outputs[is_unsampled, 0]) < 0.6 * forest_rmse


def test_regressor_interval_has_nominal_coverage(outputs, is_unsampled):
    true_values = TRUE_VALUES.ravel()[is_unsampled]
    _, _, lower, upper = outputs[is_unsampled].T
    coverage = np.mean((lower <= true_values) & (true_values <= upper))
    assert 0.73 < coverage < 0.87  # 300 samples determine a coverage of 80% to about ± 2.5%.


@settings(max_examples=15)
@given(
    seed=st.integers(0, 99),
    sample_count=st.integers(2, 120),
    cell_size=st.sampled_from([(1, 1), (0.5, 40), (900, 300)]),
    scale=st.sampled_from([1e-12, 1, 1e9]),
    offset=st.sampled_from([0, 1000]),
)
def test_regressor_adjacent_samples_with_equal_predictors_are_reproduced(seed, sample_count, cell_size, scale, offset):
    stack = np.round(make_random_fields(seed, 2, (150, 30)))
    cells = sample_random_cells(seed, stack[:, :12, :12], sample_count)
    target = scale * (offset + np.random.default_rng(seed).normal(size=sample_count))
    training_set = make_training_set(stack, cells, target, cell_size=cell_size, categorical_indices=[1])
    roles = np.arange(sample_count) % 4
    training_set = replace(training_set, is_training_sample=roles != 3, is_hard_data=roles != 2)

    hard_data = training_set.hard_data
    model = fit_with_options("exact", training_set, trees=16)
    means, stds, lower, upper = model.predict(hard_data.features, hard_data.cells).T
    for actual in (means, lower, upper):
        np.testing.assert_allclose(actual, hard_data.target, rtol=1e-7, atol=1e-7 * scale)
    assert not stds.any()


def test_regressor_step_function_of_one_predictor_is_reproduced():
    """The predictor gets a very large weight, under which float32 distances would make the covariance indefinite."""
    stack = make_random_fields(12, 1, (40, 50))
    cells = sample_random_cells(12, stack, 1500)
    training_set = make_training_set(stack, cells, (stack[0, *cells.T] > np.median(stack)).astype(float))
    outputs = fit_with_options("exact", training_set, trees=2).predict(training_set.features, training_set.cells)
    np.testing.assert_allclose(outputs[:, 0], training_set.target, atol=1e-6)
