"""The topographic contours of a sheet."""

import math
from pathlib import Path

import numpy as np
from osgeo import gdal, ogr

from ..core.arrays import FloatArray
from ..io.errors import translate_write_errors
from ..io.grid import Grid
from ..io.vector.rasterise import create_memory_dataset
from ..io.vector.write import write_layer
from ..runtime.units import round_up_to_step
from .footprint import create_memory_raster

_INDEX_CONTOUR_PERIOD = 5  # Every fifth contour is heavier, and has labels.
_INTERVAL_MANTISSAS = (1, 2, 5)
_MAX_LEVEL_COUNT = 50
# On a slope of this percentile, contours are at least this fraction of the map's longer side apart.
_SLOPE_PERCENTILE = 75
_MIN_SPACING_FRACTION = 1 / 200
_MIN_LENGTH_FRACTION = 1 / 100  # Of the map's longer side. A shorter contour would print as a speck.


def write_contours(path: Path, elevations: FloatArray, grid: Grid) -> float | None:
    """Write the layer "contours" of `elevations`, which have the shape of `grid` and NaN for NoData.

    Return their interval, in the unit of `elevations`. If the terrain is flat, return None and write nothing.
    """
    interval = _select_interval(elevations)
    if interval is None:
        return None
    west, south, east, north = grid.bounds
    min_length = _MIN_LENGTH_FRACTION * max(east - west, north - south)
    lines = []
    levels = []
    with (
        translate_write_errors(path.name),
        create_memory_raster(elevations, grid) as raster,
        create_memory_dataset() as dataset,
    ):
        layer = dataset.CreateLayer("contours")
        layer.CreateField(ogr.FieldDefn("elevation", ogr.OFTReal))
        options = {"LEVEL_INTERVAL": interval, "NODATA": math.nan, "ELEV_FIELD": 0}
        gdal.ContourGenerateEx(raster.GetRasterBand(1), layer, [f"{key}={value}" for key, value in options.items()])
        for feature in layer:
            if feature.geometry().Length() >= min_length:
                lines.append(feature.geometry().Clone())
                levels.append(feature["elevation"])
    columns = {
        "elevation": np.round(levels, 6),
        "is_index": np.round(np.divide(levels, interval)) % _INDEX_CONTOUR_PERIOD == 0,
    }
    write_layer(path, "contours", grid.crs, "LineString", lines, columns)
    return interval


def _select_interval(elevations: FloatArray) -> float | None:
    total_relief = float(np.nanmax(elevations) - np.nanmin(elevations))
    if total_relief == 0 or min(elevations.shape) < 2:
        return None
    rises_per_cell = np.hypot(*np.gradient(elevations))
    rises_per_cell = rises_per_cell[np.isfinite(rises_per_cell)]
    steep_rise = np.percentile(rises_per_cell, _SLOPE_PERCENTILE) if len(rises_per_cell) else 0
    min_interval = max(steep_rise * _MIN_SPACING_FRACTION * max(elevations.shape), total_relief / _MAX_LEVEL_COUNT)
    return round_up_to_step(min_interval, _INTERVAL_MANTISSAS) if math.isfinite(min_interval) else None
