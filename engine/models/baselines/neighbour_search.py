"""Nearest-neighbour search in predictor space.

`sklearn.neighbors.NearestNeighbors` finds the same neighbours, but takes 1.3 to 1.6 times as long on 5,000 samples.
"""

import math

import numpy as np
from scipy.spatial import cKDTree

from ...core.arrays import FloatArray, IntArray

_MAX_KD_TREE_COLUMNS = 5  # With more columns, a k-d tree visits nearly all samples and brute force is faster.
_EXTRA_CANDIDATE_COUNT = 2  # Candidates are selected in float32, whose rounding can swap near ties.


class NearestNeighbourSearch:
    """Finds the `neighbour_count` nearest of `samples` (sample_count, column_count).

    In the brute-force search, one matrix product ranks all samples. They are partitioned into groups, and the k
    nearest samples must lie in the k groups with the smallest minima, so few values are left to sort.
    """

    def __init__(self, samples: FloatArray, neighbour_count: int) -> None:
        sample_count, column_count = samples.shape
        self._samples = samples
        self._neighbour_count = min(neighbour_count, sample_count)
        self._kd_tree = cKDTree(samples) if column_count <= _MAX_KD_TREE_COLUMNS else None
        self._candidate_count = min(neighbour_count + _EXTRA_CANDIDATE_COUNT, sample_count)
        self._group_size = math.isqrt(sample_count // self._candidate_count)
        self._group_count = math.ceil(sample_count / self._group_size)

        # The product of [x, 1] and this matrix is |x − sample|² − |x|². The padding columns are infinitely distant.
        self._distance_terms = np.zeros((column_count + 1, self._group_size * self._group_count), np.float32)
        self._distance_terms[-1] = np.finfo(np.float32).max
        self._distance_terms[:, :sample_count] = np.vstack([-2 * samples.T, np.square(samples).sum(axis=1)])

    def query(self, points: FloatArray) -> tuple[FloatArray, IntArray]:
        """Return the squared distances and the sample indices, each (point_count, neighbour_count), nearest first."""
        if self._kd_tree is not None:
            distances, neighbour_indices = self._kd_tree.query(points, k=range(1, self._neighbour_count + 1))
            return distances**2, neighbour_indices

        candidate_indices = self._find_candidates(points)
        differences = self._samples[candidate_indices] - points[:, np.newaxis]
        squared_distances = np.einsum("ijk,ijk->ij", differences, differences)
        order = np.argsort(squared_distances, axis=1)[:, : self._neighbour_count]
        point_indices = np.arange(len(points))[:, np.newaxis]
        return squared_distances[point_indices, order].astype(float), candidate_indices[point_indices, order]

    def _find_candidates(self, points: FloatArray) -> IntArray:
        """Return the indices (point_count, candidate_count) of the samples nearest to `points`, in no order."""
        point_count = len(points)
        point_indices = np.arange(point_count)[:, np.newaxis]
        relative_distances = np.column_stack([points, np.ones(point_count, np.float32)]) @ self._distance_terms
        relative_distances = relative_distances.reshape(point_count, self._group_size, self._group_count)

        nearest_groups = self._select_smallest(relative_distances.min(axis=1))
        member_distances = relative_distances[point_indices, :, nearest_groups]
        member_distances = member_distances.reshape(point_count, self._candidate_count * self._group_size)
        group_positions, member_positions = np.divmod(self._select_smallest(member_distances), self._group_size)
        return member_positions * self._group_count + nearest_groups[point_indices, group_positions]

    def _select_smallest(self, values: FloatArray) -> IntArray:
        """Return the column indices of the `candidate_count` smallest `values` in each row."""
        return np.argpartition(values, self._candidate_count - 1, axis=1)[:, : self._candidate_count]
