"""Random kriging sites, and a literal implementation of the non-stationary covariance to compare with."""

import numpy as np
from scipy.linalg import expm
from scipy.spatial.distance import cdist

from exactforest.engine.geostatistics.nonstationary_covariance import KrigingSites, NonstationaryCovariance

COVARIANCE = NonstationaryCovariance(
    spatial_sill=0.3,
    product_sill=0.4,
    feature_sill=0.2,
    nugget=0.1,
    spatial_range=1.5,
    product_range=4.0,
    feature_weights=np.array([0.7, 0.3, 0.05]),
    auxiliary_scales=np.array([0.8]),
    anisotropy_strength=6.5,
)


def make_random_sites(seed, count, max_log_anisotropy=1.0, extent=None):
    """Return `count` sites in a square of side `extent`, which by default gives one site per unit area."""
    rng = np.random.default_rng(seed)
    angles = rng.uniform(0, np.pi, count)
    eigenvalues = rng.uniform(0, max_log_anisotropy, count) / COVARIANCE.anisotropy_strength
    return KrigingSites(
        coordinates=rng.uniform(0, extent or count**0.5, (count, 2)),
        structure_tensor=-np.column_stack([eigenvalues * np.cos(2 * angles), eigenvalues * np.sin(2 * angles)]),
        features=rng.normal(size=(count, 3)).astype(np.float32),
        auxiliary_coordinates=(rng.normal(size=(count, 2)).astype(np.float32),),
    )


def compute_anisotropy_tensors(sites, strength):
    traceless_matrices = sites.structure_tensor[:, [[0, 1], [1, 0]]] * [[1, 1], [1, -1]]
    return expm(-strength * traceless_matrices)


def compute_reference_cross_covariance(covariance, first, second):
    """Evaluate the construction of Paciorek and Schervish, with an explicit mean tensor for each pair of sites."""
    first_tensors = compute_anisotropy_tensors(first, covariance.anisotropy_strength)
    second_tensors = compute_anisotropy_tensors(second, covariance.anisotropy_strength)
    mean_tensors = (first_tensors[:, np.newaxis] + second_tensors) / 2
    lags = first.coordinates[:, np.newaxis] - second.coordinates
    map_distances = np.sqrt(np.einsum("abi,abij,abj->ab", lags, np.linalg.inv(mean_tensors), lags))
    auxiliary_distances = cdist(first.auxiliary_coordinates[0], second.auxiliary_coordinates[0])
    distances = np.hypot(map_distances, covariance.auxiliary_scales[0] * auxiliary_distances)

    prefactor = np.linalg.det(mean_tensors) ** -0.5
    spatial_term = covariance.spatial_sill * prefactor * np.exp(-distances / covariance.spatial_range)
    product_term = covariance.product_sill * prefactor * np.exp(-distances / covariance.product_range)
    weights = covariance.feature_weights
    feature_distances = 3**0.5 * cdist(first.features * weights, second.features * weights)
    matern = (1 + feature_distances) * np.exp(-feature_distances)
    return spatial_term + (product_term + covariance.feature_sill) * matern


def compute_reference_matrix(covariance, sites):
    return compute_reference_cross_covariance(covariance, sites, sites) + covariance.nugget * np.eye(len(sites))


def simulate_targets(covariance, sites, output_count):
    """Return independent realisations `(len(sites), output_count)` of the Gaussian process with `covariance`."""
    cholesky_factor = np.linalg.cholesky(compute_reference_matrix(covariance, sites))
    return cholesky_factor @ np.random.default_rng(0).normal(size=(len(sites), output_count))
