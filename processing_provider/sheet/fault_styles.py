"""The symbols of faults: a dash pattern for the confidence, and an ornament for the kind. Lengths are millimetres."""

from typing import NamedTuple

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsLineSymbol,
    QgsMarkerLineSymbolLayer,
    QgsMarkerSymbol,
    QgsRendererCategory,
    QgsVectorLayer,
)

from ...engine.runtime.messages import tr
from .styles import INTERPRETATION_COLOUR, MarkerPart, create_marker_symbol_layer, enable_label_obstacles

_CATEGORY_EXPRESSION = """concat("kind", '/', "confidence", '/', if("has_side", 'True', 'False'))"""
_FAULT_COLOUR = "#000000"
_LINE_WIDTH_MM = 0.45
_FIRST_ORNAMENT_OFFSET_MM = 5  # The middle of a legend swatch.
_DASH_PATTERNS = {"approximate": "4;1", "inferred": "1.6;1", "concealed": "0.45;0.7", "interpreted": "4;0.8;0.5;0.8"}


class _Ornament(NamedTuple):
    parts: tuple[MarkerPart, ...]  # For a line that runs along the x axis, with its right side toward positive y.
    interval_mm: float


def _create_arrow_pair(sense: int) -> _Ornament:
    """Return the arrows of strike slip. `sense` is 1 for dextral and -1 for sinistral."""
    parts = []
    for side in (-1, 1):  # Offsets are rotated with their marker.
        shaft = MarkerPart("line", size=3.2, angle=90, offset=f"{side * 1.1},0")
        head = MarkerPart("filled_arrowhead", size=2, angle=90 + 90 * side * sense, offset=f"2.2,{-sense * 1.1}")
        parts += [shaft, head]
    return _Ornament(tuple(parts), interval_mm=35)


# By kind and by whether the side of the hanging wall is known. If it is not, the ornament is symmetrical.
_ORNAMENTS = {
    ("thrust", True): _Ornament((MarkerPart("equilateral_triangle", size=2, angle=180, offset="0,-0.5"),), 7),
    ("thrust", False): _Ornament((MarkerPart("diamond", size=1.8),), 7),
    ("normal", True): _Ornament(
        (MarkerPart("line", size=1.4, offset="0,0.7"), MarkerPart("circle", size=0.8, offset="0,1.5")), 14
    ),
    ("normal", False): _Ornament((MarkerPart("circle", size=1.2),), 14),
    ("dextral", False): _create_arrow_pair(1),
    ("sinistral", False): _create_arrow_pair(-1),
}


def style_fault_layer(layer: QgsVectorLayer) -> None:
    """Give each combination of kind, confidence and side in `layer` its symbol and legend entry."""
    combinations = {
        (feature["kind"] or "", feature["confidence"] or "", bool(feature["has_side"]))
        for feature in layer.getFeatures()
    }
    categories = [
        QgsRendererCategory("/".join(map(str, values)), _create_symbol(*values), _format_label(*values))
        for values in sorted(combinations)
    ]
    layer.setRenderer(QgsCategorizedSymbolRenderer(_CATEGORY_EXPRESSION, categories))
    enable_label_obstacles(layer)


def _format_label(kind: str, confidence: str, has_side: bool) -> str:
    kind_labels = {
        "": tr("Fault"),
        "thrust": tr("Thrust or reverse fault"),
        "normal": tr("Normal fault"),
        "dextral": tr("Dextral fault"),
        "sinistral": tr("Sinistral fault"),
    }
    confidence_labels = {
        "defined": tr("{feature}, defined"),
        "approximate": tr("{feature}, approximate"),
        "inferred": tr("{feature}, inferred"),
        "concealed": tr("{feature}, concealed"),
        "interpreted": tr("{feature}, interpreted"),
    }
    label = confidence_labels.get(confidence, "{feature}").format(feature=kind_labels[kind])
    if kind in ("thrust", "normal"):
        label += "\n" + (tr("(marks on the hanging wall)") if has_side else tr("(dip direction not stated)"))
    return label


def _create_symbol(kind: str, confidence: str, has_side: bool) -> QgsLineSymbol:
    colour = INTERPRETATION_COLOUR if confidence == "interpreted" else _FAULT_COLOUR
    properties = {"line_color": colour, "line_width": str(_LINE_WIDTH_MM), "capstyle": "flat", "joinstyle": "round"}
    if dash_pattern := _DASH_PATTERNS.get(confidence):
        properties |= {"use_custom_dash": "1", "customdash": dash_pattern}
    symbol = QgsLineSymbol.createSimple(properties)
    if ornament := _ORNAMENTS.get((kind, has_side)):
        marker_line = QgsMarkerLineSymbolLayer(rotateMarker=True, interval=ornament.interval_mm)
        marker_line.setOffsetAlongLine(_FIRST_ORNAMENT_OFFSET_MM)
        marker_line.setSubSymbol(
            QgsMarkerSymbol([create_marker_symbol_layer(part, colour, colour) for part in ornament.parts])
        )
        symbol.appendSymbolLayer(marker_line)
    return symbol
