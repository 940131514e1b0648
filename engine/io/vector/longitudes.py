"""Wrapping of longitudes into the range of a geographic grid, on which -170 and 190 are the same meridian."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from osgeo import ogr

from ..crs import parse_crs
from ..errors import translate_crs_errors
from ..grid import Grid
from .read import VectorLayer

# A segment that spans more degrees crosses the antimeridian, unless it spans 360: that is the edge of a world map.
_MIN_LONGITUDE_JUMP = 270
_SIMPLE_GEOMETRY_TYPES = (ogr.wkbPoint, ogr.wkbLineString, ogr.wkbPolygon, ogr.wkbTriangle)


def wrap_layer_longitudes(layer: VectorLayer, grid: Grid) -> VectorLayer:
    """Return `layer` with longitudes shifted by ±360 where that moves them into `grid`, if its CRS is geographic."""
    with translate_crs_errors(layer.table.name):
        if not grid.crs or not parse_crs(grid.crs).IsGeographic():
            return layer
        west, _, east, _ = grid.bounds
        xy = layer.xy.copy()
        longitudes = xy[:, 0]
        longitudes[(longitudes >= -360) & (longitudes < west) & (longitudes + 360 < east)] += 360
        longitudes[(longitudes <= 360) & (longitudes >= east) & (longitudes - 360 >= west)] -= 360
        geometries = {index: _wrap_geometry(geometry, west, east) for index, geometry in layer.geometries.items()}
        return replace(layer, xy=xy, geometries=geometries)


def iter_simple_geometries(geometry: ogr.Geometry) -> Iterator[ogr.Geometry]:
    """Yield the non-empty points, lines and polygons in `geometry`. They are valid only while `geometry` is alive."""
    if geometry.GetGeometryType() not in _SIMPLE_GEOMETRY_TYPES:
        for part in geometry:
            yield from iter_simple_geometries(part)
    elif not geometry.IsEmpty():
        yield geometry


def _wrap_geometry(geometry: ogr.Geometry, west: float, east: float) -> ogr.Geometry:
    """Shift each part of `geometry` into [`west`, `east`). A part across the edge of a world grid is duplicated."""
    min_x, max_x, _, _ = geometry.GetEnvelope()
    is_out_of_range = max(-min_x, max_x) > 360
    may_cross_antimeridian = max_x - min_x >= _MIN_LONGITUDE_JUMP
    may_overlap_after_shift = min_x + 360 < east or max_x - 360 >= west
    if is_out_of_range or not (may_cross_antimeridian or may_overlap_after_shift):
        return geometry

    wrapped_parts = []
    for part in iter_simple_geometries(geometry):
        continuous_part = _unwrap_longitudes(part)
        min_x, max_x, _, _ = continuous_part.GetEnvelope()
        shifts = [shift for shift in (0, -360, 360) if min_x + shift < east and max_x + shift >= west]
        for shift in shifts or [0]:
            wrapped_parts.append(_shift_longitudes(continuous_part, shift) if shift else continuous_part)

    is_polygonal = all(part.GetDimension() == 2 for part in wrapped_parts)
    collection = ogr.Geometry(ogr.wkbMultiPolygon if is_polygonal else ogr.wkbGeometryCollection)
    for part in wrapped_parts:
        collection.AddGeometry(part)
    return collection


def _unwrap_longitudes(part: ogr.Geometry) -> ogr.Geometry:
    """Return `part` with continuous longitudes: if it crosses the antimeridian, add 360 to its western vertices."""
    outline = next(iter(part), part)  # The exterior ring, if `part` is a polygon.
    longitudes = np.array(outline.GetPoints())[:, 0]
    steps = np.abs(np.diff(longitudes))
    has_jump = ((steps > _MIN_LONGITUDE_JUMP) & (steps < 360)).any()
    if has_jump and np.ptp(np.unwrap(longitudes, period=360)) < 180:
        return _shift_longitudes(part, 360, west_of=(longitudes.min() + longitudes.max()) / 2)
    return part


def _shift_longitudes(part: ogr.Geometry, shift: float, west_of: float = np.inf) -> ogr.Geometry:
    """Return a copy of `part` with `shift` added to each longitude less than `west_of`."""
    shifted_part = part.Clone()
    for ring in list(shifted_part) or [shifted_part]:  # A point or a line has no rings.
        for index, (longitude, latitude) in enumerate(ring.GetPoints() or ()):
            if longitude < west_of:
                ring.SetPoint_2D(index, longitude + shift, latitude)
    return shifted_part
