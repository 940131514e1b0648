"""Fitting of nested variogram models."""

import numpy as np
from scipy.spatial.distance import cdist

from exactforest.engine.geostatistics.variograms import fit_variograms


def test_fit_variograms_gaussian_field_recovers_model():
    rng = np.random.default_rng(0)
    coordinates_m = rng.uniform(0, 1000, size=(900, 2))
    covariance = 0.5 * np.eye(900) + 2 * np.exp(-cdist(coordinates_m, coordinates_m) / 60)
    values = np.linalg.cholesky(covariance) @ rng.normal(size=(900, 12))
    lags = np.array([15.0, 60, 250])

    variograms = fit_variograms(coordinates_m, values, min_distance_m=1, seed=0)

    expected = 2.5 - 2 * np.exp(-lags / 60)
    np.testing.assert_allclose(variograms.compute_semivariances(lags).mean(axis=1), expected, rtol=0.1)
