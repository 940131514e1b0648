"""Scenarios for the drawing tools, which test_desktop.py runs inside the QGIS desktop."""

import json
from pathlib import Path

import numpy as np
import qgis.utils
from desktop_runner import PLUGIN_NAME, make_delay_condition, simulate_crash
from dock_steps import (
    click_button,
    click_on_map,
    get_project_path,
    get_station_layer,
    open_example_project,
    project,
    run_example,
    wait_until_idle,
)
from drawing_steps import (
    CONTACT_NORTH,
    draw_bedding,
    draw_contact,
    draw_exclusion,
    draw_fault,
    draw_stroke,
    export_polygons,
    find_displayed_layer,
    find_other_unit,
    get_displayed_unit,
    get_layer_directory,
    make_square,
    paint_point,
    read_displayed_raster,
    read_edit_state,
    relabel_station,
    select_geometry_type,
    select_tool,
    to_map_point,
    to_position,
)
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QAction
from qgis.utils import iface
from sheet_scenarios import open_sheet_dialog

# Positions as defined in drawing_steps.py.
PAINT_POSITION = (3, 9)
EXCLUSION_POSITION = (8.5, 9.5)
LINE_CENTRE = (12, 2)
LINE_VERTICES = [(11.5, 2), (12.5, 2)]
SQUARE_CENTRE = (13.5, 10.5)
SQUARE_VERTICES = make_square(SQUARE_CENTRE, side_length=1)
HALF_CELL_KM = 0.025

EDIT_STATE_PATH = Path("state.json")


def scenario_paint_tool_click_makes_certain_local_change():
    dock = yield from open_example_project()
    initial_prediction = read_displayed_raster("Prediction")
    unit = yield from paint_point(dock, PAINT_POSITION)

    point = to_map_point(PAINT_POSITION)
    assert find_displayed_layer("Entropy").dataProvider().sample(point, 1) == (0, True)
    bars = dock.result_panel.identify_tool.get_probability_bars(point)
    assert [(bar.probability, bar.name) for bar in bars] == [(1, unit)]
    assert "changed" in dock.edit_panel.status_label.text()
    assert dock.edit_panel.preview.rubber_band.numberOfVertices() > 0
    distant_cells = np.s_[:, 200:]
    np.testing.assert_array_equal(read_displayed_raster("Prediction")[distant_cells], initial_prediction[distant_cells])


def scenario_qgis_undo_and_redo_after_paint_restore_map():
    dock = yield from open_example_project()
    initial_prediction = read_displayed_raster("Prediction")
    yield from paint_point(dock, PAINT_POSITION)
    painted_prediction = read_displayed_raster("Prediction")

    for action_name, expected in (("mActionUndo", initial_prediction), ("mActionRedo", painted_prediction)):
        iface.mainWindow().findChild(QAction, action_name).trigger()
        yield from wait_until_idle(dock)
        np.testing.assert_array_equal(read_displayed_raster("Prediction"), expected)


def scenario_paint_tool_unit_from_legend_paints_line():
    dock = yield from open_example_project()
    toolbar = dock.edit_panel.toolbar
    tree_view = iface.layerTreeView()
    select_tool(dock, "strokes")
    yield make_delay_condition(0.2)

    layer_node = project.layerTreeRoot().findLayer(find_displayed_layer("Prediction"))
    _band_node, *class_nodes = tree_view.layerTreeModel().layerLegendNodes(layer_node)
    nodes_by_unit = {node.data(Qt.ItemDataRole.DisplayRole): node for node in class_nodes}
    current_units = (toolbar.unit_combo.currentText(), get_displayed_unit(LINE_CENTRE))
    unit = next(unit for unit in nodes_by_unit if unit not in current_units)
    node_rectangle = tree_view.visualRect(tree_view.legendNode2index(nodes_by_unit[unit]))
    QTest.mouseClick(tree_view.viewport(), Qt.MouseButton.LeftButton, pos=node_rectangle.center())
    assert toolbar.unit_combo.currentText() == unit
    assert toolbar.tool_buttons["strokes"].isChecked()

    select_geometry_type(dock, "LineString")
    yield from draw_stroke(dock, LINE_VERTICES)
    assert get_displayed_unit(LINE_CENTRE) == unit


def scenario_paint_tool_unit_from_map_paints_polygon():
    dock = yield from open_example_project()
    toolbar = dock.edit_panel.toolbar
    pick_position = (8, 6)
    unit = get_displayed_unit(pick_position)
    assert unit != get_displayed_unit(SQUARE_CENTRE)

    select_tool(dock, "strokes", unit=find_other_unit(dock, pick_position))
    click_button(toolbar.pick_button)
    click_on_map(to_map_point(pick_position))
    assert toolbar.unit_combo.currentText() == unit

    select_geometry_type(dock, "Polygon")
    yield from draw_stroke(dock, SQUARE_VERTICES)
    assert get_displayed_unit(SQUARE_CENTRE) == unit


def scenario_contact_tool_swap_exchanges_proposed_units():
    dock = yield from open_example_project()
    toolbar = dock.edit_panel.toolbar
    contact_east = yield from draw_contact(dock)
    left_position = (contact_east - HALF_CELL_KM, CONTACT_NORTH)
    right_position = (contact_east + HALF_CELL_KM, CONTACT_NORTH)
    left_unit = toolbar.left_unit_combo.currentText()
    right_unit = toolbar.right_unit_combo.currentText()
    assert "" not in (left_unit, right_unit)
    assert left_unit != right_unit

    click_button(toolbar.swap_button)
    yield from wait_until_idle(dock)
    assert get_displayed_unit(left_position) == right_unit
    assert get_displayed_unit(right_position) == left_unit

    click_button(toolbar.undo_button)
    yield from wait_until_idle(dock)
    assert get_displayed_unit(left_position) == left_unit
    assert get_displayed_unit(right_position) == right_unit


def scenario_exclusion_tool_polygon_removes_unit():
    dock = yield from open_example_project()
    excluded_unit = yield from draw_exclusion(dock, EXCLUSION_POSITION)
    assert get_displayed_unit(EXCLUSION_POSITION) != excluded_unit


def scenario_paint_tool_rapid_clicks_are_applied_and_undone():
    click_count = 12
    dock = yield from open_example_project()
    yield from draw_fault(dock)
    initial_state = read_edit_state(dock)

    select_tool(dock, "strokes", "Point")
    for click_index in range(click_count):
        click_on_map(to_map_point((2 + click_index, 5)))
        yield make_delay_condition(0)
    yield from wait_until_idle(dock)
    painted_state = read_edit_state(dock)
    assert len(painted_state["strokes"]) == 1 + click_count
    assert painted_state["raster_hashes"] != initial_state["raster_hashes"]

    for _ in range(click_count):
        click_button(dock.edit_panel.toolbar.undo_button)
    yield from wait_until_idle(dock)
    assert read_edit_state(dock) == initial_state


def scenario_preview_relabelled_station_shows_new_unit():
    dock = yield from open_example_project()
    position, unit = yield from relabel_station(dock, feature_id=1)
    assert get_displayed_unit(position) == unit, dock.edit_panel.message_list.get_messages()


def scenario_update_after_edits_applies_them_and_rebuilds_polygons():
    dock = yield from open_example_project()
    result_panel = dock.result_panel
    painted_unit = yield from paint_point(dock, PAINT_POSITION)
    yield from draw_contact(dock)
    yield from draw_fault(dock)
    yield from draw_exclusion(dock, EXCLUSION_POSITION)
    yield from draw_bedding(dock)
    yield from export_polygons(dock)
    station_position, station_unit = yield from relabel_station(dock, feature_id=1)
    get_station_layer(dock).translateFeature(2, 300, 300)
    previous_directory = result_panel.run_directory

    assert dock.run_button.text() == "Update"
    click_button(dock.run_button)
    yield from wait_until_idle(dock)
    assert {"strokes", "contacts", "faults", "exclusions", "bedding"} <= result_panel.run_metadata["evidence"].keys()
    assert get_displayed_unit(PAINT_POSITION) == painted_unit
    assert get_displayed_unit(station_position) == station_unit
    assert "of 1 new" in result_panel.blind_test_label.text()
    assert result_panel.run_directory != previous_directory
    assert get_layer_directory("Prediction") == result_panel.run_directory
    assert get_layer_directory("Geological map") == result_panel.run_directory


def scenario_paint_tool_radius_is_outlined_and_limits_change():
    dock = yield from open_example_project()
    toolbar = dock.edit_panel.toolbar
    initial_prediction = read_displayed_raster("Prediction")
    select_tool(dock, "strokes", "Point")
    assert toolbar.stroke_options.radius_spin_box.value() == round(dock.edit_panel.worker.live_map.reach)

    toolbar.stroke_options.radius_spin_box.setValue(700)
    iface.mapCanvas().xyCoordinates.emit(to_map_point(PAINT_POSITION))
    assert round(toolbar.radius_outline.asGeometry().boundingBox().width()) == 1400

    toolbar.stroke_options.radius_spin_box.setValue(0)
    toolbar.stroke_options.note_edit.setText("Float")
    yield from paint_point(dock, PAINT_POSITION)
    assert np.count_nonzero(read_displayed_raster("Prediction") != initial_prediction) == 1
    (stroke,) = dock.edit_panel.worker.live_map.strokes
    assert (stroke.radius, stroke.observed, stroke.note) == (0, False, "Float")


def scenario_lock_tool_keeps_ground_through_update():
    dock = yield from open_example_project()
    station_position = to_position(get_station_layer(dock).getFeature(1).geometry().asPoint())
    locked_unit = get_displayed_unit(station_position)
    yield from paint_point(dock, PAINT_POSITION)
    select_tool(dock, "locked")
    yield from draw_stroke(dock, make_square(station_position, side_length=0.8))
    yield from relabel_station(dock, feature_id=1)
    assert get_displayed_unit(station_position) == locked_unit

    click_button(dock.run_button)
    yield from wait_until_idle(dock)
    assert get_displayed_unit(station_position) == locked_unit
    assert dock.result_panel.run_metadata["samples"]["locked"] == 1
    assert dock.result_panel.run_metadata["evidence"]["strokes"] == {"binding": 1}
    assert not dock.edit_panel.worker.is_modified


def scenario_stops_and_sheet_after_edit_use_saved_run():
    dock = yield from open_example_project()
    initial_directory = dock.result_panel.run_directory
    yield from paint_point(dock, PAINT_POSITION)
    click_button(dock.export_buttons["stops"])
    yield from wait_until_idle(dock)
    assert find_displayed_layer("Next stops").featureCount() == 20
    assert dock.result_panel.run_directory != initial_directory
    assert get_layer_directory("Next stops") == dock.result_panel.run_directory

    yield from draw_fault(dock)
    dialog = yield from open_sheet_dialog(dock)
    dialog.accept()
    yield lambda: dock.job_runner.job is None
    assert (dock.result_panel.run_directory / "sheet.pdf").is_file()


def scenario_journal_after_rollback_is_deleted():
    dock = yield from open_example_project()
    yield from draw_fault(dock)
    journal_path = Path("map-strokes.unsaved.json")
    assert journal_path.exists()

    for layer in dock.edit_panel.stroke_store.get_layers().values():
        layer.rollBack()
    assert not journal_path.exists()


def scenario_delete_run_on_edited_run_keeps_original():
    dock = yield from open_example_project()
    original_directory = dock.result_panel.run_directory
    yield from paint_point(dock, PAINT_POSITION)
    yield from export_polygons(dock)
    edited_directory = dock.result_panel.run_directory
    (Path.home() / ".local" / "share").mkdir(parents=True, exist_ok=True)  # Qt creates the trash directory here.

    assert dock.result_panel.delete_run()
    assert not edited_directory.exists()
    assert original_directory.exists()
    assert dock.result_panel.run_directory == original_directory


def draw_strokes_and_crash():
    """Draw strokes of every kind: some before the project has a file, and some that only the journal contains."""
    dock = yield from run_example()
    run_file_contents = {path: path.read_bytes() for path in dock.result_panel.run_directory.iterdir()}
    yield from paint_point(dock, PAINT_POSITION)
    select_tool(dock, "strokes", "LineString")
    yield from draw_stroke(dock, LINE_VERTICES)
    select_tool(dock, "strokes", "Polygon")
    yield from draw_stroke(dock, SQUARE_VERTICES)
    yield from draw_contact(dock)

    # Save As does the same. In QGIS 3.40, `write(path)` does not emit `fileNameChanged`.
    project.setFileName(get_project_path())
    assert project.write()
    yield from draw_fault(dock)
    yield from draw_exclusion(dock, EXCLUSION_POSITION)
    yield from draw_bedding(dock)
    yield from paint_point(dock, (5, 5))
    click_button(dock.edit_panel.toolbar.undo_button)
    yield from wait_until_idle(dock)

    edit_state = read_edit_state(dock)
    expected_kinds = ["paint", "paint", "paint", "contact", "fault", "exclude", "bedding"]
    assert [stroke["kind"] for stroke in edit_state["strokes"]] == expected_kinds
    assert all(path.read_bytes() == content for path, content in run_file_contents.items())
    assert dock.edit_panel.stroke_store.path == Path("map-strokes.gpkg").absolute()
    EDIT_STATE_PATH.write_text(json.dumps(edit_state))
    simulate_crash()


def recover_strokes_after_crash():
    """Open the project that `draw_strokes_and_crash` left, which must open the dock by itself."""
    assert iface.addProject(get_project_path())
    dock = qgis.utils.plugins[PLUGIN_NAME].dock
    yield from wait_until_idle(dock)
    expected_state = json.loads(EDIT_STATE_PATH.read_text())
    initial_directory = dock.result_panel.run_directory
    assert read_edit_state(dock) == expected_state
    assert dock.edit_panel.stroke_store.path.parent == Path.cwd()

    yield from export_polygons(dock)
    assert dock.result_panel.run_directory != initial_directory
    assert get_layer_directory("Prediction") == dock.result_panel.run_directory
    assert read_edit_state(dock) == expected_state
