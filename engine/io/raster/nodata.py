"""Detection of fill values, which mark missing data although the file does not declare them as NoData.

The tests run on a regular subsample of a band. Only conventional fill values are candidates, and only if they are
not a continuation of the band's other values.
"""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.windows import Window

# Values of at least this magnitude, such as 1e20, -9.2e18, -3.4e38 and infinity, are never measurements.
MIN_SENTINEL_MAGNITUDE = 1e18

_REPEATED_NINES = [10.0**digit_count - 1 for digit_count in range(4, 18)]  # Powers of ten in float32 from 1e8 on.
_SYMMETRIC_SENTINELS = [*_REPEATED_NINES, 9999.9, 9999.99, 99999.9, 2**15 - 1, 2**15, 2**31]
_ASYMMETRIC_SENTINELS = [2**16 - 1, 2**32, -999, -999.25, -999.9, -999.99]
_SENTINELS = np.array([*_SYMMETRIC_SENTINELS, *np.negative(_SYMMETRIC_SENTINELS), *_ASYMMETRIC_SENTINELS], np.float32)
_SENTINEL_NEIGHBOURHOOD = np.array([-0.05, 0, 0.05], np.float32)  # Relative to the sentinel's magnitude.
_MIN_NEIGHBOURHOOD_MAGNITUDE = 900  # No smaller value is in the neighbourhood of a sentinel.

_AMBIGUOUS_FILL_VALUES = (0.0, 255.0, 999.0)  # Also conventional, but far more often real measurements.
_MIN_OUTLIER_GAP = 1.5  # In units of the range of the other values.
_MIN_CONTINUOUS_VALUE_COUNT = 32  # Flags, ranks and class codes have fewer distinct values.

# Fractions of the cells on the edge of the valid area that are zero.
_MIN_ZERO_EDGE_FRACTION = 0.05
_ENCLOSING_ZERO_EDGE_FRACTION = 0.8

_MIN_RELATIVE_EDGE_CONTACT = 0.02  # Of the longest contact between a component of zeros and the edge.
_MAX_INTERIOR_ZERO_RATIO = 0.1  # Area of the interior patches of zeros, divided by that of the border.
_HULL_PADDING = 0.1  # In cells. It keeps the hull of a single row or column from being degenerate.
_HULL_DEPTH_QUANTILE = 0.99
_MAX_HULL_DEPTH = 3  # In cells. It allows for the steps of a rasterised straight edge.
_MAX_MINORITY_SIGN_FRACTION = 0.1
_MIN_TAPER_RATIO = 1.25  # Magnitude of the values two cells from the border, divided by that next to it.


def find_sentinel_values(sample: FloatArray) -> list[float]:
    """Return the conventional sentinels, such as -9999, that would be fill in the band of `sample`.

    A sentinel qualifies if no other value is within 5% of it. It need not occur in `sample`, which can miss rare cells.
    It also qualifies if it outnumbers those neighbours, unless the band saturates at it.
    """
    large_values = sample[np.abs(sample) > _MIN_NEIGHBOURHOOD_MAGNITUDE]
    is_sentinel = np.isin(large_values, _SENTINELS)
    sentinel_values = large_values[is_sentinel]
    other_values = np.sort(large_values[~is_sentinel])

    fill_values = []
    for sentinel in _SENTINELS:
        start, rank, stop = np.searchsorted(other_values, sentinel + abs(sentinel) * _SENTINEL_NEIGHBOURHOOD)
        neighbour_count = stop - start
        is_extreme = rank == (len(other_values) if sentinel > 0 else 0)
        if neighbour_count == 0 or (not is_extreme and (sentinel_values == sentinel).sum() > neighbour_count):
            fill_values.append(float(sentinel))
    return fill_values


def find_outlying_fill_values(sample: FloatArray) -> list[float]:
    """Return those of 0, 255 and 999 that are far outliers of a continuous `sample`, like 0 in a magnetic field."""
    fill_values = []
    for candidate in _AMBIGUOUS_FILL_VALUES:
        if not (sample == candidate).any():
            continue
        other_values = sample[np.isfinite(sample) & (sample != candidate)]
        if len(other_values) == 0:
            continue
        minimum = other_values.min()
        maximum = other_values.max()
        gap = max(minimum - candidate, candidate - maximum)
        if gap > _MIN_OUTLIER_GAP * (maximum - minimum) and _is_continuous(other_values):
            fill_values.append(candidate)
    return fill_values


def _is_continuous(values: FloatArray) -> bool:
    return len(np.unique(values)) >= _MIN_CONTINUOUS_VALUE_COUNT


@dataclass(frozen=True)
class ZeroBorder:
    """The region of a band in which zero is fill. Elsewhere zero is a measurement."""

    block_mask: BoolArray  # One element for each `stride` × `stride` block of `extent`.
    extent: Window
    stride: int

    def compute_fill_mask(self, values: FloatArray, rows: IntArray, columns: IntArray) -> BoolArray:
        """Return a mask of the `values` that are fill. Their `rows` and `columns` in the file broadcast to them."""
        is_fill = values == 0
        if is_fill.any():
            block_rows = (rows - self.extent.row) // self.stride
            block_columns = (columns - self.extent.column) // self.stride
            is_fill &= self.block_mask[block_rows, block_columns]
        return is_fill


def detect_zero_border(sample: FloatArray, extent: Window, stride: int) -> ZeroBorder | None:
    """Detect zeros along the edge of a continuous band that enclose its data or cut them off in straight lines.

    `sample` (row_count, column_count) has one cell of each `stride` × `stride` block of `extent`. Real zeros, such as
    a lake, are recognised because they indent the data, also occur in the interior, or are approached gradually.
    """
    is_zero = sample == 0
    if not is_zero.any():
        return None
    from scipy import ndimage

    is_valid = np.isfinite(sample)
    is_data = is_valid & ~is_zero
    is_edge = is_valid & ~ndimage.binary_erosion(is_valid)
    zero_edge_fraction = is_zero[is_edge].mean()
    if zero_edge_fraction < _MIN_ZERO_EDGE_FRACTION or not _is_continuous(sample[is_data]):
        return None

    # The border consists of the connected components of zeros that have more than a stray contact with the edge.
    eight_connected = np.ones((3, 3), bool)
    labels, _ = ndimage.label(is_zero, structure=eight_connected)
    contact_lengths = np.bincount(labels[is_zero & is_edge])
    border_labels = np.flatnonzero(contact_lengths > _MIN_RELATIVE_EDGE_CONTACT * contact_lengths.max())
    is_border = np.isin(labels, border_labels)

    encloses_data = zero_edge_fraction > _ENCLOSING_ZERO_EDGE_FRACTION
    if not encloses_data and not _is_outside_convex_hull(is_border, is_data):
        return None
    is_interior_patch = ndimage.binary_opening(is_zero & ~is_border, structure=eight_connected)
    if is_interior_patch.sum() > _MAX_INTERIOR_ZERO_RATIO * is_border.sum() or _tapers_to_border(sample, is_border):
        return None

    if stride > 1:  # The tip of a wedge of fill is thinner than the subsample resolves.
        is_border = ndimage.binary_dilation(is_border, structure=eight_connected, iterations=2) | is_edge
    return ZeroBorder(is_border, extent, stride)


def _is_outside_convex_hull(is_border: BoolArray, is_data: BoolArray) -> bool:
    """Return whether the cells of `is_border` are outside the convex hull of `is_data`, to within a few cells."""
    from scipy.spatial import ConvexHull

    # Only the first and last data cell of each row can be on the hull.
    rows = np.flatnonzero(is_data.any(axis=1))
    column_count = is_data.shape[1]
    left_ends = is_data[rows].argmax(axis=1) - _HULL_PADDING
    right_ends = column_count - (1 - _HULL_PADDING) - is_data[rows, ::-1].argmax(axis=1)
    corners = [
        np.column_stack([rows + row_padding, columns])
        for columns in (left_ends, right_ends)
        for row_padding in (-_HULL_PADDING, _HULL_PADDING)
    ]
    hull = ConvexHull(np.concatenate(corners))

    border_cells = np.argwhere(is_border)
    depths = np.full(len(border_cells), np.inf)  # Signed distance to the nearest facet, positive inside the hull.
    for *normal, offset in hull.equations:
        depths = np.minimum(depths, -offset - border_cells @ normal)
    return bool(np.median(depths) < 0 and np.quantile(depths, _HULL_DEPTH_QUANTILE) < _MAX_HULL_DEPTH)


def _tapers_to_border(sample: FloatArray, is_border: BoolArray) -> bool:
    """Return whether the magnitude of `sample` decreases toward `is_border`, as elevation does toward a coast.

    This is False for a band with both signs, such as an anomaly, because zero is not its natural limit.
    """
    negative_count = (sample < 0).sum()
    positive_count = (sample > 0).sum()
    if min(negative_count, positive_count) > _MAX_MINORITY_SIGN_FRACTION * (negative_count + positive_count):
        return False

    first_neighbour_sum = 0.0
    second_neighbour_sum = 0.0
    for quarter_turns in range(4):
        magnitudes = np.abs(np.rot90(sample, quarter_turns))
        first_neighbours = magnitudes[1:-1]
        second_neighbours = magnitudes[2:]
        is_transition = np.rot90(is_border, quarter_turns)[:-2] & (first_neighbours > 0) & (second_neighbours > 0)
        first_neighbour_sum += first_neighbours[is_transition].sum(dtype=float)
        second_neighbour_sum += second_neighbours[is_transition].sum(dtype=float)
    return second_neighbour_sum > _MIN_TAPER_RATIO * first_neighbour_sum
