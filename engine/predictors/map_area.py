"""The mapped part of the model's grid, and the enlargement of that grid to samples beyond the extent or the mask."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..core.samples import SampleTable
from ..core.windows import Window, intersect_windows
from ..io.bounds import Bounds
from ..io.grid import Grid
from ..io.raster.block_cache import TILE_SHAPE, sample_cells
from ..io.vector.rasterise import PolygonMask

_MARGIN_FRACTION = 0.25  # The margin around the samples, as a fraction of the longer side of their bounding box.
# The model's grid is read once in full, so its cell count is limited to the larger of these two.
_MAX_MODEL_CELL_COUNT = 4096**2
_MAX_MODEL_CELLS_PER_MAP_CELL = 9


@dataclass(frozen=True)
class MapArea:
    """The cells of the model's grid that are written to the rasters. Usually these are all of them."""

    grid: Grid  # Of the rasters.
    model_window: Window | None = None  # The model's grid, in cells of `grid`. None if it is `grid` with its mask.
    mask: PolygonMask | None = None  # Set only with `model_window`; otherwise the predictors apply the mask.

    @property
    def model_grid(self) -> Grid:
        return self.grid.get_subgrid(self.model_window) if self.model_window else self.grid

    @property
    def window(self) -> Window:
        """The map, in cells of the model's grid."""
        row, column = self.model_window.origin if self.model_window else (0, 0)
        return self.grid.full_window.translate(-row, -column)

    def read_mask(self, map_window: Window) -> BoolArray:
        """Return which cells (row_count, column_count) of `map_window`, a window of `grid`, are inside `mask`."""
        if self.mask is None:
            return np.ones(map_window.shape, bool)
        return self.mask.rasterise(self.grid.get_subgrid(map_window)) > 0

    def contains(self, model_cells: IntArray) -> BoolArray:
        """Return which `model_cells` (cell_count, 2) are mapped, (cell_count,)."""
        cells = model_cells - self.window.origin
        is_mapped = self.grid.contains(cells)
        if self.mask is not None:
            in_mask = sample_cells(lambda window: self.read_mask(window)[np.newaxis], cells[is_mapped], TILE_SHAPE)
            is_mapped[is_mapped] = in_mask[0]
        return is_mapped

    def crop_samples[Samples: SampleTable](self, samples: Samples) -> Samples:
        """Return those of `samples`, which are on the model's grid, that are mapped, with cells of `grid`."""
        mapped_samples = samples.select_rows(self.contains(samples.cells))
        return replace(mapped_samples, cells=mapped_samples.cells - self.window.origin)


def select_model_window(
    grid: Grid, mask: PolygonMask | None, predictor_bounds: Bounds, sample_xy: FloatArray
) -> Window | None:
    """Return a window of `grid`, which may exceed it, that covers the map and the samples in `predictor_bounds`.

    It depends on the map only where that lies far from all of `sample_xy` (sample_count, 2), or if the cell count is
    over the limit, so adjoining maps share one model. Return None if no such sample is outside `grid` or `mask`.
    """
    west, south, east, north = predictor_bounds
    first_cell, end_cell = np.round(grid.to_fractional_cells(np.array([[west, north], [east, south]]))).astype(int)
    predictor_window = _create_window(first_cell, end_cell)
    cells = grid.to_cells(sample_xy)
    window = _enclose_samples(grid, mask, cells, predictor_window)

    max_cell_count = max(_MAX_MODEL_CELL_COUNT, _MAX_MODEL_CELLS_PER_MAP_CELL * grid.cell_count)
    if window is None or math.prod(window.shape) <= max_cell_count:
        return window
    # The margin solves (row_count + 2 margin) (column_count + 2 margin) = max_cell_count.
    row_count, column_count = grid.shape
    margin = (math.isqrt((row_count - column_count) ** 2 + 4 * max_cell_count) - row_count - column_count) // 4
    surroundings = _create_window(np.full(2, -margin), np.add(grid.shape, margin))
    return _enclose_samples(grid, mask, cells, intersect_windows(predictor_window, surroundings) or surroundings)


def _enclose_samples(grid: Grid, mask: PolygonMask | None, cells: IntArray, limits: Window) -> Window | None:
    """Return the bounding box of `grid` and of the `cells` in `limits` with their margin, or None if all are mapped."""
    first_limit = np.array(limits.origin)
    end_limit = first_limit + limits.shape
    cells = cells[((cells >= first_limit) & (cells < end_limit)).all(axis=1)]
    if MapArea(grid, grid.full_window, mask).contains(cells).all():
        return None
    margin = math.ceil(_MARGIN_FRACTION * np.ptp(cells, axis=0).max())
    first_cell = np.maximum(cells.min(axis=0) - margin, first_limit)
    end_cell = np.minimum(cells.max(axis=0) + margin + 1, end_limit)
    return _create_window(np.minimum(first_cell, 0), np.maximum(end_cell, grid.shape))


def _create_window(first_cell: IntArray, end_cell: IntArray) -> Window:
    """Return the window from `first_cell` (2,) up to but excluding `end_cell` (2,)."""
    return Window(*first_cell.tolist(), *(end_cell - first_cell).tolist())
