"""The value of each sampled cell: the mean of its measurements, or else the interval that its limits allow."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.arrays import BoolArray, FloatArray
from .assays import UNCENSORED, Measurements
from .cell_assignments import CellAssignments


class CellValues(NamedTuple):
    assignments: CellAssignments  # Ranked so that the top priority of a cell has only measurements, or only limits.
    target: FloatArray  # (sample_count,)
    limits: FloatArray | None  # As in `TrainingSet`.
    is_satisfied: BoolArray  # (assignment_count,) True if the cell agrees with the observation.


def compute_cell_values(
    assignments: CellAssignments, measurements: Measurements, is_hard_data: BoolArray
) -> CellValues:
    """Combine the `measurements` of the observations in each cell. `is_hard_data` is `(observation_count,)`.

    Hard data outranks the rest, and within each role a measurement outranks a limit. Limits that exclude each other
    leave the gap between them, as different measurements leave their mean.
    """
    observation_indices = assignments.observation_indices
    sample_indices = assignments.sample_indices
    is_limit = measurements.censoring[observation_indices] != UNCENSORED
    limit_rank = assignments.priority_ranks.max() + 1
    ranks = np.where(is_limit, limit_rank, assignments.priority_ranks)
    assignments = replace(assignments, priority_ranks=ranks + (limit_rank + 1) * ~is_hard_data[observation_indices])

    lower, upper = measurements.intervals[observation_indices].T
    is_selected = is_limit & assignments.has_top_priority
    limits = np.tile([-np.inf, np.inf], (assignments.sample_count, 1))
    np.maximum.at(limits[:, 0], sample_indices[is_selected], lower[is_selected])
    np.minimum.at(limits[:, 1], sample_indices[is_selected], upper[is_selected])
    limits.sort(axis=1)
    has_limit = np.isfinite(limits).any(axis=1)
    limits[~has_limit] = np.nan

    finite_ends = np.where(np.isfinite(limits[:, 1]), limits[:, 1], limits[:, 0])
    target = np.where(has_limit, finite_ends, assignments.compute_cell_means())
    cell_lower, cell_upper = np.where(has_limit, limits.T, target)[:, sample_indices]
    is_satisfied = (lower <= cell_lower) & (cell_upper <= upper)
    return CellValues(assignments, target, limits if has_limit.any() else None, is_satisfied)
