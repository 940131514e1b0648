"""Tests of opening rasters in various formats and containers, and of the errors for unusable files."""

import gzip
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from arrays import make_random_fields
from osgeo import gdal
from predictor_data import read_predictor_values
from rasters import UTM_CRS, open_test_predictors, read_full_grid, write_polygon_mask, write_raster

from exactforest.engine.runtime.errors import UserError
from exactforest.engine.settings.sources import RasterSource

SHAPE = (60, 80)
FIELD = make_random_fields(0, 1, SHAPE)[0]
LARGE_FIELD = make_random_fields(0, 1, (300, 300)) + 9


def translate_raster(source, path, **options):
    with gdal.ExceptionMgr():
        gdal.Translate(str(path), source.path, **options)
    return RasterSource(str(path))


def get_suggested_path(container_path):
    """Return the path of one raster, as the error for a container of several rasters suggests it."""
    with pytest.raises(UserError, match="several rasters") as error_info:
        open_test_predictors(RasterSource(str(container_path)))
    _, _, suggested_path = str(error_info.value).partition("such as ")
    return suggested_path


@pytest.fixture(
    params=[
        pytest.param(("GTiff", []), id="gtiff"),
        pytest.param(("GTiff", ["TILED=YES"]), id="gtiff_tiled"),
        pytest.param(("GTiff", ["COMPRESS=DEFLATE"]), id="gtiff_compressed"),
        pytest.param(("GTiff", ["TILED=YES", "COMPRESS=LZW"]), id="gtiff_tiled_compressed"),
        pytest.param(("AAIGrid", []), id="ascii_grid"),
        pytest.param(("ENVI", []), id="envi"),
        pytest.param(("ERS", []), id="er_mapper"),
        pytest.param(("EHdr", []), id="esri_bil"),
        pytest.param(("SAGA", []), id="saga"),
        pytest.param(("HFA", []), id="erdas"),
        pytest.param(("GS7BG", []), id="surfer"),
    ]
)
def converted_source(request, tmp_path):
    """`LARGE_FIELD` in each format, in files that are called converted.*."""
    driver_name, creation_options = request.param
    suffix = {"SAGA": ".sdat", "ERS": ".ers"}.get(driver_name, ".dat")
    source = write_raster(tmp_path / "a.tif", LARGE_FIELD)
    path = tmp_path / f"converted{suffix}"
    return translate_raster(source, path, format=driver_name, creationOptions=creation_options)


def test_open_any_format_reads_values(converted_source):
    np.testing.assert_allclose(read_predictor_values(converted_source), LARGE_FIELD, rtol=1e-6)


def test_open_truncated_file_raises(converted_source, tmp_path):
    data_path = max(tmp_path.glob("converted*"), key=lambda path: path.stat().st_size)
    content = data_path.read_bytes()
    data_path.write_bytes(content[: len(content) * 6 // 10])
    with pytest.raises(UserError, match=r"Cannot read converted\."):
        read_predictor_values(converted_source)


def test_open_netcdf_with_several_variables_suggests_one(tmp_path):
    values = make_random_fields(0, 2, SHAPE)
    translate_raster(write_raster(tmp_path / "a.tif", values), tmp_path / "a.nc", format="netCDF")
    predictors = open_test_predictors(RasterSource(get_suggested_path(tmp_path / "a.nc")))
    assert predictors.names == ("Band1",)
    np.testing.assert_array_equal(read_full_grid(predictors), values[:1])


def test_open_netcdf_with_degree_axes_is_geographic(tmp_path):
    path = str(tmp_path / "rain.nc")
    float_type = gdal.ExtendedDataType.Create(gdal.GDT_Float64)
    with gdal.ExceptionMgr():
        dataset = gdal.GetDriverByName("netCDF").CreateMultiDimensional(path)
        group = dataset.GetRootGroup()
        dimensions = []
        for name, size, start, unit in (("lat", 60, 59.705, "degrees_north"), ("lon", 80, 14, "degrees_east")):
            dimensions.append(group.CreateDimension(name, None, None, size))
            axis = group.CreateMDArray(name, [dimensions[-1]], float_type)
            axis.Write(start + 0.01 * np.arange(size))
            axis.SetUnit(unit)
        group.CreateMDArray("rain", dimensions, float_type).Write(FIELD.astype(float))
        del axis, dimensions, group, dataset  # The file is closed when the last of these is released.
    assert open_test_predictors(RasterSource(path)).grid.cell_size_m == pytest.approx((1114, 558), abs=1)


@pytest.fixture(scope="module")
def archive_directory(tmp_path_factory):
    """A directory with `FIELD` in multi-file formats and in archives."""
    directory = tmp_path_factory.mktemp("archives")
    source = write_raster(directory / "a.tif", FIELD)
    translate_raster(source, directory / "saga.sdat", format="SAGA")
    translate_raster(source, directory / "esri.bil", format="EHdr")
    members_by_archive = {
        "gtiff.zip": ["a.tif"],
        "saga.zip": [path.name for path in directory.glob("saga.*")],
        "esri.zip": [path.name for path in directory.glob("esri.*")],
        "two_rasters.zip": ["a.tif", "esri.bil", "esri.hdr"],
    }
    for archive_name, member_names in members_by_archive.items():
        with zipfile.ZipFile(directory / archive_name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member_name in member_names:
                archive.write(directory / member_name, f"data/{member_name}")
    (directory / "a.tif.gz").write_bytes(gzip.compress(Path(source.path).read_bytes()))
    return directory


@pytest.mark.parametrize("filename", ["saga.sgrd", "gtiff.zip", "saga.zip", "esri.zip", "a.tif.gz"])
def test_open_header_or_archive_finds_raster(archive_directory, filename):
    np.testing.assert_array_equal(read_predictor_values(RasterSource(str(archive_directory / filename)))[0], FIELD)


def test_open_archive_with_several_rasters_suggests_one(archive_directory):
    source = RasterSource(get_suggested_path(archive_directory / "two_rasters.zip"))
    np.testing.assert_array_equal(read_predictor_values(source)[0], FIELD)


def test_open_options_reach_gdal(tmp_path):
    source = write_raster(tmp_path / "a.tif", FIELD)
    (tmp_path / "a.tfw").write_text("2\n0\n0\n-2\n101\n199\n")
    predictors = open_test_predictors(replace(source, open_options=("GEOREF_SOURCES=WORLDFILE",)))
    assert predictors.grid.transform == (100, 2, 0, 200, 0, -2)


def test_layer_properties_override_file(tmp_path):
    values = np.arange(3 * 40 * 50, dtype=np.int16).reshape(3, 40, 50)
    source = replace(
        write_raster(tmp_path / "a.tif", values, crs="EPSG:32601"),
        name="Radiometrics",
        bands=(3, 1),
        crs=UTM_CRS,
        nodata=((1, -np.inf, 49), (2, 0, 1e9)),
    )
    predictors = open_test_predictors(source, write_raster(tmp_path / "base.tif", make_random_fields(0, 1, (40, 50))))
    assert predictors.names == ("Radiometrics_3", "Radiometrics_1", "base")
    np.testing.assert_array_equal(read_full_grid(predictors)[:2], np.where(values[0] < 50, np.nan, values[[2, 0]]))


@pytest.fixture(scope="module")
def unusable_directory(tmp_path_factory):
    """A directory of files that cannot be predictors."""
    directory = tmp_path_factory.mktemp("unusable")
    (directory / "geosoft.grd").write_bytes(np.int32([1028, 2, 50, 49, 1]).tobytes() + bytes(600))
    (directory / "empty.tif").touch()
    zipfile.ZipFile(directory / "empty.zip", "w").close()
    write_raster(directory / "complex.tif", FIELD.astype(np.complex64))
    write_raster(directory / "many_bands.tif", np.zeros((1001, 2, 2), np.uint8))
    write_polygon_mask(directory / "vector.gpkg", [(0, 0), (1, 1), (1, 0)])
    with gdal.ExceptionMgr():
        gdal.GetDriverByName("GTiff").Create(str(directory / "scan.tif"), xsize=5, ysize=5).Close()

    source = write_raster(directory / "valid.tif", (FIELD * 9).astype(np.int16))
    control_points = [gdal.GCP(column, -row, 0, column, row) for column in (0, 9) for row in (0, 9)]
    translate_raster(source, directory / "gcps.tif", GCPs=control_points)
    translate_raster(source, directory / "envi.dat", format="ENVI")
    header_path = directory / "trailing_space.grd"
    translate_raster(source, header_path, format="RRASTER")
    shutil.copy(header_path, directory / "header_only.grd")
    header_path.write_text(header_path.read_text().replace("INT2S", "INT2S "))
    return directory


@pytest.mark.parametrize(
    ("filename", "expected_message"),
    [
        pytest.param("geosoft.grd", "Geosoft.*GeoTIFF", id="geosoft"),
        pytest.param("absent.grd", "Cannot read absent.grd", id="absent"),
        pytest.param("scan.tif", "scan.tif has no position", id="not_georeferenced"),
        pytest.param("complex.tif", "complex.tif has no band", id="complex"),
        pytest.param("many_bands.tif", "1,001 bands; the limit is 1,000", id="too_many_bands"),
        pytest.param("gcps.tif", "gcps.tif is placed by control points", id="control_points"),
        pytest.param("empty.tif", "empty.tif is empty", id="empty_file"),
        pytest.param("vector.gpkg", "vector.gpkg is a vector layer", id="vector"),
        pytest.param("envi.hdr", "envi.hdr is only a part", id="sidecar"),
        pytest.param("trailing_space.grd", "datatype.*spaces", id="malformed_header"),
        pytest.param("header_only.grd", r"header_only\.gri", id="missing_companion"),
        pytest.param("empty.zip", "holds no raster", id="empty_archive"),
    ],
)
def test_open_unusable_file_raises(unusable_directory, filename, expected_message):
    with pytest.raises(UserError, match=expected_message):
        open_test_predictors(RasterSource(str(unusable_directory / filename)))
