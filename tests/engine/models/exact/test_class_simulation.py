"""Class realisations from given probabilities, and the sampling intensities that correct those probabilities."""

import numpy as np
import pytest
from arrays import list_all_cells, make_training_set

from exactforest.engine.core.stratigraphy import NOT_MODELLED, ColumnOrder
from exactforest.engine.models.exact.sampling_intensity import estimate_log_intensities
from exactforest.engine.models.exact.simulation import ClassSimulator, ErrorGeometry
from exactforest.engine.models.hyperparameters import DEFAULT_CONSTANTS

SHAPE = (40, 40)
PROBABILITIES = np.array([0.3, 0.1, 0.2, 0.25, 0.15])
LAYER_INDICES = np.array([2, NOT_MODELLED, 0, 3, 1])


def simulate_uniform_probabilities(order_strength):
    """Return class indices (row_count, column_count, realisation_count)."""
    geometry = ErrorGeometry(np.full(2, 0.1), np.array([[20, 20]]), DEFAULT_CONSTANTS)
    column_order = ColumnOrder(np.minimum(LAYER_INDICES, 0), LAYER_INDICES, order_strength)
    cells = list_all_cells(SHAPE)
    probabilities = np.tile(PROBABILITIES[:, np.newaxis], len(cells))
    simulator = ClassSimulator.from_geometry(geometry, column_order, seed=0)
    return simulator.simulate(probabilities, np.arange(5), cells, realisation_count=400).reshape(*SHAPE, -1)


@pytest.mark.parametrize("order_strength", [0, 1])
def test_simulate_frequencies_match_probabilities(order_strength):
    realisations = simulate_uniform_probabilities(order_strength)
    np.testing.assert_allclose(np.bincount(realisations.ravel()) / realisations.size, PROBABILITIES, atol=0.02)


@pytest.mark.parametrize(("order_strength", "min_fraction", "max_fraction"), [(0, 0.3, 0.7), (1, 0, 0.01)])
def test_simulate_skips_layers_only_without_order(order_strength, min_fraction, max_fraction):
    layers = np.where(LAYER_INDICES == NOT_MODELLED, np.nan, LAYER_INDICES)[
        simulate_uniform_probabilities(order_strength)
    ]
    steps = np.abs(np.diff(layers, axis=0))
    assert min_fraction <= np.sum(steps > 1) / np.sum(steps > 0) <= max_fraction


def estimate_contrast(compute_density):
    """Return the estimated log intensity of class 1 over class 0, in stripes that are sampled with a given density."""
    cells = list_all_cells((300, 300))
    classes = (cells[:, 1] // 30 % 3 == 0).astype(int)
    densities = compute_density(cells, classes)
    indices = np.sort(np.random.default_rng(0).choice(len(cells), 600, replace=False, p=densities / densities.sum()))
    log_intensities = estimate_log_intensities(
        make_training_set(np.zeros((1, 300, 300), np.float32), cells[indices], classes[indices])
    )
    return log_intensities[1] - log_intensities[0]


def test_estimate_log_intensities_stratified_design_finds_over_half_of_contrast():
    assert np.log(5) / 2 < estimate_contrast(lambda cells, classes: 1.0 + 4 * classes) <= np.log(5)


@pytest.mark.parametrize(
    "compute_density",
    [
        pytest.param(lambda cells, classes: np.ones(len(cells)), id="random"),
        pytest.param(lambda cells, classes: 1.0 + 9 * (cells[:, 0] < 100), id="denser_half"),
        pytest.param(lambda cells, classes: 1.0 + 200 * (np.hypot(*(cells - 105).T) < 4), id="cluster_in_one_class"),
    ],
)
def test_estimate_log_intensities_design_by_position_finds_no_contrast(compute_density):
    assert abs(estimate_contrast(compute_density)) < 0.1
