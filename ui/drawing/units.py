"""Looking up units in the displayed class map. Geometries are in the CRS of its layer."""

import math
from collections import Counter

from qgis.core import QgsGeometry, QgsPointXY, QgsRasterLayer

_SAMPLE_POINT_COUNT = 9  # Along a line.
_OFFSET_GROWTH_FACTOR = 1.4
_MIN_SEARCH_DISTANCE_CELLS = 8
# Degrees clockwise from the direction of the line.
_LEFT_ANGLE = -90
_RIGHT_ANGLE = 90


def identify_unit(prediction_layer: QgsRasterLayer, units: list[str], point: QgsPointXY) -> str:
    """Return the element of `units`, which is in class code order, at `point`. Return "" for NoData."""
    class_code, is_valid = prediction_layer.dataProvider().sample(point, 1)
    if is_valid and 1 <= class_code <= len(units):
        return units[int(class_code) - 1]
    return ""


def identify_adjacent_units(prediction_layer: QgsRasterLayer, units: list[str], line: QgsGeometry) -> tuple[str, str]:
    """Return the units on the left and right of `line`, at the smallest offset from it at which they differ.

    The offset grows because `line` usually redraws a nearby contact. If the units never differ, the right one is "".
    """
    chainages = [line.length() * (index + 0.5) / _SAMPLE_POINT_COUNT for index in range(_SAMPLE_POINT_COUNT)]
    line_points = [line.interpolate(chainage).asPoint() for chainage in chainages]
    line_azimuths = [math.degrees(line.interpolateAngle(chainage)) for chainage in chainages]

    def find_majority_unit(offset: float, side_angle: int) -> str:
        unit_counts = Counter[str]()
        for point, azimuth in zip(line_points, line_azimuths, strict=True):
            if unit := identify_unit(prediction_layer, units, point.project(offset, azimuth + side_angle)):
                unit_counts[unit] += 1
        return max(unit_counts, key=lambda unit: unit_counts[unit], default="")

    cell_size = prediction_layer.rasterUnitsPerPixelX()
    max_offset = max(line.length(), _MIN_SEARCH_DISTANCE_CELLS * cell_size)
    offset = cell_size
    while offset <= max_offset:
        left_unit = find_majority_unit(offset, _LEFT_ANGLE)
        right_unit = find_majority_unit(offset, _RIGHT_ANGLE)
        if left_unit and right_unit and left_unit != right_unit:
            return left_unit, right_unit
        offset *= _OFFSET_GROWTH_FACTOR
    return find_majority_unit(cell_size, _LEFT_ANGLE), ""
