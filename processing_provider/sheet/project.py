"""The editable copy of a sheet in the user's project. Call these functions on the main thread."""

from typing import TYPE_CHECKING

from qgis.core import QgsLayoutItemMap, QgsLayoutManager, QgsPrintLayout, QgsProject

from ...plugin.layer_properties import RESULT_PROPERTY
from .layers import load_sheet_layers
from .layout import build_sheet_layout
from .options import SheetOptions

if TYPE_CHECKING:
    from ...engine.sheet.content import SheetContent

_SHEET_PROPERTY = "exactforest/sheet"  # Marks the layers and the group of a sheet.


def add_sheet_to_project(project: QgsProject, content: "SheetContent", options: SheetOptions) -> QgsPrintLayout:
    """Add a print layout of `content`, and its layers as a group that is hidden, so that the canvas does not change."""
    _remove_unused_sheet_groups(project)
    layers = load_sheet_layers(content)
    for layer in layers.all_layers:
        layer.setCustomProperty(_SHEET_PROPERTY, True)
        layer.setCustomProperty(RESULT_PROPERTY, "SHEET")  # The dock does not offer a result as an input.
    project.addMapLayers(layers.all_layers, addToLegend=False)
    layout = QgsPrintLayout(project)
    build_sheet_layout(layout, content, layers, options)
    manager = project.layoutManager()
    layout.setName(_find_unused_layout_name(manager, layout.name()))
    manager.addLayout(layout)

    group = project.layerTreeRoot().insertGroup(0, layout.name())
    group.setCustomProperty(_SHEET_PROPERTY, True)
    for layer in layers.all_layers:
        group.addLayer(layer).setExpanded(False)
    group.setItemVisibilityChecked(False)
    group.setExpanded(False)
    return layout


def _remove_unused_sheet_groups(project: QgsProject) -> None:
    """Remove the groups of earlier sheets whose layers no layout shows, unless the user has added to them.

    The others stay in the layer tree, because QGIS removes a layer from the project along with its last node.
    """
    layouts = project.layoutManager().printLayouts()
    map_items = [item for layout in layouts for item in layout.items() if isinstance(item, QgsLayoutItemMap)]
    used_ids = {layer.id() for map_item in map_items for layer in map_item.layers()}
    for group in project.layerTreeRoot().findGroups(recursive=True):
        if not group.customProperty(_SHEET_PROPERTY) or group.findGroups():
            continue
        has_only_sheet_layers = all(
            node.layer() and node.layer().customProperty(_SHEET_PROPERTY) for node in group.findLayers()
        )
        if has_only_sheet_layers and used_ids.isdisjoint(group.findLayerIds()):
            project.removeMapLayers(group.findLayerIds())
            group.parent().removeChildNode(group)


def _find_unused_layout_name(manager: QgsLayoutManager, title: str) -> str:
    name = title
    suffix_number = 1
    while manager.layoutByName(name) is not None:
        suffix_number += 1
        name = f"{title} {suffix_number}"
    return name
