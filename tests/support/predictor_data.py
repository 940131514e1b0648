"""Synthetic surfaces and helpers shared by the tests of raster input and of predictors."""

import numpy as np
from arrays import list_all_cells
from osgeo import gdal, osr
from rasters import (
    GRID_ORIGIN,
    UTM_CRS,
    get_crs_wkt,
    open_test_predictors,
    read_full_grid,
    read_raster,
    reproject_xy,
    write_raster,
)
from scipy import ndimage

from exactforest import api

WEST, NORTH = GRID_ORIGIN
WGS84_CRS = "EPSG:4326"
UTM_FEET_CRS = "+proj=utm +zone=33 +datum=WGS84 +units=us-ft"
LOCAL_FEET_CRS = 'LOCAL_CS["Mine",UNIT["foot",0.3048]]'
LOCAL_METRES_CRS = 'LOCAL_CS["Mine",UNIT["metre",1]]'

# An elevation model that spans several tiles.
DEM = (4000 * ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(300, 280)), sigma=5)).astype(np.float32)


def evaluate_plane(xy):
    """Evaluate a plane at the UTM coordinates `xy` (point_count, 2). Averaging and interpolation both preserve it."""
    return 0.02 * (xy[:, 0] - WEST) - 0.03 * (xy[:, 1] - NORTH)


def write_plane(path, transform, shape, crs=UTM_CRS):
    """Write the values of `evaluate_plane` to a raster with any geotransform and CRS."""
    rows, columns = list_all_cells(shape).T + 0.5
    x_origin, x_per_column, x_per_row, y_origin, y_per_column, y_per_row = transform
    x = x_origin + columns * x_per_column + rows * x_per_row
    y = y_origin + columns * y_per_column + rows * y_per_row
    values = evaluate_plane(reproject_xy(np.column_stack([x, y]), crs, UTM_CRS))
    return write_raster(path, values.reshape(shape).astype(np.float32), transform=transform, crs=crs)


def add_datum_shift(crs, *shift):
    """Return the WKT of `crs` with the TOWGS84 parameters `shift`."""
    with osr.ExceptionMgr():
        reference = osr.SpatialReference(get_crs_wkt(crs))
        reference.SetTOWGS84(*shift)
        return reference.ExportToWkt()


def read_predictor_values(*sources, **settings):
    """Open `sources` as predictors, and read them as (band_count, row_count, column_count)."""
    return read_full_grid(open_test_predictors(*sources, **settings))


def read_nodata_mask(source, **settings):
    """Open `source` as predictors, and return the mask (row_count, column_count) of the cells without values."""
    return np.isnan(read_predictor_values(source, **settings)[0])


def derive_bands(directory, *sources, **options):
    """Run `api.derive` on `sources`, writing to `directory`, and return the output's bands by name."""
    path = api.derive(predictors=sources, out=directory / "derived.tif", overwrite=True, **options).out
    with gdal.ExceptionMgr(), gdal.Open(str(path)) as dataset:
        names = [dataset.GetRasterBand(index + 1).GetDescription() for index in range(dataset.RasterCount)]
    return dict(zip(names, read_raster(path), strict=True))
