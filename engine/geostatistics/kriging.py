"""Simple kriging in its dual form, in time linear in the number of samples.

A large sample set is partitioned into compact groups. Each group has its own dense system, which includes the samples
around it, and predicts at the sites nearest to its centre. Adjacent groups are blended over a band by a partition of
unity, so the estimate is continuous.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.spatial import cKDTree

from ..core.arrays import FloatArray, IntArray
from ..core.spatial_grouping import partition_points
from .nonstationary_covariance import KrigingSites, NonstationaryCovariance

_MAX_GLOBAL_SYSTEM_SIZE = 700  # Up to this many samples form a single group.
_MAX_GROUP_SIZE = 100
_NEIGHBOURHOOD_SIZE = 280  # The samples nearest to a group's centre that enter its system.
_MAX_BLENDED_GROUP_COUNT = 6
_BLEND_WIDTH = 0.15  # As a fraction of the distance to the nearest group centre.
_CHUNK_ELEMENT_COUNT = 2**17  # This many covariances stay in the CPU cache.
_MIN_CHUNK_LENGTH = 16
_MAX_SAMPLE_DISTANCE = 1e3  # Replaces the infinite distance from a single sample to its nearest neighbour.


class KrigingEstimates(NamedTuple):
    values: FloatArray  # (site_count, output_count)
    # (site_count,) 1 − (largest covariance with a sample / sill)², which is not the kriging variance. It is computed
    # only if `output_count` is 1.
    unexplained_variance_fraction: FloatArray
    nearest_sample_distance: FloatArray  # (site_count,) in sample spacings


class _DualSystem(NamedTuple):
    sample_indices: IntArray
    dual_weights: FloatArray  # (len(sample_indices), output_count) float32: K⁻¹ times the residuals.


class PartitionedKriging:
    """Kriges `targets` `(sample_count, output_count)` at `sites`, about `mean`, which defaults to their own mean.

    All outputs share `covariance`. A group's system is solved when it is first needed.
    """

    def __init__(
        self,
        covariance: NonstationaryCovariance,
        sites: KrigingSites,
        targets: FloatArray,
        mean: FloatArray | None = None,
    ) -> None:
        self.sites = sites
        self.mean = targets.mean(axis=0) if mean is None else mean
        self._covariance = covariance
        self._residuals = targets - self.mean
        self._sample_tree = cKDTree(sites.coordinates)
        max_group_size = _MAX_GLOBAL_SYSTEM_SIZE if len(sites) <= _MAX_GLOBAL_SYSTEM_SIZE else _MAX_GROUP_SIZE
        self._groups = partition_points(sites.coordinates, max_group_size)
        self._centre_tree = cKDTree([sites.coordinates[group].mean(axis=0) for group in self._groups])
        self._systems: dict[int, _DualSystem] = {}

    def predict_points(self, sites: KrigingSites) -> KrigingEstimates:
        """Return the estimates at `sites`. Rounding errors are least if consecutive sites are close together."""
        nearest_groups, blend_weights = compute_blend_weights(self._centre_tree, sites.coordinates)
        residuals = np.zeros((len(sites), len(self.mean)))
        max_covariances = np.zeros(len(sites))
        for group_index in np.unique(nearest_groups[blend_weights > 0]):
            site_indices, ranks = np.nonzero((nearest_groups == group_index) & (blend_weights > 0))
            site_weights = blend_weights[site_indices, ranks]
            system = self._solve_system(group_index)
            sample_sites = self.sites[system.sample_indices]
            chunk_length = max(_CHUNK_ELEMENT_COUNT // len(sample_sites), _MIN_CHUNK_LENGTH)
            for start in range(0, len(site_indices), chunk_length):
                chunk_indices = site_indices[start : start + chunk_length]
                chunk_weights = site_weights[start : start + chunk_length]
                covariances = self._covariance.compute_cross_covariance(sites[chunk_indices], sample_sites)
                residuals[chunk_indices] += chunk_weights[:, np.newaxis] * (covariances @ system.dual_weights)
                if len(self.mean) == 1:
                    max_covariances[chunk_indices] += chunk_weights * covariances.max(axis=1)
        sample_distances, _ = self._sample_tree.query(sites.coordinates)
        return self._build_estimates(residuals, max_covariances, sample_distances)

    def select_sample_indices(self, count: int) -> IntArray:
        """Return about `count` samples, in whole groups spread over the area, which are the fastest to leave out."""
        groups = select_groups_evenly(self._groups, math.ceil(count / len(self._groups[0])))
        return np.concatenate(groups)

    def predict_leave_one_out(self, sample_indices: IntArray, *site_variants: KrigingSites) -> list[KrigingEstimates]:
        """Estimate each of `sample_indices` from all other samples, in closed form.

        Each of `site_variants` has a site for every sample, and gives one result. A sample is estimated at its site in
        the variant, while the other samples keep their own sites.
        """
        sample_count = len(self.sites)
        is_requested = np.isin(np.arange(sample_count), sample_indices)
        residuals = np.zeros((len(site_variants), *self._residuals.shape))
        max_covariances = np.zeros((len(site_variants), sample_count))
        for group_index, group in enumerate(self._groups):
            if is_requested[group].any():
                residuals[:, group], max_covariances[:, group] = self._cross_validate_group(group_index, site_variants)

        # The nearest neighbour of a sample is the sample itself.
        second_distances, _ = self._sample_tree.query(self.sites.coordinates[sample_indices], k=[2])
        sample_distances = second_distances[:, 0].clip(max=_MAX_SAMPLE_DISTANCE)
        return [
            self._build_estimates(variant_residuals, variant_covariances, sample_distances)
            for variant_residuals, variant_covariances in zip(
                residuals[:, sample_indices], max_covariances[:, sample_indices], strict=True
            )
        ]

    def iterate_systems(self) -> Iterator[tuple[IntArray, IntArray]]:
        """Yield the sample indices of each group, and those of its system, which begin with the group's own."""
        for group_index, group in enumerate(self._groups):
            yield group, self._find_system_samples(group_index)

    def _cross_validate_group(
        self, group_index: int, site_variants: Sequence[KrigingSites]
    ) -> tuple[list[FloatArray], list[FloatArray]]:
        """Return, for each variant, the group's leave-one-out residual estimates and largest covariances.

        With the precision matrix Q, removing sample i changes the dual weights α to α − Q[i] α[i] / Q[i, i].
        """
        group = self._groups[group_index]
        system_indices = self._find_system_samples(group_index)
        system_sites = self.sites[system_indices]
        group_rows = np.arange(len(group))
        precision, _ = invert_positive_definite(self._covariance.compute_covariance_matrix(system_sites))
        dual_weights = precision @ self._residuals[system_indices]

        residuals = []
        max_covariances = []
        for variant in site_variants:
            covariances = self._covariance.compute_cross_covariance(variant[group], system_sites, np.float64)
            covariances[group_rows, group_rows] = 0
            leverages = np.einsum("ij,ij->i", covariances, precision[group_rows]) / precision.diagonal()[group_rows]
            residuals.append(covariances @ dual_weights - leverages[:, np.newaxis] * dual_weights[group_rows])
            max_covariances.append(covariances.max(axis=1))
        return residuals, max_covariances

    def _find_system_samples(self, group_index: int) -> IntArray:
        """Return the indices of the group's own samples, followed by those of the samples around it."""
        group = self._groups[group_index]
        centre = self._centre_tree.data[group_index]
        _, neighbours = self._sample_tree.query(centre, k=min(_NEIGHBOURHOOD_SIZE, len(self.sites)))
        return np.concatenate([group, np.setdiff1d(np.sort(neighbours, axis=None), group, assume_unique=True)])

    def _solve_system(self, group_index: int) -> _DualSystem:
        if group_index not in self._systems:
            sample_indices = self._find_system_samples(group_index)
            matrix = self._covariance.compute_covariance_matrix(self.sites[sample_indices])
            dual_weights = np.linalg.solve(matrix, self._residuals[sample_indices])
            self._systems[group_index] = _DualSystem(sample_indices, dual_weights.astype(np.float32))
        return self._systems[group_index]

    def _build_estimates(
        self, residuals: FloatArray, max_covariances: FloatArray, sample_distances: FloatArray
    ) -> KrigingEstimates:
        unexplained_fraction = 1 - np.square(max_covariances / self._covariance.sill)
        return KrigingEstimates(self.mean + residuals, unexplained_fraction, sample_distances)


def compute_blend_weights(centre_tree: cKDTree, coordinates: FloatArray) -> tuple[IntArray, FloatArray]:
    """Return the groups nearest to `coordinates`, nearest first, and their weights: both `(site_count, rank_count)`."""
    ranks = range(1, min(_MAX_BLENDED_GROUP_COUNT, centre_tree.n) + 1)
    distances, nearest_groups = centre_tree.query(coordinates, k=ranks)
    relative_excess = distances / (distances[:, :1] + 1e-9) - 1
    weights = np.square(np.maximum(1 - relative_excess / _BLEND_WIDTH, 0))
    weights[:, 0] = 1
    weights /= weights.sum(axis=1, keepdims=True)
    return nearest_groups, weights


def select_groups_evenly(groups: Sequence[IntArray], max_count: int) -> list[IntArray]:
    """Return at most `max_count` of the `groups` of `partition_points`, spread over the area."""
    group_indices = np.unique(np.linspace(0, len(groups) - 1, max_count).round().astype(int))
    return [groups[index] for index in group_indices]


def invert_positive_definite(matrix: FloatArray) -> tuple[FloatArray, float]:
    """Return the inverse of the positive definite `matrix` and its log-determinant, by Cholesky factorisation."""
    cholesky_factor = linalg.cholesky(matrix, lower=True, check_finite=False)
    lower_triangle, _ = linalg.lapack.dpotri(cholesky_factor, lower=True)
    inverse = lower_triangle + lower_triangle.T
    np.fill_diagonal(inverse, lower_triangle.diagonal())
    return inverse, 2 * np.log(cholesky_factor.diagonal()).sum()
