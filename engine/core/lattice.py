"""Slowly varying rasters, stored on a coarse lattice and interpolated bilinearly."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from .arrays import BoolArray, FloatArray, IntArray
from .windows import Window

_MIN_RELATIVE_WEIGHT = 1e-3  # Below this fraction of the largest smoothing weight, a node has too little support.


class _BracketingNodes(NamedTuple):
    """The two nodes that enclose each cell along one axis."""

    lower: IntArray
    upper: IntArray
    fraction: FloatArray  # Of the distance from `lower` to `upper`.


@dataclass(frozen=True)
class Lattice:
    """Values at every `step`-th cell of a grid.

    A cell's interpolated value is bitwise the same from `interpolate_points` and from `interpolate_window`, whichever
    other cells are requested with it.
    """

    images: FloatArray  # (channel_count, node_row_count, node_column_count)
    step: int  # Cells between adjacent nodes.
    offset: int  # The row and the column of the first node.

    def interpolate_points(self, cells: IntArray) -> FloatArray:
        """Return the values `(point_count, channel_count)` at `cells`."""
        rows = self._find_bracketing_nodes(cells[:, 0], axis=0)
        columns = self._find_bracketing_nodes(cells[:, 1], axis=1)
        images = self.images
        if self.step == 1:
            return images[:, rows.lower, columns.lower].T
        top = _lerp(images[:, rows.lower, columns.lower], images[:, rows.lower, columns.upper], columns.fraction)
        bottom = _lerp(images[:, rows.upper, columns.lower], images[:, rows.upper, columns.upper], columns.fraction)
        return _lerp(top, bottom, rows.fraction).T

    def interpolate_window(self, window: Window, channels: IntArray | slice = slice(None)) -> FloatArray:
        """Return the raster of the selected `channels` on `window`."""
        rows, columns = self._find_window_nodes(window)
        node_values = self.get_node_values(window)[channels]
        first_row = rows.lower[0]
        first_column = columns.lower[0]
        if self.step == 1:
            return node_values.take(rows.lower - first_row, axis=1).take(columns.lower - first_column, axis=2)
        node_rows = _lerp(
            node_values.take(columns.lower - first_column, axis=2),
            node_values.take(columns.upper - first_column, axis=2),
            columns.fraction,
        )
        return _lerp(
            node_rows.take(rows.lower - first_row, axis=1),
            node_rows.take(rows.upper - first_row, axis=1),
            rows.fraction[:, np.newaxis],
        )

    def get_node_values(self, window: Window) -> FloatArray:
        """Return a view of `images` at the nodes that enclose the cells of `window`."""
        rows, columns = self._find_window_nodes(window)
        return self.images[:, rows.lower[0] : rows.upper[-1] + 1, columns.lower[0] : columns.upper[-1] + 1]

    def _find_window_nodes(self, window: Window) -> tuple[_BracketingNodes, _BracketingNodes]:
        rows = np.arange(window.row, window.row + window.row_count)
        columns = np.arange(window.column, window.column + window.column_count)
        return self._find_bracketing_nodes(rows, axis=0), self._find_bracketing_nodes(columns, axis=1)

    def _find_bracketing_nodes(self, cell_indices: IntArray, axis: int) -> _BracketingNodes:
        last_node = self.images.shape[1 + axis] - 1
        position = np.clip((cell_indices - self.offset) / self.step, 0, last_node)
        lower = position.astype(np.intp)
        fraction = (position - lower).astype(self.images.dtype)
        return _BracketingNodes(lower, np.minimum(lower + 1, last_node), fraction)


def _lerp(start: FloatArray, end: FloatArray, fraction: FloatArray) -> FloatArray:
    """Return the linear interpolation `start + fraction * (end - start)`, overwriting `end`."""
    end -= start
    end *= fraction
    end += start
    return end


def smooth_images(images: FloatArray, valid_mask: BoolArray, sigmas: FloatArray) -> FloatArray:
    """Smooth `images` `(channel_count, row_count, column_count)` by normalised Gaussian convolution over `valid_mask`.

    `sigmas` `(2,)` holds the standard deviations in rows and in columns. A node that is far from all valid nodes gets
    the value of the nearest node that is not.
    """
    apply_filter = partial(
        ndimage.gaussian_filter, sigma=np.minimum(sigmas, valid_mask.shape), truncate=3, mode="constant"
    )
    weights = apply_filter(valid_mask.astype(images.dtype))
    min_weight = _MIN_RELATIVE_WEIGHT * weights.max()
    has_support = weights > min_weight
    np.maximum(weights, min_weight, out=weights)
    if has_support.all():
        source_nodes = (slice(None), slice(None))
    else:
        source_nodes = tuple(ndimage.distance_transform_edt(~has_support, return_distances=False, return_indices=True))

    smoothed_images = np.empty_like(images)
    for channel, image in enumerate(images):
        smoothed_images[channel] = (apply_filter(np.where(valid_mask, image, 0)) / weights)[source_nodes]
    return smoothed_images
