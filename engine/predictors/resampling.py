"""Resampling of an input raster to the output grid with GDAL's warper."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, override

import numpy as np
from osgeo import gdal, gdal_array

from ..core.arrays import FloatArray, IntArray
from ..core.overview import compute_overview_stride
from ..core.windows import Window, intersect_windows
from ..io.crs import apply_explicit_datum_shift, find_pipeline_steps, get_longitude_period, is_same_crs
from ..io.errors import translate_crs_errors
from ..io.grid import Grid
from ..io.raster.block_cache import TILE_SIZE, BlockCache, sample_cells
from ..io.raster.file import RasterFile
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from .alignment import compute_resolution_ratio, compute_source_window
from .directions import is_directional_band
from .fill_policy import FillPolicy
from .source import BYTES_PER_VALUE, FILL_SENTINEL, Predictor, PredictorSource, get_overview_cells
from .surfaces import create_reader

_STREAMING_CACHE_BLOCK_COUNT = 4
_MAX_WARP_VALUE_COUNT = 2**23  # Source values for one warped block, unless that block is a single cell.
_WINDOW_HEIGHT_SAFETY_FACTOR = 1.5

# Thresholds on the number of source cells that span an output cell.
_MIN_DOWNSAMPLING_RATIO = 1.05
_MIN_AVERAGING_RATIO = 0.99  # Along each axis.
_MIN_KERNEL_SCALING_RATIO = 1.5

_WARP_ERROR_THRESHOLD = 0.01  # In source cells, for GDAL's linear approximation of the transformation.
_WARP_MEMORY_LIMIT_BYTES = 2**30


class WarpedSource(PredictorSource):
    """The window `extent` of `file`, resampled to `grid` by GDAL.

    Continuous bands are averaged if the file is finer than the grid, and otherwise interpolated bilinearly.
    Categorical bands take the mode or the nearest value. NoData and fill are masked first, so they do not affect
    their neighbours.
    """

    def __init__(
        self,
        grid: Grid,
        bands: Sequence[Predictor],
        file: RasterFile,
        extent: Window,
        max_cache_bytes: int,
        fill_policy: FillPolicy,
    ) -> None:
        super().__init__(grid, bands)
        self._file = file
        self._transformation = _resolve_warp_transformation(file, grid)

        row_ratio, column_ratio = compute_resolution_ratio(file, grid).tolist()
        mean_ratio = math.sqrt(row_ratio * column_ratio)
        self._is_downsampling = mean_ratio > _MIN_DOWNSAMPLING_RATIO
        # Elongated cells can be finer along one axis only. The bilinear kernel then averages along that axis.
        is_averaging = self._is_downsampling and min(row_ratio, column_ratio) > _MIN_AVERAGING_RATIO
        continuous_method = "average" if is_averaging else "bilinear"
        categorical_method = "mode" if self._is_downsampling else "near"
        self._resampling_methods = [categorical_method if band.is_categorical else continuous_method for band in bands]
        self._warp_options = [
            # GDAL would otherwise estimate the scales for each block, which leaves seams.
            f"YSCALE={_compute_kernel_scale(row_ratio)}",
            f"XSCALE={_compute_kernel_scale(column_ratio)}",
            "UNIFIED_SRC_NODATA=YES",
        ]

        # Half of the memory is for warped blocks, and half for the reader.
        block_size = _select_block_size(mean_ratio, len(bands))
        bytes_per_cell = BYTES_PER_VALUE * len(bands)
        grid_block_count = math.prod(math.ceil(size / block_size) for size in grid.shape)
        # The overview, the samples and the map each scan the whole grid, so a partial LRU cache would never be hit.
        self._caches_full_grid = grid_block_count * block_size**2 * bytes_per_cell <= max_cache_bytes // 2
        max_blocks = grid_block_count if self._caches_full_grid else _STREAMING_CACHE_BLOCK_COUNT
        self._block_cache = BlockCache(grid.full_window, (block_size, block_size), max_blocks)

        # A cached grid is warped once, by blocks, for the overview. Otherwise the map reads it by tiles.
        output_height = block_size if self._caches_full_grid else TILE_SIZE
        window_height = math.ceil(_WINDOW_HEIGHT_SAFETY_FACTOR * output_height * row_ratio)
        self._reader = create_reader(file, bands, extent, window_height, max_cache_bytes // 2, fill_policy)
        self.cache_bytes = self._reader.cache_bytes + self._block_cache.max_cells * bytes_per_cell
        self.fill_values = self._reader.fill_values  # The reader appends to this list during `read_overview`.

    @override
    def read(self, window: Window) -> FloatArray:
        values = np.empty((len(self.bands), *window.shape), np.float32)
        self._block_cache.read_into(lambda block: self._read_warped(self.grid.get_subgrid(block)), window, values)
        return values

    @override
    def read_cells(self, cells: IntArray, feedback: Feedback, threads: int | None) -> FloatArray:
        return sample_cells(self.read, cells, self._block_cache.block_shape, feedback, threads)

    @override
    def read_overview(self, feedback: Feedback, threads: int | None) -> FloatArray:
        sample = self._reader.scan_nodata(feedback, threads)
        if sample is not None:
            self._disable_averaging_of_directions(sample, feedback)
        if self._caches_full_grid or self._is_downsampling:
            return super().read_overview(feedback, threads)
        return self._interpolate_overview(feedback, threads)

    def _interpolate_overview(self, feedback: Feedback, threads: int | None) -> FloatArray:
        """Warp to a coarse grid whose cell centres are those of the overview, instead of to the full grid.

        Interpolation is pointwise, so the values are the same to within `_WARP_ERROR_THRESHOLD`.
        """
        stride = compute_overview_stride(self.grid.shape)
        overview_cells = get_overview_cells(self.grid)
        _, x_step, _, _, _, y_step = self.grid.transform
        corner_position = stride // 2 - stride / 2  # Half a coarse cell before the first cell of the overview.
        west, north = self.grid.get_cell_centres(np.full(2, corner_position))[0].tolist()
        coarse_transform = (west, x_step * stride, 0.0, north, 0.0, y_step * stride)
        coarse_grid = Grid(coarse_transform, overview_cells.shape[:2], self.grid.crs)

        def read_coarse_window(window: Window) -> FloatArray:
            return self._read_warped(coarse_grid.get_subgrid(window))

        block_size, _ = self._block_cache.block_shape
        block_height = max(1, block_size // stride)
        block_width = max(1, _MAX_WARP_VALUE_COUNT // (len(self.bands) * block_height * stride**2))
        coarse_cells = np.indices(coarse_grid.shape).reshape(2, -1).T
        values = sample_cells(read_coarse_window, coarse_cells, (block_height, block_width), feedback, threads)

        # The last row and column of the overview can be clamped to the grid's edge, and so be off the coarse grid.
        cells = overview_cells.reshape(-1, 2)
        is_clamped = (cells != coarse_cells * stride + stride // 2).any(axis=1)
        values[:, is_clamped] = self.read_cells(cells[is_clamped], feedback, threads)
        return values.reshape(-1, *coarse_grid.shape)

    def _disable_averaging_of_directions(self, sample: FloatArray, feedback: Feedback) -> None:
        """Resample bands that appear to hold directions by the median or the nearest value.

        Both select one of the file's values, whereas averaging would turn 359° and 1° into 180°.
        """
        names = []
        for index, (band, values) in enumerate(zip(self.bands, sample, strict=True)):
            if not (band.is_categorical or band.angle_component) and is_directional_band(band.name, values):
                self._resampling_methods[index] = "med" if self._is_downsampling else "near"
                names.append(band.name)
        if names:
            message = tr("Not averaged, since they seem to be directions: {names}. If they are, list them as “Angles”.")
            feedback.info(message.format(names=format_list(names)))

    def _read_warped(self, target_grid: Grid) -> FloatArray:
        """Read the bands on `target_grid` as (band_count, row_count, column_count)."""
        window = compute_source_window(self._file, target_grid)
        if window is not None:
            window = intersect_windows(window, self._reader.extent)
        if window is None:
            return np.full((len(self.bands), *target_grid.shape), np.nan, np.float32)

        values = self._reader.read(window)
        is_fill = values == FILL_SENTINEL
        if not is_fill.any():
            return self._warp(values, window, target_grid)
        warped = self._warp(np.where(is_fill, np.nan, values), window, target_grid)
        # A missing cell is fill, rather than NoData, if it would have a value were the fill valid.
        warped_with_fill = self._warp(np.where(is_fill, 0, values), window, target_grid)
        warped[np.isnan(warped) & ~np.isnan(warped_with_fill)] = FILL_SENTINEL
        return warped

    def _warp(self, values: FloatArray, window: Window, target_grid: Grid) -> FloatArray:
        """Resample `values` (band_count, row_count, column_count), the file's `window`, to `target_grid`."""
        warped = np.full((len(self.bands), *target_grid.shape), np.nan, np.float32)
        source_transform = self._file.get_window_transform(window)

        # Consecutive bands are warped together only if their NoData masks are equal, so that none affects another.
        group_keys = [
            (method, np.isnan(band_values).tobytes())
            for method, band_values in zip(self._resampling_methods, values, strict=True)
        ]
        for (method, mask_bytes), group in groupby(range(len(values)), key=lambda index: group_keys[index]):
            is_nodata = np.frombuffer(mask_bytes, bool)
            if is_nodata.all():
                continue
            band_indices = list(group)
            band_slice = slice(band_indices[0], band_indices[-1] + 1)
            with translate_crs_errors(self._file.name):
                gdal.Warp(
                    _wrap_array(warped[band_slice], target_grid.transform, self._transformation.target_crs),
                    _wrap_array(values[band_slice], source_transform, self._transformation.source_crs),
                    coordinateOperation=self._transformation.pipeline,
                    resampleAlg=method,
                    srcNodata="nan" if is_nodata.any() else None,  # GDAL has a faster kernel for data without NoData.
                    errorThreshold=_WARP_ERROR_THRESHOLD,
                    warpMemoryLimit=_WARP_MEMORY_LIMIT_BYTES,
                    warpOptions=list(self._warp_options),
                    options=["-novshift"],
                )
        return warped


def _compute_kernel_scale(resolution_ratio: float) -> float:
    """Return GDAL's XSCALE or YSCALE. A value below 1 widens the interpolation kernel."""
    return 1 / resolution_ratio if resolution_ratio > _MIN_KERNEL_SCALING_RATIO else 1


def _select_block_size(resolution_ratio: float, band_count: int) -> int:
    """Return the side of the output blocks that are warped at once: `TILE_SIZE` divided by a power of two."""
    block_size = TILE_SIZE
    while block_size > 1 and (block_size * resolution_ratio) ** 2 * band_count > _MAX_WARP_VALUE_COUNT:
        block_size //= 2
    return block_size


class _WarpTransformation(NamedTuple):
    """The arguments that define a warp's transformation: two CRSs, a PROJ pipeline, or neither for the identity."""

    source_crs: str = ""
    target_crs: str = ""
    pipeline: str | None = None


def _resolve_warp_transformation(file: RasterFile, grid: Grid) -> _WarpTransformation:
    with translate_crs_errors(file.name):
        if is_same_crs(file.crs, grid.crs):
            return _WarpTransformation()
        steps = find_pipeline_steps(file.crs, grid.crs, file.source.transformations)
        if not steps:
            source_crs, target_crs = apply_explicit_datum_shift(file.crs, grid.crs)
            return _WarpTransformation(source_crs, target_crs)

    if get_longitude_period(file.crs) == 360:
        # GDAL runs the pipeline in reverse, and the result must be within 180° of the file's central meridian.
        wrapping_steps = (
            " +step +proj=unitconvert +xy_in=deg +xy_out=rad"
            f" +step +inv +proj=longlat +ellps=WGS84 +lon_wrap={file.central_meridian}"
            " +step +proj=unitconvert +xy_in=rad +xy_out=deg"
        )
        steps = wrapping_steps + steps
    return _WarpTransformation(pipeline="+proj=pipeline" + steps)


def _wrap_array(values: FloatArray, transform: Sequence[float], crs: str) -> gdal.Dataset:
    """Return a dataset that shares the memory of `values` (band_count, row_count, column_count)."""
    dataset = gdal_array.OpenArray(values)
    dataset.SetGeoTransform(transform)
    dataset.SetProjection(crs)
    return dataset
