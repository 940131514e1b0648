"""The uncommitted edits of a layer of unit polygons, as areas that have a new class."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from qgis.core import Qgis, QgsFeature, QgsFeatureRequest, QgsGeometry, QgsRectangle, QgsVectorLayer

_CLASS_FIELD = "class"


class ClassArea(NamedTuple):
    class_name: str
    polygon: QgsGeometry


class PolygonDifferences(NamedTuple):
    areas: list[ClassArea]
    is_complete: bool  # False if an edit has no equivalent on the map: a gap, a blank class or another attribute.


def find_polygon_differences(layer: QgsVectorLayer, min_area: float) -> PolygonDifferences:
    """Compare the edit buffer of `layer` with its file. Parts under `min_area`, in the layer's units, are ignored."""
    edit_buffer = layer.editBuffer()
    changed_values = edit_buffer.changedAttributeValues()
    changed_ids = {*edit_buffer.changedGeometries(), *changed_values}
    edited_features = list(layer.getFeatures([*changed_ids, *edit_buffer.addedFeatures()]))
    replaced_request = QgsFeatureRequest().setFilterFids([*changed_ids, *edit_buffer.deletedFeatureIds()])
    replaced_area = _merge_geometries(layer.dataProvider().getFeatures(replaced_request))
    edited_area = _merge_geometries(edited_features)

    bounds = QgsRectangle(edited_area.boundingBox())
    bounds.combineExtentWith(replaced_area.boundingBox())
    nearby_request = QgsFeatureRequest().setFilterRect(bounds)
    stored_features = _group_by_class(layer.dataProvider().getFeatures(nearby_request))
    areas = []
    for class_name, features in _group_by_class(edited_features).items():
        gained_parts = _subtract(_merge_geometries(features), _merge_geometries(stored_features[class_name]), min_area)
        areas += [ClassArea(class_name, part) for part in gained_parts]

    gaps = _subtract(replaced_area, _merge_geometries(layer.getFeatures(nearby_request)), min_area)
    class_index = layer.fields().indexOf(_CLASS_FIELD)
    has_other_values = any(values.keys() - {class_index} for values in changed_values.values())
    named_areas = [area for area in areas if area.class_name]
    return PolygonDifferences(named_areas, is_complete=not gaps and not has_other_values and named_areas == areas)


def _group_by_class(features: Iterable[QgsFeature]) -> dict[str, list[QgsFeature]]:
    groups = defaultdict(list)
    for feature in features:
        groups[str(feature[_CLASS_FIELD] or "").strip()].append(feature)
    return groups


def _merge_geometries(features: Iterable[QgsFeature]) -> QgsGeometry:
    return QgsGeometry.unaryUnion([feature.geometry().makeValid() for feature in features if feature.hasGeometry()])


def _subtract(geometry: QgsGeometry, subtrahend: QgsGeometry, min_area: float) -> list[QgsGeometry]:
    """Return the polygons of `geometry` outside `subtrahend` that have at least `min_area`."""
    difference = geometry if subtrahend.isEmpty() else geometry.difference(subtrahend)
    parts = difference.asGeometryCollection()
    return [part for part in parts if part.type() == Qgis.GeometryType.Polygon and part.area() >= min_area]
