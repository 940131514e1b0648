"""Images of an edited map for any window and stride, from a cache of rendered tiles."""

import operator
from collections.abc import Sequence
from functools import lru_cache
from numbers import Integral

import numpy as np

from ..core.arrays import IntArray
from ..core.windows import Window, intersect_windows
from ..editing.edited_map import EditedMap
from ..editing.rasters import list_tiles
from ..io.grid import Grid
from ..io.raster.quantisation import FRACTION_STEP_COUNT
from ..runs.class_rasters import summarise_probabilities
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr

_CACHED_TILE_COUNT = 256


class MapRenderer:
    """Gives the stored values of the rasters "prediction", "entropy" and "probabilities". It is thread-safe."""

    def __init__(self) -> None:
        self._render_tile = lru_cache(_CACHED_TILE_COUNT)(_render_tile)

    def render(
        self, edited_map: EditedMap, raster_name: str, window: Sequence[int] | None, stride: int, feedback: Feedback
    ) -> IntArray:
        """Return (band_count, row_count, column_count) for every `stride`-th row and column of `window`."""
        grid = edited_map.context.grid
        window = _validate_window(window, grid)
        stride = _validate_stride(stride)
        common_divisor = int(np.gcd.reduce([stride, window.row, window.column]))
        tile_stride = common_divisor & -common_divisor  # The largest power of 2 that divides it.
        rows, columns = (np.arange(axis.start, axis.stop, stride) for axis in window.slices)
        image = None
        for tile in list_tiles(window, tile_stride, grid):
            feedback.check_cancelled()
            row_slice, tile_rows = _locate_in_tile(rows, tile.slices[0], stride, tile_stride)
            column_slice, tile_columns = _locate_in_tile(columns, tile.slices[1], stride, tile_stride)
            local_map = edited_map.restrict(tile)
            if raster_name == "probabilities":
                values, _ = local_map.read_tile(tile, tile_stride)
            else:
                values = self._render_tile(local_map, tile, tile_stride)[raster_name]
            if image is None:
                image = np.empty((len(values), len(rows), len(columns)), values.dtype)
            image[:, row_slice, column_slice] = values[:, tile_rows, tile_columns]
        return np.asarray(image)


def _render_tile(edited_map: EditedMap, tile: Window, stride: int) -> dict[str, IntArray]:
    """Return the prediction and the entropy, each (1, row_count, column_count)."""
    unedited_map = edited_map.unedited_map
    entropy = unedited_map.read("entropy", tile, stride)
    if not edited_map.effects:
        return {"prediction": unedited_map.read("prediction", tile, stride), "entropy": entropy}
    votes, codes = edited_map.read_tile(tile, stride)
    is_changed = (votes != unedited_map.read("probabilities", tile, stride)).any(axis=0)
    probabilities = np.ascontiguousarray(votes[:, is_changed]) / np.float32(FRACTION_STEP_COUNT)
    entropy = entropy.copy()
    entropy[0, is_changed] = summarise_probabilities(probabilities, np.arange(1, len(votes) + 1), len(votes))["entropy"]
    return {"prediction": codes[np.newaxis], "entropy": entropy}


def _locate_in_tile(positions: IntArray, tile_span: slice, stride: int, tile_stride: int) -> tuple[slice, slice]:
    """Return the slice of the rows or columns `positions` that is in `tile_span`, and the same in the tile's image."""
    start, stop = np.searchsorted(positions, (tile_span.start, tile_span.stop)).tolist()
    step = stride // tile_stride
    first_index = (int(positions[0]) + start * stride - tile_span.start) // tile_stride
    return slice(start, stop), slice(first_index, first_index + (stop - start) * step, step)


def _validate_stride(stride: int) -> int:
    if not isinstance(stride, Integral) or stride < 1:
        raise UserError(tr("stride must be an integer >= 1, got {stride!r}.").format(stride=stride))
    return int(stride)


def _validate_window(window: Sequence[int] | None, grid: Grid) -> Window:
    """Return `window` as a `Window`, or the full grid for None. Raise `UserError` unless it is inside `grid`."""
    if window is None:
        return grid.full_window
    try:
        parsed_window = Window(*map(operator.index, window))
    except TypeError as error:
        message = tr("window must be 4 integers (row, column, row_count, column_count), got {window!r}.")
        raise UserError(message.format(window=window)) from error
    if intersect_windows(parsed_window, grid.full_window) != parsed_window:
        message = tr("window {window} must be non-empty and inside the grid of shape {grid_shape}.")
        raise UserError(message.format(window=tuple(parsed_window), grid_shape=grid.shape))
    return parsed_window
