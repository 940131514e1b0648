"""Read access to the stored rasters of a class map, by tile and at any level of their overviews."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np
from osgeo import gdal

from ..core.arrays import AnyArray, IntArray
from ..core.windows import Window, get_relative_slices, intersect_windows
from ..io.errors import translate_read_errors
from ..io.grid import Grid
from ..io.raster.block_cache import TILE_SHAPE, TILE_SIZE, sample_cells

_CACHE_SIZE_BYTES = 2**26


class StoredMap:
    """The undecoded rasters at `paths`, by name, with a cache of the latest reads. It is thread-safe.

    The stored probabilities are called votes: whole numbers that sum to `FRACTION_STEP_COUNT` in each valid cell.
    """

    def __init__(self, paths: Mapping[str, Path], grid: Grid, class_count: int) -> None:
        self.paths = paths
        self.grid = grid
        max_tile_count = _CACHE_SIZE_BYTES // (class_count * TILE_SIZE**2) + 2
        self.read = lru_cache(max_tile_count)(self._read)

    def read_tile(self, tile: Window, stride: int) -> tuple[IntArray, IntArray]:
        """Return read-only votes (class_count, row_count, column_count) and codes (row_count, column_count)."""
        return self.read("probabilities", tile, stride), self.read("prediction", tile, stride)[0]

    def sample(self, raster_name: str, flat_indices: IntArray) -> IntArray:
        """Return (band_count, cell_count)."""
        return sample_tiles(lambda tile: self.read(raster_name, tile, 1), flat_indices, self.grid)

    def _read(self, raster_name: str, window: Window, stride: int) -> IntArray:
        """Return (band_count, row_count, column_count). `stride` is a power of 2 that divides the window's origin."""
        path = self.paths[raster_name]
        with translate_read_errors(path), gdal.Open(str(path)) as dataset:
            # An overview holds exactly the cells whose row and column are multiples of its stride.
            band = dataset.GetRasterBand(1)
            level = min(stride.bit_length() - 1, band.GetOverviewCount())
            source = band.GetOverview(level - 1).GetDataset() if level else dataset
            row_count, column_count = (((length - 1) >> level) + 1 for length in window.shape)
            values = source.ReadAsArray(window.column >> level, window.row >> level, column_count, row_count)
        step = stride >> level
        values = np.ascontiguousarray(values.reshape(-1, row_count, column_count)[:, ::step, ::step])
        values.flags.writeable = False
        return values


def list_tiles(window: Window, stride: int, grid: Grid) -> list[Window]:
    """Return the tiles of `grid` that intersect `window`. Each holds `TILE_SIZE` cells a side at `stride`."""
    size = TILE_SIZE * stride
    rows = range(window.row // size * size, window.row + window.row_count, size)
    columns = range(window.column // size * size, window.column + window.column_count, size)
    tiles = (intersect_windows(Window(row, column, size, size), grid.full_window) for row in rows for column in columns)
    return [tile for tile in tiles if tile]


def sample_tiles(read_tile: Callable[[Window], AnyArray], flat_indices: IntArray, grid: Grid) -> AnyArray:
    """Return (band_count, cell_count). `read_tile` only gets whole tiles, so its results can be cached."""

    def read_window(window: Window) -> AnyArray:
        (tile,) = list_tiles(window, 1, grid)
        return read_tile(tile)[get_relative_slices(window, tile)]

    return sample_cells(read_window, grid.unravel_indices(flat_indices), TILE_SHAPE)


def compute_bounding_window(points: AnyArray, margin_m: float, grid: Grid) -> Window:
    """Return the cells of `grid` around the fractional cells `points` (point_count, 2), or an empty window."""
    margins = margin_m / np.array(grid.cell_size_m)
    start = np.floor(points.min(axis=0) - margins).clip(0, grid.shape).astype(np.int64)
    stop = (np.ceil(points.max(axis=0) + margins) + 1).clip(0, grid.shape).astype(np.int64)
    return Window(*start.tolist(), *(stop - start).tolist())
