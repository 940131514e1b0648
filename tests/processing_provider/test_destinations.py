"""The paths and formats of the algorithms' outputs."""

from pathlib import Path

import pytest
from qgis.core import QgsProcessingException, QgsVectorLayer
from qgis_layers import STATION_LABELS, STATION_XY, add_to_project, create_algorithm, run_algorithm
from samples import read_features, write_vector


@pytest.fixture
def run_directory(area, tmp_path):
    return run_algorithm("predict", **area.parameters, TREES=16, RUN=str(tmp_path / "run"))["RUN"]


def test_default_output_is_new_file_in_run_directory(run_directory):
    first_results = run_algorithm("polygons", RUN=run_directory)
    second_results = run_algorithm("polygons", RUN=run_directory, OUTPUT="TEMPORARY_OUTPUT")
    assert first_results["CONTACTS"] == f"{run_directory}/polygons.gpkg|layername=contacts"
    assert second_results["OUTPUT"] == f"{run_directory}/polygons-2.gpkg|layername=units"


def test_default_output_is_named_after_algorithm(run_directory):
    assert run_algorithm("next-stops", RUN=run_directory)["OUTPUT"] == f"{run_directory}/next-stops.gpkg"


@pytest.mark.parametrize(
    ("algorithm_name", "key", "expected"),
    [
        ("polygons", "OUTPUT", {"gpkg"}),
        ("disagreement", "OUTPUT", {"gpkg"}),
        ("next-stops", "OUTPUT", {"gpkg", "gpx"}),
        ("predict", "ENTROPY", {"tif"}),
    ],
)
def test_file_filter_lists_supported_formats(project, algorithm_name, key, expected):
    algorithm = create_algorithm(algorithm_name)
    file_filter = algorithm.parameterDefinition(key).createFileFilter()
    actual = {extension for extension in ("gpkg", "gpx", "shp", "tif", "img") if f"*.{extension}" in file_filter}
    assert actual == expected


@pytest.mark.parametrize(
    "uri_template",
    [
        pytest.param("ogr:dbname='{}' table=units (geom)", id="ogr_table"),
        pytest.param("{}|layername=units", id="sublayer"),
        pytest.param("memory:{}", id="memory"),
    ],
)
def test_table_destination_raises(project, tmp_path, uri_template):
    with pytest.raises(QgsProcessingException, match="plain file name"):
        run_algorithm("polygons", RUN=str(tmp_path), OUTPUT=uri_template.format(tmp_path / "field.gpkg"))
    assert not list(tmp_path.iterdir())


def test_output_path_of_sample_layer_raises(area, tmp_path):
    path = Path(write_vector(tmp_path / "samples.gpkg", STATION_XY.tolist(), {"rock": STATION_LABELS}).path)
    stations = add_to_project(QgsVectorLayer(str(path), "samples"))
    expected_fields = read_features(path)[0].keys()
    with pytest.raises(QgsProcessingException, match=r"samples\.gpkg"):
        run_algorithm("predict", **area.parameters | {"SAMPLES": stations}, RUN=str(tmp_path))
    assert read_features(path)[0].keys() == expected_fields
