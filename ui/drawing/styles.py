"""The symbols and attribute editors of the stroke layers."""

from qgis.core import (
    Qgis,
    QgsCategorizedSymbolRenderer,
    QgsDefaultValue,
    QgsEditorWidgetSetup,
    QgsFillSymbol,
    QgsLineSymbol,
    QgsMarkerSymbol,
    QgsPalLayerSettings,
    QgsProperty,
    QgsRendererCategory,
    QgsSimpleMarkerSymbolLayer,
    QgsSymbol,
    QgsSymbolLayer,
    QgsVectorLayer,
    QgsVectorLayerSimpleLabeling,
)

from .stroke_tables import STROKE_TABLES

_LINE_COLOUR = "#111111"
_LOCK_COLOUR = "#00b8d4"
_DEFAULT_CATEGORY_COLOUR = "#999999"


def configure_stroke_layer(layer: QgsVectorLayer, table_name: str) -> None:
    # The default value gives a timestamp to features that are digitised with the standard QGIS tools.
    fid_index = layer.fields().indexOf("fid")
    layer.setDefaultValueDefinition(fid_index, QgsDefaultValue("epoch(now())"))
    layer.setEditorWidgetSetup(fid_index, QgsEditorWidgetSetup("Hidden", {}))

    if table_name == "bedding":
        _apply_bedding_style(layer)
    elif table_name == "locked":
        fill_style = {"style": "no", "outline_color": _LOCK_COLOUR, "outline_width": "0.9"}
        layer.renderer().setSymbol(QgsFillSymbol.createSimple(fill_style))
    elif "class" in STROKE_TABLES[table_name].field_names:
        default_category = _create_category(layer, table_name, unit="", colour=_DEFAULT_CATEGORY_COLOUR)
        layer.setRenderer(QgsCategorizedSymbolRenderer("class", [default_category]))
    else:
        line_width = "0.9" if table_name == "faults" else "0.4"
        layer.renderer().setSymbol(QgsLineSymbol.createSimple({"color": _LINE_COLOUR, "width": line_width}))


def update_unit_categories(layer: QgsVectorLayer, table_name: str, unit_colours: dict[str, str]) -> None:
    """List the units of `unit_colours` in the class editors of `layer`, and add a symbol for each that has none."""
    value_map = [{unit: unit} for unit in ("", *unit_colours)]
    for field_name in STROKE_TABLES[table_name].field_names:
        if field_name.endswith("class"):
            editor_setup = QgsEditorWidgetSetup("ValueMap", {"map": value_map})
            layer.setEditorWidgetSetup(layer.fields().indexOf(field_name), editor_setup)

    renderer = layer.renderer()
    if isinstance(renderer, QgsCategorizedSymbolRenderer) and renderer.classAttribute() == "class":
        new_units = [unit for unit in unit_colours if renderer.categoryIndexForValue(unit) < 0]
        for unit in new_units:
            renderer.addCategory(_create_category(layer, table_name, unit, unit_colours[unit]))
        layer.emitStyleChanged()


def _create_category(layer: QgsVectorLayer, table_name: str, unit: str, colour: str) -> QgsRendererCategory:
    symbol = _create_unit_symbol(layer.geometryType(), colour, is_exclusion=table_name == "exclusions")
    return QgsRendererCategory(unit, symbol, unit)


def _create_unit_symbol(geometry_type: Qgis.GeometryType, colour: str, *, is_exclusion: bool) -> QgsSymbol:
    """Create a symbol that leaves the map beneath it visible. Exclusions are crossed or dotted."""
    if geometry_type == Qgis.GeometryType.Point:
        marker_shape = {"name": "cross_fill", "angle": "45"} if is_exclusion else {"name": "diamond"}
        marker_style = {"color": colour, "outline_color": _LINE_COLOUR, "size": "3.4"}
        return QgsMarkerSymbol.createSimple(marker_shape | marker_style)
    if geometry_type == Qgis.GeometryType.Polygon:
        fill_style = {"style": "diagonal_x" if is_exclusion else "no", "color": colour}
        outline_style = {"outline_color": _LINE_COLOUR, "outline_style": "dash"}
        return QgsFillSymbol.createSimple(fill_style | outline_style)
    line_style = "dot" if is_exclusion else "solid"
    inner_line = QgsLineSymbol.createSimple({"color": colour, "width": "0.9", "line_style": line_style})
    cased_line = QgsLineSymbol.createSimple({"color": _LINE_COLOUR, "width": "1.3"})
    cased_line.appendSymbolLayer(inner_line.takeSymbolLayer(0))
    return cased_line


def _apply_bedding_style(layer: QgsVectorLayer) -> None:
    """Apply the standard strike-and-dip symbol, labelled with the dip."""
    strike_line = _create_rotated_line(angle_from_dip_direction=90, size="5", offset="0,0")
    dip_tick = _create_rotated_line(angle_from_dip_direction=0, size="1.8", offset="0,-0.9")
    layer.renderer().setSymbol(QgsMarkerSymbol([strike_line, dip_tick]))

    label_settings = QgsPalLayerSettings()
    label_settings.fieldName = "dip"
    label_settings.dist = 2
    layer.setLabeling(QgsVectorLayerSimpleLabeling(label_settings))
    layer.setLabelsEnabled(True)


def _create_rotated_line(angle_from_dip_direction: int, size: str, offset: str) -> QgsSymbolLayer:
    symbol_layer = QgsSimpleMarkerSymbolLayer.create(
        {"name": "line", "size": size, "offset": offset, "outline_color": _LINE_COLOUR, "outline_width": "0.4"}
    )
    angle = QgsProperty.fromExpression(f'"dip_direction" + {angle_from_dip_direction}')
    symbol_layer.setDataDefinedProperty(QgsSymbolLayer.Property.Angle, angle)
    return symbol_layer
