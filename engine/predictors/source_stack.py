"""The concatenated bands of several predictor sources, before screening and imputation."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..core.overview import OVERVIEW_SIZE, compute_overview_stride
from ..core.windows import Window
from ..io.raster.block_cache import TILE_SHAPE, TILE_SIZE, BlockCache, sample_cells
from ..runtime.feedback import Feedback
from ..runtime.memory import require_memory
from ..runtime.threads import resolve_thread_count
from .grid_layout import GridLayout
from .source import BYTES_PER_VALUE, PredictorSource, get_overview_cells

_MAX_CACHED_MASK_TILES = 1024

# The memory that the libraries and the smallest model need.
_BASE_MEMORY_BYTES = 300_000_000
_THREAD_MEMORY_BYTES = 100_000_000
_WORKING_COPY_COUNT = 3  # Of the overview, and of each thread's tile.


class SourceStack:
    """All bands of `sources`, each with its own NoData and fill, and NaN outside the mask of `layout`.

    The constructor raises `UserError` if there is too little memory. Call `read_overview` once before other reads.
    """

    def __init__(self, sources: Sequence[PredictorSource], layout: GridLayout, threads: int | None) -> None:
        self.grid = layout.grid
        self.bands = [band for source in sources for band in source.bands]
        self.overview_stride = compute_overview_stride(self.grid.shape)
        self._threads = threads
        self._mask = layout.mask
        self._mask_cache = BlockCache(self.grid.full_window, TILE_SHAPE, _MAX_CACHED_MASK_TILES)
        self._has_full_coverage = np.array([source.has_full_coverage for source in sources for _ in source.bands])

        self._sources: list[tuple[PredictorSource, slice]] = []  # Each with the slice of its bands.
        first_index = 0
        for source in sources:
            self._sources.append((source, slice(first_index, first_index + len(source.bands))))
            first_index += len(source.bands)
        require_memory(self._estimate_memory_bytes())

    def _estimate_memory_bytes(self) -> int:
        cache_bytes = sum(source.cache_bytes for source, _ in self._sources)
        bytes_per_cell = BYTES_PER_VALUE * len(self.bands)
        overview_bytes = bytes_per_cell * min(self.grid.cell_count, OVERVIEW_SIZE**2)
        tile_bytes = bytes_per_cell * min(self.grid.cell_count, TILE_SIZE**2)
        thread_count = min(resolve_thread_count(self._threads), 1 + self.grid.cell_count // TILE_SIZE**2)
        thread_bytes = _THREAD_MEMORY_BYTES + _WORKING_COPY_COUNT * tile_bytes
        return _BASE_MEMORY_BYTES + cache_bytes + _WORKING_COPY_COUNT * overview_bytes + thread_count * thread_bytes

    def read_overview(self, feedback: Feedback) -> FloatArray:
        """Read a regular subsample (band_count, overview_row_count, overview_column_count) of the grid.

        Progress runs from 0 to 0.5.
        """
        cells = get_overview_cells(self.grid)
        overview_shape = cells.shape[:2]
        overview = np.full((len(self.bands), *overview_shape), np.nan, np.float32)
        for index, (source, band_slice) in enumerate(self._sources):
            feedback.report_progress(index / len(self._sources) / 2)
            overview[band_slice] = source.read_overview(feedback, self._threads)
        is_outside = self.is_outside_mask(cells.reshape(-1, 2), feedback).reshape(overview_shape)
        overview[:, is_outside] = np.nan
        self._restrict_full_coverage_bands(overview)
        return overview

    def read(self, window: Window) -> FloatArray:
        """Read `window`, which must be inside the grid, as float32 (band_count, row_count, column_count)."""
        if self._mask is None:
            values = self._read_sources(window)
        else:
            is_outside = self._read_outside_mask(window)[0]
            if is_outside.all():
                return np.full((len(self.bands), *window.shape), np.nan, np.float32)
            values = self._read_sources(window)
            if is_outside.any():
                np.copyto(values, np.nan, where=is_outside)
        self._restrict_full_coverage_bands(values)
        return values

    def _read_sources(self, window: Window) -> FloatArray:
        if len(self._sources) == 1:
            source, _ = self._sources[0]
            return source.read(window)  # This avoids a copy.
        values = np.empty((len(self.bands), *window.shape), np.float32)
        for source, band_slice in self._sources:
            values[band_slice] = source.read(window)
        return values

    def read_cells(self, cells: IntArray, feedback: Feedback) -> FloatArray:
        """Read float32 values (band_count, cell_count) at `cells` (cell_count, 2), with NaN outside the grid."""
        values = np.full((len(self.bands), len(cells)), np.nan, np.float32)
        inside_indices = np.flatnonzero(self.grid.contains(cells))
        inside_indices = inside_indices[~self.is_outside_mask(cells[inside_indices], feedback)]
        for source, band_slice in self._sources:
            values[band_slice, inside_indices] = source.read_cells(cells[inside_indices], feedback, self._threads)
        self._restrict_full_coverage_bands(values)
        return values

    def _restrict_full_coverage_bands(self, values: FloatArray) -> None:
        """Remove the values of full-coverage bands, in place, from the cells where no other band has a finite value.

        They become fill if any other band is fill, and otherwise NoData. `values` is (band_count, ...).
        """
        if self._has_full_coverage.any():
            raster_minimum = np.fmin.reduce(values[~self._has_full_coverage])
            values[self._has_full_coverage] = np.where(
                np.isfinite(raster_minimum), values[self._has_full_coverage], raster_minimum
            )

    def is_outside_mask(self, cells: IntArray, feedback: Feedback) -> BoolArray:
        """Return which `cells` (cell_count, 2) of the grid are outside the mask's polygons, (cell_count,)."""
        if self._mask is None:
            return np.zeros(len(cells), bool)
        return sample_cells(self._read_outside_mask, cells, TILE_SHAPE, feedback, self._threads)[0]

    def _read_outside_mask(self, window: Window) -> BoolArray:
        """Return which cells of `window` are outside the mask's polygons, (1, row_count, column_count)."""
        is_outside = np.zeros((1, *window.shape), bool)
        mask = self._mask
        if mask is not None:

            def rasterise_tile(tile: Window) -> BoolArray:
                return mask.rasterise(self.grid.get_subgrid(tile))[np.newaxis] == 0

            self._mask_cache.read_into(rasterise_tile, window, is_outside)
        return is_outside
