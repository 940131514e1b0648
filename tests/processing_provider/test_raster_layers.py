"""The state of a QGIS raster layer reaches the engine."""

import zipfile

import numpy as np
import pytest
from osgeo import gdal
from qgis.core import (
    Qgis,
    QgsPalettedRasterRenderer,
    QgsProcessingException,
    QgsRasterAttributeTable,
    QgsRasterLayer,
    QgsRasterRange,
)
from qgis.PyQt.QtCore import QMetaType
from qgis_layers import (
    PREDICTOR_STACK,
    STATION_CELLS,
    STATION_COUNT,
    add_to_project,
    count_samples,
    get_problem_feature_ids,
    read_categorical_flags,
    run_algorithm,
    run_check,
)
from rasters import GRID_ORIGIN, write_raster


def add_raster(path, bands, layer_name="raster", **raster_options):
    return add_to_project(QgsRasterLayer(write_raster(path, bands, **raster_options).path, layer_name))


def copy_predictors_with_value(band_index, station_index, value):
    """Return a copy of `PREDICTOR_STACK` that has `value` in one band at one station."""
    bands = PREDICTOR_STACK.copy()
    row, column = STATION_CELLS[station_index]
    bands[band_index, row, column] = value
    return bands


@pytest.fixture
def container_directory(area, tmp_path):
    """The directory that contains the survey's raster in a zip, and in NetCDF files of one and two variables."""
    with zipfile.ZipFile(tmp_path / "inputs.zip", "w") as archive:
        archive.write(tmp_path / "survey.tif", "survey.tif")
    gdal.Translate(str(tmp_path / "single.nc"), area.raster.source(), bandList=[1])
    gdal.Translate(str(tmp_path / "multiple.nc"), area.raster.source())
    return tmp_path


@pytest.fixture
def duplicate_name_raster(area, tmp_path):
    """A layer with the name of the survey's raster, and with NoData in band 2 at the station with the id 1."""
    bands = copy_predictors_with_value(band_index=1, station_index=0, value=np.nan)
    return add_raster(tmp_path / "duplicate.tif", bands, layer_name=area.raster.name())


def test_raster_open_options_are_applied(area, tmp_path):
    path = write_raster(tmp_path / "shifted.tif", PREDICTOR_STACK, origin=(0, 0)).path
    west, north = GRID_ORIGIN
    world_file_values = (10, 0, 0, -10, west + 5, north - 5)
    (tmp_path / "shifted.tfw").write_text("".join(f"{value}\n" for value in world_file_values))
    raster = add_to_project(QgsRasterLayer(f"{path}|option:GEOREF_SOURCES=WORLDFILE,INTERNAL", "shifted"))
    assert count_samples(run_check(raster, area.stations)) == STATION_COUNT


@pytest.mark.parametrize(
    ("use_source_nodata", "expected_statuses"),
    [pytest.param(True, ["no_data"], id="enabled"), pytest.param(False, [], id="disabled")],
)
def test_source_nodata_follows_layer_setting(area, tmp_path, use_source_nodata, expected_statuses):
    bands = copy_predictors_with_value(band_index=1, station_index=0, value=0)
    raster = add_raster(tmp_path / "zero.tif", bands, nodata=0)
    raster.dataProvider().setUseSourceNoDataValue(2, use_source_nodata)
    assert [problem["status"] for problem in run_check(raster, area.stations)["problems"]] == expected_statuses


def test_user_nodata_range_is_applied(area, tmp_path):
    raster = add_raster(tmp_path / "outlier.tif", copy_predictors_with_value(band_index=0, station_index=4, value=77))
    assert get_problem_feature_ids(run_check(raster, area.stations)) == {}
    raster.dataProvider().setUserNoDataValue(1, [QgsRasterRange(77, np.nan)])
    assert get_problem_feature_ids(run_check(raster, area.stations)) == {"no_data": [5]}


@pytest.mark.parametrize("is_project_layer", [pytest.param(False, id="uri"), pytest.param(True, id="layer")])
@pytest.mark.parametrize(
    "uri_template",
    [
        pytest.param("/vsizip/{}/inputs.zip/survey.tif", id="zip"),
        pytest.param("{}/single.nc", id="netcdf"),
        pytest.param('NETCDF:"{}/multiple.nc":Band2', id="netcdf_subdataset"),
    ],
)
def test_raster_in_container_is_read(area, container_directory, uri_template, is_project_layer):
    uri = uri_template.format(container_directory)
    predictor = add_to_project(QgsRasterLayer(uri, "raster")) if is_project_layer else uri
    assert count_samples(run_check(predictor, area.stations)) == STATION_COUNT


def test_container_with_several_rasters_raises(area, container_directory):
    with pytest.raises(QgsProcessingException, match="several rasters"):
        run_check(str(container_directory / "multiple.nc"), area.stations)


def test_layers_with_same_name_are_distinguished_by_id(area, duplicate_name_raster):
    assert get_problem_feature_ids(run_check(area.raster.id(), area.stations)) == {}
    assert get_problem_feature_ids(run_check(duplicate_name_raster.id(), area.stations)) == {"no_data": [1]}


@pytest.mark.parametrize(
    ("band_matrix", "expected"),
    [pytest.param([1, 1], {}, id="complete_band"), pytest.param(["1", "2"], {"no_data": [1]}, id="band_with_nodata")],
)
def test_band_selection_is_applied(area, duplicate_name_raster, band_matrix, expected):
    summary = run_check(duplicate_name_raster.id(), area.stations, BANDS=band_matrix)
    assert get_problem_feature_ids(summary) == expected


@pytest.mark.parametrize(
    "extra_parameters",
    [pytest.param({}, id="detected"), pytest.param({"CATEGORICAL": "paletted.tif"}, id="also_listed")],
)
def test_palette_or_attribute_table_makes_predictor_categorical(area, tmp_path, extra_parameters):
    first_codes, second_codes = (PREDICTOR_STACK > 0).astype(np.uint8) + 1
    paletted_raster = add_raster(tmp_path / "paletted.tif", first_codes, layer_name="codes")
    paletted_raster.setRenderer(QgsPalettedRasterRenderer(paletted_raster.dataProvider(), 1, []))

    attribute_table = QgsRasterAttributeTable()
    attribute_table.appendField("Value", Qgis.RasterAttributeTableFieldUsage.MinMax, QMetaType.Type.Int)
    attribute_table.appendField("Cover", Qgis.RasterAttributeTableFieldUsage.Name, QMetaType.Type.QString)
    attribute_table.appendRow([1, "forest"])
    thematic_raster = add_raster(tmp_path / "thematic.tif", second_codes, layer_name="codes")
    thematic_raster.dataProvider().setAttributeTable(1, attribute_table)

    parameters = area.parameters | {"PREDICTORS": [area.raster, paletted_raster, thematic_raster]} | extra_parameters
    run_algorithm("predict", **parameters, TREES=2, RUN=str(tmp_path / "run"))
    assert read_categorical_flags(tmp_path / "run") == [False, False, True, True]
