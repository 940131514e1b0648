"""Signed Euclidean distance transforms of class maps.

The transform is separable: the squared distance is the minimum, over all rows, of the squared distance along that row
plus the squared offset to it. That minimum is several times faster than SciPy's transform if it is needed at few cells,
or if all distances are short, as they are in the speckled map of a single tree. Every result is exact.
"""

import math

import numpy as np
from scipy import ndimage

from ..core.arrays import AnyArray, BoolArray, FloatArray, IntArray

NODATA_CLASS_INDEX = -1

_SEARCH_RADIUS = 48  # In cells. SciPy computes the transform of a class that is farther than this from any cell.
_MAX_POINTS_PER_COLUMN = 16  # On average. With more points, it is faster to transform the whole grid.


def compute_signed_distances(
    class_map: IntArray, class_count: int, cell_size_m: tuple[float, float], cells: IntArray
) -> FloatArray:
    """Return one float32 signed distance field for each class of `class_map`, sampled at the valid `cells`.

    The result is `(class_count, point_count)`, in units of the shorter side of a cell. Outside a class it is the
    distance to the class, and inside it is minus the distance to the nearest other class. NoData cells and the edge of
    the grid are not boundaries. If there is no cell to measure to, the distance is the diagonal of the grid.
    """
    cell_size = np.array(cell_size_m, dtype=np.float32) / np.float32(min(cell_size_m))
    diagonal = np.hypot(*np.array(class_map.shape, dtype=np.float32) * cell_size)
    class_masks = class_map == np.arange(class_count, dtype=class_map.dtype)[:, np.newaxis, np.newaxis]
    is_present = class_masks.any(axis=(1, 2))
    if len(cells) <= _MAX_POINTS_PER_COLUMN * class_map.shape[1]:
        squared_distances = _transform_points(class_masks[is_present], cell_size, cells, diagonal)
    else:
        squared_distances = _transform_grid(class_masks[is_present], cell_size, cells)
    distances = np.full((class_count, len(cells)), diagonal, dtype=np.float32)
    distances[is_present] = np.sqrt(squared_distances, out=squared_distances)

    # The distance inside a class is the least distance to another class, so one transform for each class suffices.
    is_inside = (distances == 0).astype(np.float32)
    distances_to_other_class = (distances + is_inside * diagonal).min(axis=0)
    distances -= is_inside * distances_to_other_class
    return distances


def _transform_points(masks: BoolArray, cell_size: FloatArray, cells: IntArray, diagonal: float) -> FloatArray:
    """Return the squared distances `(mask_count, point_count)` from `cells` to non-empty `masks`, over all rows."""
    cell_height, cell_width = cell_size
    rows, columns = cells.T
    row_indices = np.arange(masks.shape[1], dtype=np.float32)
    squared_offsets = np.square((rows.astype(np.float32)[:, np.newaxis] - row_indices) * cell_height)
    row_distances = _compute_row_distances(masks, max_distance=math.ceil(diagonal / cell_width))
    squared_row_distances = np.square(row_distances.astype(np.float32) * cell_width)
    return np.array([(grid.take(columns, axis=0) + squared_offsets).min(axis=1) for grid in squared_row_distances])


def _transform_grid(masks: BoolArray, cell_size: FloatArray, cells: IntArray) -> FloatArray:
    """Return the same as `_transform_points`, from a transform of the whole grid."""
    cell_height, cell_width = cell_size
    rows, columns = cells.T
    flat_indices = rows * masks.shape[2] + columns
    grids = _transform_within_radius(masks, cell_size)
    squared_distances = grids.reshape(len(masks), -1).take(flat_indices, axis=1).astype(np.float32)

    # The margin of one cell allows for rounding.
    for mask_index in np.flatnonzero(squared_distances.max(axis=1) >= (_SEARCH_RADIUS - 1) ** 2):
        nearest_rows, nearest_columns = ndimage.distance_transform_edt(
            ~masks[mask_index], sampling=cell_size, return_distances=False, return_indices=True
        )
        row_offsets = (nearest_rows.take(flat_indices) - rows).astype(np.float32) * cell_height
        column_offsets = (nearest_columns.take(flat_indices) - columns).astype(np.float32) * cell_width
        squared_distances[mask_index] = row_offsets**2 + column_offsets**2
    return squared_distances


def _transform_within_radius(masks: BoolArray, cell_size: FloatArray) -> AnyArray:
    """Return the squared distances to `masks` `(mask_count, row_count, column_count)`, and 0 at cells in no mask.

    A value is exact if it is less than the square of `_SEARCH_RADIUS`. Rows are visited by increasing offset, until the
    offset exceeds that radius or every distance.
    """
    # Square cells give integers, which halve the memory traffic.
    dtype = np.uint16 if (cell_size == 1).all() else np.float32
    cell_height, cell_width = cell_size.astype(dtype)
    row_distances = _compute_row_distances(masks, max_distance=math.ceil(_SEARCH_RADIUS / cell_width))
    squared_row_distances = np.square(row_distances.swapaxes(1, 2).astype(dtype, order="C") * cell_width)
    squared_distances = squared_row_distances * masks.any(axis=0)
    for offset in range(1, math.ceil(_SEARCH_RADIUS / cell_height)):
        squared_offset = np.square(dtype(offset) * cell_height)
        if squared_offset >= squared_distances.max():
            break
        _propagate_minimum(squared_distances, squared_row_distances + squared_offset, offset)
    return squared_distances


def _compute_row_distances(masks: BoolArray, max_distance: int) -> IntArray:
    """Return the number of cells to the nearest True in the same row of `masks`, or `max_distance` if that is less.

    The result is transposed to `(mask_count, column_count, row_count)`, so that each shift is of contiguous memory.
    """
    distances = (~masks).swapaxes(1, 2).astype(np.min_scalar_type(2 * max_distance), order="C")
    distances *= max_distance
    # Every offset is a sum of distinct powers of two.
    for exponent in range(min(max_distance, masks.shape[2]).bit_length()):
        _propagate_minimum(distances, distances + 2**exponent, offset=2**exponent)
    return distances


def _propagate_minimum(values: AnyArray, candidates: AnyArray, offset: int) -> None:
    """Lower `values` in place to the `candidates` that are `offset` before or after them along axis 1."""
    np.minimum(values[:, offset:], candidates[:, :-offset], out=values[:, offset:])
    np.minimum(values[:, :-offset], candidates[:, offset:], out=values[:, :-offset])
