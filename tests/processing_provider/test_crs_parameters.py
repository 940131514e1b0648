"""CRS overrides, CRS parameters and the project's datum transformations."""

import numpy as np
import pytest
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsProcessingException,
    QgsRasterLayer,
    QgsVectorLayer,
)
from qgis_layers import (
    PREDICTOR_STACK,
    STATION_COUNT,
    STATION_LABELS,
    STATION_XY,
    add_to_project,
    count_samples,
    get_problem_feature_ids,
    run_check,
)
from rasters import GRID_ORIGIN, UTM_CRS, get_crs_wkt, write_raster
from samples import write_sample_csv, write_vector

CUSTOM_CRS = "+proj=tmerc +lon_0=14 +a=6378000 +b=6356000"  # It has no authority code.
CUSTOM_CRS_OFFSET = (70_000, 0)


def write_custom_crs_inputs(output_directory):
    """Write the survey in `CUSTOM_CRS`, and return {parameter key: value}."""
    origin = np.subtract(GRID_ORIGIN, CUSTOM_CRS_OFFSET)
    xy = STATION_XY - CUSTOM_CRS_OFFSET
    columns = {"rock": STATION_LABELS}
    raster = write_raster(output_directory / "custom.tif", PREDICTOR_STACK, origin=origin, crs=CUSTOM_CRS)
    stations = write_vector(output_directory / "custom.gpkg", xy.tolist(), columns, crs=CUSTOM_CRS)
    table = write_sample_csv(output_directory / "custom.txt", xy, columns)  # QGIS cannot open this file.
    (output_directory / "custom.prj").write_text(get_crs_wkt(CUSTOM_CRS))
    return {"PREDICTORS": [raster.path], "SAMPLES": stations.path, "MORE_SAMPLES": [table.path]}


@pytest.mark.parametrize(
    ("parameter_key", "expected_count"),
    [("PREDICTORS", STATION_COUNT), ("SAMPLES", STATION_COUNT), ("MORE_SAMPLES", 2 * STATION_COUNT)],
)
def test_project_transformation_applies_to_custom_crs(area, project, tmp_path, parameter_key, expected_count):
    transform_context = QgsCoordinateTransformContext()
    transform_context.addCoordinateOperation(
        QgsCoordinateReferenceSystem.fromProj(CUSTOM_CRS),
        QgsCoordinateReferenceSystem(UTM_CRS),
        "+proj=affine +xoff=70000",
    )
    project.setTransformContext(transform_context)
    parameters = {parameter_key: write_custom_crs_inputs(tmp_path)[parameter_key]}
    summary = run_check(area.raster, area.stations, REFERENCE_GRID=area.raster, **parameters)
    assert not summary["error"]
    assert not summary["problems"]
    assert count_samples(summary) == expected_count


def test_layer_crs_overrides_file_crs(project, tmp_path):
    raster_source = write_raster(tmp_path / "raster.tif", PREDICTOR_STACK[0], crs="EPSG:32601")
    station_source = write_vector(
        tmp_path / "stations.gpkg", STATION_XY.tolist(), {"rock": STATION_LABELS}, crs="EPSG:32620"
    )
    raster = add_to_project(QgsRasterLayer(raster_source.path, "raster"))
    stations = add_to_project(QgsVectorLayer(station_source.path, "stations"))
    for layer in (raster, stations):
        layer.setCrs(QgsCoordinateReferenceSystem(UTM_CRS))
    summary = run_check(raster, stations)
    assert get_problem_feature_ids(summary) == {}
    assert count_samples(summary) == STATION_COUNT


@pytest.mark.parametrize(
    "parameters",
    [
        pytest.param({"SAMPLES_CRS": "EPSG:432600"}, id="unknown_code"),
        pytest.param({"SAMPLES_CRS": "WGS 48"}, id="unknown_name"),
        pytest.param({"EXTENT": "1,2,3,4 [EPSG:432600]"}, id="unknown_code_in_extent"),
    ],
)
def test_invalid_crs_parameter_raises(area, project, parameters):
    project.setCrs(area.raster.crs())
    with pytest.raises(QgsProcessingException, match="is not a CRS"):
        run_check(area.raster, area.stations, **parameters)
