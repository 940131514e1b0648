"""Construction of OGR geometries from arrays and from other geometries."""

import math
import struct
from collections.abc import Iterator

import numpy as np
from osgeo import ogr, osr

from ...core.arrays import AnyArray, FloatArray
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ..errors import translate_read_errors
from ..grid import Grid
from .rasterise import intersects_bounds
from .raw_layer import RawLayer
from .read import VectorLayer

# Lines and polygons are built as WKB, because OGR adds vertices one at a time: that takes a second per million, and
# a map can have fifty million.
_WKB_LITTLE_ENDIAN = 1
_WKB_LINESTRING_Z = 1002
_GEOMETRY_TYPE_BY_DIMENSION = ("Point", "LineString", "Polygon")
_BUFFER_QUADRANT_SEGMENTS = 8


def create_points(xy: FloatArray) -> Iterator[ogr.Geometry | None]:
    """Yield a point for each row of `xy` (point_count, 2), or None if a coordinate is not finite."""
    for x, y in xy.tolist():
        point = ogr.Geometry(ogr.wkbPoint)
        point.AddPoint_2D(x, y)
        yield point if math.isfinite(x + y) else None


def create_linestring(xy: FloatArray) -> ogr.Geometry:
    """Return the line through `xy` (vertex_count, 2), or (vertex_count, 3) with elevations."""
    type_code = _WKB_LINESTRING_Z if xy.shape[1] == 3 else ogr.wkbLineString
    header = struct.pack("<BI", _WKB_LITTLE_ENDIAN, type_code)
    return ogr.CreateGeometryFromWkb(header + _pack_vertices(xy))


def create_grid_linestring(grid: Grid, vertices: AnyArray) -> ogr.Geometry:
    """Return the line through `vertices` (vertex_count, 2), which are fractional (row, column) positions in `grid`."""
    return create_linestring(_to_map_coordinates(grid, vertices))


def create_grid_polygon(grid: Grid, rings: list[AnyArray]) -> ogr.Geometry:
    """Return the polygon with `rings`, each (vertex_count, 2) of fractional (row, column) positions in `grid`."""
    return create_polygon([_to_map_coordinates(grid, ring) for ring in rings])


def create_polygon(rings: list[FloatArray]) -> ogr.Geometry:
    """Return the polygon with `rings`, each (vertex_count, 2). Each ends with its first vertex."""
    header = struct.pack("<BII", _WKB_LITTLE_ENDIAN, ogr.wkbPolygon, len(rings))
    return ogr.CreateGeometryFromWkb(header + b"".join(map(_pack_vertices, rings)))


def create_ring_polygon(vertices: FloatArray) -> ogr.Geometry:
    """Return the polygon with the corners `vertices` (vertex_count, 2)."""
    return create_polygon([np.vstack([vertices, vertices[0]])])


def create_multipolygon(polygons: list[ogr.Geometry]) -> ogr.Geometry:
    """Return one multipolygon of the `polygons`, whose interiors must be disjoint."""
    multipolygon = ogr.Geometry(ogr.wkbMultiPolygon)
    for polygon in polygons:
        multipolygon.AddGeometry(polygon)
    return multipolygon


def create_box(left: float, bottom: float, right: float, top: float) -> ogr.Geometry:
    return create_ring_polygon(np.array([(left, bottom), (right, bottom), (right, top), (left, top)]))


def _to_map_coordinates(grid: Grid, vertices: AnyArray) -> FloatArray:
    west, cell_width, _, north, _, cell_height = grid.transform
    return vertices[:, ::-1] * (cell_width, cell_height) + (west, north)


def _pack_vertices(xy: FloatArray) -> bytes:
    return struct.pack("<I", len(xy)) + xy.astype("<f8").tobytes()


def unify_geometry_type(raw_layer: RawLayer) -> tuple[str, list[ogr.Geometry | None]]:
    """Return the narrowest `write_layer` geometry type that fits `raw_layer`, and its geometries in that type."""
    if raw_layer.wkb is None:
        return "None", []
    with translate_read_errors(raw_layer.table.name):
        geometries = [ogr.CreateGeometryFromWkb(wkb) if wkb else None for wkb in raw_layer.wkb]
        non_null_geometries = [geometry for geometry in geometries if geometry is not None]
        dimensions = {geometry.GetDimension() for geometry in non_null_geometries}
        if not dimensions:
            return "None", geometries
        if len(dimensions) > 1:
            return "Unknown", geometries

        geometry_type = _GEOMETRY_TYPE_BY_DIMENSION[dimensions.pop()]
        if any(geometry.GetGeometryName() != geometry_type.upper() for geometry in non_null_geometries):
            geometry_type = f"Multi{geometry_type}"
        type_code = getattr(ogr, f"wkb{geometry_type}")
        converted_geometries = [
            None if geometry is None else ogr.ForceTo(geometry, type_code) for geometry in geometries
        ]
    return geometry_type, converted_geometries


def get_layer_polygons(layer: VectorLayer) -> dict[int, ogr.Geometry]:
    """Return the polygons of `layer` by row index. Raise `UserError` if it has none."""
    polygons = {index: geometry for index, geometry in layer.geometries.items() if geometry.GetDimension() == 2}
    if not polygons:
        raise UserError(tr("{layer} has no polygons. Choose a polygon layer.").format(layer=layer.table.name))
    return polygons


def buffer_geometries(layer: VectorLayer, distance_m: float, grid: Grid, feedback: Feedback) -> list[ogr.Geometry]:
    """Return a buffer of `distance_m` around each feature of `layer` whose envelope is that near to `grid`."""
    _, cell_width, _, _, _, cell_height = grid.transform
    height_m, width_m = grid.cell_size_m
    metres_per_unit = np.array([width_m / cell_width, height_m / -cell_height])
    units_per_metre = 1 / metres_per_unit
    margin = distance_m * units_per_metre
    padding = np.concatenate([-margin, margin])
    search_bounds = [wrapped_grid.bounds + padding for wrapped_grid in grid.wrapped_grids]

    buffers = []
    with translate_read_errors(layer.table.name):
        to_metres = _create_scaling(*metres_per_unit)
        to_map_units = _create_scaling(*units_per_metre)
        for geometry in [*layer.geometries.values(), *create_points(layer.xy)]:
            if geometry is None:
                continue
            feedback.check_cancelled()
            envelope = np.array(geometry.GetEnvelope())
            if any(intersects_bounds(envelope, bounds) for bounds in search_bounds):
                scaled_geometry = geometry.Clone()  # Transform works in place, and the caller owns `geometry`.
                scaled_geometry.Transform(to_metres)
                buffer = scaled_geometry.Buffer(distance_m, _BUFFER_QUADRANT_SEGMENTS)
                buffer.Transform(to_map_units)
                buffers.append(buffer)
    return buffers


def _create_scaling(x_scale: float, y_scale: float) -> osr.CoordinateTransformation:
    options = osr.CoordinateTransformationOptions()
    options.SetOperation(f"+proj=affine +s11={x_scale:.17g} +s22={y_scale:.17g}")
    return osr.CoordinateTransformation(None, None, options)
