"""Nested variogram models of several variables: a nugget plus exponential structures with shared length scales.

With the length scales fixed, the sills follow from non-negative least squares, which needs no initial values and
cannot fail.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls
from scipy.spatial import cKDTree

from ..core.arrays import FloatArray, IntArray

_LENGTH_SCALE_COUNT = 3
_LAG_BIN_COUNT = 14
_MAX_ANCHOR_COUNT = 1500  # The samples from which pairs are formed.
_NEIGHBOURS_PER_ANCHOR = 48  # Each anchor is paired with this many nearest samples, and as many random ones.
_MIN_RELATIVE_NUGGET = 0.01  # Keeps the kriging systems well conditioned, however close the samples are.
_MIN_ABSOLUTE_NUGGET = 1e-12  # For a constant variable.
_MIN_EXPONENT = -30  # Keeps `np.exp` clear of subnormal numbers, which are slow.


@dataclass(frozen=True)
class Variograms:
    """Fitted models with their empirical variograms. Structure 0 is the nugget; each other one has a length scale."""

    length_scales: FloatArray  # (structure_count - 1,) in metres
    sills: FloatArray  # (structure_count, variable_count) partial sills
    lags: FloatArray  # (lag_count,) in metres
    empirical_semivariances: FloatArray  # (lag_count, variable_count)

    def compute_correlations(self, points_a: FloatArray, points_b: FloatArray) -> FloatArray:
        """Return (structure_count, len(points_a), len(points_b)) in the dtype of the points, each (point_count, 2)."""
        squared_distances = np.square(points_a[:, :1] - points_b[:, 0])
        squared_distances += np.square(points_a[:, 1:] - points_b[:, 1])
        distances = np.sqrt(squared_distances, out=squared_distances)
        return _compute_structure_correlations(distances, self.length_scales)

    def compute_semivariances(self, distances: FloatArray) -> FloatArray:
        """Evaluate the fitted models at `distances` in metres, giving (distance_count, variable_count)."""
        return (1 - _compute_structure_correlations(distances, self.length_scales)).T @ self.sills


class _EmpiricalVariograms(NamedTuple):
    lags: FloatArray  # (lag_count,) mean distance of the pairs in each non-empty bin
    semivariances: FloatArray  # (lag_count, variable_count)
    pair_counts: IntArray  # (lag_count,)


def fit_variograms(coordinates_m: FloatArray, values: FloatArray, min_distance_m: float, seed: int) -> Variograms:
    """Fit a model to each column of `values` (sample_count, variable_count).

    The `coordinates_m` (sample_count, 2) must be at least `min_distance_m` apart.
    """
    rng = np.random.default_rng(seed)
    sample_count = len(coordinates_m)
    anchor_indices = rng.permutation(sample_count)[:_MAX_ANCHOR_COUNT]
    neighbour_ranks = range(1, min(_NEIGHBOURS_PER_ANCHOR, sample_count) + 1)
    distances, neighbour_indices = cKDTree(coordinates_m).query(coordinates_m[anchor_indices], k=neighbour_ranks)
    partner_indices = np.hstack([neighbour_indices, rng.integers(sample_count, size=neighbour_indices.shape)])

    # The first neighbour is the anchor itself, and a single sample has no second one.
    nearest_distances = distances[:, :2].max(axis=1)
    min_lag = max(float(np.median(nearest_distances)), min_distance_m)
    diagonal = float(np.hypot(*np.ptp(coordinates_m, axis=0)))
    max_lag = max(diagonal / 3, 4 * min_lag)

    empirical = _compute_empirical_variograms(
        coordinates_m,
        values,
        first_indices=np.repeat(anchor_indices, partner_indices.shape[1]),
        second_indices=partner_indices.ravel(),
        upper_bin_edges=np.geomspace(min_lag, max_lag, _LAG_BIN_COUNT),
    )
    length_scales = np.geomspace(min_lag, max_lag / 2, _LENGTH_SCALE_COUNT)
    return Variograms(length_scales, _fit_sills(empirical, length_scales), empirical.lags, empirical.semivariances)


def _compute_empirical_variograms(
    coordinates_m: FloatArray,
    values: FloatArray,
    first_indices: IntArray,
    second_indices: IntArray,
    upper_bin_edges: FloatArray,
) -> _EmpiricalVariograms:
    """Apply Matheron's estimator to the pairs of samples `first_indices` and `second_indices`."""
    pair_distances = np.hypot(*(coordinates_m[first_indices] - coordinates_m[second_indices]).T)
    bin_indices = np.searchsorted(upper_bin_edges, pair_distances)
    is_binned = (pair_distances > 0) & (bin_indices < len(upper_bin_edges))
    occupied_bins, pair_counts = np.unique(bin_indices[is_binned], return_counts=True)

    lags = np.empty(len(occupied_bins))
    semivariances = np.empty((len(occupied_bins), values.shape[1]))
    for lag_index, bin_index in enumerate(occupied_bins):
        pair_indices = np.flatnonzero(is_binned & (bin_indices == bin_index))
        differences = values[first_indices[pair_indices]] - values[second_indices[pair_indices]]
        lags[lag_index] = pair_distances[pair_indices].mean()
        semivariances[lag_index] = np.square(differences).mean(axis=0) / 2
    return _EmpiricalVariograms(lags, semivariances, pair_counts)


def _fit_sills(empirical: _EmpiricalVariograms, length_scales: FloatArray) -> FloatArray:
    """Return the partial sills (structure_count, variable_count) by weighted non-negative least squares."""
    if len(empirical.lags) == 0:
        sills = np.zeros((1 + len(length_scales), empirical.semivariances.shape[1]))
    else:
        # Short lags have more weight, because kriging depends most on them.
        weights = np.sqrt(empirical.pair_counts / empirical.lags)[:, np.newaxis]
        basis = weights * (1 - _compute_structure_correlations(empirical.lags, length_scales)).T
        weighted_semivariances = weights * empirical.semivariances
        sills = np.column_stack([nnls(basis, semivariances)[0] for semivariances in weighted_semivariances.T])
    sills[0] = np.maximum(sills[0], _MIN_RELATIVE_NUGGET * sills.sum(axis=0) + _MIN_ABSOLUTE_NUGGET)
    return sills


def _compute_structure_correlations(distances: FloatArray, length_scales: FloatArray) -> FloatArray:
    """Return (structure_count, *distances.shape) in the dtype of `distances`."""
    correlations = np.empty((1 + len(length_scales), *distances.shape), distances.dtype)
    correlations[0] = distances == 0
    for structure, length_scale in zip(correlations[1:], length_scales.tolist(), strict=True):
        np.multiply(distances, -1 / length_scale, out=structure)
        np.maximum(structure, _MIN_EXPONENT, out=structure)
        np.exp(structure, out=structure)
    return correlations
