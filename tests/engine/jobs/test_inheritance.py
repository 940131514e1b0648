"""What an update inherits from the previous run."""

import os
import shutil
import sqlite3
import zipfile
from contextlib import closing

import numpy as np
import pytest
from inheritance_scene import (
    EVIDENCE_NAMES,
    Scene,
    count_features,
    format_box,
    format_line,
    format_vertices,
    read_class_names,
)
from released_runs import copy_run, get_predict_options, read_layers, read_raster

from exactforest import api


@pytest.fixture(scope="module")
def first_scene(tmp_path_factory):
    """A scene whose run has every kind of evidence, and whose evidence files have been deleted."""
    scene = Scene(tmp_path_factory.mktemp("inheritance"))
    options = {"class_table": scene.write_class_table(), "categorical": ["landform"], "samples_crs": "EPSG:32632"}
    for name in (*EVIDENCE_NAMES, "more_samples"):
        options |= scene.write_evidence(name)
    scene.predict("first", **options)
    shutil.rmtree(scene.evidence_directory)
    return scene


@pytest.fixture(scope="module")
def first_run(first_scene):
    return api.open_run(first_scene.directory / "first")


@pytest.fixture(scope="module")
def updated_run(first_scene, first_run):
    return first_scene.predict("updated", previous=first_run.out)


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path)


def test_update_after_deleting_inputs_repeats_map(first_run, updated_run):
    np.testing.assert_array_equal(read_raster(updated_run.probabilities), read_raster(first_run.probabilities))


def test_update_after_deleting_inputs_reuses_model_without_new_warnings(first_run, updated_run):
    assert not updated_run.record["update"]["full_fit"]
    assert set(updated_run.warnings) <= set(first_run.warnings)


@pytest.mark.parametrize("name", EVIDENCE_NAMES)
def test_update_keeps_features_with_their_sources(first_run, updated_run, name):
    assert read_layers(updated_run.samples)[name] == read_layers(first_run.samples)[name]


def test_update_drop_removes_layers_rules_and_dependent_options(first_scene, first_run):
    drop = ["contacts", "old-map", "class_table", "faults=faults-4.csv"]
    run = first_scene.predict("dropped", previous=first_run.out, drop=drop)
    assert count_features(run).keys() == {"exclusions", "strokes", "bedding"}
    assert run.record["settings"]["left_field"] == ""
    assert "only_on" not in run.record["evidence"]
    assert "order" not in run.classes.read_text("utf-8-sig")


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        pytest.param({"drop": ["fault"]}, "“Drop” cannot be “fault”", id="unknown_option"),
        pytest.param({"drop": ["faults=other.csv"]}, "no layer other.csv .* faults-4.csv", id="unknown_layer"),
        pytest.param({"drop": ["faults"], "previous": None}, "needs a “Previous run”", id="no_previous_run"),
        pytest.param({"method": "exact-published"}, "exact-published cannot use", id="method_without_evidence"),
    ],
)
def test_update_invalid_drop_raises(first_scene, first_run, tmp_path, options, expected_message):
    with pytest.raises(api.UserError, match=expected_message):
        first_scene.predict(tmp_path / "run", **{"previous": first_run.out} | options)
    assert not (tmp_path / "run").exists()


def test_update_damaged_copies_raises(first_scene, first_run, tmp_path):
    previous = shutil.copytree(first_run.out, tmp_path / "previous")
    (previous / "input_copies.zip").write_bytes(b"PK")
    with pytest.raises(api.UserError, match=r"input_copies\.zip is missing or damaged"):
        first_scene.predict(tmp_path / "run", previous=previous)


def test_update_class_table_without_rules_keeps_rules(first_scene, first_run, tmp_path):
    api.write_class_table(tmp_path / "colours.csv", [api.Entry("Shale", colour="#123456")])
    run = first_scene.predict(tmp_path / "run", previous=first_run.out, class_table=tmp_path / "colours.csv")
    assert run.record["evidence"]["only_on"] == first_run.record["evidence"]["only_on"]
    assert "#123456" in run.classes.read_text("utf-8-sig")


def write_faults(scene, name, rows):
    return scene.write_table(name, ["WKT"], [[format_line((row, 2), (row + 1, 20))] for row in rows])


@pytest.mark.parametrize(
    ("name", "rows", "expected_count"),
    [
        pytest.param("faults.csv", [3], 1, id="same_file_replaces"),
        pytest.param("other.csv", [15], 3, id="other_file_adds"),
        pytest.param("renamed.csv", [15, 9], 3, id="shared_feature_counts_once"),
    ],
)
def test_update_given_layer_is_merged(scene, name, rows, expected_count):
    run = scene.predict("first", faults=write_faults(scene, "faults.csv", [3, 9]))
    run = scene.predict("second", previous=run.out, faults=write_faults(scene, name, rows))
    assert count_features(run) == {"faults": expected_count}


def test_update_reordered_rows_is_no_change(scene):
    polygons = [[format_box(0, 0, 24, 9), "Basalt"], [format_box(0, 9, 24, 24), "Shale"]]
    options = {"polygon_fields": ["unit"]}
    runs = []
    for step in (1, -1):
        options["old_map"] = options["polygon_layers"] = scene.write_table("map.csv", ["WKT", "unit"], polygons[::step])
        options["faults"] = options["distance_to"] = write_faults(scene, "faults.csv", [3, 9][::step])
        heading, *rows = scene.write_samples().read_text().splitlines()
        samples = scene.directory / "reordered.csv"
        samples.write_text("\n".join([heading, *rows[::step]]))
        runs.append(scene.predict(f"run{step}", **options, samples=samples, previous=runs[0].out if runs else None))
    assert not runs[1].record["update"]["full_fit"]
    np.testing.assert_array_equal(read_raster(runs[1].probabilities), read_raster(runs[0].probabilities))


def test_update_same_relative_path_in_other_directory_adds_layer(scene, monkeypatch):
    previous = None
    for day, row in (("monday", 3), ("tuesday", 9)):
        (scene.directory / day).mkdir()
        monkeypatch.chdir(scene.directory / day)
        shutil.move(write_faults(scene, "faults.csv", [row]), "faults.csv")
        run = scene.predict(f"{day}-run", faults="faults.csv", previous=previous)
        previous = run.out
    assert count_features(run) == {"faults": 2}


def test_update_in_place_keeps_strokes_under_other_field_names(scene):
    options = scene.write_evidence("contacts") | scene.write_evidence("exclusions")
    options |= scene.write_evidence("bedding") | scene.write_evidence("faults")
    live_map = scene.predict("first", **options).live()
    live_map.paint(format_box(1, 1, 4, 4), "Shale")
    live_map.contact(format_line((20.3, 2), (20.6, 8)), "Granite", "Shale")
    live_map.exclude(format_box(10, 10, 13, 13), "Basalt")
    live_map.fault(format_line((0, 12), (24, 13)))
    live_map.bedding(f"POINT ({format_vertices((12, 12))})", 50, 200)
    live_map.update([*live_map.strokes, api.Stroke("typo", "paint", format_box(5, 5, 7, 7), "Shael")])
    run = live_map.save(scene.directory / "saved")
    for _ in range(2):
        run = scene.predict("saved", previous=run.out, overwrite=True)
    assert count_features(run) == {"contacts": 2, "exclusions": 2, "strokes": 1, "faults": 2, "bedding": 2}
    with closing(sqlite3.connect(run.samples)) as connection:
        assert connection.execute("SELECT left_class FROM contacts").fetchall() == [("Granite",), ("Granite",)]
        assert connection.execute("SELECT status FROM faults").fetchall() == [("used",), ("used",)]
        # A left-hand strike of 40° with a declination of 12°, and the drawn azimuth. Grid north differs by 0.9°.
        azimuths = [azimuth for (azimuth,) in connection.execute("SELECT dip_direction FROM bedding")]
        assert azimuths == pytest.approx([322.9, 200.9], abs=0.1)
        assert connection.execute("SELECT class FROM drawn_others").fetchall() == [("Shael",)]


@pytest.mark.parametrize(
    ("cuts", "expected_count"),
    [pytest.param({"quantile_classes": 5}, 5, id="quantiles"), pytest.param({"breaks": [20]}, 2, id="breaks")],
)
def test_update_changed_cuts_replace_classes(scene, cuts, expected_count):
    run = scene.predict("run", class_field="grade", quantile_classes=3)
    run = scene.predict("run", class_field="grade", previous=run.out, overwrite=True, **cuts)
    assert len(run.class_names) == expected_count


def test_update_grouped_quantile_classes_keep_breaks(scene):
    names = scene.predict("plain", 30, class_field="grade", quantile_classes=3).class_names
    api.write_class_table(scene.directory / "table.csv", map(api.Entry, names, ["Low", "Low", "High"]))
    options = {"class_field": "grade", "quantile_classes": 3, "class_table": scene.directory / "table.csv"}
    run = scene.predict("first", 30, **options)
    assert scene.predict("second", class_field="grade", previous=run.out).class_names == run.class_names


def test_update_plain_path_inherits_nodata_ranges(scene):
    predictors = [api.RasterSource(str(scene.predictors[0]), nodata=((1, 400, 9000),)), *scene.predictors[1:]]
    run = scene.predict("second", previous=scene.predict("first", predictors=predictors).out)
    np.testing.assert_array_equal(read_class_names(run) == "", scene.elevation >= 400)


def test_update_missing_mask_raises(scene):
    mask = scene.write_table("mask.csv", ["WKT"], [[format_box(0, 0, 24, 20)]])
    run = scene.predict("first", mask=mask)
    mask.unlink()
    with pytest.raises(api.UserError, match=r"mask\.csv under “Mask”.* enter mask under “Drop”"):
        scene.predict("second", previous=run.out)


def test_live_predictors_in_other_crs_raises(scene):
    run = scene.predict("first")
    scene.write_predictors(scene.directory, epsg=32633)
    with pytest.raises(api.UserError, match="predictors have changed"):
        run.live()


def test_run_with_password_in_layer_path_stores_no_password(scene):
    faults = write_faults(scene, "faults.csv", [3])
    source = api.VectorSource(str(faults), name="faults", origin="PG:dbname=survey password=hunter22")
    run = scene.predict("second", previous=scene.predict("first", faults=source).out)
    with zipfile.ZipFile(run.out / "input_copies.zip") as archive:
        contents = [*map(archive.read, archive.namelist()), *(path.read_bytes() for path in run.out.iterdir())]
    assert count_features(run) == {"faults": 1}
    assert not any(b"hunter22" in content for content in contents)


@pytest.mark.parametrize("has_originals", [True, False])
def test_update_of_format_2_inherits_evidence(tmp_path, has_originals):
    previous = copy_run("evidence", tmp_path)
    options = get_predict_options("evidence", tmp_path / "inputs")
    if not has_originals:
        for name in EVIDENCE_NAMES:
            os.remove(options[name] if name == "old_map" else options[name][0])
    required_options = {name: options[name] for name in ("predictors", "samples", "class_field", "threads")}
    run = api.predict(**required_options, previous=previous, drop=["beneath_cover"], out=tmp_path / "run")
    expected = api.open_run(previous).record["evidence"]
    assert all(run.record["evidence"][name] == expected[name] for name in (*EVIDENCE_NAMES, "only_on"))
    assert "without a potential field" in run.warnings[-1]  # This reason for a full fit is checked after the evidence.
