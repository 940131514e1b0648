"""Array types and general array utilities.

Axis order: a table of points or samples is `(point_count, column_count)`, as in scikit-learn, and a raster is
`(band_count, row_count, column_count)`, as in GDAL. `cells` is always `(point_count, 2)`, with a row and a column.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

type FloatArray = NDArray[np.floating]
type IntArray = NDArray[np.integer]
type BoolArray = NDArray[np.bool_]
type ObjectArray = NDArray[np.object_]  # Strings, and None for NULL.
type AnyArray = NDArray[Any]  # The dtype depends on the caller.

_CHUNK_ELEMENT_COUNT = 2**18  # A temporary array of this size stays in the CPU cache.
_MIN_CHUNK_LENGTH = 32


def scatter_to_grid[Scalar: np.generic](
    values: NDArray[Scalar], valid_mask: BoolArray, fill_value: float = 0
) -> NDArray[Scalar]:
    """Expand `values` `(band_count, valid_cell_count)` to a raster, with `fill_value` where `valid_mask` is False."""
    raster = np.full((len(values), *valid_mask.shape), fill_value, dtype=values.dtype)
    raster[:, valid_mask] = values
    return raster


def apply_in_chunks(function: Callable[[AnyArray], AnyArray], array: AnyArray, elements_per_row: int) -> AnyArray:
    """Apply `function` to chunks of the rows of `array`, and concatenate the results.

    `elements_per_row` is the temporary storage that `function` needs for one row. An empty `array` is one chunk.
    """
    chunk_length = max(_CHUNK_ELEMENT_COUNT // elements_per_row, _MIN_CHUNK_LENGTH)
    starts = range(0, max(len(array), 1), chunk_length)
    return np.concatenate([function(array[start : start + chunk_length]) for start in starts])


def concatenate_ranges(starts: IntArray, lengths: IntArray) -> IntArray:
    """Return the concatenation of `range(start, start + length)` for each pair from `starts` and `lengths`."""
    output_offsets = np.cumsum(lengths) - lengths
    return np.repeat(starts - output_offsets, lengths) + np.arange(lengths.sum())


def isin_sorted(elements: IntArray, sorted_elements: IntArray) -> BoolArray:
    """Return `np.isin(elements, sorted_elements)` by binary search, in time logarithmic in `len(sorted_elements)`."""
    if len(sorted_elements) == 0:
        return np.zeros(elements.shape, dtype=bool)
    indices = np.searchsorted(sorted_elements, elements).clip(max=len(sorted_elements) - 1)
    return sorted_elements[indices] == elements


def subsample_evenly[Scalar: np.generic](items: NDArray[Scalar], max_count: int) -> NDArray[Scalar]:
    """Return at most `max_count` of `items`, at equal intervals along the first axis."""
    if len(items) <= max_count:
        return items
    interval_midpoints = (2 * np.arange(max_count) + 1) * len(items) // (2 * max_count)
    return items[interval_midpoints]


def round_to_counts(floored_counts: AnyArray, total: int, is_most_probable: BoolArray) -> AnyArray:
    """Make `floored_counts` `(class_count, ...)` sum to `total` over the classes, in place, and return it.

    The remainder goes to the first class for which `is_most_probable`, of the same shape, is True.
    """
    remainder = total - floored_counts.sum(axis=0, dtype=floored_counts.dtype)
    for class_counts, class_is_most_probable in zip(floored_counts, is_most_probable, strict=True):
        increment = remainder * class_is_most_probable
        class_counts += increment
        remainder -= increment
    return floored_counts


def compute_smoothstep(fractions: FloatArray) -> FloatArray:
    """Return the cubic that rises from 0 where `fractions` is at most 0 to 1 where it is at least 1."""
    fractions = np.clip(fractions, 0, 1)
    return fractions * fractions * (3 - 2 * fractions)
