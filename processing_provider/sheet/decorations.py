"""The main map's scale, north arrow and CRS description. Lengths are in millimetres."""

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsFillSymbol,
    QgsLayout,
    QgsLayoutItemMap,
    QgsLayoutItemPolygon,
    QgsLayoutItemScaleBar,
    QgsUnitTypes,
)
from qgis.PyQt.QtCore import QPointF, Qt
from qgis.PyQt.QtGui import QPolygonF, QTransform

from ...engine.runtime.messages import tr
from ...engine.runtime.units import round_up_to_step
from .items import Box, add_label, set_item_box
from .paper import format_scale
from .text import BODY_STYLE, FOREGROUND_COLOUR, HEADING_STYLE, SMALL_STYLE

_INTERVAL_MANTISSAS = (1, 2, 5)
_MIN_SEGMENT_LENGTH_M = 0.01  # On paper. After rounding, a segment of the scale bar is 10 to 25 mm long.

# The scale row contains, from left to right, the scale, the north arrow and the CRS description.
_SCALE_WIDTH_MM = 60
_NORTH_ARROW_OFFSET_MM = 77  # Of the arrow's axis from the left of the row.
_CRS_OFFSET_MM = 84
_CRS_WIDTH_MM = 60
SCALE_ROW_WIDTH_MM = _CRS_OFFSET_MM + _CRS_WIDTH_MM

_NORTH_ARROW_VERTICES_MM = ((0, -4.5), (2.2, 4.5), (0, 2.5), (-2.2, 4.5))  # Relative to the centre, tip first.
_MAX_CRS_NAME_LINES = 3


def add_scale_row(
    map_item: QgsLayoutItemMap, crs: QgsCoordinateReferenceSystem, scale: float, *, left: float, top: float
) -> None:
    """Add the scale, north arrow and CRS description of `map_item`, in a row that is `SCALE_ROW_WIDTH_MM` wide."""
    layout = map_item.layout()
    _add_scale_label(layout, crs, scale, left=left + 1, top=top)
    _add_scale_bar(map_item, crs, scale, left=left, top=top + 5.5)
    _add_north_arrow(layout, map_item.mapRotation(), centre_x=left + _NORTH_ARROW_OFFSET_MM, top=top)
    add_label(layout, "crs", _describe_crs(crs), BODY_STYLE, left=left + _CRS_OFFSET_MM, top=top, width=_CRS_WIDTH_MM)


def _add_scale_label(
    layout: QgsLayout, crs: QgsCoordinateReferenceSystem, scale: float, *, left: float, top: float
) -> None:
    """Add the representative fraction. With a valid `crs` it is an expression, and follows later edits of the map."""
    label = add_label(layout, "scale", [format_scale(scale)], HEADING_STYLE, left=left, top=top, width=_SCALE_WIDTH_MM)
    if crs.isValid():
        # `add_label` would escape the expression.
        label.setText("1:[% replace(format_number(map_get(item_variables('map'), 'map_scale'), 0, 'en'), ',', ' ') %]")


def _add_scale_bar(
    map_item: QgsLayoutItemMap, crs: QgsCoordinateReferenceSystem, scale: float, *, left: float, top: float
) -> None:
    segment_length_m = round_up_to_step(_MIN_SEGMENT_LENGTH_M * scale, _INTERVAL_MANTISSAS)
    max_length_m = _SCALE_WIDTH_MM * scale / 1000
    use_kilometres = segment_length_m >= 1000

    layout = map_item.layout()
    scale_bar = QgsLayoutItemScaleBar(layout)
    scale_bar.setId("scale bar")
    layout.addLayoutItem(scale_bar)
    scale_bar.setLinkedMap(map_item)
    scale_bar.setUnits(Qgis.DistanceUnit.Meters if crs.isValid() else Qgis.DistanceUnit.Unknown)
    scale_bar.setUnitsPerSegment(segment_length_m)
    scale_bar.setMapUnitsPerScaleBarUnit(1000 if use_kilometres else 1)
    scale_bar.setUnitLabel("km" if use_kilometres else "m")
    scale_bar.setNumberOfSegmentsLeft(0)
    scale_bar.setNumberOfSegments(int(max_length_m / segment_length_m))
    scale_bar.setHeight(1.5)
    scale_bar.setLabelBarSpace(1)
    scale_bar.setBoxContentSpace(0.5)
    scale_bar.setTextFormat(SMALL_STYLE.to_text_format())
    scale_bar.resizeToMinimumWidth()
    set_item_box(scale_bar, Box(left, top, width=scale_bar.rect().width(), height=7))


def _add_north_arrow(layout: QgsLayout, rotation: float, *, centre_x: float, top: float) -> None:
    """Add an arrow that is turned clockwise by `rotation` degrees, which must be within ±45, below the letter N."""
    transform = QTransform().translate(centre_x, top + 9).rotate(rotation)
    vertices = [transform.map(QPointF(x, y)) for x, y in _NORTH_ARROW_VERTICES_MM]
    arrow = QgsLayoutItemPolygon(QPolygonF(vertices), layout)
    arrow.setId("north arrow")
    arrow.setSymbol(QgsFillSymbol.createSimple({"color": FOREGROUND_COLOUR, "outline_style": "no"}))
    layout.addLayoutItem(arrow)
    label = add_label(layout, "north", [tr("N")], HEADING_STYLE, left=vertices[0].x() - 3, top=top - 0.5, width=6)
    label.setHAlign(Qt.AlignmentFlag.AlignHCenter)


def _describe_crs(crs: QgsCoordinateReferenceSystem) -> list[str]:
    """Return the name and the units of `crs` as wrapped lines."""
    if crs.isValid():
        crs_name = crs.description() or tr("Custom CRS")
        if crs.authid():
            crs_name += f" ({crs.authid()})"
        map_units = crs.mapUnits()
    else:
        crs_name = tr("No CRS is stated; units are taken for metres.")
        map_units = Qgis.DistanceUnit.Meters
    grid_description = tr("Grid in {units}. North is grid north.").format(units=QgsUnitTypes.toString(map_units))
    name_lines = BODY_STYLE.wrap_text(crs_name, _CRS_WIDTH_MM)[:_MAX_CRS_NAME_LINES]
    return name_lines + BODY_STYLE.wrap_text(grid_description, _CRS_WIDTH_MM)
