"""Validation of strokes, and their rasterisation onto the grid."""

from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
from osgeo import ogr

from ..core.arrays import FloatArray, IntArray
from ..core.windows import Window
from ..io.errors import translate_read_errors
from ..io.vector.longitudes import iter_simple_geometries
from ..observations.evidence.bedding import compute_true_north_azimuth
from ..observations.evidence.geometry_cells import extract_line_vertices, find_contact_cells, find_covered_cells
from ..observations.observation_table import LINE, POINT, POLYGON
from ..runtime.errors import UserError
from ..runtime.messages import format_list, tr
from .context import EditContext
from .operations import Assignment
from .rasters import compute_bounding_window
from .stroke import OPTION_NAMES_BY_KIND, STATION_KINDS, WITHDRAWN_STATION, Stroke

NO_CLASS = -1

_MAX_COORDINATE = 1e12  # Beyond the range of any CRS.
_MAX_QUOTED_LENGTH = 60
# A station's influence extends about half a sample spacing, which is twice the default radius.
_RADIUS_FACTORS = {"lock": 0, WITHDRAWN_STATION: 2}
_CONTACT_CAPTURE_FACTOR = 3  # In default radii. A radius that the stroke states is never exceeded.
_MARGIN_CELLS = 2  # A contact binds cells on both sides of its line.


@dataclass(frozen=True, eq=False)
class Shape:
    """A valid stroke on the grid. Positions are fractional cells, with integers at cell centres."""

    stroke: Stroke
    geometry: ogr.Geometry
    radius_m: float
    capture_radius_m: float  # At least `radius_m`: the greatest distance from which a contact moves onto the stroke.
    window: Window  # Contains every cell that the stroke can change.
    flat_indices: IntArray  # Sorted: the cells under the geometry. Empty for a lock, which can have any size.
    class_indices: tuple[int, ...] = ()  # For a contact, the left and the right one, or `NO_CLASS`.
    assignments: tuple[Assignment, ...] = ()
    lines: tuple[FloatArray, ...] = ()  # The vertices (vertex_count, 2) of each part of a contact or a fault.
    dip_direction: float = 0  # In degrees from grid north.


def build_shape(stroke: Stroke, context: EditContext) -> Shape:
    """Raise `UserError` if `stroke` is invalid."""
    if stroke.kind not in (*OPTION_NAMES_BY_KIND, *STATION_KINDS):
        message = tr("An edit cannot be of the kind “{kind}”. Choose from: {kinds}.")
        raise UserError(message.format(kind=stroke.kind, kinds=format_list(list(OPTION_NAMES_BY_KIND))))
    radius_m = context.default_radius_m if stroke.radius is None else stroke.radius
    if not _is_in_range(radius_m, _MAX_COORDINATE):
        raise UserError(tr("radius must be a number of metres >= 0, got {radius!r}.").format(radius=stroke.radius))
    radius_m *= _RADIUS_FACTORS.get(stroke.kind, 1)
    capture_radius_m = radius_m * (_CONTACT_CAPTURE_FACTOR if stroke.kind == "contact" and stroke.radius is None else 1)

    grid = context.grid
    geometry = parse_geometry(stroke.wkt)
    west, east, south, north = geometry.GetEnvelope()
    corners = grid.to_fractional_cells(np.array([[west, north], [east, south]])) - 0.5
    window = compute_bounding_window(corners, capture_radius_m + _MARGIN_CELLS * max(grid.cell_size_m), grid)
    shape = Shape(
        stroke, geometry, float(radius_m), float(capture_radius_m), window, flat_indices=np.zeros(0, np.int64)
    )
    with translate_read_errors(tr("the edit")):
        dimensions = {part.GetDimension() for part in iter_simple_geometries(geometry)}
        if stroke.kind == "lock":
            if dimensions != {POLYGON}:
                raise UserError(tr("Locked ground is a polygon. Draw one with three vertices or more."))
            return shape
        if stroke.kind in ("contact", "fault"):
            if dimensions != {LINE} or not (lines := extract_line_vertices(geometry, grid)):
                raise UserError(tr("A contact or a fault is a line. Draw one with two vertices or more."))
            return _add_line_cells(replace(shape, lines=tuple(lines)), context)
        shape = replace(shape, flat_indices=find_covered_cells(geometry, grid))

    if stroke.kind == "bedding":
        if dimensions != {POINT} or len(shape.flat_indices) > 1:
            raise UserError(tr("A reading of bedding is one point. Give it as POINT(x y)."))
        north_azimuths = compute_true_north_azimuth(np.array([[west, north]]), grid) if len(shape.flat_indices) else [0]
        return replace(shape, dip_direction=(_validate_dip_direction(stroke) + north_azimuths[0]) % 360)
    if stroke.kind == WITHDRAWN_STATION:
        return shape
    class_index = context.find_class_index(stroke.name)
    assignment = Assignment(shape.flat_indices, class_index, is_exclusion=stroke.kind == "exclude")
    return replace(shape, class_indices=(class_index,), assignments=(assignment,))


def parse_geometry(wkt: str) -> ogr.Geometry:
    """Return a two-dimensional geometry without curves. Raise `UserError` unless `wkt` is one with finite vertices."""
    message = tr("“{text}” is no geometry. Give WKT in the map's CRS, such as POINT(512300 7510200).")
    invalid_geometry_error = UserError(message.format(text=str(wkt)[:_MAX_QUOTED_LENGTH]))
    try:
        with translate_read_errors(tr("the edit")):
            geometry = ogr.CreateGeometryFromWkt(str(wkt)).GetLinearGeometry()
            geometry.FlattenTo2D()
            geometry.CloseRings()
    except UserError as error:
        raise invalid_geometry_error from error
    if geometry.IsEmpty() or not np.abs(geometry.GetEnvelope()).max() < _MAX_COORDINATE:
        raise invalid_geometry_error
    return geometry


def _add_line_cells(shape: Shape, context: EditContext) -> Shape:
    left_cells, right_cells = find_contact_cells(shape.geometry, context.grid)
    shape = replace(shape, flat_indices=np.union1d(left_cells, right_cells))
    if shape.stroke.kind == "fault":
        return shape

    labels = (shape.stroke.left, shape.stroke.right)
    class_indices = tuple(context.find_class_index(label) if label else NO_CLASS for label in labels)
    if len(set(class_indices)) < 2:
        raise UserError(tr("A contact parts two classes. Name a different one on each side."))
    side_cells = (np.setdiff1d(left_cells, right_cells), np.setdiff1d(right_cells, left_cells))
    assignments = (Assignment(cells, index) for cells, index in zip(side_cells, class_indices, strict=True))
    named_assignments = tuple(assignment for assignment in assignments if assignment.class_index != NO_CLASS)
    return replace(shape, class_indices=class_indices, assignments=named_assignments)


def _validate_dip_direction(stroke: Stroke) -> float:
    dip_direction = 0 if stroke.dip == 0 else stroke.dip_direction
    has_valid_dip = stroke.dip is None or _is_in_range(stroke.dip, 90)
    if dip_direction is None or not (has_valid_dip and _is_in_range(dip_direction, 360)):
        raise UserError(tr("Bedding needs a dip from 0 to 90 and a dip direction from 0 to 360 degrees."))
    return float(dip_direction)


def _is_in_range(value: object, maximum: float) -> bool:
    return isinstance(value, Real) and 0 <= float(value) <= maximum
