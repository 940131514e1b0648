"""The covariance, the fault basis and the local systems of a potential field."""

from dataclasses import replace

import numpy as np
import pytest

from exactforest.engine.geostatistics import potential_field
from exactforest.engine.geostatistics.fault_surfaces import FaultSurfaces
from exactforest.engine.geostatistics.potential_covariance import PotentialCovariance
from exactforest.engine.geostatistics.potential_field import FieldObservations, PotentialField

NO_FAULTS = FaultSurfaces.from_traces([], np.zeros((0, 2)), np.zeros(0))
LEVELS = np.array([-100.0, 0, 150])
COVARIANCE = PotentialCovariance(
    range_m=900,
    residual_range_ratio=0.3,
    fold_axes=np.array([[0.6, -0.8], [0.8, 0.6]]),
    elongation=4,
    vertical_scale=1.5,
    contact_correlation_length=2,
    fold_std=0.2,
    horizontal_drift_std=0.3,
    vertical_drift_std=0.5,
    derivative_noise_std=0.05,
    gradient_length_std=0,
    constant_std_m=300,
    residual_std_m=0,
    contact_residual_std_m=0,
    throw_std_m=50,
    throw_variation_std_m=20,
    prior_map_std_m=0,
    value_noise_std_m=2,
    outlier_odds=0,
)


def observe_layers(points):
    layers = np.digitize(points[:, 2] + 130 * np.sin(points[:, 0] / 400) + 0.1 * (points[:, 1] - 1000), LEVELS)
    return FieldObservations.from_values(points, np.array([layers, layers + 1]))


def draw_points(count, seed=0):
    return np.random.default_rng(seed).uniform((0, 0, -50), (2000, 2000, 50), (count, 3))


def compute_matrix(observations, faults=NO_FAULTS):
    sites = observations.build_sites(faults)
    return COVARIANCE.sum_terms(COVARIANCE.compute_terms(sites, sites))


def test_covariance_of_derivatives_matches_central_differences():
    points = draw_points(4)
    directions = np.linalg.qr(draw_points(3, seed=1))[0][[0, 1, 2, 0]]
    derivatives = FieldObservations.from_derivatives(points, directions, np.zeros(4))
    step = 0.1
    stencil = observe_layers(np.vstack([points, points + step * directions, points - step * directions]))
    operator = np.kron([[1, 0, 0], [0, 0.5 / step, -0.5 / step]], np.eye(4))

    actual = compute_matrix(observe_layers(points).concatenate(derivatives))

    assert actual == pytest.approx(operator @ compute_matrix(stencil) @ operator.T, rel=1e-4, abs=1e-6)


def test_prior_variances_equal_diagonal_of_covariance_with_noise():
    faults = FaultSurfaces.from_traces([draw_points(3, seed=2)], np.array([[0.5, 0]]), np.array([0.7]))
    observations = observe_layers(draw_points(20))
    expected = compute_matrix(observations, faults).diagonal() + COVARIANCE.value_noise_std_m**2
    assert COVARIANCE.compute_variances(observations.build_sites(faults)) == pytest.approx(expected)


@pytest.mark.parametrize("depth_m", [0, 300])
def test_fault_basis_jumps_on_dipping_plane(depth_m):
    trace = np.array([[0, 0, 0], [500, -100, 50], [1000, 0, 0.0]])  # In a plane that descends 1 m in 2 m eastward.
    faults = FaultSurfaces.from_traces([trace], np.array([[0, 2.0]]), np.ones(1))
    points = np.array([[400, 2 * depth_m + offset, -depth_m] for offset in (-3, -1, 1, 3)], dtype=float)
    assert np.abs(np.diff(faults.compute_basis(points).toarray()[:, 0])) == pytest.approx([0, 1, 0], abs=0.01)


def test_level_errors_vanish_on_observed_contact_and_equal_thickness_error_on_next():
    points = draw_points(30) * (1, 1, 0)
    contacts = FieldObservations.from_values(points, np.ones((2, len(points)), dtype=int))
    levels = np.array([0.0, 100.0])
    field = PotentialField(COVARIANCE, levels, contacts, NO_FAULTS, level_covariance=np.array([[900, 0], [0, 1600]]))
    sites = points[:1] + np.outer(levels, [0, 0, 1])
    added_variances = field.predict(sites, include_level_errors=True)[1] ** 2 - field.predict(sites)[1] ** 2
    assert np.sqrt(added_variances) == pytest.approx([0, 50], abs=2)


def test_leave_one_out_approximates_field_without_the_observation():
    observations = observe_layers(draw_points(60))
    field = PotentialField(COVARIANCE, LEVELS, observations, NO_FAULTS)
    for index in range(5):
        without = replace(field, observations=observations.select_rows(np.arange(60) != index))
        expected = without.predict(observations.points[[index]])[:, 0]
        assert field.predict_leave_one_out(np.array([index]))[:, 0] == pytest.approx(expected, abs=0.2 * expected[1])


def test_local_systems_approximate_single_system(monkeypatch):
    field = PotentialField(COVARIANCE, LEVELS, observe_layers(draw_points(500)), NO_FAULTS)
    points = draw_points(300, seed=1)
    expected_means, expected_stds = field.predict(points)

    monkeypatch.setattr(potential_field, "MAX_GLOBAL_SYSTEM_SIZE", 100)
    local_field = replace(field)
    means, stds = local_field.predict(points)

    assert 0 < np.abs((means - expected_means) / expected_stds).mean() < 0.1
    assert np.median(stds / expected_stds) == pytest.approx(1, abs=0.02)
    assert local_field.predict(points[:7])[0] == pytest.approx(means[:7], abs=1e-6)
