"""Scenarios for the dock's inputs, runs and results, which test_desktop.py runs inside the QGIS desktop."""

import csv
import json
import os
import shutil
import time
from pathlib import Path

import qgis.utils
from desktop_runner import PLUGIN_NAME, find_dock_widget, is_task_manager_idle, make_delay_condition, save_screenshot
from dock_steps import (
    assert_no_messages,
    click_button,
    click_on_map,
    get_project_path,
    get_station_layer,
    load_example,
    open_dock,
    open_example_project,
    project,
    set_station_unit,
    wait_for_input_check,
    wait_until_idle,
)
from qgis.core import QgsApplication, QgsField, QgsPointXY, QgsVectorLayer
from qgis.PyQt.QtCore import QMetaType, Qt
from qgis.PyQt.QtWidgets import QLabel, QLineEdit, QToolButton
from qgis.utils import iface

GRID_MESSAGE = "The map will have 320 × 240 cells of 50 m."
CUSTOM_COLOUR = "#663399"


def get_class_items(dock):
    """Return the items of the class table by label."""
    table = dock.form.class_editor.table
    items = [table.topLevelItem(index) for index in range(table.topLevelItemCount())]
    return {item.text(0): item for item in items}


def select_class(dock, selected_label):
    for label, item in get_class_items(dock).items():
        item.setSelected(label == selected_label)


def set_class_colour(dock, label, colour):
    select_class(dock, label)
    dock.form.class_editor.set_colour(colour)
    yield from wait_for_input_check(dock)


def expand_data_section(dock):
    dock.form.sections[0].setCollapsed(False)


def move_station_outside_grid(dock, feature_id):
    station_layer = get_station_layer(dock)
    station_layer.startEditing()
    station_layer.translateFeature(feature_id, -17_000, 0)


def get_menu_actions(dock):
    """Return the actions of the "More" menu by text."""
    menu = dock.more_button.menu()
    menu.aboutToShow.emit()
    return {action.text(): action for action in menu.actions()}


def run_without_update(dock):
    """Complete a new run, and return its layers by name."""
    get_menu_actions(dock)["Run afresh"].trigger()
    yield lambda: dock.job is None
    assert_no_messages(dock)
    run_group = project.layerTreeRoot().children()[0]
    return {node.name(): node.layer() for node in run_group.findLayers()}


def get_run_names(dock):
    return [dock.run_list.itemText(index) for index in range(dock.run_list.count())]


def select_run(dock, run_name):
    index = dock.run_list.findText(run_name)
    dock.run_list.setCurrentIndex(index)
    dock.run_list.activated.emit(index)
    yield make_delay_condition(0.2)


def open_task_dialog(dock, action):
    dock.task_menu.dialog = None
    action.trigger()
    yield lambda: dock.task_menu.dialog is not None
    return dock.task_menu.dialog


def start_long_run(dock):
    dock.form.advanced_panel.set_state({"CELL_SIZE": 4.0})
    click_button(dock.run_button)
    yield lambda: dock.job is not None  # An update first waits for the preview.
    yield lambda: dock.job.log.phase == "Mapping"


def read_run_metadata(dock):
    return json.loads((dock.result_panel.run_directory / "run.json").read_bytes())


def find_prediction_files():
    return sorted(Path.cwd().rglob("prediction.tif"))


def assert_stations_are_honoured(station_layer, run_layers):
    """Assert that the map shows each station's unit, in the station's colour and with zero entropy."""
    categories = station_layer.renderer().categories()
    station_colours = {category.value(): category.symbol().color().name() for category in categories}
    palette = {palette_class.value: palette_class for palette_class in run_layers["Prediction"].renderer().classes()}
    for station in station_layer.getFeatures():
        point = station.geometry().asPoint()
        class_code, is_valid = run_layers["Prediction"].dataProvider().sample(point, 1)
        assert is_valid
        assert palette[class_code].label == station["unit"]
        assert palette[class_code].color.name() == station_colours[station["unit"]]
        assert run_layers["Entropy"].dataProvider().sample(point, 1) == (0, True)


def create_first_map():
    """Map the example, starting without a project, unlike the `scenario_*` functions."""
    dock = yield from open_dock()
    assert not dock.run_button.isEnabled()
    assert not dock.installer.isVisible()

    yield from load_example(dock)
    station_layer = get_station_layer(dock)
    sample_counts = [int(item.text(1)) for item in get_class_items(dock).values()]
    assert sum(sample_counts) == station_layer.featureCount() == 260
    assert dock.form.message_list.get_messages() == [GRID_MESSAGE]
    yield from save_screenshot("inputs")

    run_layers = yield from run_without_update(dock)
    assert list(run_layers) == ["Samples", "Faults", "Bedding", "Prediction", "Entropy", "Probabilities"]
    assert_stations_are_honoured(station_layer, run_layers)
    accuracy_text = dock.result_panel.accuracy_label.text()
    assert f"{read_run_metadata(dock)['estimated_accuracy']:.0%}" in accuracy_text
    assert "commonest class" in accuracy_text
    assert "worst recall" in accuracy_text
    assert dock.result_panel.report_button.isEnabled()
    assert dock.section_panel.draw_button.isEnabled()

    yield make_delay_condition(0.2)  # The canvas may be resized, which closes the chart.
    click_button(dock.result_panel.identify_button)
    click_on_map(QgsPointXY(506_150, 7_595_150))
    yield from save_screenshot("first-map")


def scenario_identify_tool_click_charts_probabilities():
    dock = yield from open_example_project()
    identify_tool = dock.result_panel.identify_tool
    station = get_station_layer(dock).getFeature(1)
    bars = identify_tool.get_probability_bars(station.geometry().asPoint())
    assert [(bar.probability, bar.name) for bar in bars] == [(1, station["unit"])]

    click_button(dock.result_panel.identify_button)
    click_on_map(QgsPointXY(506_150, 7_595_150))
    label_texts = [label.text() for label in identify_tool.chart.findChildren(QLabel)]
    percentages = [int(text.strip("<%")) for text in label_texts if "%" in text]
    assert 95 <= sum(percentages) <= 105

    click_button(dock.result_panel.identify_button)
    assert identify_tool.chart is None


def scenario_select_button_outside_station_selects_it():
    dock = yield from open_example_project()
    expand_data_section(dock)
    move_station_outside_grid(dock, feature_id=7)
    yield from wait_for_input_check(dock)
    assert "Outside the area: 1" in dock.form.message_list.get_messages()

    select_button = dock.form.message_list.findChildren(QToolButton)[-1]
    yield select_button.isVisible  # Qt shows a new widget in the next iteration of the event loop.
    click_button(select_button)
    assert get_station_layer(dock).selectedFeatureIds() == [7]


def scenario_run_with_uncommitted_edits_and_class_table_uses_both():
    dock = yield from open_example_project()
    class_editor = dock.form.class_editor
    initial_directory = dock.result_panel.run_directory
    initial_prediction = (initial_directory / "prediction.tif").read_bytes()
    expand_data_section(dock)
    move_station_outside_grid(dock, feature_id=7)
    set_station_unit(dock, feature_id=8, unit="granite float")
    set_station_unit(dock, feature_id=9, unit="sand cover")
    yield from wait_for_input_check(dock)

    select_class(dock, "granite float")
    class_editor.set_unit("Granite")
    class_editor.set_role("training")
    select_class(dock, "sand cover")
    class_editor.set_role("ignored")
    yield from set_class_colour(dock, "Hornfels", CUSTOM_COLOUR)
    yield from save_screenshot("class-table", dock.form.sections[0])
    table_path = Path("table.csv").absolute()
    class_editor.save_table(table_path)
    with table_path.open(encoding="utf-8-sig") as table_file:
        saved_rows = {row["name"]: row for row in csv.DictReader(table_file)}
    assert saved_rows["granite float"]["unit"] == "Granite"
    assert saved_rows["sand cover"]["role"] == "ignored"

    run_layers = yield from run_without_update(dock)
    palette = run_layers["Prediction"].renderer().classes()
    legend_colours = {palette_class.label: palette_class.color.name() for palette_class in palette}
    assert len(legend_colours) == 8
    assert legend_colours["Hornfels"] == CUSTOM_COLOUR
    statuses = {feature["source_id"]: feature["status"] for feature in run_layers["Samples"].getFeatures()}
    assert [statuses[feature_id] for feature_id in (6, 7, 8, 9)] == ["binding", "outside", "training", "ignored"]
    assert dock.result_panel.run_directory != initial_directory
    assert (initial_directory / "prediction.tif").read_bytes() == initial_prediction


def scenario_update_keeps_one_run_loaded_and_lists_others():
    dock = yield from open_example_project()
    first_directory = dock.result_panel.run_directory
    dock.result_panel.prediction_layer.setOpacity(0.5)
    note_layer = project.addMapLayer(QgsVectorLayer("Point", "Notes", "memory"), addToLegend=False)
    dock.result_panel.layer_group.addLayer(note_layer)
    initial_layer_count = project.count()
    station_layer = get_station_layer(dock)
    station_layer.startEditing()
    station_layer.translateFeature(1, 300, 300)
    yield from wait_for_input_check(dock)
    assert dock.run_button.text() == "Update"
    click_button(dock.run_button)  # It first saves the map on screen, in which the station has moved.
    yield from wait_until_idle(dock)
    assert Path(read_run_metadata(dock)["settings"]["previous"]) == first_directory.with_name("run-2")
    assert station_layer.commitChanges()
    assert get_run_names(dock) == ["Run 3 (unit)", "Run 2 (unit), revised", "Run 1 (unit)"]
    assert project.count() == initial_layer_count + 1  # An update also has the layer "Change".
    assert project.layerTreeRoot().findLayer(note_layer).isVisible()

    assert project.write()
    project.clear()
    assert get_run_names(dock) == []
    moved_directory = Path(shutil.copytree(Path.cwd(), Path.cwd().with_name("moved")))
    assert iface.addProject(str(moved_directory / "map.qgz"))
    yield from select_run(dock, "Run 1 (unit)")
    assert dock.result_panel.run_directory == moved_directory / first_directory.relative_to(Path.cwd())
    assert dock.result_panel.prediction_layer.opacity() == 0.5
    assert dock.result_panel.prediction_layer in iface.mapCanvas().layers()
    assert project.count() == initial_layer_count

    shutil.rmtree(dock.result_panel.run_directory.with_name("run-2"))
    yield from select_run(dock, "Run 2 (unit), revised")
    assert "run-2 is missing" in dock.message_list.get_messages()[0]
    assert dock.run_list.currentText() == "Run 1 (unit)"
    assert project.count() == initial_layer_count

    yield from select_run(dock, "Run 3 (unit)")
    (Path.home() / ".local" / "share").mkdir(parents=True, exist_ok=True)  # Qt creates the trash directory here.
    assert dock.result_panel.delete_run()
    yield from run_without_update(dock)
    assert get_run_names(dock) == ["Run 4 (unit)", "Run 2 (unit), revised", "Run 1 (unit)"]


def scenario_task_menu_every_task_opens_prefilled_dialog():
    dock = yield from open_example_project()
    yield from set_class_colour(dock, "Hornfels", CUSTOM_COLOUR)
    parameters_by_task = {}
    for text, action in get_menu_actions(dock).items():
        if text.endswith("…"):
            dialog = yield from open_task_dialog(dock, action)
            wrappers = dialog.mainWidget().wrappers
            keys = wrappers.keys() & {"PREDICTORS", "CLASS_FIELD", "CLASS_TABLE", "RUN"}
            parameters_by_task[dialog.algorithm().name()] = {key: wrappers[key].parameterValue() for key in keys}
            dialog.close()
            yield make_delay_condition(0)

    algorithms = QgsApplication.processingRegistry().providerById(PLUGIN_NAME).algorithms()
    unlisted_tasks = {algorithm.name() for algorithm in algorithms} - parameters_by_task.keys()
    assert unlisted_tasks == {"check", "predict", "sheet"}  # The dock runs these itself.
    assert len(parameters_by_task["validate"]["PREDICTORS"]) == 4
    assert len(parameters_by_task["predict-values"]["PREDICTORS"]) == 4
    assert parameters_by_task["validate"]["CLASS_FIELD"] == "unit"
    assert parameters_by_task["validate"]["CLASS_TABLE"]
    run_directory = dock.result_panel.run_directory
    assert Path(parameters_by_task["polygons"]["RUN"]) == run_directory
    assert Path(parameters_by_task["next-stops"]["RUN"]) == run_directory
    assert Path(parameters_by_task["predict-values"]["RUN"]).parent == run_directory.parent


def scenario_polygons_dialog_default_output_is_in_run_directory():
    dock = yield from open_example_project()
    display_name = QgsApplication.processingRegistry().algorithmById("exactforest:polygons").displayName()
    dialog = yield from open_task_dialog(dock, get_menu_actions(dock)[display_name + "…"])
    assert any("run folder" in line_edit.placeholderText() for line_edit in dialog.findChildren(QLineEdit))

    click_button(dialog.runButton())
    yield lambda: project.mapLayersByName("Contacts") and is_task_manager_idle()
    expected_path = dock.result_panel.run_directory / "polygons.gpkg"
    for layer_name in ("Geological map", "Contacts"):
        assert project.mapLayersByName(layer_name)[0].source().startswith(str(expected_path))
    dialog.close()


def scenario_prospectivity_dialog_loads_styled_map_whose_targets_can_be_drawn():
    dock = yield from open_example_project()
    class_run_directory = dock.result_panel.run_directory
    dialog = yield from open_task_dialog(dock, get_menu_actions(dock)["Map prospectivity…"])
    click_button(dialog.runButton())
    yield lambda: project.mapLayersByName("Prospectivity") and is_task_manager_idle()
    dialog.close()
    (layer,) = project.mapLayersByName("Prospectivity")
    assert (layer.renderer().type(), layer.renderer().classificationMax()) == ("singlebandpseudocolor", 100)

    iface.setActiveLayer(layer)
    assert dock.result_panel.run_directory == class_run_directory
    dialog = yield from open_task_dialog(dock, get_menu_actions(dock)["Draw polygons and contacts…"])
    assert Path(dialog.mainWidget().wrappers["RUN"].parameterValue()) == Path(layer.source()).parent
    dialog.close()


def scenario_composition_dialog_loads_texture_classes():
    dock = yield from open_example_project()
    station_layer = get_station_layer(dock)
    for name, expression in {"sand": "20 + $id % 50", "silt": "70 - $id % 50", "clay": "10 + $id % 3"}.items():
        station_layer.addExpressionField(expression, QgsField(name, QMetaType.Type.Double))
    dialog = yield from open_task_dialog(dock, get_menu_actions(dock)["Predict a composition…"])
    dialog.mainWidget().wrappers["CELL_SIZE"].setParameterValue(200, dialog.processingContext())
    dialog.mainWidget().wrappers["VALUE_FIELDS"].setParameterValue(["sand", "silt", "clay"], dialog.processingContext())
    click_button(dialog.runButton())
    yield lambda: project.mapLayersByName("USDA texture class") and is_task_manager_idle()
    dialog.close()
    (layer,) = project.mapLayersByName("USDA texture class")
    assert "silt loam" in [entry.label for entry in layer.renderer().classes()]
    top_group = project.layerTreeRoot().children()[0]
    assert top_group.name() == "predict-composition-1"
    assert top_group.findLayer(layer) is not None


def scenario_run_with_numeric_field_is_regression():
    dock = yield from open_example_project()
    station_layer = get_station_layer(dock)
    sample_panel = dock.form.sample_panel
    expand_data_section(dock)
    station_layer.addExpressionField("$x / 1000 - 499.125", QgsField("grade", QMetaType.Type.Double))
    # As in the output of `drill-holes`, the field "value" is a copy of the quantity's field.
    station_layer.addExpressionField("''", QgsField("grade_flag", QMetaType.Type.QString))
    station_layer.addExpressionField('"grade"', QgsField("value", QMetaType.Type.Double))
    sample_panel.field_combo.setField("value")
    yield from wait_for_input_check(dock)
    assert sample_panel.regression_checkbox.isChecked()
    assert dock.run_button.text() == "Run"
    assert not dock.form.class_editor.isVisible()
    assert dock.form.message_list.get_messages() == [GRID_MESSAGE], dock.form.message_list.get_messages()

    run_layers = yield from run_without_update(dock)
    assert list(run_layers) == ["Samples", "Mean", "Standard deviation", "Quantiles"]
    station = station_layer.getFeature(1)
    statistics = dict(dock.result_panel.identify_tool.get_value_statistics(station.geometry().asPoint()))
    assert abs(statistics["Mean"] - station["grade"]) < 1e-4
    assert statistics["Standard deviation"] == 0
    assert "P90" in statistics
    assert get_run_names(dock) == ["Run 2 (grade)", "Run 1 (unit)"]
    assert not dock.edit_panel.toolbar.isEnabled()

    sample_panel.field_combo.setField("unit")
    yield from wait_for_input_check(dock)
    assert not sample_panel.regression_checkbox.isChecked()
    assert len(get_class_items(dock)) == 8


def scenario_form_after_project_reload_restores_state():
    def get_comparable_parameters():
        return form.get_parameters() | {"CLASS_TABLE": ""}  # The class table gets a new temporary path at each call.

    dock = yield from open_example_project()
    form = dock.form
    yield from set_class_colour(dock, "Hornfels", CUSTOM_COLOUR)
    form.predictor_list.topLevelItem(0).setCheckState(0, Qt.CheckState.Unchecked)
    form.advanced_panel.set_state(
        {
            "SEED": 7,
            "CELL_SIZE": 100.0,
            "GROUP_FIELD": "station",
            "EXTENT": "5e5,512000,7588000,76e5 [EPSG:32733]",
            "REFERENCE_GRID": project.mapLayersByName("thorium")[0].id(),
        }
    )
    expected_parameters = get_comparable_parameters()
    expected_class_table = form.class_editor.get_state()
    expected_directory = dock.result_panel.run_directory

    assert project.write()
    project.clear()
    assert form.get_missing_input()
    assert not dock.result_panel.isVisible()
    assert {"CELL_SIZE", "GROUP_FIELD", "EXTENT", "REFERENCE_GRID", "CLASS_TABLE"}.isdisjoint(form.get_parameters())

    for _ in range(2):  # The second read replaces an open project.
        assert project.read(get_project_path())
        yield from wait_for_input_check(dock)
        assert get_comparable_parameters() == expected_parameters
        assert form.class_editor.get_state() == expected_class_table
        assert dock.result_panel.run_directory == expected_directory
        assert "120 × 120" in form.message_list.get_messages()[0]


def scenario_cancel_during_run_stops_promptly():
    dock = yield from open_example_project()
    initial_files = find_prediction_files()
    yield from start_long_run(dock)

    click_button(dock.cancel_button)
    cancel_time = time.process_time()  # Unlike wall time, CPU time does not depend on the machine's load.
    yield lambda: dock.job is None
    assert time.process_time() - cancel_time < 2 * os.cpu_count()
    assert dock.message_list.get_messages() == ["Cancelled."]
    assert dock.run_button.isEnabled()
    assert find_prediction_files() == initial_files


def scenario_project_clear_during_run_discards_it():
    dock = yield from open_example_project()
    initial_files = find_prediction_files()
    yield from start_long_run(dock)

    project.clear()
    yield is_task_manager_idle
    assert not project.mapLayers()
    assert find_prediction_files() == initial_files


def scenario_run_with_inputs_removed_completes():
    dock = yield from open_example_project()
    get_menu_actions(dock)["Run afresh"].trigger()
    project.removeAllMapLayers()
    yield lambda: dock.job is None
    assert_no_messages(dock)
    assert len(project.mapLayers()) == 4


def scenario_plugin_unload_during_run_removes_dock_and_provider():
    dock = yield from open_example_project()
    yield from start_long_run(dock)

    assert qgis.utils.unloadPlugin(PLUGIN_NAME)
    yield is_task_manager_idle
    yield make_delay_condition(0.2)
    assert find_dock_widget() is None
    assert QgsApplication.processingRegistry().providerById(PLUGIN_NAME) is None
    assert project.read(get_project_path())  # A slot that is still connected would raise an exception here.


def reload_plugin_between_runs():
    """Reload the plugin after a run, as an upgrade does, and run again."""
    dock = yield from open_example_project()
    yield from run_without_update(dock)

    assert qgis.utils.reloadPlugin(PLUGIN_NAME)
    dock = yield from open_dock()
    yield from run_without_update(dock)
    assert (dock.result_panel.run_directory / "model.npz").is_file()
    assert dock.edit_panel.toolbar.isEnabled()
