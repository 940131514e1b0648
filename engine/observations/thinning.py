"""Selection of training samples, so that lines, polygons and drill patterns do not outweigh the stations."""

import numpy as np

from ..core.arrays import BoolArray, IntArray
from ..core.samples import TrainingSet
from .cell_assignments import NO_INDEX

# A budget is the approximate number of samples that thinning keeps. It is normally the number of stations.
_MIN_BUDGET = 200
_MIN_STATION_COUNT = 20  # With fewer stations, lines and polygons have the budget below.
_BUDGET_WITHOUT_STATIONS = 2000
_MAX_SAMPLES_PER_EDIT = 4  # Also for each side of a contact.

# Point density is measured in about this many square blocks.
_DENSITY_BLOCK_COUNT = 1024
_MIN_BLOCK_SIZE = 2  # In cells.
_DENSE_BLOCK_RATIO = 8  # Of a dense block's point count to the median.
_MIN_REMOTE_BLOCK_COUNT = 20


def compute_training_mask(training_set: TrainingSet, geometry_ids: IntArray) -> BoolArray:
    """Return a mask `(sample_count,)` of the samples to train on.

    `geometry_ids` `(sample_count,)` identifies the line or polygon of each sample, and is `NO_INDEX` for a point.
    """
    cells = training_set.cells
    class_indices = np.zeros(len(cells), np.int64) if training_set.is_regression else training_set.target
    is_training_sample = np.ones(len(cells), bool)
    is_point = geometry_ids == NO_INDEX
    if is_point.any():
        block_size = _compute_block_size(training_set)
        is_training_sample[is_point] = _thin_drill_patterns(cells[is_point], class_indices[is_point], block_size)
    if is_point.all():
        return is_training_sample

    station_count = int(is_training_sample[is_point].sum())
    if station_count >= _MIN_STATION_COUNT:
        budget = max(station_count, _MIN_BUDGET)
        max_scale = 1.0
    else:
        budget = _BUDGET_WITHOUT_STATIONS
        max_scale = np.inf

    strata = geometry_ids
    is_training_only = ~is_point & ~training_set.is_hard_data
    if len(np.unique(geometry_ids[is_training_only])) > budget:
        # One sample from each polygon of a detailed map would exceed the budget, so stratify it by class.
        strata = np.where(is_training_only, -1 - class_indices, geometry_ids)
    is_training_sample[~is_point] = _sample_strata(cells[~is_point], strata[~is_point], budget, max_scale=max_scale)
    return is_training_sample


def compute_edit_training_mask(
    cells: IntArray, class_indices: IntArray, feature_indices: IntArray, station_count: int
) -> BoolArray:
    """Return a mask `(cell_count,)` of the `cells` `(cell_count, 2)` of contacts or edits to train on.

    Each feature has the weight of a few stations, and all together that of about `station_count` at most.
    """
    if not len(cells):
        return np.zeros(0, bool)
    strata = feature_indices * (class_indices.max() + 1) + class_indices
    budget = max(station_count, _MIN_BUDGET)
    if len(np.unique(strata)) > budget:
        return _sample_strata(cells, class_indices, budget)
    return _sample_strata(cells, strata, budget, max_scale=1.0, max_weight=_MAX_SAMPLES_PER_EDIT)


def _compute_block_size(training_set: TrainingSet) -> int:
    predictor_grid = training_set.predictor_grid
    valid_cell_count = np.isfinite(predictor_grid.overview[0]).sum() * predictor_grid.overview_stride**2
    return max(_MIN_BLOCK_SIZE, round((valid_cell_count / _DENSITY_BLOCK_COUNT) ** 0.5))


def _thin_drill_patterns(cells: IntArray, class_indices: IntArray, block_size: int) -> BoolArray:
    """Return a mask `(point_count,)` that keeps every station, and about as many points of the drill patterns."""
    blocks = cells // block_size
    is_in_pattern = _find_drill_patterns(blocks)
    keep_mask = np.ones(len(cells), bool)
    if is_in_pattern.any():
        blocks_and_classes = np.column_stack([blocks, class_indices])[is_in_pattern]
        _, strata = np.unique(blocks_and_classes, axis=0, return_inverse=True)
        budget = max(int((~is_in_pattern).sum()), _MIN_BUDGET)
        keep_mask[is_in_pattern] = _sample_strata(cells[is_in_pattern], strata.ravel(), budget)
    return keep_mask


def _find_drill_patterns(blocks: IntArray) -> BoolArray:
    """Return a mask `(point_count,)` of the points in drill patterns, given their `blocks` `(point_count, 2)`.

    A drill pattern is a few dense blocks that hold most of the points, while many other occupied blocks are remote
    from them. A clustered survey does not qualify, because its sparse blocks adjoin its dense ones.
    """
    row_length = blocks[:, 1].max() + 2  # The spare column keeps neighbours from wrapping into the next row.
    occupied_blocks, block_indices, point_counts = np.unique(
        blocks[:, 0] * row_length + blocks[:, 1], return_inverse=True, return_counts=True
    )
    is_dense = point_counts > _DENSE_BLOCK_RATIO * np.median(point_counts)
    neighbour_offsets = [row * row_length + column for row in (-1, 0, 1) for column in (-1, 0, 1)]
    dense_neighbourhoods = occupied_blocks[is_dense, np.newaxis] + neighbour_offsets
    remote_block_count = int((~np.isin(occupied_blocks, dense_neighbourhoods)).sum())

    dense_point_count = int(point_counts[is_dense].sum())
    sparse_point_count = int(point_counts[~is_dense].sum())
    is_dominant = dense_point_count > 2 * max(_MIN_BUDGET, sparse_point_count)
    has_remote_stations = remote_block_count >= max(_MIN_REMOTE_BLOCK_COUNT, int(is_dense.sum()))
    if is_dominant and has_remote_stations:
        return is_dense[block_indices]
    return np.zeros(len(blocks), bool)


def _sample_strata(
    cells: IntArray, strata: IntArray, budget: int, *, max_scale: float = np.inf, max_weight: float = np.inf
) -> BoolArray:
    """Return a mask of about `budget` of the `cells` `(cell_count, 2)`, by stratified systematic sampling.

    A stratum's weight is the square root of its size, at most `max_weight`. Its quota is the weight times a common
    scale, at most `max_scale`, and is at least one cell. The cells are taken at equal steps along a Z-order curve.
    """
    if np.isinf(max_scale) and len(cells) <= budget:
        return np.ones(len(cells), bool)
    _, stratum_indices, sizes = np.unique(strata, return_inverse=True, return_counts=True)
    weights = np.minimum(np.sqrt(sizes), max_weight)
    scale = min(budget / weights.sum(), max_scale)
    quotas = np.clip(np.round(weights * scale), 1, sizes).astype(np.int64)

    # Draw i of a stratum is at the fraction (i + 1/2) / quota of its length.
    draw_strata = np.repeat(np.arange(len(sizes)), quotas)
    draw_numbers = np.arange(len(draw_strata)) - (quotas.cumsum() - quotas)[draw_strata]
    draw_offsets = (2 * draw_numbers + 1) * sizes[draw_strata] // (2 * quotas[draw_strata])
    stratum_starts = sizes.cumsum() - sizes
    order = np.lexsort((_compute_morton_codes(cells), stratum_indices))
    keep_mask = np.zeros(len(cells), bool)
    keep_mask[order[stratum_starts[draw_strata] + draw_offsets]] = True
    return keep_mask


def _compute_morton_codes(cells: IntArray) -> IntArray:
    """Return the position `(cell_count,)` of each cell on a Z-order curve, by interleaving row and column bits."""
    codes = np.zeros(len(cells), np.int64)
    for bit in range(int(cells.max()).bit_length()):
        row_bits = (cells[:, 0] >> bit) & 1
        column_bits = (cells[:, 1] >> bit) & 1
        codes |= (row_bits << (2 * bit + 1)) | (column_bits << (2 * bit))
    return codes
