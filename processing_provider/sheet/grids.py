"""The main map's coordinate grid, annotated on the left and below, and its graticule, on the right and above."""

import math

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsExpression,
    QgsLayoutItemMap,
    QgsLayoutItemMapGrid,
    QgsLineSymbol,
)
from qgis.PyQt.QtGui import QColor

from ...engine.runtime.units import round_up_to_step
from .paper import MapExtent
from .text import SMALL_STYLE

_Side = QgsLayoutItemMapGrid.BorderSide
_Display = QgsLayoutItemMapGrid.DisplayMode

_GRID_COLOUR = "#0046aa"  # The graticule is black.
_INTERVAL_MANTISSAS = (1, 2, 5)
_MIN_GRID_SPACING_M = 0.025  # On paper, like the next.
_MIN_GRATICULE_SPACING_M = 0.04
_GRATICULE_INTERVALS_ARCSEC = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 18_000, 36_000)
_ARCSEC_PER_DEGREE = 3600
_METRES_PER_ARCSEC = 30.9  # Of latitude.
_CORNER_CLEARANCE_MM = 8  # Annotations closer to a corner would overlap those of the adjacent side.


def add_coordinate_grid(map_item: QgsLayoutItemMap, extent: MapExtent, scale: float) -> None:
    """Enable an annotated grid on `map_item`, whose scale denominator is `scale`."""
    interval = round_up_to_step(_MIN_GRID_SPACING_M * scale / extent.metres_per_unit, _INTERVAL_MANTISSAS)
    grid = map_item.grid()
    grid.setIntervalX(interval)
    grid.setIntervalY(interval)
    line_symbol = QgsLineSymbol.createSimple({"line_color": _GRID_COLOUR, "line_width": "0.1"})
    line_symbol.setOpacity(0.45)
    grid.setLineSymbol(line_symbol)
    clearance = _CORNER_CLEARANCE_MM * scale / 1000 / extent.metres_per_unit
    label_expression = "format_number(@grid_number, 6, 'en', true, true)"
    _annotate_grid(grid, _Side.Bottom, _Side.Left, "@map_extent", (clearance, clearance), label_expression)
    text_format = grid.annotationTextFormat()
    text_format.setColor(QColor(_GRID_COLOUR))
    grid.setAnnotationTextFormat(text_format)
    map_item.updateBoundingRect()


def add_graticule(map_item: QgsLayoutItemMap, extent: MapExtent, scale: float) -> None:
    """Add annotated meridians and parallels on the map's own datum, unless its CRS has none."""
    geographic_crs = extent.crs.toGeographicCrs()
    if not geographic_crs.isValid():
        return
    if 'UNIT["grad"' in geographic_crs.toWkt():  # Such as NTF (Paris). The annotations must be in degrees.
        geographic_crs = QgsCoordinateReferenceSystem("EPSG:4326")
    to_geographic = QgsCoordinateTransform(extent.crs, geographic_crs, map_item.layout().project())
    latitude = to_geographic.transform(extent.rectangle.center()).y()
    arcsec_per_paper_m = (scale / _METRES_PER_ARCSEC / math.cos(math.radians(latitude)), scale / _METRES_PER_ARCSEC)
    x_interval, y_interval = (
        _select_graticule_interval(_MIN_GRATICULE_SPACING_M * rate) for rate in arcsec_per_paper_m
    )

    graticule = QgsLayoutItemMapGrid("Graticule", map_item)
    map_item.grids().addGrid(graticule)
    graticule.setCrs(geographic_crs)
    graticule.setIntervalX(x_interval / _ARCSEC_PER_DEGREE)
    graticule.setIntervalY(y_interval / _ARCSEC_PER_DEGREE)
    # Crosses would resemble the symbol of vertical bedding.
    graticule.setLineSymbol(QgsLineSymbol.createSimple({"line_color": "0,0,0,150", "line_width": "0.1"}))

    bounds_expression = f"transform(@map_extent, @map_crs, {QgsExpression.quotedString(geographic_crs.toWkt())})"
    x_clearance, y_clearance = (_CORNER_CLEARANCE_MM / 1000 * rate / _ARCSEC_PER_DEGREE for rate in arcsec_per_paper_m)
    format_function = "to_dms" if min(x_interval, y_interval) < 60 else "to_dm"
    label_expression = f"{format_function}(@grid_number, @grid_axis, 0, 'aligned')"
    _annotate_grid(graticule, _Side.Top, _Side.Right, bounds_expression, (x_clearance, y_clearance), label_expression)
    map_item.updateBoundingRect()


def _select_graticule_interval(min_interval_arcsec: float) -> int:
    intervals = (interval for interval in _GRATICULE_INTERVALS_ARCSEC if interval >= min_interval_arcsec)
    return next(intervals, _GRATICULE_INTERVALS_ARCSEC[-1])


def _annotate_grid(
    grid: QgsLayoutItemMapGrid,
    x_side: QgsLayoutItemMapGrid.BorderSide,
    y_side: QgsLayoutItemMapGrid.BorderSide,
    bounds_expression: str,
    clearances: tuple[float, float],
    label_expression: str,
) -> None:
    """Enable `grid`, and label the lines that are further than `clearances` (x, y), in its units, from its bounds."""
    grid.setEnabled(True)
    grid.setAnnotationEnabled(True)
    grid.setAnnotationTextFormat(SMALL_STYLE.to_text_format())
    grid.setAnnotationFrameDistance(1.2)
    grid.setAnnotationDirection(QgsLayoutItemMapGrid.AnnotationDirection.Vertical, y_side)
    displays = {x_side: _Display.LongitudeOnly, y_side: _Display.LatitudeOnly}
    for side in (_Side.Left, _Side.Right, _Side.Top, _Side.Bottom):
        grid.setAnnotationDisplay(displays.get(side, _Display.HideAll), side)

    x_clearance, y_clearance = clearances
    grid.setAnnotationFormat(QgsLayoutItemMapGrid.AnnotationFormat.CustomFormat)
    grid.setAnnotationExpression(
        f"with_variable('bounds', {bounds_expression}, if(if(@grid_axis = 'x', "
        f"min(@grid_number - x_min(@bounds), x_max(@bounds) - @grid_number) < {x_clearance:.9f}, "
        f"min(@grid_number - y_min(@bounds), y_max(@bounds) - @grid_number) < {y_clearance:.9f}), "
        f"'', {label_expression}))"
    )
