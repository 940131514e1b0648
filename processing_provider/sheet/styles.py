"""Renderers and labelling for the sheet's vector layers. Lengths are in millimetres."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from qgis.core import (
    Qgis,
    QgsCategorizedSymbolRenderer,
    QgsExpression,
    QgsFillSymbol,
    QgsLineSymbol,
    QgsMarkerSymbol,
    QgsPalLayerSettings,
    QgsPointPatternFillSymbolLayer,
    QgsProperty,
    QgsRendererCategory,
    QgsSimpleMarkerSymbolLayer,
    QgsSingleSymbolRenderer,
    QgsSymbol,
    QgsSymbolLayer,
    QgsVectorLayer,
    QgsVectorLayerSimpleLabeling,
    QgsVectorLayerUtils,
)
from qgis.PyQt.QtGui import QColor

from ...engine.runtime.messages import tr
from .text import FOREGROUND_COLOUR, TextStyle

if TYPE_CHECKING:
    from ...engine.sheet.content import LegendUnit

INTERPRETATION_COLOUR = "#7a1fa2"  # Of the structures that were drawn, not observed.

_UNIT_LABEL_STYLE = TextStyle(6, is_bold=True)
_MIN_LABELLED_CONTOUR_MM = 50
_CONTOUR_COLOUR = "#6b4423"
_CONTOUR_LABEL_STYLE = TextStyle(5)
_DIP_LABEL_STYLE = TextStyle(6)
_CONTACT_WIDTH_FACTOR = 0.8
_OBSTACLE_FACTOR = 0.5  # Low enough that a small polygon keeps its label.

_BEDDING_CATEGORY_EXPRESSION = """concat(if("is_interpreted", 'interpreted ', ''), "attitude")"""
_MIN_BEDDING_SPACING_MM = 7  # The space that a strike and dip symbol and its label occupy.
_BEDDING_VISIBILITY_EXPRESSION = f'"spacing_m" > {_MIN_BEDDING_SPACING_MM} * @map_scale / 1000'
# Dip directions are relative to grid north in the layer's CRS, which may differ from the sheet's CRS.
_LAYER_NORTH_EXPRESSION = (
    "degrees(azimuth(transform(@geometry, @layer_crs, @map_crs), "
    "transform(translate(@geometry, 0, 1e-4), @layer_crs, @map_crs)))"
)
_DIP_AZIMUTH_EXPRESSION = f'coalesce("dip_direction", 0) + coalesce({_LAYER_NORTH_EXPRESSION}, 0)'


class MarkerPart(NamedTuple):
    """One symbol layer of a marker."""

    shape: str
    size: float
    angle: float = 0
    offset: str = "0,0"


# The strike and dip symbols are oriented for a dip to the north.
_STRIKE_LINE = MarkerPart("line", size=4, angle=90)
_DIP_TICK = MarkerPart("line", size=1.2, offset="0,-0.6")
_BROKEN_STRIKE_LINE = tuple(MarkerPart("line", size=1.3, angle=90, offset=f"0,{shift}") for shift in (-1.55, 1.55))
_MARKER_PARTS_BY_ATTITUDE = {
    "inclined": (_STRIKE_LINE, _DIP_TICK),
    "overturned": (_STRIKE_LINE, _DIP_TICK, MarkerPart("half_arc", size=1.2, angle=180, offset="0.6,0")),
    "vertical": (_STRIKE_LINE, MarkerPart("line", size=1.8)),
    "horizontal": (MarkerPart("circle", size=1.8), MarkerPart("cross", size=3)),
    "trend": (_STRIKE_LINE,),
}


def get_unique_values(layer: QgsVectorLayer, field_name: str) -> set[object]:
    return layer.uniqueValues(layer.fields().indexOf(field_name))


def create_solid_fill(colour: str) -> QgsFillSymbol:
    """Return an opaque fill that has a dark outline only in the legend.

    On the map the contact layer draws the boundaries, and an outline in `colour` hides the seams between polygons.
    """
    symbol = QgsFillSymbol.createSimple({"color": colour, "outline_color": FOREGROUND_COLOUR, "outline_width": "0.1"})
    # A legend swatch has no feature, so its "class" is NULL.
    outline_colour = QgsProperty.fromExpression('if("class" IS NULL, NULL, @symbol_color)')
    symbol.symbolLayer(0).setDataDefinedProperty(QgsSymbolLayer.Property.StrokeColor, outline_colour)
    return symbol


def create_stippled_fill(colour: str) -> QgsFillSymbol:
    """Return a translucent fill in `colour` with a pattern of darker dots."""
    dark_colour = QColor(colour).darker(220).name()
    translucent_colour = QColor(colour)
    translucent_colour.setAlphaF(0.55)
    symbol = QgsFillSymbol.createSimple({"outline_color": dark_colour, "outline_width": "0.15"})
    symbol.setColor(translucent_colour)

    pattern = QgsPointPatternFillSymbolLayer()
    pattern.setSubSymbol(QgsMarkerSymbol.createSimple({"color": dark_colour, "size": "0.35", "outline_style": "no"}))
    pattern.setDistanceX(1.4)
    pattern.setDistanceY(1.2)
    pattern.setDisplacementX(0.7)
    symbol.appendSymbolLayer(pattern)
    return symbol


def style_unit_layer(
    layer: QgsVectorLayer,
    units: list["LegendUnit"],
    create_fill: Callable[[str], QgsFillSymbol],
    unit_labels: dict[str, str],
) -> None:
    """Fill each of `units` with `create_fill(unit.colour)`, and label its polygons with `unit_labels[unit.name]`."""
    categories = [QgsRendererCategory(unit.name, create_fill(unit.colour), unit.name) for unit in units]
    layer.setRenderer(QgsCategorizedSymbolRenderer("class", categories))

    settings = QgsPalLayerSettings()
    settings.placement = Qgis.LabelPlacement.Free  # Horizontal where that fits, and otherwise along the unit.
    settings.fitInPolygonOnly = True
    # QGIS tests each candidate label position against the whole outline, so a simplified one is faster.
    settings.geometryGenerator = "simplify(@geometry, @map_extent_width / 2000)"
    settings.geometryGeneratorEnabled = True
    settings.geometryGeneratorType = Qgis.GeometryType.Polygon
    settings.obstacleSettings().setIsObstacle(False)
    quote = QgsExpression.quotedString
    key_value_pairs = ", ".join(f"{quote(unit.name)}, {quote(unit_labels[unit.name])}" for unit in units)
    _enable_labels(layer, f'map_get(map({key_value_pairs}), "class")', _UNIT_LABEL_STYLE, settings)


def style_contact_layer(layer: QgsVectorLayer) -> None:
    """Keep the saved style of `layer` with thinner lines. Hide unused grades, and contacts that follow a fault."""
    grade_expression = 'if("on_fault", NULL, "grade")' if "on_fault" in layer.fields().names() else "grade"
    grades, _ = QgsVectorLayerUtils.getValues(layer, grade_expression)
    categories = []
    for saved_category in layer.renderer().categories():
        if saved_category.value() in grades:
            symbol = saved_category.symbol().clone()
            symbol.setWidth(_CONTACT_WIDTH_FACTOR * symbol.width())
            categories.append(QgsRendererCategory(saved_category.value(), symbol, saved_category.label()))
    layer.setRenderer(QgsCategorizedSymbolRenderer(grade_expression, categories))


def style_class_boundary_layer(layer: QgsVectorLayer) -> None:
    _apply_single_symbol(layer, QgsLineSymbol.createSimple({"line_color": FOREGROUND_COLOUR, "line_width": "0.1"}))


def style_contour_layer(layer: QgsVectorLayer) -> None:
    """Draw thin translucent contours. The index contours are heavier, and have labels where there is room."""
    symbol = QgsLineSymbol.createSimple({"line_color": _CONTOUR_COLOUR, "line_width": "0.08", "joinstyle": "round"})
    symbol.setOpacity(0.55)
    width = QgsProperty.fromExpression('if("is_index", 0.18, 0.08)')
    symbol.symbolLayer(0).setDataDefinedProperty(QgsSymbolLayer.Property.StrokeWidth, width)
    layer.setRenderer(QgsSingleSymbolRenderer(symbol))

    settings = QgsPalLayerSettings()
    settings.placement = Qgis.LabelPlacement.Line
    settings.priority = 0
    settings.lineSettings().setPlacementFlags(Qgis.LabelLinePlacementFlag.OnLine)
    settings.thinningSettings().setMinimumFeatureSize(_MIN_LABELLED_CONTOUR_MM)
    settings.obstacleSettings().setIsObstacle(False)
    _enable_labels(layer, 'if("is_index", "elevation", NULL)', _CONTOUR_LABEL_STYLE, settings, _CONTOUR_COLOUR)


def style_station_layer(layer: QgsVectorLayer) -> None:
    properties = {"color": FOREGROUND_COLOUR, "size": "0.8", "outline_color": "#ffffff", "outline_width": "0.08"}
    _apply_single_symbol(layer, QgsMarkerSymbol.createSimple(properties))


def style_bedding_layer(layer: QgsVectorLayer) -> None:
    """Draw labelled strike and dip symbols, hiding those that are too closely spaced at the map's scale."""
    legend_labels = {
        "inclined": tr("Bedding, with its dip"),
        "overturned": tr("Bedding, overturned"),
        "vertical": tr("Bedding, vertical"),
        "horizontal": tr("Bedding, horizontal"),
        "trend": tr("Trend of bedding"),
    }
    values, _ = QgsVectorLayerUtils.getValues(layer, _BEDDING_CATEGORY_EXPRESSION)
    categories = []
    for attitude, parts in _MARKER_PARTS_BY_ATTITUDE.items():
        if attitude in values:
            symbol = QgsMarkerSymbol([_create_bedding_symbol_layer(part, "#000000") for part in parts])
            categories.append(QgsRendererCategory(attitude, symbol, legend_labels[attitude]))
        if f"interpreted {attitude}" in values:  # The broken line distinguishes it without colour too.
            broken_parts = (*_BROKEN_STRIKE_LINE, *(part for part in parts if part != _STRIKE_LINE))
            symbol = QgsMarkerSymbol(
                [_create_bedding_symbol_layer(part, INTERPRETATION_COLOUR) for part in broken_parts]
            )
            label = legend_labels[attitude] + "\n" + tr("(interpreted, not measured)")
            categories.append(QgsRendererCategory(f"interpreted {attitude}", symbol, label))
    layer.setRenderer(QgsCategorizedSymbolRenderer(_BEDDING_CATEGORY_EXPRESSION, categories))
    _enable_dip_labels(layer)


def create_marker_symbol_layer(part: MarkerPart, line_colour: str, fill_colour: str = "0,0,0,0") -> QgsSymbolLayer:
    return QgsSimpleMarkerSymbolLayer.create(
        {
            "name": part.shape,
            "size": str(part.size),
            "angle": str(part.angle),
            "offset": part.offset,
            "color": fill_colour,
            "outline_color": line_colour,
            "outline_width": "0.25",
        }
    )


def _create_bedding_symbol_layer(part: MarkerPart, colour: str) -> QgsSymbolLayer:
    symbol_layer = create_marker_symbol_layer(part, colour)
    angle = QgsProperty.fromExpression(f"{symbol_layer.angle()} + {_DIP_AZIMUTH_EXPRESSION}")
    symbol_layer.setDataDefinedProperty(QgsSymbolLayer.Property.Angle, angle)
    visibility = QgsProperty.fromExpression(_BEDDING_VISIBILITY_EXPRESSION)
    symbol_layer.setDataDefinedProperty(QgsSymbolLayer.Property.LayerEnabled, visibility)
    return symbol_layer


def _enable_dip_labels(layer: QgsVectorLayer) -> None:
    """Label each inclined or overturned reading with its dip, beyond its tick. An interpreted dip is in brackets."""
    settings = QgsPalLayerSettings()
    settings.placement = Qgis.LabelPlacement.OverPoint
    settings.priority = 9  # Only the letters of a section rank higher.
    settings.obstacleSettings().setIsObstacle(False)
    azimuth = f"radians({_DIP_AZIMUTH_EXPRESSION} + @map_rotation)"
    offset = QgsProperty.fromExpression(f"array(3.3 * sin({azimuth}), -2.7 * cos({azimuth}))")
    visibility = QgsProperty.fromExpression(_BEDDING_VISIBILITY_EXPRESSION)
    properties = settings.dataDefinedProperties()
    properties.setProperty(QgsPalLayerSettings.Property.OffsetXY, offset)
    properties.setProperty(QgsPalLayerSettings.Property.Show, visibility)
    text = """format(if("is_interpreted", '(%1°)', '%1°'), round("dip"))"""
    _enable_labels(layer, f'if(coalesce("dip", 0) IN (0, 90), NULL, {text})', _DIP_LABEL_STYLE, settings)


def _enable_labels(
    layer: QgsVectorLayer,
    expression: str,
    style: TextStyle,
    settings: QgsPalLayerSettings,
    colour: str = FOREGROUND_COLOUR,
) -> None:
    """Label `layer` with the value of `expression`, in buffered text."""
    text_format = style.to_text_format()
    text_format.setColor(QColor(colour))
    text_format.buffer().setEnabled(True)
    text_format.buffer().setSize(0.3)
    text_format.buffer().setOpacity(0.7)
    settings.setFormat(text_format)
    settings.fieldName = expression
    settings.isExpression = True
    layer.setLabeling(QgsVectorLayerSimpleLabeling(settings))
    layer.setLabelsEnabled(True)


def _apply_single_symbol(layer: QgsVectorLayer, symbol: QgsSymbol) -> None:
    layer.setRenderer(QgsSingleSymbolRenderer(symbol))
    enable_label_obstacles(layer)


def enable_label_obstacles(layer: QgsVectorLayer) -> None:
    """Make the features of `layer` obstacles for the labels of other layers."""
    settings = QgsPalLayerSettings()
    settings.drawLabels = False
    settings.obstacleSettings().setFactor(_OBSTACLE_FACTOR)
    layer.setLabeling(QgsVectorLayerSimpleLabeling(settings))
    layer.setLabelsEnabled(True)
