"""Ordering and grouping of points `(point_count, 2)` by location."""

import math

import numpy as np
from scipy.spatial import cKDTree

from .arrays import AnyArray, FloatArray, IntArray


def argsort_spatially(points: AnyArray) -> IntArray:
    """Return the indices that sort `points` into the leaf order of a k-d tree, in which every run is compact."""
    return cKDTree(points, balanced_tree=False).indices


def partition_points(points: AnyArray, max_group_size: int) -> list[IntArray]:
    """Split the indices of `points` into compact groups of nearly equal size, by recursive coordinate bisection."""

    def bisect_group(indices: IntArray, group_count: int) -> list[IntArray]:
        if group_count == 1:
            return [indices]
        longer_axis = np.ptp(points[indices], axis=0).argmax()
        sorted_indices = indices[np.argsort(points[indices, longer_axis], kind="stable")]
        lower_group_count = group_count // 2
        split_index = len(indices) * lower_group_count // group_count
        lower_groups = bisect_group(sorted_indices[:split_index], lower_group_count)
        upper_groups = bisect_group(sorted_indices[split_index:], group_count - lower_group_count)
        return lower_groups + upper_groups

    return bisect_group(np.arange(len(points)), math.ceil(len(points) / max_group_size))


def assign_spatial_blocks(points: FloatArray, block_size: float, rng: np.random.Generator) -> IntArray:
    """Label each of `points` with its block in a randomly offset grid of squares of side `block_size`."""
    block_rows, block_columns = (points / block_size + rng.random(2)).astype(np.int64).T
    return block_rows * (block_columns.max() + 1) + block_columns
