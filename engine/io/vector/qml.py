"""Generation of QGIS vector layer styles in QML."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

_DEFAULT_OUTLINE_COLOUR = "#232323"


class QmlSymbol(NamedTuple):
    symbol_type: str  # "marker", "line" or "fill".
    properties: dict[str, str | float]  # Of QGIS's simple symbol layer of that type. Sizes are in millimetres.


def create_marker_symbol(
    colour: str,
    size: float = 2.0,
    shape: str = "circle",
    outline_colour: str = _DEFAULT_OUTLINE_COLOUR,
    outline_width: float = 0.2,
) -> QmlSymbol:
    return QmlSymbol(
        "marker",
        {"name": shape, "color": colour, "size": size, "outline_color": outline_colour, "outline_width": outline_width},
    )


def create_line_symbol(colour: str, width: float = 0.4, dash: str = "solid") -> QmlSymbol:
    return QmlSymbol("line", {"line_color": colour, "line_width": width, "line_style": dash})


def create_fill_symbol(
    colour: str, outline: str = _DEFAULT_OUTLINE_COLOUR, width: float = 0.2, pattern: str = "solid"
) -> QmlSymbol:
    """Return a fill symbol whose outline has the colour `outline` and the given `width`."""
    return QmlSymbol("fill", {"color": colour, "style": pattern, "outline_color": outline, "outline_width": width})


def build_categorised_style(attribute: str, categories: Iterable[tuple[str, str, QmlSymbol]]) -> str:
    """Return a style with one category per (value, label, symbol). Later categories are drawn on top.

    `attribute` is a field name or a QGIS expression.
    """
    category_elements = []
    symbol_elements = []
    for index, (value, label, symbol) in enumerate(categories):
        category_elements.append(
            f'<category symbol="{index}" value="{_escape_xml(value)}" label="{_escape_xml(label)}" render="true"/>'
        )
        symbol_elements.append(_format_symbol(symbol, index))
    return (
        '<qgis version="3.40" styleCategories="Symbology">'
        f'<renderer-v2 type="categorizedSymbol" attr="{_escape_xml(attribute)}" symbollevels="1">'
        f"<categories>{''.join(category_elements)}</categories>"
        f"<symbols>{''.join(symbol_elements)}</symbols>"
        "</renderer-v2></qgis>"
    )


def add_labels(style: str, field: str, font_size: float, placement_attributes: str) -> str:
    """Return `style` with labels from `field`. `placement_attributes` is the XML inside QGIS's <placement> tag."""
    settings_element = _format_label_settings(field, font_size, placement_attributes, is_expression=False)
    return _add_labelling(style, f'<labeling type="simple">{settings_element}</labeling>')


def add_line_end_labels(style: str, start_expression: str, end_expression: str, font_size: float) -> str:
    """Return `style` with a label beside the first and the last vertex of each line."""
    rule_elements = []
    for function, expression in (("start_point", start_expression), ("end_point", end_expression)):
        placement_attributes = (
            'placement="0" dist="1" priority="10" overlapHandling="AllowOverlapIfRequired" '
            f'geometryGeneratorEnabled="1" geometryGenerator="{function}(@geometry)" '
            'geometryGeneratorType="PointGeometry"'
        )
        settings_element = _format_label_settings(expression, font_size, placement_attributes, is_expression=True)
        rule_elements.append(f'<rule key="{function}">{settings_element}</rule>')
    return _add_labelling(style, f'<labeling type="rule-based"><rules>{"".join(rule_elements)}</rules></labeling>')


def _format_label_settings(field: str, font_size: float, placement_attributes: str, *, is_expression: bool) -> str:
    return (
        f'<settings><text-style fieldName="{escape(field)}" isExpression="{is_expression:d}" fontSize="{font_size}" '
        'fontSizeUnit="Point" textColor="32,32,32,255" textOpacity="1" multilineHeight="1" fontWeight="50">'
        '<text-buffer bufferDraw="1" bufferSize="0.5" bufferColor="255,255,255,255" bufferOpacity="0.7"/></text-style>'
        '<text-format autoWrapLength="16" useMaxLineLengthForAutoWrap="1" multilineAlign="1"/>'
        f'<placement {placement_attributes}/><rendering drawLabels="1"/></settings>'
    )


def _add_labelling(style: str, labelling_element: str) -> str:
    style = style.replace('styleCategories="Symbology"', 'styleCategories="Symbology|Labeling" labelsEnabled="1"', 1)
    return style.removesuffix("</qgis>") + labelling_element + "</qgis>"


def _format_symbol(symbol: QmlSymbol, index: int) -> str:
    option_elements = "".join(
        f'<Option type="QString" name="{name}" value="{_escape_xml(str(value))}"/>'
        for name, value in symbol.properties.items()
    )
    return (
        f'<symbol name="{index}" type="{symbol.symbol_type}">'
        f'<layer class="Simple{symbol.symbol_type.title()}" pass="{index}">'
        f'<Option type="Map">{option_elements}</Option></layer></symbol>'
    )


def _escape_xml(text: str) -> str:
    """Escape `text` for an attribute value, in which a parser would replace newlines and tabs by spaces."""
    return escape(text).replace("\n", "&#10;").replace("\t", "&#9;")
