"""Scenarios for the realisation panel, which test_desktop.py runs inside the QGIS desktop."""

from desktop_runner import make_delay_condition, save_screenshot
from dock_steps import click_button, click_on_map, open_example_project, project, wait_until_idle
from qgis.core import QgsCoordinateReferenceSystem, QgsFeature, QgsGeometry, QgsPointXY, QgsVectorLayer
from qgis.gui import QgsCollapsibleGroupBoxBasic
from qgis.PyQt.QtCore import Qt
from qgis.utils import iface


def add_licence_layer(crs, centre):
    """Add two named squares of 4 km², which are 4 km apart."""
    layer = QgsVectorLayer("Polygon?field=licence:string", "Licences", "memory")
    layer.setCrs(crs)
    for name, x_offset in (("West <b>", -2000), ("East", 2000)):
        feature = QgsFeature(layer.fields())
        feature.setAttributes([name])
        point = QgsGeometry.fromPointXY(QgsPointXY(centre.x() + x_offset, centre.y()))
        feature.setGeometry(QgsGeometry.fromRect(point.boundingBox().buffered(1000)))
        layer.dataProvider().addFeature(feature)
    return project.addMapLayer(layer)


def wait_for_summary(dock):
    yield from wait_until_idle(dock)
    return dock.realisation_panel.summary_label.text()


def get_visible_layer_names(dock):
    return [node.name() for node in dock.result_panel.layer_group.findLayers() if node.isVisible()]


def scenario_realisation_panel_makes_shows_and_summarises_realisations():
    dock = yield from open_example_project()
    panel = dock.realisation_panel
    dock.realisation_section.setCollapsed(False)
    dock.form.set_options(dock.form.get_options() | {"REPORT": False})
    yield make_delay_condition(0.2)  # The buttons have no size until the section is laid out.
    assert not panel.summarise_button.isVisible()
    click_button(panel.create_button)
    yield from wait_until_idle(dock)
    assert not panel.create_button.isVisible()
    yield make_delay_condition(0.2)

    panel.number_spin_box.setValue(3)
    assert get_visible_layer_names(dock) == ["Samples", "Realisations", "Prediction"]
    (realisation_layer,) = project.mapLayersByName("Realisations")
    assert realisation_layer.renderer().inputBand() == 3
    assert panel.number_spin_box.maximum() == realisation_layer.bandCount()

    click_button(panel.summarise_button)
    assert "Whole map, " in (yield from wait_for_summary(dock))

    centre = realisation_layer.extent().center()
    licences = add_licence_layer(realisation_layer.crs(), centre)
    panel.layer_combo.setLayer(licences)
    licences.selectByIds([1])
    panel.selection_checkbox.setChecked(True)
    click_button(panel.summarise_button)
    summary = yield from wait_for_summary(dock)
    assert "West <b>, 4.00 km² mapped" in summary
    assert "East" not in summary

    click_button(panel.point_button)
    click_on_map(centre)
    click_on_map(QgsPointXY(centre.x() + 1500, centre.y()))
    assert "A and B: " in (yield from wait_for_summary(dock))
    assert "Connections" in get_visible_layer_names(dock)

    project.setCrs(QgsCoordinateReferenceSystem("EPSG:4326"))
    extent = iface.mapCanvas().mapSettings().layerExtentToOutputExtent(realisation_layer, realisation_layer.extent())
    iface.mapCanvas().setExtent(extent)
    extent.scale(0.5)
    click_button(panel.polygon_button)
    click_on_map(QgsPointXY(extent.xMinimum(), extent.yMinimum()))
    click_on_map(QgsPointXY(extent.xMaximum(), extent.yMinimum()))
    click_on_map(QgsPointXY(extent.xMaximum(), extent.yMaximum()))
    click_on_map(extent.center(), Qt.MouseButton.RightButton)
    assert "Drawn polygon, 2" in (yield from wait_for_summary(dock))  # An eighth of 16 km × 12 km.
    assert not panel.polygon_button.isChecked()
    yield from save_screenshot("ranges")
    for section in dock.findChildren(QgsCollapsibleGroupBoxBasic):
        section.setCollapsed(False)
    yield make_delay_condition(0.3)
    assert not dock.scroll_area.horizontalScrollBar().isVisible()
    assert dock.width() < iface.mainWindow().width() / 3

    panel.display_checkbox.click()
    assert "Realisations" not in get_visible_layer_names(dock)
