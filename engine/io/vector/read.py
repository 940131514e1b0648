"""Reading of a vector layer, or of a table with coordinates, into a target CRS."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from osgeo import ogr

from ...core.arrays import FloatArray, ObjectArray
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...settings.samples import CoordinateOptions, TableFormat
from ...settings.sources import DatumTransformations, LayerCopy, VectorSource
from ..crs import WGS84, create_transformation, is_same_crs, parse_crs, transform_points
from ..errors import translate_crs_errors, translate_read_errors
from ..tables.attribute_table import AttributeTable
from ..tables.coordinates import check_assumed_crs, is_in_degree_range, parse_axis_name, parse_table_points
from ..tables.field_names import extract_heading_keywords
from ..tables.geometry_column import detect_geometry_field, is_geometry_heading, parse_table_geometries
from .raw_layer import RawLayer, read_raw_layer

# The start of any little-endian WKB point. Z and M, if present, follow x and y.
_WKB_POINT_DTYPE = np.dtype([("byte_order", "u1"), ("type_code", "<u4"), ("xy", "<f8", 2)])
_WKB_POINT_TYPE_CODES = (1, 1001, 2001, 3001, 0x80000001)  # 2D; ISO's Z, M and ZM; the older 2.5D.
_WKB_POINT_HEADERS = {b"\1" + type_code.to_bytes(4, "little") for type_code in _WKB_POINT_TYPE_CODES}
_WKB_HEADER_SIZE = 5


@dataclass(frozen=True)
class VectorLayer:
    """A layer's attributes, and its geometries in the target CRS."""

    source: VectorSource
    table: AttributeTable
    xy: FloatArray  # (row_count, 2) NaN unless the feature is a single point.
    geometries: dict[int, ogr.Geometry]  # All other non-empty geometries by row index: 2D and without curves.
    source_xy: FloatArray  # (row_count, 2) Each feature's point, or the centre of its envelope, in `source_crs`.
    source_crs: str  # Declared or assumed.
    transformations: DatumTransformations = ()  # From `source_crs` to the target CRS.
    lacks_coordinate_fields: bool = False  # Its positions were detected, as it has neither of the named fields.


class _SourceGeometries(NamedTuple):
    """A layer's geometries before reprojection."""

    xy: FloatArray
    geometries: dict[int, ogr.Geometry]
    declared_crs: str
    implied_crs: str = ""  # A geographic CRS, if the headings or the notation of a table indicate degrees.
    is_from_coordinate_fields: bool = False


def read_layer(
    source: VectorSource,
    target_crs: str,
    feedback: Feedback,
    requested_fields: Iterable[str] = (),
    table_format: TableFormat = TableFormat(),
    coordinate_options: CoordinateOptions = CoordinateOptions(),
    *,
    dimension: int | None = None,
    are_options_shared: bool = False,
) -> VectorLayer:
    """Read `source` and reproject it to `target_crs`, unless that is empty.

    Of a large layer, only the leading fields, the position fields and those that share a keyword with one of
    `requested_fields` are read. Among several layers, one with geometries of `dimension` is preferred. With
    `are_options_shared`, the fields in `coordinate_options` may be meant for another layer of the run.
    """
    if isinstance(source, LayerCopy):
        coordinate_options = CoordinateOptions()
    if source.x_field or source.y_field:
        coordinate_options = replace(coordinate_options, x_field=source.x_field, y_field=source.y_field)
        are_options_shared = False
    requested_fields = [field for field in requested_fields if field]
    user_crs = _validate_user_crs(source.crs or coordinate_options.samples_crs)
    keywords: set[str] = set()
    for field in (*requested_fields, coordinate_options.x_field, coordinate_options.y_field):
        keywords |= extract_heading_keywords(field)

    def is_required(field: str) -> bool:
        return bool(extract_heading_keywords(field) & keywords or parse_axis_name(field) or is_geometry_heading(field))

    raw_layer = read_raw_layer(source, is_required, requested_fields, table_format, feedback, dimension)
    table = raw_layer.table
    named_fields = [field for field in (coordinate_options.x_field, coordinate_options.y_field) if field]
    may_lack_fields = are_options_shared and raw_layer.wkb is None and len(named_fields) == 2
    lacks_coordinate_fields = may_lack_fields and not any(map(table.find_field, named_fields))
    # Beside lines or polygons, x and y can only be centroids.
    if lacks_coordinate_fields or (are_options_shared and dimension):
        coordinate_options = replace(coordinate_options, x_field="", y_field="")
    with translate_read_errors(table.name):
        parsed = _parse_geometries(raw_layer, coordinate_options, feedback)
        source_xy = parsed.xy.copy()
        for index, geometry in parsed.geometries.items():
            source_xy[index] = np.reshape(geometry.GetEnvelope(), (2, 2)).mean(axis=1)

    with translate_crs_errors(table.name):
        source_crs = _resolve_source_crs(
            table.name, source_xy, parsed.declared_crs, user_crs, parsed.implied_crs, feedback
        )
        if target_crs and not source_crs:
            feedback.info(tr("{layer} has no CRS, and is taken to be in the predictors' CRS.").format(layer=table.name))
            if parsed.is_from_coordinate_fields and not coordinate_options.x_field:
                check_assumed_crs(table, parsed.xy, target_crs)
            source_crs = target_crs
        transformations = _get_local_crs_scaling(table.name, source_crs, target_crs) or source.transformations

    xy = transform_points(parsed.xy, source_crs, target_crs, table.name, transformations)
    geometries = _transform_geometries(parsed.geometries, source_crs, target_crs, table.name, transformations, feedback)
    return VectorLayer(source, table, xy, geometries, source_xy, source_crs, transformations, lacks_coordinate_fields)


def check_coordinate_fields(layers: Sequence[VectorLayer], options: CoordinateOptions) -> None:
    """Raise `UserError` if a table among `layers` lacks the fields in `options`, and no other layer has them."""
    if not any(layer.table.find_field(options.x_field) for layer in layers):
        for layer in layers:
            if layer.lacks_coordinate_fields:
                layer.table.require_field(options.x_field)


def _parse_geometries(raw_layer: RawLayer, options: CoordinateOptions, feedback: Feedback) -> _SourceGeometries:
    """Parse the native geometries of `raw_layer`, else its geometry column, else its x and y columns."""
    if raw_layer.wkb is not None:
        xy, geometries = _parse_wkb(raw_layer.wkb, feedback)
        return _SourceGeometries(xy, geometries, raw_layer.crs)

    if geometry_field := detect_geometry_field(raw_layer.table, options):
        column = parse_table_geometries(raw_layer.table, geometry_field, feedback)
        xy, geometries = _parse_wkb(column.wkb, feedback)
        return _SourceGeometries(xy, geometries, column.declared_crs or raw_layer.crs, column.implied_crs)

    xy, implied_crs = parse_table_points(raw_layer.table, options, feedback)
    return _SourceGeometries(xy, {}, raw_layer.crs, implied_crs, is_from_coordinate_fields=True)


def _parse_wkb(wkb_values: ObjectArray, feedback: Feedback) -> tuple[FloatArray, dict[int, ogr.Geometry]]:
    """Return the `xy` and `geometries` of a `VectorLayer`. Little-endian points are decoded in bulk, without OGR."""
    is_point = np.array([bool(wkb) and wkb[:_WKB_HEADER_SIZE] in _WKB_POINT_HEADERS for wkb in wkb_values], dtype=bool)
    record_size = _WKB_POINT_DTYPE.itemsize
    point_records = b"".join(wkb[:record_size] for wkb in compress(wkb_values, is_point))
    xy = np.full((len(wkb_values), 2), np.nan)
    xy[is_point] = np.frombuffer(point_records, dtype=_WKB_POINT_DTYPE)["xy"]

    geometries = {}
    for index in np.flatnonzero(~is_point).tolist():
        feedback.check_cancelled()
        geometry = ogr.CreateGeometryFromWkb(wkb_values[index]) if wkb_values[index] else None
        if geometry is not None and not geometry.IsEmpty():
            geometry.FlattenTo2D()
            geometries[index] = geometry.GetLinearGeometry() if geometry.HasCurveGeometry() else geometry
    return xy, geometries


def _validate_user_crs(crs: str) -> str:
    """Return `crs` as WKT2, or "" if it is empty. Raise `UserError` unless it is a horizontal CRS."""
    if not crs:
        return ""
    message = tr("“{crs}” is not a CRS. Give a code such as EPSG:4326.").format(crs=crs)
    with translate_read_errors(crs):
        try:
            spatial_reference = parse_crs(crs)
        except RuntimeError as error:
            raise UserError(message) from error
        if not (spatial_reference.IsProjected() or spatial_reference.IsGeographic() or spatial_reference.IsLocal()):
            raise UserError(message)
        return str(spatial_reference.ExportToWkt(["FORMAT=WKT2"]))


def _resolve_source_crs(
    layer_name: str, xy: FloatArray, declared_crs: str, user_crs: str, implied_crs: str, feedback: Feedback
) -> str:
    """Return the CRS of `xy` (row_count, 2): normally `declared_crs`, else `user_crs`, else `implied_crs`, else ""."""
    if implied_crs and is_in_degree_range(xy):
        # A projected CRS must be meant for other columns or layers. So must `user_crs`, if the headings name a datum.
        geographic_crss = [crs for crs in (declared_crs, user_crs) if crs and parse_crs(crs).IsGeographic()]
        if geographic_crss and (implied_crs == WGS84 or geographic_crss[0] == declared_crs):
            return geographic_crss[0]
        message = tr("{layer} has longitudes and latitudes, which are taken to be in {crs}.")
        feedback.info(message.format(layer=layer_name, crs=parse_crs(implied_crs).GetName()))
        return implied_crs

    if not declared_crs or not user_crs:
        return declared_crs or user_crs
    declared_reference = parse_crs(declared_crs)
    # A local CRS is not georeferenced, and GeoJSON declares degrees whatever its coordinates are.
    if declared_reference.IsLocal() or (declared_reference.IsGeographic() and not is_in_degree_range(xy)):
        return user_crs
    if not is_same_crs(declared_crs, user_crs):
        message = tr("{layer} declares its CRS, {crs}, so “CRS of the samples” does not apply to it.")
        feedback.warn(message.format(layer=layer_name, crs=declared_reference.GetName()))
    return declared_crs


def _get_local_crs_scaling(layer_name: str, source_crs: str, target_crs: str) -> DatumTransformations:
    """Return the unit conversion from `source_crs` to `target_crs` if the source is a local CRS, else ().

    PROJ cannot transform from a local CRS, so it is assumed to equal the target except for its unit.
    """
    if not source_crs or not target_crs:
        return ()
    source_reference = parse_crs(source_crs)
    if not source_reference.IsLocal():
        return ()
    target_reference = parse_crs(target_crs)
    scale = source_reference.GetLinearUnits() / target_reference.GetLinearUnits()
    if not target_reference.IsLocal() and not np.isclose(scale, 1, rtol=1e-9):
        message = tr(
            "{layer} is on a local grid in {unit}, and the predictors are in {crs}, whose unit differs. "
            "Give the layer its correct CRS."
        )
        unit_name = source_reference.GetLinearUnitsName()
        raise UserError(message.format(layer=layer_name, unit=unit_name, crs=target_reference.GetName()))
    return ((source_crs, target_crs, f"+proj=affine +s11={scale:.17g} +s22={scale:.17g}"),)


def _transform_geometries(
    geometries: dict[int, ogr.Geometry],
    source_crs: str,
    target_crs: str,
    layer_name: str,
    transformations: DatumTransformations,
    feedback: Feedback,
) -> dict[int, ogr.Geometry]:
    """Transform `geometries` in place, and return those that have finite coordinates in `target_crs`."""
    valid_geometries = {}
    with translate_crs_errors(layer_name):
        transformation = None
        if not is_same_crs(source_crs, target_crs):
            transformation = create_transformation(source_crs, target_crs, transformations)
        with ogr.ExceptionMgr(useExceptions=False):
            for index, geometry in geometries.items():
                feedback.check_cancelled()
                if transformation is not None and geometry.Transform(transformation) != ogr.OGRERR_NONE:
                    continue
                if np.isfinite(geometry.GetEnvelope()).all():
                    valid_geometries[index] = geometry
    return valid_geometries
