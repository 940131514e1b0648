"""The non-stationary covariance, compared with its formula."""

from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from kriging_reference import COVARIANCE, compute_reference_matrix, make_random_sites


def make_covariance(log_weight_factor):
    feature_weights = np.exp(log_weight_factor) * COVARIANCE.feature_weights
    return replace(COVARIANCE, nugget=0.002, feature_weights=feature_weights)


COVARIANCES = st.builds(make_covariance, st.floats(-5, 4))
SITES = st.builds(
    make_random_sites,
    seed=st.integers(0, 999),
    count=st.integers(1, 120),
    max_log_anisotropy=st.floats(0, 3.25),
    extent=st.sampled_from([0.01, 10, 300]),
)


@settings(max_examples=25)
@given(covariance=COVARIANCES, sites=SITES)
def test_covariance_matrix_matches_formula(covariance, sites):
    actual = covariance.compute_covariance_matrix(sites)
    np.testing.assert_allclose(actual, compute_reference_matrix(covariance, sites), atol=2e-5)  # float32 rounding


@settings(max_examples=25)
@given(covariance=COVARIANCES, sites=SITES)
def test_covariance_matrix_is_positive_definite(covariance, sites):
    assert np.linalg.eigvalsh(covariance.compute_covariance_matrix(sites)).min() > 0.001
