"""Factories for basic layout items. Lengths are in millimetres from the top left corner of the page."""

from typing import NamedTuple

from qgis.core import (
    QgsLayout,
    QgsLayoutItem,
    QgsLayoutItemLabel,
    QgsLayoutItemMap,
    QgsLayoutItemPolyline,
    QgsLayoutMeasurement,
    QgsLayoutPoint,
    QgsLayoutSize,
    QgsLineSymbol,
    QgsMapLayer,
)
from qgis.PyQt.QtCore import QPointF, Qt
from qgis.PyQt.QtGui import QPolygonF

from .paper import MapExtent
from .text import FOREGROUND_COLOUR, TextStyle, escape_label_text

_LABEL_PADDING_MM = 0.5
_MAP_FRAME_WIDTH_MM = 0.3


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


def set_item_box(item: QgsLayoutItem, box: Box) -> None:
    item.attemptResize(QgsLayoutSize(box.width, box.height))
    item.attemptMove(QgsLayoutPoint(box.left, box.top))


def add_rule(layout: QgsLayout, start: QPointF, end: QPointF, line_width: float) -> None:
    """Add a straight separator line from `start` to `end`."""
    rule = QgsLayoutItemPolyline(QPolygonF([start, end]), layout)
    rule.setId("rule")
    properties = {"line_color": FOREGROUND_COLOUR, "line_width": str(line_width), "capstyle": "flat"}
    rule.setSymbol(QgsLineSymbol.createSimple(properties))
    layout.addLayoutItem(rule)


def add_label(
    layout: QgsLayout, item_id: str, lines: list[str], style: TextStyle, *, left: float, top: float, width: float
) -> QgsLayoutItemLabel:
    """Add a left-aligned label that displays `lines` literally. They must already be wrapped to `width`."""
    style = style.fit_to_text(" ".join(lines))
    label = QgsLayoutItemLabel(layout)
    label.setId(item_id)
    label.setText(escape_label_text("\n".join(lines)))
    label.setTextFormat(style.to_text_format())
    label.setMarginX(0)
    label.setMarginY(style.top_margin_mm)
    label.setHAlign(Qt.AlignmentFlag.AlignLeft)
    layout.addLayoutItem(label)
    height = len(lines) * style.line_height_mm + _LABEL_PADDING_MM
    set_item_box(label, Box(left, top, width, height))
    return label


def add_map(
    layout: QgsLayout, item_id: str, layers: list[QgsMapLayer], extent: MapExtent, box: Box
) -> QgsLayoutItemMap:
    """Add a framed map of `extent` that is locked to `layers`."""
    map_item = QgsLayoutItemMap(layout)
    map_item.setId(item_id)
    layout.addLayoutItem(map_item)
    set_item_box(map_item, box)
    map_item.setCrs(extent.crs)
    map_item.setLayers(layers)
    map_item.setKeepLayerSet(True)
    map_item.zoomToExtent(extent.rectangle)
    map_item.setMapRotation(extent.rotation)
    map_item.setMapFlags(QgsLayoutItemMap.MapItemFlags())  # Clears ShowPartialLabels, so the frame cuts no label.
    map_item.setFrameEnabled(True)
    map_item.setFrameStrokeWidth(QgsLayoutMeasurement(_MAP_FRAME_WIDTH_MM))
    return map_item
