"""Assignments of observations to grid cells, and their reduction to one sample per cell."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import AnyArray, BoolArray, FloatArray, IntArray

NO_INDEX = np.iinfo(np.int64).max  # The largest integer, so that a minimum prefers any real index.


@dataclass(frozen=True)
class CellAssignments:
    """The (observation, cell) pairs. Each array is `(assignment_count,)`, and each distinct cell is one sample."""

    observation_indices: IntArray
    sample_indices: IntArray
    priority_ranks: IntArray  # Only the assignments with the lowest rank in a cell determine its target.
    target: AnyArray  # Class indices or values.
    sample_count: int

    @cached_property
    def has_top_priority(self) -> BoolArray:
        """Whether each assignment has the lowest rank in its cell."""
        min_ranks = self.compute_cell_minima(self.priority_ranks)
        return self.priority_ranks == min_ranks[self.sample_indices]

    def compute_cell_minima(self, values: IntArray, where: BoolArray | slice = slice(None)) -> IntArray:
        """Return the minimum `(sample_count,)` of `values` `(assignment_count,)` in each cell.

        Only the assignments selected by `where` count. A cell without one gets `NO_INDEX`.
        """
        minima = np.full(self.sample_count, NO_INDEX)
        np.minimum.at(minima, self.sample_indices[where], values[where])
        return minima

    def find_majority_classes(self) -> tuple[IntArray, IntArray]:
        """Return the sample indices and class indices that win the vote of each cell's top-priority assignments.

        The pairs are sorted. A sample with a tied vote appears once for each tied class.
        """
        class_count = self.target.max() + 1
        pair_keys = self.sample_indices * class_count + self.target
        unique_keys, vote_counts = np.unique(pair_keys[self.has_top_priority], return_counts=True)
        sample_indices, class_indices = np.divmod(unique_keys, class_count)
        max_vote_counts = np.zeros(self.sample_count, np.int64)
        np.maximum.at(max_vote_counts, sample_indices, vote_counts)
        is_majority = vote_counts == max_vote_counts[sample_indices]
        return sample_indices[is_majority], class_indices[is_majority]

    def compute_cell_means(self) -> FloatArray:
        """Return the mean target `(sample_count,)` of each cell's top-priority assignments.

        Values are summed in ascending order, so that the input order cannot change the rounding, and as offsets from
        the cell's minimum, so that the mean of equal values is exact.
        """
        sample_indices = self.sample_indices[self.has_top_priority]
        values = self.target[self.has_top_priority]
        order = np.lexsort((values, sample_indices))
        sample_indices = sample_indices[order]
        values = values[order]

        minima = values[np.searchsorted(sample_indices, np.arange(self.sample_count))]
        offset_sums = np.bincount(sample_indices, weights=values - minima[sample_indices])
        return minima + offset_sums / np.bincount(sample_indices)

    def compute_geometry_ids(self, is_line_or_polygon: BoolArray) -> IntArray:
        """Return an id `(assignment_count,)` for the line or polygon of each assignment, and `NO_INDEX` for points.

        The ids rank the geometries by checksums of their cells and targets, so they do not depend on the input order.
        """
        geometry_ids = np.full(len(self.observation_indices), NO_INDEX)
        if not is_line_or_polygon.any():
            return geometry_ids
        _, geometry_indices = np.unique(self.observation_indices[is_line_or_polygon], return_inverse=True)
        sample_indices = self.sample_indices[is_line_or_polygon].astype(float)
        checksums = [
            np.bincount(geometry_indices, weights=self.target[is_line_or_polygon]),
            np.bincount(geometry_indices, weights=np.sqrt(sample_indices)),
            np.bincount(geometry_indices, weights=sample_indices),
            np.bincount(geometry_indices),
        ]
        geometry_ranks = np.argsort(np.lexsort(checksums))
        geometry_ids[is_line_or_polygon] = geometry_ranks[geometry_indices]
        return geometry_ids


def renumber_groups(keys: IntArray) -> IntArray:
    """Number the distinct `keys` from 0 in order of first appearance. Each `NO_INDEX` becomes a separate group."""
    singleton_keys = -1 - np.arange(len(keys))
    keys = np.where(keys == NO_INDEX, singleton_keys, keys)
    _, first_indices, inverse_indices = np.unique(keys, return_index=True, return_inverse=True)
    appearance_ranks = np.argsort(np.argsort(first_indices))
    return appearance_ranks[inverse_indices]
