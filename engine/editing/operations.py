"""The elementary operations into which strokes are compiled, each on a fixed set of cells.

They act on integer votes (class_count, cell_count), and on each cell separately, so no result depends on the tiles.
"""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import FloatArray, IntArray, round_to_counts
from ..io.raster.quantisation import FRACTION_STEP_COUNT

NOT_IN_COLUMN = -1

_BASELINE_PROBABILITY = 0.02  # Lets a class spread a little where the model rules it out.
_WEIGHT_SCALE = 1000


@dataclass(frozen=True, eq=False)
class Resampling:
    """Replaces the votes with those of the unedited map at other cells."""

    flat_indices: IntArray  # Sorted, in every operation.
    votes: IntArray  # (class_count, cell_count)

    def apply(self, votes: IntArray, indices: IntArray) -> IntArray:
        """Return the new `votes` (class_count, len(indices)) of the cells `flat_indices[indices]`."""
        return self.votes[:, indices]


@dataclass(frozen=True, eq=False)
class Spreading:
    """Raises the odds of a class, so that it spreads furthest where the model finds it plausible.

    With `column_positions`, votes move toward it along the column instead, so that the units between remain in order.
    """

    flat_indices: IntArray
    class_index: int
    weights: FloatArray  # From 0 for no change, to 1 for certainty.
    column_positions: IntArray | None = None  # (class_count,)

    def apply(self, votes: IntArray, indices: IntArray) -> IntArray:
        weights = self.weights[indices]
        retention = (1 - weights) ** 2
        gain = (votes[self.class_index] / FRACTION_STEP_COUNT + _BASELINE_PROBABILITY) * (1 - retention)
        moved_votes = np.rint(votes * (gain / (gain + retention))).astype(votes.dtype)
        positions = self.column_positions
        if positions is not None and positions[self.class_index] != NOT_IN_COLUMN:
            moved_votes[positions != NOT_IN_COLUMN] = 0
            votes = _shift_along_column(votes, positions, self.class_index, weights)
        votes = votes - moved_votes
        votes[self.class_index] += moved_votes.sum(axis=0)
        return votes


@dataclass(frozen=True, eq=False)
class Fading:
    """Lowers the odds of a class by the fraction `weights`."""

    flat_indices: IntArray
    class_index: int
    weights: FloatArray

    def apply(self, votes: IntArray, indices: IntArray) -> IntArray:
        scaled_votes = votes * _WEIGHT_SCALE
        retention = np.maximum(1 - self.weights[indices], 1 / _WEIGHT_SCALE)
        scaled_votes[self.class_index] = np.rint(scaled_votes[self.class_index] * retention)
        return normalise_votes(scaled_votes)


@dataclass(frozen=True, eq=False)
class Assignment:
    """Gives a class all the votes or, if `is_exclusion`, none."""

    flat_indices: IntArray
    class_index: int
    is_exclusion: bool = False


type SoftOperation = Resampling | Spreading | Fading


def normalise_votes(weights: IntArray) -> IntArray:
    """Return votes in proportion to `weights` (class_count, cell_count), whose sums must be positive."""
    floored_votes = weights * FRACTION_STEP_COUNT // weights.sum(axis=0)
    return round_to_counts(floored_votes, FRACTION_STEP_COUNT, weights == weights.max(axis=0))


def _shift_along_column(votes: IntArray, positions: IntArray, target_index: int, weights: FloatArray) -> IntArray:
    """Move the votes of each class in the column by the fraction `weights` of its distance to `target_index`."""
    column_classes = np.flatnonzero(positions != NOT_IN_COLUMN)
    classes_by_position = np.zeros(positions.max() + 1, dtype=np.int64)
    classes_by_position[positions[column_classes]] = column_classes
    classes_by_position[positions[target_index]] = target_index

    shifted_votes = votes * (positions == NOT_IN_COLUMN)[:, np.newaxis]
    cell_indices = np.arange(votes.shape[1])
    for class_index in column_classes:
        shifts = np.rint(weights * (positions[target_index] - positions[class_index])).astype(np.int64)
        destinations = np.where(shifts == 0, class_index, classes_by_position[positions[class_index] + shifts])
        shifted_votes[destinations, cell_indices] += votes[class_index]
    return shifted_votes
