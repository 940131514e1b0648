"""The state of a QGIS vector layer reaches the engine."""

import zipfile
from pathlib import Path

import pytest
from qgis.core import (
    QgsField,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsVectorLayer,
    QgsVectorLayerJoinInfo,
)
from qgis.PyQt.QtCore import QMetaType
from qgis_layers import (
    STATION_CLASS_COUNTS,
    STATION_COUNT,
    STATION_LABELS,
    STATION_XY,
    add_memory_station_layer,
    add_to_project,
    count_samples,
    get_class_counts,
    get_problem_feature_ids,
    make_point_feature,
    run_algorithm,
    run_check,
)
from rasters import UTM_CRS
from samples import write_sample_csv, write_vector

CYRILLIC_CLASS_COUNTS = {"туфы": 18, "sand": 18}


@pytest.fixture
def edited_stations(area):
    """The stations with unsaved edits: one relabelled, one deleted, and one added outside the raster."""
    stations = area.stations
    stations.startEditing()
    stations.reload()  # Discards any pooled connection that opened while the file was switched to write-ahead logging.
    stations.changeAttributeValue(1, stations.fields().indexOf("rock"), "shale")
    stations.deleteFeature(2)
    stations.addFeature(make_point_feature(stations, (0, 0), None, "basalt"))
    yield stations
    stations.rollBack()


@pytest.fixture
def cp1251_shapefile_path(tmp_path):
    path = write_vector(tmp_path / "cyrillic.shp", STATION_XY.tolist(), {"rock": ["1111", "2222"] * 18}).path
    dbf_path = tmp_path / "cyrillic.dbf"
    dbf_path.write_bytes(dbf_path.read_bytes().replace(b"1111", "туфы".encode("cp1251")).replace(b"2222", b"sand"))
    (tmp_path / "cyrillic.cpg").write_text("1251")
    return path


@pytest.fixture
def csv_path(tmp_path):
    """A table of the stations, with fields that have the names of GeoPackage's default columns."""
    columns = {"rock": STATION_LABELS, "geom": STATION_LABELS, "fid": STATION_LABELS}
    return Path(write_sample_csv(tmp_path / "table.csv", STATION_XY, columns).path)


def test_unsaved_edits_are_read(area, edited_stations):
    assert get_class_counts(run_check(area.raster, edited_stations)) == {"basalt": 11, "granite": 11, "shale": 13}


def test_unsaved_feature_keeps_its_id(area, edited_stations):
    expected = {"outside": list(edited_stations.editBuffer().addedFeatures())}
    assert get_problem_feature_ids(run_check(area.raster, edited_stations)) == expected


@pytest.mark.parametrize("filename", ["damaged.gpkg", "damaged.shp", "damaged.geojson"])
def test_unreadable_file_of_project_layer_raises(area, tmp_path, filename):
    path = write_vector(tmp_path / filename, STATION_XY.tolist(), {"rock": STATION_LABELS}).path
    stations = add_to_project(QgsVectorLayer(str(path), "damaged"))
    assert stations.featureCount() == STATION_COUNT
    Path(path).write_bytes(b"")
    with pytest.raises(QgsProcessingException, match=f"only 0 of the {STATION_COUNT} features of “damaged”"):
        run_check(area.raster, stations)


def test_project_layer_with_missing_features_warns(area, tmp_path):
    path = write_vector(tmp_path / "shortened.shp", STATION_XY.tolist(), {"rock": STATION_LABELS}).path
    dbf_path = tmp_path / "shortened.dbf"
    dbf_path.write_bytes(dbf_path.read_bytes().replace(b" basalt", b"*basalt", 1))  # Marks one record as deleted.
    result = run_check(area.raster, add_to_project(QgsVectorLayer(str(path), "shortened")))
    assert f"only {STATION_COUNT - 1} of the {STATION_COUNT} features of “shortened”" in result["warnings"][0]


def test_shapefile_path_is_decoded_with_its_code_page(area, cp1251_shapefile_path):
    """QGIS disables GDAL's recoding for the whole process."""
    assert get_class_counts(run_check(area.raster, cp1251_shapefile_path)) == CYRILLIC_CLASS_COUNTS


def test_layer_encoding_is_applied(area, cp1251_shapefile_path):
    stations = add_to_project(QgsVectorLayer(cp1251_shapefile_path, "cyrillic"))
    stations.setProviderEncoding("UTF-8")
    stations.setProviderEncoding("windows-1251")
    assert get_class_counts(run_check(area.raster, stations)) == CYRILLIC_CLASS_COUNTS


def test_wrong_layer_encoding_warns(area, cp1251_shapefile_path):
    stations = add_to_project(QgsVectorLayer(cp1251_shapefile_path, "cyrillic"))
    stations.setProviderEncoding("UTF-8")
    assert "Set the encoding" in run_check(area.raster, stations)["warnings"][0]


def test_subset_filter_is_applied(area):
    area.stations.setSubsetString("rock != 'shale'")
    assert get_class_counts(run_check(area.raster, area.stations)) == {"basalt": 12, "granite": 12}


def test_selection_is_applied(area):
    area.stations.setSubsetString("rock != 'shale'")
    area.stations.selectByIds([1, 2, 4, 5, 7])
    selection = QgsProcessingFeatureSourceDefinition(area.stations.id(), selectedFeaturesOnly=True)
    assert get_class_counts(run_check(area.raster, selection)) == {"basalt": 3, "granite": 2}


def test_empty_selection_raises(area):
    selection = QgsProcessingFeatureSourceDefinition(area.stations.id(), selectedFeaturesOnly=True)
    with pytest.raises(QgsProcessingException, match="stations"):
        run_algorithm("predict", **area.parameters | {"SAMPLES": selection})


def test_joined_field_is_read(area):
    lookup_table = add_to_project(QgsVectorLayer("None?field=rock:string&field=kind:string", "units", "memory"))
    rows = [("basalt", "lava"), ("shale", "mud")]
    lookup_table.dataProvider().addFeatures([make_point_feature(lookup_table, (0, 0), *row) for row in rows])
    join = QgsVectorLayerJoinInfo()
    join.setJoinLayer(lookup_table)
    join.setJoinFieldName("rock")
    join.setTargetFieldName("rock")
    stations = add_memory_station_layer()
    stations.addJoin(join)
    assert get_class_counts(run_check(area.raster, stations, CLASS_FIELD="units_kind")) == {"lava": 12, "mud": 12}


def test_virtual_field_is_read(area):
    stations = add_memory_station_layer()
    stations.addExpressionField("left(rock, 2)", QgsField("prefix", QMetaType.Type.QString))
    assert get_class_counts(run_check(area.raster, stations, CLASS_FIELD="prefix")) == {"ba": 12, "gr": 12, "sh": 12}


def test_delimited_text_field_named_fid_is_read(area, csv_path):
    uri = f"{csv_path.as_uri()}?xField=x&yField=y&crs={UTM_CRS}"
    stations = add_to_project(QgsVectorLayer(uri, "table", "delimitedtext"))
    assert get_class_counts(run_check(area.raster, stations, CLASS_FIELD="fid")) == STATION_CLASS_COUNTS


def test_csv_path_with_title_row_and_decimal_commas_is_read(area, csv_path, tmp_path):
    german_path = tmp_path / "german.csv"
    german_path.write_text("Stations of 2020\n" + csv_path.read_text().replace(",", ";").replace(".", ","))
    assert get_class_counts(run_check(area.raster, str(german_path))) == STATION_CLASS_COUNTS


def test_csv_open_options_are_applied(area, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("\n".join(["p,q,rock", *(f"{x},{y},basalt" for x, y in STATION_XY)]))
    uri = f"{path}|option:X_POSSIBLE_NAMES=p|option:Y_POSSIBLE_NAMES=q"
    assert count_samples(run_check(area.raster, uri)) == STATION_COUNT


def test_geopackage_in_zip_is_read(area, tmp_path):
    with zipfile.ZipFile(tmp_path / "inputs.zip", "w") as archive:
        archive.write(tmp_path / "stations.gpkg", "stations.gpkg")
    assert count_samples(run_check(area.raster, f"/vsizip/{tmp_path}/inputs.zip/stations.gpkg")) == STATION_COUNT


@pytest.mark.parametrize(
    ("get_reference", "expected_message"),
    [
        pytest.param(QgsVectorLayer.id, "“traverses” is unavailable", id="layer_id"),
        pytest.param(QgsVectorLayer.source, r"missing\.gpkg", id="path"),
    ],
)
def test_invalid_additional_layer_raises(area, project, tmp_path, get_reference, expected_message):
    invalid_layer = project.addMapLayer(QgsVectorLayer(str(tmp_path / "missing.gpkg"), "traverses"))
    with pytest.raises(QgsProcessingException, match=expected_message):
        run_check(area.raster, area.stations, MORE_SAMPLES=[get_reference(invalid_layer)])
