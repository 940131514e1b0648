"""A project that the dock of release 2.0.0 saved, and the sheets of stored runs (tests/stored/README.md).

The plugin is loaded as QGIS loads it, and its widgets are found by their text, so no internal name is used.
"""

import csv
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from qgis import processing
from qgis.core import QgsApplication, QgsProject
from qgis.gui import QgsAdvancedDigitizingDockWidget
from qgis.PyQt import sip
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QAbstractButton, QAction, QDockWidget, QLabel
from released_project import (
    LATEST_RUN_PATH,
    NEXT_RUN_PATH,
    SHEET_RUN_NAMES,
    UPDATED_RUN_PATH,
    copy_project,
    read_dock_run,
    read_sheet,
    read_sheet_text,
)
from released_runs import assert_summaries_close, copy_run, flatten_summary, load_expected_result, read_raster

import exactforest
from exactforest import api

TIMEOUT_SECONDS = 60
STALE_STROKES_WARNING = "have changed"


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"The condition was still false after {TIMEOUT_SECONDS} s."
        QTest.qWait(20)


def find_button(dock, text):
    (button,) = (button for button in dock.findChildren(QAbstractButton) if button.text() == text)
    return button


def find_labels(dock, text):
    return [label.text() for label in dock.findChildren(QLabel) if label.isVisibleTo(dock) and text in label.text()]


def find_layers(result_key):
    """Return the project's layers that have this value of the custom property `exactforest/result`."""
    layers = QgsProject.instance().mapLayers().values()
    return [layer for layer in layers if layer.customProperty("exactforest/result") == result_key]


def get_displayed_prediction_path():
    (layer,) = set(find_layers("PREDICTION")) & set(QgsProject.instance().layerTreeRoot().checkedLayers())
    return Path(layer.source())


@contextmanager
def load_plugin(iface):
    digitizing_dock = QgsAdvancedDigitizingDockWidget(iface.mapCanvas())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(iface, "cadDockWidget", lambda: digitizing_dock)
        plugin = exactforest.classFactory(iface)
        plugin.initGui()
        try:
            yield
        finally:
            plugin.unload()
            wait_until(lambda: QgsApplication.taskManager().countActiveTasks() == 0)
            if dock := iface.mainWindow().findChild(QDockWidget, "ExactForestDock"):
                sip.delete(dock)
            for action in find_plugin_actions(iface):
                sip.delete(action)
            QgsProject.instance().clear()


def find_plugin_actions(iface):
    return [
        child for child in iface.mainWindow().children() if type(child) is QAction and child.text() == "Exact Forest"
    ]


@contextmanager
def open_project(iface, output_directory):
    """Yield the dock, with a copy of the stored project open and its strokes applied."""
    with load_plugin(iface):
        find_plugin_actions(iface)[0].trigger()
        dock = iface.mainWindow().findChild(QDockWidget, "ExactForestDock")
        assert QgsProject.instance().read(str(copy_project(output_directory)))
        # The layer reads a temporary raster once the strokes are applied.
        wait_until(lambda: not get_displayed_prediction_path().is_relative_to(output_directory))
        yield dock


def click_and_wait(dock, button_text, run_count):
    find_button(dock, button_text).click()
    wait_until(lambda: dock.run_list.count() == run_count and find_button(dock, button_text).isEnabled())


@pytest.fixture
def dock(qgis_iface, qgis_processing, tmp_path):
    with open_project(qgis_iface, tmp_path) as dock:
        yield dock


@pytest.fixture(scope="module")
def updated_run(qgis_iface, qgis_processing, tmp_path_factory):
    """The result of Update, with the map that was on screen before it as the raster "displayed"."""
    output_directory = tmp_path_factory.mktemp("update")
    with open_project(qgis_iface, output_directory) as dock:
        displayed = read_raster(get_displayed_prediction_path())
        click_and_wait(dock, "Update", run_count=4)
    result = read_dock_run(output_directory / UPDATED_RUN_PATH)
    result.rasters["displayed"] = displayed
    return result


@pytest.fixture(scope="module")
def make_sheet(qgis_iface, qgis_processing, tmp_path_factory):
    """A function that makes each run's sheet once, and returns the run's directory."""

    @cache
    def make_once(run_name):
        run_directory = copy_run(run_name, tmp_path_factory.mktemp(run_name))
        with load_plugin(qgis_iface):
            processing.run("exactforest:sheet", {"RUN": str(run_directory), "OUTPUT": str(run_directory / "sheet.pdf")})
        return run_directory

    return make_once


def test_dock_with_stored_project_displays_and_saves_strokes(dock, tmp_path):
    displayed = read_raster(get_displayed_prediction_path())
    assert (displayed != read_raster(tmp_path / LATEST_RUN_PATH / "prediction.tif")).any()
    click_and_wait(dock, "Save map", run_count=3)
    np.testing.assert_array_equal(read_raster(tmp_path / NEXT_RUN_PATH / "prediction.tif"), displayed)


def test_lock_tool_with_stored_project_upgrades_stroke_tables(dock):
    stroke_store = dock.edit_panel.stroke_store
    crs = dock.result_panel.prediction_layer.crs()
    strokes = stroke_store.read_strokes(crs)
    dock.edit_panel.toolbar.prepare_layers()
    assert len(find_layers("DRAWN/locked/Polygon")) == 1
    assert all("radius" in layer.fields().names() for layer in stroke_store.get_layers().values())
    assert stroke_store.read_strokes(crs) == strokes


def test_dock_with_stored_project_warns_only_after_fitted_stroke_is_deleted(dock):
    """The prediction layer stores a hash of each stroke that its run was fitted with."""
    assert find_labels(dock, STALE_STROKES_WARNING) == []
    (layer,) = find_layers("DRAWN/strokes/Point")
    layer.startEditing()
    layer.deleteFeatures(layer.allFeatureIds())
    wait_until(lambda: find_labels(dock, STALE_STROKES_WARNING))


def test_run_list_with_stored_project_follows_canvas_and_replaces_archive(dock, tmp_path):
    root = QgsProject.instance().layerTreeRoot()
    latest_layer_names = [node.name() for node in root.findGroup("Run 2 (unit)").findLayers()]
    assert len(find_layers("PREDICTION")) == 2
    assert dock.run_list.currentText() == "Run 2 (unit)"

    root.findGroup("Run 2 (unit)").setItemVisibilityChecked(False)
    root.findGroup("Earlier runs").setItemVisibilityChecked(True)
    wait_until(lambda: dock.run_list.currentText() == "Run 1 (unit)")
    assert dock.result_panel.run_directory == tmp_path / "runs" / "run-1"

    for run_name in ("Run 1 (unit)", "Run 2 (unit)"):
        dock.run_list.activated.emit(dock.run_list.findText(run_name))
        assert dock.run_list.currentText() == run_name
        assert len(find_layers("PREDICTION")) == 1
    assert root.findGroup("Earlier runs") is None
    assert [node.name() for node in root.findGroup("Run 2 (unit)").findLayers()] == latest_layer_names
    assert dock.result_panel.prediction_layer.customProperty("exactforest/strokes")


def test_update_with_stored_project_uses_stored_options(updated_run):
    """Options that a later release adds are ignored, and so are the runs' paths and the strokes, now no evidence."""
    settings = load_expected_result("project", "update_run").summary["settings"]
    del settings["previous"], settings["out"]
    for name in ("strokes", "contacts", "exclusions", "faults", "bedding"):
        settings[name] = [source for source in settings[name] if source["name"] != "strokes"]
        sources = updated_run.summary["settings"][name]
        sources[:] = [source for source in sources if source["name"] != "strokes"]
    expected = flatten_summary(settings)
    actual = flatten_summary(updated_run.summary["settings"])
    assert {key: actual.get(key) for key in expected} == expected


def test_update_with_stored_project_uses_stored_tables(updated_run):
    expected = load_expected_result("project", "update_run").summary
    assert updated_run.summary["predictor_names"] == expected["predictor_names"]
    for actual_row, expected_row in zip(
        *map(csv.DictReader, (updated_run.summary["classes"], expected["classes"])), strict=True
    ):
        assert all(actual_row[field] == expected_row[field] for field in expected_row.keys() - {"cells", "area_km2"})


def test_update_with_stored_project_keeps_displayed_map(updated_run):
    assert updated_run.summary["full_fit"] is False
    np.testing.assert_array_equal(updated_run.rasters["prediction"], updated_run.rasters["displayed"])


def test_live_on_moved_dock_run_finds_predictors(tmp_path):
    copy_project(tmp_path, replace_paths=False)
    run = api.open_run(tmp_path / LATEST_RUN_PATH)
    np.testing.assert_array_equal(run.live().prediction(), read_raster(run.prediction)[0])


def test_update_in_dock_drops_deselected_layer_and_keeps_removed_one(dock, tmp_path):
    """The exclusions are deselected in the form, whereas the layer of faults leaves the project."""
    project = QgsProject.instance()
    pickers = dock.form.evidence_panel.pickers
    project.removeMapLayer(pickers["FAULTS"].layer_combo.currentLayer())
    pickers["EXCLUSIONS"].layer_combo.setLayer(None)
    wait_until(find_button(dock, "Update").isEnabled)
    click_and_wait(dock, "Update", run_count=4)
    settings = api.open_run(tmp_path / UPDATED_RUN_PATH).record["settings"]
    assert [source["name"] for source in settings["faults"]] == ["faults", "strokes"]
    assert [source["name"] for source in settings["exclusions"]] == ["strokes"]


@pytest.mark.parametrize("run_name", SHEET_RUN_NAMES)
def test_sheet_of_stored_run_matches_release(make_sheet, run_name):
    expected = load_expected_result("project", f"sheet_{run_name}").summary
    actual = read_sheet(make_sheet(run_name)).summary
    # Today's sheet has more layers, fields and scores, and its stations and faults have no fields that it does not use.
    assert set(expected["percentages"]) <= set(actual["percentages"])
    for filename, layers in expected["layers"].items():
        for layer_name, columns in layers.items():
            actual_columns = actual["layers"][filename][layer_name]
            if filename in ("used_samples.gpkg", "used_faults.gpkg"):
                columns = {name: columns[name] for name in ("easting", "northing") if columns}
            assert_summaries_close({name: actual_columns[name] for name in columns}, columns)


@pytest.mark.parametrize(
    ("run_name", "expected_text"),
    [
        pytest.param("format-1", "Exact Forest 1.0.0", id="version"),
        pytest.param("published", "exact-published", id="method"),
        pytest.param("evidence", "Upper Shale", id="title"),
        pytest.param("evidence", "Cretaceous", id="age"),
        pytest.param("evidence", "Fissile, grey", id="description"),
        pytest.param("evidence", "old-map.geojson", id="source"),
    ],
)
def test_sheet_of_stored_run_prints_recorded_text(make_sheet, run_name, expected_text):
    assert expected_text in read_sheet_text(make_sheet(run_name))


def test_sheet_of_edited_run_with_cover_is_written(qgis_iface, qgis_processing, tmp_path):
    saved_run = api.open_run(copy_run("evidence", tmp_path)).live().save(tmp_path / "saved")
    with load_plugin(qgis_iface):
        processing.run("exactforest:sheet", {"RUN": str(saved_run.out), "OUTPUT": str(tmp_path / "sheet.pdf")})
    assert (tmp_path / "sheet.pdf").is_file()
