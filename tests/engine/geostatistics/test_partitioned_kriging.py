"""Partitioned kriging, compared with the solution of one dense system."""

from dataclasses import replace

import numpy as np
import pytest
from kriging_reference import (
    COVARIANCE,
    compute_reference_cross_covariance,
    compute_reference_matrix,
    make_random_sites,
    simulate_targets,
)
from scipy.spatial.distance import cdist

from exactforest.engine.geostatistics.kriging import PartitionedKriging


def make_kriging(sample_count, output_count):
    sites = make_random_sites(0, sample_count)
    targets = simulate_targets(COVARIANCE, sites, output_count)
    return PartitionedKriging(COVARIANCE, sites, targets), targets


def krige_densely(sample_sites, targets, mean, query_sites):
    dual_weights = np.linalg.solve(compute_reference_matrix(COVARIANCE, sample_sites), targets - mean)
    return mean + compute_reference_cross_covariance(COVARIANCE, query_sites, sample_sites) @ dual_weights


@pytest.fixture(scope="module")
def partitioned_problem():
    """Kriging with too many samples for one system, and its targets."""
    return make_kriging(sample_count=900, output_count=1)


def test_predict_points_one_group_matches_dense_solution():
    sites = make_random_sites(0, 200)
    targets = 5 + simulate_targets(COVARIANCE, sites, output_count=2)
    query_sites = make_random_sites(1, 300, extent=14)
    actual = PartitionedKriging(COVARIANCE, sites, targets).predict_points(query_sites).values
    expected = krige_densely(sites, targets, targets.mean(axis=0), query_sites)
    np.testing.assert_allclose(actual, expected, atol=1e-3)


def test_predict_points_returns_nearest_sample_distance():
    kriging, _ = make_kriging(sample_count=200, output_count=2)
    query_sites = make_random_sites(1, 300, extent=14)
    expected = cdist(query_sites.coordinates, kriging.sites.coordinates).min(axis=1)
    np.testing.assert_allclose(kriging.predict_points(query_sites).nearest_sample_distance, expected)


def test_predict_points_many_groups_approximates_dense_solution(partitioned_problem):
    kriging, targets = partitioned_problem
    query_sites = make_random_sites(1, 200, extent=30)
    expected = krige_densely(kriging.sites, targets, targets.mean(), query_sites)
    assert np.std(kriging.predict_points(query_sites).values - expected) < 0.15 * expected.std()


def test_predict_points_many_groups_is_continuous(partitioned_problem):
    kriging, _ = partitioned_problem
    point_count = 20_000  # The points are 0.002 sample spacings apart.
    identical_sites = make_random_sites(1, 200, extent=30)[np.zeros(point_count, dtype=int)]
    transect = replace(identical_sites, coordinates=np.linspace((0, 3), (30, 25), point_count))
    assert np.abs(np.diff(kriging.predict_points(transect).values[:, 0])).max() < 0.01


def test_select_sample_indices_full_count_returns_all_samples():
    kriging, _ = make_kriging(sample_count=40, output_count=2)
    assert sorted(kriging.select_sample_indices(40)) == list(range(40))


def test_predict_leave_one_out_matches_refitting():
    kriging, targets = make_kriging(sample_count=40, output_count=2)
    sites = kriging.sites
    site_variants = [sites, replace(sites, features=sites.features / 2)]
    sample_indices = kriging.select_sample_indices(40)
    estimates_by_variant = kriging.predict_leave_one_out(sample_indices, *site_variants)

    for variant, estimates in zip(site_variants, estimates_by_variant, strict=True):
        for index, actual in zip(sample_indices, estimates.values, strict=True):
            is_other = np.arange(40) != index
            (expected,) = krige_densely(sites[is_other], targets[is_other], targets.mean(axis=0), variant[[index]])
            np.testing.assert_allclose(actual, expected, atol=1e-3)
