"""Predictors that are derived from a raster band that holds a surface: an elevation model or a potential field."""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np
from osgeo import gdal

from ..core.arrays import FloatArray, IntArray
from ..core.windows import Window, get_relative_slices, intersect_windows
from ..io.crs import parse_crs
from ..io.errors import translate_crs_errors
from ..io.grid import Grid
from ..io.raster.block_cache import TILE_SHAPE, TILE_SIZE, BlockCache, sample_cells
from ..io.raster.file import RasterFile
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.rasters import RasterInputs
from .band_reader import BandReader
from .fill_policy import FillPolicy
from .source import BYTES_PER_VALUE, FILL_SENTINEL, Predictor
from .terrain import SurfaceAnalyser, compute_kernel_radii, list_gradient_measures, list_terrain_measures

_METRES_PER_FOOT = 0.3048
_METRES_PER_US_SURVEY_FOOT = 1200 / 3937
_METRES_PER_HEIGHT_UNIT = {
    **dict.fromkeys(("m", "metre", "metres", "meter", "meters"), 1.0),
    **dict.fromkeys(("ft", "foot", "feet", "international foot"), _METRES_PER_FOOT),
    **dict.fromkeys(("us survey foot", "us survey feet", "ftus", "us-ft", "foot_us"), _METRES_PER_US_SURVEY_FOOT),
    "km": 1000.0,
    "dm": 0.1,
    "cm": 0.01,
    "mm": 0.001,
}

_MIN_HALO_SIZE = 2  # In cells. Next to a gap, the curvature depends on the neighbours' neighbours.
_CELL_VECTOR_SAMPLE_COUNT = 65
_MIN_CACHED_TILES = 9  # A tile and its neighbours.
_MAX_COARSENESS = 1.5  # A file's cell size, relative to that of the analysis, above which the measures differ visibly.


def define_surface_predictors(
    file: RasterFile, predictors: Sequence[Predictor], settings: RasterInputs, feedback: Feedback
) -> list[tuple[RasterFile, list[Predictor]]]:
    """Define the predictors derived from those `predictors` of `file` that are listed as terrain or as gradients.

    Return, for each surface, a copy of `file` that has only that band, and the derived predictors.
    """
    surfaces = []
    for predictor in predictors:
        if predictor.derivations.isdisjoint(("terrain", "gradients")):
            continue
        file_cell_size_m = max(file.grid.cell_size_m)
        cell_size_m = predictor.analysis_cell_size_m or file_cell_size_m
        if file_cell_size_m > _MAX_COARSENESS * cell_size_m:
            message = tr(
                "{name} has cells of {size:.4g} m, and the earlier run derived its predictors from cells of "
                "{earlier_size:.4g} m. They are smoother here, so use a finer raster if there is one."
            )
            feedback.warn(message.format(name=predictor.name, size=file_cell_size_m, earlier_size=cell_size_m))
        predictor = replace(predictor, analysis_cell_size_m=cell_size_m)
        if "terrain" in predictor.derivations:
            height_unit_m = resolve_height_unit(predictor, settings.height_unit)
            measures = list_terrain_measures(cell_size_m, height_unit_m)
        else:
            measures = list_gradient_measures(cell_size_m)
        single_band_file = copy(file)
        single_band_file.bands = [band for band in file.bands if band.number == predictor.band_number]
        derived_predictors = [
            replace(predictor, name=f"{measure.label}({predictor.name})", calculator_reference="", measure=measure)
            for measure in measures
        ]
        surfaces.append((single_band_file, derived_predictors))
    return surfaces


def parse_length_unit(unit: str) -> float | None:
    """Return the length of `unit` in metres, or None if it is not a known unit of length."""
    return _METRES_PER_HEIGHT_UNIT.get(unit.casefold())


def resolve_height_unit(predictor: Predictor, height_unit: str) -> float:
    """Return the unit of the elevations `predictor` in metres.

    The band's unit takes precedence over its vertical CRS, and that over the option `height_unit`. If the option is
    "stated", assume metres, but raise `UserError` if the band's unit is unknown or the horizontal unit is not metres.
    """
    if declared_unit_m := parse_length_unit(predictor.unit):
        return declared_unit_m

    has_non_metric_crs = False
    if predictor.crs:
        with translate_crs_errors(predictor.layer_name):
            reference = parse_crs(predictor.crs)
            if reference.IsVertical():
                return float(reference.GetTargetLinearUnits("VERT_CS"))
            has_non_metric_crs = not reference.IsGeographic() and reference.GetLinearUnits() != 1

    if height_unit == "stated" and (predictor.unit or has_non_metric_crs):
        message = tr("The heights of {name} could be metres or feet, which give different slopes. Set “Height unit”.")
        raise UserError(message.format(name=predictor.name))
    return _METRES_PER_FOOT if height_unit == "feet" else 1


class SurfaceReader:
    """Like `BandReader`, for `predictors` that are measures of the only band of `file`.

    The measures are computed on the file's native grid, before any resampling, in tiles with a halo of extra cells.
    If the predictors' analysis cell size is a multiple of the file's, they are computed on block means.
    """

    fill_values: Sequence[float] = ()  # The source of the band itself reports them.

    def __init__(
        self,
        file: RasterFile,
        predictors: Sequence[Predictor],
        extent: Window,
        *,
        window_height: int,
        max_cache_bytes: int,
        fill_policy: FillPolicy,
    ) -> None:
        self.file = file
        self.extent = extent
        self._measures = [predictor.measure for predictor in predictors if predictor.measure]

        centre_row = extent.row + extent.row_count / 2
        centre_column = extent.column + extent.column_count / 2
        self._block_size = max(1, round(predictors[0].analysis_cell_size_m / max(file.grid.cell_size_m)))
        cell_vectors_m = _compute_cell_vectors(file, centre_row, centre_column)
        self._cell_size_m = self._block_size * np.linalg.norm(cell_vectors_m, axis=1)
        max_radius_m = max(measure.radius_m for measure in self._measures)
        self._halo_size = max(_MIN_HALO_SIZE, int(compute_kernel_radii(max_radius_m, self._cell_size_m).max()))
        padded_blocks = self._add_halo(self._to_blocks(extent), self._to_blocks(file.full_window))
        padded_extent = self._to_cells(padded_blocks, file.full_window)

        # In a geographic or Mercator CRS the cell size varies with the row, so it is sampled and then interpolated.
        end_row = padded_extent.row + padded_extent.row_count
        self._sample_rows = np.linspace(padded_extent.row, end_row, _CELL_VECTOR_SAMPLE_COUNT)
        self._sample_cell_vectors_m = np.array(
            [_compute_cell_vectors(file, row, centre_column) for row in self._sample_rows]
        )

        # A quarter of the memory is for the surface, and the rest for the measures.
        self._surface_reader = BandReader(
            file,
            predictors[:1],
            padded_extent,
            window_height=window_height + 2 * self._halo_size * self._block_size,
            max_cache_bytes=max_cache_bytes // 4,
            fill_policy=fill_policy,
        )
        bytes_per_cell = BYTES_PER_VALUE * len(predictors)
        max_tiles = max(_MIN_CACHED_TILES, (max_cache_bytes * 3 // 4) // (bytes_per_cell * TILE_SIZE**2))
        self._tile_cache = BlockCache(extent, TILE_SHAPE, max_tiles)
        self.cache_bytes = self._surface_reader.cache_bytes + bytes_per_cell * self._tile_cache.max_cells
        blocks_per_side = max(1, TILE_SIZE // self._block_size)
        max_mean_tiles = _MIN_CACHED_TILES * (1 + self._halo_size // blocks_per_side) ** 2
        self._mean_cache = BlockCache(padded_blocks, (blocks_per_side, blocks_per_side), max_mean_tiles)

    def scan_nodata(self, feedback: Feedback, threads: int | None) -> None:
        self._surface_reader.scan_nodata(feedback, threads)

    def read(self, window: Window) -> FloatArray:
        values = np.empty((len(self._measures), *window.shape), np.float32)
        self._tile_cache.read_into(self._compute_tile, window, values)
        return values

    def read_cells(self, cells: IntArray, feedback: Feedback, threads: int | None) -> FloatArray:
        return sample_cells(self.read, cells, TILE_SHAPE, feedback, threads)

    def _compute_tile(self, tile: Window) -> FloatArray:
        """Return the measures (measure_count, row_count, column_count) in `tile`.

        They inherit the surface's NoData and fill, and are also fill where a cell has too few valid neighbours.
        """
        blocks = self._to_blocks(tile)
        padded_blocks = self._add_halo(blocks, self._mean_cache.extent)
        _, row_slice, column_slice = get_relative_slices(blocks, padded_blocks)
        if self._block_size == 1:
            padded_surface = self._surface_reader.read(padded_blocks)
            surface = padded_surface[0, row_slice, column_slice]
        else:
            padded_surface = np.empty((1, *padded_blocks.shape), np.float32)
            self._mean_cache.read_into(self._compute_block_means, padded_blocks, padded_surface)
            surface = self._surface_reader.read(tile)[0]
        is_valid = np.isfinite(surface)

        measure_values = np.empty((len(self._measures), *blocks.shape), np.float32)
        if is_valid.any():
            heights = np.where(padded_surface[0] == FILL_SENTINEL, np.nan, padded_surface[0].astype(float))
            heights *= self._measures[0].value_scale
            cell_vectors_m = self._interpolate_cell_vectors(padded_blocks)
            analyser = SurfaceAnalyser(heights, cell_vectors_m, self._cell_size_m, (row_slice, column_slice))
            for index, measure in enumerate(self._measures):
                measure_values[index] = analyser.compute_measure(measure)
            measure_values[~np.isfinite(measure_values)] = FILL_SENTINEL
        if self._block_size > 1:
            rows, columns = np.ogrid[tile.slices]
            block_rows = rows // self._block_size - blocks.row
            block_columns = columns // self._block_size - blocks.column
            measure_values = measure_values[:, block_rows, block_columns]
        return np.where(is_valid, measure_values, surface)

    def _compute_block_means(self, blocks: Window) -> FloatArray:
        """Return (1, row_count, column_count): the mean of the valid cells in each of `blocks`, or else NaN."""
        surface = self._surface_reader.read(self._to_cells(blocks, self._surface_reader.extent))[0]
        is_valid = np.isfinite(surface)
        sums_and_counts = np.array([np.where(is_valid, surface, 0), is_valid], float)
        for axis in (1, 2):
            block_starts = np.arange(0, sums_and_counts.shape[axis], self._block_size)
            sums_and_counts = np.add.reduceat(sums_and_counts, block_starts, axis=axis)
        sums, counts = sums_and_counts
        return (sums / np.where(counts > 0, counts, np.nan))[np.newaxis]

    def _to_blocks(self, window: Window) -> Window:
        """Return the blocks that cover the cells in `window`. Blocks are counted from the file's first cell."""
        row = window.row // self._block_size
        column = window.column // self._block_size
        end_row = math.ceil((window.row + window.row_count) / self._block_size)
        end_column = math.ceil((window.column + window.column_count) / self._block_size)
        return Window(row, column, end_row - row, end_column - column)

    def _to_cells(self, blocks: Window, clip_window: Window) -> Window:
        window = Window(*(self._block_size * value for value in blocks))
        return intersect_windows(window, clip_window) or window

    def _add_halo(self, window: Window, clip_window: Window) -> Window:
        halo = self._halo_size
        padded_window = Window(
            window.row - halo, window.column - halo, window.row_count + 2 * halo, window.column_count + 2 * halo
        )
        return intersect_windows(padded_window, clip_window) or window

    def _interpolate_cell_vectors(self, window: Window) -> FloatArray:
        """Return the result of `_compute_cell_vectors` for each row of the blocks in `window`, (row_count, 2, 2)."""
        row_centres = (np.arange(window.row_count) + window.row + 0.5) * self._block_size
        components = self._sample_cell_vectors_m.reshape(-1, 4).T
        interpolated = [np.interp(row_centres, self._sample_rows, component) for component in components]
        return self._block_size * np.column_stack(interpolated).reshape(-1, 2, 2)


def create_reader(
    file: RasterFile,
    predictors: Sequence[Predictor],
    extent: Window,
    window_height: int,
    max_cache_bytes: int,
    fill_policy: FillPolicy,
) -> BandReader | SurfaceReader:
    """Create a `SurfaceReader` if `predictors` are derived from a surface, and otherwise a `BandReader`."""
    reader_class = SurfaceReader if predictors[0].measure else BandReader
    return reader_class(
        file,
        predictors,
        extent,
        window_height=window_height,
        max_cache_bytes=max_cache_bytes,
        fill_policy=fill_policy,
    )


def _compute_cell_vectors(file: RasterFile, row: float, column: float) -> FloatArray:
    """Return the (east, north) metres from (`row`, `column`) to the next row and to the next column, (2, 2)."""
    x, y = gdal.ApplyGeoTransform(file.transform, column, row)
    height, width = file.cell_size
    single_cell_grid = Grid((x - width / 2, width, 0, y + height / 2, 0, -height), (1, 1), file.crs)
    height_m, width_m = single_cell_grid.cell_size_m
    _, x_per_column, x_per_row, _, y_per_column, y_per_row = file.transform
    cell_vectors = np.array([[x_per_row, y_per_row], [x_per_column, y_per_column]])
    return cell_vectors * (width_m / width, height_m / height)
