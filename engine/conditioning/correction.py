"""The local correction that makes a field honour its hard data: a sum of compactly supported covariance functions."""

from dataclasses import replace

import numpy as np
import scipy

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..core.constraints import Constraints
from ..core.spatial_grouping import argsort_spatially
from ..core.windows import Window, iterate_tiles
from ..geostatistics.compact_covariance import CompactCovariance, find_range_for_neighbour_count
from ..runtime.feedback import Feedback
from .block_descent import CONSTRAINT_TOLERANCE, DEFAULT_MAX_ITER, ConvergenceError, solve_correction_weights

_MAX_PAIR_COUNT = 4_000_000  # Pairs of constraints in range of each other. The range is shortened to respect it.
_CHUNK_ELEMENT_COUNT = 2**18  # This many covariances stay in the CPU cache.
_MIN_TILE_SIZE = 32
_MAX_TILE_SIZE = 128
_SUFFICIENT_MARGIN = 0.1  # A constraint that is met by this margin need not enter the working set.
_INITIAL_THINNING_CELLS = 16
_CHECK_BATCH_SIZE = 50_000  # Constraints that are checked between two tests for cancellation.


class CorrectionField:
    """The field Σᵢ wᵢ C(s, sᵢ), for `weights` `(sample_count, channel_count)` at `cells`.

    The channels are the classes, or the mean and the variance of a continuous target.
    """

    def __init__(self, covariance: CompactCovariance, cells: IntArray, weights: FloatArray) -> None:
        is_active = weights.any(axis=1)
        self.covariance = covariance
        self.cells = cells[is_active]
        self.weights = weights[is_active]
        self._index = covariance.build_neighbour_index(self.cells)

    def evaluate_points(self, cells: IntArray) -> FloatArray:
        """Return the correction `(point_count, channel_count)` at `cells`."""
        values = np.zeros((self.weights.shape[1], len(cells)), dtype=self.weights.dtype)
        pending_batches = [argsort_spatially(cells)] if len(cells) else []
        while pending_batches:
            batch = pending_batches.pop()
            neighbours = self._index.find_neighbours(cells[batch])
            if len(neighbours) * len(batch) > _CHUNK_ELEMENT_COUNT and len(batch) > 1:
                pending_batches.extend(np.array_split(batch, 2))
            else:
                covariances = self._index.compute_point_covariances(neighbours, cells[batch])
                values[:, batch] = self.weights[neighbours].T @ covariances
        return values.T

    def find_decreased_channels(self, window: Window) -> BoolArray:
        """Return which channels `(channel_count,)` have a negative weight in range of `window`."""
        return (self.weights[self._find_window_neighbours(window)] < 0).any(axis=0)

    def add_to_window(self, raster: FloatArray, window: Window, channels: IntArray | slice = slice(None)) -> None:
        """Add the selected `channels` of the correction to `raster`, which has one band for each, on `window`."""
        range_cells = self.covariance.range_m / max(self.covariance.cell_size_m)
        tile_size = int(np.clip(range_cells, _MIN_TILE_SIZE, _MAX_TILE_SIZE))
        for tile in iterate_tiles(window.shape, tile_size):
            grid_tile = tile.translate(*window.origin)
            neighbours = self._find_window_neighbours(grid_tile)
            if len(neighbours) == 0:
                continue
            chunk_count = len(neighbours) * tile_size**2 // _CHUNK_ELEMENT_COUNT + 1
            for chunk in np.array_split(neighbours, chunk_count):
                values = self.weights[chunk][:, channels].T @ self._index.compute_window_covariances(chunk, grid_tile)
                raster[:, *tile.slices] += values.reshape(-1, *tile.shape)

    def _find_window_neighbours(self, window: Window) -> IntArray:
        last_cell = (window.row + window.row_count - 1, window.column + window.column_count - 1)
        return self._index.find_neighbours(np.array([window.origin, last_cell]))


def solve_value_correction(cells: IntArray, residuals: FloatArray, covariance: CompactCovariance) -> CorrectionField:
    """Return the correction that interpolates `residuals` `(sample_count, channel_count)` at `cells`.

    With equality constraints, the quadratic program reduces to dual simple kriging: one sparse linear system.
    """
    if len(cells) == 0:
        return CorrectionField(covariance, cells, residuals)
    covariance = _limit_range(covariance, cells)
    matrix = covariance.compute_cross_covariance(cells, cells).astype(float).tocsc()
    factorisation = scipy.sparse.linalg.splu(
        matrix, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}
    )
    return CorrectionField(covariance, cells, factorisation.solve(residuals))


def solve_class_correction(
    constraints: Constraints,
    signed_distances: FloatArray,
    initial_mask: BoolArray,
    covariance: CompactCovariance,
    feedback: Feedback,
    max_iter: int = DEFAULT_MAX_ITER,
) -> CorrectionField:
    """Return the correction under which `signed_distances` `(constraint_count, class_count)` meet `constraints`.

    This is constraint generation. The working set starts as `initial_mask`. The other constraints, such as the many
    cells of a polygon, enter it only if they are violated. They are thinned first, more finely in each round, because
    satisfying one also satisfies its neighbours.

    Raise `ConvergenceError` if the rounds, or the sweeps within one round, exceed `max_iter`.
    """
    working_set = np.flatnonzero(initial_mask)
    weights: FloatArray = np.zeros((0, signed_distances.shape[1]))
    thinning_cells = _INITIAL_THINNING_CELLS
    violated_constraints = constraints
    for _ in range(max_iter):
        working_constraints = constraints.select_rows(working_set)
        cells = working_constraints.cells
        if len(working_set):
            covariance = _limit_range(covariance, cells)
            covariances = covariance.compute_cross_covariance(cells, cells)
            initial_weights = np.pad(weights, ((0, len(working_set) - len(weights)), (0, 0)))
            weights = solve_correction_weights(
                working_constraints, signed_distances[working_set], covariances, initial_weights, feedback, max_iter
            )
        correction = CorrectionField(covariance, cells, weights.astype(np.float32))

        other_indices = np.setdiff1d(np.arange(len(constraints)), working_set)
        violated_indices = _find_violated_indices(other_indices, constraints, signed_distances, correction, feedback)
        if len(violated_indices) == 0:
            return correction
        violated_constraints = constraints.select_rows(violated_indices)
        new_indices = violated_indices[_thin_constraints(violated_constraints, thinning_cells)]
        working_set = np.concatenate([working_set, new_indices])
        thinning_cells = max(1, thinning_cells // 2)
    raise ConvergenceError.from_cells(violated_constraints.cells, max_iter)


def _find_violated_indices(
    indices: IntArray,
    constraints: Constraints,
    signed_distances: FloatArray,
    correction: CorrectionField,
    feedback: Feedback,
) -> IntArray:
    """Return those `indices` of `constraints` that `signed_distances` plus `correction` violate for any class."""
    class_indices = np.arange(signed_distances.shape[1])
    violated_indices = []
    for batch in np.array_split(indices, len(indices) // _CHECK_BATCH_SIZE + 1):
        feedback.check_cancelled()
        signs, margins = constraints.select_rows(batch).get_signs_and_margins(class_indices[:, np.newaxis])
        corrected_distances = signed_distances[batch] + correction.evaluate_points(constraints.cells[batch])
        required_margins = np.minimum(margins - CONSTRAINT_TOLERANCE, _SUFFICIENT_MARGIN)
        is_violated = (signs * corrected_distances.T < required_margins).any(axis=0)
        violated_indices.append(batch[is_violated])
    return np.concatenate(violated_indices)


def _thin_constraints(constraints: Constraints, block_size: int) -> IntArray:
    """Return the index of the first constraint of each class in each block of `block_size` × `block_size` cells."""
    keys = np.column_stack([constraints.cells // block_size, constraints.target])
    _, first_indices = np.unique(keys, axis=0, return_index=True)
    return first_indices


def _limit_range(covariance: CompactCovariance, cells: IntArray) -> CompactCovariance:
    """Shorten the range of `covariance` until at most `_MAX_PAIR_COUNT` pairs of `cells` are within it."""
    neighbour_count = _MAX_PAIR_COUNT / len(cells)
    range_m = find_range_for_neighbour_count(neighbour_count, cells, covariance.cell_size_m, covariance.range_m)
    return replace(covariance, range_m=range_m)
