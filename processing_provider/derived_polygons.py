"""Layers of unit polygons that the task `polygons` derived from a map, wherever they were loaded from."""

from qgis.core import QgsMapLayer, QgsProject, QgsVectorLayer

from .layers import get_layer_path

_UNIT_FIELD_NAMES = {"class", "sampled_cells", "kept_for_sample"}
_CONTACT_FIELD_NAMES = {"left_class", "tolerance_m"}


def is_unit_layer(layer: QgsMapLayer | None) -> bool:
    return _has_fields(layer, _UNIT_FIELD_NAMES)


def find_covering_unit_layers(project: QgsProject, map_layer: QgsMapLayer) -> list[QgsVectorLayer]:
    """Return the visible unit layers that are drawn above `map_layer` and overlap its extent."""
    root = project.layerTreeRoot()
    layers = root.layerOrder()
    upper_layers = layers[: layers.index(map_layer)] if map_layer in layers else []
    return [
        layer
        for layer in upper_layers
        if is_unit_layer(layer)
        and root.findLayer(layer).isVisible()
        and (layer.crs() != map_layer.crs() or layer.extent().intersects(map_layer.extent()))
    ]


def hide_derived_layers(project: QgsProject, unit_layer: QgsVectorLayer) -> None:
    """Hide `unit_layer`, and the contacts in its file."""
    for node in project.layerTreeRoot().findLayers():
        layer = node.layer()
        is_contact_layer = _has_fields(layer, _CONTACT_FIELD_NAMES)
        if layer is unit_layer or (is_contact_layer and get_layer_path(layer) == get_layer_path(unit_layer)):
            node.setItemVisibilityChecked(False)


def _has_fields(layer: QgsMapLayer | None, field_names: set[str]) -> bool:
    return isinstance(layer, QgsVectorLayer) and field_names.issubset(layer.fields().names())
