"""The compactly supported covariance of the correction that conditions a map on its hard data."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from ..core.arrays import FloatArray, IntArray, concatenate_ranges
from ..core.spatial_grouping import partition_points
from ..core.windows import Window
from .fault_barriers import FaultBarriers

_MIN_RANGE_CELLS = 3  # A sample always influences the cells around it.
_FINE_GRID_RATIO = 0.01  # A grid is fine if `_MIN_RANGE_CELLS` is less than this fraction of the range.
_FINE_GRID_WEIGHT = 0.003
_MAX_PROBE_COUNT = 500  # Samples whose neighbours are counted.
_BISECTION_STEP_COUNT = 10
_BARRIER_BLOCK_SIZE = 128  # Rows of a sparse matrix to which the barriers are applied together.


@dataclass(frozen=True)
class CompactCovariance:
    """C(d) = (1 − s) (1 − u)⁴ (4u + 1) + s (1 − v)², where u = min(d / range, 1) and v = min(d / short range, 1).

    The first term is Wendland's function and the second is Askey's. Both are positive definite in the plane and zero
    beyond their range, so any set of distinct cells gives a sparse matrix of full rank. The cusp of the Askey term
    keeps adjacent samples of different classes from making the matrix ill-conditioned or the correction overshoot. On
    a grid so fine that the cusp vanishes between adjacent cells, a weak Askey term of three cells' range restores it.
    """

    cell_size_m: tuple[float, float]  # The ground height and width of a cell.
    range_m: float
    short_range_weight: float  # s, greater than 0.
    short_range_ratio: float  # The short range as a fraction of `range_m`.
    barriers: FaultBarriers | None = None  # They multiply C by a factor that is 0 across a fault.

    def scale_coordinates(self, cells: IntArray | FloatArray) -> FloatArray:
        """Return the coordinates `(point_count, 2)` of `cells` in units of the range."""
        return cells * (np.array(self.cell_size_m) / self.range_m)

    def evaluate_kernel(self, distances: FloatArray) -> FloatArray:
        """Return the float32 covariances at `distances`, which are in units of the range."""
        distances = distances.astype(np.float32, copy=False)
        covariances = np.maximum(1 - distances, 0)
        covariances *= covariances  # Squaring twice is faster than a fourth power.
        covariances *= covariances
        covariances *= np.float32(1 - self.short_range_weight) * (4 * distances + 1)
        for weight, range_ratio in self._list_askey_terms():
            covariances += np.float32(weight) * np.square(np.maximum(1 - distances * np.float32(1 / range_ratio), 0))
        return covariances

    def compute_cross_covariance(self, first_cells: IntArray, second_cells: IntArray) -> sparse.csr_array:
        """Return the float32 covariances `(len(first_cells), len(second_cells))`."""
        first_tree = cKDTree(self.scale_coordinates(first_cells))
        second_tree = cKDTree(self.scale_coordinates(second_cells))
        pairs = first_tree.sparse_distance_matrix(second_tree, max_distance=1, output_type="ndarray")
        # A sparse array keeps the dtype of its indices, and SuperLU needs int32.
        indices = (pairs["i"].astype(np.int32), pairs["j"].astype(np.int32))
        shape = (len(first_cells), len(second_cells))
        matrix = sparse.csr_array((self.evaluate_kernel(pairs["v"]), indices), shape=shape)
        if self.barriers is not None:
            self._apply_barriers_to_sparse(matrix, first_cells, second_cells)
        return matrix

    def apply_barriers(self, covariances: FloatArray, first_cells: IntArray, second_cells: IntArray) -> None:
        """Attenuate `covariances` `(len(first_cells), len(second_cells))` in place, if there are faults."""
        if self.barriers is not None:
            cell_size_m = np.array(self.cell_size_m)
            self.barriers.attenuate_covariances(
                covariances, first_cells * cell_size_m, second_cells * cell_size_m, self.range_m
            )

    def build_neighbour_index(self, sample_cells: IntArray) -> "CovarianceNeighbourIndex":
        return CovarianceNeighbourIndex(self, sample_cells, cKDTree(self.scale_coordinates(sample_cells)))

    def _apply_barriers_to_sparse(
        self, matrix: sparse.csr_array, first_cells: IntArray, second_cells: IntArray
    ) -> None:
        for rows in partition_points(first_cells, _BARRIER_BLOCK_SIZE):
            entry_counts = matrix.indptr[rows + 1] - matrix.indptr[rows]
            entry_indices = concatenate_ranges(matrix.indptr[rows], entry_counts)
            columns, column_indices = np.unique(matrix.indices[entry_indices], return_inverse=True)
            factors = np.ones((len(rows), len(columns)), dtype=np.float32)
            self.apply_barriers(factors, first_cells[rows], second_cells[columns])
            matrix.data[entry_indices] *= factors[np.arange(len(rows)).repeat(entry_counts), column_indices]

    def _list_askey_terms(self) -> list[tuple[float, float]]:
        """Return the weight of each Askey term, and its range as a fraction of `range_m`."""
        min_range_ratio = _MIN_RANGE_CELLS * max(self.cell_size_m) / self.range_m
        terms = [(self.short_range_weight, min(1, max(self.short_range_ratio, min_range_ratio)))]
        if min_range_ratio < _FINE_GRID_RATIO:
            terms.append((_FINE_GRID_WEIGHT, min_range_ratio))
        return terms


@dataclass(frozen=True)
class CovarianceNeighbourIndex:
    """A spatial index of samples, which finds those in range of given cells and their covariances with those cells."""

    covariance: CompactCovariance
    sample_cells: IntArray
    sample_tree: cKDTree  # In units of the range.

    def find_neighbours(self, cells: IntArray) -> IntArray:
        """Return the sorted indices of a superset of the samples in range of the bounding box of `cells`."""
        lower, upper = self.covariance.scale_coordinates(np.array([cells.min(axis=0), cells.max(axis=0)]))
        centre = (lower + upper) / 2
        radius = 1 + np.hypot(*(upper - lower)) / 2
        return np.array(self.sample_tree.query_ball_point(centre, radius, return_sorted=True), dtype=np.intp)

    def compute_point_covariances(self, sample_indices: IntArray, cells: IntArray) -> FloatArray:
        """Return the covariances `(len(sample_indices), len(cells))`."""
        distances = cdist(self.sample_tree.data[sample_indices], self.covariance.scale_coordinates(cells))
        covariances = self.covariance.evaluate_kernel(distances)
        self.covariance.apply_barriers(covariances, self.sample_cells[sample_indices], cells)
        return covariances

    def compute_window_covariances(self, sample_indices: IntArray, window: Window) -> FloatArray:
        """Return `compute_point_covariances` for the cells of `window` in row-major order, several times faster."""
        row_scale, column_scale = self.covariance.scale_coordinates(np.ones(2))
        row_coordinates = np.arange(window.row, window.row + window.row_count) * row_scale
        column_coordinates = np.arange(window.column, window.column + window.column_count) * column_scale
        sample_coordinates = self.sample_tree.data[sample_indices]
        row_squares = np.square(sample_coordinates[:, :1] - row_coordinates)
        column_squares = np.square(sample_coordinates[:, 1:] - column_coordinates)
        squared_distances = row_squares[:, :, np.newaxis] + column_squares[:, np.newaxis, :]
        distances = np.sqrt(squared_distances, out=squared_distances)
        covariances = self.covariance.evaluate_kernel(distances.reshape(len(sample_indices), -1))
        if self.covariance.barriers is not None:
            cells = np.mgrid[window.slices].reshape(2, -1).T
            self.covariance.apply_barriers(covariances, self.sample_cells[sample_indices], cells)
        return covariances


def find_range_for_neighbour_count(
    neighbour_count: float, cells: IntArray, cell_size_m: tuple[float, float], max_range_m: float
) -> float:
    """Return the range in metres within which one of `cells` has `neighbour_count` others on average.

    The result is at most `max_range_m`, but never less than three cells. Bounding the number of neighbours keeps the
    covariance matrix sparse however the samples cluster.
    """
    coordinates_m = cells * np.array(cell_size_m)
    tree = cKDTree(coordinates_m)
    probes = coordinates_m[:: len(cells) // _MAX_PROBE_COUNT + 1]

    def has_excess_neighbours(range_m: float) -> bool:
        mean_count = tree.query_ball_point(probes, range_m, return_length=True).mean() - 1  # A probe finds itself.
        return bool(mean_count > neighbour_count)

    lower_m = _MIN_RANGE_CELLS * max(cell_size_m)
    upper_m = max_range_m
    if upper_m <= lower_m or not has_excess_neighbours(upper_m):
        return max(lower_m, upper_m)
    for _ in range(_BISECTION_STEP_COUNT):
        geometric_mean_m = (lower_m * upper_m) ** 0.5
        if has_excess_neighbours(geometric_mean_m):
            upper_m = geometric_mean_m
        else:
            lower_m = geometric_mean_m
    return lower_m
