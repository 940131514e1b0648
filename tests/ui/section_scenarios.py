"""Scenarios for the section panel, which test_desktop.py runs inside the QGIS desktop."""

from pathlib import Path

from desktop_runner import make_delay_condition, save_screenshot
from dock_steps import click_button, click_on_map, open_example_project, project, wait_for_input_check, wait_until_idle
from drawing_steps import export_polygons, paint_point
from qgis.core import QgsPointXY, QgsVectorLayer
from qgis.PyQt.QtCore import Qt
from qgis.utils import iface
from sheet_scenarios import open_sheet_dialog


def draw_section(dock, offsets_km):
    """Draw a line through the points that are `offsets_km` east and north of the map's centre."""
    centre = dock.result_panel.prediction_layer.extent().center()
    click_button(dock.section_panel.draw_button)
    for east_km, north_km in offsets_km:
        click_on_map(QgsPointXY(centre.x() + 1000 * east_km, centre.y() + 1000 * north_km))
    click_on_map(centre, Qt.MouseButton.RightButton)
    yield from wait_until_idle(dock)


def scenario_section_panel_draws_and_shows_sections():
    dock = yield from open_example_project()
    panel = dock.section_panel
    dock.cross_section_box.setCollapsed(False)
    assert not panel.draw_button.isEnabled()
    assert "column" in panel.hint_label.text()
    assert "heights" in panel.hint_label.text()

    (elevation_layer,) = project.mapLayersByName("elevation")
    dock.form.class_editor.load_table(Path(elevation_layer.source()).with_name("class_table.csv"))
    layer_sources = {name.upper(): project.mapLayersByName(name)[0].id() for name in ("bedding", "faults")}
    dock.form.set_options(
        dock.form.get_options() | {"REPORT": False, "ELEVATION": f"{elevation_layer.id()}@1"} | layer_sources
    )
    yield from wait_for_input_check(dock)
    dock.run_controller.start_run()
    yield from wait_until_idle(dock)
    yield make_delay_condition(0.2)

    panel.depth_spin_box.setValue(1200)
    yield from draw_section(dock, [(-7, 4), (-1, -1), (6, 4.5)])
    assert panel.picture_dock.isVisible()
    assert panel.picture_dock.windowTitle() == "Section A–A′"
    (section_path,) = panel.list_ticked_sections()
    ground = QgsVectorLayer(f"{section_path}|layername=ground")
    assert ground.featureCount() == 2
    assert (
        round(ground.extent().yMinimum() - QgsVectorLayer(f"{section_path}|layername=units").extent().yMinimum())
        == 1200
    )

    yield make_delay_condition(0.2)  # The canvas has shrunk.
    iface.mapCanvas().setExtent(elevation_layer.extent())
    panel.exaggeration_spin_box.setValue(2)
    yield from draw_section(dock, [(-2, 5), (4, -5)])
    assert panel.picture_dock.windowTitle() == "Section B–B′"
    (first_layer,) = project.mapLayersByName("Section A–A′")
    iface.setActiveLayer(first_layer)
    assert panel.picture_dock.windowTitle() == "Section A–A′"
    iface.mapCanvas().refresh()
    yield from save_screenshot("section-tool")

    project.layerTreeRoot().findLayer(first_layer).setItemVisibilityChecked(False)
    yield from paint_point(dock, (5, 5))  # The sheet is then that of a new run, which takes over the ticked section.
    (yield from open_sheet_dialog(dock)).accept()
    (second_path,) = panel.list_ticked_sections()
    assert second_path.parent == dock.result_panel.run_directory != section_path.parent
    assert next(QgsVectorLayer(f"{second_path}|layername=trace").getFeatures())["exaggeration"] == 2
    yield lambda: dock.job is None
    (layout,) = project.layoutManager().printLayouts()
    assert layout.itemById("section 1") is not None
    assert layout.itemById("section 2") is None
    assert [line["label"] for line in layout.itemById("map").layers()[0].getFeatures()] == ["B"]

    yield from export_polygons(dock)
    click_button(dock.run_button)
    yield from wait_until_idle(dock)
    assert panel.list_ticked_sections() == [dock.result_panel.run_directory / "section-B.gpkg"]
    yield from export_polygons(dock)
    assert dock.result_panel.layer_group.children()[1].name() == "Section B–B′"
