"""Scenarios for the review of changes and for hand edits, which test_desktop.py runs inside the QGIS desktop."""

import numpy as np
from desktop_runner import make_delay_condition, save_screenshot
from dock_steps import click_button, open_example_project, project, wait_for_input_check, wait_until_idle
from drawing_steps import (
    export_polygons,
    find_displayed_layer,
    find_other_unit,
    get_displayed_unit,
    paint_point,
    read_displayed_raster,
    to_map_point,
    to_position,
)
from qgis.core import QgsFeature, QgsGeometry
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtWidgets import QApplication, QMessageBox
from qgis.utils import iface

PATCH_POSITION = (3, 9)
PATCH_RADIUS_M = 220


def click_and_wait(dock, button):
    """Unlike `wait_until_idle`, this allows messages."""
    click_button(button)
    yield lambda: not dock.edit_panel.is_busy() and dock.run_button.isEnabled()


def click_and_answer(button, standard_button):
    """Click `button`, answer its question with `standard_button`, and return the question."""
    questions = []

    def answer_question():
        message_box = QApplication.activeModalWidget()
        questions.append(message_box.text())
        message_box.button(standard_button).click()

    QTimer.singleShot(0, answer_question)
    click_button(button)
    return questions[0]


def is_layer_visible(layer):
    return project.layerTreeRoot().findLayer(layer).isVisible()


def scenario_revision_panel_decisions_survive_update():
    dock = yield from open_example_project()
    panel = dock.revision_panel
    assert not panel.isVisible()
    (old_map_layer,) = project.mapLayersByName("old_map")
    dock.form.evidence_panel.pickers["OLD_MAP"].layer_combo.setLayer(old_map_layer)
    dock.form.set_options(dock.form.get_options() | {"REPORT": False})
    yield from wait_for_input_check(dock)
    yield from click_and_wait(dock, dock.run_button)
    yield make_delay_condition(0.2)  # The buttons have no size until the section is laid out.
    changes = sorted(find_displayed_layer("Revisions").getFeatures(), key=lambda change: -change["area_m2"])
    initial_prediction = read_displayed_raster("Prediction")
    assert panel.progress_label.text() == f"1 of {len(changes)}. Accepted: 0. Rejected: 0."
    assert changes[0]["stations"].split(", ")[0] in panel.description_label.text()

    click_button(panel.accept_button)
    assert iface.mapCanvas().extent().contains(changes[1].geometry().boundingBox())
    yield from save_screenshot("changes")
    rejected_position = to_position(changes[1].geometry().poleOfInaccessibility(1)[0].asPoint())
    yield from click_and_wait(dock, panel.reject_button)
    assert get_displayed_unit(rejected_position) == changes[1]["compared_as"] != changes[1]["class"]
    changed_cell_count = np.count_nonzero(read_displayed_raster("Prediction") != initial_prediction)
    assert changed_cell_count == round(changes[1].geometry().area() / 50**2) - changes[1]["sampled_cells"]
    assert panel.progress_label.text() == f"3 of {len(changes)}. Accepted: 1. Rejected: 1."

    click_button(panel.previous_button)
    yield from click_and_wait(dock, panel.reject_button)
    np.testing.assert_array_equal(read_displayed_raster("Prediction"), initial_prediction)
    assert panel.progress_label.text().endswith("Rejected: 0.")

    yield from click_and_wait(dock, panel.reject_button)
    previous_directory = dock.result_panel.run_directory
    yield from click_and_wait(dock, dock.run_button)
    assert dock.result_panel.run_directory != previous_directory
    assert get_displayed_unit(rejected_position) == changes[1]["compared_as"]
    accepted_changes = [change for change in find_displayed_layer("Revisions").getFeatures() if change["accepted"]]
    assert [change["area_m2"] for change in accepted_changes] == [changes[0]["area_m2"]]
    assert panel.progress_label.text().startswith("2 of ")
    assert panel.progress_label.text().endswith("Accepted: 1. Rejected: 1.")


def scenario_polygons_hand_edit_enters_map_or_is_queried():
    dock = yield from open_example_project()
    yield from export_polygons(dock)
    layer = find_displayed_layer("Geological map")
    unit = find_other_unit(dock, PATCH_POSITION)
    feature = QgsFeature(layer.fields())
    feature["class"] = unit
    feature.setGeometry(QgsGeometry.fromPointXY(to_map_point(PATCH_POSITION)).buffer(PATCH_RADIUS_M, 8))
    iface.setActiveLayer(layer)
    layer.startEditing()
    layer.addFeature(feature)
    assert "unsaved edits" in click_and_answer(dock.run_button, QMessageBox.StandardButton.Cancel)
    assert dock.job is None

    assert layer.commitChanges()
    assert dock.message_list.get_messages() == ["Areas of “Geological map” that are now edits of the map: 1."]
    yield lambda: not dock.edit_panel.is_busy()
    assert get_displayed_unit(PATCH_POSITION) == unit
    assert not is_layer_visible(layer)
    click_button(dock.export_buttons["polygons"])  # A question here would block the scenario.
    yield from wait_until_idle(dock)
    layer = find_displayed_layer("Geological map")
    point = to_map_point(PATCH_POSITION)
    assert [polygon["class"] for polygon in layer.getFeatures() if polygon.geometry().contains(point)] == [unit]
    assert is_layer_visible(layer)

    yield from paint_point(dock, (5, 5))
    assert not is_layer_visible(layer)
    layer.startEditing()
    layer.deleteFeature(1)
    assert layer.commitChanges()
    assert "cannot take in a gap" in dock.message_list.get_messages()[0]
    assert "not in the map" in click_and_answer(dock.run_button, QMessageBox.StandardButton.Cancel)
    assert dock.job is None
