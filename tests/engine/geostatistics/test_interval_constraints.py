"""Expectation propagation, against closed forms and rejection sampling."""

import numpy as np
import pytest
from scipy import stats

from exactforest.engine.geostatistics.interval_constraints import (
    compute_interval_log_probability,
    compute_truncated_moments,
    solve_interval_constraints,
)

INF = np.inf


def build_covariance(positions):
    distances = np.abs(np.subtract.outer(positions, positions))
    return (1 + distances) * np.exp(-distances)


def compute_posterior(covariance, solution):
    gain = np.linalg.solve(covariance + np.diag(solution.noise_variances), covariance).T
    return gain @ solution.pseudo_observations, np.diag(covariance - gain @ covariance)


def sample_posterior(covariance, lower, upper, noise_variance):
    """Draw the field given the exact observations in closed form, and reject the draws that violate an interval."""
    rng = np.random.default_rng(0)
    is_exact = lower == upper
    fields = rng.multivariate_normal(np.zeros(len(lower)), covariance, 400_000)
    noise = rng.normal(scale=noise_variance**0.5, size=fields.shape)
    exact_covariance = covariance[np.ix_(is_exact, is_exact)] + noise_variance * np.eye(is_exact.sum())
    fields += (lower - fields - noise)[:, is_exact] @ np.linalg.solve(exact_covariance, covariance[is_exact])
    return fields[(((fields + noise >= lower) & (fields + noise <= upper)) | is_exact).all(axis=1)]


@pytest.mark.parametrize("bounds", [(-1, 2), (0.5, INF), (-INF, -3), (-INF, INF), (8, 9), (-31, -30), (30, INF)])
def test_truncated_moments_any_interval_match_scipy(bounds):
    moments = compute_truncated_moments(*np.array(bounds, float)[:, np.newaxis])
    assert np.ravel(moments) == pytest.approx(np.array(stats.truncnorm.stats(*bounds)), rel=1e-5, abs=1e-12)


def test_interval_log_probability_far_tail_matches_survival_function():
    log_probabilities = compute_interval_log_probability(np.array([50, -INF, -1]), np.array([INF, -50, 1]))
    assert log_probabilities == pytest.approx([stats.norm.logsf(50), stats.norm.logsf(50), np.log(0.682689492)])


def test_solve_single_interval_gives_truncated_normal():
    covariance = np.array([[4.0]])
    solution = solve_interval_constraints(covariance, np.array([1.0]), np.array([INF]))
    expected = stats.truncnorm.stats(0.5, INF, scale=2)
    assert np.ravel(compute_posterior(covariance, solution)) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("noise_variance", [0, 0.2])
def test_solve_mixed_observations_matches_rejection_sampling(noise_variance):
    covariance = build_covariance(np.array([0, 1, 1.7, 3, 4, 5.5]))
    lower = np.array([0.2, 0.6, -INF, -1, -INF, -0.4])
    upper = np.array([INF, 0.6, 0.5, 0.3, INF, -0.4])

    solution = solve_interval_constraints(covariance, lower, upper, noise_variance)

    means, variances = compute_posterior(covariance, solution)
    draws = sample_posterior(covariance, lower, upper, noise_variance)
    assert means == pytest.approx(draws.mean(axis=0), abs=0.01)
    assert variances == pytest.approx(draws.var(axis=0), abs=0.01)
    assert solution.pseudo_observations[[1, 5]].tolist() == [0.6, -0.4]
    assert solution.noise_variances[[1, 5]].tolist() == [noise_variance] * 2

    # The cavity is approximate, because the other sites were fitted in the presence of this interval.
    lower[3], upper[3] = -INF, INF
    held_out_draws = sample_posterior(covariance, lower, upper, noise_variance)[:, 3]
    assert solution.cavity_means[3] == pytest.approx(held_out_draws.mean(), abs=0.05 * held_out_draws.std())
    assert solution.cavity_variances[3] == pytest.approx(held_out_draws.var(), abs=0.02)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
@pytest.mark.parametrize("seed", range(3))
def test_solve_dense_noise_free_intervals_keeps_means_inside(seed, scale):
    rng = np.random.default_rng(seed)
    covariance = scale**2 * build_covariance(rng.uniform(0, 10, 80))
    field = rng.multivariate_normal(np.zeros(80), covariance)
    edges = scale * np.array([-INF, -0.5, 0, 1e-3, 0.7, INF])
    bin_indices = np.digitize(field, edges)
    lower = edges[bin_indices - 1]
    upper = edges[bin_indices]

    solution = solve_interval_constraints(covariance, lower, upper)

    means, _ = compute_posterior(covariance, solution)
    assert all(np.isfinite(array).all() for array in solution)
    assert (means > lower).all()
    assert (means < upper).all()


def test_linearise_bounds_gives_hessian_of_one_interval():
    covariance = np.array([[2.0]])
    bounds = np.array([[0.3], [1.9]])
    noise_variances = np.array([0.25])
    solution = solve_interval_constraints(covariance, *bounds, noise_variances)
    (weight,), (information,) = solution.linearise_bounds(*bounds, noise_variances, outlier_odds=0)
    shift = solution.inverse_factor[0, 0] * np.array([1 - weight, weight])
    actual = np.outer(shift, shift) + information * np.array([[1, -1], [-1, 1]])

    def compute_gradient(bounds):
        return stats.norm.pdf(bounds, scale=1.5) * [-1, 1] / np.diff(stats.norm.cdf(bounds, scale=1.5))

    steps = 1e-6 * np.eye(2)
    expected = [(compute_gradient(bounds[:, 0]) - compute_gradient(bounds[:, 0] + step)) / 1e-6 for step in steps]
    assert actual == pytest.approx(np.array(expected), rel=1e-3)


def test_solve_initial_solution_needs_one_sweep():
    covariance = build_covariance(np.arange(20) / 3)
    lower = np.where(np.arange(20) == 7, 1.0, 0.0)
    upper = np.where(np.arange(20) == 7, 1.0, INF)
    expected = solve_interval_constraints(covariance, lower, upper, 0.01)
    solution = solve_interval_constraints(covariance, lower, upper, 0.01, initial_solution=expected, max_sweep_count=1)
    assert solution.cavity_means == pytest.approx(expected.cavity_means, abs=1e-3)


def test_solve_with_outlier_odds_ignores_contradicted_interval():
    covariance = build_covariance(np.arange(9) / 4)
    lower = np.where(np.arange(9) == 4, -3.0, 1.0)
    solution = solve_interval_constraints(covariance, lower, lower + 0.5, 0.01, outlier_odds=1e-3)
    assert compute_posterior(covariance, solution)[0] == pytest.approx(1.25, abs=0.1)


def test_solve_reversed_bounds_raises():
    with pytest.raises(ValueError, match=r"got 2\.0 and 1\.0 at index 1"):
        solve_interval_constraints(np.eye(2), np.array([0.0, 2.0]), np.array([1.0, 1.0]))
