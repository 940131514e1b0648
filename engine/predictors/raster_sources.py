"""Input rasters as predictor sources: read directly if their cells are the output grid's, and otherwise warped."""

from collections.abc import Sequence
from typing import override

import numpy as np

from ..core.arrays import FloatArray, IntArray
from ..core.windows import Window, get_relative_slices, intersect_windows
from ..io.grid import Grid
from ..io.raster.block_cache import TILE_SIZE
from ..io.raster.file import RasterFile
from ..runtime.feedback import Feedback
from .alignment import compute_resolution_ratio, compute_source_window, find_aligned_offset, wrap_file_to_grid
from .band_reader import BandReader
from .fill_policy import FillPolicy
from .resampling import WarpedSource
from .source import (
    Predictor,
    PredictorSource,
)
from .surfaces import SurfaceReader, create_reader

_TOTAL_CACHE_BYTES = 400_000_000  # For the decoded and warped values of all files.
_MIN_CACHE_BYTES = 4_000_000  # For each file.


def create_raster_sources(
    inputs: Sequence[tuple[RasterFile, Sequence[Predictor]]], grid: Grid, *, fill_policy: FillPolicy
) -> list[PredictorSource]:
    """Create a source on `grid` for each file and its predictors in `inputs`.

    The sources share one memory budget, in proportion to their numbers of predictors and to their resolutions.
    """
    for file, _ in inputs:
        wrap_file_to_grid(file, grid)
    cache_weights = np.array(
        [len(predictors) * compute_resolution_ratio(file, grid).max(initial=1) for file, predictors in inputs]
    )
    sources = []
    for (file, predictors), cache_fraction in zip(inputs, cache_weights / cache_weights.sum(), strict=True):
        max_cache_bytes = max(_MIN_CACHE_BYTES, int(_TOTAL_CACHE_BYTES * cache_fraction))
        sources.append(_create_raster_source(file, predictors, grid, max_cache_bytes, fill_policy))
    return sources


def _create_raster_source(
    file: RasterFile, predictors: Sequence[Predictor], grid: Grid, max_cache_bytes: int, fill_policy: FillPolicy
) -> PredictorSource:
    offset = find_aligned_offset(file, grid)
    if offset is None:
        if extent := compute_source_window(file, grid):
            return WarpedSource(grid, predictors, file, extent, max_cache_bytes, fill_policy)
    else:
        row_offset, column_offset = offset.tolist()
        grid_window = Window(row_offset, column_offset, *grid.shape)
        if extent := intersect_windows(grid_window, file.full_window):
            reader = create_reader(file, predictors, extent, TILE_SIZE, max_cache_bytes, fill_policy)
            return AlignedSource(grid, predictors, reader, offset)
    return EmptySource(grid, predictors)


class EmptySource(PredictorSource):
    """A raster that does not overlap the grid."""

    @override
    def read(self, window: Window) -> FloatArray:
        return np.full((len(self.bands), *window.shape), np.nan, np.float32)


class AlignedSource(PredictorSource):
    """A raster whose cells coincide with those of `grid`. The grid's first cell is the raster's cell `offset`."""

    def __init__(
        self, grid: Grid, bands: Sequence[Predictor], reader: BandReader | SurfaceReader, offset: IntArray
    ) -> None:
        super().__init__(grid, bands)
        self._reader = reader
        self._offset = offset
        self.cache_bytes = reader.cache_bytes
        self.fill_values = reader.fill_values  # The reader appends to this list during `read_overview`.

    @override
    def read(self, window: Window) -> FloatArray:
        row_offset, column_offset = self._offset.tolist()
        file_window = Window(window.row + row_offset, window.column + column_offset, *window.shape)
        overlap = intersect_windows(file_window, self._reader.extent)
        if overlap == file_window:
            return self._reader.read(file_window)
        values = np.full((len(self.bands), *window.shape), np.nan, np.float32)
        if overlap:
            values[get_relative_slices(overlap, file_window)] = self._reader.read(overlap)
        return values

    @override
    def read_cells(self, cells: IntArray, feedback: Feedback, threads: int | None) -> FloatArray:
        file_cells = cells + self._offset
        is_inside = ((file_cells >= 0) & (file_cells < self._reader.file.shape)).all(axis=1)
        values = np.full((len(self.bands), len(cells)), np.nan, np.float32)
        values[:, is_inside] = self._reader.read_cells(file_cells[is_inside], feedback, threads)
        return values

    @override
    def read_overview(self, feedback: Feedback, threads: int | None) -> FloatArray:
        sample = self._reader.scan_nodata(feedback, threads)
        if sample is not None and self._reader.extent.shape == self.grid.shape:
            return sample  # The scan has read exactly the cells of the overview.
        return super().read_overview(feedback, threads)
