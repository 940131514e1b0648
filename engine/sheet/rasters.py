"""The rasters of a sheet: shaded relief, the overlay on extrapolated cells, and the reliability inset."""

from pathlib import Path

import numpy as np
from osgeo import gdal

from ..core.arrays import AnyArray, BoolArray, FloatArray
from ..core.samples import Legend
from ..io.errors import translate_read_errors
from ..io.grid import Grid
from ..io.raster.read import read_raster_overview
from ..io.raster.write import create_class_raster
from ..runtime.errors import UserError
from ..runtime.messages import tr
from ..settings.sources import RasterSource

MAX_RASTER_SIZE = 2000  # In cells along each axis.
MAX_INSET_SIZE = 500
_SHADE_COUNT = 32
_MAX_SHADOW_OPACITY = 0.26
_REFERENCE_SLOPE_PERCENTILE = 95
_OVERLAY_COLOUR = "#ffffff90"  # More transparent than on the screen, since it cannot be switched off on paper.
_RELIABILITY_THRESHOLDS = (0.8, 0.6)


def write_shaded_relief(path: Path, elevations: FloatArray, grid: Grid) -> None:
    """Write a hillshade of `elevations`, which have the shape of `grid` and NaN for NoData.

    It has only shadows, in translucent black. Flat terrain thus keeps the legend's colours, and the PDF needs no blend
    mode, which would rasterise its vectors.
    """
    padded_elevations = np.pad(elevations, 1, mode="edge")
    cell_height_m, cell_width_m = grid.cell_size_m
    southward_slopes = np.gradient(padded_elevations, cell_height_m, axis=0)
    eastward_slopes = np.gradient(padded_elevations, cell_width_m, axis=1)
    shadow_slopes = -(southward_slopes + eastward_slopes)[1:-1, 1:-1]  # The light comes from the north-west.

    # Normalising by the area's own slopes makes the shading independent of the elevation unit and of the total relief.
    valid_slopes = np.abs(shadow_slopes[np.isfinite(shadow_slopes)])
    reference_slope = np.percentile(np.append(valid_slopes, 0), _REFERENCE_SLOPE_PERCENTILE) or 1
    intensities = np.tanh(np.nan_to_num(shadow_slopes).clip(min=0) / reference_slope)
    alphas = np.linspace(0, 255 * _MAX_SHADOW_OPACITY, _SHADE_COUNT + 1)[1:]
    legend = Legend(names=("",) * _SHADE_COUNT, colours=tuple(f"#000000{round(alpha):02x}" for alpha in alphas))
    _write_paletted_raster(path, grid, legend, np.round(intensities * _SHADE_COUNT))


def write_extrapolation_overlay(path: Path, extrapolation_mask_path: Path, grid: Grid) -> None:
    legend = Legend(names=(tr("Paler: extrapolated"),), colours=(_OVERLAY_COLOUR,))
    _write_paletted_raster(path, grid, legend, read_raster_overview(extrapolation_mask_path, MAX_RASTER_SIZE)[0])


def write_reliability_inset(
    path: Path, probabilities_path: Path, extrapolation_mask_path: Path | None, grid: Grid
) -> None:
    """Write the highest class probability in three intervals, with a fourth class for extrapolated cells."""
    max_probabilities = read_raster_overview(probabilities_path, MAX_INSET_SIZE).max(axis=0)
    codes = np.where(np.isnan(max_probabilities), 0, np.digitize(max_probabilities, _RELIABILITY_THRESHOLDS) + 1)
    colours_by_label = {tr("80% or more"): "#3b6c8f", tr("60 to 80%"): "#a6c8dc", tr("Under 60%"): "#f6d9a0"}
    if extrapolation_mask_path:
        colours_by_label[tr("Extrapolated")] = "#d0d0d0"
        is_extrapolated = read_raster_overview(extrapolation_mask_path, MAX_INSET_SIZE)[0] > 0
        codes[is_extrapolated] = len(colours_by_label)
    legend = Legend(names=tuple(colours_by_label), colours=tuple(colours_by_label.values()))
    _write_paletted_raster(path, grid, legend, codes)


def read_elevations(source: RasterSource, grid: Grid, valid_mask: BoolArray) -> tuple[FloatArray, str]:
    """Return the first selected band of `source` on `grid`, and the unit that it states, if any.

    The elevations are NaN at NoData and outside `valid_mask`, which has the shape of `grid`.
    """
    band_number = source.bands[0] if source.bands else 1
    row_count, column_count = grid.shape
    with (
        translate_read_errors(source.name or source.path),
        gdal.OpenEx(source.path, gdal.OF_RASTER, open_options=source.open_options) as dataset,
    ):
        warped_dataset = gdal.Warp(
            "",
            dataset,
            format="MEM",
            srcBands=[band_number],
            srcSRS=source.crs or None,
            dstSRS=grid.crs or None,
            outputBounds=grid.bounds,
            height=row_count,
            width=column_count,
            resampleAlg="bilinear",
            outputType=gdal.GDT_Float32,
            dstNodata=np.nan,
        )
        band = dataset.GetRasterBand(band_number)
        elevations = warped_dataset.ReadAsArray() * (band.GetScale() or 1) + (band.GetOffset() or 0)
        unit = band.GetUnitType()
    elevations[~valid_mask | np.isinf(elevations)] = np.nan
    if np.isnan(elevations).all():
        message = tr("{name} has no heights within the map. Choose an elevation model that covers it.")
        raise UserError(message.format(name=source.name or source.path))
    return elevations, unit


def _write_paletted_raster(path: Path, grid: Grid, legend: Legend, codes: AnyArray) -> None:
    """Write `codes` (row_count, column_count), of any resolution, over the extent of `grid`."""
    resized_grid = resize_grid(grid, codes.shape)
    with create_class_raster(path, resized_grid, legend) as raster:
        raster.write(resized_grid.full_window, codes.astype(np.uint8))


def resize_grid(grid: Grid, shape: tuple[int, ...]) -> Grid:
    """Return a grid of `shape` with the extent of `grid`."""
    west, south, east, north = grid.bounds
    row_count, column_count = shape
    transform = (west, (east - west) / column_count, 0.0, north, 0.0, (south - north) / row_count)
    return Grid(transform, (row_count, column_count), grid.crs)
