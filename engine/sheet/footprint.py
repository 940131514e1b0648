"""The outline of a map's valid cells, to which the sheet's frame is fitted and its symbols are clipped."""

import numpy as np
from osgeo import gdal, ogr

from ..core.arrays import AnyArray, BoolArray
from ..io.grid import Grid
from ..io.vector.rasterise import create_memory_dataset


def compute_footprint(valid_mask: BoolArray, grid: Grid) -> ogr.Geometry:
    """Return the multipolygon of the cells of `grid` in `valid_mask` (row_count, column_count)."""
    footprint = ogr.Geometry(ogr.wkbMultiPolygon)
    with (
        gdal.ExceptionMgr(),
        ogr.ExceptionMgr(),
        create_memory_raster(valid_mask, grid) as raster,
        create_memory_dataset() as dataset,
    ):
        layer = dataset.CreateLayer("footprint")
        band = raster.GetRasterBand(1)
        gdal.Polygonize(band, band, layer, -1)
        for feature in layer:
            footprint.AddGeometry(feature.geometry())
    return footprint


def create_memory_raster(image: AnyArray, grid: Grid) -> gdal.Dataset:
    """Return a copy of `image` (row_count, column_count) as a float32 dataset on `grid`."""
    row_count, column_count = grid.shape
    raster = gdal.GetDriverByName("MEM").Create("", column_count, row_count, 1, gdal.GDT_Float32)
    raster.SetGeoTransform(grid.transform)
    raster.GetRasterBand(1).SetNoDataValue(np.nan)
    raster.GetRasterBand(1).WriteArray(image.astype(np.float32))
    return raster
