"""User actions in the dock, for scenarios in the QGIS desktop. Call the generators with `yield from`."""

from pathlib import Path

import qgis.utils
from desktop_runner import PLUGIN_NAME, make_delay_condition
from qgis.core import QgsProject
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest
from qgis.utils import iface

project = QgsProject.instance()


def click_button(button):
    assert button.isVisible()
    assert button.isEnabled()
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def click_on_map(point, mouse_button=Qt.MouseButton.LeftButton):
    canvas = iface.mapCanvas()
    pixel = canvas.getCoordinateTransform().transform(point).toQPointF().toPoint()
    QTest.mouseMove(canvas.viewport(), pixel)
    QTest.mouseClick(canvas.viewport(), mouse_button, pos=pixel)


def assert_no_messages(dock):
    messages = dock.message_list.get_messages()
    assert messages == [], messages


def wait_for_input_check(dock):
    yield lambda: not dock.form.is_busy()


def wait_until_idle(dock):
    """Wait for the current run or preview to finish, and assert that the dock reports no problem."""
    yield lambda: not dock.edit_panel.is_busy() and dock.run_button.isEnabled()
    assert_no_messages(dock)


def get_station_layer(dock):
    return dock.form.sample_panel.layer_combo.currentLayer()


def set_station_unit(dock, feature_id, unit):
    """Change the class of a station in the edit buffer of its layer."""
    station_layer = get_station_layer(dock)
    station_layer.startEditing()
    station_layer.changeAttributeValue(feature_id, station_layer.fields().indexOf("unit"), unit)


def get_project_path():
    """Return the path of the project file in the scenario's working directory."""
    return str(Path("map.qgz").absolute())


def open_dock():
    plugin = qgis.utils.plugins[PLUGIN_NAME]
    plugin.action.trigger()
    yield make_delay_condition(0.2)
    yield from wait_for_input_check(plugin.dock)
    return plugin.dock


def load_example(dock):
    click_button(dock.example_button)
    yield dock.example_button.isEnabled
    yield from wait_for_input_check(dock)


def run_example():
    """Load the example, map it from the stations alone, which is faster, and return the dock."""
    dock = yield from open_dock()
    yield from load_example(dock)
    dock.form.class_editor.set_state({})
    dock.form.evidence_panel.set_state({})
    yield from wait_for_input_check(dock)
    click_button(dock.run_button)
    yield from wait_until_idle(dock)
    return dock


def save_example_project():
    """Write the files that `open_example_project` needs to the working directory."""
    project.setFileName(get_project_path())
    yield from run_example()
    assert project.write()


def open_example_project():
    """Open the working directory's copy of the example and its first run, and return the dock."""
    dock = yield from open_dock()
    assert iface.addProject(get_project_path())
    iface.setActiveLayer(dock.result_panel.prediction_layer)
    yield from wait_for_input_check(dock)
    yield from wait_until_idle(dock)
    assert dock.result_panel.run_directory.is_relative_to(Path.cwd())
    return dock
