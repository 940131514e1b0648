"""Mouse-driven edits of the example's map, for scenarios in the QGIS desktop. Call the generators with `yield from`.

A `position` is (east, north) in kilometres from the centre of the example's lower left cell.
"""

import hashlib
from pathlib import Path

import numpy as np
from dock_steps import click_button, click_on_map, get_station_layer, project, set_station_unit, wait_until_idle
from osgeo import gdal
from qgis.core import QgsGeometry, QgsPointXY
from qgis.PyQt.QtCore import Qt

_ORIGIN_X = 500_025
_ORIGIN_Y = 7_588_025
CONTACT_NORTH = 4


def to_map_point(position):
    east, north = position
    return QgsPointXY(_ORIGIN_X + 1000 * east, _ORIGIN_Y + 1000 * north)


def to_position(point):
    return (point.x() - _ORIGIN_X) / 1000, (point.y() - _ORIGIN_Y) / 1000


def make_square(centre, side_length):
    """Return the positions of the corners."""
    east, north = centre
    corner_signs = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    return [(east + x_sign * side_length / 2, north + y_sign * side_length / 2) for x_sign, y_sign in corner_signs]


def find_displayed_layer(layer_name):
    """Return the layer named `layer_name` in the group of the visible prediction layer."""
    root = project.layerTreeRoot()
    prediction_layer = next(layer for layer in root.checkedLayers() if layer.name() == "Prediction")
    sibling_nodes = root.findLayer(prediction_layer).parent().findLayers()
    return next(node.layer() for node in sibling_nodes if node.name() == layer_name)


def get_layer_directory(layer_name):
    return Path(find_displayed_layer(layer_name).source()).parent


def read_displayed_raster(layer_name):
    return gdal.Open(find_displayed_layer(layer_name).source()).ReadAsArray()


def get_displayed_unit(position):
    layer = find_displayed_layer("Prediction")
    class_code, _ = layer.dataProvider().sample(to_map_point(position), 1)
    labels_by_code = {palette_class.value: palette_class.label for palette_class in layer.renderer().classes()}
    return labels_by_code[class_code]


def find_other_unit(dock, position):
    """Return a unit other than the one at `position`."""
    combo = dock.edit_panel.toolbar.unit_combo
    units = [combo.itemText(index) for index in range(combo.count())]
    return next(unit for unit in units if unit != get_displayed_unit(position))


def read_edit_state(dock):
    """Return the strokes and the hashes of the displayed rasters, as JSON-compatible values."""
    strokes = dock.edit_panel.stroke_store.read_strokes(find_displayed_layer("Prediction").crs())
    rasters = [read_displayed_raster("Prediction"), read_displayed_raster("Entropy")]
    return {
        "strokes": [vars(stroke) for stroke in strokes],
        "raster_hashes": [hashlib.sha256(raster.tobytes()).hexdigest() for raster in rasters],
    }


def select_geometry_type(dock, geometry_type):
    combo = dock.edit_panel.toolbar.geometry_combo
    combo.setCurrentIndex(combo.findData(geometry_type))


def select_tool(dock, table_name, geometry_type=None, unit=None):
    toolbar = dock.edit_panel.toolbar
    if not toolbar.tool_buttons[table_name].isChecked():
        click_button(toolbar.tool_buttons[table_name])
    if geometry_type is not None:
        select_geometry_type(dock, geometry_type)
    if unit is not None:
        toolbar.unit_combo.setCurrentText(unit)


def draw_stroke(dock, positions):
    for position in positions:
        click_on_map(to_map_point(position))
    if len(positions) > 1:
        click_on_map(to_map_point(positions[-1]), Qt.MouseButton.RightButton)
    yield from wait_until_idle(dock)


def paint_point(dock, position):
    """Paint a different unit at `position`, and return that unit."""
    unit = find_other_unit(dock, position)
    select_tool(dock, "strokes", "Point", unit)
    yield from draw_stroke(dock, [position])
    assert get_displayed_unit(position) == unit
    return unit


def draw_contact(dock):
    """Draw a northward contact at `CONTACT_NORTH`, just east of a boundary in the map, and return its easting."""
    boundary_east = next(
        east
        for east in np.arange(5, 12, 0.05)
        if get_displayed_unit((east - 0.1, CONTACT_NORTH)) != get_displayed_unit((east + 0.1, CONTACT_NORTH))
    )
    contact_east = boundary_east + 0.1
    select_tool(dock, "contacts")
    yield from draw_stroke(dock, [(contact_east, CONTACT_NORTH - 0.2), (contact_east, CONTACT_NORTH + 0.2)])
    contact = dock.edit_panel.worker.live_map.strokes[-1]  # A click is rounded to a pixel.
    return to_position(QgsGeometry.fromWkt(contact.wkt).centroid().asPoint())[0]


def draw_fault(dock):
    select_tool(dock, "faults")
    yield from draw_stroke(dock, [(1, 1), (3, 4), (4, 7)])


def draw_exclusion(dock, position):
    """Exclude the unit at `position` from a square around it, and return that unit."""
    unit = get_displayed_unit(position)
    select_tool(dock, "exclusions", "Polygon", unit)
    yield from draw_stroke(dock, make_square(position, side_length=0.6))
    return unit


def draw_bedding(dock):
    select_tool(dock, "bedding")
    dock.edit_panel.toolbar.dip_direction_spin_box.setValue(120)
    yield from draw_stroke(dock, [(6, 2)])


def relabel_station(dock, feature_id):
    """Assign a different unit to a station without committing it. Return the station's position and that unit."""
    position = to_position(get_station_layer(dock).getFeature(feature_id).geometry().asPoint())
    unit = find_other_unit(dock, position)
    set_station_unit(dock, feature_id, unit)
    yield from wait_until_idle(dock)
    return position, unit


def export_polygons(dock):
    click_button(dock.export_buttons["polygons"])
    yield lambda: project.mapLayersByName("Geological map")
    yield from wait_until_idle(dock)
