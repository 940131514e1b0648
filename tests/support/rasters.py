"""Helpers that write and read test rasters with GDAL alone, and that open them as predictors."""

import numpy as np
from osgeo import gdal, gdal_array, ogr, osr

from exactforest.engine.predictors.stack import open_predictors
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.rasters import RasterInputs
from exactforest.engine.settings.sources import RasterSource, VectorSource

UTM_CRS = "EPSG:32633"
GRID_ORIGIN = (500_000.0, 6_000_000.0)  # The north-west corner.


def _parse_crs(crs):
    reference = osr.SpatialReference()
    reference.SetFromUserInput(crs)
    reference.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return reference


def get_crs_wkt(crs):
    with osr.ExceptionMgr():
        return _parse_crs(crs).ExportToWkt()


def make_crs_transformation(source, target):
    with osr.ExceptionMgr():
        return osr.CoordinateTransformation(_parse_crs(source), _parse_crs(target))


def reproject_xy(xy, source, target):
    """Transform `xy` (point_count, 2) from the CRS `source` to the CRS `target`."""
    transformation = make_crs_transformation(source, target)
    with osr.ExceptionMgr():
        return np.array(transformation.TransformPoints(np.asarray(xy, float).tolist()))[:, :2]


def write_raster(
    path,
    values,
    *,
    cell_size=10.0,
    origin=GRID_ORIGIN,
    crs=UTM_CRS,
    transform=None,
    nodata=None,
    band_names=(),
    creation_options=(),
    edit_dataset=None,
):
    """Write `values` (band_count, row_count, column_count) as a GeoTIFF, and return its `RasterSource`.

    A single band can be two-dimensional. `transform` overrides `cell_size` and `origin`. `edit_dataset` is called with
    the dataset before it is closed.
    """
    values = np.asarray(values)
    values = values.reshape(-1, *values.shape[-2:])
    band_count, row_count, column_count = values.shape
    west, north = origin
    with gdal.ExceptionMgr():
        driver = gdal.GetDriverByName("GTiff")
        gdal_type = gdal_array.NumericTypeCodeToGDALTypeCode(values.dtype)
        with driver.Create(
            str(path), column_count, row_count, band_count, gdal_type, list(creation_options)
        ) as dataset:
            dataset.SetGeoTransform(transform or (west, cell_size, 0, north, 0, -cell_size))
            dataset.SetProjection(get_crs_wkt(crs) if crs else "")
            for index, band_values in enumerate(values):
                band = dataset.GetRasterBand(index + 1)
                if nodata is not None:
                    band.SetNoDataValue(nodata)
                if band_names:
                    band.SetDescription(band_names[index])
                band.WriteArray(band_values)
            if edit_dataset:
                edit_dataset(dataset)
    return RasterSource(str(path))


def read_raster(path):
    """Read the raster at `path` as float64 (band_count, row_count, column_count), scaled and with NaN for NoData."""
    with gdal.ExceptionMgr(), gdal.Open(str(path)) as dataset:
        return np.array([_read_band(dataset.GetRasterBand(index + 1)) for index in range(dataset.RasterCount)])


def _read_band(band):
    values = band.ReadAsArray().astype(float) * (band.GetScale() or 1) + (band.GetOffset() or 0)
    return np.where(band.GetMaskBand().ReadAsArray(), values, np.nan)


def patch_gdal_to_flip_rows(monkeypatch):
    """Simulate silent corruption: make `Dataset.WriteArray` reverse the rows of every array that it writes."""
    write_array = gdal.Dataset.WriteArray

    def write_flipped_array(dataset, array, *args, **kwargs):
        return write_array(dataset, np.flip(array, axis=-2).copy(), *args, **kwargs)

    monkeypatch.setattr(gdal.Dataset, "WriteArray", write_flipped_array)


def compute_cell_centres(cells, *, cell_size=10.0, origin=GRID_ORIGIN):
    """Return the (x, y) centres of `cells` (cell_count, 2) of a raster from `write_raster`."""
    return (np.asarray(cells)[:, ::-1] + 0.5) * (cell_size, -cell_size) + origin


def write_polygon_mask(path, corners, crs=UTM_CRS):
    """Write a GeoPackage with one polygon of the (x, y) `corners`, and return its `VectorSource`."""
    ring = ", ".join(f"{x} {y}" for x, y in [*corners, corners[0]])
    with (
        gdal.ExceptionMgr(),
        ogr.ExceptionMgr(),
        osr.ExceptionMgr(),
        gdal.GetDriverByName("GPKG").Create(str(path), xsize=0, ysize=0, bands=0, eType=gdal.GDT_Unknown) as dataset,
    ):
        layer = dataset.CreateLayer("mask", _parse_crs(crs) if crs else None, ogr.wkbPolygon)
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetGeometry(ogr.CreateGeometryFromWkt(f"POLYGON (({ring}))"))
        layer.CreateFeature(feature)
    return VectorSource(str(path))


def open_test_predictors(*sources, feedback=None, **settings):
    """Open the rasters `sources` as a `PredictorStack`. `settings` are fields of `RasterInputs`."""
    return open_predictors(RasterInputs(predictors=sources, **settings), threads=None, feedback=feedback or Feedback())


def read_full_grid(predictors):
    return predictors.read(predictors.grid.full_window)
