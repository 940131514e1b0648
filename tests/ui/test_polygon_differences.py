"""The areas that change class when a layer of unit polygons is edited."""

import pytest
from qgis.core import QgsFeature, QgsGeometry, QgsRectangle, QgsVectorLayer

from exactforest.ui.polygon_differences import find_polygon_differences

SHALE_ID = 1
BASALT_ID = 2
CLASS_INDEX = 0
NOTE_INDEX = 1


def make_strip(west, east):
    return QgsGeometry.fromRect(QgsRectangle(west, 0, east, 10))


def make_feature(layer, class_name, west, east):
    feature = QgsFeature(layer.fields())
    feature.setAttributes([class_name, None])
    feature.setGeometry(make_strip(west, east))
    return feature


@pytest.fixture
def layer(qgis_app):
    """Shale from x = 0 to 10 and Basalt from 10 to 20, in edit mode."""
    layer = QgsVectorLayer("Polygon?crs=EPSG:32633&field=class:string&field=note:string", "units", "memory")
    layer.dataProvider().addFeatures([make_feature(layer, "Shale", 0, 10), make_feature(layer, "Basalt", 10, 20)])
    layer.startEditing()
    return layer


def summarise_differences(layer):
    """Return the class, west edge and area of each changed area, and whether they are all of the edits."""
    areas, is_complete = find_polygon_differences(layer, min_area=1)
    return [(name, polygon.boundingBox().xMinimum(), polygon.area()) for name, polygon in areas], is_complete


@pytest.mark.parametrize("is_topological", [True, False])
def test_find_polygon_differences_moved_contact_returns_gained_strip(layer, is_topological):
    layer.changeGeometry(SHALE_ID, make_strip(0, 13))
    if is_topological:
        layer.changeGeometry(BASALT_ID, make_strip(13, 20))
    assert summarise_differences(layer) == ([("Shale", 10, 30)], True)


def test_find_polygon_differences_split_and_reclassified_returns_that_part(layer):
    layer.changeGeometry(SHALE_ID, make_strip(0, 6))
    layer.addFeature(make_feature(layer, "Basalt", 6, 10))
    assert summarise_differences(layer) == ([("Basalt", 6, 40)], True)


def test_find_polygon_differences_new_class_returns_whole_polygon(layer):
    layer.changeAttributeValue(BASALT_ID, CLASS_INDEX, "Sill")
    assert summarise_differences(layer) == ([("Sill", 10, 100)], True)


def test_find_polygon_differences_part_under_min_area_is_ignored(layer):
    layer.changeGeometry(SHALE_ID, make_strip(0, 10.05))
    assert summarise_differences(layer) == ([], True)


@pytest.mark.parametrize(
    "edit_layer",
    [
        pytest.param(lambda layer: layer.deleteFeature(SHALE_ID), id="deletion"),
        pytest.param(lambda layer: layer.changeGeometry(SHALE_ID, make_strip(0, 6)), id="gap"),
        pytest.param(lambda layer: layer.addFeature(make_feature(layer, None, 2, 4)), id="blank_class"),
        pytest.param(lambda layer: layer.changeAttributeValue(SHALE_ID, NOTE_INDEX, "fissile"), id="other_field"),
    ],
)
def test_find_polygon_differences_edit_without_class_is_incomplete(layer, edit_layer):
    assert edit_layer(layer)
    assert summarise_differences(layer) == ([], False)
