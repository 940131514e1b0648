"""Estimation of the covariance from a simulated Gaussian process, in which only the first feature is relevant."""

from dataclasses import fields, replace

import numpy as np
import pytest
from kriging_reference import COVARIANCE, compute_reference_matrix, make_random_sites, simulate_targets
from scipy import stats

from exactforest.engine.geostatistics.likelihood import fit_covariance
from exactforest.engine.models.hyperparameters import DEFAULT_CONSTANTS
from exactforest.engine.runtime.feedback import Feedback

SITES = make_random_sites(0, 400)


@pytest.fixture(scope="module")
def residuals():
    true_covariance = replace(COVARIANCE, feature_weights=np.array([1.0, 0, 0]))
    targets = simulate_targets(true_covariance, SITES, output_count=4)
    return targets / np.sqrt(np.mean(targets**2))


@pytest.fixture(scope="module")
def fitted_covariance(residuals):
    return fit_covariance(SITES, residuals, DEFAULT_CONSTANTS.covariance_prior, thread_count=1, feedback=Feedback())


def test_fit_covariance_relevant_feature_recovers_weight(fitted_covariance):
    assert fitted_covariance.feature_weights[0] == pytest.approx(1, rel=0.4)


def test_fit_covariance_irrelevant_features_get_small_weights(fitted_covariance):
    relevant_weight, *irrelevant_weights = fitted_covariance.feature_weights
    assert max(irrelevant_weights) < relevant_weight / 5


@pytest.mark.parametrize("parameter_name", [field.name for field in fields(COVARIANCE)])
def test_fit_covariance_nearly_maximises_likelihood(residuals, fitted_covariance, parameter_name):
    """An incorrect gradient would stop the search away from the maximum. The priors displace it only slightly."""

    def compute_log_likelihood(factor):
        scaled_value = factor * getattr(fitted_covariance, parameter_name)
        matrix = compute_reference_matrix(replace(fitted_covariance, **{parameter_name: scaled_value}), SITES)
        return stats.multivariate_normal(cov=matrix).logpdf(residuals.T).sum()

    assert max(compute_log_likelihood(0.7), compute_log_likelihood(1.4)) < compute_log_likelihood(1) + 1


@pytest.mark.parametrize("nugget", [0.1, 1.0])
@pytest.mark.parametrize("expected_strength", [0, 3.25, 6.5])
def test_fit_covariance_parallel_gradients_recovers_anisotropy_strength(expected_strength, nugget):
    sites = replace(SITES[:250], structure_tensor=np.tile([0.5, 0], (250, 1)))  # That of a planar predictor.
    true_covariance = replace(COVARIANCE, anisotropy_strength=expected_strength, nugget=nugget)
    targets = simulate_targets(true_covariance, sites, output_count=4)
    covariance = fit_covariance(sites, targets, DEFAULT_CONSTANTS.covariance_prior, thread_count=1, feedback=Feedback())
    assert covariance.anisotropy_strength == expected_strength
