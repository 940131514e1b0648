"""Assignment of samples to cross-validation folds. The samples of one group are always in the same fold.

Folds are numbered from 0 and none is empty. There are therefore fewer than `fold_count` if there are few groups, and
only one if all samples form one group.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ..core.arrays import AnyArray, FloatArray, IntArray
from ..core.samples import TrainingSet
from ..core.spatial_grouping import assign_spatial_blocks

DEFAULT_FOLD_COUNT = 5

_MAX_HELD_OUT_DISTANCES = 400  # A subsample of this size gives the quantile levels to about 2.5%.
_MAX_MAP_DISTANCES = 2000
_QUANTILE_LEVELS = np.linspace(0.01, 0.99, 50)
_CANDIDATE_BLOCK_SIZE_COUNT = 12
_MAX_RELATIVE_BLOCK_SIZE = 12  # In units of the mean distance from a map cell to the nearest sample.
_BLOCK_SIZE_RANGE = 16  # The largest candidate block size divided by the smallest.
_MAX_FOLD_FRACTION = 0.55  # A larger fold leaves too few samples for fitting.
_DEFAULT_BLOCKS_PER_SIDE = 5
_MIN_BOOTSTRAP_BLOCKS_PER_SIDE = 8


class FoldSplit(NamedTuple):
    train_indices: IntArray
    test_indices: IntArray


def assign_matched_folds(samples: TrainingSet, fold_count: int, seed: int) -> IntArray:
    """Return fold indices (sample_count,) that make predicting a held-out sample as hard as predicting a map cell.

    This is k-fold nearest-neighbour distance matching (kNNDM; Linnenbrink and others, 2024). Among partitions from
    fine to coarse, it selects the one that minimises the Wasserstein distance between two distributions of distances:
    from held-out to training samples, and from map cells to samples. The candidates here are single groups and square
    blocks, which take linear time, unlike the clusterings of the paper. Adjacent blocks go to different folds, so that
    the distances depend on the block size and not on chance.
    """
    rng = np.random.default_rng(seed)
    coordinates_m = samples.coordinates_m
    group_indices, group_centroids = _compute_centroids(samples.groups, coordinates_m)
    group_folds = _interleave_clusters(group_indices, coordinates_m, fold_count, rng)
    if not group_folds.any():
        return group_folds

    map_quantiles = np.quantile(compute_map_distances(samples), _QUANTILE_LEVELS)
    query_indices = rng.permutation(len(samples))[:_MAX_HELD_OUT_DISTANCES]

    def compute_quantile_differences(fold_indices: IntArray) -> FloatArray:
        distances = _compute_held_out_distances(coordinates_m, fold_indices, query_indices)
        return np.quantile(distances, _QUANTILE_LEVELS) - map_quantiles

    group_differences = compute_quantile_differences(group_folds)
    if group_differences.mean() >= 0:  # Blocks could only increase the held-out distances.
        return group_folds

    candidates = [group_folds]
    wasserstein_distances = [np.abs(group_differences).mean()]
    mean_map_distance = max(float(map_quantiles.mean()), min(samples.predictor_grid.cell_size_m))
    max_block_size = min(_MAX_RELATIVE_BLOCK_SIZE * mean_map_distance, _compute_extent_m(samples))
    for block_size in np.geomspace(max_block_size / _BLOCK_SIZE_RANGE, max_block_size, _CANDIDATE_BLOCK_SIZE_COUNT):
        sample_blocks = _assign_blocks(group_centroids, block_size, rng)[group_indices]
        block_folds = _interleave_clusters(sample_blocks, coordinates_m, fold_count, rng)
        if np.bincount(block_folds).max() <= _MAX_FOLD_FRACTION * len(samples):
            candidates.append(block_folds)
            wasserstein_distances.append(np.abs(compute_quantile_differences(block_folds)).mean())
    return candidates[int(np.argmin(wasserstein_distances))]


def assign_random_folds(samples: TrainingSet, fold_count: int, seed: int) -> IntArray:
    """Return fold indices (sample_count,) for folds of about equal size, regardless of position."""
    return _shuffle_clusters(samples.groups, fold_count, np.random.default_rng(seed))


def assign_block_folds(samples: TrainingSet, fold_count: int, seed: int, block_size_m: float | None = None) -> IntArray:
    """Return fold indices (sample_count,) for folds of square blocks. A group belongs to the block of its centroid."""
    rng = np.random.default_rng(seed)
    if block_size_m is None:
        block_size_m = _compute_extent_m(samples) / _DEFAULT_BLOCKS_PER_SIDE
    group_indices, group_centroids = _compute_centroids(samples.groups, samples.coordinates_m)
    sample_blocks = _assign_blocks(group_centroids, block_size_m, rng)[group_indices]
    return _shuffle_clusters(sample_blocks, fold_count, rng)


def build_fold_splits(
    samples: TrainingSet,
    seed: int,
    assign_fold_indices: Callable[[TrainingSet, int, int], IntArray] = assign_matched_folds,
) -> list[FoldSplit]:
    """Return up to `DEFAULT_FOLD_COUNT` splits of `samples`, or none if they form a single group."""
    fold_count = min(DEFAULT_FOLD_COUNT, len(np.unique(samples.groups)))
    if fold_count < 2:
        return []
    fold_indices = assign_fold_indices(samples, fold_count, seed)
    return [
        FoldSplit(np.flatnonzero(fold_indices != fold_index), np.flatnonzero(fold_indices == fold_index))
        for fold_index in np.unique(fold_indices)
    ]


def merge_fold_results(fold_results: Sequence[FloatArray], fold_indices: IntArray) -> FloatArray:
    """Concatenate `fold_results`, one array for each fold in ascending order, and restore the order of the samples."""
    return np.concatenate(fold_results)[np.argsort(np.argsort(fold_indices, kind="stable"))]


def assign_bootstrap_blocks(samples: TrainingSet, held_out_distances_m: FloatArray) -> IntArray:
    """Return block indices (sample_count,), numbered from 0, that join the samples whose errors are correlated.

    Those are the samples of one group, or in one gap between training samples. `held_out_distances_m` (sample_count,)
    is the distance from each sample to the nearest one from which it was predicted.
    """
    group_indices, group_centroids = _compute_centroids(samples.groups, samples.coordinates_m)
    median_distance = float(np.median(held_out_distances_m))
    block_size = min(2 * median_distance, _compute_extent_m(samples) / _MIN_BOOTSTRAP_BLOCKS_PER_SIDE)
    block_size = max(block_size, min(samples.predictor_grid.cell_size_m))
    group_blocks = _assign_blocks(group_centroids, block_size, np.random.default_rng(0))
    _, block_indices = np.unique(group_blocks, return_inverse=True)
    return block_indices[group_indices]


def compute_map_distances(samples: TrainingSet, cells: IntArray | None = None) -> FloatArray:
    """Return the distance in metres to the nearest of `samples`, from a subsample of `cells` or of the valid cells."""
    grid = samples.predictor_grid
    if cells is None:
        cells = grid.sample_valid_cells()
    if len(cells) == 0:  # A very narrow map can fall between the cells of the overview.
        cells = samples.cells
    cell_indices = np.random.default_rng(0).choice(len(cells), size=min(len(cells), _MAX_MAP_DISTANCES), replace=False)
    distances, _ = cKDTree(samples.coordinates_m).query(grid.to_coordinates_m(cells[cell_indices]))
    return distances


def _compute_held_out_distances(
    coordinates_m: FloatArray, fold_indices: IntArray, query_indices: IntArray
) -> FloatArray:
    """Return the distance from each sample in `query_indices` to the nearest sample of another fold."""
    distances = np.full(len(query_indices), np.inf)
    for fold_index in range(fold_indices.max() + 1):
        fold_tree = cKDTree(coordinates_m[fold_indices == fold_index], balanced_tree=False)
        is_in_other_fold = fold_indices[query_indices] != fold_index
        fold_distances, _ = fold_tree.query(coordinates_m[query_indices[is_in_other_fold]])
        distances[is_in_other_fold] = np.minimum(distances[is_in_other_fold], fold_distances)
    return distances


def _compute_extent_m(samples: TrainingSet) -> float:
    """Return the longer side of the bounding box of `samples`, or one cell if that is larger."""
    return max(float(np.ptp(samples.coordinates_m, axis=0).max()), min(samples.predictor_grid.cell_size_m))


def _compute_centroids(cluster_labels: IntArray, points: FloatArray) -> tuple[IntArray, FloatArray]:
    """Return `cluster_labels` (point_count,) renumbered from 0, and the clusters' centroids (cluster_count, 2)."""
    _, cluster_indices, cluster_sizes = np.unique(cluster_labels, return_inverse=True, return_counts=True)
    centroids = [np.bincount(cluster_indices, weights=coordinate) / cluster_sizes for coordinate in points.T]
    return cluster_indices, np.column_stack(centroids)


def _assign_blocks(points: FloatArray, block_size: float, rng: np.random.Generator) -> IntArray:
    return assign_spatial_blocks(points - points.min(axis=0), block_size, rng)


def _interleave_clusters(
    cluster_labels: IntArray, coordinates_m: FloatArray, fold_count: int, rng: np.random.Generator
) -> IntArray:
    """Return fold indices (sample_count,) that put each batch of `fold_count` adjacent clusters in different folds.

    The fold that gets the largest cluster rotates from batch to batch, which balances the sizes of the folds.
    """
    cluster_indices, centroids = _compute_centroids(cluster_labels, coordinates_m)
    spatial_order = cKDTree(centroids, leafsize=1).indices
    # The random fraction breaks ties. The padding has size 0, so it ranks last.
    cluster_sizes = np.bincount(cluster_indices)[spatial_order] + rng.random(len(spatial_order))
    padding = -len(spatial_order) % fold_count
    batches = np.pad(cluster_sizes, (0, padding)).reshape(-1, fold_count)

    rotations = _rank_descending(batches.max(axis=1))
    batch_folds = (_rank_descending(batches) + rotations[:, np.newaxis]) % fold_count
    cluster_folds = batch_folds.ravel()[np.argsort(spatial_order)]
    return cluster_folds[cluster_indices]


def _rank_descending(values: AnyArray) -> IntArray:
    """Return the rank of each of `values` along the last axis, where the largest has rank 0."""
    return np.argsort(np.argsort(-values))


def _shuffle_clusters(cluster_labels: IntArray, fold_count: int, rng: np.random.Generator) -> IntArray:
    """Return fold indices (sample_count,) by shuffling the clusters and cutting them into folds of about equal size."""
    _, cluster_indices, cluster_sizes = np.unique(cluster_labels, return_inverse=True, return_counts=True)
    cluster_count = len(cluster_sizes)
    if cluster_count <= fold_count:
        return cluster_indices

    order = rng.permutation(cluster_count)
    midpoints = np.cumsum(cluster_sizes[order]) - cluster_sizes[order] / 2
    cluster_folds = np.empty(cluster_count, np.int64)
    cluster_folds[order] = fold_count * midpoints // len(cluster_labels)
    # A large cluster can leave a fold empty, so the folds are renumbered.
    _, renumbered_folds = np.unique(cluster_folds, return_inverse=True)
    return renumbered_folds[cluster_indices]
