"""Greedy sequential selection of the locations at which new observations would improve the map most.

The uncertainty u of a cell is one minus its highest probability. A candidate c informs each cell s to which it would be
the nearest sample, in proportion to how much it reduces the current distance d(s) to a sample:

    gain(c) = u(c) · Σ u(s) · max(0, 1 − |s − c| / d(s))

The sum is the marginal gain of a weighted facility-location objective. The gain is thus highest for a candidate that is
itself uncertain, within a large uncertain region that is far from samples. The best candidate becomes a stop and counts
as a sample from then on. Each u(s) falls in proportion to d(s), which keeps later stops away from it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Self

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from ..core.arrays import BoolArray, FloatArray, IntArray, concatenate_ranges
from ..runtime.feedback import Feedback

MAX_CELL_CANDIDATE_PAIRS = 1_500_000  # Pairs in memory at once, of a cell and a candidate that informs it.
MIN_UNCERTAINTY = 0.01  # Spreads the stops evenly where the map is certain.
_PILOT_SAMPLE_SIZE = 1000  # Cells and candidates from which the number of pairs is estimated.
_PILOT_PSEUDOCOUNT = 10
_MIN_CELLS_PER_STOP = 100  # A subsample is representative only while it is much larger than the stop count.
_MIN_COVERAGE = 1e-6  # Ranks the candidates that inform no cell of the subsample.


@dataclass(frozen=True)
class CandidatePoints:
    """Cells in random order, so that any prefix is an unbiased sample."""

    coordinates_m: FloatArray  # (point_count, 2)
    probabilities: FloatArray  # (point_count, outcome_count)

    def __getitem__(self, selection: IntArray | BoolArray | slice) -> Self:
        return type(self)(self.coordinates_m[selection], self.probabilities[selection])

    @property
    def uncertainty(self) -> FloatArray:
        return 1 + MIN_UNCERTAINTY - self.probabilities.max(axis=1)


@dataclass(frozen=True)
class UncertaintyState:
    """The uncertainty at a set of points, given the samples and the stops selected so far."""

    coordinates_m: FloatArray  # (point_count, 2)
    sample_distance_m: FloatArray  # (point_count,) To the nearest sample or stop.
    uncertainty_per_m: FloatArray  # (point_count,) The uncertainty is this constant times `sample_distance_m`.

    @classmethod
    def from_points(cls, points: CandidatePoints, sample_tree: KDTree, max_distance_m: float) -> Self:
        distances_m, _ = sample_tree.query(points.coordinates_m)
        distances_m = np.minimum(distances_m, max_distance_m)
        uncertainty_per_m = points.uncertainty / np.where(distances_m > 0, distances_m, np.inf)
        return cls(points.coordinates_m, distances_m, uncertainty_per_m)

    def __getitem__(self, selection: IntArray | slice) -> Self:
        return type(self)(
            self.coordinates_m[selection], self.sample_distance_m[selection], self.uncertainty_per_m[selection]
        )

    def with_sample(self, location_m: FloatArray) -> Self:
        """Return the state after an observation at `location_m` (2,)."""
        distances_m = cdist([location_m], self.coordinates_m)[0]
        return replace(self, sample_distance_m=np.minimum(self.sample_distance_m, distances_m))


def build_uncertainty_states(
    cells: CandidatePoints, candidates: CandidatePoints, sample_coordinates_m: FloatArray
) -> tuple[UncertaintyState, UncertaintyState]:
    """Return the states of `cells` and of `candidates`, given `sample_coordinates_m` (sample_count, 2)."""
    sample_tree = KDTree(sample_coordinates_m)
    height_m, width_m = np.ptp(cells.coordinates_m, axis=0)
    max_distance_m = np.hypot(height_m, width_m) + 1  # Keeps the distances finite if there are no samples.
    return (
        UncertaintyState.from_points(cells, sample_tree, max_distance_m),
        UncertaintyState.from_points(candidates, sample_tree, max_distance_m),
    )


def suggest_stops(
    cells: CandidatePoints,
    candidates: CandidatePoints,
    sample_coordinates_m: FloatArray,
    max_stop_count: int,
    feedback: Feedback,
) -> tuple[IntArray, FloatArray]:
    """Return the indices of the `candidates` that best inform `cells`, and their gains, in descending order of gain."""
    cell_state, candidate_state = build_uncertainty_states(cells, candidates, sample_coordinates_m)
    stop_indices: list[int] = []
    gains: list[float] = []
    while len(stop_indices) < max_stop_count and candidate_state.sample_distance_m.any():
        feedback.report_progress(len(stop_indices) / max_stop_count)
        unsampled_indices = np.flatnonzero(candidate_state.sample_distance_m)
        subsample_size = _estimate_subsample_size(cell_state, candidate_state[unsampled_indices[:_PILOT_SAMPLE_SIZE]])
        scores = AcquisitionScores(cell_state[:subsample_size], candidate_state[unsampled_indices[:subsample_size]])
        batch_size = min(subsample_size // _MIN_CELLS_PER_STOP, max_stop_count - len(stop_indices))
        for subsample_index, gain in islice(scores.iter_best_stops(), batch_size):
            feedback.report_progress(len(stop_indices) / max_stop_count)
            stop_index = unsampled_indices[subsample_index]
            stop_indices.append(stop_index)
            gains.append(gain)
            location_m = candidate_state.coordinates_m[stop_index]
            cell_state = cell_state.with_sample(location_m)
            candidate_state = candidate_state.with_sample(location_m)
    # Each batch has a different subsample, so its estimates can exceed those of the previous batch.
    return np.array(stop_indices, dtype=int), np.minimum.accumulate(gains)


def _estimate_subsample_size(cell_state: UncertaintyState, pilot_candidates: UncertaintyState) -> int:
    """Return the number of cells, and of candidates, that gives about `MAX_CELL_CANDIDATE_PAIRS` pairs."""
    pilot_cells = cell_state[:_PILOT_SAMPLE_SIZE]
    distances_m = cdist(pilot_cells.coordinates_m, pilot_candidates.coordinates_m)
    is_informed = distances_m < pilot_cells.sample_distance_m[:, np.newaxis]
    return int(np.sqrt(MAX_CELL_CANDIDATE_PAIRS * is_informed.size / (is_informed.sum() + _PILOT_PSEUDOCOUNT)))


class AcquisitionScores:
    """The gain of each candidate, updated incrementally as stops are selected.

    No array is modified in place, so a shallow copy is independent of its original.
    """

    def __init__(self, cells: UncertaintyState, candidates: UncertaintyState) -> None:
        self._cells = cells
        self._candidates = candidates

        # The pairs of a cell and a candidate that informs it, grouped by cell.
        candidate_tree = KDTree(candidates.coordinates_m)
        candidates_by_cell = candidate_tree.query_ball_point(cells.coordinates_m, r=cells.sample_distance_m)
        self._pair_counts = np.fromiter(map(len, candidates_by_cell), dtype=int)
        self._pair_offsets = np.cumsum(self._pair_counts) - self._pair_counts
        self._pair_cells = np.repeat(np.arange(len(candidates_by_cell)), self._pair_counts)
        self._pair_candidates = np.fromiter(chain.from_iterable(candidates_by_cell), dtype=int)
        self._pair_distances_m = np.hypot(
            *(cells.coordinates_m[self._pair_cells] - candidates.coordinates_m[self._pair_candidates]).T
        )
        self._coverage = self._compute_coverage(np.arange(len(self._pair_cells)))

    def compute_gains(self) -> FloatArray:
        """Return the gain per cell of each candidate, which is 0 for one that has been selected."""
        uncertainty = self._candidates.uncertainty_per_m * self._candidates.sample_distance_m
        return uncertainty * (self._coverage.clip(min=0) + _MIN_COVERAGE) / len(self._pair_counts)

    def select_stop(self, candidate_index: int) -> None:
        location_m = self._candidates.coordinates_m[candidate_index]
        self._candidates = self._candidates.with_sample(location_m)
        updated_cells = self._cells.with_sample(location_m)
        is_changed = updated_cells.sample_distance_m < self._cells.sample_distance_m
        changed_pairs = concatenate_ranges(self._pair_offsets[is_changed], self._pair_counts[is_changed])

        unchanged_coverage = self._coverage - self._compute_coverage(changed_pairs)
        self._cells = updated_cells
        self._coverage = unchanged_coverage + self._compute_coverage(changed_pairs)

    def iter_best_stops(self) -> Iterator[tuple[int, float]]:
        """Yield the index and the gain of the best candidate, then select it, until no candidate has a gain."""
        while (gains := self.compute_gains()).any():
            best_index = int(gains.argmax())
            yield best_index, float(gains[best_index])
            self.select_stop(best_index)

    def _compute_coverage(self, pair_indices: IntArray) -> FloatArray:
        """Return the uncertainty that each candidate would remove from the cells, summed over `pair_indices`."""
        cell_indices = self._pair_cells[pair_indices]
        reductions_m = np.maximum(self._cells.sample_distance_m[cell_indices] - self._pair_distances_m[pair_indices], 0)
        coverage = np.bincount(
            self._pair_candidates[pair_indices],
            weights=self._cells.uncertainty_per_m[cell_indices] * reductions_m,
            minlength=len(self._candidates.coordinates_m),
        )
        return coverage.astype(float)  # Without any pair, bincount returns integers.
