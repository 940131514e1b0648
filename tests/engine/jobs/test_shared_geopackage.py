"""Output to a GeoPackage that also holds the user's layers, or that another program has open."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from field_area import GRID_SHAPE, SyntheticSurvey, run_task_with_log
from file_limits import limit_file_size, requires_resource_limits
from osgeo import gdal
from samples import read_features, write_vector

from exactforest import api

JOURNAL_MODES = ["DELETE", "WAL"]

# Deletes stations in write-ahead-log mode and prints an empty line. After a line of input, prints two row counts.
WAL_WRITER_SCRIPT = """
import sqlite3, sys
connection = sqlite3.connect(sys.argv[1], isolation_level=None)
connection.executescript("PRAGMA journal_mode=WAL; DELETE FROM stations WHERE fid > 50")
print(flush=True)
input()
for table in ("stations", "stops"):
    print(connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0])
"""


def execute_sql(path, statement):
    """Execute and commit `statement` in the database at `path`, and return its rows."""
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def read_layer_names(path):
    return {name for (name,) in execute_sql(path, "SELECT table_name FROM gpkg_contents")} - {"layer_styles"}


def dump_database(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def write_user_geopackage(survey, directory):
    """Write a GeoPackage with the layers "stations" (60 points) and "old", and a style file beside it."""
    path = directory / "field.gpkg"
    write_vector(path, survey.xy[:60], {"class": survey.sample_labels[:60]}, layer_name="stations")
    write_vector(path, [survey.make_box_wkt(0, 0, *GRID_SHAPE)], {"class": ["Granite"]}, layer_name="old")
    path.with_suffix(".qml").write_text("user style")
    return path


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return SyntheticSurvey(tmp_path_factory.mktemp("survey"))


@pytest.fixture(scope="module")
def run_directory(survey):
    run_directory, _ = survey.predict("run", slice(60), trees=8)
    return run_directory


@pytest.fixture
def geopackage(survey, tmp_path):
    return write_user_geopackage(survey, tmp_path)


@pytest.fixture(scope="module")
def overwritten_geopackage(survey, run_directory, tmp_path_factory):
    """The user's GeoPackage after `polygons`, `next_stops`, a new default style and a second `polygons`."""
    path = write_user_geopackage(survey, tmp_path_factory.mktemp("overwritten"))
    api.polygons(run=run_directory, out=path)
    api.next_stops(run=run_directory, out=path)
    execute_sql(path, "INSERT INTO layer_styles (f_table_name, styleName, useAsDefault) VALUES ('units', 'custom', 1)")
    api.polygons(run=run_directory, min_area=9000, out=path, overwrite=True)
    return path


def test_existing_output_layer_without_overwrite_raises(run_directory, overwritten_geopackage):
    with pytest.raises(api.UserError, match="--overwrite"):
        api.polygons(run=run_directory, out=overwritten_geopackage)


def test_overwrite_keeps_other_layers(overwritten_geopackage, geopackage):
    assert read_layer_names(overwritten_geopackage) == {"stations", "old", "units", "contacts", "stops"}
    statement = "SELECT * FROM stations"
    assert execute_sql(overwritten_geopackage, statement) == execute_sql(geopackage, statement)


def test_overwritten_layers_match_new_file(run_directory, overwritten_geopackage, tmp_path):
    new_path = tmp_path / "new.gpkg"
    api.polygons(run=run_directory, min_area=9000, out=new_path, overwrite=True)
    for table in ("units", "contacts", "rtree_units_geom"):
        statement = f"SELECT * FROM {table}"
        assert execute_sql(overwritten_geopackage, statement) == execute_sql(new_path, statement)


def test_overwrite_keeps_user_style_as_non_default(overwritten_geopackage):
    actual = execute_sql(overwritten_geopackage, "SELECT styleName, useAsDefault FROM layer_styles ORDER BY styleName")
    assert actual == [("contacts", 1), ("custom", 0), ("stops", 1), ("units", 1)]


def test_overwrite_keeps_style_file(overwritten_geopackage):
    assert overwritten_geopackage.with_suffix(".qml").read_text() == "user style"


def test_overwrite_keeps_raster_layer(run_directory, tmp_path):
    path = tmp_path / "entropy.gpkg"
    with gdal.ExceptionMgr():
        gdal.Translate(str(path), str(run_directory / "entropy.tif"), unscale=False, noData="none").Close()
    api.polygons(run=run_directory, out=path, overwrite=True)
    assert read_layer_names(path) == {"entropy", "units", "contacts"}


def test_qgis_edit_session_survives_output(run_directory, geopackage, qgis_app):
    from qgis.core import QgsVectorLayer

    stations = QgsVectorLayer(f"{geopackage}|layername=stations")
    assert stations.startEditing()
    assert stations.deleteFeature(1)
    assert stations.commitChanges(stopEditing=False)
    assert stations.deleteFeature(2)

    api.polygons(run=run_directory, out=geopackage)
    assert stations.commitChanges()
    units = QgsVectorLayer(f"{geopackage}|layername=units")
    assert units.renderer().type() == "categorizedSymbol"

    api.polygons(run=run_directory, min_area=1e9, out=geopackage, overwrite=True)  # While QGIS has the layer open.
    assert len(read_features(geopackage, "stations")) == 58
    assert execute_sql(geopackage, "PRAGMA integrity_check") == [("ok",)]


def test_other_process_in_wal_mode_keeps_edits_and_sees_output(run_directory, geopackage):
    argv = [sys.executable, "-c", WAL_WRITER_SCRIPT, geopackage]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        api.next_stops(run=run_directory, count=7, out=geopackage)
        stdout, _ = process.communicate("\n")
    assert stdout.split() == ["50", "7"]
    assert len(read_features(geopackage, "stations")) == 50


@pytest.mark.parametrize("layer_name", ["units", "Contacts"])
def test_user_layer_with_output_name_raises(survey, run_directory, geopackage, layer_name):
    write_vector(geopackage, [survey.make_box_wkt(0, 0, 9, 9)], {"class": ["Granite"]}, layer_name=layer_name)
    expected = geopackage.read_bytes()
    with pytest.raises(api.UserError, match=f"layer {layer_name} that this task did not write"):
        api.polygons(run=run_directory, out=geopackage, overwrite=True)
    assert geopackage.read_bytes() == expected


@pytest.mark.parametrize("journal_mode", JOURNAL_MODES)
def test_sql_error_during_overwrite_rolls_back(run_directory, geopackage, journal_mode):
    api.polygons(run=run_directory, out=geopackage)
    execute_sql(
        geopackage, "CREATE TRIGGER guard BEFORE INSERT ON layer_styles BEGIN SELECT RAISE(ABORT, 'read only'); END"
    )
    execute_sql(geopackage, f"PRAGMA journal_mode = {journal_mode}")
    expected = dump_database(geopackage)
    with pytest.raises(api.UserError, match="read only"):
        api.polygons(run=run_directory, min_area=9000, out=geopackage, overwrite=True)
    assert dump_database(geopackage) == expected


def write_disagreement(run_directory, geopackage, input_layer_name):
    old_map = f"{geopackage}|layername={input_layer_name}"
    api.disagreement(
        run=run_directory, old_map=old_map, old_field="class", min_probability=0, out=geopackage, overwrite=True
    )


def test_output_can_share_file_with_input(run_directory, geopackage):
    write_disagreement(run_directory, geopackage, input_layer_name="old")
    assert read_layer_names(geopackage) == {"stations", "old", "disagreement"}


def test_output_layer_as_input_raises(run_directory, geopackage):
    write_disagreement(run_directory, geopackage, input_layer_name="old")
    with pytest.raises(api.UserError, match="is an input"):
        write_disagreement(run_directory, geopackage, input_layer_name="disagreement")


def test_overwritten_run_keeps_user_layer_in_samples_file(survey, tmp_path):
    run_directory = tmp_path / "run"
    samples_path = run_directory / "samples.gpkg"
    outcrops = write_vector(tmp_path / "outcrops.gpkg", [survey.make_box_wkt(0, 0, 3, 3)], {"class": ["Granite"]})
    survey.predict(run_directory, slice(40), method="cart", more_samples=outcrops)
    write_vector(samples_path, survey.xy[:2], {"note": ["a", "b"]}, layer_name="notes")

    survey.predict(run_directory, slice(50), method="cart", overwrite=True)

    assert read_layer_names(samples_path) == {"samples", "training_cells", "notes"}
    assert len(read_features(samples_path, "samples")) == 50
    assert api.polygons(run=run_directory, out=tmp_path / "map.gpkg").out.exists()


def test_classify_table_over_user_geopackage_raises(geopackage, tmp_path):
    shutil.copy(geopackage, tmp_path / "units.gpkg")
    with pytest.raises(api.UserError, match="not part of a run"):
        api.classify_table(known=geopackage, class_field="class", fields=["a"], out=tmp_path, overwrite=True)


@requires_resource_limits
@pytest.mark.parametrize("journal_mode", JOURNAL_MODES)
@pytest.mark.parametrize(
    ("task_name", "options", "file_name", "layer_name", "step_bytes"),
    [
        pytest.param("polygons", {"min_area": 0}, "field.gpkg", "units", 6000, id="existing_geopackage"),
        pytest.param("polygons", {"min_area": 0}, "new.gpkg", "units", 6000, id="new_geopackage"),
        pytest.param("next-stops", {}, "new.gpx", "waypoints", 500, id="new_gpx"),
    ],
)
def test_full_disk_at_any_offset_changes_nothing(
    run_directory, geopackage, journal_mode, task_name, options, file_name, layer_name, step_bytes
):
    output_path = geopackage.with_name(file_name)
    api.polygons(run=run_directory, min_area=1e9, out=geopackage)
    # With this padding, some limits are enough for the staged file but not for the user's file.
    execute_sql(geopackage, "CREATE TABLE photos AS SELECT zeroblob(200000)")
    execute_sql(geopackage, f"PRAGMA journal_mode = {journal_mode}")
    expected_dump = dump_database(geopackage)
    expected_paths = set(geopackage.parent.iterdir())

    for max_bytes in range(0, 10**6, step_bytes):
        try:
            with limit_file_size(max_bytes):
                run_task_with_log(task_name, run=run_directory, out=output_path, overwrite=True, **options)
        except api.UserError as error:
            assert "Cannot write" in str(error)
        else:
            break
        assert dump_database(geopackage) == expected_dump
        assert set(geopackage.parent.iterdir()) == expected_paths

    assert max_bytes > 0
    assert len(read_features(output_path, layer_name)) > 5
