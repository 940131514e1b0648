"""The sheet's legends. They are native QGIS legends, so they follow later changes to a layer's symbols."""

from html import escape
from typing import TYPE_CHECKING

from qgis.core import (
    Qgis,
    QgsDefaultVectorLayerLegend,
    QgsLayerTreeGroup,
    QgsLayerTreeLayer,
    QgsLayout,
    QgsLayoutItemLegend,
    QgsLayoutUtils,
    QgsLegendRenderer,
    QgsLegendStyle,
    QgsMapLayer,
    QgsMapLayerLegendUtils,
    QgsVectorLayer,
)

from ...engine.runtime.messages import replace_control_characters, tr
from .layers import SheetLayers
from .paper import Size
from .text import BODY_STYLE, HEADING_STYLE, SMALL_STYLE, TextStyle

if TYPE_CHECKING:
    from ...engine.sheet.content import LegendUnit, SheetContent

LEGEND_COLUMN_WIDTH_MM = 68.0
_SWATCH_SIZE_MM = Size(10.0, 4.6)
_INSET_SWATCH_SIZE_MM = Size(4, 3)
_GAP_MM = 2.5  # Between columns, and between a swatch and its text.
_PADDING_MM = 2
_MAX_SWATCH_LABEL_LENGTH = 5  # In characters. A longer code is the unit's name, which its entry shows.
_HEADING_WIDTH_MM = LEGEND_COLUMN_WIDTH_MM - _PADDING_MM
_ENTRY_WIDTH_MM = LEGEND_COLUMN_WIDTH_MM - _SWATCH_SIZE_MM.width - 2 * _GAP_MM - _PADDING_MM
_MEASUREMENT_DPI = 300


def create_main_legend(layout: QgsLayout, content: "SheetContent", layers: SheetLayers) -> QgsLayoutItemLegend:
    """Add a legend to `layout`, with a group for each polygon layer and one for all other symbols."""
    has_details = any(unit.age or unit.description for unit in content.units)
    unit_texts = (unit.name + unit.title + unit.age + unit.description for unit in content.units)
    entry_style = BODY_STYLE.fit_to_text(" ".join(unit_texts))
    legend = _create_empty_legend(layout, "legend", entry_style, _SWATCH_SIZE_MM, spacing_mm=3 if has_details else 1.8)

    # Where the entries are the codes themselves, the swatches need not repeat them.
    has_only_codes = all(not unit.title and layers.unit_labels[unit.name] == unit.name for unit in content.units)
    max_length = 0 if has_only_codes else _MAX_SWATCH_LABEL_LENGTH
    swatch_labels = {name: label if len(label) <= max_length else "" for name, label in layers.unit_labels.items()}
    units_by_name = {unit.name: unit for unit in content.units}
    for layer in layers.polygon_layers:
        node = _add_layer_node(legend, _add_group(legend, layer.name()), layer)
        for index, category in enumerate(layer.renderer().categories()):
            unit = units_by_name[category.value()]
            entry_html = _format_unit_entry(unit, swatch_labels[unit.name])
            QgsMapLayerLegendUtils.setLegendNodeUserLabel(node, index, entry_html)
        _label_swatches(layer, swatch_labels)
        legend.model().refreshLayerLegend(node)

    symbol_group = _add_group(legend, tr("Symbols"))
    for layer in (
        layers.contacts,
        *reversed(layers.observation_layers),
        layers.section_lines,
        layers.contours,
        layers.mask_overlay,
    ):
        if layer is not None:
            _add_layer_node(legend, symbol_group, layer)
    return legend


def create_inset_legend(layout: QgsLayout, layer: QgsMapLayer) -> QgsLayoutItemLegend:
    """Add a compact legend of the reliability raster `layer` to `layout`."""
    legend = _create_empty_legend(layout, "reliability legend", SMALL_STYLE, _INSET_SWATCH_SIZE_MM, spacing_mm=1.0)
    _add_layer_node(legend, legend.model().rootGroup(), layer)
    return legend


def resize_legend(legend: QgsLayoutItemLegend, column_count: int) -> Size:
    """Set the `column_count` of `legend`, and return the size in millimetres that its content then requires."""
    legend.setColumnCount(column_count)
    context = QgsLayoutUtils.createRenderContextForLayout(legend.layout(), painter=None, dpi=_MEASUREMENT_DPI)
    context.setFlag(Qgis.RenderContextFlag.ApplyScalingWorkaroundForTextRendering)  # QGIS sets it when it renders.
    size = QgsLegendRenderer(legend.model(), legend.legendSettings()).minimumSize(context)
    return Size(size.width(), size.height())


def _create_empty_legend(
    layout: QgsLayout, item_id: str, entry_style: TextStyle, swatch_size: Size, *, spacing_mm: float
) -> QgsLayoutItemLegend:
    legend = QgsLayoutItemLegend(layout)
    legend.setId(item_id)
    legend.setAutoUpdateModel(False)
    legend.model().rootGroup().clear()
    legend.setResizeToContents(False)
    legend.setBackgroundEnabled(False)
    legend.setBoxSpace(0.3)
    legend.setColumnSpace(_GAP_MM)
    legend.setSplitLayer(True)
    legend.setEqualColumnWidth(True)
    legend.setSymbolWidth(swatch_size.width)
    legend.setSymbolHeight(swatch_size.height)
    legend.setRasterStrokeWidth(0.15)
    for component, text_style in (
        (QgsLegendStyle.Style.SymbolLabel, entry_style),
        (QgsLegendStyle.Style.Group, HEADING_STYLE),
    ):
        text_format = text_style.to_text_format()
        text_format.setAllowHtmlFormatting(True)
        legend.rstyle(component).setTextFormat(text_format)
    legend.rstyle(QgsLegendStyle.Style.Group).setMargin(QgsLegendStyle.Side.Top, 5)
    legend.rstyle(QgsLegendStyle.Style.SymbolLabel).setMargin(QgsLegendStyle.Side.Left, _GAP_MM)
    legend.rstyle(QgsLegendStyle.Style.Symbol).setMargin(QgsLegendStyle.Side.Top, spacing_mm)
    layout.addLayoutItem(legend)
    return legend


def _add_group(legend: QgsLayoutItemLegend, heading: str) -> QgsLayerTreeGroup:
    lines = HEADING_STYLE.wrap_text(heading, _HEADING_WIDTH_MM)
    return legend.model().rootGroup().addGroup("\n".join(map(_escape_legend_text, lines)))


def _add_layer_node(legend: QgsLayoutItemLegend, group: QgsLayerTreeGroup, layer: QgsMapLayer) -> QgsLayerTreeLayer:
    """Add the symbols of `layer` to `group`, without the layer's name."""
    node = group.addLayer(layer)
    QgsLegendRenderer.setNodeLegendStyle(node, QgsLegendStyle.Style.Hidden)
    if not isinstance(layer, QgsVectorLayer):
        class_count = len(layer.renderer().classes())
        # Entry 0 of a raster's legend is the name of the band.
        QgsMapLayerLegendUtils.setLegendNodeOrder(node, list(range(1, class_count + 1)))
        legend.model().refreshLayerLegend(node)
    return node


def _format_unit_entry(unit: "LegendUnit", map_label: str) -> str:
    """Return the HTML for `unit`: its title; its name, unless the title or `map_label` shows it; age; description."""
    name = replace_control_characters(unit.name)
    title = unit.title or name
    is_name_displayed = name in (map_label, title) or name.casefold() in title.casefold().split()
    subtitle_parts = [] if is_name_displayed else [name]
    if unit.age:
        subtitle_parts.append(unit.age)

    if subtitle_parts or unit.description:
        bold_style = TextStyle(BODY_STYLE.size_pt, is_bold=True)
        lines = [f"<b>{line}</b>" for line in _wrap_entry_text(title, bold_style)]
    else:
        lines = _wrap_entry_text(title, BODY_STYLE)
    lines += [f"<i>{line}</i>" for line in _wrap_entry_text(" · ".join(subtitle_parts), BODY_STYLE)]
    lines += _wrap_entry_text(unit.description, BODY_STYLE)
    return "\n".join(lines)


def _wrap_entry_text(text: str, style: TextStyle) -> list[str]:
    return [_escape_legend_text(line) for line in style.wrap_text(text, _ENTRY_WIDTH_MM)]


def _escape_legend_text(text: str) -> str:
    """Escape HTML and the delimiter "[%": a legend evaluates expressions before it parses the markup."""
    return escape(text, quote=False).replace("[%", "&#91;%")


def _label_swatches(layer: QgsVectorLayer, unit_labels: dict[str, str]) -> None:
    """Display the map label of each unit on its legend swatch."""
    renderer = layer.renderer()
    rule_keys = [symbol_item.ruleKey() for symbol_item in renderer.legendSymbolItems()]
    labels = [unit_labels[category.value()] for category in renderer.categories()]
    layer_legend = QgsDefaultVectorLayerLegend(layer)
    layer_legend.setTextOnSymbolEnabled(True)
    layer_legend.setTextOnSymbolContent(dict(zip(rule_keys, labels, strict=True)))
    layer_legend.setTextOnSymbolTextFormat(layer.labeling().settings().format())
    layer.setLegend(layer_legend)
