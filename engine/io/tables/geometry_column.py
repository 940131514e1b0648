"""Detection and parsing of a table's geometry column: (E)WKT, hexadecimal (E)WKB or GeoJSON."""

import re
from typing import Literal, NamedTuple

import numpy as np
from osgeo import ogr

from ...core.arrays import ObjectArray
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import format_list, tr
from ...settings.samples import CoordinateOptions
from ..crs import WGS84
from .attribute_table import AttributeTable, to_object_array
from .coordinates import detect_coordinate_fields
from .field_names import normalise_name, tokenise_heading

_HEADING_TOKENS = {
    "wkt",
    "ewkt",
    "wkb",
    "ewkb",
    "geom",
    "geometry",
    "geometria",
    "geometrie",
    "geo",
    "geojson",
    "shape",
}
_HEXADECIMAL_WKB = re.compile(r"(?:\\x|0x)?(0[01](?:[0-9a-fA-F]{2}){8,})")
_EWKB_SRID_FLAG = 0x20000000  # PostGIS sets it in the type code if an SRID follows.
_PROBE_ROWS = 20
_MAX_QUOTED_CHARACTERS = 40


class GeometryColumn(NamedTuple):
    wkb: ObjectArray  # (row_count,) bytes, or None for an empty or invalid cell.
    declared_crs: str  # From the values' SRID or "crs" member; may be empty.
    implied_crs: str  # WGS 84 for GeoJSON, otherwise empty.


def is_geometry_heading(heading: str) -> bool:
    return not _HEADING_TOKENS.isdisjoint(tokenise_heading(heading))


def detect_geometry_field(table: AttributeTable, options: CoordinateOptions) -> str | None:
    """Return the geometry field of `table`, or None if it has none or its x and y fields take precedence."""
    if options.x_field or options.y_field:
        return None
    has_coordinate_fields = detect_coordinate_fields(table) is not None
    candidate_fields = [
        field for field, column in table.columns.items() if column.dtype == object and is_geometry_heading(field)
    ]
    for field in sorted(candidate_fields, key=lambda field: normalise_name(field) != "wkt"):
        dimension = _probe_geometry_dimension(table.columns[field])
        if dimension is None:
            continue
        # Beside lines or polygons, x and y can only be centroids.
        if dimension > 0 or normalise_name(field) == "wkt" or not has_coordinate_fields:
            return field
    if has_coordinate_fields:
        return None
    # Select an unparsable WKT field too, so that the error message quotes its values.
    return next((field for field in candidate_fields if "wkt" in tokenise_heading(field)), None)


def _probe_geometry_dimension(texts: ObjectArray) -> int | None:
    """Return the highest dimension among the first non-empty `texts`, or None if none of them is a geometry."""
    dimensions = []
    for text in texts[texts != ""][:_PROBE_ROWS]:
        geometry, _ = _parse_geometry(text)
        if geometry is not None and not geometry.IsEmpty():
            dimensions.append(geometry.GetDimension())
    return max(dimensions, default=None)


def parse_table_geometries(table: AttributeTable, field: str, feedback: Feedback) -> GeometryColumn:
    """Parse `field` of `table`. Warn about invalid cells, and raise `UserError` if no cell is valid."""
    texts = table.get_strings(field)
    wkb_values = []
    declared_crss = set()
    for text in texts:
        feedback.check_cancelled()
        geometry, epsg_code = _parse_geometry(text)
        wkb_values.append(None if geometry is None else bytes(geometry.ExportToIsoWkb()))
        if epsg_code:
            declared_crss.add(f"EPSG:{epsg_code}")
    if len(declared_crss) > 1:
        message = tr("The geometries of {layer} are in several CRSs: {codes}. Save them in one.")
        raise UserError(message.format(layer=table.name, codes=format_list(sorted(declared_crss))))

    is_missing = np.array([wkb is None for wkb in wkb_values])
    unparsed_indices = np.flatnonzero(is_missing & (texts != ""))
    if len(unparsed_indices):
        first_index = unparsed_indices[0]
        message = tr("In {layer}, “{field}” needs WKT, WKB or GeoJSON, but row {row} has “{text}”. Such rows: {count}.")
        message = message.format(
            layer=table.name,
            field=field,
            row=table.feature_ids[first_index],
            text=texts[first_index][:_MAX_QUOTED_CHARACTERS],
            count=len(unparsed_indices),
        )
        if is_missing.all():
            raise UserError(message)
        feedback.warn(message)

    has_geojson = any(text.startswith("{") for text in texts)
    return GeometryColumn(
        wkb=to_object_array(wkb_values),
        declared_crs=next(iter(declared_crss), ""),
        implied_crs=WGS84 if has_geojson else "",
    )


def _parse_geometry(text: str) -> tuple[ogr.Geometry | None, int]:
    """Return the geometry in `text` (None if it is invalid) and its EPSG code (0 if it has none)."""
    try:
        if text.startswith("{"):
            return _parse_geojson(text)
        if match := _HEXADECIMAL_WKB.fullmatch(text):
            return _parse_ewkb(bytes.fromhex(match[1]))
        srid, _, wkt = text.upper().removeprefix("SRID=").rpartition(";")
        return ogr.CreateGeometryFromWkt(wkt), int(srid or 0)
    except (RuntimeError, ValueError):
        return None, 0


def _parse_geojson(text: str) -> tuple[ogr.Geometry | None, int]:
    geometry = ogr.CreateGeometryFromJson(text)
    if geometry is None or '"crs"' not in text:  # Without that member, OGR assigns WGS 84 by default.
        return geometry, 0
    spatial_reference = geometry.GetSpatialReference()
    if spatial_reference is None:
        return geometry, 0
    return geometry, int(spatial_reference.GetAuthorityCode(None) or 0)


def _parse_ewkb(data: bytes) -> tuple[ogr.Geometry | None, int]:
    """Parse WKB, in which the byte order (1 byte) and the type code (4 bytes) may be followed by an SRID (4 bytes)."""
    byte_order: Literal["little", "big"] = "little" if data[0] else "big"
    type_code = int.from_bytes(data[1:5], byte_order)
    if not type_code & _EWKB_SRID_FLAG:
        return ogr.CreateGeometryFromWkb(data), 0
    srid = int.from_bytes(data[5:9], byte_order)
    header = data[:1] + (type_code - _EWKB_SRID_FLAG).to_bytes(4, byte_order)
    return ogr.CreateGeometryFromWkb(header + data[9:]), srid
