"""Faults as barriers to a covariance function.

Each fault gives one coordinate: the angle that its trace subtends, in turns, tapered to 0 far from it. The coordinate
differs by about 1 across the fault, and by at least a half beside a tip. The covariance is multiplied by a Gaussian
function of these coordinates, so it stays positive definite for any arrangement of faults.
"""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray, compute_smoothstep
from ..core.polylines import PolylineSet, join_polylines, split_line_indices

_DECAY_RATE = 24.0  # Per squared turn. Half a turn leaves 0.2% of the covariance.
# The distances from a fault's bounding box, in ranges, at which its taper leaves 1 and reaches 0.
_TAPER_START = 0.5
_TAPER_END = 2.0
MIN_SEPARATING_TURNS = 0.5  # A fault separates two nearby points if its angles at them differ by more than this.


class FaultBarriers:
    """The fault `traces`, each `(vertex_count, 2)`. The points of the methods are in the same coordinates."""

    def __init__(self, traces: Sequence[FloatArray]) -> None:
        self.traces = join_polylines(traces)
        self.polylines = PolylineSet.from_polylines(self.traces)

    def attenuate_covariances(
        self, covariances: FloatArray, first_points: FloatArray, second_points: FloatArray, range_m: float
    ) -> None:
        """Apply the barriers to `covariances` `(len(first_points), len(second_points))` in place."""
        is_in_range = covariances.any(axis=0)
        if not is_in_range.any():
            return
        coordinates = self._compute_coordinates(np.vstack([first_points, second_points[is_in_range]]), range_m)
        if len(coordinates) == 0:
            return
        first, second = np.hsplit(coordinates, [len(first_points)])
        squared_distances = -2 * first.T @ second
        squared_distances += np.square(first).sum(axis=0)[:, np.newaxis]
        squared_distances += np.square(second).sum(axis=0)
        covariances[:, is_in_range] *= np.exp(np.float32(-_DECAY_RATE) * squared_distances.astype(np.float32))

    def find_separated_points(self, points: IntArray, targets: IntArray) -> BoolArray:
        """Return whether a fault separates `points` from their nearby `targets` `(target_count, point_count, 2)`."""
        is_separated = np.zeros(targets.shape[:2], dtype=bool)
        if len(points) == 0:
            return is_separated
        polylines = self.polylines
        ends = np.array([points, *targets])
        lower = ends.min(axis=0)
        upper = ends.max(axis=0)
        for fault_index in self._find_nearby_faults(lower.min(axis=0), upper.max(axis=0), margin=0):
            is_near = ((lower <= polylines.maxima[fault_index]) & (upper >= polylines.minima[fault_index])).all(axis=1)
            south, east = ends[:, is_near].reshape(-1, 2).T
            turns = polylines.compute_subtended_turns(np.full(len(south), fault_index), south, east)
            turns = turns.reshape(len(ends), -1)
            is_separated[:, is_near] |= np.abs(turns[1:] - turns[0]) > MIN_SEPARATING_TURNS
        return is_separated

    def _find_nearby_faults(self, lower: FloatArray, upper: FloatArray, margin: float) -> IntArray:
        """Return the indices of the faults whose bounding boxes are within `margin` of the box `lower` to `upper`."""
        gaps = np.maximum(self.polylines.minima - upper, lower - self.polylines.maxima)
        return np.flatnonzero(np.maximum(*gaps.T) <= margin)

    def _compute_coordinates(self, points: FloatArray, range_m: float) -> FloatArray:
        """Return the coordinates `(nearby_fault_count, point_count)`. Those of all other faults are 0 at `points`."""
        polylines = self.polylines
        axes = points.T.copy()
        fault_indices = self._find_nearby_faults(axes.min(axis=1), axes.max(axis=1), _TAPER_END * range_m)
        coordinates = []
        for batch in split_line_indices(fault_indices, len(points)):
            offsets_m = axes - axes.clip(polylines.minima[batch, :, np.newaxis], polylines.maxima[batch, :, np.newaxis])
            distances = np.sqrt(offsets_m[:, 0] ** 2 + offsets_m[:, 1] ** 2) / range_m
            values = compute_smoothstep((_TAPER_END - distances) / (_TAPER_END - _TAPER_START))
            is_near = values > 0
            rows, columns = np.nonzero(is_near)
            values[is_near] *= polylines.compute_subtended_turns(batch[rows], axes[0][columns], axes[1][columns])
            coordinates.append(values)
        return np.vstack(coordinates)
