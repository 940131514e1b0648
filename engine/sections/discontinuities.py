"""The cells of a section's mesh across which a field jumps, and which therefore cannot be contoured.

Contouring interpolates across a jump, and so draws a sliver of every layer between those on its two sides. A field
jumps at a fault, and just below the ground where the map's unit is not the field's.
"""

from collections import defaultdict

import numpy as np
from osgeo import ogr

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..io.vector.geometry import create_multipolygon, create_ring_polygon
from .mesh import SectionMesh

# The rows and the columns of a cell's corners. The upper two are first, so that they prevail at the ground.
_CORNER_OFFSETS = np.array([[0, 0, 1, 1], [0, 1, 1, 0]])


def split_discontinuous_cells(mesh: SectionMesh, node_layers: IntArray) -> dict[int, ogr.Geometry]:
    """Split the discontinuous cells along the faults, and return the union of the parts by the index of their layer.

    A part has the layer in `node_layers` `(row_count, station_count)` of its first corner that is a node.
    """
    is_discontinuous = _find_discontinuous_cells(mesh, node_layers)
    if not is_discontinuous.any():
        return {}
    rings = [create_ring_polygon(_get_corners(mesh, *cell)).Boundary() for cell in np.argwhere(is_discontinuous)]
    lines = _collect_lines([*rings, *mesh.fault_lines])
    linework = ogr.ForceToMultiLineString(lines.Union(lines))  # Nodes the lines. GDAL 3.8 has no `UnaryUnion`.
    faces_by_layer = defaultdict(list)
    for face in linework.Polygonize():
        row, column = _locate_cell(mesh, *face.PointOnSurface().GetPoint_2D())
        if 0 <= row < len(is_discontinuous) and is_discontinuous[row, column]:  # The linework also encloses others.
            separations = _get_corners(mesh, row, column)[:, np.newaxis] - face.GetGeometryRef(0).GetPoints()
            row_offset, column_offset = _CORNER_OFFSETS[:, np.square(separations).sum(axis=2).min(axis=1).argmin()]
            faces_by_layer[int(node_layers[row + row_offset, column + column_offset])].append(face.Clone())
    return {layer: create_multipolygon(faces).UnionCascaded() for layer, faces in faces_by_layer.items()}


def _find_discontinuous_cells(mesh: SectionMesh, node_layers: IntArray) -> BoolArray:
    """Return which cells `(row_count − 1, station_count − 1)` have a fault between layers, or skip a surface layer."""
    layer_ranges = np.ptp(
        [node_layers[:-1, :-1], node_layers[:-1, 1:], node_layers[1:, :-1], node_layers[1:, 1:]], axis=0
    )
    is_discontinuous = np.zeros(layer_ranges.shape, dtype=bool)
    faults = _collect_lines(list(mesh.fault_lines))
    prepared_faults = faults.CreatePreparedGeometry()
    for row, column in np.argwhere((layer_ranges > 0) & mesh.is_near_fault[:-1, :-1]):
        is_discontinuous[row, column] = prepared_faults.Intersects(create_ring_polygon(_get_corners(mesh, row, column)))
    is_discontinuous[0] |= layer_ranges[0] > 1
    return is_discontinuous


def _get_corners(mesh: SectionMesh, row: int, column: int) -> FloatArray:
    nodes = (row + _CORNER_OFFSETS[0], column + _CORNER_OFFSETS[1])
    return np.column_stack([mesh.distances_m[nodes], mesh.elevations_m[nodes]])


def _locate_cell(mesh: SectionMesh, distance_m: float, elevation_m: float) -> tuple[int, int]:
    """Return the cell that contains a point. Its row is out of range if the point is above or below the mesh."""
    column = int(np.searchsorted(mesh.distances_m[0, 1:-1], distance_m))
    start_m, end_m = mesh.distances_m[0, column : column + 2]
    fraction = (distance_m - start_m) / (end_m - start_m)
    row_elevations_m = mesh.elevations_m[:, column : column + 2] @ (1 - fraction, fraction)
    return int(np.count_nonzero(row_elevations_m > elevation_m)) - 1, column


def _collect_lines(lines: list[ogr.Geometry]) -> ogr.Geometry:
    collection = ogr.Geometry(ogr.wkbMultiLineString)
    for line in lines:
        collection.AddGeometry(line)
    return collection
